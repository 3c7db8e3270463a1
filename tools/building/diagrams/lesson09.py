from .canvas import Canvas


def _diamond(canvas: Canvas, x: float, y: float) -> None:
    canvas.shade([(x - 7, y), (x, y - 9), (x + 7, y), (x, y + 9)], "blue", strength=1)


def runs_against_means() -> Canvas:
    canvas = Canvas(290)
    studies = [(130, 285, 350), (205, 260, 435), (160, 315, 365), (235, 335, 405)]
    canvas.dot(200, 20, "grey", hollow=True)
    canvas.text(212, 20, "a run", "grey", anchor="start", small=True)
    _diamond(canvas, 286, 20)
    canvas.text(299, 20, "mean of three", "blue", anchor="start", small=True)
    for k, runs in enumerate(studies):
        y = 54 + 28 * k
        canvas.text(16, y, f"study {k + 1}", "grey", anchor="start", small=True)
        canvas.line((runs[0], y), (runs[-1], y), width=0.7)
        for x in runs:
            canvas.dot(x, y, "grey", hollow=True)
            canvas.dot(x, 188, "grey", hollow=True)
        _diamond(canvas, sum(runs) / 3, y)
        _diamond(canvas, sum(runs) / 3, 222)
    canvas.line((16, 163), (464, 163), width=0.7, dashed=True)
    canvas.text(16, 188, "all runs", "grey", anchor="start", bold=True)
    canvas.text(16, 222, "all means", "blue", anchor="start", bold=True)
    canvas.arrow((115, 250), (460, 250))
    canvas.text(287, 270, "score", "grey", small=True)
    return canvas


def hit_and_miss() -> Canvas:
    canvas, truth, reach = Canvas(264), 240, 70
    canvas.text(truth, 18, "the truth", bold=True)
    canvas.line((truth, 32), (truth, 224), colour="black", dashed=True)
    for k, mean in enumerate([215, 272, 192, 335, 252, 226]):
        y, hit = 52 + 30 * k, abs(mean - truth) <= reach
        colour = "blue" if hit else "orange"
        canvas.text(16, y, f"study {k + 1}", "grey", anchor="start", small=True)
        canvas.line((mean - reach, y), (mean + reach, y), colour=colour, width=3)
        canvas.dot(mean, y, colour, hollow=not hit)
        canvas.text(424, y, "hit" if hit else "miss", colour, anchor="start", bold=not hit)
    canvas.arrow((95, 224), (415, 224))
    canvas.text(truth, 244, "score: each study's mean, with two SEs each way", "grey", small=True)
    return canvas


def counting() -> Canvas:
    canvas = Canvas(250)
    runs = [40, 95, 170, 198, 220, 240, 272, 292, 318, 345, 400, 440]
    cases = [
        (56, 256, "Hit: six below, six above", "green"),
        (176, 372, "Miss: ten on one side, which is rare", "orange"),
    ]
    for y, median, title, colour in cases:
        canvas.text(16, y - 36, title, colour, anchor="start", bold=True)
        canvas.box(runs[2] - 8, y - 13, runs[-3] - runs[2] + 16, 26)
        for k, x in enumerate(runs):
            kept = 2 <= k < 10
            canvas.dot(x, y, "blue" if kept else "grey", hollow=not kept)
        canvas.text(68, y + 22, "dropped", "grey", small=True)
        canvas.text(424, y + 22, "dropped", "grey", small=True)
        canvas.line((median, y - 22), (median, y + 34), colour="black", dashed=True)
        canvas.text(median, y + 46, "true median", small=True)
    return canvas
