from .canvas import Canvas


def file_and_record() -> Canvas:
    canvas = Canvas(210)
    canvas.box(12, 110, 130, 56, "configuration\nfile", "grey")
    canvas.box(180, 110, 120, 56, "the run")
    canvas.box(338, 110, 130, 56, "experiment\nrecord", "green")
    canvas.arrow((142, 138), (178, 138))
    canvas.arrow((300, 138), (336, 138))
    canvas.text(77, 186, "what you meant", "grey")
    canvas.text(403, 186, "what happened", "green")
    for k, label in enumerate(["library\ndefaults", "edits to\nthe table", "manual\noverrides"]):
        canvas.box(74 + 116 * k, 14, 100, 50, label, "orange")
        canvas.arrow((124 + 116 * k, 64), (205 + 35 * k, 108), colour="orange")
    return canvas


def three_memories() -> Canvas:
    canvas = Canvas(235)
    canvas.box(8, 10, 464, 92, colour="black", dashed=True)
    canvas.text(240, 28, "a complete checkpoint", bold=True)
    memories = [
        ("weights", "where it\nstarts", "blue"),
        ("optimiser state", "how far\nit moves", "orange"),
        ("generator state", "which rows\nit sees", "orange"),
    ]
    for k, (name, role, colour) in enumerate(memories):
        left = 20 + 150 * k
        canvas.box(left, 48, 140, 42, name, colour)
        canvas.arrow((left + 40, 90), (left + 40, 178), colour=colour)
        canvas.text(left + 50, 138, role, colour, anchor="start")
    canvas.box(20, 180, 440, 42, "the next step of training", "grey")
    return canvas


def order_of_a_sum() -> Canvas:
    canvas = Canvas(240)
    orders = [
        (120, "(100 + 0.4) + 0.4", "100 + 0.4 = 100.4\nkept as 100", "100 + 0.4 = 100.4", "100"),
        (360, "100 + (0.4 + 0.4)", "0.4 + 0.4 = 0.8\nkept as 0.8", "100 + 0.8 = 100.8", "101"),
    ]
    for middle, title, first, second, total in orders:
        canvas.text(middle, 22, title, bold=True)
        canvas.box(middle - 95, 42, 190, 52, first)
        canvas.arrow((middle, 94), (middle, 116))
        canvas.box(middle - 95, 118, 190, 52, f"{second}\nkept as {total}")
        canvas.arrow((middle, 170), (middle, 192))
        canvas.box(middle - 55, 194, 110, 34, f"total {total}", "orange")
    return canvas
