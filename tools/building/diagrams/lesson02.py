from itertools import pairwise, product

from .canvas import Canvas


def stream() -> Canvas:
    canvas = Canvas(290)
    for top, title in [(22, "One generator, used twice"), (150, "Two new generators, same seed")]:
        canvas.text(20, top, title, anchor="start", bold=True)
        canvas.box(20, top + 20, 60, 34, "seed", "grey")
        canvas.arrow((80, top + 37), (106, top + 37))
        for k, number in enumerate([".42", ".07", ".91", ".35", ".68", ".13", ".50"]):
            read = k < (6 if top == 22 else 3)
            canvas.box(110 + 50 * k, top + 20, 46, 34, number, "blue" if read else "grey")
    _bracket(canvas, 110, 84, "first request", "blue")
    _bracket(canvas, 260, 84, "second request", "orange")
    _bracket(canvas, 110, 212, "first request", "blue")
    _bracket(canvas, 110, 248, "second request", "orange")
    canvas.text(333, 120, "new numbers", "orange", small=True)
    canvas.text(270, 267, "the same numbers", "orange", anchor="start", small=True)
    return canvas


def three_draws() -> Canvas:
    canvas = Canvas(470)
    canvas.box(10, 218, 56, 36, "seed", "grey")
    titles = {22: "1. Initial weights", 236: "2. Holdout", 344: "3. Batch order"}
    for y, title in titles.items():
        canvas.arrow((66, 236), (80, 236), (80, y), (104, y))
        canvas.text(110, y, title, anchor="start", bold=True)
    _network(canvas)

    for row in range(1, 9):
        held = row in (3, 7)
        canvas.box(70 + 44 * row, 256, 38, 30, str(row), "orange" if held else "blue", dashed=held)
        if held:
            canvas.text(89 + 44 * row, 300, "set aside", "orange", small=True)
    canvas.text(460, 236, "training rows", "grey", anchor="end", small=True)

    for epoch, order in enumerate([(5, 1, 8, 4, 2, 6), (2, 8, 6, 1, 5, 4)], start=1):
        y = 324 + 40 * epoch
        canvas.text(114, y + 15, f"epoch {epoch}", anchor="start", small=True)
        for k, row in enumerate(order):
            canvas.box(190 + 40 * k + 16 * (k // 2), y, 38, 30, str(row))
    for batch in range(3):
        canvas.text(229 + 96 * batch, 450, "batch", "grey", small=True)
    return canvas


def _bracket(canvas: Canvas, x: float, y: float, label: str, colour: str) -> None:
    canvas.line((x, y), (x, y + 7), (x + 146, y + 7), (x + 146, y), colour=colour, width=2)
    canvas.text(x + 73, y + 19, label, colour, small=True)


def _network(canvas: Canvas) -> None:
    layers = [
        [(x, 108 + 38 * (k - (count - 1) / 2)) for k in range(count)]
        for x, count in [(150, 3), (280, 4), (410, 1)]
    ]
    links = [link for left, right in pairwise(layers) for link in product(left, right)]
    for k, link in enumerate(links):
        canvas.line(*link, colour="blue", width=(0.6, 3.0, 1.2, 0.6, 2.0)[k % 5])
    for layer, name in zip(layers, ["features", "units", "probability"], strict=True):
        for x, y in layer:
            canvas.dot(x, y, "black", 10, hollow=True)
        canvas.text(layer[0][0], 192, name, small=True)
    canvas.text(405, 52, "each line\nis a weight", "blue", small=True)
