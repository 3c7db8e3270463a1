import joblib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_digits, load_wine, make_moons
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest, mutual_info_classif
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.utils.estimator_checks import check_estimator

import seedlab
from helpers import ROOT
from seedlab import Network, sweep
from seedlab.network import layers, randomness, stack

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

MOONS = make_moons(90, noise=0.3, random_state=0)
WINE = scale(load_wine().data), np.array(["z", "a", "m"])[load_wine().target]
DIGITS = load_digits().data[:300] / 16, load_digits().target[:300]
NOISY = {"dropout": 0.2, "input_noise": 0.1, "early_stopping": True, "batch_size": 16}


def test_a_hundred_seeds_match_scikit_learn_draw_for_draw(split):
    ours, theirs = (
        sweep(seedlab.import_recipe(model), split, range(100), n_jobs=1)
        for model in (Network, MLPClassifier)
    )
    assert ours.table["epochs"].equals(theirs.table["epochs"])
    np.testing.assert_allclose(ours.probabilities(), theirs.probabilities(), atol=1e-9, rtol=0)


@pytest.mark.parametrize("data", [MOONS, WINE, DIGITS], ids=["2 classes", "3", "10"])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"hidden_layer_sizes": (), "tol": 0.01, "n_iter_no_change": 2},
        {"hidden_layer_sizes": 1, "shuffle": False, "batch_size": 7},
        {"hidden_layer_sizes": (6, 5, 4), "activation": "tanh", "alpha": 0.5},
        {"solver": "sgd", "learning_rate_init": 0.05, "momentum": 0.5, "batch_size": 32},
        {"early_stopping": True, "validation_fraction": 0.25, "n_iter_no_change": 3},
    ],
    ids=str,
)
def test_other_shapes_and_data_match_scikit_learn(data, settings):
    ours, theirs = (
        m(**settings, max_iter=15, random_state=5).fit(*data) for m in (Network, MLPClassifier)
    )
    np.testing.assert_allclose(ours.loss_curve_, theirs.loss_curve_, atol=1e-9)
    np.testing.assert_allclose(
        ours.predict_proba(data[0]), theirs.predict_proba(data[0]), atol=1e-9
    )
    np.testing.assert_allclose(ours.coefs_[0], theirs.coefs_[0], atol=1e-9)
    assert np.array_equal(ours.predict(data[0]), theirs.predict(data[0]))
    assert ours.validation_scores_ == (theirs.validation_scores_ or [])


def test_the_holdout_makes_the_draws_of_train_test_split():
    for zeros, ones, share in np.ndindex(22, 22, 2):  # equal classes make the ties
        labels, share = np.repeat([0, 1], [zeros + 6, ones + 6]), (0.18, 0.5)[share]
        ours, theirs = np.random.RandomState(zeros), np.random.RandomState(zeros)
        rows = np.arange(len(labels))
        expected = train_test_split(rows, test_size=share, stratify=labels, random_state=theirs)
        assert all(map(np.array_equal, randomness.holdout(ours, labels, share), expected))
        assert ours.rand() == theirs.rand()


@given(st.integers(0, 1000), st.sampled_from(["relu", "tanh"]), st.sampled_from([1, 3]))
def test_gradients_with_dropout_match_finite_differences(seed, activation, outputs):
    rng, sizes = np.random.RandomState(seed), [2, 4, 3, outputs]
    weights = randomness.initial_weights(rng, sizes)[None]
    inputs = layers.with_ones(rng.randn(5, 2)).T[None]
    targets = np.eye(3)[rng.randint(3, size=5), :outputs].T[None]
    masks = [randomness.dropout_masks([rng], (units, 5), 0.3) for units in sizes[1:-1]]

    def loss(weights):
        matrices = layers.as_matrices(weights, sizes)
        return layers.log_losses(layers.forward(inputs, matrices, activation, masks)[1], targets)

    gradient, matrices = np.empty_like(weights), layers.as_matrices(weights, sizes)
    values, probabilities = layers.forward(inputs, matrices, activation, masks)
    gradients = layers.as_matrices(gradient, sizes)
    layers.backward(probabilities - targets, values, matrices, gradients, activation, masks)
    nudges = 1e-6 * np.eye(weights.size)
    slopes = (loss(weights + nudges) - loss(weights - nudges)) / 2e-6
    np.testing.assert_allclose(gradient[0], slopes, atol=1e-5)


def test_it_follows_scikit_learns_conventions():
    check_estimator(Network((8,), max_iter=30, learning_rate_init=0.05), on_skip=None)


@pytest.mark.parametrize("source", randomness.SOURCES)
def test_seeding_one_source_leaves_the_other_draws_alone(source):
    def draws(**seed):
        # With a tiny step the weights stay at their initial values.
        settings = NOISY | {"learning_rate_init": 1e-300, "max_iter": 2, "random_state": 0}
        state = Network(4, **settings, **seed).fit(*MOONS).state_
        positions = {name: state.streams[name].rand() for name in ("dropout", "noise", "shared")}
        return {"init": state.weights, "holdout": state.holdout, "order": state.order} | positions

    base, changed = draws(), draws(**{f"{source}_seed": 9})
    moved = {name for name in base if not np.array_equal(base[name], changed[name])}
    # Other rows held out means other rows to put in order; other orders skip the shared draws.
    assert moved == {"holdout": {"holdout", "order"}, "order": {"order", "shared"}}.get(
        source, {source}
    )


