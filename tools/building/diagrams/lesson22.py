from .canvas import Canvas


def three_verdicts() -> Canvas:
    canvas = Canvas(262)
    line, zero = 226, 336
    canvas.shade([(106, 40), (line, 40), (line, 216), (106, 216)], "grey", 0.1)
    canvas.line((line, 40), (line, 216), colour="black", width=2, dashed=True)
    canvas.line((zero, 40), (zero, 216), width=1)
    canvas.text(line, 24, "minus the margin", bold=True)
    canvas.text(zero, 24, "zero", "grey")
    bars = [
        ("pass", "green", 280, 400),
        ("pass", "green", 246, 316),
        ("undecided", "blue", 160, 420),
        ("fail", "orange", 120, 204),
    ]
    for k, (verdict, colour, low, high) in enumerate(bars):
        y = 62 + 44 * k
        canvas.text(16, y, verdict, colour, anchor="start", bold=True)
        canvas.line((low, y), (high, y), colour=colour, width=3)
        for end in (low, high):
            canvas.line((end, y - 7), (end, y + 7), colour=colour, width=3)
    canvas.arrow((106, 216), (464, 216))
    canvas.text(106, 238, "loses too much", "grey", anchor="start", small=True)
    canvas.text(464, 238, "candidate − baseline", "grey", anchor="end", small=True)
    return canvas


def exit_status() -> Canvas:
    canvas = Canvas(308)
    canvas.box(16, 14, 130, 40, "pull request", "grey")
    canvas.arrow((146, 34), (174, 34))
    canvas.box(175, 14, 130, 40, "its scores")
    canvas.box(334, 14, 130, 40, "reference scores", "grey", small=True)
    canvas.arrow((240, 54), (240, 85))
    canvas.arrow((399, 54), (399, 106), (306, 106))
    canvas.box(175, 86, 130, 40, "seedlab gate")
    canvas.line((240, 126), (240, 146))
    for status, meaning in enumerate(["pass", "fail", "bad input", "undecided"]):
        x, colour = 67 + 115 * status, "orange" if status else "green"
        canvas.arrow((240, 146), (x, 146), (x, 171))
        canvas.box(x - 51, 172, 102, 52, f"status {status}\n{meaning}", colour)
        canvas.arrow((x, 224), (x, 253))
    canvas.box(16, 254, 102, 40, "may go in", "green")
    canvas.box(131, 254, 332, 40, "stays out", "orange")
    return canvas
