from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from sklearn.dummy import DummyClassifier
from sklearn.tree import ExtraTreeClassifier

import seedlab
from helpers import scores
from seedlab import compare
from seedlab.analyses.rank_tests import chance_interval

SAMPLES = st.lists(st.integers(0, 40), min_size=3, max_size=12).filter(lambda v: len(set(v)) > 2)
LOW, HIGH = [0.70, 0.71, 0.72, 0.73], [0.90, 0.91, 0.92, 0.93]
MIRROR = {"better": "worse", "worse": "better"}


def trees(split, depth, seeds=range(5), metrics=("accuracy", "balanced_accuracy", "roc_auc")):
    return seedlab.sweep(ExtraTreeClassifier(max_depth=depth), split, seeds, metrics=metrics)


def assert_mirrored(a, b, *arguments, **options):
    one, other = compare(a, b, *arguments, **options), compare(b, a, *arguments, **options)
    assert one.interval == approx((-other.interval.high, -other.interval.low))
    assert (one.p_value, one.chance) == approx((other.p_value, 1 - other.chance))
    assert one.verdict == MIRROR.get(other.verdict, other.verdict)


@given(SAMPLES, SAMPLES)
def test_scores_alone_agree_with_scipy(a, b):
    result, welch = compare(scores(a), scores(b)), stats.ttest_ind(b, a, equal_var=False)
    assert (result.p_value, *result.interval) == approx(
        (welch.pvalue, *welch.confidence_interval())
    )
    assert result.chance == approx(stats.mannwhitneyu(b, a).statistic / len(a) / len(b))
    assert result.ks_p_value == approx(stats.ks_2samp(a, b).pvalue)
    assert result.brown_forsythe_p_value == approx(stats.levene(a, b).pvalue)
    assert_mirrored(scores(a), scores(b), margin=10)


def test_a_paired_design_matches_runs_by_seed():
    a, b = [1, 5, 9, 2], [2, 7, 10, 2.5]
    backwards = seedlab.Runs.from_frame(scores(b).table[::-1], metrics="accuracy")
    assert compare(scores(a), backwards, paired=True).p_value == approx(
        stats.ttest_rel(b, a).pvalue
    )


def test_the_chance_interval_solves_newcombes_equation():
    for true in chance_interval(0.8, 10, 6):
        variance = (
            true * (1 - true) * (1 + 7 * (1 - true) / (2 - true) + 7 * true / (1 + true)) / 60
        )
        assert abs(true - 0.8) / np.sqrt(variance) == approx(1.959964)
    assert chance_interval(1.0, 5, 5).low < 0.7
    assert np.isnan(chance_interval(0.8, 4, 30).low)


def test_seeds_and_rows_follows_the_formula_on_the_methods_page(split):
    a, b = trees(split, 2), trees(split, 8, range(7))
    right = [(runs.labels() == split.validation.y).to_numpy(float) for runs in (a, b)]
    seed_terms = sum(t.mean(axis=1).var(ddof=1) / len(t) for t in right)
    row_term = (right[1].mean(axis=0) - right[0].mean(axis=0)).var(ddof=1) / 360
    rests = [t - t.mean(axis=0) - t.mean(axis=1, keepdims=True) + t.mean() for t in right]
    residuals = sum((r**2).sum() / ((len(r) - 1) * 359) / r.size for r in rests)
    assert row_term > residuals
    result = compare(a, b, "accuracy")
    error = np.sqrt(seed_terms + row_term - residuals)
    assert result.over == "seeds and rows"
    assert stats.t.ppf(0.975, 700) < np.ptp(result.interval) / 2 / error < stats.t.ppf(0.975, 4)


@pytest.mark.parametrize("metric", ["accuracy", "balanced_accuracy", "roc_auc"])
@pytest.mark.parametrize("paired", [False, True])
def test_swapping_mirrors_over_rows(split, metric, paired):
    assert_mirrored(trees(split, 2), trees(split, 8), metric, paired=paired)


