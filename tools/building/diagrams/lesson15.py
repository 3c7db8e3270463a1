from .canvas import Canvas


def preprocessing() -> Canvas:
    canvas = Canvas(280)
    canvas.text(120, 20, "Leaky: choose, then split", "orange", bold=True)
    canvas.text(360, 20, "Fixed: split, then choose", "green", bold=True)
    canvas.line((240, 10), (240, 270), width=1, dashed=True)
    for left in (16, 256):
        canvas.box(left, 42, 208, 36, "all rows", "grey")
        canvas.box(left, 230, 100, 36, "train model")
        canvas.box(left + 108, 230, 100, 36, "score it", "grey")

    canvas.box(16, 102, 208, 42, "choose columns", "orange")
    canvas.box(16, 168, 100, 38, "training")
    canvas.box(124, 168, 100, 38, "validation", "grey")
    canvas.arrow((120, 78), (120, 100))
    for x in (66, 174):
        canvas.arrow((x, 144), (x, 166), colour="orange")
        canvas.arrow((x, 206), (x, 228))

    canvas.box(256, 102, 100, 38, "training")
    canvas.box(364, 102, 100, 38, "validation", "grey")
    canvas.box(256, 162, 100, 46, "choose\ncolumns", "green")
    for x, top, bottom in [(306, 78, 100), (414, 78, 100), (306, 140, 160), (306, 208, 228)]:
        canvas.arrow((x, top), (x, bottom))
    canvas.arrow((414, 140), (414, 228))
    return canvas


def group() -> Canvas:
    canvas = Canvas(215)
    canvas.text(140, 20, "training rows", "blue")
    canvas.text(380, 20, "validation rows", "grey")
    splits = [
        (52, "Leaky: split by row", "orange", "AABBCCDD", "ABCD", "all met before"),
        (140, "Fixed: split by supplier", "green", "AAABBBCCC", "DDD", "a stranger"),
    ]
    for top, title, colour, train, validation, remark in splits:
        canvas.text(16, top, title, colour, anchor="start", bold=True)
        canvas.text(380, top, remark, colour)
        for k, supplier in enumerate(train):
            canvas.box(16 + 30 * k, top + 16, 26, 34, supplier)
        for k, supplier in enumerate(validation):
            canvas.box(382 + 30 * (k - len(validation) / 2), top + 16, 26, 34, supplier, colour)
    canvas.line((302, 10), (302, 200), width=1, dashed=True)
    return canvas


def temporal() -> Canvas:
    canvas = Canvas(290)
    splits = [
        (20, "Leaky: shuffled", "orange", ["TV", "VT", "TT", "TV", "VT", "TT", "VT", "TV"]),
        (128, "Fixed: split by time", "green", ["TT"] * 5 + ["VV"] * 3),
    ]
    for top, title, colour, weeks in splits:
        canvas.text(16, top, title, colour, anchor="start", bold=True)
        for week, parts in enumerate(weeks):
            for row, part in enumerate(parts):
                tint = "blue" if part == "T" else colour
                canvas.box(16 + 40 * week, top + 16 + 32 * row, 32, 28, part, tint)
        canvas.box(340, top + 16, 124, 60, "the real job:\nlater weeks", "grey", dashed=True)
    canvas.arrow((16, 230), (464, 230))
    canvas.text(464, 250, "time", "grey", anchor="end")
    canvas.text(16, 264, "T is a training row, V a validation row", anchor="start")
    return canvas


def feature() -> Canvas:
    canvas = Canvas(200)
    steps = [("a batch\narrives", "grey"), ("the model\npredicts", "blue")]
    steps += [("staff\nreview it", "grey"), ("minutes are\nwritten down", "orange")]
    for k, (label, colour) in enumerate(steps):
        canvas.box(12 + 116 * k, 70, 108, 56, label, colour)
    canvas.arrow((414, 70), (414, 42), (182, 42), (182, 68), colour="orange", dashed=True)
    canvas.text(298, 24, "used as a feature", "orange", bold=True)
    canvas.line((240, 56), (240, 168), colour="black", dashed=True)
    canvas.text(124, 148, "known in time", "green")
    canvas.text(356, 148, "known too late", "orange")
    canvas.arrow((12, 168), (468, 168))
    canvas.text(468, 185, "time", "grey", anchor="end")
    return canvas
