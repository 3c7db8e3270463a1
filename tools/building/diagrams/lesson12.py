import math

from .canvas import Canvas


def power() -> Canvas:
    canvas, zero, gain = Canvas(350), 160, 270
    for base, spread, height, label in [(140, 70, 62, "Few seeds"), (300, 34, 100, "More seeds")]:
        bar = zero + 2 * spread
        curve = [
            (x, base - height * math.exp(-(((x - gain) / spread) ** 2) / 2))
            for x in range(50, 466, 2)
        ]
        cleared = [point for point in curve if point[0] >= bar]
        canvas.shade([(bar, base), *cleared, (464, base)], "blue", 0.35)
        canvas.line(*curve, colour="blue", width=2)
        canvas.line((20, base), (464, base))
        canvas.text(20, base - 105, label, anchor="start", bold=True)
        canvas.line((bar, base), (bar, base - 98), colour="orange", width=2, dashed=True)
        canvas.text(bar, base - 110, "the hurdle", "orange", small=True)
        for x, name in [(zero, "zero"), (gain, "true gain")]:
            canvas.line((x, base), (x, base + 6))
            canvas.text(x, base + 17, name, "grey", small=True)
    canvas.text(400, 88, "low power", "blue", bold=True)
    canvas.text(360, 232, "high power", "blue", bold=True)
    canvas.text(240, 338, "the gain that a study measures", "grey", small=True)
    return canvas


def declared_looks() -> Canvas:
    canvas, base, unit = Canvas(310), 255, 42
    xs = [70 + 64 * k for k in range(6)]
    canvas.arrow((35, base), (35, 32))
    canvas.text(20, 16, "evidence for a gain", "grey", anchor="start", small=True)
    canvas.line((35, base), (465, base))
    usual = base - 1.96 * unit
    canvas.line((35, usual), (465, usual), dashed=True)
    canvas.text(465, usual + 14, "for a single look", "grey", anchor="end", small=True)
    for k, x in enumerate(xs, start=1):
        bar = base - unit * 2.05 * math.sqrt(6 / k)
        canvas.line((x - 20, bar), (x + 20, bar), colour="blue", width=4)
        canvas.text(x, base + 15, str(k), "grey", small=True)
    canvas.text(100, 44, "declared hurdles", "blue", anchor="start", bold=True)
    canvas.text(240, base + 38, "look", "grey", small=True)
    for colour, path in [
        ("green", [0.8, 1.5, 2.3, 3.3]),
        ("orange", [2.5, 1.1, 0.6, 0.9, 0.3, 0.4]),
    ]:
        points = [(x, base - unit * z) for x, z in zip(xs, path, strict=False)]
        canvas.line(*points, colour=colour, width=2)
        for point in points:
            canvas.dot(*point, colour, hollow=colour == "orange")
    canvas.text(274, 110, "real gain: stop", "green", anchor="start", bold=True)
    canvas.text(44, 134, "lucky start", "orange", anchor="start", small=True, bold=True)
    return canvas
