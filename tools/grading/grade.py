"""Run and grade a folder of students' notebooks: python -m tools.grading.grade FOLDER"""

import argparse
import codecs
import itertools
import re
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pandas as pd
from nbformat import NotebookNode

from seedlab.evidence.storage import as_csv
from tools.grading.assignments import OUTPUT, points, read_keys, role
from tools.grading.feedback import marking_page, student_page
from tools.grading.flags import flag
from tools.grading.marking import Result, mark
from tools.grading.submissions import Submission, find_submissions


def grade(folder: Path, output: Path, timeout: int) -> Path:
    """Grade the assignment that most of the folder answers. Returns a new folder of results."""
    keys, submissions = read_keys(), find_submissions(folder)
    if output.resolve().is_relative_to(folder.resolve()):
        raise ValueError(f"The results would land inside {folder}. Name the download's own folder.")
    answered = [_assignment(submission, keys) for submission in submissions]
    if not any(answered):
        raise ValueError(f"{folder} holds no notebook made from one of the handouts.")
    name = Counter(filter(None, answered)).most_common(1)[0][0]
    destination, results = _new_folder(output, name), {}
    for number, (submission, found) in enumerate(zip(submissions, answered, strict=True), start=1):
        if found != name and not submission.problem:
            submission.problem = f"another assignment: {found}" if found else "not from a handout"
        result, html = _grade_one(submission, name, keys[name], timeout)
        label = re.sub(r"\W+", "-", submission.student)[:50]
        page = f"feedback/{number:03d}-{label}.html"
        (destination / page).write_text(html, encoding="utf-8", errors="replace")
        results[page] = result
        print(f"{number}/{len(submissions)} {submission.student}: {result.status}", flush=True)
    flag(list(results.values()))
    # The byte-order mark tells Excel that accented names are UTF-8.
    (destination / "grades.csv").write_bytes(codecs.BOM_UTF8 + as_csv(_table(results, keys[name])))
    written = marking_page(name, keys[name], results)
    (destination / "written-answers.html").write_text(written, encoding="utf-8", errors="replace")
    doubtful = sum(bool(result.flags) or result.status != "graded" for result in results.values())
    print(f"Wrote {destination / 'grades.csv'}. Rows with a status or flag to read: {doubtful}.")
    return destination


def _grade_one(
    submission: Submission, name: str, key: NotebookNode, timeout: int
) -> tuple[Result, str]:
    result = Result(submission, submission.problem)
    if not submission.problem:
        try:
            result = mark(submission, key, timeout)
            return result, student_page(name, result)
        except Exception as error:  # whatever one notebook does, the others must be graded
            result = Result(submission, f"could not be graded: {error!r:.200}")
    return result, student_page(name, result)


def _assignment(submission: Submission, keys: dict[str, NotebookNode]) -> str:
    """Students rename files, so go by the cells inside."""
    present = {cell.id for cell in submission.cells} - {"answer-identifier"}
    shared = {
        name: sum(cell.id in present for cell in key.cells if role(cell) != "given")
        for name, key in keys.items()
    }
    return max(shared, key=shared.__getitem__) if any(shared.values()) else ""


def _new_folder(output: Path, name: str) -> Path:
    """Always a new one, because an earlier grades.csv may hold marks typed by hand."""
    for number in itertools.count(1):
        with suppress(FileExistsError):
            (folder := output / f"{name}-run-{number}").mkdir(parents=True)
            break
    (folder / "feedback").mkdir()
    return folder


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
            **{f"{name} (of {most})": "" for name, most in written.items()},
            "manual_out_of": sum(written.values()),
            **{name: f"{result.marks[name]:g}" if result.marks else "" for name in tests},
            "file": result.submission.file,
            "feedback": page,
        }
        for page, result in results.items()
    ]
    return pd.DataFrame(rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="make grade", description=__doc__)
    parser.add_argument("folder", help="the unzipped download")
    parser.add_argument("--timeout", type=int, default=30, help="seconds for each cell")
    options = parser.parse_args()
    if not options.folder or options.timeout < 1:
        sys.exit("Usage: make grade SUBMISSIONS=folder [TIMEOUT=seconds, 1 or more]")
    try:
        grade(Path(options.folder).expanduser(), OUTPUT, options.timeout)
    except (ValueError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
