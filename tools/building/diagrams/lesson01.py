from .canvas import Canvas

FINE, BAD = 7, 3


def _marks(canvas: Canvas, x: float, y: float, count: int, *, right: bool) -> None:
    """A tick or a cross for each batch."""
    for at in (x + 36 * k for k in range(count)):
        if right:
            canvas.line((at - 8, y), (at - 2, y + 7), (at + 9, y - 8), colour="green", width=3)
        else:
            canvas.line((at - 7, y - 7), (at + 7, y + 7), colour="orange", width=3)
            canvas.line((at - 7, y + 7), (at + 7, y - 7), colour="orange", width=3)


def two_ways_to_count() -> Canvas:
    canvas = Canvas(330)
    canvas.text(240, 22, '"Always no" on ten batches: a tick is a right answer', "grey", small=True)
    canvas.text(20, 56, "Accuracy: count all the rows together", anchor="start", bold=True)
    canvas.box(20, 74, 440, 42, colour="grey")
    _marks(canvas, 48, 95, FINE, right=True)
    _marks(canvas, 360, 95, BAD, right=False)
    canvas.text(240, 136, "7 of 10 right = 0.7", "blue", bold=True)

    canvas.text(20, 180, "Balanced accuracy: score each class apart", anchor="start", bold=True)
    canvas.box(20, 198, 272, 42, colour="grey")
    canvas.box(332, 198, 128, 42, colour="grey")
    _marks(canvas, 48, 219, FINE, right=True)
    _marks(canvas, 360, 219, BAD, right=False)
    canvas.text(156, 258, "fine: 7 of 7 = 1")
    canvas.text(462, 258, "need review: 0 of 3 = 0", anchor="end")
    canvas.arrow((156, 272), (186, 294))
    canvas.arrow((340, 272), (304, 294))
    canvas.text(240, 308, "average of 1 and 0 = 0.5", "blue", bold=True)
    return canvas
