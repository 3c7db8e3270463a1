import re
import shlex
import textwrap
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from lesson_suite import LessonChecks, shape
from seedlab.cli import main

SCRIPT = Path(__file__).parents[2] / "tools" / "recording" / "answering.py"
GAINS = "paired_error = pd.Series(np.repeat({}, {}))"
MODELS = """
g = marks(lines('question-last', 0.0, 'flan-t5-base'))[1] - marks(lines('question-last', 0.0))[1]
questions_needed = {}(m * ({} / 0.02) ** 2)
"""
SAMPLING = """
sides = [
    seedlab.Runs.from_outcomes(lines({!r}, t), metric='exact_match', row='question', group={!r})
    for t in {}
]
sampling_result = seedlab.compare(*sides)
"""


def width(result):
    return result.interval.high - result.interval.low


class TestEvaluatingALanguageModel(LessonChecks):
    name = "20-evaluating-a-language-model"
    wrong_answers = {
        1: [
            ("paired_error = np.sqrt((0.64 * 0.36 + 0.67 * 0.33) / 499)", "unpaired"),
            (GAINS.format([-1, 1], [20, 35]) + ".sem()", "count too"),
            (GAINS.format([0, 1], [445, 55]) + ".sem()", "gain of -1"),
            (GAINS.format([0, -1, 1], [445, 20, 35]) + ".std()", "Turn it into"),
        ],
        2: [
            ("questions_needed = needed", "two prompts"),
            (MODELS.format("int", "2.8 * clustered_se(g)"), "just short"),
            (MODELS.format("np.ceil", "2.8 * g.sem()"), "ignores the passages"),
            (MODELS.format("np.ceil", "1.96 * clustered_se(g)"), "half the time"),
        ],
        3: [
            ("sampling_result = 'worse'", "what seedlab.compare returns"),
            ("sampling_result = as_runs", "over seeds"),
            (SAMPLING.format("question-first", "passage", (0.0, 0.7)), "counts passages"),
            (SAMPLING.format("question-first", None, (0.0, 0.7)), "counts questions"),
            (SAMPLING.format("question-first", "article", (0.7, 0.0)), "baseline goes first"),
            (SAMPLING.format("question-last", "article", (0.0, 0.7)), "Check the prompt"),
        ],
    }

    def test_the_excerpts_are_from_the_recording_script(self, source):
        excerpts = re.findall(r"```python\n(.*?)```", shape.body(source), re.DOTALL)
        script = SCRIPT.read_text(encoding="utf-8")
        assert len(excerpts) == 3
        for code in excerpts:
            assert any(textwrap.indent(code, " " * depth) in script for depth in (0, 4, 8))

    def test_one_models_scores_span_more_than_the_larger_model_gains(self, as_printed):
        span = np.ptp(as_printed.scores["flan-t5-small"])
        assert span > 0.1 > as_printed.declared["larger model, 0"].difference

    def test_the_settings_move_the_score_more_than_the_draw(self, as_printed):
        small = as_printed.scores["flan-t5-small"].groupby(["prompt", "temperature"])
        means = small.mean().unstack().dropna()
        assert (means.loc["question-last"] - means.loc["question-first"] > 0.04).all()
        assert (means[0.0] - means[0.7] > 0.04).all()
        assert (small.max() - small.min()).max() < 0.02

    def test_row_noise_remains_at_temperature_zero(self, lesson):
        p = lesson.scores.iloc[0]
        assert lesson.row_noise[0.0] == pytest.approx(np.sqrt(p * (1 - p) / lesson.m), rel=0.06)
        assert lesson.row_noise[0.0] > lesson.row_noise[0.7] > lesson.old.mean().std()

    def test_passes_taken_as_runs_give_a_shorter_interval_and_the_same_verdict(self, as_printed):
        as_runs, result = as_printed.as_runs, as_printed.result
        assert (as_runs.over, result.over) == ("seeds", "rows")
        assert width(result) / width(as_runs) == pytest.approx(1.25, abs=0.03)
        assert as_runs.verdict == result.verdict == "worse"

    def test_clustering_matters_for_a_score_but_hardly_for_the_gain(self, as_printed):
        unpaired, paired, clustered, score, score_clustered = as_printed.errors.values()
        assert 5.5 < (unpaired / paired) ** 2 < 6
        assert paired < clustered < 1.05 * paired and score_clustered > 1.2 * score

    def test_the_clustered_error_agrees_with_statsmodels_and_seedlab(self, as_printed):
        gain, reach = as_printed.gain, as_printed.reach
        fit = sm.OLS(gain.to_numpy(), np.ones(len(gain))).fit(
            cov_type="cluster", cov_kwds={"groups": as_printed.passage.to_numpy()}
        )
        assert as_printed.clustered_se(gain) == pytest.approx(fit.bse[0])
        assert as_printed.result.difference == pytest.approx(gain.mean())
        assert reach < width(as_printed.result) / 2 < reach + 1e-4

    def test_only_counting_passages_holds_throughout(self, lesson):
        passes, questions, passages = (lesson.cost[name].to_numpy() for name in lesson.cost)
        assert passes[0] > 0.1 and passes[1] > 2 * passes[0]
        assert questions[:2].max() < 0.07 and questions[2] > 0.15
        assert passages == pytest.approx([0.05] * 3, abs=0.017)

    def test_the_simulation_is_much_like_the_recording(self, as_printed):
        sds = np.sqrt([as_printed.question_var, as_printed.sample_var])
        assert sds == pytest.approx([0.2, 0.3], abs=0.03)

    def test_the_declared_comparisons(self, as_printed):
        results = list(as_printed.declared.values())
        assert [each.verdict for each in results] == ["worse", "worse", "inconclusive", "better"]
        assert results[2].difference > 0
        assert -results[1].difference / results[3].difference == pytest.approx(0.5, abs=0.05)

    def test_the_formula_predicts_the_error_of_fewer_samples(self, as_printed):
        gains = as_printed.new - as_printed.old
        assert gains.sem().mean() == pytest.approx(as_printed.more_samples[0], rel=0.02)
        two = gains[[1, 2]].mean(axis=1).sem()
        assert two == pytest.approx(as_printed.more_samples[1], rel=0.06)

    def test_samples_meet_a_floor_that_questions_pass(self, as_printed):
        floor = np.sqrt(as_printed.question_var / as_printed.m)
        assert as_printed.more_questions[-1] < floor / 1.5
        assert floor < as_printed.more_samples[-1] < 1.15 * floor

    def test_the_rule_gives_the_power_that_it_promises(self, lesson):
        power = lesson.power
        assert np.interp(lesson.needed, power.index, power) == pytest.approx(0.8, abs=0.04)
        assert np.interp(500, power.index, power) < 0.5
        assert stats.norm.ppf([0.975, 0.8]) == pytest.approx([1.96, 0.84], abs=0.005)

    def test_the_command_gives_the_same_verdict(
        self, source, as_printed, folder, monkeypatch, capsys
    ):
        (command,) = re.findall(r"```bash\n(.*?)```", shape.body(source), re.DOTALL)
        monkeypatch.chdir(folder)
        assert main(shlex.split(command)[1:]) == 0
        assert "\n".join(str(as_printed.result).splitlines()[:3]) in capsys.readouterr().out

    def test_two_models_disagree_more_than_two_prompts(self, as_printed):
        small, larger = (as_printed.solutions[1][name] for name in ("small", "larger"))
        for prompt in ["question-first", "instruction"]:
            reworded = as_printed.marks(as_printed.lines(prompt, 0.0))[1]
            assert (small != larger).mean() > (small != reworded).mean()

    def test_sampling_lowers_the_score_on_most_articles(self, as_printed):
        solved = as_printed.solutions[2]
        assert solved["sampling_result"].verdict == "worse"
        assert (solved["after"] < solved["before"]).mean() > 0.75
