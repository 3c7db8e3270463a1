from .canvas import Canvas


def inside_a_cell() -> Canvas:
    canvas = Canvas(316)
    canvas.text(310, 18, "data sets", "grey", small=True)
    canvas.text(16, 68, "The table", anchor="start", bold=True)
    canvas.text(182, 68, "methods", "grey", anchor="end", small=True)
    for line in range(4):
        for column in range(6):
            colour = "blue" if (line, column) == (3, 2) else "grey"
            label = "cell" if colour == "blue" else ""
            canvas.box(191 + 46 * column, 32 + 22 * line, 42, 19, label, colour, small=True)

    canvas.shade([(283, 117), (325, 117), (464, 160), (150, 160)], strength=0.15)
    canvas.text(16, 170, "One cell", anchor="start", bold=True)
    canvas.text(16, 190, "a run per seed", "grey", anchor="start", small=True)
    for k, score in enumerate(["0.7", "0.9", "0.8", "0.8", "0.9"]):
        canvas.box(150 + 64 * k, 160, 58, 36, score, "blue" if k == 2 else "grey")

    canvas.shade([(278, 196), (336, 196), (464, 240), (150, 240)], strength=0.15)
    canvas.text(16, 248, "One run", anchor="start", bold=True)
    canvas.text(16, 268, "a mark per row", "grey", anchor="start", small=True)
    for k, mark in enumerate("1101111011"):
        canvas.box(150 + 31.8 * k, 240, 28, 32, mark, "green" if mark == "1" else "orange")
    canvas.text(
        464, 296, "invented numbers: 1 is right, 0 is wrong", "grey", anchor="end", small=True
    )
    return canvas


def holm_steps() -> Canvas:
    canvas = Canvas(270)
    for x, title in [(88, "p-value"), (238, "threshold"), (399, "outcome")]:
        canvas.text(x, 24, title, bold=True)
    outcomes = [("passes", "green")] * 2 + [("fails: stop", "orange")] + [("not tried", "grey")] * 2
    p_values = [0.002, 0.011, 0.020, 0.022, 0.300]
    for step, (p_value, (outcome, colour)) in enumerate(zip(p_values, outcomes, strict=True)):
        top, left, untried = 44 + 44 * step, 5 - step, colour == "grey"
        canvas.box(48, top, 80, 34, f"{p_value:.3f}", "grey" if untried else "blue", dashed=untried)
        ink = "grey" if untried else "black"
        canvas.text(238, top + 17, f"0.05 / {left} = {0.05 / left:.4f}", ink)
        canvas.box(334, top, 130, 34, outcome, colour, dashed=untried)
    canvas.arrow((26, 48), (26, 162))
    return canvas
