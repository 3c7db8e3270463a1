from .canvas import Canvas


def fit_and_predict() -> Canvas:
    canvas = Canvas(320)
    canvas.text(20, 24, "1. fit: learn from the training rows", anchor="start", bold=True)
    canvas.box(20, 44, 120, 54, "features, X\n(the bill)", "grey")
    canvas.text(160, 71, "+")
    canvas.box(180, 44, 120, 54, "labels, y\n(the sex)", "green")
    canvas.arrow((304, 71), (336, 71))
    canvas.box(340, 44, 120, 54, "classifier")

    canvas.text(20, 132, "2. predict: guess for the held-out rows", anchor="start", bold=True)
    canvas.box(20, 152, 120, 54, "features\nonly", "grey")
    canvas.arrow((144, 179), (176, 179))
    canvas.box(180, 152, 120, 54, "the same\nclassifier")
    canvas.arrow((304, 179), (336, 179))
    canvas.box(340, 152, 120, 54, "guesses", "orange")

    canvas.text(20, 240, "3. compare: how many match?", anchor="start", bold=True)
    canvas.box(20, 260, 200, 44, "the labels we kept back", "green", dashed=True)
    canvas.arrow((224, 282), (336, 282))
    canvas.arrow((400, 210), (400, 256))
    canvas.box(340, 260, 120, 44, "score", "black")
    return canvas
