import pickle
import random
import signal
import threading
from contextlib import suppress
from functools import partial

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier, StackingClassifier, VotingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import SelectKBest, mutual_info_classif
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.metrics import balanced_accuracy_score, log_loss, make_scorer
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV, KFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import seedlab
from helpers import Unreliable
from seedlab import sweep
from seedlab.sweeping import scheduling
from seedlab.sweeping.fitting import Job
from seedlab.sweeping.stacking import plan_stacks

TREE = DecisionTreeClassifier(max_features=2, max_depth=4)
HIDDEN_SEEDS = {
    "splitter": GridSearchCV(
        KNeighborsClassifier(), {"n_neighbors": [9, 11, 13, 15]}, cv=KFold(2, shuffle=True)
    ),
    "grid": GridSearchCV(
        Pipeline([("model", DummyClassifier())]),
        {"model": [clone(TREE).set_params(random_state=0)]},
        cv=2,
    ),
    "global generator": make_pipeline(SelectKBest(mutual_info_classif, k=3), GaussianNB()),
    "shared state": SGDClassifier(loss="modified_huber", random_state=np.random.RandomState(0)),
}


def test_the_course_recipe_equals_the_plain_loop(split):
    runs = sweep(seedlab.import_recipe(), split, [3, 7, 11])
    for row in runs.table.itertuples():
        model = seedlab.import_recipe(random_state=row.seed).fit(split.train.X, split.train.y)
        X, y = split.validation.X, split.validation.y
        assert np.array_equal(runs.probabilities().loc[row.seed], model.predict_proba(X)[:, 1])
        assert row.balanced_accuracy == balanced_accuracy_score(y, model.predict(X))
        assert row.log_loss == log_loss(y, model.predict_proba(X))
        assert row.epochs == model[-1].n_iter_


@pytest.mark.parametrize("name", HIDDEN_SEEDS)
def test_hidden_randomness_follows_the_seed_serial_or_parallel(split, name):
    first, again, parallel = (
        sweep(HIDDEN_SEEDS[name], split, range(4), n_jobs=n) for n in (1, 1, 2)
    )
    assert first.probabilities().equals(again.probabilities())
    assert first.probabilities().equals(parallel.probabilities())
    assert not first.seed_has_no_effect


def test_threads_cannot_mix_up_the_global_generator(split):
    recipe = HIDDEN_SEEDS["global generator"]
    with joblib.parallel_config(backend="threading", n_jobs=2):
        threaded = sweep(recipe, split, range(4))
    assert threaded.table.equals(sweep(recipe, split, range(4)).table)


def test_moving_to_workers_in_mid_sweep_changes_nothing(split, monkeypatch):
    expected = sweep(TREE, split, range(6), n_jobs=1)
    clock = iter(range(0, 1000, 10))
    monkeypatch.setattr(scheduling, "perf_counter", lambda: next(clock))
    assert sweep(TREE, split, range(6)).table.equals(expected.table)
    assert next(clock) == 20  # only the first fit was timed here


def test_workers_start_during_a_slow_first_task(monkeypatch):
    handed_over = threading.Event()

    def hand_over(tasks, cores):
        handed_over.set()
        return iter([task() for task in tasks])

    monkeypatch.setattr(scheduling, "_hand_over", hand_over)
    monkeypatch.setattr(scheduling, "_WORTH_PROCESSES", 0.01)
    monkeypatch.setattr(joblib, "cpu_count", lambda: 2)
    tasks = [partial(handed_over.wait, 10), *(partial(pow, k, 2) for k in range(5))]
    assert list(scheduling.run_tasks(tasks, None)) == [True, 0, 1, 4, 9, 16]


@pytest.mark.parametrize("per_thread", [1, 10**9], ids=["threads", "processes"])
def test_stacks_give_the_same_runs_in_workers(split, runs, monkeypatch, per_thread):
    monkeypatch.setattr("seedlab.network.stack._NUMBERS_PER_THREAD", per_thread)
    monkeypatch.setattr("seedlab.network.stack._NUMBERS_PER_STACK", 12_000)
    again = sweep(
        seedlab.import_recipe(seedlab.Network), split, range(12), keep_models=True, n_jobs=2
    )
    assert again.probabilities().equals(runs.probabilities())
    assert (
        again.models[5].predict(split.test.X).tolist() == runs.on("test").labels().loc[5].tolist()
    )


