"""What `make assignments` writes, and what it must leave out or leave alone."""

import re
import subprocess
import sys

import nbformat
import pytest
import yaml

pytest.importorskip("nbgrader", reason="nbgrader is absent; `make assignments` installs it")

from helpers import ROOT
from tools.grading import assignments

KEYS = assignments.read_keys()
SECRET = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS)[^\n]*\n(.*?)\n[^\n]*END \1", re.DOTALL)


@pytest.fixture
def output(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(assignments, "read_keys", lambda: KEYS)
    assignments.main()
    return tmp_path / "grading"


def test_no_solution_or_hidden_test_reaches_a_handout(output):
    for name, key in KEYS.items():
        path = output / "handouts" / f"{name}.ipynb"
        assert not re.search("SOLUTION|HIDDEN|def hidden", path.read_text(encoding="utf-8"))
        nbformat.validate(handout := nbformat.read(path, as_version=4))
        for mine, theirs in zip(key.cells, handout.cells, strict=True):
            assert not theirs.get("outputs")
            assert "import nbgrader" not in mine.source and "seedlab_checks" not in mine.source
            secrets = [found[2] for found in SECRET.finditer(mine.source)]
            assert bool(secrets) == (assignments.role(mine) != "given")
            lines = {line.strip() for secret in secrets for line in secret.splitlines()} - {""}
            assert lines.isdisjoint(line.strip() for line in theirs.source.splitlines())


def test_the_book_and_git_leave_the_answers_out():
    config = yaml.safe_load((ROOT / "_config.yml").read_text(encoding="utf-8"))
    assert config["only_build_toc_files"] and "assignments" in config["exclude_patterns"]
    assert not re.search("assignments/|grading/", (ROOT / "_toc.yml").read_text())
    # Sphinx copies any file that a page links to into the book.
    for page in [*ROOT.glob("book/*.md"), *ROOT.glob("lessons/*.md")]:
        text = page.read_text(encoding="utf-8")
        assert not re.search(r"\]\([^)]*(assignments|grading)/", text), page
    learners_see = [path for path in (ROOT / "lessons").rglob("*") if path.is_file()]
    assert not any(b"BEGIN SOLUTION" in path.read_bytes() for path in learners_see)
    assert "/grading/" in (ROOT / ".gitignore").read_text().split()


def test_the_code_passes_ruff(output):
    for command in (["check"], ["format", "--diff"]):
        options = ["--no-cache", "--config", ROOT / "pyproject.toml", *output.glob("keys/*")]
        subprocess.run([sys.executable, "-m", "ruff", *command, *options], check=True)


def test_writing_again_spares_what_someone_else_wrote(output):
    (notes := output / "handouts" / "notes.txt").write_text("mine")
    assignments.main()
    (edited := output / "keys" / "1-audit-key.ipynb").write_text("edited")
    with pytest.raises(ValueError, match="Move it away"):
        assignments.main()
    assert (notes.read_text(), edited.read_text()) == ("mine", "edited")


@pytest.mark.parametrize(
    ("right", "slip"),
    [
        ('{"written"', '{"writen"'),
        ('+++ {"written": "flaws", "points": 4}', ""),
        (":answer: audit\n", ""),
        (":points: 3\n", ""),
        ("BEGIN HIDDEN TESTS", "BEGIN HIDDEN TEST"),
        ("    # END SOLUTION", ""),
        (":test: describe", ":test: audit"),
    ],
)
def test_a_slip_in_a_source_is_refused(tmp_path, monkeypatch, right, slip):
    text = (assignments.SOURCES / "1-audit.md").read_text(encoding="utf-8")
    (tmp_path / "assignments").mkdir()
    (tmp_path / "assignments" / "1-audit.md").write_text(text.replace(right, slip, 1), "utf-8")
    monkeypatch.setattr(assignments, "SOURCES", tmp_path / "assignments")
    with pytest.raises(ValueError, match=r"1-audit\.md: "):
        assignments.read_keys()
