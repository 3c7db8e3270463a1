"""What nbval lets through. test_guards.py shows that each of these can fail."""

import base64
import io
import re

import numpy as np
from matplotlib.image import imread

from helpers import ROOT


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def images(cell):
    return [out.data["image/png"] for out in cell.outputs if "image/png" in out.get("data", {})]


def in_sync(source, stored):
    def content(notebook):
        return [(cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]

    assert content(source) == content(stored), "the notebook is out of date: run `make lessons`"


def executed_in_order(stored):
    counts = [cell.execution_count for cell in code_cells(stored)]
    assert counts == list(range(1, len(counts) + 1)), "nbval passes cells that never ran"


def nothing_hidden_from_nbval(stored):
    for cell in code_cells(stored):
        assert set(cell.metadata.get("tags", [])) <= {"exercise"}, "a tag can switch nbval off"
        assert not re.search("NBVAL|PYTEST_VALIDATE", cell.source), "a comment switches nbval off"
        for output in cell.outputs:
            assert output.get("name") != "stderr", f"a warning is stored: {output.text}"
            data = output.get("data", {"text/plain": output.get("text", "")})
            assert set(data) <= {"text/plain", "text/html", "text/markdown", "image/png"}
            # A notebook shows the richest form, so that is the one that must be whole.
            shown = data.get("text/html") or data["text/plain"]
            assert "..." not in shown, f"values are hidden behind '...' in: {cell.source}"
            assert str(ROOT) not in shown, f"a path of this machine is printed by: {cell.source}"


def figures_current(stored, redrawn):
    kept = [base64.b64decode(image) for cell in code_cells(stored) for image in images(cell)]
    same_figures(kept, redrawn)


def same_figures(kept, redrawn):
    assert len(kept) == len(redrawn), "the number of figures has changed"
    for number, pair in enumerate(zip(kept, redrawn, strict=True), start=1):
        old, new = (imread(io.BytesIO(png)) for png in pair)
        assert old.shape == new.shape, f"figure {number} has changed size"
        # Faint differences are anti-aliasing. Moving one dot changes dozens of pixels outright.
        assert (np.abs(old - new).max(axis=2) > 0.25).sum() < 10, f"figure {number} has changed"


def figures_described(stored):
    for cell in code_cells(stored):
        if images(cell):
            alt = cell.metadata.get("mystnb", {}).get("image", {}).get("alt", "")
            assert len(images(cell)) == 1, "one figure per cell, so that each has its own alt text"
            assert len(alt.split()) >= 12, f"this figure needs real alt text: {cell.source}"
            assert not re.search(r"\d", alt), f"a number in alt text could go stale: {alt}"
