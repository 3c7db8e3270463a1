"""One awkward class, graded once, with the commands that the instructors' page shows."""

import os
import re
import shlex
import subprocess
from types import SimpleNamespace

import nbformat
import pandas as pd
import pytest

pytest.importorskip("nbgrader", reason="nbgrader is absent; `make assignments` installs it")

from helpers import ROOT
from tools.grading import flags, grade, marking
from tools.grading.assignments import handout, read_keys
from tools.grading.mock_class import solved
from tools.grading.submissions import Submission, who

KEYS = read_keys()
KEY = KEYS["1-audit"]
ESSAY = "<script>alert(1)</script> The split changes with the seed, so two sources are mixed."
# A warning must cost no marks. If an assertion here fails, so does the task after this one.
CURIOUS = """import os, warnings
assert os.listdir() == [] and "SUBMISSIONS" not in os.environ and "PWD" not in os.environ
plain = describe
def describe(scores):
    warnings.warn("harmless")
    return plain(scores)
"""
HARD_CODED = {
    "answer-audit": "def audit(split, seeds): return pd.Series(0.57, index=seeds)",
    "answer-describe": "def describe(_): return dict(started=3, failed=0, mean=0.6, sd=0.1)",
    "answer-doubtful": "def doubtful(*_): return ['A']",
    "answer-numbers": "my_mean, my_sd, my_disagreement, my_ensemble_gain = 0.57, 0.03, 0.1, 0.01",
}


def student(identifier, changes=()):
    """A right notebook, then changes by cell id: new text, a function of the old, or None."""
    notebook = solved(KEY, identifier)
    for cell_id, change in dict(changes).items():
        cell = next(cell for cell in notebook.cells if cell.id == cell_id)
        if change is None:
            notebook.cells.remove(cell)
        else:
            cell.source = change(cell.source) if callable(change) else change
    return notebook


def mock_class():
    edited = student(
        "edited",
        {"answer-audit": "", "test-audit": "3", "answer-describe": "", "test-describe": None},
    )
    for cell in edited.cells:
        cell.metadata.nbgrader.update(points=100, locked=False)
    return {
        "Zoë de la Peña_11_assignsubmission_file/my work (1).ipynb": student(
            "Zoë de la Peña",
            {
                "answer-describe": lambda right: f"{right}\n{CURIOUS}",
                "answer-doubtful": lambda right: f"{right}\nanswer_was_run = plain",
                "written-flaws": ESSAY,
            },
        ),
        # Copied whole, and then spoilt: it stops Python halfway.
        "copier_LATE_12_90_1-audit.ipynb": student(
            " ZOË de la Peña", {"written-flaws": ESSAY, "answer-doubtful": "import os; os._exit(1)"}
        ),
        "Audit 1_partly_attempt_2027-01-02-10-30-00_a.ipynb": student(
            "", {"answer-describe": lambda right: right.replace("std()", "std(ddof=0)")}
        ),
        "Audit 1_partly_attempt_2027-01-02-10-30-00.txt": b"A receipt",
        "blank_13_91_1-audit.ipynb": handout(KEY),
        "hardcoded_14_92_1-audit.ipynb": student("hard coded", HARD_CODED),
        "edited_15_93_1-audit.ipynb": edited,
        "loop_16_94_1-audit.ipynb": student(
            "loop", {"answer-describe": "import time\nwhile True: print('x'); time.sleep(0.01)"}
        ),
        "corrupt_17_95_1-audit.ipynb": b'{"cells": [{"cell_ty',
        "=1+1_18_assignsubmission_file_/audit.pdf": b"%PDF",
        "early_19_96_1-audit.ipynb": solved(KEYS["2-comparisons"], "early"),
        "stranger_20_97_1-audit.ipynb": nbformat.v4.new_notebook(),
        "__MACOSX/._blank_13_91_1-audit.ipynb": b"",
    }


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    clone = tmp_path_factory.mktemp("clone")
    for name in ["Makefile", ".venv", "tools", "lessons"]:
        (clone / name).symlink_to(ROOT / name)
    page = (ROOT / "book" / "instructors-grading.md").read_text(encoding="utf-8")
    commands = re.findall(r"^make (?:assignments|grade).*", page, re.MULTILINE)[:2]
    folder = clone / commands[1].partition("SUBMISSIONS=")[2]
    for name, content in mock_class().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        is_bytes = isinstance(content, bytes)
        (folder / name).write_bytes(content if is_bytes else nbformat.writes(content).encode())
    before = contents(folder)
    for command in commands:  # -o: the environment is there already, so install nothing
        words = [*shlex.split(command), "-o", ".venv/.extra", "TIMEOUT=6"]
        subprocess.run(words, cwd=clone, check=True, env=os.environ | {"MAKEFLAGS": ""})
    results = clone / "grading" / "1-audit-run-1"
    table = pd.read_csv(results / "grades.csv", dtype=str, keep_default_na=False)
    return SimpleNamespace(
        folder=folder, before=before, results=results, table=table.set_index("student")
    )


def feedback(graded, name):
    return (graded.results / graded.table["feedback"][name]).read_text(encoding="utf-8")


