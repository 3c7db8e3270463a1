import numpy as np
import pandas as pd
import pytest
from scipy import stats

import seedlab
from lesson_suite import LessonChecks

PAPER = "r = {}; paper_interval = (89.2 - r, 89.2 + r)"
COVER = "fragile_coverage = ((fives.mean(axis=1) - fragile.mean()).abs() {}).mean()"
WINE = """
from sklearn.datasets import load_wine
part = seedlab.freeze_split(*load_wine(return_X_y=True), seed=0, sizes=(0.6, 0.2, 0.2))
r = seedlab.sweep(recipe, part, range(30), metrics=["balanced_accuracy"])
wine_interval = """


def t_misses(studies, truth):
    reach = stats.t.ppf(0.975, studies.shape[1] - 1) * studies.sem(axis=1)
    return (studies.mean(axis=1) - truth).abs() > reach


def draw(scores, n):
    return pd.DataFrame(np.random.default_rng(0).choice(scores, (4000, n)))


class TestHowSureIsAMean(LessonChecks):
    name = "09-how-sure-is-a-mean"
    wrong_answers = {
        1: [
            (PAPER.format("stats.t.ppf(0.975, 4) * 0.8"), "uses the SD"),
            (PAPER.format("2 * 0.8 / 5**0.5"), "too small"),
            (PAPER.format("stats.t.ppf(0.975, 5) * 0.8 / 5**0.5"), "n - 1"),
            (PAPER.format("stats.t.ppf(0.95, 4) * 0.8 / 5**0.5"), "both sides"),
            ("paper_interval = (88.4, 90.0)", "single runs"),
        ],
        2: [
            (COVER.format("<= 2 * fives.sem(axis=1)"), "multiplier t"),
            (COVER.format("<= stats.t.ppf(0.975, 11) * fives.sem(axis=1)"), "twelve runs"),
            (COVER.format("> stats.t.ppf(0.975, 4) * fives.sem(axis=1)"), "that miss"),
        ],
        3: [
            (WINE + "seedlab.mean_interval(r.scores())", "for the mean"),
            (WINE + "seedlab.summarize(r).iloc[0][['ci_low', 'ci_high']]", "counting alone"),
            (WINE + "np.sort(r.scores())[[2, -3]]", "drop more"),
            ("wine_interval = seedlab.median_interval(twelve)", "Check the split"),
        ],
    }

    def test_means_scatter_by_the_standard_error(self, lesson):
        np.testing.assert_allclose(lesson.means.std(), lesson.true_sd / np.sqrt([1, 3, 12]), 0.05)

    def test_about_95_percent_of_means_are_within_two_true_ses(self, lesson):
        assert (lesson.ses_away <= 2).mean() == pytest.approx(0.95, abs=0.015)

    def test_two_teams_can_find_spreads_ten_times_apart(self, lesson):
        assert 10 < lesson.erratic / lesson.steady < 16

    def test_the_simulated_multiplier_is_close_to_t(self, lesson):
        np.testing.assert_allclose(lesson.multipliers["simulated"], lesson.multipliers["t"], 0.15)

    def test_the_t_interval_by_hand_is_seedlabs(self, lesson):
        assert seedlab.mean_interval(lesson.three) == pytest.approx((lesson.low, lesson.high))

    def test_with_these_seeds_three_runs_cannot_rule_out_guessing(self, as_printed):
        assert as_printed.low < 0.5

    def test_two_standard_errors_miss_one_in_five_and_t_keeps_its_promise(self, lesson):
        assert lesson.with_two == pytest.approx(0.8, abs=0.04)
        assert lesson.with_t == pytest.approx(0.95, abs=0.02)
        for n in (5, 12, 30):
            missed = t_misses(draw(lesson.population, n), lesson.true_mean)
            assert missed.mean() == pytest.approx(0.05, abs=0.02)

    def test_the_figure_shows_more_misses_on_the_left(self, as_printed):
        shown = as_printed.threes.head(40)
        errors = (shown.mean(axis=1) - as_printed.true_mean).abs()
        assert (errors > 2 * shown.sem(axis=1)).sum() > t_misses(shown, as_printed.true_mean).sum()

    def test_our_usual_twelve_only_just_clear_the_line_for_a_collapse(self, as_printed):
        assert 0.52 < as_printed.twelve.min() < 0.522

    def test_most_studies_of_twelve_see_no_collapse(self, lesson):
        assert 0.6 < lesson.saw_none < 1

    @pytest.mark.parametrize("shape", ["fragile", "long tail"])
    def test_collapses_and_a_long_tail_make_t_miss_on_the_high_side(self, lesson, shape):
        studies, truth = lesson.twelves[shape], lesson.shapes[shape].mean()
        missed = t_misses(studies, truth)
        assert lesson.t_coverage[shape] == pytest.approx(1 - missed.mean())
        assert lesson.t_coverage[shape] < 0.9
        assert (studies[missed].mean(axis=1) > truth).mean() > 0.95
        assert studies[missed].std(axis=1).mean() < studies[~missed].std(axis=1).mean() / 2

    def test_the_fragile_misses_met_no_collapse_and_five_runs_do_worse(self, lesson):
        studies, truth = lesson.twelves["fragile"], lesson.fragile.mean()
        assert (studies[t_misses(studies, truth)].min(axis=1) > 0.5).mean() > 0.98
        assert 1 - t_misses(lesson.fives, truth).mean() < lesson.t_coverage["fragile"] - 0.05

    def test_unseen_collapses_put_the_sd_above_its_interval(self, lesson):
        tops = [seedlab.sd_interval(study).high for study in lesson.fives.to_numpy()[:300]]
        assert (np.array(tops) < lesson.fragile.std()).mean() > 0.3

    def test_two_is_the_most_that_twelve_runs_can_drop(self, lesson):
        assert lesson.by_coins[2] > 0.95 > lesson.by_coins[3]
        assert seedlab.median_interval(lesson.twelve) == tuple(lesson.in_order[[2, -3]])

    def test_counting_covers_the_median_of_every_shape(self, lesson):
        assert min(lesson.median_coverage.values()) > 0.95

    def test_counting_needs_six_runs(self, lesson):
        truth = np.median(lesson.long_tail)
        five, six = (draw(lesson.long_tail, n) > truth for n in (5, 6))
        assert (five.nunique(axis=1) == 2).mean() < 0.95 < (six.nunique(axis=1) == 2).mean()

    def test_the_share_that_could_be_worse_does_not_depend_on_shape(self, lesson):
        stated = lesson.summary.attrs["could_be_worse"]
        assert stated == pytest.approx(1 - 0.05 ** (1 / 12))
        np.testing.assert_allclose(list(lesson.unseen.values()), stated, atol=0.02)

    def test_summarize_holds_both_intervals(self, lesson):
        ends = [*seedlab.mean_interval(lesson.twelve), *seedlab.median_interval(lesson.twelve)]
        shown = lesson.summary.iloc[0]
        assert (shown["ci_low"], shown["ci_high"]) == pytest.approx((min(ends), max(ends)))

    def test_with_these_seeds_counting_sets_both_ends(self, as_printed):
        shown = as_printed.summary.iloc[0][["ci_low", "ci_high"]]
        assert tuple(shown) == seedlab.median_interval(as_printed.twelve)

    def test_summarize_names_a_far_run(self, lesson):
        frame = pd.DataFrame({"accuracy": lesson.fragile[:10]})
        summary = seedlab.summarize(seedlab.Runs.from_frame(frame, metrics=["accuracy"]))
        assert "Far from the other runs" in summary.attrs["notes"][0]

    def test_most_wine_runs_lie_outside_the_interval_and_summarize_is_wider(self, as_printed):
        wine = as_printed.solutions[2]
        low, high = wine["wine_interval"]
        assert wine["wine_scores"].between(low, high).mean() < 0.5
        shown = seedlab.summarize(wine["wine_runs"]).iloc[0]
        assert shown["ci_high"] - shown["ci_low"] > high - low