def test_repeated_splits_are_the_widest_scope():
    splits = [seedlab.import_split(seed) for seed in range(3)]
    a, b = trees(splits, 2, [1, 2]), trees(splits, 8, [3])
    assert compare(a, b).over == "splits"
    assert_mirrored(a, b)


def test_copies_of_a_row_in_one_group_add_no_certainty(split):
    X, y = split.train.X.to_numpy(), split.train.y.to_numpy()
    widths = []
    for copies in (1, 6):
        rows = np.repeat(np.arange(len(y)), copies)
        grouped = seedlab.freeze_split(X[rows], y[rows], seed=1, groups=rows)
        a, b = (
            seedlab.sweep(DummyClassifier(strategy="constant", constant=k), grouped, [1, 2])
            for k in (0, 1)
        )
        widths.append(np.ptp(compare(a, b, "log_loss").interval))
    assert widths[0] == approx(widths[1])


def test_verdicts_follow_the_direction_and_the_margin():
    assert compare(scores(LOW), scores(HIGH)).verdict == "better"
    losses = compare(scores(LOW, "loss"), scores(HIGH, "loss"))
    assert (losses.verdict, losses.chance) == ("worse", 0)
    assert compare(scores(LOW), scores(LOW)).verdict == "inconclusive"
    assert compare(scores(LOW), scores(LOW), margin=0.05).verdict == "equivalent"
    assert compare(scores(LOW), scores(LOW), margin=0.01).verdict == "inconclusive"
    unknown = scores(LOW, "score"), scores(HIGH, "score")
    assert compare(*unknown).verdict == "inconclusive"
    assert compare(*unknown, higher_is_better=False).verdict == "worse"


@pytest.mark.parametrize(
    ("a", "b", "options", "reason"),
    [
        ([0.5], HIGH, {}, "one run"),
        ([0.6] * 2, [0.9] * 2, {}, "could tie by luck"),
        ([56 / 60] * 12, [56 / 60] * 12, {}, "give a margin"),
    ],
)
def test_no_certainty_without_spread(a, b, options, reason):
    result = compare(scores(a), scores(b), **options)
    assert result.verdict == "inconclusive"
    assert reason in result.reason
    assert np.isnan([*result.interval, result.p_value, result.chance, result.ks_p_value]).all()


def test_many_failed_runs_block_a_win_and_are_shown():
    flaky = scores([*HIGH, None, None])
    assert compare(scores(LOW), flaky).verdict == "inconclusive"
    assert "2 of 6 runs failed" in str(compare(scores(LOW), flaky))
    assert_mirrored(scores(LOW), flaky)
    assert compare(scores([*LOW, None]), scores(HIGH)).verdict == "better"
    assert (
        compare(scores(HIGH * 9), scores(HIGH * 8 + [None]), margin=0.1).verdict == "inconclusive"
    )


def test_different_rows_or_data_are_refused(split):
    here = trees(split, 2)
    with pytest.raises(ValueError, match="different splits"):
        compare(here, trees(seedlab.import_split(1), 2))
    with pytest.raises(ValueError, match="on validation rows and the candidate on test rows"):
        compare(here, here.on("test"))


@given(SAMPLES, st.integers(1, 3))
def test_expected_best_is_the_mean_over_every_subset(values, k):
    assert seedlab.expected_best(scores(values), k) == approx(
        np.mean([max(c) for c in combinations(values, k)])
    )
    lowest = np.mean([min(c) for c in combinations(values, k)])
    assert seedlab.expected_best(scores(values, "loss"), k) == approx(lowest)


def test_the_pick_is_scored_on_other_rows_and_k_cannot_exceed_n():
    picked_by, other = scores([1, 3, 3]), scores([10, 20, 40])
    assert seedlab.expected_best(picked_by, 3, scored_on=other) == approx(30)
    with pytest.raises(ValueError, match="choose k from 1 to 3"):
        seedlab.expected_best(picked_by, 4)


def test_rank_correlation_is_spearmans(runs):
    expected = stats.spearmanr(runs.scores("log_loss"), runs.on("test").scores("log_loss"))
    assert seedlab.rank_correlation(runs, "log_loss").correlation == approx(expected.statistic)