NETWORK = Network(6, max_iter=5, **NOISY)
RECIPES = {
    "stacked pipeline": (make_pipeline(StandardScaler(), NETWORK), (), 1),
    "stacked, one source": (make_pipeline(StandardScaler(), NETWORK), "dropout_seed", 1),
    "stacked function": (lambda s: Network(6, max_iter=5, random_state=0, init_seed=s), (), 1),
    "seeded step": (make_pipeline(StandardScaler(), PCA(3), NETWORK), (), 0),
    "global generator": (make_pipeline(SelectKBest(mutual_info_classif, k=3), NETWORK), (), 0),
    "settings follow the seed": (lambda s: Network(s + 1, max_iter=5, random_state=s), (), 0),
    "unseeded function": (lambda s: Network(6, max_iter=5), (), 0),
    "scikit-learn": (MLPClassifier(6, max_iter=5), (), 0),
}


@pytest.mark.parametrize("name", RECIPES)
def test_stacking_never_changes_a_result(split, name, monkeypatch):
    recipe, vary, expected_stacks = RECIPES[name]
    stacks, real = [], stack.fit_together
    monkeypatch.setattr(stack, "fit_together", lambda *a: stacks.append(real(*a)))
    together = sweep(recipe, split, range(4), vary=vary)
    assert len(stacks) == expected_stacks
    monkeypatch.setattr("seedlab.sweeping.estimators.plan_stacks", lambda *_: None)
    one_by_one = sweep(recipe, split, range(4), vary=vary)
    assert together.probabilities().equals(one_by_one.probabilities())
    assert together.table.equals(one_by_one.table)
    assert not together.seed_has_no_effect


def test_a_seed_does_not_depend_on_its_companions(split, runs, monkeypatch):
    monkeypatch.setattr(stack, "_NUMBERS_PER_STACK", 6000)
    monkeypatch.setattr(stack, "_NUMBERS_PER_THREAD", 1)
    others = sweep(seedlab.import_recipe(Network), split, [50, 7, 60, 61, 2], n_jobs=2)
    assert others.probabilities().loc[[2, 7]].equals(runs.probabilities().loc[[2, 7]])


def test_a_diverged_seed_fails_alone(split, runs, monkeypatch):
    real = randomness.initial_weights
    factors = iter([1, np.inf, 1])
    monkeypatch.setattr(randomness, "initial_weights", lambda *a: real(*a) * next(factors))
    mixed = sweep(seedlab.import_recipe(Network), split, range(3))
    assert mixed.table["status"].tolist() == ["ok", "failed", "ok"]
    assert mixed.probabilities().equals(runs.probabilities().loc[[0, 2]])


@pytest.mark.parametrize("solver", ["adam", "sgd"])
def test_training_resumes_exactly_from_a_checkpoint(tmp_path, solver):
    settings = NOISY | {"solver": solver, "random_state": 1, "order_seed": 2, "keep_epochs": True}
    Network(5, max_iter=3, **settings).fit(*WINE).save(tmp_path / "three.npz")
    resumed = Network.load(tmp_path / "three.npz").resume(*WINE, max_iter=8)
    straight = Network(5, max_iter=8, **settings).fit(*WINE)
    assert resumed.history_.equals(straight.history_)
    assert np.array_equal(resumed.predict_proba(WINE[0]), straight.predict_proba(WINE[0]))
    assert resumed.predict(WINE[0]).tolist() == straight.predict(WINE[0]).tolist()
    assert [path.name for path in tmp_path.iterdir()] == ["three.npz"]
    with pytest.raises(ValueError, match="not the rows it was trained on"):
        resumed.resume(WINE[0][::-1], WINE[1])


def test_a_pickle_is_refused_as_a_checkpoint(tmp_path):
    joblib.dump(Network(), tmp_path / "model.npz")
    with pytest.raises(ValueError, match=r"not written by Network\.save"):
        Network.load(tmp_path / "model.npz")


def test_learning_curves_pass_through_the_final_score(split, runs):
    recipe = seedlab.import_recipe(Network, keep_epochs=True)
    kept = sweep(recipe, split, range(3), keep_models=True)
    curves = seedlab.learning_curves(kept, split, on=["test"]).set_index(["seed", "epoch"])
    at_best = [
        curves.loc[(s, m[-1].best_epoch_), "test_log_loss"] for s, m in enumerate(kept.models)
    ]
    assert at_best == pytest.approx(runs.on("test").scores("log_loss")[:3].tolist())


def test_unsupported_parameters_are_errors():
    with pytest.raises(TypeError, match="warm_start"):
        Network(warm_start=True)
    for name, value in [("solver", "lbfgs"), ("activation", "logistic"), ("dropout", 1)]:
        with pytest.raises(ValueError, match=f"does not support {name}"):
            Network(**{name: value}).fit(*MOONS)


def test_a_version_1_checkpoint_still_resumes():
    table = pd.read_csv(ROOT / "data" / "two_moons.csv")
    X, y = table[["x1", "x2"]], table["moon"]
    stored = Network.load(ROOT / "tests" / "fixtures" / "checkpoint-version-1.npz")
    straight = Network(4, max_iter=6, dropout=0.1, random_state=1).fit(X, y)
    assert stored.resume(X, y, max_iter=6).loss_curve_ == pytest.approx(straight.loss_curve_)
