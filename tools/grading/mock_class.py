"""Invent a class to rehearse on: python -m tools.grading.mock_class NEW_FOLDER [ASSIGNMENT]"""

import sys
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools.grading.assignments import handout, read_keys, role


def solved(key: NotebookNode, identifier: str) -> NotebookNode:
    """The handout as a student with every line of code right would hand it in."""
    notebook = handout(key)
    for cell, solution in zip(notebook.cells, key.cells, strict=True):
        if cell.id == "answer-identifier":
            cell.source = f"STUDENT_ID = {identifier!r}"
        elif role(cell) == "answer":
            cell.source = solution.source
        elif role(cell) == "written":
            cell.source = f"An answer by {identifier}."
    return notebook


def main(folder: str, assignment: str = "1-audit") -> None:
    key = read_keys()[assignment]
    Path(folder).mkdir(parents=True)
    for number in range(1, 31):
        name = f"student{number:02d}"
        nbformat.write(solved(key, name), Path(folder, f"{name}_{number}_1_{assignment}.ipynb"))


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except (KeyError, OSError, TypeError) as error:
        sys.exit(f"{error}\n{__doc__}")
