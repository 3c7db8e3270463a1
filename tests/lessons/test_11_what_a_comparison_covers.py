import numpy as np
import pandas as pd
import pytest

from lesson_suite import LessonChecks

MEANS = "customer_error = customers.groupby('customer')['gain'].mean()"
CANCER = """
from sklearn.datasets import load_breast_cancer
X, y = load_breast_cancer(return_X_y=True)
five = [seedlab.freeze_split(X, y, seed=seed, sizes=(0.6, 0.2, 0.2)) for seed in range(5)]
a, b = (seedlab.sweep(r, five, seeds=range(12)) for r in (baseline_recipe, candidate_recipe))
"""


def width(result):
    return result.interval.high - result.interval.low


class TestWhatAComparisonCovers(LessonChecks):
    name = "11-what-a-comparison-covers"
    wrong_answers = {
        1: [
            ("rows_needed = p * (1 - p) / accuracy.var()", "Rows come whole"),
            ("rows_needed = int(p * (1 - p) / accuracy.var())", "just above"),
            ("rows_needed = np.ceil(p * (1 - p) / accuracy.std())", "its square"),
        ],
        2: [
            ("customer_error = customers['gain'].sem()", "Count customers"),
            (MEANS + ".std()", "Turn it into a standard error"),
            (MEANS + ".std() / np.sqrt(240)", "eight means"),
        ],
        3: [
            ("cancer_result = 'inconclusive'", "what seedlab.compare returns"),
            ("cancer_result = unpaired", "all five splits"),
            ("cancer_result = scopes[2]", "Check the splits"),
            (CANCER + "cancer_result = seedlab.compare(b, a, metric)", "baseline goes first"),
            (CANCER + "cancer_result = seedlab.compare(a, b, metric, level=0.9)", "other options"),
        ],
    }

    def test_two_moons_row_noise_dwarfs_its_seed_sd(self, lesson):
        assert lesson.other_rows.std() == pytest.approx(lesson.row_se, rel=0.05)
        assert lesson.row_se > 3 * lesson.accuracy.std()
        assert lesson.accuracy.std() == pytest.approx(0.01, abs=0.001)
        assert np.mean(np.abs(lesson.other_rows - lesson.p) >= 0.045) > 0.15

    def test_at_twelve_seeds_the_rows_matter_more(self, lesson):
        assert len(lesson.fresh) == len(lesson.by_set) * len(lesson.split.validation.y)
        assert lesson.row_noise > 1.5 * lesson.seed_noise

    def test_the_fresh_score_lies_well_above_the_interval_over_seeds(self, lesson):
        low, high = lesson.seedlab.mean_interval(lesson.old)
        assert lesson.fresh_old > high + (high - low)

    def test_row_noise_exceeds_the_gain_but_mostly_cancels(self, lesson):
        assert lesson.row_noise > lesson.unpaired.difference
        assert lesson.by_set["baseline"].corr(lesson.by_set["candidate"]) > 0.9
        assert lesson.set_gains.std() < lesson.row_noise / 2

    def test_a_shared_seed_helps_only_while_the_layers_stay(self, lesson):
        assert lesson.old.corr(lesson.new) > 0.4
        assert abs(lesson.old.corr(lesson.wider)) < 0.2
        assert width(lesson.paired) < 0.8 * width(lesson.unpaired)
        by_hand = lesson.seedlab.mean_interval(lesson.new - lesson.old)
        assert lesson.paired.interval == pytest.approx(by_hand)

    def test_a_wider_claim_has_a_wider_interval(self, lesson):
        seeds, rows, splits = lesson.scopes
        assert width(seeds) < width(rows) < 1.5 * width(seeds) < width(splits)
        assert (rows.verdict, splits.verdict) == ("better", "inconclusive")

    def test_compare_takes_the_widest_scope_that_the_runs_support(self, as_printed):
        compare, runs = as_printed.seedlab.compare, (as_printed.baseline, as_printed.candidate)
        assert compare(*runs).over == "seeds and rows"
        assert compare(*(each.select(seeds=as_printed.SEEDS[:1]) for each in runs)).over == "rows"
        assert compare(as_printed.baseline_grid, as_printed.candidate_grid).over == "splits"

    def test_the_gain_holds_on_fresh_rows(self, lesson):
        low, high = lesson.scopes[1].interval
        assert 0 < low < lesson.fresh_gain < high

    def test_ignoring_groups_or_time_breeds_false_positives(self, lesson):
        unrelated, *related = lesson.cost["row by row"]
        assert unrelated < 0.065 and min(related) > 0.4
        assert lesson.cost["in whole pieces"].between(0.035, 0.07).all()

    def test_compare_counts_groups_as_the_lesson_does(self, as_printed):
        seedlab, table = as_printed.seedlab, as_printed.customers.reset_index()
        runs = [
            seedlab.Runs.from_outcomes(each, metric="gain", row="index", group="customer")
            for each in (table.assign(gain=0.0), table)
        ]
        by_hand = seedlab.mean_interval(table.groupby("customer")["gain"].mean())
        assert seedlab.compare(*runs).interval == pytest.approx(by_hand)

    def test_runs_remember_the_groups_and_time_order_of_their_split(self, as_printed):
        seedlab, X, y = as_printed.seedlab, as_printed.fresh_X[:240], as_printed.fresh_y[:240]
        by_group = seedlab.freeze_split(X, y, seed=0, groups=np.arange(240) // 12)
        by_time = seedlab.freeze_split(X, y, time=pd.date_range("2020-01-01", periods=240))
        grouped, in_time = (
            seedlab.sweep(as_printed.baseline_recipe, each, seeds=[0, 1])
            for each in (by_group, by_time)
        )
        assert grouped.predicted().groups is not None
        assert "4 blocks" in seedlab.compare(in_time, in_time, "log_loss").sentence

    def test_three_runs_cannot_be_told_from_the_rival(self, as_printed):
        low, high = as_printed.seedlab.prediction_interval(as_printed.ours)
        assert (high - low) / 2 == pytest.approx(as_printed.optional["next_reach"])
        assert low < as_printed.seedlab.mean_interval(as_printed.ours).low < as_printed.rival < high

    def test_ks_finds_a_difference_where_there_is_no_gain(self, lesson):
        welch, ks, spread = (row for _, row in lesson.tests.iterrows())
        assert welch["steadier"] == pytest.approx(1)
        assert ks["steadier"] < min(ks["candidate"], 0.001)
        assert spread["steadier"] < 0.001 and spread["candidate"] > 0.05

    def test_scipy_gives_the_same_two_p_values(self, as_printed):
        by_hand = [as_printed.optional[name].pvalue for name in ("ks", "brown_forsythe")]
        assert list(as_printed.tests["candidate"].iloc[1:]) == pytest.approx(by_hand)

    def test_the_gain_is_not_shown_on_the_real_table(self, as_printed):
        result = as_printed.solutions[2]["cancer_result"]
        assert result.verdict == "inconclusive" and result.interval.low < 0 < result.interval.high
