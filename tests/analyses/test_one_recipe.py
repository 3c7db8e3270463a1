from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.datasets import load_diabetes, load_iris
from sklearn.ensemble import VotingClassifier
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import balanced_accuracy_score, log_loss
from sklearn.tree import ExtraTreeClassifier, ExtraTreeRegressor

import seedlab
from helpers import Unreliable, scores

IRIS = seedlab.freeze_split(
    load_iris().data[:, :2], load_iris().target_names[load_iris().target], seed=1
)
DIABETES = seedlab.freeze_split(*load_diabetes(return_X_y=True), seed=1)
KINDS = {
    "multiclass": (ExtraTreeClassifier(max_depth=3), IRIS),
    "no probabilities": (SGDClassifier(), IRIS),
    "regression": (ExtraTreeRegressor(max_depth=3), DIABETES),
    "failures": (Unreliable(), seedlab.import_split()),
}


def grid_runs(grid):
    frame = pd.DataFrame(grid).rename_axis(index="split", columns="seed").stack().rename("loss")
    return seedlab.Runs.from_frame(frame.to_frame(), metrics="loss")


@given(st.lists(st.integers(0, 1000), min_size=2, max_size=30, unique=True))
def test_the_summary_agrees_with_scipy(values):
    row = seedlab.summarize(scores(values, "score")).loc["score"]
    by_counting = stats.quantile_test(values).confidence_interval() if len(values) > 5 else values
    ends = [*stats.ttest_1samp(values, 0).confidence_interval(), *by_counting]
    assert row[["ci_low", "ci_high"]].tolist() == pytest.approx([min(ends), max(ends)], abs=1e-6)
    assert row[["median", "std"]].tolist() == pytest.approx([np.median(values), stats.tstd(values)])


@pytest.mark.parametrize("values", [[56 / 60] * 12, [0.9], [0.9, np.nan], [np.nan]])
def test_no_interval_from_ties_or_one_run(values):
    summary = seedlab.summarize(scores(values))
    assert summary[["ci_low", "ci_high"]].isna().all(axis=None)
    assert "interval" in str(summary)


def test_the_interval_over_splits_allows_for_their_shared_rows():
    splits = [seedlab.import_split(seed) for seed in range(4)]
    runs = seedlab.sweep(ExtraTreeClassifier(max_depth=3), splits, range(3), metrics="accuracy")
    means, row = runs.scores().groupby("split").mean(), seedlab.summarize(runs).iloc[0]
    reach = stats.t.ppf(0.975, 3) * means.std() * np.sqrt(1 / 4 + 360 / 480)
    assert row["ci_high"] - row["mean"] == pytest.approx(reach)


@pytest.mark.parametrize("kind", ["multiclass", "no probabilities", "failures"])
def test_disagreement_equals_counting_every_pair(kind):
    runs = seedlab.sweep(*KINDS[kind], range(7))
    labels, result = runs.labels(), seedlab.disagreement(runs)
    shares = [np.mean(a != b) for a, b in combinations(labels.to_numpy(), 2)]
    assert result.pairwise == pytest.approx(np.mean(shares))
    assert result.changed == (labels.nunique() > 1).sum()


def test_rows_that_change_come_first_and_then_the_widest(runs):
    matrix, rows = runs.probabilities(), seedlab.disagreement(runs).rows
    assert rows["range"].equals((matrix.max() - matrix.min())[rows.index])
    assert rows.equals(rows.sort_values(["changed", "range"], ascending=False))
    assert rows["votes"].equals(runs.labels().sum()[rows.index])


def test_the_ensemble_equals_soft_voting(runs, split):
    members = [(f"s{s}", seedlab.import_recipe(seedlab.Network, random_state=s)) for s in range(3)]
    voting = VotingClassifier(members, voting="soft").fit(split.train.X, split.train.y)
    table, (X, y) = (
        seedlab.ensemble(runs.select(seeds=range(3)), on="test").table,
        (split.test.X, split.test.y),
    )
    expected = [balanced_accuracy_score(y, voting.predict(X)), log_loss(y, voting.predict_proba(X))]
    assert table.loc["ensemble"].tolist() == pytest.approx(expected)
    assert table.loc["ensemble", "log_loss"] < table.loc["average member", "log_loss"]


