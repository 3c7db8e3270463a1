import numpy as np

from .canvas import Canvas


def stripes_and_speckle() -> Canvas:
    canvas, cell = Canvas(240), 20
    stripes = np.tile([[0.0], [0.24], [-0.06], [-0.24], [0.12], [-0.12], [0.04]], 6)
    speckle = np.random.default_rng(0).uniform(-0.2, 0.2, stripes.shape)
    panels = [
        (30, stripes, "The split", "moves a whole row"),
        (188, speckle, "Training", "moves each run"),
        (346, stripes + speckle, "The grid", "is what we see"),
    ]
    for left, shifts, title, caption in panels:
        canvas.text(left + 60, 20, title, bold=True)
        canvas.text(left + 60, 41, caption, small=True)
        for (row, column), shift in np.ndenumerate(shifts):
            x, y = left + cell * column, 58 + cell * row
            corners = [(x, y), (x + cell, y), (x + cell, y + cell), (x, y + cell)]
            canvas.shade(corners, strength=float(0.52 - shift))
    canvas.text(169, 128, "+", bold=True)
    canvas.text(327, 128, "=", bold=True)
    canvas.text(
        248, 220, "a row per split, a column per seed; lighter is better", "grey", small=True
    )
    return canvas


def folds() -> Canvas:
    canvas = Canvas(236)
    for k in range(5):
        canvas.text(103 + 62 * k, 22, f"fold {k + 1}", "grey", small=True)
    for turn in range(5):
        y = 38 + 38 * turn
        canvas.text(16, y + 15, f"turn {turn + 1}", "grey", anchor="start", small=True)
        for k in range(5):
            label, colour = ("score", "orange") if k == turn else ("train", "blue")
            canvas.box(74 + 62 * k, y, 58, 30, label, colour, small=True)
        canvas.arrow((386, y + 15), (408, y + 15))
        canvas.text(414, y + 15, f"score {turn + 1}", "orange", anchor="start", small=True)
    return canvas
