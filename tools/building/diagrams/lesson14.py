from .canvas import Canvas


def four_runs() -> Canvas:
    canvas = Canvas(275)
    canvas.box(150, 14, 180, 38, "one configuration", "grey")
    for left, name, seeds in [(20, "relu", "AB"), (260, "tanh", "CD")]:
        middle = left + 100
        canvas.arrow((240 + (middle - 240) / 3, 52), (middle, 82))
        canvas.box(left, 84, 200, 126, colour="black")
        canvas.text(middle, 102, name, bold=True)
        for x, seed in zip((left + 12, left + 108), seeds, strict=True):
            canvas.box(x, 120, 80, 34, f"seed {seed}")
        a, b = middle - 48, middle + 48
        canvas.line((a, 159), (a, 171), (b, 171), (b, 159), colour="orange", width=2)
        canvas.text(middle, 189, "gap: seeds alone", "orange")
    canvas.line((120, 216), (120, 232), (360, 232), (360, 216), colour="blue", width=2)
    canvas.text(240, 252, "difference: the choice, plus seeds", "blue")
    return canvas


def twenty_slots() -> Canvas:
    canvas = Canvas(185)
    gaps = [34, 46, 58, 71, 83, 97, 110, 124, 139, 155, 171, 188, 207, 228, 250, 275, 304, 340, 390]
    canvas.box(20, 64, 370, 40)
    canvas.box(390, 64, 70, 40, colour="orange", dashed=True)
    for x in gaps:
        canvas.line((x, 64), (x, 104), colour="blue", width=1)
        canvas.dot(x, 104, "orange" if x == gaps[-1] else "blue")
    canvas.text(240, 20, "Where will the next gap land?", bold=True)
    canvas.text(205, 50, "19 slots: 95%", "blue")
    canvas.text(425, 50, "1 slot: 5%", "orange")
    canvas.text(20, 132, "19 gaps, from small to large", "grey", anchor="start")
    canvas.arrow((390, 146), (390, 114), colour="orange")
    canvas.text(390, 161, "95th percentile", "orange")
    return canvas