def test_ensembles_vote_or_average_when_there_are_no_probabilities():
    voters, regressors = (
        seedlab.sweep(*KINDS[k], range(5)) for k in ("no probabilities", "regression")
    )
    assert seedlab.ensemble(voters).labels.tolist() == voters.labels().mode().iloc[0].tolist()
    assert np.allclose(seedlab.ensemble(regressors).labels, regressors.labels().mean())


def test_ensemble_sizes_run_from_the_average_member_to_the_whole(runs):
    ends = seedlab.ensemble_sizes(runs, "log_loss", draws=3)["mean"].loc[[1, 12]]
    assert ends.tolist() == pytest.approx(seedlab.ensemble(runs).table["log_loss"][1:].tolist())


def test_variance_components_match_the_published_penicillin_analysis():
    # Davies and Goldsmith's 24 plates by 6 samples have mean squares 4.604, 89.844 and 0.3024,
    # and the components 0.7169, 3.7309 and 0.3024 (Bates, lme4). Build a grid with those squares.
    rng = np.random.default_rng(0)
    plates, samples, rest = rng.normal(size=(24, 1)), rng.normal(size=6), rng.normal(size=(24, 6))
    rest -= rest.mean(axis=0)
    rest -= rest.mean(axis=1, keepdims=True)
    grid = (
        plates / plates.std(ddof=1) * np.sqrt(4.6039 / 6)
        + samples / samples.std(ddof=1) * np.sqrt(89.8444 / 24)
        + rest * np.sqrt(0.30242 * 115 / (rest**2).sum())
    )
    table = seedlab.variance_components(grid_runs(grid)).table
    expected = [0.7169, 3.7309 + 0.3024, 3.7309, 0.3024]
    assert table["variance"].tolist() == pytest.approx(expected, abs=2e-4)
    exact = np.sqrt(0.30242 * 115 / stats.chi2.ppf([0.975, 0.025], 115))
    assert table.loc["residual", "sd_high"] == pytest.approx(exact[1])
    assert 0.9 * exact[0] < table.loc["residual", "sd_low"] <= exact[0] * (1 + 1e-9)


def test_a_negative_component_is_truncated_and_a_gap_in_the_grid_refused():
    table = seedlab.variance_components(grid_runs([[0, 1], [1, 0]])).table
    assert table.loc["split", ["variance", "truncated"]].tolist() == [0, True]
    with pytest.raises(ValueError, match="3 finished runs"):
        seedlab.variance_components(grid_runs([[0, 1], [1, np.inf]]))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n_seeds", [5, 51])
def test_plots_draw_labelled_on_the_axes_given(kind, n_seeds):
    runs = seedlab.sweep(*KINDS[kind], range(n_seeds))
    for plot, result in [
        (seedlab.plot_runs, runs),
        (seedlab.plot_disagreement, seedlab.disagreement(runs)),
        (seedlab.plot_ensemble, seedlab.ensemble(runs)),
        (seedlab.plot_ensemble_sizes, seedlab.ensemble_sizes(runs, sizes=[1, 2], draws=2)),
    ]:
        ax = plt.subplots()[1]
        assert plot(result, ax=ax) is ax
        assert all([ax.has_data(), ax.get_xlabel(), ax.get_ylabel()])


def test_plots_show_the_numbers_they_were_given(runs):
    assert seedlab.plot_runs(runs).lines[0].get_ydata().tolist() == runs.scores().tolist()
    grid = np.random.default_rng(0).normal(size=(3, 4))
    assert np.array_equal(seedlab.plot_grid(grid_runs(grid)).images[0].get_array(), grid)
    components = seedlab.variance_components(grid_runs(grid))
    dots = seedlab.plot_variance(components).lines[0].get_xdata()
    assert dots.tolist() == components.table["sd"][:2].tolist()


def test_users_text_stays_text_in_a_notebook():
    runs = scores([1, 2], "<b>acc</b>")
    for result in (runs, seedlab.summarize(runs), seedlab.compare(runs, runs)):
        assert "<b>" not in result._repr_html_()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: seedlab.summarize([0.8, 0.9]), "Runs.from_frame"),
        (lambda: seedlab.disagreement(scores([1, 2])), "no predictions"),
        (lambda: seedlab.variance_components(scores([1, 2])), "list of splits"),
        (lambda: scores([1, 2]).scores("acuracy"), "did you mean 'accuracy'"),
        (lambda: scores([1, "high"]), "'high', which is not a number"),
        (lambda: seedlab.Runs.from_frame({"seed": [1, 1], "f1": [1, 2]}, metrics="f1"), "twice"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
