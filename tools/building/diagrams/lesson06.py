import math

from .canvas import Canvas, Point


def average_first() -> Canvas:
    canvas = Canvas(262)
    canvas.text(240, 20, "three members' probabilities of review")
    for k, probability in enumerate(["0.45", "0.45", "0.90"]):
        canvas.box(138 + 70 * k, 38, 64, 34, probability, "grey")
    routes = [
        (122, -1, "cutoff", "pass, pass, review", "count votes", "pass", "orange"),
        (358, 1, "average", "0.60", "cutoff", "review", "blue"),
    ]
    for x, side, first, middle, second, answer, colour in routes:
        anchor = "end" if side < 0 else "start"
        canvas.arrow((240 + side * 102, 55), (x, 55), (x, 122), colour=colour)
        canvas.text(x + side * 10, 95, first, colour, anchor=anchor, bold=True)
        canvas.box(x - 85, 124, 170, 36, middle, colour)
        canvas.arrow((x, 160), (x, 208), colour=colour)
        canvas.text(x + side * 10, 184, second, colour, anchor=anchor, bold=True)
        canvas.box(x - 85, 210, 170, 36, answer, colour)
    return canvas


def curve_and_chord() -> Canvas:
    canvas = Canvas(350)

    def at(probability: float, charge: float) -> Point:
        return 56 + 400 * probability, 292 - 125 * charge

    def on_curve(probability: float) -> Point:
        return at(probability, -math.log(probability))

    canvas.line(at(0, 2.05), at(0, 0), at(1, 0))
    canvas.text(16, 20, "charge", anchor="start")
    canvas.text(256, 333, "probability given to the true class")
    for charge in (0, 1, 2):
        canvas.text(46, at(0, charge)[1], str(charge), "grey", anchor="end", small=True)
    for probability in (0, 0.2, 0.5, 0.8, 1):
        x, y = at(probability, 0)
        canvas.line((x, y), (x, y + 5))
        canvas.text(x, y + 17, f"{probability:g}", "grey", small=True)

    bad, good = 0.2, 0.8
    middle, mean_charge = (bad + good) / 2, -(math.log(bad) + math.log(good)) / 2
    canvas.shade([on_curve(k / 100) for k in range(20, 81)], "green", 0.15)
    canvas.line(*(on_curve(k / 100) for k in range(13, 101)), colour="blue", width=2.5)
    canvas.line(on_curve(bad), on_curve(good), colour="orange", width=2, dashed=True)
    for probability, name in [(bad, "one member"), (good, "the other")]:
        x, y = on_curve(probability)
        canvas.dot(x, y, "black", 5.5, hollow=True)
        canvas.text(x + 8, y - 16, name, anchor="start")

    (x, high), (_, low) = at(middle, mean_charge), on_curve(middle)
    canvas.arrow((x, high), (x, low - 6), colour="green")
    canvas.dot(x, high, "orange", 5.5)
    canvas.dot(x, low, "green", 5.5)
    above, below = (
        f"average member pays {mean_charge:.2f}",
        f"ensemble pays {-math.log(middle):.2f}",
    )
    canvas.text(x + 6, high - 18, above, "orange", anchor="start", bold=True)
    canvas.text(x - 6, low + 18, below, "green", anchor="end", bold=True)
    return canvas
