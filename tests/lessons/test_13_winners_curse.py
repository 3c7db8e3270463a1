import numpy as np
import pytest

from lesson_suite import LessonChecks

BY_SEED = "loss_log.groupby('seed')"
HIGHEST = f"{BY_SEED}.validation_log_loss.idxmax()"
TUMOURS = "s, v, t = checks.lesson13._tumour_scores(); tumour_answer = "


class TestWinnersCurse(LessonChecks):
    name = "13-winners-curse"
    wrong_answers = {
        1: [("tries_needed = 7", "just below"), ("tries_needed = 30", "first N")],
        2: [
            (f"fair_loss = {BY_SEED}.test_log_loss.min().mean()", "test rows choose"),
            (f"fair_loss = {BY_SEED}.validation_log_loss.min().mean()", "Report the test loss"),
            (f"fair_loss = loss_log.test_log_loss[{HIGHEST}].mean()", "Lower is better"),
        ],
        3: [
            (TUMOURS + "(s, v.max(), t.max())", "curse back"),
            (TUMOURS + "(s, v.mean(), v.mean())", "Open the test rows"),
            ("tumour_answer = 0.95", "Expected 3 numbers"),
        ],
    }

    def test_the_best_of_twelve_keeps_about_half_of_its_lead(self, lesson):
        assert 0.35 < lesson.real / lesson.apparent < 0.65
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
        np.testing.assert_allclose(lesson.by_seedlab[lesson.fair.index], lesson.fair)
        assert lesson.peak.mean() > lesson.fair.mean() + 0.003

    def test_the_search_seems_to_find_a_large_gain(self, lesson):
        assert lesson.claimed > 1.5 * lesson.population.std()

    def test_a_method_beats_itself_only_with_the_larger_budget(self, lesson):
        np.testing.assert_allclose((lesson.contests > 0).mean(), [20 / 22, 0.5], atol=0.03)

    def test_the_histograms_leave_out_no_contest(self, as_printed):
        assert as_printed.contests.abs().max().max() < 0.12

    def test_the_confirmation_shares_no_seed_with_the_search(self, lesson):
        assert set(lesson.FRESH_SEEDS).isdisjoint(lesson.search["seed"])

    def test_most_of_the_winners_lead_vanishes_with_fresh_seeds(self, lesson):
        assert lesson.retrained.difference < lesson.claimed / 3
        assert lesson.confirmed.interval.high < lesson.claimed / 2

    def test_with_these_seeds_the_lines_meet_at_the_fair_score(self, as_printed):
        at_chosen = as_printed.at_chosen.loc[as_printed.shown]
        assert abs(at_chosen[as_printed.chosen_by] - at_chosen[as_printed.reported]) < 0.003

    def test_with_these_seeds_the_confirmation_is_inconclusive(self, as_printed):
        assert as_printed.retrained.verdict == "inconclusive"
        assert as_printed.confirmed.verdict == "inconclusive"
        assert as_printed.confirmed.over == "seeds and rows"

    def test_a_few_tries_hide_a_gap_of_more_than_one_sd(self, as_printed):
        assert as_printed.population.std() < 0.03
        assert as_printed.solutions[0]["tries_needed"] < 10

    def test_on_the_tumours_most_of_the_lead_is_seed_luck(self, as_printed):
        solved = as_printed.solutions[2]
        searched, validation, test = solved["tumour_answer"]
        average = solved["found"].mean()
        assert searched > test > validation
        assert 0 < (validation - average) / (searched - average) < 0.5
