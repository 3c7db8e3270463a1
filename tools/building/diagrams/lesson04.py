from .canvas import Canvas


def sweep() -> Canvas:
    canvas = Canvas(300)
    canvas.box(16, 14, 448, 38, "one recipe, one set of training rows", "grey")
    canvas.box(16, 182, 448, 38, "one set of validation rows", "grey")
    for x, seed in [(66, 3), (176, 7), (286, 11), (414, 89)]:
        canvas.arrow((x, 52), (x, 88))
        canvas.box(x - 50, 90, 100, 56)
        canvas.text(x, 108, f"seed {seed}", "blue", bold=True)
        canvas.text(x, 129, "new model", small=True)
        canvas.arrow((x, 146), (x, 180))
        canvas.arrow((x, 220), (x, 250))
        canvas.box(x - 50, 252, 100, 34, "its score")
    for y in (116, 266):
        canvas.text(350, y, "…")
    return canvas
