"""The pages that grading writes: one for each student, and one for marking written answers."""

import copy
from functools import cache
from pathlib import Path

import jinja2
import nbgrader
from nbconvert import HTMLExporter
from nbformat import NotebookNode, v4
from nbgrader.preprocessors import ClearHiddenTests

from tools.grading.assignments import points, role
from tools.grading.marking import Result

# These pages hold whatever students wrote, so they may run no script and fetch nothing.
_POLICY = (
    '<meta http-equiv="Content-Security-Policy" '
    "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">"
)
_MARKING_PAGE = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">{{ policy | safe }}<title>Written answers</title>
<style>
body { font-family: sans-serif; max-width: 55em; margin: auto; padding: 1em }
p, pre { white-space: pre-wrap } pre { background: #eee; padding: 0.5em }
</style></head><body><h1>Written answers to {{ name }}</h1>
{% for question in questions %}
<h2>{{ question.id }}, out of {{ question.metadata.nbgrader.points }}</h2>
<pre>{{ question.source.splitlines()[1:-1] | join("\n") }}</pre>
{% for page, result in results.items() if result.written %}
<h3><a href="{{ page | urlencode }}">{{ result.submission.student }}</a></h3>
{% with printed = numbers(result, question) %}{% if printed %}<pre>{{ printed }}</pre>{% endif %}
{% endwith %}<p>{{ result.written[question.id] or "(no answer)" }}</p>
{% endfor %}{% endfor %}</body></html>
"""


def student_page(name: str, result: Result) -> str:
    """nbgrader's feedback page. A hidden test shows its mark and its message, not its code."""
    notebook = copy.deepcopy(result.notebook) or v4.new_notebook()
    for cell in notebook.cells:
        if role(cell) == "test":
            ClearHiddenTests().preprocess_cell(cell, {}, 0)
            cell.source = cell.source.strip()
            cell.metadata.nbgrader.score = result.marks[cell.id]
            for error in cell.outputs:
                error.traceback = [f"{error.ename}: {error.evalue}"]
        elif role(cell) == "written":
            comment = f"A person marks this, out of {cell.metadata.nbgrader.pop('points')}."
            cell.metadata.nbgrader.update(grade=False, comment=comment)
    notebook.cells.insert(0, v4.new_markdown_cell(f"**Status:** {result.status}."))
    totals = {
        "notebook": f"{name}, automatic marks",
        "score": sum(result.marks.values()),
        "max_score": sum(points(notebook, "test").values()),
        "late_penalty": 0,
    }
    page, _ = _exporter().from_notebook_node(notebook, {"nbgrader": totals})
    return page.replace("<head>", f"<head>{_POLICY}", 1)


def marking_page(name: str, key: NotebookNode, results: dict[str, Result]) -> str:
    """Question by question: the marking guide, then every answer. ``results`` is keyed by page."""
    questions = [cell for cell in key.cells if role(cell) == "written"]
    return jinja2.Template(_MARKING_PAGE, autoescape=True).render(
        name=name, questions=questions, results=results, numbers=_numbers, policy=_POLICY
    )


def _numbers(result: Result, question: NotebookNode) -> str:
    """What the given cell with the question's name printed: the numbers that this student had."""
    wanted = question.id.replace("written-", "given-", 1)
    cells = [cell for cell in result.notebook.cells if cell.id == wanted] if result.notebook else []
    return "".join(output.get("text", "") for cell in cells for output in cell.get("outputs", []))


@cache
def _exporter() -> HTMLExporter:
    formgrader = Path(nbgrader.__file__).parent / "server_extensions" / "formgrader"
    return HTMLExporter(
        template_name="feedback",
        extra_template_basedirs=[str(formgrader / "templates")],
        extra_template_paths=[str(formgrader / "static/node_modules/bootstrap/dist/css")],
        preprocessors=["nbconvert.preprocessors.CSSHTMLHeaderPreprocessor"],
    )
