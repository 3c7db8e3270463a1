import numpy as np
import pytest
from scipy import stats

from lesson_suite import LessonChecks

LOSSES = "losses = table.pivot_table('log_loss', index='configuration', columns='activation')\n"


WINE = """
from seedlab_checks.lesson14 import _win_rate, _wine_table
w = _wine_table(tuple((k, tuple(v)) for k, v in space.items()))
f, rate = seedlab.noise_floor(w, "log_loss"), _win_rate(w, "log_loss")
"""


class TestNoiseFloor(LessonChecks):
    name = "14-noise-floor"
    wrong_answers = {
        1: [
            (LOSSES + "loss_win_rate = (losses.tanh > losses.relu).mean()", "relu's win rate"),
            (LOSSES + "loss_win_rate = 100 * (losses.tanh < losses.relu).mean()", "percentage"),
            ("loss_win_rate = win_rate", "Ask for log_loss"),
        ],
        2: [
            ("run_sd = np.sqrt((gaps**2).mean())", "two runs"),
            ("run_sd = np.sqrt((gaps**2).mean()) / 2", "Halve the variance"),
            ("run_sd = gaps.std()", "lost their signs"),
        ],
        3: [
            (WINE + "wine_answer = [f.median, rate]", "median gap"),
            (WINE + "wine_answer = [f.gaps.quantile(0.95), rate]", "Count the slots"),
            (WINE + "wine_answer = [f.p95, 1 - rate]", "relu's win rate"),
            ("wine_answer = [floor.p95, win_rate]", "Check the split"),
            ("wine_answer = floor.p95", "Expected 2 numbers"),
        ],
    }

    def test_every_run_finishes_and_has_a_seed_of_its_own(self, lesson):
        assert lesson.table["seed"].is_unique
        assert (lesson.table["status"] == "ok").all()

    def test_the_second_run_draws_another_table(self, as_printed, reseeded):
        assert set(as_printed.table["seed"]).isdisjoint(reseeded.table["seed"])

    def test_seedlab_agrees_with_the_sums_by_hand(self, lesson):
        floor, result = lesson.floor, lesson.activation
        by_hand = [np.median(lesson.gaps), lesson.p95, lesson.gaps.max()]
        assert [floor.median, floor.p95, floor.max] == pytest.approx(by_hand)
        assert result.win_rate == pytest.approx(lesson.win_rate)
        assert result.median_difference == pytest.approx(lesson.differences.median())

    def test_the_tossed_coins_agree_with_the_sign_test(self, as_printed):
        assert as_printed.lopsided == pytest.approx(as_printed.activation.p_value, abs=0.0005)

    def test_nineteen_pairs_are_the_fewest_that_give_a_percentile(self, as_printed):
        def floor_from(pairs):
            return as_printed.seedlab.noise_floor(as_printed.table[: 2 * pairs], "log_loss")

        assert np.isnan(floor_from(18).p95)
        assert floor_from(19).p95 == floor_from(19).max

    def test_a_new_gap_passes_the_chosen_place_one_time_in_twenty(self, as_printed):
        gaps = np.random.default_rng(0).exponential(size=(20_000, as_printed.slots))
        threshold = np.sort(gaps[:, 1:])[:, as_printed.place - 1]
        assert np.mean(gaps[:, 0] > threshold) == pytest.approx(0.05, abs=0.004)

    def test_gaps_are_larger_than_the_published_ones_and_have_a_long_tail(self, lesson):
        assert lesson.floor.median > 0.01
        assert 2.5 < lesson.floor.p95 / lesson.floor.median < 4.5

    def test_the_median_gap_passes_half_of_all_null_pairs(self, lesson):
        rates = lesson.rules["false positives"]
        assert 0.4 < rates["median"] < 0.65
        assert rates["95th percentile"] < 0.08

    def test_one_fixed_pair_gives_a_less_reliable_floor(self, lesson):
        assert lesson.reports["one fixed pair"].std() > 1.25 * lesson.reports["new pairs"].std()
        # That is no accident of one shuffle: the seeds really do carry luck between configurations.
        assert stats.friedmanchisquare(*lesson.grid.T).pvalue < 0.001

    def test_many_pairs_reveal_a_gain_below_the_floor(self, lesson):
        assert lesson.activation.interval.low > 0.5
        assert 0 < lesson.activation.median_difference < lesson.floor.median
        assert lesson.differences.min() < 0

    def test_the_two_options_have_similar_sds(self, lesson):
        sds = lesson.activation.table["std"]
        assert sds.max() < 1.5 * sds.min()

    def test_the_gain_holds_on_fresh_rows(self, lesson):
        assert lesson.spot_check.verdict == "better"
        sds = lesson.spot_check.table["std"]
        assert sds["candidate"] < 0.75 * sds["baseline"]

    def test_no_number_of_seeds_is_enough_for_the_smallest_gain(self, as_printed):
        assert as_printed.plans[0.01]["allowing for them"] == "too few rows"
        ignoring, allowing = as_printed.plans[0.02].values()
        assert 1.7 < allowing / ignoring < 2

    def test_only_the_plan_that_allows_for_the_rows_reaches_the_target(self, as_printed):
        found = as_printed.optional["found"]
        assert found["ignoring the rows"] < 0.75 < 0.8 <= found["allowing for them"] < 0.9

    def test_log_loss_is_inconclusive(self, lesson):
        low, high = lesson.seedlab.compare_choice(
            lesson.table, "log_loss", choice="activation", baseline="relu", candidate="tanh"
        ).interval
        assert low < 0.5 < high

    def test_the_gaps_give_the_sd_of_one_run(self, lesson):
        from_gaps = np.sqrt((lesson.gaps**2).mean() / 2)
        assert from_gaps == pytest.approx(lesson.relu_scores.std(ddof=1), rel=0.2)

    def test_wine_has_a_far_higher_floor_and_an_inconclusive_choice(self, as_printed):
        solved = as_printed.solutions[2]
        on_imports = as_printed.seedlab.noise_floor(as_printed.table, "log_loss")
        assert solved["wine_floor"].p95 > 10 * on_imports.p95
        assert solved["wine_choice"].interval.low < 0.5 < solved["wine_choice"].interval.high
        assert solved["wine_choice"].win_rate == pytest.approx(as_printed.win_rate)
