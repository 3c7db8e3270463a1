import ast
import re
from numbers import Real

import nbformat
import pytest

from tools.building import diagrams, glossary
from tools.building.lessons import LESSONS, answer_figure, read_source, solution_in

from . import guards, shape
from .running import answer, check_call, exercises, run_lesson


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

    def test_diagrams_are_current_and_described(self, source):
        drawn = diagrams.drawings(self.name[:2])
        assert {LESSONS / file for _, file in shape.diagrams(source)} >= set(drawn) != set()
        assert all(path.read_text(encoding="utf-8") == text for path, text in drawn.items())
        assert all(len(alt.split()) >= 12 for alt, _ in shape.diagrams(source))

    def test_numbers_in_prose_are_current(self, as_printed):
        assert not as_printed.stale_numbers, "\n".join(as_printed.stale_numbers)

    def test_quoted_numbers_are_ones_that_the_reader_sees(self, stored):
        assert shape.numbers_never_printed(stored) == []
        assert not any(re.search(r"-0\.0+\b", shape.printed(cell)) for cell in stored.cells)

    def test_terms_are_few_and_taught_before_use(self, source, stored):
        assert 0 < len(glossary.new_terms(LESSONS / f"{self.name}.md")) <= 8
        assert shape.terms_out_of_step(self.name, source) == []
        assert shape.terms_used_too_early(self.name, stored) == []

    def test_second_run_really_has_other_seeds(self, as_printed, reseeded):
        if "SEEDS" not in as_printed.variables:
            assert self.name < "02", "a lesson takes its training seeds from a list called SEEDS"
        else:
            assert set(as_printed.SEEDS).isdisjoint(reseeded.SEEDS)

    def test_has_the_parts_of_a_lesson(self, source, stored):
        text = shape.markdown(source.cells)
        assert re.findall(r"^## (.*)", text, re.MULTILINE)[-5:] == shape.SECTIONS
        for phrase in ["**You will learn to**", "**Before you start:**", "**Time:**", "**Predict"]:
            assert phrase in text
        assert 1000 <= shape.count_words(source) <= 1800 or self.name == "00-your-first-classifier"
        assert shape.count_figures(stored) >= 4
        assert re.findall(r"### Exercise \d \((.*?)\)", text) == ["core", "core", "whole task"]
        for folded in ["Hint", "Solution"]:
            cells = [c.source for c in source.cells if f"<summary>{folded}</summary>" in c.source]
            assert len(cells) == 3
            assert all(c.startswith("<details>") and c.endswith("</details>") for c in cells)
            assert all(cell.count("<summary>") == 1 for cell in cells)
        assert not re.search(r"```\{|:::|\{\w+\}`", text), "plain JupyterLab cannot render MyST"
        assert (
            "tutorial" not in text.replace("<!--cited tutorial-->", "") or self.name == "01-setup"
        ), "one note on it is enough"

    def test_the_quiz_is_multiple_choice_with_a_reason_for_each_option(self, source):
        questions = shape.quiz(source)
        assert len(questions) == 3
        for options in questions:
            assert len(options) >= 3 and [mark for _, mark, _ in options].count("Yes") == 1
            assert all(len(reason.split()) >= 6 for _, _, reason in options)
        right = {letter for each in questions for letter, mark, _ in each if mark == "Yes"}
        assert len(right) > 1

    def test_solutions_pass_when_solved_in_order(self, as_printed):
        assert len(as_printed.solved) == 3
        assert all(verdict.startswith("Correct.") for verdict in as_printed.solved), (
            as_printed.solved
        )

    def test_the_model_answers_figure_is_current_and_shown(self, source, as_printed):
        path = answer_figure(self.name)
        assert f"](figures/{path.name})" in shape.markdown(source.cells)
        guards.same_figures([path.read_bytes()], as_printed.answer_figures)

    @pytest.mark.parametrize("number", [1, 2])
    def test_a_check_needs_only_the_answer_and_tells_the_truth(
        self, source, as_printed, folder, number, monkeypatch
    ):
        monkeypatch.chdir(folder)
        assert all(len(check_call(cell).args) == 1 for cell in exercises(source))
        cell = exercises(source)[number - 1]
        name = ast.unparse(check_call(cell).args[0])
        # Solved a second time, without the others: an exercise's data must not move.
        solution = [code for code in map(solution_in, source.cells) if code][number - 1]
        assert answer(cell, solution, dict(as_printed.variables)).startswith("Correct.")
        right = as_printed.solutions[number - 1][name]
        assert answer(cell, "", {"check": as_printed.check, name: right}).startswith("Correct.")
        if isinstance(right, Real) and not isinstance(right, bool):
            wrong = right + 7 if right == int(right) else right * 0.877
            verdict = answer(cell, "", {"check": as_printed.check, name: wrong})
            assert verdict.startswith("Not yet.") and "Expected" not in verdict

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
