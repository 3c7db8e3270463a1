"""One awkward class, graded once, with the commands that the instructors' page shows."""

import os
import re
import shlex
import subprocess
import unicodedata
from types import SimpleNamespace

import nbformat
import pandas as pd
import pytest

pytest.importorskip("nbgrader", reason="nbgrader is absent; `make assignments` installs it")

import awkward_class
from awkward_class import KEY, KEYS, PADDING, student
from helpers import ROOT, needs_bubblewrap
from tools.grading import feedback as pages
from tools.grading import flags, grade, marking, rendering, totals
from tools.grading.assignments import handout
from tools.grading.submissions import Submission, who

pytestmark = needs_bubblewrap
PAGE = (ROOT / "book" / "instructors-grading.md").read_text(encoding="utf-8")


def make(command, clone):  # -o: the environment is there already, so install nothing
    words = [*shlex.split(command), "-o", ".venv/.extra", "TIMEOUT=6"]
    subprocess.run(words, cwd=clone, check=True, env=os.environ | {"MAKEFLAGS": ""})


def read(sheet):
    return pd.read_csv(sheet, dtype=str, keep_default_na=False).set_index("student")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    clone = tmp_path_factory.mktemp("clone")
    for name in ["Makefile", ".venv", "tools", "lessons", "assignments"]:
        (clone / name).symlink_to(ROOT / name)
    commands = re.findall(r"^make (?:assignments|grade).*", PAGE, re.MULTILINE)[:2]
    awkward_class.write(folder := clone / commands[1].partition("SUBMISSIONS=")[2])
    before = contents(folder)
    for command in commands:
        make(command, clone)
    results = clone / "grading" / "1-audit-run-1"
    table = read(results / "grades.csv")
    return SimpleNamespace(clone=clone, folder=folder, before=before, results=results, table=table)


def feedback(graded, name):
    return (graded.results / graded.table["feedback"][name]).read_text(encoding="utf-8")


def test_each_gets_the_right_mark_or_a_named_reason(graded):
    assert graded.table[["automatic", "status"]].T.to_dict("list") == {
        "Zoë de la Peña": ["12", "graded"],
        "partly": ["3", "graded"],
        "blank": ["0", "blank"],
        "hardcoded": ["0", "graded"],
        "edited": ["6", "graded"],
        "loop": ["9", "timed out in answer-describe; the rest was graded"],
        "copier": ["6", "Python stopped in answer-doubtful; later tests did not run"],
        "corrupt": ["", "corrupt file"],
        "'=1+1": ["", "not a notebook"],
        "early": ["", "another assignment: 2-comparisons"],
        "stranger": ["", "not from a handout"],
        "reindexer": ["9", "graded"],
    } | {name: ["12", "graded"] for name in ["plotter", "beside", "reuser", *PADDING]}
    assert len(list(graded.results.parent.glob("handouts/*.ipynb"))) == len(KEYS)


def test_only_what_deserves_a_look_is_flagged(graded):
    assert graded.table["flags"].loc[lambda flags: flags != ""].to_dict() == {
        "Zoë de la Peña": "same identifier as copier; same written answer as copier",
        "copier": "identifier does not match the name in the file; "
        "same identifier as Zoë de la Peña; same written answer as Zoë de la Peña",
        "edited": "edited or deleted, and put back: test-audit, test-describe",
        "blank": "no identifier",
        "partly": "no identifier",
        "reuser": "reuses a provided name: split",
        "beside": "written-flaws is answered in a cell of their own; "
        "written-sentence is answered in a cell of their own",
    }


def test_no_submission_is_changed(graded):
    assert contents(graded.folder) == graded.before


def test_written_marks_are_left_to_a_person(graded):
    row = graded.table.loc["Zoë de la Peña"]
    assert list(row.filter(regex="^written")) == ["", ""]
    assert (row["automatic_out_of"], row["manual_out_of"]) == ("12", "8")
    page = (graded.results / "written-answers.html").read_text(encoding="utf-8")
    assert "One mark for each flaw" in page and "10 seeds, 360 validation rows" in page
    assert "&lt;script&gt;alert(1)" in page and "<script" not in page


def test_the_marker_sees_answers_wherever_they_were_typed_and_the_numbers_that_were_seen(graded):
    page = (graded.results / "written-answers.html").read_text(encoding="utf-8")
    assert "Typed above the box." in page and "Typed in a code cell" in page
    assert "(no answer)" not in page and "SyntaxError" not in page
    assert awkward_class.pasted_picture() in page

    def printed(cells):  # as in the student's own Jupyter
        variables = {}
        for cell in cells:
            if cell.cell_type == "code":
                exec(cell.source, variables)
        return "mean {my_mean:.3f}, SD {my_sd:.3f}".format(**variables)

    theirs = awkward_class.submissions()["reuser_23_89_1-audit.ipynb"]
    seen, put_back = printed(theirs.cells), printed(student("reuser").cells)
    assert seen != put_back
    assert re.search(f"(?s)so they saw:[^/]*/p>[^/]*{seen}.*?put back:</p>[^/]*{put_back}", page)


def test_feedback_says_only_what_the_tests_established(graded):
    page = feedback(graded, "partly")
    assert "Feedback for partly" in page and "Marks for code: 3 of 12" in page
    for message in ["These are the log losses", "0 failed, sd is", "probabilities of 0.9 and 0.5"]:
        assert message in page
    assert (page.count("✗ Not passed"), page.count("✓ Passed")) == (3, 1)
    assert "The index is not the given seeds" in feedback(graded, "reindexer")
    assert "did not finish, because the notebook stopped" in feedback(graded, "copier")
    assert "corrupt file" in (page := feedback(graded, "corrupt")) and " of " not in page