def test_each_gets_the_right_mark_or_a_named_reason(graded):
    assert graded.table[["automatic", "status"]].T.to_dict("list") == {
        "Zoë de la Peña": ["12", "graded"],
        "partly": ["9", "graded"],
        "blank": ["0", "blank"],
        "hardcoded": ["0", "graded"],
        "edited": ["6", "graded"],
        "loop": ["9", "timed out in answer-describe; the rest was graded"],
        "copier": ["6", "Python stopped in answer-doubtful; later tests did not run"],
        "corrupt": ["", "corrupt file"],
        "'=1+1": ["", "not a notebook"],
        "early": ["", "another assignment: 2-comparisons"],
        "stranger": ["", "not from a handout"],
    }
    assert len(list(graded.results.parent.glob("handouts/*.ipynb"))) == len(KEYS)


def test_only_what_deserves_a_look_is_flagged(graded):
    assert graded.table["flags"].loc[lambda flags: flags != ""].to_dict() == {
        "Zoë de la Peña": "same identifier as copier; same written answer as copier",
        "copier": "identifier does not match the name in the file; "
        "same identifier as Zoë de la Peña; same written answer as Zoë de la Peña",
        "edited": "edited or deleted, and put back: test-audit, test-describe",
        "blank": "no identifier",
        "partly": "no identifier",
    }


def test_no_submission_is_changed(graded):
    assert contents(graded.folder) == graded.before


def test_written_marks_are_left_to_a_person(graded):
    row = graded.table.loc["Zoë de la Peña"]
    assert list(row.filter(like="written")) == ["", ""]
    assert (row["automatic_out_of"], row["manual_out_of"]) == ("12", "8")
    page = (graded.results / "written-answers.html").read_text(encoding="utf-8")
    assert "One mark for each flaw" in page and "10 seeds, 360 validation rows" in page
    assert "&lt;script&gt;alert(1)" in page and "<script" not in page


def test_feedback_explains_without_giving_away_tests_or_classmates(graded):
    page = feedback(graded, "partly")
    assert "Score: 9.0 / 12.0" in page and "AssertionError: Use the finished runs" in page
    assert "corrupt file" in feedback(graded, "corrupt")
    assert "copier" not in feedback(graded, "Zoë de la Peña")
    for name in graded.table.index:
        page = feedback(graded, name)
        assert not re.search("HIDDEN|permutation|add_prefix|One mark", page)
        assert page.index("default-src 'none'") < page.index("<script")


def test_grading_again_spares_the_marks_typed_into_the_first(graded, tmp_path):
    nbformat.write(handout(KEY), tmp_path / "blank.ipynb")
    before = contents(graded.results)
    assert grade.grade(tmp_path, graded.results.parent, 1).name == "1-audit-run-2"
    assert contents(graded.results) == before


def test_a_wrong_folder_is_explained(tmp_path, monkeypatch):
    monkeypatch.setattr(grade, "read_keys", lambda: KEYS)
    for folder, output, reason in [
        (tmp_path / "class.zip", tmp_path, "Unzip"),
        (tmp_path, tmp_path / "grading", "would land inside"),
        (tmp_path, tmp_path.parent, "holds no notebook"),
    ]:
        with pytest.raises(ValueError, match=reason):
            grade.grade(folder, output, 1)


def test_a_loop_that_ignores_interruption_is_given_up_on():
    loop = "import signal, time\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\ntime.sleep(1000)"
    cells = [nbformat.v4.new_code_cell(code, id=f"c{k}") for k, code in enumerate([loop, "1"])]
    status, finished = marking.execute(nbformat.v4.new_notebook(cells=cells), timeout=1)
    assert status == "timed out in c0; later tests did not run" and not finished


def test_a_students_own_cells_stay_in_place():
    cells = student("tidy").cells
    place = [cell.id for cell in cells].index("answer-audit")
    cells[place:place] = [nbformat.v4.new_code_cell("helper = 1")]
    cells.insert(place + 2, nbformat.v4.new_code_cell("pasted = 1", id="answer-audit"))
    rebuilt = marking.rebuild(cells, KEY).cells
    assert [cell.source for cell in rebuilt[place : place + 3]] == [
        cell.source for cell in cells[place : place + 3]
    ]
    assert rebuilt[place + 3].id == "test-audit"


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("doejane_LATE_123_456_work_1_2_.ipynb", ("doejane", "123")),
        ("LATE_anon_aB3x9_456_work.ipynb", ("anon_aB3x9", "")),
        ("download/doejane_123_text.html", ("doejane", "123")),
        ("Jane Doe_7_assignsubmission_file_work.ipynb", ("Jane Doe", "7")),
        ("download/Jane Doe_7_assignsubmission_file_/a_1_2_b.ipynb", ("Jane Doe", "7")),
        ("Week_1_jdoe_attempt_2027-01-02-10-30-00_my_work.ipynb", ("jdoe", "")),
        ("Jane Doe/1-audit.ipynb", ("Jane Doe", "")),
        ("Jane Doe.ipynb", ("Jane Doe", "")),
    ],
)
def test_names_are_read_as_each_platform_writes_them(file, expected):
    assert who(file) == expected


@pytest.mark.parametrize("name", ["oneilzoë", "oneilzoe", "oneilzo", "Zoë O'Neil"])
def test_a_platforms_spelling_of_a_name_is_not_flagged_but_a_second_file_is(name):
    notebook = student("Zoë O'Neil")
    results = [marking.Result(Submission(f, name, "1", notebook.cells), "", notebook) for f in "ab"]
    flags.flag(results)
    assert results[0].flags == ["also handed in b"]
