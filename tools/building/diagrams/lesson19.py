from .canvas import Canvas


def where_chance_enters() -> Canvas:
    canvas = Canvas(392)
    canvas.text(146, 22, "One question's path", bold=True)
    canvas.text(390, 22, "Left to chance", "orange", bold=True)
    canvas.box(16, 44, 260, 62, "“Resend my money?”\n(an invented question)", "grey")
    left = 16
    for token, width in [("res", 44), ("end", 46), ("my", 42), ("money", 68), ("?", 36)]:
        canvas.box(left, 130, width, 32, token, "grey")
        left += width + 6
    canvas.text(286, 146, "tokens", "grey", anchor="start", small=True)
    canvas.box(16, 186, 260, 62, "pretrained encoder\nstarts the same in every run")
    canvas.box(16, 272, 260, 44, "new classification head")
    canvas.box(16, 340, 260, 36, "ten probabilities", "grey")
    for top in (106, 162, 248, 316):
        canvas.arrow((146, top + 2), (146, top + 22))
    chances = {"which examples": 58, "in what order": 92, "dropout": 217, "initial weights": 294}
    for label, middle in chances.items():
        canvas.box(316, middle - 14, 148, 28, label, "orange", dashed=True)
        canvas.arrow((314, middle), (279, middle), colour="orange")
    return canvas
