import numpy as np
import pytest
from pytest import approx
from scipy import stats

import seedlab
from helpers import scores
from seedlab import Runs, compare, gate

BASE = [0.900, 0.903, 0.897, 0.901, 0.899]


@pytest.mark.parametrize(
    ("candidate", "verdict"),
    [
        ([0.5] * 4 + [0.51], "fail"),
        ([*BASE[:4], 0.5], "undecided"),
        ([*BASE[:4], None], "undecided"),
        ([*BASE * 20, 0.5], "undecided"),
        ([None] * 5, "fail"),
        ([0.6] * 5, "fail"),
        ([0.5], "undecided"),
        ([score - 0.003 for score in BASE], "pass"),
        ([score + 0.05 for score in BASE], "pass"),
    ],
)
@pytest.mark.parametrize(("name", "sign"), [("accuracy", 1), ("loss", -1)])
def test_a_gate_passes_only_what_is_shown_no_worse(candidate, verdict, name, sign):
    old, new = (scores([s and sign * s for s in each], name) for each in (BASE, candidate))
    result = gate(old, new, margin=0.01)
    assert (result.verdict, bool(result)) == (verdict, verdict == "pass")
    assert ("would probably settle it" in str(result)) == (verdict == "undecided")


def test_identical_deterministic_scores_pass():
    assert gate(scores([0.9] * 3), scores([0.9] * 3), margin=0.01)
    one = Runs.from_predictions([0, 1] * 20, {0: [0, 0] * 20})
    assert gate(one, one, margin=0.01)


def test_the_runs_that_a_gate_asks_for_do_settle_it():
    def runs(centre, n, rng=None):
        unit = stats.zscore(np.arange(n), ddof=1) if rng is None else rng.normal(size=n)
        return scores(centre + 0.01 * unit)

    n = 5 + gate(runs(0.9, 5), runs(0.898, 5), margin=0.01).more_runs
    rng = np.random.default_rng(0)
    passed = [bool(gate(runs(0.9, n, rng), runs(0.898, n, rng), margin=0.01)) for _ in range(150)]
    assert np.mean(passed) == approx(0.8, abs=0.1)


def test_a_gate_says_when_the_doubt_is_in_the_rows():
    y = np.arange(40) % 2
    old, new = (
        {seed: np.where(np.arange(40) % 10 == k, 1 - y, y) for seed in range(3)} for k in (0, 1)
    )
    result = gate(Runs.from_predictions(y, old), Runs.from_predictions(y, new), margin=0.01)
    assert (result.verdict, result.more_runs) == ("undecided", None)
    assert "more rows" in result.reason


def test_a_gate_must_know_which_way_is_worse():
    with pytest.raises(ValueError, match="Is a higher score better"):
        gate(scores(BASE, "score"), scores(BASE, "score"), margin=0.01)


@pytest.mark.parametrize(("n_looks", "last"), [(2, 1.977), (3, 2.004), (5, 2.040)])
def test_the_boundaries_are_obrien_and_flemings(n_looks, last):
    # The constants are those of Jennison and Turnbull's table for equally spaced looks.
    looks, rng = range(4, 4 * n_looks + 1, 4), np.random.default_rng(0)
    for k, n in enumerate(looks, start=1):
        result = compare(scores(rng.random(n)), scores(rng.random(n)), looks=looks)
        assert stats.norm.isf(result.alpha / 2) == approx(last * np.sqrt(n_looks / k), abs=0.01)


def test_a_plain_gain_stops_early_and_no_gain_runs_to_the_end():
    old, same = np.random.default_rng(0).normal(0.8, 0.01, (2, 13))

    def look(new, n):
        return compare(scores(old[:n]), scores(new[:n]), looks=[4, 8, 12])

    assert (look(same + 0.1, 4).stop, look(same + 0.1, 4).verdict) == (True, "better")
    assert [look(same, n).stop for n in (3, 4, 8, 11, 12)] == [False] * 4 + [True]
    assert look(same + 0.1, 3).verdict == "inconclusive"
    assert look(same, 7).interval == look(same, 4).interval  # between looks, nothing is peeked at
    assert "first 4 of 7 runs" in str(look(same, 7))


@pytest.mark.parametrize("looks", [[], [8, 4], [1, 4], [4.5], 12])
def test_bad_looks_are_named(looks):
    with pytest.raises(ValueError, match="rising numbers of runs"):
        seedlab.compare(scores(BASE), scores(BASE), looks=looks)
