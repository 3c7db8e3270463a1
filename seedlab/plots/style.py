"""One look for every figure."""

from pathlib import Path

import matplotlib.style
from matplotlib.axes import Axes

BLUE, ORANGE, GREY = "#0072B2", "#D55E00", "#555555"
STYLE = Path(__file__).with_name("course.mplstyle")


def use_style() -> None:
    """Draw all later figures in the course's style. ``"C0"`` is then blue and ``"C1"`` orange."""
    matplotlib.style.use(STYLE)


def axes(ax: Axes | None) -> Axes:
    if ax is None:
        import matplotlib.pyplot as plt  # a report draws without it, and so without a screen

        ax = plt.subplots(layout="constrained")[1]
    return ax


def legend_above(ax: Axes) -> None:
    """Outside the axes, a legend never hides a run."""
    ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, borderaxespad=0, frameon=False)


def words(name: object) -> str:
    """A column name as a label. Dollar signs stay text instead of starting a formula."""
    return str(name).replace("_", " ").replace("$", r"\$")
