"""Run one student's answers against the key's tests."""

import copy
import logging
import os
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode, v4
from nbgrader.preprocessors import Execute, LimitOutput
from nbgrader.utils import determine_grade
from traitlets.config import Config

from tools.grading.assignments import handout, points, role
from tools.grading.submissions import Submission

# The rest of the environment may hold tokens, and says where the submissions are.
_INHERITED = ("PATH", "HOME", "LANG", "SYSTEMROOT", "USERPROFILE")


@dataclass
class Result:
    submission: Submission
    status: str
    notebook: NotebookNode | None = None
    marks: dict[str, float] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)  # for the instructor's eyes only


def mark(submission: Submission, key: NotebookNode, timeout: int) -> Result:
    blank = {cell.id: cell.source for cell in handout(key).cells}
    changed = [cell for cell in submission.cells if cell.source.strip() != blank.get(cell.id, "")]
    notebook = rebuild(submission.cells, key)
    result = Result(submission, "blank", notebook, dict.fromkeys(points(key, "test"), 0.0))
    if all(cell.id == "answer-identifier" for cell in changed):
        return result

    result.written = _written_answers(notebook, blank)
    edited = {cell.id for cell in changed} | (blank.keys() - {c.id for c in submission.cells})
    if fixed := [c.id for c in key.cells if c.id in edited and _is_fixed_code(c)]:
        result.flags.append(f"edited or deleted, and put back: {', '.join(fixed)}")
    _pin_identifier(notebook, submission.identifier or submission.student)
    result.status, finished = execute(notebook, timeout)
    for cell in notebook.cells:
        if cell.id in finished and role(cell) == "test":
            # nbgrader would fail a right answer for printing a warning.
            cell.outputs = [output for output in cell.outputs if output.output_type == "error"]
            result.marks[cell.id] = determine_grade(cell)[0]
    return result


def rebuild(submitted: list[NotebookNode], key: NotebookNode) -> NotebookNode:
    """The key, with the student's answers for its solutions and their own cells kept in place."""
    known = {cell.id: cell for cell in key.cells}
    answers: dict[str, str] = {}
    added, place = defaultdict(list), key.cells[0].id
    for position, cell in enumerate(submitted):
        if cell.id in known:
            place = cell.id
            if known[cell.id].metadata.nbgrader.locked:
                continue
            if cell.id not in answers:
                answers[cell.id] = cell.source
                continue
        added[place].append(NotebookNode(copy.deepcopy(cell), id=f"own-{position}"))
    notebook = v4.new_notebook(metadata=copy.deepcopy(key.metadata))
    for cell in copy.deepcopy(key.cells):
        if cell.metadata.nbgrader.solution:
            cell.source = answers.get(cell.id, "")
        notebook.cells += [cell, *added[cell.id]]
    return notebook


def execute(notebook: NotebookNode, timeout: int) -> tuple[str, set[str]]:
    """Run in an empty folder. Returns a status, and the ids of the cells that came to an end."""
    runner = _Runner(
        # Importing the libraries is slow on a busy machine, and no fault of the student's.
        timeout_func=lambda cell: max(timeout, 120) if cell.id == "given-setup" else timeout,
        shutdown_kernel="immediate",
        log=logging.Logger("kernel", logging.CRITICAL),  # the status says it better
        config=Config({"KernelManager": {"transport_encryption": "auto"}}),
    )
    runner.finished, runner.timed_out, status = set(), [], "graded"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            runner.preprocess(notebook, {"metadata": {"path": folder}})
        except DeadKernelError:
            status = f"Python stopped in {runner.current}; later tests did not run"
        except CellTimeoutError:  # it would not even be interrupted
            status = f"timed out in {runner.current}; later tests did not run"
    if runner.timed_out and status == "graded":
        status = f"timed out in {', '.join(runner.timed_out)}; the rest was graded"
    LimitOutput(max_lines=200).preprocess(notebook, {})
    return status, runner.finished


class _Runner(Execute):
    finished: set[str]
    timed_out: list[str]
    current = ""

    def setup_kernel(self, **options: Any) -> Any:
        env = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        env |= {"TQDM_DISABLE": "1", "OPENBLAS_NUM_THREADS": "1"}
        quiet = subprocess.DEVNULL
        return super().setup_kernel(env=env, stdout=quiet, stderr=quiet, **options)

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Any:
        self.current = cell.id
        outcome = super().preprocess_cell(cell, resources, index)
        if any(output.get("ename") == "CellTimeoutError" for output in cell.get("outputs", [])):
            self.timed_out.append(cell.id)
        self.finished.add(cell.id)
        return outcome

    def output(self, outs: list[NotebookNode], msg: dict[str, Any], *rest: Any) -> Any:
        if len(outs) < 50 or msg["msg_type"] == "error":  # a loop that prints would fill memory
            return super().output(outs, msg, *rest)


def _pin_identifier(notebook: NotebookNode, identifier: str) -> None:
    """Set up again before each test, so that it sees the seeds of the identifier that we report."""
    setup = next(cell for cell in notebook.cells if cell.id == "given-setup")
    setup.source = f"STUDENT_ID = {identifier!r}  # as graded\n\n{setup.source}"
    for cell in notebook.cells:
        if role(cell) == "test":
            cell.source = f"# BEGIN HIDDEN TESTS\n{setup.source}\n# END HIDDEN TESTS\n{cell.source}"


def _written_answers(notebook: NotebookNode, blank: dict[str, str]) -> dict[str, str]:
    """Each written answer, with any text cells that the student added straight after it."""
    answers, current = defaultdict(list), ""
    for cell in notebook.cells:
        current = current if role(cell) == "own" else cell.id
        if current.startswith("written-") and cell.cell_type == "markdown":
            answers[current].append(cell.source.replace(blank[current], "").strip())
    return {name: "\n\n".join(parts).strip() for name, parts in answers.items()}


def _is_fixed_code(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and cell.metadata.nbgrader.locked
