"""What must hold when runs collapse, crash or tie."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

import seedlab
from helpers import scores
from seedlab import Runs, compare

NEAR_90 = [0.900, 0.903, 0.897, 0.901, 0.899]


def noisy(centre, n, seed=0):
    return list(np.random.default_rng(seed).normal(centre, 0.01, n))


@given(st.lists(st.integers(0, 1000), min_size=6, max_size=60, unique=True))
def test_the_median_interval_is_scipys(values):
    assert seedlab.median_interval(values) == tuple(
        stats.quantile_test(values).confidence_interval()
    )


@pytest.mark.parametrize(
    ("name", "values", "low", "high"),
    [
        ("accuracy", [1, 0.98, 0.5], 0.1234, 1),
        ("val_acc", [100, 98, 50], 12.34, 100),
        ("log_loss", [0.01, 0.02, 0.9], 0, 1.5793),
        ("reward", [0.01, 0.02, 0.9], -0.9593, 1.5793),
    ],
)
def test_the_interval_stays_within_the_metrics_bounds(name, values, low, high):
    row = seedlab.summarize(scores(values, name)).iloc[0]
    assert (row["ci_low"], row["ci_high"]) == approx((low, high), rel=0.01)


@pytest.mark.parametrize(("n", "share"), [(3, 0.63), (5, 0.45), (12, 0.22), (30, 0.10)])
def test_the_summary_says_what_it_has_not_seen(n, share):
    summary = seedlab.summarize(scores(noisy(0.9, n)))
    assert summary.attrs["could_be_worse"] == approx(share, abs=0.006)
    assert f"Up to {share:.0%} of all runs could be worse" in str(summary)


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ([*NEAR_90[:4], 0.5], ["seed 4"]),
        ([0.5, *NEAR_90[:3], 0.52], ["seed 0", "seed 4"]),
        ([0.9] * 4 + [0.5], ["seed 4"]),
        ([56 / 60] * 7 + [55 / 60], []),
        (noisy(0.9, 1000), []),
    ],
)
def test_a_far_run_is_named(values, named):
    said = str(seedlab.summarize(scores(values)))
    assert [f"seed {k}" for k in range(len(values)) if f"seed {k} (" in said] == named


@given(*[st.lists(st.floats(0, 1), min_size=4, max_size=14, unique=True)] * 2, st.floats(0, 1))
def test_a_verdict_needs_welch_and_mann_whitney(a, b, shift):
    a, b = np.round(a, 6), np.round(b, 6) + round(shift, 6) + 1e-7
    both = [
        stats.ttest_ind(b, a, equal_var=False, alternative="greater").pvalue,
        stats.mannwhitneyu(b, a, method="exact", alternative="greater").pvalue,
    ]
    if min(np.ptp(a), np.ptp(b)) > 0:
        assert (compare(scores(a), scores(b)).verdict == "better") == (max(both) <= 0.025)


@pytest.mark.parametrize("paired", [False, True])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ([0.80, 0.81, 0.82], [0.90, 0.91, 0.92]),
        ([0.6] * 5, [0.9] * 5),
        (noisy(0.7, 30), [*noisy(0.9, 29, seed=1), None]),
    ],
)
def test_a_plain_gain_is_found(old, new, paired):
    assert compare(scores(old), scores(new), paired=paired).verdict == "better"
    assert compare(scores(new), scores(old), paired=paired).verdict == "worse"


def test_three_runs_that_missed_the_collapses_do_not_win():
    result = compare(scores(noisy(0.9, 20) + noisy(0.5, 10)), scores(noisy(0.9, 3, seed=1)))
    assert result.p_value < 0.01
    assert result.verdict == "inconclusive"


def test_equal_means_with_other_typical_runs_are_not_equivalent():
    steady, fragile = noisy(0.8, 3000), noisy(0.85, 2700, seed=1) + noisy(0.35, 300)
    result = compare(scores(steady), scores(fragile), margin=0.02)
    assert -0.02 < result.interval.low < result.interval.high < 0.02
    assert result.verdict == "inconclusive"
    assert "typical" in compare(scores(steady), scores(steady), margin=0.02).reason


def test_an_option_that_mostly_crashes_loses():
    table = pd.DataFrame({"configuration": np.arange(80) // 2, "option": ["a", "b"] * 40})
    table["f1"] = np.where(table["option"] == "a", 0.7, np.where(table.index < 20, 0.9, np.nan))
    result = seedlab.compare_choice(table, "f1", choice="option", baseline="a", candidate="b")
    assert result.win_rate == 0.25
    assert result.p_value == approx(stats.binomtest(10, 40).pvalue)


@pytest.mark.parametrize(("pairs", "p95"), [(18, np.nan), (19, 19), (39, 38), (100, 96)])
def test_the_noise_floors_percentile_is_an_order_statistic(pairs, p95):
    table = pd.DataFrame({"depth": np.arange(2 * pairs) // 2})
    table["f1"] = (table["depth"] + 1) * (table.index % 2)
    floor = seedlab.noise_floor(table, "f1", configuration="depth")
    assert floor.p95 == approx(p95, nan_ok=True)


@given(st.permutations(["configuration", "depth", "option", "seed", "f1", "cost"]))
def test_the_noise_floor_ignores_the_order_of_columns(columns):
    k = np.arange(18)  # three runs of each option, so a careless pair would straddle two
    table = pd.DataFrame({"configuration": k // 6, "depth": k // 6, "option": k // 3 % 2 / 10})
    table = table.assign(seed=k, f1=k + 1000 * table["option"], cost=np.sqrt(k))
    assert seedlab.noise_floor(table[columns], "f1").gaps.tolist() == [1] * 6


@pytest.mark.parametrize(
    ("seeds", "gain", "paired"), [(3, 3, False), (5, 2, False), (25, 0.6, False), (25, 0.4, True)]
)
def test_power_describes_what_compare_does(seeds, gain, paired):
    rng, found = np.random.default_rng(1), []
    for _ in range(400):
        old = rng.normal(size=seeds)
        new = old * paired + rng.normal(gain, size=seeds)
        found.append(compare(scores(old), scores(new), paired=paired).verdict == "better")
    promised = seedlab.power(sd=1, difference=gain, seeds=seeds, paired=paired)
    assert promised == approx(np.mean(found), abs=0.05)


def test_unequal_groups_agree_with_statsmodels_jackknife():
    rng, groups = np.random.default_rng(0), np.repeat(range(6), [50, 20, 10, 5, 3, 2])
    old, new = rng.random((2, len(groups)))
    frames = (pd.DataFrame({"row": range(90), "g": groups, "acc": each}) for each in (old, new))
    result = compare(*(Runs.from_outcomes(f, metric="acc", row="row", group="g") for f in frames))
    left_out = [
        sm.OLS((new - old)[groups != g], np.ones((groups != g).sum())).fit() for g in range(6)
    ]
    error = np.std([fit.params[0] for fit in left_out]) * np.sqrt(5)
    df = 1 / np.sum((np.bincount(groups) / 90) ** 2) - 1
    assert result.interval == approx(stats.t.interval(0.95, df, np.mean(new - old), error))


def test_rows_in_time_order_count_as_blocks():
    from sklearn.dummy import DummyRegressor

    y = np.sin(np.arange(400) / 25)
    split = seedlab.freeze_split(y[:, None], y, time=np.arange(400))
    old, new = (
        seedlab.sweep(DummyRegressor(strategy="constant", constant=c), split, [1, 2])
        for c in (0, 1)
    )
    gains = (np.abs(split.validation.y - 1) - np.abs(split.validation.y)).reshape(4, -1).mean(1)
    assert compare(old, new).p_value == approx(stats.ttest_1samp(gains, 0).pvalue)
    assert "no drift" in str(compare(old, new, "r2"))
