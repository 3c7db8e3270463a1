"""The code, commands and cross-references on the instructors' pages."""

import hashlib
import re
import shlex
import shutil
import subprocess
import sys

import pytest

import seedlab
from helpers import ROOT
from seedlab import cli

TEACHING, GRADING, COPY = (
    (ROOT / "book" / f"instructors{name}.md").read_text(encoding="utf-8")
    for name in ("", "-grading", "-copy")
)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def source(pattern):
    (path,) = (ROOT if "/" in pattern else ROOT / "lessons").glob(f"{pattern}-*.md")
    return path.read_text(encoding="utf-8")


def test_the_opening_activity(tmp_path, monkeypatch, capsys, split):
    monkeypatch.chdir(tmp_path)
    student, instructor = blocks(TEACHING, "python")
    runs = seedlab.sweep(seedlab.import_recipe(seedlab.Network), split, range(1, 31))
    scores = runs.scores().round(4)
    exec(student, {})
    assert capsys.readouterr().out == f"1 {scores[1]}\n"

    scores.sample(frac=1, random_state=0).to_csv("class.csv")  # people finish in any order
    (command,) = blocks(TEACHING, "bash")
    assert cli.main(shlex.split(command)[1:]) == 0
    assert (tmp_path / "class.png").read_bytes().startswith(b"\x89PNG")

    exec(instructor, variables := {})
    in_class, fresh = (row for _, row in variables["result"].iterrows())
    assert 0 < fresh["lead"] < in_class["lead"]
    assert fresh["class mean"] > in_class["class mean"]
    assert in_class["winner's place"] == 1 < fresh["winner's place"]


def test_the_commands_for_changing_the_data(tmp_path):
    # A copy of the tool writes beside itself, and leaves the real tables alone.
    shutil.copytree(ROOT / "tools", tmp_path / "tools")
    (tmp_path / "data").mkdir()
    with open(tmp_path / "tools" / "building" / "lottery.py", "a") as copied:
        copied.write("\nrun_lottery = lambda: ''\n")  # a thousand runs are too slow to repeat here
    for command in blocks(COPY, "bash"):
        printed = subprocess.check_output([sys.executable, *shlex.split(command)[1:]], cwd=tmp_path)
    table = (ROOT / "data" / "data_import_batches.csv").read_bytes()
    checksum = hashlib.sha256(table).hexdigest()
    assert printed.decode().strip() == checksum
    holders = [path for path in ROOT.glob("data/**/*.*") if checksum.encode() in path.read_bytes()]
    assert holders and all(path.relative_to(ROOT).as_posix() in COPY for path in holders)


def test_the_rehearsal_command(tmp_path, monkeypatch):
    pytest.importorskip("nbgrader", reason="nbgrader is absent; `make assignments` installs it")
    from tools.grading import mock_class, submissions

    monkeypatch.chdir(tmp_path)
    *_, module, folder = blocks(GRADING, "bash")[3].split()
    assert module == mock_class.__name__
    mock_class.main(folder)
    found = submissions.find_submissions(tmp_path / folder)
    assert len(found) == 30 and all(each.identifier == each.student for each in found)


def test_every_make_target_exists():
    targets = set(re.findall(r"`make (\w+)", TEACHING + GRADING + COPY))
    subprocess.run(["make", "--dry-run", *targets], cwd=ROOT, check=True, capture_output=True)


def test_the_tables_agree_with_the_lessons_and_assignments():
    times = re.findall(r"^\| \[(\d\d)\]\S+ \| (\d+) \|", TEACHING, re.MULTILINE)
    assert len(times) == len(list(ROOT.glob("lessons/[0-9]*.md")))
    for lesson, minutes in times:
        assert f"**Time:** about {minutes} minutes" in source(lesson)
    for lesson, exercise in re.findall(r"\b(\d\d)\.(\d)\b", TEACHING):
        assert f"### Exercise {exercise} " in source(lesson)
    for assignment, task in re.findall(r"\b(\d)\.(\d)\b", TEACHING):
        assert f"\n## {task}. " in source(f"assignments/{assignment}")
    marks = re.findall(r"^\| `(\d)-.* \| (\d+) \| (\d+) \|$", GRADING, re.MULTILINE)
    assert len(marks) == len(list(ROOT.glob("assignments/*.md")))
    for assignment, code, writing in marks:
        assert f"{code} are for code and {writing} for" in source(f"assignments/{assignment}")


@pytest.mark.parametrize(("plan", "total"), [("A 90-minute class", 90), ("A one-day", 360)])
def test_the_plans_add_up(plan, total):
    table = TEACHING.split(f"### {plan}")[1].split("###")[0]
    assert sum(map(int, re.findall(r"^\| (\d+) \|", table, re.MULTILINE))) == total
