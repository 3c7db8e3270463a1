from tools.building.diagrams.canvas import Canvas


def capsule_to_bundle() -> Canvas:
    canvas = Canvas(404)
    steps = ["Declare", "Run twice", "Bundle", "Verify", "Report"]
    for row, step in enumerate(steps):
        canvas.text(14, 42 + 80 * row, f"{row + 1}. {step}", anchor="start", bold=True)
    for row, title, detail, colour in [
        (0, "capsule", "question, data, split, recipe, seeds", "blue"),
        (2, "bundle", "capsule, predictions, scores, record", "blue"),
        (3, "do the files agree?", "no training needed", "green"),
        (4, "report", "one page for a reader", "grey"),
    ]:
        canvas.box(136, 16 + 80 * row, 330, 52, colour=colour)
        canvas.text(301, 32 + 80 * row, title, bold=True)
        canvas.text(301, 53 + 80 * row, detail, small=True)
    for number, left in [(1, 136), (2, 311)]:
        middle = left + 77.5
        canvas.box(left, 96, 155, 52, colour="grey")
        canvas.text(middle, 112, f"trial {number}", bold=True)
        canvas.text(middle, 133, "every seed", small=True)
        canvas.arrow((middle, 68), (middle, 95))
        canvas.arrow((middle, 148), (middle, 175))
    for top in [228, 308]:
        canvas.arrow((301, top), (301, top + 27))
    return canvas


def what_catches_a_lie() -> Canvas:
    canvas = Canvas(292)
    canvas.text(114, 24, "The lie", "orange", bold=True)
    canvas.text(366, 24, "What catches it", "green", bold=True)
    pairs = [
        ("edit a score", "the hashes"),
        ("edit the manifest too", "recomputing the scores"),
        ("invent predictions\nand files that agree", "running the\ncapsule yourself"),
        ("write a false claim", "only a careful reader"),
    ]
    for row, (lie, check) in enumerate(pairs):
        top = 46 + 60 * row
        canvas.box(14, top, 200, 50, lie, "orange")
        canvas.arrow((214, top + 25), (265, top + 25))
        canvas.box(266, top, 200, 50, check, "green", dashed=row == 3)
    return canvas
