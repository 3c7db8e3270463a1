import math
from collections.abc import Sequence

from .canvas import Canvas


def three_kinds_of_luck() -> Canvas:
    canvas = Canvas(246)
    for column, luck in enumerate(["the\nseed", "the scored\nrows", "the training\nrows"]):
        canvas.text(178 + 118 * column, 32, luck, bold=True)
    for row, scope in enumerate(["over\nseeds", "over seeds\nand rows", "over\nsplits"]):
        top = 62 + 60 * row
        canvas.text(16, top + 24, scope, anchor="start", bold=True)
        for column in range(3):
            label, colour = ("may change", "blue") if column <= row else ("these only", "grey")
            canvas.box(124 + 118 * column, top, 108, 48, label, colour, dashed=column > row)
    return canvas


def rows_together() -> Canvas:
    canvas = Canvas(304)
    jumble = [14, -9, -17, 6, -4, 18, 9, -13, 5, -19, 12, -6]
    jumble += [-11, 16, -5, 8, 19, -15, -7, 11, -18, 4, -10, 13]
    strips: dict[str, Sequence[float]] = {
        "Unrelated rows": jumble,
        "Groups": [(14, -14, -11, 12)[k // 6] + each / 4 for k, each in enumerate(jumble)],
        "Time order": [17 * math.sin(k / 2.9 + 0.4) + each / 7 for k, each in enumerate(jumble)],
    }
    for strip, (title, gains) in enumerate(strips.items()):
        middle = 62 + 96 * strip
        canvas.text(16, middle - 42, title, anchor="start", bold=True)
        if title == "Groups":
            for k, customer in enumerate("ABCD"):
                canvas.box(19 + 111 * k, middle - 27, 105, 54, colour="grey")
                y = middle + math.copysign(14, gains[6 * k])
                canvas.text(71.5 + 111 * k, y, f"customer {customer}", "grey", small=True)
        canvas.line((16, middle), (464, middle))
        for k, gain in enumerate(gains):
            x = 31.5 + (16 * k + 15 * (k // 6) if title == "Groups" else 18 * k)
            canvas.dot(x, middle - gain, radius=4, hollow=gain < 0)
    canvas.text(364, 290, "time", "grey", anchor="end", small=True)
    canvas.arrow((372, 290), (464, 290))
    canvas.text(464, 20, "above the line: the candidate gains", "grey", anchor="end", small=True)
    return canvas
