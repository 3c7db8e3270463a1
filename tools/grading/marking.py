"""Run one student's answers against the key's tests."""

import copy
from collections import defaultdict
from dataclasses import dataclass, field

from nbformat import NotebookNode, v4

from tools.grading.assignments import handout, points, role
from tools.grading.running import execute
from tools.grading.sandbox import Sandbox
from tools.grading.student_cells import beside, is_prose, names_bound
from tools.grading.submissions import Submission


@dataclass
class Result:
    submission: Submission
    status: str
    cells: list[NotebookNode] = field(default_factory=list)  # as they ran, without hidden tests
    marks: dict[str, float] = field(default_factory=dict)
    messages: dict[str, str] = field(default_factory=dict)  # why each test gave no marks
    written: dict[str, list[NotebookNode]] = field(default_factory=dict)  # each answer's cells
    reused: list[str] = field(default_factory=list)  # provided names that they gave other values
    as_they_saw_it: list[NotebookNode] = field(default_factory=list)  # the cells with those values
    flags: list[str] = field(default_factory=list)  # for the instructor's eyes only


def mark(
    submission: Submission, key: NotebookNode, timeout: int, sandbox: Sandbox | None
) -> Result:
    blank = {cell.id: cell.source for cell in handout(key).cells}
    changed = [cell for cell in submission.cells if cell.source.strip() != blank.get(cell.id, "")]
    cells = rebuild(submission.cells, handout(key))
    result = Result(submission, "blank", cells, dict.fromkeys(points(key, "test"), 0.0))
    if all(cell.id == "answer-identifier" for cell in changed):
        result.messages = dict.fromkeys(result.marks, "There is no answer.")
        return result

    edited = {cell.id for cell in changed} | (blank.keys() - {c.id for c in submission.cells})
    if fixed := [c.id for c in key.cells if c.id in edited and _is_fixed_code(c)]:
        result.flags.append(f"edited or deleted, and put back: {', '.join(fixed)}")
    _find_written_answers(result, blank)
    setup = next(cell for cell in cells if cell.id == "given-setup")
    theirs = [c for c in cells if c.cell_type == "code" and role(c) in ("own", "answer")]
    bound = {name for cell in theirs for name in names_bound(cell.source)}
    result.reused = sorted(bound & names_bound(setup.source))
    identifier = submission.identifier or submission.student
    setup.source = f"STUDENT_ID = {identifier!r}  # as graded\n\n{setup.source}"
    if result.reused:
        result.flags.append(f"reuses a provided name: {', '.join(result.reused)}")
        result.as_they_saw_it = copy.deepcopy(cells)
        execute(result.as_they_saw_it, timeout, sandbox)
    _run_tests(result, key, setup.source, timeout, sandbox)
    return result


def rebuild(submitted: list[NotebookNode], blank: NotebookNode) -> list[NotebookNode]:
    """The handout, with the student's answers in it and their own cells kept in place."""
    known = {cell.id: cell for cell in blank.cells}
    answers: dict[str, NotebookNode] = {}
    added, place = defaultdict(list), blank.cells[0].id
    for position, cell in enumerate(submitted):
        if cell.id in known:
            place = cell.id
            if known[cell.id].metadata.nbgrader.locked:
                continue
            if cell.id not in answers:
                answers[cell.id] = cell
                continue
        added[place].append(NotebookNode(copy.deepcopy(cell), id=f"own-{position}"))
    cells = []
    for cell in copy.deepcopy(blank.cells):
        if cell.metadata.nbgrader.solution:
            answer = answers.get(cell.id, NotebookNode())
            cell.source = answer.get("source", "")
            if cell.cell_type == "markdown":
                cell.attachments = answer.get("attachments", {})
        cells += [cell, *added[cell.id]]
    return cells


def _find_written_answers(result: Result, blank: dict[str, str]) -> None:
    for position, cell in enumerate(result.cells):
        if role(cell) != "written":
            continue
        cell.source = cell.source.replace(blank[cell.id], "").strip()
        near = [each for each in beside(result.cells, position) if each.source.strip()]
        result.written[cell.id] = [each for each in near if is_prose(each)] or near
        if any(each is not cell for each in result.written[cell.id]):
            result.flags.append(f"{cell.id} is answered in a cell of their own")


def _run_tests(
    result: Result, key: NotebookNode, setup: str, timeout: int, sandbox: Sandbox | None
) -> None:
    """Set up again before each cell of the handout, so that its names have their real values."""
    tests = {cell.id: copy.deepcopy(cell) for cell in key.cells if role(cell) == "test"}
    to_run, is_set_up = [], False
    for cell in result.cells:
        if is_set_up and cell.cell_type == "code" and role(cell) != "own":
            to_run.append(v4.new_code_cell(setup, id=f"before-{cell.id}"))
        to_run.append(tests.get(cell.id, cell))
        is_set_up = is_set_up or cell.id == "given-setup"
    result.status, finished = execute(to_run, timeout, sandbox)
    for name, test in tests.items():
        errors = [output for output in test.outputs if output.output_type == "error"]
        if name not in finished:
            result.messages[name] = "This test did not finish, because the notebook stopped."
        elif errors:
            result.messages[name] = _in_words(errors[-1], timeout)
        else:
            result.marks[name] = test.metadata.nbgrader.points


def _in_words(error: NotebookNode, timeout: int) -> str:
    if error.ename == "AssertionError" and error.evalue:
        return error.evalue
    if error.ename == "CellTimeoutError":
        return f"The test was stopped after {timeout} seconds."
    if error.ename == "NotImplementedError":
        return "The test reached a line that still says: raise NotImplementedError()"
    return f"The test could not finish. It stopped with {error.ename}: {error.evalue}"[:500]


def _is_fixed_code(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and cell.metadata.nbgrader.locked
