"""The pages that grading writes: one for each student, and one for marking written answers."""

import re
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup
from nbformat import NotebookNode, v4

from tools.grading import rendering
from tools.grading.assignments import role
from tools.grading.marking import Result
from tools.grading.student_cells import is_prose

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"), autoescape=True
)
_TEMPLATES.filters["mark"] = "{:g}".format


def report_card(name: str, key: NotebookNode, result: Result) -> dict[str, Any]:
    """All that a student's page shows, as plain data that can wait for the written marks."""
    in_answers = {cell.id for cells in result.written.values() for cell in cells}
    notebook = _TEMPLATES.get_template("notebook.html").render(
        result=result, in_answers=in_answers, role=role, as_html=_as_html, as_answer=_as_answer
    )
    return {
        "assignment": name,
        "student": result.submission.student,
        "platform_id": result.submission.platform_id,
        "file": result.submission.file,
        "status": result.status,
        "reused": result.reused,
        "parts": _parts(key, result) if result.marks else [],
        "notebook": notebook,
    }


def student_page(card: dict[str, Any]) -> str:
    return _TEMPLATES.get_template("feedback.html").render(card)


def marking_page(name: str, key: NotebookNode, results: dict[str, Result]) -> str:
    """Question by question: the marking guide, then every answer. ``results`` is keyed by page."""
    return _TEMPLATES.get_template("marking.html").render(
        name=name,
        questions=[cell for cell in key.cells if role(cell) == "written"],
        results=results,
        guide=_guide,
        numbers=_numbers,
        as_answer=_as_answer,
    )


def _parts(key: NotebookNode, result: Result) -> list[dict[str, Any]]:
    """Everything that earns marks, under the heading of its task."""
    parts, title = [], ""
    for cell in key.cells:
        if role(cell) == "given" and cell.cell_type == "markdown":
            title = [title, *re.findall(r"^## (\d.*?) \(", cell.source, re.MULTILINE)][-1]
        if role(cell) == "test":
            remark = result.messages.get(cell.id, "Passed.")
            part = {"kind": "code", "earned": result.marks[cell.id], "remark": remark}
        elif role(cell) == "written":
            part = {"kind": "writing", "earned": None, "remark": "Not marked yet."}
        else:
            continue
        parts.append(part | {"id": cell.id, "title": title, "most": cell.metadata.nbgrader.points})
    return parts


def _as_html(cell: NotebookNode) -> Markup:
    try:
        return rendering.as_html(cell)
    except Exception:  # a cell that cannot be drawn must cost neither the marks nor the page
        return Markup("<pre>{}</pre>").format(cell.source)


def _as_answer(cell: NotebookNode) -> Markup:
    if cell.cell_type == "code" and is_prose(cell):  # without the error that running it gave
        return Markup("<pre>{}</pre>").format(cell.source)
    return _as_html(cell)


def _guide(question: NotebookNode) -> Markup:
    return _as_html(v4.new_markdown_cell("\n".join(question.source.splitlines()[1:-1])))


def _numbers(cells: list[NotebookNode], question: NotebookNode) -> Markup:
    """What the given cell with the question's name printed: the numbers that this student had."""
    wanted = question.id.replace("written-", "given-", 1)
    return Markup("").join(rendering.outputs(cell) for cell in cells if cell.id == wanted)