def test_a_small_pilot_asks_for_more_seeds():
    bound = np.sqrt(4 / stats.chi2.ppf(0.2, 4))
    assert seedlab.seeds_needed(sd=1, difference=1, pilot_runs=5) == seedlab.seeds_needed(
        sd=bound, difference=1
    )


def test_configurations_get_fresh_seeds_and_keep_their_failures(split):
    space, choice = {"max_depth": [-1, 2, 3, 4]}, {"criterion": ["gini", "entropy"]}
    table = seedlab.sweep_configurations(
        ExtraTreeClassifier(), split, space, configurations=4, seed=1, choice=choice
    )
    assert table["seed"].nunique() == len(table) == 16
    assert (table["status"] == "failed").equals(table["max_depth"] == -1)
    row = table[table["status"] == "ok"].iloc[-1]
    tree = ExtraTreeClassifier(max_depth=row["max_depth"], criterion=row["criterion"])
    assert seedlab.sweep(tree, split, [row["seed"]]).scores("log_loss").item() == row["log_loss"]

    by_option = table.dropna(subset="log_loss").groupby(["configuration", "criterion"])["log_loss"]
    floor = seedlab.noise_floor(table, "log_loss")
    assert sorted(floor.gaps) == approx(sorted(by_option.agg(np.ptp)))
    result = seedlab.compare_choice(
        table, "log_loss", choice="criterion", baseline="gini", candidate="entropy"
    )
    means = by_option.mean().unstack()
    assert result.win_rate == approx((means["entropy"] < means["gini"]).mean())
    assert result.median_difference == approx((means["entropy"] - means["gini"]).median())
    assert "4 of 16 runs failed" in str(floor)
    assert "4 of 16 runs failed" in str(result)
    for plot, found in [(seedlab.plot_noise_floor, floor), (seedlab.plot_choice, result)]:
        assert sum(bar.get_height() for bar in plot(found).patches) in (6, 3)


def test_with_ties_the_win_rate_stays_inside_its_interval():
    table = pd.DataFrame({"configuration": np.arange(120) // 2, "option": ["a", "b"] * 60})
    table["f1"] = (table["option"] == "b") & (table["configuration"] < 10)
    result = seedlab.compare_choice(table, "f1", choice="option", baseline="a", candidate="b")
    assert 0.5 < result.interval.low < result.win_rate == approx(35 / 60)
    assert result.p_value == approx(2 * 0.5**10)


def test_comparison_plots_draw_on_the_axes_given(runs):
    for draw in [
        lambda ax: seedlab.plot_comparison(compare(scores(LOW), scores(HIGH), margin=0.1), ax=ax),
        lambda ax: seedlab.plot_power(sd=1, difference=1, ax=ax),
        lambda ax: seedlab.plot_expected_best(runs, scored_on=runs.on("test"), ax=ax),
        lambda ax: seedlab.plot_rank_correlation(seedlab.rank_correlation(runs), ax=ax),
    ]:
        ax = plt.subplots()[1]
        assert draw(ax) is ax
        assert all([ax.has_data(), ax.get_xlabel()])


def test_the_plotted_interval_reads_off_a_scale_that_shows_zero():
    result = compare(scores(LOW), scores(HIGH), margin=0.1)
    ax = seedlab.plot_comparison(result)
    ax.figure.canvas.draw()
    (top,) = ax.child_axes
    (bar,) = (line for line in ax.lines if line.get_marker() == "|")
    read_off = top.transData.inverted().transform(ax.transData.transform(bar.get_xydata()))[:, 0]
    assert read_off == approx(result.interval)
    assert top.get_xlim()[0] < 0 < top.get_xlim()[1] and 0 in top.get_xticks()
    assert top.get_xlabel() == "candidate − baseline (bar: 95% interval, band: margin)"


def test_the_plot_names_no_interval_where_there_is_none():
    (top,) = seedlab.plot_comparison(compare(scores([0.7]), scores([0.8]))).child_axes
    assert top.get_xlabel() == "candidate − baseline"
