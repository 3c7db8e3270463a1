import math

from .canvas import Canvas, Point


def shuffled_tails() -> Canvas:
    canvas = Canvas(350)
    for left, title, piles in [(104, "as run", "bbbb cccc"), (344, "shuffled", "cbbc bccb")]:
        canvas.text(left + 58, 20, title, bold=True)
        for top, pile in zip((36, 72), piles.split(), strict=True):
            canvas.box(left, top, 116, 28, colour="grey")
            for k, run in enumerate(pile):
                canvas.dot(left + 19 + 26 * k, top + 14, "blue", 6, hollow=run == "c")
    canvas.text(94, 50, "baseline", anchor="end")
    canvas.text(94, 86, "candidate", anchor="end")
    canvas.arrow((234, 68), (330, 68))
    canvas.arrow((402, 108), (402, 150), (296, 150))
    canvas.text(392, 178, "subtract the means,\nmany times over", "grey", small=True)

    floor, zero, ours = 280, 230, 88

    def hump(start: int, stop: int) -> list[Point]:
        steps = range(start, stop + 1, 2)
        return [(zero + x, floor - 140 * math.exp(-((x / 66) ** 2) / 2)) for x in steps]

    for start, stop, colour in [
        (-200, -ours, "orange"),
        (-ours, ours, "grey"),
        (ours, 200, "orange"),
    ]:
        corners = [(zero + start, floor), *hump(start, stop), (zero + stop, floor)]
        canvas.shade(corners, colour, 0.6 if colour == "orange" else 0.12)
    canvas.line(*hump(-200, 200))
    canvas.line((20, floor), (450, floor), colour="black")
    canvas.text(zero, 232, "what luck\nalone gives", "grey")
    for side, label in [(-1, "as far the other way"), (1, "our difference")]:
        x = zero + side * ours
        canvas.line((x, 208), (x, floor + 5), colour="black", width=2, dashed=side < 0)
        canvas.text(x + side * 8, floor + 17, label, small=True)
        canvas.text(x + side * 62, 246, "tail", "orange", bold=True)
    canvas.line((zero, floor), (zero, floor + 5), colour="black")
    canvas.text(zero, floor + 17, "0")
    canvas.text(240, 328, "p-value = the share of shuffles in the two tails", "orange", bold=True)
    return canvas


def four_verdicts() -> Canvas:
    canvas, zero, margin, floor = Canvas(310), 300, 62, 250
    left, right = zero - margin, zero + margin
    canvas.shade([(left, 36), (right, 36), (right, floor), (left, floor)], "grey", 0.15)
    canvas.text(zero, 20, "too small to matter", "grey", small=True)
    canvas.line((zero, 36), (zero, floor), colour="black", dashed=True)
    bars = [
        ("better", "green", 36, 140),
        ("worse", "orange", -150, -76),
        ("equivalent", "blue", -40, 26),
        ("equivalent too", "blue", 12, 48),
        ("inconclusive", "grey", -84, 128),
    ]
    for k, (verdict, colour, low, high) in enumerate(bars):
        y = 60 + 42 * k
        canvas.text(16, y, verdict, colour, anchor="start", bold=True)
        canvas.line((zero + low, y), (zero + high, y), colour=colour, width=3)
        canvas.dot(zero + (low + high) / 2, y, colour)
        for end in (low, high):
            canvas.line((zero + end, y - 6), (zero + end, y + 6), colour=colour, width=2)
    canvas.arrow((136, floor), (466, floor), colour="black")
    for x, label in [(left, "−margin"), (zero, "0"), (right, "+margin")]:
        canvas.line((x, floor), (x, floor + 5), colour="black")
        canvas.text(x, floor + 17, label, small=True)
    canvas.text(zero, 292, "candidate − baseline (higher is better)")
    return canvas