def test_feedback_gives_away_neither_tests_nor_classmates(graded):
    assert "copier" not in feedback(graded, "Zoë de la Peña")
    for name in graded.table.index:
        page = feedback(graded, name)
        assert not re.search("HIDDEN|permutation|add_prefix|One mark|AssertionError|¶", page)
        assert "default-src 'none'" in page and "<script" not in page


def test_pictures_formulas_and_tables_are_drawn(graded):
    page = feedback(graded, "plotter")
    assert f'src="data:image/png;base64,{awkward_class.pasted_picture()}"' in page
    assert "not in the notebook: attachment:gone.png" in page and "<td>10</td>" in page
    assert "<msqrt>" in page and "It cost $5 or $6." in page and "<b>" not in page


def test_a_cell_that_cannot_be_drawn_costs_no_marks(monkeypatch):
    cells = marking.rebuild(student("one").cells, handout(KEY))
    marks = {cell.id: 3 for cell in cells if cell.id.startswith("test")}
    result = marking.Result(Submission("one.ipynb", "one", ""), "graded", cells, marks)
    monkeypatch.setattr(rendering, "as_html", lambda cell: 1 / 0)
    page = pages.student_page(pages.report_card("1-audit", KEY, result))
    assert "12 of 12" in page and "def audit(" in page


@pytest.fixture
def sheet(graded):
    filled = graded.table.copy()
    to_mark = (filled["automatic"] != "") & (filled["status"] != "blank")
    filled.loc[to_mark, ["written-flaws (of 4)", "written-sentence (of 4)"]] = ["2.5", "4"]
    filled.loc["partly", ["automatic", "comment on written-flaws"]] = ["5", "Good <b>start"]
    return filled


def test_one_command_takes_the_sheet_to_totals_and_final_feedback(graded, sheet):
    (command,) = re.findall(r"^make totals.*", PAGE, re.MULTILINE)
    sheet.iloc[::-1].to_csv(graded.clone / command.partition("SHEET=")[2])
    make(command, graded.clone)
    found = read(graded.results / "final-1" / "totals.csv")
    expected = {"plotter": "18.5", "partly": "11.5", "blank": "0", "corrupt": "", "'=1+1": ""}
    assert found["total"][list(expected)].to_dict() == expected
    page = (graded.results / "final-1" / found["feedback"]["partly"]).read_text(encoding="utf-8")
    for words in ["Total: 11.5 of 20", "adjustment of +2", "2.5 of 4", "Good &lt;b&gt;start"]:
        assert words in page

    sheet.replace("2.5", "2,5").to_csv(graded.results / "european.csv", sep=";")
    sheet.replace("2.5", 2.5).to_excel(graded.results / "workbook.xlsx")
    text = sheet.replace("2.5", "2.5E+00").to_csv()
    (graded.results / "decomposed.csv").write_bytes(unicodedata.normalize("NFD", text).encode())
    for name in ["european.csv", "workbook.xlsx", "decomposed.csv"]:
        again = read(totals.finish(graded.results / name) / "totals.csv")
        assert again.sort_index().equals(found.sort_index())


@pytest.mark.parametrize("typed", ["", "5", "-1", "good", "3/4", "50%", "inf", "nan"])
def test_a_missing_or_impossible_mark_is_named(graded, sheet, typed):
    sheet.loc["loop", "written-flaws (of 4)"] = typed
    sheet.to_csv(graded.results / "slip.csv")
    before, row = set(graded.results.iterdir()), sheet.index.get_loc("loop") + 2
    with pytest.raises(ValueError, match=f"row {row}, column 'written-flaws.*from 0 to 4"):
        totals.finish(graded.results / "slip.csv")
    assert set(graded.results.iterdir()) == before


def test_grading_again_spares_the_marks_typed_into_the_first(graded, tmp_path):
    nbformat.write(handout(KEY), tmp_path / "blank.ipynb")
    before = contents(graded.results)
    assert grade.grade(tmp_path, graded.results.parent, 1, None).name == "1-audit-run-2"
    assert contents(graded.results) == before


def test_a_wrong_folder_is_explained(tmp_path, monkeypatch):
    monkeypatch.setattr(grade, "read_keys", lambda: KEYS)
    for folder, output, reason in [
        (tmp_path / "class.zip", tmp_path, "Unzip"),
        (tmp_path, tmp_path / "grading", "would land inside"),
        (tmp_path, tmp_path.parent, "holds no notebook"),
    ]:
        with pytest.raises(ValueError, match=reason):
            grade.grade(folder, output, 1, None)


def test_a_students_own_cells_stay_in_place():
    cells = student("tidy").cells
    place = [cell.id for cell in cells].index("answer-audit")
    cells[place:place] = [nbformat.v4.new_code_cell("helper = 1")]
    cells.insert(place + 2, nbformat.v4.new_code_cell("pasted = 1", id="answer-audit"))
    rebuilt = marking.rebuild(cells, handout(KEY))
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
    results = [
        marking.Result(Submission(f, name, "1", notebook.cells), "", notebook.cells) for f in "ab"
    ]
    flags.flag(results)
    assert results[0].flags == ["also handed in b"]
