import numpy as np
import pytest
from scipy import stats

from lesson_suite import LessonChecks

PAPER = "r = {}; paper_interval = (89.2 - r, 89.2 + r)"
PLAN = "planned = seedlab.seeds_needed(difference=0.02, {})"
COVER = "fragile_coverage = ((fragile.mean(axis=1) - fragile_mean).abs() {}).mean()"


class TestHowManySeeds(LessonChecks):
    name = "09-how-many-seeds"
    wrong_answers = {
        1: [
            (PAPER.format("stats.t.ppf(0.975, 4) * 0.8"), "uses the SD"),
            (PAPER.format("2 * 0.8 / 5**0.5"), "too small"),
            (PAPER.format("stats.t.ppf(0.975, 5) * 0.8 / 5**0.5"), "n - 1"),
            (PAPER.format("stats.t.ppf(0.95, 4) * 0.8 / 5**0.5"), "both sides"),
            ("paper_interval = (88.4, 90.0)", "single runs"),
        ],
        2: [
            (PLAN.format("sd=three.std()"), "as exact"),
            (PLAN.format("sd=three.sem(), pilot_runs=3"), "uses the SE"),
            (PLAN.format("sd=true_sd, pilot_runs=3"), "SD of three"),
        ],
        3: [
            (COVER.format("<= 2 * fragile.sem(axis=1)"), "multiplier t"),
            (COVER.format("<= t * fragile.sem(axis=1)"), "three runs"),
            (COVER.format("> stats.t.ppf(0.975, 4) * fragile.sem(axis=1)"), "that miss"),
        ],
    }

    def test_means_scatter_by_the_standard_error(self, lesson):
        np.testing.assert_allclose(lesson.scatter.iloc[:, 0], lesson.scatter.iloc[:, 1], rtol=0.05)

    def test_the_interval_by_hand_is_seedlabs(self, lesson):
        assert lesson.seedlab.mean_interval(lesson.three) == pytest.approx(
            (lesson.low, lesson.high)
        )
        summary = lesson.seedlab.summarize(lesson.twelve.select(seeds=lesson.SEEDS[:3]))
        assert tuple(summary.iloc[0][["ci_low", "ci_high"]]) == pytest.approx(
            (lesson.low, lesson.high)
        )

    def test_with_these_seeds_three_runs_cannot_rule_out_guessing(self, as_printed):
        assert as_printed.low < 0.5

    def test_two_standard_errors_miss_one_in_five_and_t_keeps_its_promise(self, lesson):
        assert lesson.coverage.loc[3, "± 2 SE"] == pytest.approx(0.8, abs=0.04)
        np.testing.assert_allclose(lesson.coverage["± t SE"], 0.95, atol=0.02)

    def test_the_figure_shows_more_misses_on_the_left(self, as_printed):
        errors = (as_printed.means - as_printed.true_mean).abs()
        assert (errors > 2 * as_printed.ses).sum() > as_printed.missed.sum()

    def test_two_teams_can_find_spreads_ten_times_apart(self, lesson):
        assert 10 < lesson.erratic / lesson.steady < 16

    def test_five_seeds_usually_miss_a_gain_of_one_sd(self, lesson):
        assert lesson.power.loc[5, "simulated"] == pytest.approx(0.3, abs=0.05)
        np.testing.assert_allclose(lesson.power["simulated"], lesson.power["seedlab"], atol=0.035)

    def test_halving_the_gain_needs_up_to_four_times_the_seeds(self, lesson):
        needed = [lesson.seedlab.seeds_needed(sd=1, difference=gain) for gain in (2, 1, 0.5)]
        assert needed == [6, 17, 64]

    def test_most_studies_of_twelve_see_no_collapse(self, lesson):
        assert lesson.collapse_rate > 0
        assert (1 - lesson.collapse_rate) ** 12 > 0.6

    def test_two_moons_row_noise_dwarfs_its_seed_sd(self, lesson):
        assert lesson.other_rows.std() == pytest.approx(lesson.row_se, rel=0.05)
        assert lesson.row_se > 3 * lesson.accuracy.std()

    def test_at_twelve_seeds_the_rows_matter_more(self, lesson):
        assert len(lesson.rows) == len(lesson.split.validation.y)
        assert lesson.row_noise > 1.5 * lesson.true_sd / np.sqrt(12)

    def test_the_fresh_score_lies_well_above_the_interval_over_seeds(self, lesson):
        low, high = lesson.seedlab.mean_interval(lesson.population)
        assert lesson.fresh_scores.mean() > high + (high - low)

    def test_the_best_of_twelve_keeps_some_of_its_lead(self, lesson):
        assert 0.3 < lesson.real / lesson.apparent < 0.7
        np.testing.assert_allclose(lesson.leads.loc[12], [lesson.apparent, lesson.real], atol=0.001)

    def test_the_curse_grows_while_the_real_lead_levels_off(self, lesson):
        picked, fresh = lesson.leads["rows that picked it"], lesson.leads["fresh rows"]
        assert (picked - fresh).is_monotonic_increasing
        assert fresh[100] - fresh[12] < fresh[12] / 3

    def test_validation_finds_poor_runs_better_than_it_orders_good_ones(self, lesson):
        correlation = lesson.agreement.correlation
        assert lesson.validation_ranks.corr(lesson.test_ranks) == pytest.approx(correlation)
        assert correlation > 0.5
        assert lesson.among_better < correlation - 0.2

    def test_the_peak_test_score_flatters(self, lesson):
        chosen = lesson.seedlab.at_best_epoch(lesson.log, lesson.chosen_by)
        np.testing.assert_allclose(chosen.scores(lesson.reported), lesson.fair)
        assert lesson.peak.mean() > lesson.fair.mean() + 0.003

    def test_a_pilots_sd_is_too_low_more_often_than_not(self, lesson):
        assert (lesson.draw_studies(3).std(axis=1) < lesson.true_sd).mean() > 0.55

    def test_frequent_collapses_break_the_t_interval(self, lesson):
        errors = lesson.fragile.mean(axis=1) - lesson.fragile_mean
        missed = errors.abs() > stats.t.ppf(0.975, 4) * lesson.fragile.sem(axis=1)
        assert missed.mean() > 0.25
        assert (errors[missed] > 0).mean() > 0.95

    def test_our_usual_twelve_only_just_clear_the_line_for_a_collapse(self, as_printed):
        assert 0.52 < as_printed.twelve.scores().min() < 0.522
