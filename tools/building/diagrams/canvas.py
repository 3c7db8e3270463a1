"""One look for every diagram: a white card that stays legible on a dark page and on a phone."""

import math
from collections.abc import Sequence
from html import escape

WIDTH = 480
TEXT, SMALL = 16, 14  # on a phone the card shrinks to 70%, so nothing may be smaller
# Per colour: its ink, and a pale tint to write on. The inks match those of the plots.
COLOURS = {
    "blue": ("#0072B2", "#DCEDF7"),
    "orange": ("#B84F00", "#FBE6D6"),
    "green": ("#007A5A", "#D9F1E9"),
    "grey": ("#555555", "#ECECEC"),
    "black": ("#1D2329", "#FFFFFF"),
}
Point = tuple[float, float]


class Canvas:
    """x runs from 0 to WIDTH, and y from the top down. A newline in a label starts a new line."""

    def __init__(self, height: float) -> None:
        self.height = height
        self.shapes: list[str] = []

    def text(
        self,
        x: float,
        y: float,
        label: str,
        colour: str = "black",
        *,
        anchor: str = "middle",
        small: bool = False,
        bold: bool = False,
    ) -> None:
        """The label is centred on y. ``anchor`` is "start", "middle" or "end"."""
        size, lines = SMALL if small else TEXT, label.split("\n")
        style = {"font_size": size, "font_weight": 600 if bold else 400, "text_anchor": anchor}
        for k, line in enumerate(lines):
            baseline = y + size * (0.35 + 1.25 * (k - (len(lines) - 1) / 2))
            self._add("text", escape(line), x=x, y=baseline, fill=COLOURS[colour][0], **style)

    def box(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        label: str = "",
        colour: str = "blue",
        *,
        small: bool = False,
        dashed: bool = False,
    ) -> None:
        """An outlined, tinted box whose top left corner is at x, y."""
        size = {"x": x, "y": y, "width": width, "height": height, "rx": min(5, height / 5)}
        self._add("rect", **size, fill=COLOURS[colour][1], **_stroke(colour, 1.5, dashed))
        if label:
            self.text(x + width / 2, y + height / 2, label, small=small)

    def shade(self, corners: Sequence[Point], colour: str = "blue", strength: float = 0.25) -> None:
        """A filled area with no outline, such as a tail, a band or a heat map's cell."""
        self._add("polygon", points=_points(corners), fill=COLOURS[colour][0], opacity=strength)

    def dot(
        self, x: float, y: float, colour: str = "blue", radius: float = 4.5, *, hollow: bool = False
    ) -> None:
        fill = "#FFFFFF" if hollow else COLOURS[colour][0]
        self._add("circle", cx=x, cy=y, r=radius, fill=fill, **_stroke(colour, 1.5, False))

    def line(
        self, *points: Point, colour: str = "grey", width: float = 1.5, dashed: bool = False
    ) -> None:
        """Through two points, or through many for a curve."""
        self._add("polyline", points=_points(points), fill="none", **_stroke(colour, width, dashed))

    def arrow(self, *points: Point, colour: str = "grey", dashed: bool = False) -> None:
        self.line(*points, colour=colour, dashed=dashed)
        (x0, y0), (x, y) = points[-2:]
        angle = math.atan2(y - y0, x - x0)
        barbs = [(x - 9 * math.cos(angle + a), y - 9 * math.sin(angle + a)) for a in (-0.45, 0.45)]
        self.shade([(x, y), *barbs], colour, strength=1)

    def svg(self) -> str:
        size = f'width="{1.2 * WIDTH:g}" height="{1.2 * self.height:g}"'
        start = (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {WIDTH} {self.height:g}" '
            'font-family="Arial, Helvetica, sans-serif">'
        )
        card = '<rect width="100%" height="100%" rx="8" fill="#FFFFFF"/>'
        return "\n".join([start, card, *self.shapes, "</svg>\n"])

    def _add(self, tag: str, content: str = "", /, **attributes: object) -> None:
        written = []
        for name, value in attributes.items():
            shown = f"{round(value, 2):g}" if isinstance(value, float) else value
            written.append(f'{name.replace("_", "-")}="{shown}"')
        self.shapes.append(f"<{tag} {' '.join(written)}>{content}</{tag}>")


def _stroke(colour: str, width: float, dashed: bool) -> dict:
    stroke = {"stroke": COLOURS[colour][0], "stroke_width": width, "stroke_linejoin": "round"}
    return stroke | {"stroke_dasharray": "5 4"} if dashed else stroke


def _points(points: Sequence[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
