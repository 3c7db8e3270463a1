import re

import nbformat
import pytest

from tools.building.lessons import LESSONS, read_source

from . import guards
from .running import answer, exercises, run_lesson

SECTIONS = ["Common mistakes", "What this does not show", "Recap", "Quiz", "Exercises"]


class LessonChecks:
    """Set `name` and `wrong_answers`, then add a test for each conclusion that the lesson draws.

    A test that takes `lesson` runs twice, the second time with other seeds. One that takes
    `as_printed` runs on the book's seeds alone, for what the text says is particular to them.
    """

    name: str
    # Per exercise: pairs of a plausible wrong answer and words that its check must reply with.
    wrong_answers: dict[int, list[tuple[str, str]]]

    @pytest.fixture(scope="class")
    @classmethod
    def source(cls):
        return read_source(LESSONS / f"{cls.name}.md")

    @pytest.fixture(scope="class")
    @classmethod
    def stored(cls):
        return nbformat.read(LESSONS / f"{cls.name}.ipynb", as_version=4)

    @pytest.fixture(scope="class")
    @classmethod
    def folder(cls, tmp_path_factory):
        return tmp_path_factory.mktemp("as-printed")

    @pytest.fixture(scope="class")
    @classmethod
    def as_printed(cls, source, folder):
        return run_lesson(source, folder)

    @pytest.fixture(scope="class")
    @classmethod
    def reseeded(cls, source, tmp_path_factory):
        return run_lesson(source, tmp_path_factory.mktemp("reseeded"), other_seeds=True)

    @pytest.fixture(params=["as_printed", "reseeded"])
    def lesson(self, request):
        return request.getfixturevalue(request.param)

    def test_notebook_matches_its_markdown(self, source, stored):
        guards.in_sync(source, stored)

    def test_nbval_sees_everything(self, stored):
        guards.executed_in_order(stored)
        guards.nothing_hidden_from_nbval(stored)

    def test_figures_are_current_and_described(self, stored, as_printed):
        guards.figures_current(stored, as_printed.figures)
        guards.figures_described(stored)

    def test_numbers_in_prose_are_current(self, as_printed):
        assert not as_printed.stale_numbers, "\n".join(as_printed.stale_numbers)

    def test_second_run_really_has_other_seeds(self, as_printed, reseeded):
        assert set(as_printed.SEEDS).isdisjoint(reseeded.SEEDS)

    def test_has_the_parts_of_a_lesson(self, source):
        text = "\n".join(cell.source for cell in source.cells if cell.cell_type == "markdown")
        assert re.findall(r"^## (.*)", text, re.MULTILINE)[-5:] == SECTIONS
        for phrase in ["**You will learn to**", "**Before you start:**", "**Time:**", "**Predict"]:
            assert phrase in text
        for folded in ["Answer", "Hint", "Solution"]:
            assert text.count(f"<summary>{folded}</summary>") == 3
        assert re.findall(r"### Exercise \d \((\w+)\)", text) == ["core", "core", "stretch"]
        assert not re.search(r"```\{|:::|\{\w+\}`", text), "plain JupyterLab cannot render MyST"

    def test_solutions_pass(self, as_printed):
        assert len(as_printed.solved) == 3
        assert all(verdict.startswith("Correct.") for verdict in as_printed.solved), (
            as_printed.solved
        )

    def test_blanks_fail(self, stored):
        verdicts = [cell.outputs[-1].text for cell in exercises(stored)]
        assert len(verdicts) == 3
        assert all(verdict.startswith("Not yet. Replace None") for verdict in verdicts), verdicts

    @pytest.mark.parametrize("number", [1, 2, 3])
    def test_wrong_answers_fail_and_say_why(self, source, as_printed, folder, number, monkeypatch):
        monkeypatch.chdir(folder)
        assert self.wrong_answers[number]
        for code, reply in self.wrong_answers[number]:
            verdict = answer(exercises(source)[number - 1], code, dict(as_printed.variables))
            assert verdict.startswith("Not yet.")
            assert reply in verdict
