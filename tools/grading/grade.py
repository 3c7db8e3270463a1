"""Run and grade a folder of students' notebooks: python -m tools.grading.grade FOLDER"""

import argparse
import json
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pandas as pd
from nbformat import NotebookNode

from tools.grading.assignments import OUTPUT, points, read_keys, role
from tools.grading.feedback import marking_page, report_card, student_page
from tools.grading.flags import flag
from tools.grading.marking import Result, mark
from tools.grading.results_folder import CARDS, mark_column, new_folder, write_sheet, write_text
from tools.grading.sandbox import Sandbox
from tools.grading.submissions import Submission, find_submissions


def grade(folder: Path, output: Path, timeout: int, sandbox: Sandbox | None) -> Path:
    """Grade the assignment that most of the folder answers. Returns a new folder of results."""
    keys, submissions = read_keys(), find_submissions(folder)
    if output.resolve().is_relative_to(folder.resolve()):
        raise ValueError(f"The results would land inside {folder}. Name the download's own folder.")
    answered = [_assignment(submission, keys) for submission in submissions]
    if not any(answered):
        raise ValueError(f"{folder} holds no notebook made from one of the handouts.")
    if sandbox:
        with tempfile.TemporaryDirectory() as shared:
            sandbox.check(Path(shared))
    name, results = Counter(filter(None, answered)).most_common(1)[0][0], {}
    for number, (submission, found) in enumerate(zip(submissions, answered, strict=True), start=1):
        if found != name and not submission.problem:
            submission.problem = f"another assignment: {found}" if found else "not from a handout"
        result = _grade_one(submission, keys[name], timeout, sandbox)
        label = re.sub(r"\W+", "-", submission.student)[:50]
        results[f"feedback/{number:03d}-{label}.html"] = result
        print(f"{number}/{len(submissions)} {submission.student}: {result.status}", flush=True)
    flag(list(results.values()))
    destination = new_folder(output, f"{name}-run")
    write_sheet(destination / "grades.csv", _table(results, keys[name]))  # before any page can fail
    _write_pages(destination, name, keys[name], results)
    doubtful = sum(bool(result.flags) or result.status != "graded" for result in results.values())
    print(f"Wrote {destination / 'grades.csv'}. Rows with a status or flag to read: {doubtful}.")
    return destination


def _grade_one(
    submission: Submission, key: NotebookNode, timeout: int, sandbox: Sandbox | None
) -> Result:
    if submission.problem:
        return Result(submission, submission.problem)
    try:
        return mark(submission, key, timeout, sandbox)
    except Exception as error:  # whatever one notebook does, the others must be graded
        return Result(submission, f"could not be graded: {error!r:.200}")


def _write_pages(folder: Path, name: str, key: NotebookNode, results: dict[str, Result]) -> None:
    cards = {page: report_card(name, key, result) for page, result in results.items()}
    write_text(folder / CARDS, json.dumps(cards))
    for page, card in cards.items():
        write_text(folder / page, student_page(card))
    write_text(folder / "written-answers.html", marking_page(name, key, results))


def _assignment(submission: Submission, keys: dict[str, NotebookNode]) -> str:
    """Students rename files, so go by the cells inside."""
    present = {cell.id for cell in submission.cells} - {"answer-identifier"}
    shared = {
        name: sum(cell.id in present for cell in key.cells if role(cell) != "given")
        for name, key in keys.items()
    }
    return max(shared, key=shared.__getitem__) if any(shared.values()) else ""


def _table(results: dict[str, Result], key: NotebookNode) -> pd.DataFrame:
    tests, written = points(key, "test"), points(key, "written")
    rows = [
        {
            "student": result.submission.student,
            "platform_id": result.submission.platform_id,
            "identifier": result.submission.identifier,
            "status": result.status,
            "flags": "; ".join(result.flags),
            "automatic": f"{sum(result.marks.values()):g}" if result.marks else "",
            "automatic_out_of": sum(tests.values()),
            **_for_the_marker(result, written),
            "manual_out_of": sum(written.values()),
            **{name: f"{result.marks[name]:g}" if result.marks else "" for name in tests},
            "file": result.submission.file,
            "feedback": page,
        }
        for page, result in results.items()
    ]
    return pd.DataFrame(rows)


def _for_the_marker(result: Result, written: dict[str, float]) -> dict[str, str]:
    """A blank notebook has nothing to mark, and is not on the marker's page."""
    columns = {}
    for name, most in written.items():
        columns[mark_column(name, most)] = "0" if result.status == "blank" else ""
        columns[f"comment on {name}"] = ""
    return columns


def main() -> None:
    parser = argparse.ArgumentParser(prog="make grade", description=__doc__)
    parser.add_argument("folder", help="the unzipped download")
    parser.add_argument("--timeout", type=int, default=30, help="seconds for each cell")
    parser.add_argument("--memory", type=int, default=Sandbox.memory_mb, help="MB for a notebook")
    parser.add_argument("--isolation", choices=["bubblewrap", "none"], default="bubblewrap")
    options = parser.parse_args()
    if not options.folder or options.timeout < 1 or options.memory < 1000:
        sys.exit("Usage: make grade SUBMISSIONS=folder [TIMEOUT=seconds] [MEMORY=MB, 1000 or more]")
    folder = Path(options.folder).expanduser()
    sandbox = None if options.isolation == "none" else Sandbox(folder, options.memory)
    try:
        grade(folder, OUTPUT, options.timeout, sandbox)
    except (ValueError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
