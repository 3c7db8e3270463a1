"""Write each assignment's handout and key: python -m tools.grading.assignments"""

import copy
import hashlib
import json
import sys
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors

from tools.building.lessons import read_source

SOURCES = Path(__file__).parents[2] / "assignments"
OUTPUT = Path("grading")
# What a source calls a cell, and what nbgrader needs to be told about it.
ROLES = {
    "given": {"grade": False, "solution": False, "locked": True},
    "answer": {"grade": False, "solution": True, "locked": False},
    "test": {"grade": True, "solution": False, "locked": True},
    "written": {"grade": True, "solution": True, "locked": False},
}
MARKERS = {"answer": "BEGIN SOLUTION", "written": "BEGIN SOLUTION", "test": "BEGIN HIDDEN TESTS"}


def read_keys() -> dict[str, NotebookNode]:
    if stranded := sorted(SOURCES.parent.glob("lessons/assignments/*.md")):
        raise ValueError(f"Learners can see {stranded[0]}. Move it into {SOURCES}.")
    keys = {}
    for source in sorted(SOURCES.glob("[0-9]*.md")):
        try:
            keys[source.stem] = read_key(source)
            handout(keys[source.stem])
        except (ValueError, RuntimeError, nbformat.ValidationError) as error:
            raise ValueError(f"{source.name}: {error}") from None
    return keys


def read_key(source: Path) -> NotebookNode:
    """The notebook with its solutions. A cell's id is its role and its name: test-summary."""
    key = read_source(source)
    for position, cell in enumerate(key.cells):
        marks = {"points": cell.metadata.pop("points")} if "points" in cell.metadata else {}
        kind, name = cell.metadata.popitem() if cell.metadata else ("given", position)
        cell.id = f"{kind}-{name}"
        # A typing slip here would put an answer in the handout.
        if kind not in ROLES or cell.metadata:
            raise ValueError(f"{cell.id} must have one role from {list(ROLES)}.")
        if MARKERS.get(kind, "") not in cell.source:
            raise ValueError(f"{cell.id} has no line with {MARKERS[kind]}.")
        if bool(marks) != ROLES[kind]["grade"]:
            raise ValueError(f"{cell.id}: tests and written answers have points, and no others.")
        cell.metadata.nbgrader = {"schema_version": 3, "grade_id": cell.id, **ROLES[kind], **marks}
    if missing := {"answer-identifier", "given-setup"} - {cell.id for cell in key.cells}:
        raise ValueError(f"the cell {min(missing)} is missing; copy it from another assignment.")
    return key


def role(cell: NotebookNode) -> str:
    return cell.id.partition("-")[0]


def points(notebook: NotebookNode, kind: str) -> dict[str, float]:
    return {cell.id: cell.metadata.nbgrader.points for cell in notebook.cells if role(cell) == kind}


def handout(key: NotebookNode) -> NotebookNode:
    notebook = copy.deepcopy(key)
    for step in (
        preprocessors.CheckCellMetadata,
        preprocessors.LockCells,
        preprocessors.ClearSolutions,
        preprocessors.ClearHiddenTests,
    ):
        notebook, _ = step().preprocess(notebook, {})
    for cell in notebook.cells:
        cell.source = cell.source.strip()
    return notebook


def write(notebooks: dict[str, NotebookNode], folder: Path) -> None:
    """Replace a file only if it is still exactly as this tool left it."""
    ledger = folder / ".written.json"
    written = json.loads(ledger.read_bytes()) if ledger.exists() else {}
    for name in notebooks:
        if (path := folder / name).exists() and _checksum(path) != written.get(name):
            raise ValueError(f"{path} holds someone's changes. Move it away, and run this again.")
    for name, notebook in notebooks.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, folder / name)
        written[name] = _checksum(folder / name)
        ledger.write_text(json.dumps(written, indent=1))


def _checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def main() -> None:
    notebooks: dict[str, NotebookNode] = {}
    for name, key in read_keys().items():
        notebooks |= {f"handouts/{name}.ipynb": handout(key), f"keys/{name}-key.ipynb": key}
    write(notebooks, OUTPUT)
    print(f"Give out the notebooks in {OUTPUT / 'handouts'}. Keep {OUTPUT / 'keys'} to yourself.")


if __name__ == "__main__":
    try:
        main()
    except (ValueError, OSError) as error:
        sys.exit(str(error))
