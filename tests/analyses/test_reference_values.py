"""Values worked out independently of seedlab."""

import numpy as np
import pytest
from pytest import approx

import seedlab
from helpers import scores


def with_moments(mean, sd, n=5):
    values = np.arange(n) - (n - 1) / 2
    return scores(mean + sd * values / values.std(ddof=1))


def test_the_published_import_review_scores():
    runs = scores(seedlab.load_published("import-review")["balanced_accuracy"])
    row = seedlab.summarize(runs).iloc[0][["mean", "std"]]
    assert row.tolist() == approx([0.560833, 0.036136], abs=1e-6)
    assert seedlab.mean_interval(runs.scores()) == approx((0.537874, 0.583793), abs=1e-6)
    assert seedlab.sd_interval(runs.scores()) == approx((0.025598, 0.061354), abs=1e-6)
    best = [seedlab.expected_best(runs, k) for k in (2, 3, 5)]
    assert best == approx([0.581955, 0.591173, 0.599822], abs=1e-6)


def test_the_published_two_moons_scores():
    table = seedlab.load_published("two-moons")
    percent = 100 * table["correct"] / table["rows"]
    row = seedlab.summarize(scores(percent)).iloc[0]
    assert row[["mean", "std"]].tolist() == approx([93.055556, 0.962250], abs=1e-6)
    assert seedlab.mean_interval(percent) == approx((92.444171, 93.666940), abs=1e-6)


def test_welch_on_five_runs_each():
    result = seedlab.compare(with_moments(88.5, 0.7), with_moments(89.2, 0.8))
    assert (result.p_value, *result.interval) == approx((0.179765, -0.399633, 1.799633), abs=1e-6)
    assert result.verdict == "inconclusive"


def test_three_runs_against_a_single_number():
    ours = [87.2, 89.1, 85.8]
    assert seedlab.mean_interval(ours) == approx((83.252187, 91.481147), abs=1e-6)
    assert seedlab.prediction_interval(ours) == approx((79.137707, 95.595627), abs=1e-6)


@pytest.mark.parametrize(
    ("paired", "needed"), [(False, [394, 64, 17, 6]), (True, [199, 34, 10, 5])]
)
def test_seeds_needed_are_a_little_more_than_for_a_t_test_alone(paired, needed):
    for gain, by_t in zip([0.2, 0.5, 1, 2], needed, strict=True):
        assert by_t <= seedlab.seeds_needed(sd=1, difference=gain, paired=paired) <= 1.09 * by_t + 2


def test_power_for_a_gain_of_two_sds():
    found = [seedlab.power(sd=1, difference=2, seeds=n) for n in (3, 5, 12)]
    assert found == approx([0.35, 0.67, 0.99], abs=0.015)


def test_the_corrected_t():
    old, new = (
        seedlab.Runs.from_frame({"split": range(5), "f1": values}, metrics="f1")
        for values in ([0.0] * 5, [0.02, 0.01, 0.03, -0.01, 0.02])
    )
    assert seedlab.compare(old, new, holdout_ratio=0.25).p_value == approx(0.240802, abs=1e-6)


def test_from_three_runs_to_five():
    three, five = (np.ptp(seedlab.mean_interval(with_moments(0, 1, n).scores())) for n in (3, 5))
    assert 1 - five / three == approx(0.5002, abs=1e-4)
