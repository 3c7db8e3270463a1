"""The course's diagrams, which `make lessons` draws.

Each public function in a lessonNN.py here returns a Canvas, and becomes one file in
lessons/figures: `the_split` in lesson03.py is 03-the-split.svg.
"""

import inspect
from importlib import import_module
from pathlib import Path

FIGURES = Path(__file__).parents[3] / "lessons" / "figures"


def drawings(lesson: str) -> dict[Path, str]:
    """The SVG text of each of a lesson's diagrams, by its file."""
    if not Path(__file__).with_name(f"lesson{lesson}.py").exists():
        return {}
    module = import_module(f"{__name__}.lesson{lesson}")
    return {
        FIGURES / f"{lesson}-{name.replace('_', '-')}.svg": draw().svg()
        for name, draw in inspect.getmembers(module, inspect.isfunction)
        if draw.__module__ == module.__name__ and not name.startswith("_")
    }