@pytest.mark.parametrize(
    ("layers", "n_seeds", "workers", "sizes", "in_threads"),
    [
        ((24, 12), 12, 16, [12], False),
        ((24, 12), 200, 16, [100, 100], False),
        ((256, 128), 24, 2, [6] * 4, True),
        ((256, 128), 24, 16, [4] * 6, True),
        ((1024, 1024), 3, 16, [1] * 3, True),
    ],
)
def test_more_cores_do_not_make_stacks_too_small(
    split, layers, n_seeds, workers, sizes, in_threads
):
    recipe = seedlab.import_recipe(seedlab.Network, hidden_layer_sizes=layers)
    plan = plan_stacks(Job(recipe, split.train, {}, None), list(range(n_seeds)), workers)
    assert [len(task.args[0]) for task in plan.tasks] == sizes
    assert plan.repay_threads == in_threads


def test_the_callers_objects_and_generators_are_untouched(split):
    frozen = FrozenEstimator(clone(TREE).fit(split.train.X, split.train.y))
    arrays = seedlab.freeze_split(split.train.X.to_numpy(), split.train.y.to_numpy(), seed=1)
    recipes = [*HIDDEN_SEEDS.values(), frozen, make_pipeline(StandardScaler(copy=False), TREE)]

    def snapshot():
        state = [recipes, arrays.train.X, arrays.validation.X, np.random.get_state()]
        return joblib.hash(state), random.getstate()

    before = snapshot()
    for recipe in recipes:
        sweep(recipe, split if recipe is frozen else arrays, [1, 2])
    assert snapshot() == before


def test_sibling_estimators_get_seeds_of_their_own(split):
    voters = VotingClassifier([(name, TREE) for name in "abcde"])
    (model,) = sweep(voters, split, [3], keep_models=True).models
    assert len({tree.random_state for tree in model.estimators_}) == 5


@pytest.mark.parametrize("as_function", [False, True])
def test_a_fitted_warm_start_model_does_not_repeat_itself(split, as_function):
    forest = RandomForestClassifier(3, warm_start=True).fit(split.train.X, split.train.y)
    recipe = (lambda seed: forest.set_params(random_state=seed)) if as_function else forest
    assert sweep(recipe, split, [1, 2]).table.equals(
        sweep(RandomForestClassifier(3), split, [1, 2]).table
    )


def test_a_model_that_can_predict_only_once_fitted(split):
    assert sweep(StackingClassifier([("tree", TREE)], cv=2), split, [1, 2]).failed == 0


def test_an_ignored_seed_is_reported(split):
    runs = sweep(make_pipeline(StandardScaler(), LogisticRegression()), split, range(3))
    for result in (runs, seedlab.summarize(runs), seedlab.disagreement(runs)):
        assert "seed has no effect" in str(result)
    assert seedlab.summarize(runs)["ci_low"].isna().all()


def test_labels_come_from_predict_even_on_a_tie(split):
    runs = sweep(RandomForestClassifier(2), split, [1], keep_models=True)
    assert (runs.probabilities() == 0.5).any(axis=None)
    assert runs.labels().iloc[0].tolist() == runs.models[0].predict(split.validation.X).tolist()


def test_a_models_own_cutoff_decides_its_labels(split):
    runs = sweep(FixedThresholdClassifier(TREE, threshold=0.2), split, [1])
    assert runs.labels().equals((runs.probabilities() >= 0.2).astype(int))


def test_your_own_class_called_network_keeps_its_predict(split):
    class Network(DecisionTreeClassifier):
        def predict(self, X):
            return np.ones(len(X), int)

    assert sweep(Network(), split, [1]).labels().all(axis=None)


def test_a_class_missing_from_training_keeps_the_columns_aligned():
    X, y = load_iris(return_X_y=True)
    split = seedlab.freeze_split(X, np.array(["z", "m", "a"])[y], time=np.arange(150))
    runs = sweep(TREE, split, [1], keep_models=True)
    assert (runs.probabilities("a") == 0).all(axis=None)
    expected = runs.models[0].predict_proba(split.validation.X)[:, 0]
    assert runs.probabilities("m").iloc[0].tolist() == expected.tolist()


def test_text_features_and_a_model_without_probabilities():
    texts = [f"{word} item{k % 7}" for k in range(30) for word in ("good", "bad")]
    split = seedlab.freeze_split(texts, ["yes", "no"] * 30, seed=1)
    recipe = make_pipeline(CountVectorizer(), SGDClassifier())
    assert (sweep(recipe, split, [1, 2]).scores("accuracy") > 0.8).all()
    with pytest.raises(ValueError, match="log_loss needs probabilities"):
        sweep(recipe, split, [1, 2], metrics="log_loss")


