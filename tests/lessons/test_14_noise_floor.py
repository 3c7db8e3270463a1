import numpy as np
import pytest
from scipy import stats

from lesson_suite import LessonChecks

LOSSES = "losses = table.pivot_table('log_loss', index='configuration', columns='activation')\n"


class TestNoiseFloor(LessonChecks):
    name = "11-noise-floor"
    wrong_answers = {
        1: [
            ("loss_threshold = seedlab.noise_floor(table, 'log_loss').median", "half"),
            ("loss_threshold = seedlab.noise_floor(table, 'log_loss').max", "largest"),
            ("loss_threshold = floor.p95", "Ask for log_loss"),
        ],
        2: [
            (LOSSES + "loss_win_rate = (losses.tanh > losses.relu).mean()", "relu's win rate"),
            (LOSSES + "loss_win_rate = 100 * (losses.tanh < losses.relu).mean()", "percentage"),
            ("loss_win_rate = win_rate", "Ask for log_loss"),
        ],
        3: [
            ("run_sd = np.sqrt((gaps**2).mean())", "two runs"),
            ("run_sd = np.sqrt((gaps**2).mean()) / 2", "Halve the variance"),
            ("run_sd = gaps.std()", "lost their signs"),
        ],
    }

    def test_every_run_finishes_and_has_a_seed_of_its_own(self, lesson):
        assert lesson.table["seed"].is_unique
        assert (lesson.table["status"] == "ok").all()

    def test_the_second_run_draws_another_table(self, as_printed, reseeded):
        assert set(as_printed.table["seed"]).isdisjoint(reseeded.table["seed"])

    def test_seedlab_agrees_with_the_sums_by_hand(self, lesson):
        floor, result = lesson.floor, lesson.activation
        by_hand = list(lesson.gaps.quantile([0.5, 0.95, 1]))
        assert [floor.median, floor.p95, floor.max] == pytest.approx(by_hand)
        assert result.win_rate == pytest.approx(lesson.win_rate)
        assert result.median_difference == pytest.approx(lesson.differences.median())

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

    def test_log_loss_is_inconclusive(self, lesson):
        low, high = lesson.seedlab.compare_choice(
            lesson.table, "log_loss", choice="activation", baseline="relu", candidate="tanh"
        ).interval
        assert low < 0.5 < high

    def test_the_gaps_give_the_sd_of_one_run(self, lesson):
        from_gaps = np.sqrt((lesson.gaps**2).mean() / 2)
        assert from_gaps == pytest.approx(lesson.relu_scores.std(ddof=1), rel=0.2)
