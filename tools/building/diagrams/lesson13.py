from .canvas import Canvas


def quality_and_luck() -> Canvas:
    canvas, left = Canvas(300), 80
    canvas.text(20, 22, "On the rows that pick", anchor="start", bold=True)
    runs = [(150, 45), (215, 20), (205, 110), (120, 80), (180, 30)]
    for k, (quality, luck) in enumerate(runs):
        y, wins = 42 + 32 * k, k == 2
        canvas.text(20, y + 12, f"run {'ABCDE'[k]}", anchor="start", small=True, bold=wins)
        canvas.box(left, y, quality, 24, "quality" if wins else "", "blue", small=True)
        label = "luck" if wins else ""
        canvas.box(left + quality, y, luck, 24, label, "orange", small=True, dashed=True)
    canvas.text(404, 118, "winner", anchor="start", bold=True)
    canvas.text(20, 228, "On fresh rows", anchor="start", bold=True)
    canvas.text(20, 260, "run C", anchor="start", small=True, bold=True)
    canvas.box(left, 248, 205, 24, "quality", "blue", small=True)
    canvas.line((395, 134), (395, 260), dashed=True)
    canvas.arrow((395, 260), (290, 260), colour="orange")
    canvas.text(342, 278, "the curse", "orange", bold=True)
    return canvas


def confirming() -> Canvas:
    canvas = Canvas(260)
    parts = [(20, 120, "real gain"), (140, 130, "row luck"), (270, 190, "seed luck")]
    steps = ["1. The winner's lead in the search", "2. With fresh seeds", "3. And untouched rows"]
    for k, step in enumerate(steps):
        y = 24 + 80 * k
        canvas.text(20, y, step, anchor="start", bold=True)
        for x, width, label in parts[: 3 - k]:
            luck = "luck" in label
            canvas.box(x, y + 18, width, 36, label, "orange" if luck else "blue", dashed=luck)
    canvas.arrow((215, 220), (148, 220), colour="green")
    canvas.text(224, 220, "report this", "green", anchor="start", bold=True)
    return canvas