def test_failed_runs_are_kept_and_counted(split):
    runs = sweep(Unreliable(), [split, seedlab.import_split(1)], range(5))
    assert runs.table["status"].tolist() == ["ok", "failed", "failed", "ok", "ok"] * 2
    assert "out of luck" in runs.table["error"][1]
    assert "diverged" in runs.table["error"][2]
    assert seedlab.summarize(runs).loc["log_loss", ["n", "failed"]].tolist() == [6, 4]
    assert (
        runs.on("test").table["log_loss"].isna().tolist() == [False, True, True, False, False] * 2
    )
    alone = sweep(Unreliable(), seedlab.import_split(1), [1, 4])
    chosen = runs.select(split=1, seeds=[1, 4])
    assert chosen.table.equals(alone.table)
    assert chosen.probabilities().equals(alone.probabilities())


def test_ctrl_c_inside_mlp_stops_the_sweep(split, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(MLPClassifier, "_update_no_improvement_count", interrupt)
    with pytest.raises(KeyboardInterrupt):
        sweep(seedlab.import_recipe(), split, [1, 2])


def test_ctrl_c_swallowed_silently_still_stops_the_sweep(split, monkeypatch):
    def fit(self, X, y):
        self.classes_ = np.unique(y)
        with suppress(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(Unreliable, "fit", fit)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            sweep(Unreliable(), split, [0])
    finally:
        signal.signal(signal.SIGINT, previous)


@pytest.mark.parametrize("model", [MLPClassifier, seedlab.Network])
def test_warnings_arrive_once_with_a_count(split, model):
    with pytest.warns(ConvergenceWarning, match="In 3 of 3 runs") as caught:
        sweep(seedlab.import_recipe(model, max_iter=19), split, range(3))
    assert len(caught) == 1


def test_a_long_sweep_shows_progress(split, monkeypatch, capsys):
    monkeypatch.setattr(scheduling, "_PATIENCE", 0)
    real = scheduling.tqdm
    monkeypatch.setattr(scheduling, "tqdm", lambda **options: real(**options, disable=False))
    sweep(TREE, split, range(3))
    assert "0/3" in capsys.readouterr().err


def test_models_are_kept_only_on_request(split):
    assert len(pickle.dumps(sweep(RandomForestClassifier(20), split, [1]))) < 50_000


def test_rescoring_the_test_rows_agrees_with_the_stored_predictions(runs, split):
    rescored = seedlab.rescore(runs, split.test.X, split.test.y)
    pd.testing.assert_frame_equal(rescored.table, runs.on("test").table)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"seeds": [3, 7, 7]}, "lists 7 twice"),
        ({"seeds": [1.5]}, "1.5 is not a seed"),
        ({"seeds": [-1]}, "-1 is not a seed"),
        ({"seeds": [True]}, "True is not a seed"),
        ({"seeds": 12}, "list them"),
        ({"seeds": []}, "is empty"),
        ({"seeds": range(10**9)}, "too many"),
        ({"metrics": ["acuracy"]}, "did you mean 'accuracy'"),
        ({"metrics": ["neg_log_loss"]}, "did you mean 'log_loss'"),
        ({"metrics": ["r2"]}, "does not apply to classification"),
        ({"metrics": ["accuracy", "accuracy"]}, "a name of its own"),
        ({"recipe": DecisionTreeClassifier}, "not a model"),
        ({"recipe": lambda seed: 0.9}, "not a model"),
        ({"recipe": DecisionTreeClassifier(max_depth=-1)}, "Every run failed.*max_depth"),
        ({"recipe": lambda: TREE}, "takes a seed"),
        ({"metrics": [make_scorer(log_loss)]}, "A scorer needs the model"),
        ({"split": "train"}, "freeze_split"),
        ({"split": [seedlab.import_split()] * 2}, "listed twice"),
        ({"vary": "init_seed"}, "no seed 'init_seed'"),
        ({"n_jobs": 0}, "number of workers"),
    ],
)
def test_bad_input_names_its_cause(split, arguments, message):
    with pytest.raises(ValueError, match=message):
        sweep(**{"recipe": TREE, "split": split, "seeds": [1, 2]} | arguments)
