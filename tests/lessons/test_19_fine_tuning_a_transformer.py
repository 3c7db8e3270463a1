import re
import textwrap
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from lesson_suite import LessonChecks, shape

SCRIPT = Path(__file__).parents[2] / "tools" / "recording" / "fine_tuning.py"
BY_INTENT = "largest_sd = right.T.groupby(truth).mean()"
HALF = "half = [right[s[{}]].mean(axis=1) for s in shuffles]\n"
BEST = "lead_kept = np.mean([each.max() - each.mean() for each in half])"
FOURS = """
a, b = (
    seedlab.Runs.from_predictions(
        truth,
        dict(enumerate(r.predicted().probabilities.reshape(5, 4, 400, 10).mean(axis=1))),
        metrics=metrics,
    )
    for r in (base, higher)
)
ensemble_result = seedlab.compare"""


class TestFineTuningATransformer(LessonChecks):
    name = "19-fine-tuning-a-transformer"
    wrong_answers = {
        1: [
            (BY_INTENT + ".std().max()", "over the seeds"),
            (BY_INTENT + ".std(axis=1)", "Give the largest"),
            (BY_INTENT + ".std(axis=1, ddof=0).max()", "sample SD"),
            ("largest_sd = accuracy.std()", "each intent alone"),
        ],
        2: [
            (HALF.format(":200") + BEST, "half that picked"),
            (HALF.format("200:") + BEST, "new winner"),
        ],
        3: [
            ("ensemble_result = 'inconclusive'", "what seedlab.compare returns"),
            ("ensemble_result = result", "ensemble of four"),
            (FOURS + "(b, a, 'accuracy')", "baseline goes first"),
            (FOURS + "(a, b, 'log_loss')", "Ask for 'accuracy'"),
            (FOURS + "(a, b, 'accuracy', over='seeds')", "over seeds and rows"),
        ],
    }

    def test_the_script_is_quoted_verbatim_and_train_in_full(self, source):
        script = SCRIPT.read_text(encoding="utf-8")
        first, *rest, call = re.findall(r"```python\n(.*?)```", shape.body(source), re.DOTALL)
        train = "\n".join([first, *(textwrap.indent(block, " " * 4) for block in rest)])
        assert train + "\n\ndef record(" in script
        assert textwrap.indent(call, " " * 8) in script and "store=" in call
        assert re.search(r"SOURCES = (.*)", script)[1] in shape.body(source)

    def test_only_the_interrupted_run_starts_again(self, as_printed):
        assert as_printed.started == [1, 2, 3, 3, 4, 5]
        unbroken = [np.random.default_rng(seed).normal(0.8, 0.02) for seed in range(1, 6)]
        assert list(as_printed.resumed.scores()) == unbroken

    def test_twenty_runs_span_nine_points_on_equal_classes(self, as_printed):
        assert len(as_printed.accuracy) == len(as_printed.higher) == 20
        assert np.ptp(as_printed.accuracy) == pytest.approx(0.09)
        assert list(np.bincount(as_printed.truth)) == [40] * 10
        assert as_printed.right.all().mean() > 0.5
        assert "Up to 14%" in str(as_printed.seedlab.summarize(as_printed.base))

    def test_predictions_alone_give_the_saved_results(self, as_printed):
        run = as_printed
        assert np.allclose(run.rebuilt.table[run.metrics], run.base.table[run.metrics])
        assert np.allclose(run.base.scores("accuracy"), run.accuracy)
        assert np.mean(run.differ) == pytest.approx(run.pairwise)
        table = run.seedlab.ensemble(run.rebuilt).table
        assert table.accuracy["ensemble"] == pytest.approx(run.ensemble_right.mean())
        assert table.log_loss["ensemble"] < table.log_loss["average member"]

    def test_the_ensembles_gain_survives_resampling_seeds_and_questions(self, lesson):
        rng, gains = np.random.default_rng(lesson.SEEDS[0]), []
        for _ in range(300):
            runs, rows = rng.integers(20, size=20), rng.integers(400, size=400)
            together = lesson.probabilities[runs].mean(axis=0).argmax(axis=1) == lesson.truth
            gains.append((together - lesson.right.to_numpy()[runs].mean(axis=0))[rows].mean())
        assert np.quantile(gains, 0.025) > 0

    def test_the_higher_rate_is_worse_but_wins_some_contests(self, as_printed):
        assert as_printed.result.verdict == "worse" and as_printed.result.interval.high < 0
        assert 0.2 < as_printed.result.chance < 0.25

    def test_every_source_matters_and_none_is_shown_to_lead(self, as_printed):
        sources = as_printed.sources
        assert all(len(runs) == 12 for runs in as_printed.alone.values())
        assert sources.low.min() > 0.01 and sources.low.max() < sources.high.min()
        assert (sources.high > 2 * sources.low).all()
        assert stats.levene(*(runs.scores() for runs in as_printed.alone.values())).pvalue > 0.05
        assert sources.SD.idxmax() == "head"
        assert sources.SD["head"] == pytest.approx(as_printed.accuracy.std(), rel=0.1)
        assert sources.SD.idxmin() == sources.disagreement.idxmax() == "examples"

    def test_seed_noise_and_its_consequences_carry_over(self, lesson):
        toy, real = lesson.side_by_side["toy mean"], lesson.side_by_side["transformer"]
        for line in ["seed SD", "row noise", "pairwise disagreement"]:
            assert 2 / 3 < real[line] / toy[line] < 1.5
        for model in (toy, real):
            assert 2 / 3 < model["row noise"] / model["seed SD"] < 1.5
            assert model["SD from order alone"] > model["seed SD"] / 5
        wins = "higher rate's share of wins"
        assert 0.1 < real[wins] < 1 - toy[wins] < 0.5

    def test_results_about_the_recipe_do_not(self, lesson):
        table = lesson.side_by_side
        worst, ensemble = table.loc["worst run above guessing"], table.loc["ensemble's gain"]
        assert worst["toy mean"] < 0.04 and worst["transformer"] > 0.6
        assert abs(ensemble["toy mean"]) < 0.01 and ensemble["transformer"] > ensemble["toy max"]
        gain = table.loc["higher rate's gain"]
        assert gain["transformer"] < 0 < gain["toy mean"]

    def test_shared_luck_is_unsettled(self, lesson):
        line = lesson.side_by_side.loc["same-seed correlation"]
        low, high = stats.pearsonr(lesson.accuracy, lesson.higher.scores()).confidence_interval()
        assert low < 0 < line["transformer"] < line["toy min"] < high

    def test_the_methods_keep_their_promises_and_the_shortcut_does_not(self, lesson):
        t, shortcut, welch = (row for _, row in lesson.kept.iterrows())
        assert t["transformer"] >= 0.95 and t["toy"] > 0.93 and (shortcut < 0.93).all()
        assert welch["transformer"] < 0.05 and welch["toy"] < 0.06

    def test_the_winner_keeps_part_of_its_lead(self, as_printed):
        solved = as_printed.solutions[1]
        assert 0.01 < solved["lead_kept"] < np.mean(solved["seen_leads"]) - 0.005

    def test_ensembles_leave_the_comparison_open(self, as_printed):
        result = as_printed.solutions[2]["ensemble_result"]
        assert result.verdict == "inconclusive" and result.interval.low < 0 < result.interval.high
