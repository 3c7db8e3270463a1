from .canvas import Canvas

TRAIN, VALIDATION, TEST, HOLDOUT = 480, 360, 360, 87


def the_split() -> Canvas:
    canvas = Canvas(316)
    canvas.text(20, 24, "The split seed divides the table, once", anchor="start", bold=True)
    canvas.box(20, 44, 172, 84, f"training rows\n{TRAIN}\nthe model learns")
    canvas.box(196, 44, 130, 84, f"validation rows\n{VALIDATION}\nyou decide", "green")
    canvas.box(330, 44, 130, 84, f"test rows\n{TEST}\nopened once", "grey")

    canvas.shade([(20, 130), (192, 130), (460, 176), (20, 176)], strength=0.12)
    canvas.text(30, 156, "inside the training rows", "blue", anchor="start", small=True)
    canvas.box(20, 178, 440, 88)
    canvas.box(30, 188, 310, 68, f"{TRAIN - HOLDOUT} rows\nadjust the weights", "black")
    canvas.box(346, 188, 104, 68, f"holdout, {HOLDOUT}\nsays when\nto stop", "orange", small=True)
    canvas.text(
        20, 292, "The training seed picks the holdout, in each run", anchor="start", bold=True
    )
    return canvas


def positions() -> Canvas:
    canvas = Canvas(200)
    picked = [1, 4]
    canvas.text(250, 20, "the same seed picks the same positions", "orange")
    for y, name, batches in [(70, "your\ntable", "ABCDEF"), (130, "hers,\nsorted", "DFBACE")]:
        canvas.text(20, y + 20, name, anchor="start")
        for k, batch in enumerate(batches):
            canvas.box(90 + 48 * k, y, 38, 40, batch, "blue" if k in picked else "grey")
        canvas.arrow((376, y + 20), (400, y + 20))
        canvas.text(410, y + 20, ", ".join(batches[k] for k in picked), anchor="start", bold=True)
    for x in (85 + 48 * k for k in picked):
        outline = [(x, 62), (x + 48, 62), (x + 48, 178), (x, 178), (x, 62)]
        canvas.line(*outline, colour="orange", width=2, dashed=True)
        canvas.arrow((x + 24, 34), (x + 24, 58), colour="orange")
    canvas.text(426, 54, "validation", "grey", small=True)
    return canvas
