from tools.building.diagrams.canvas import Canvas


def four_ways_in() -> Canvas:
    canvas = Canvas(292)
    for x, heading in [(89, "You have"), (270, "You call"), (421, "You get")]:
        canvas.text(x, 24, heading, bold=True)
    ways = [
        ("a scikit-learn\nmodel", "sweep"),
        ("your own\ntraining loop", "sweep_function"),
        ("finished scores", "read_scores\nread_recipes"),
        ("only a table", "audit"),
    ]
    for row, (start, function) in enumerate(ways):
        top = 46 + 60 * row
        canvas.box(14, top, 150, 50, start, "grey")
        canvas.arrow((164, top + 25), (197, top + 25))
        canvas.box(198, top, 144, 50, function)
        canvas.arrow((342, top + 25), (375, top + 25))
    canvas.box(376, 46, 90, 230, "a set\nof runs", "green")
    return canvas


def two_repairs() -> Canvas:
    canvas = Canvas(356)
    masses = ["3200", "", "4500", "3700"]
    canvas.text(14, 20, "Imputation", anchor="start", bold=True)
    _column(canvas, 14, 46, "mass", masses, watch=1)
    canvas.arrow((106, 112), (222, 112))
    canvas.text(164, 90, "fill in the\nmedian", small=True)
    _column(canvas, 234, 46, "mass", [mass or "3700" for mass in masses], watch=1, colour="blue")

    sexes = ["female", "male", "", "female"]
    canvas.text(14, 194, "One-hot encoding", anchor="start", bold=True)
    _column(canvas, 14, 220, "sex", sexes, watch=2)
    canvas.arrow((106, 286), (222, 286))
    canvas.text(164, 264, "a column\nper value", small=True)
    for place, value in enumerate(["female", "male", ""]):
        cells = [str(int(sex == value)) for sex in sexes]
        _column(canvas, 234 + 78 * place, 220, value or "missing", cells, watch=2, colour="blue")
    return canvas


def _column(
    canvas: Canvas, x: int, y: int, name: str, cells: list[str], watch: int, colour: str = "grey"
) -> None:
    canvas.text(x + 37, y, name, small=True)
    for row, cell in enumerate(cells):
        tint = "orange" if row == watch else colour
        canvas.box(x, y + 12 + 28 * row, 74, 25, cell, tint, small=True, dashed=row == watch)
