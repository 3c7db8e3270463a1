from .canvas import Canvas


def one_stream() -> Canvas:
    canvas = Canvas(236)
    strips = [
        (22, "One stream, read from left to right", 110),
        (130, "Same seed, wider layer", 180),
    ]
    for top, title, width in strips:
        canvas.text(16, top, title, anchor="start", bold=True)
        canvas.box(16, top + 18, width, 48, "initial\nweights", small=True)
        canvas.box(19 + width, top + 18, 76, 48, "holdout", "orange", small=True)
        for k, x in enumerate(range(98 + width, 400, 70)):
            canvas.box(x, top + 18, 67, 48, f"order,\nepoch {k + 1}", "grey", small=True)
        canvas.arrow((422, top + 42), (464, top + 42), dashed=True)
    canvas.arrow((129, 214), (199, 214), colour="orange")
    canvas.text(208, 214, "every later draw shifts", "orange", anchor="start", small=True)
    return canvas


def patience() -> Canvas:
    canvas = Canvas(260)
    left, best, stop, floor = 40, 160, 440, 200
    for start, end, colour in [(left, best, "blue"), (best, stop, "orange")]:
        canvas.shade([(start, 76), (end, 76), (end, floor), (start, floor)], colour, 0.12)
    canvas.arrow((left, floor), (466, floor))
    canvas.arrow((left, floor), (left, 34))
    canvas.text(16, 20, "holdout accuracy", "grey", anchor="start", small=True)
    canvas.text(466, 244, "epoch", "grey", anchor="end", small=True)
    heights = [186, 160, 140, 146, 116, 90, 112, 104, 122, 100, 110, 98, 118, 108, 126, 106, 114]
    heights += [102, 120, 112]
    canvas.line(*((60 + 20 * k, y) for k, y in enumerate(heights)), colour="black", width=2)
    canvas.line((best, 90), (stop, 90), dashed=True)
    canvas.dot(best, 90, radius=6)
    canvas.arrow((best, 64), (stop, 64), colour="orange")
    canvas.text(300, 48, "patience runs out: no new record", "orange", small=True)
    canvas.text(120, 182, "kept", "blue", bold=True)
    canvas.text(300, 182, "thrown away", "orange", bold=True)
    for x, label in [(best, "best epoch"), (stop, "stop")]:
        canvas.line((x, floor), (x, floor + 6))
        canvas.text(x, floor + 18, label, small=True)
    return canvas
