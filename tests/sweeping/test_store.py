import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import ExtraTreeClassifier

import seedlab
from helpers import ROOT, Unreliable
from seedlab import load_runs, sweep, sweep_function
from seedlab.sweeping.fitting import Job
from seedlab.sweeping.store import locked

TREE = ExtraTreeClassifier(max_depth=3)
Y = np.arange(20) % 2


@pytest.fixture(autouse=True)
def private_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


@pytest.fixture
def fitted(monkeypatch):
    """The seeds that get fitted. Seed 3 meets a Ctrl-C the first time."""
    seeds, real = [], Job.fit

    def fit(job, seed):
        seeds.append(seed)
        if seeds.count(3) == 1 and seed == 3:
            raise KeyboardInterrupt
        return real(job, seed)

    monkeypatch.setattr(Job, "fit", fit)
    return seeds


def assert_same(first, second):
    pd.testing.assert_frame_equal(first.table, second.table)
    assert (first.splits, first.recipe, first.remarks) == (
        second.splits,
        second.recipe,
        second.remarks,
    )
    for part, by_split in first.parts.items():
        for k, stored in by_split.items():
            other = second.parts[part][k]
            assert stored.names.equals(other.names)
            np.testing.assert_equal(stored.arrays, other.arrays)


def rescued_folder(caught):
    return re.search(r"load_runs\('(.*?)'\)", caught.value.__notes__[0])[1]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "recipe", [Unreliable(), seedlab.import_recipe(seedlab.Network, max_iter=19)]
)
def test_saved_runs_open_whole(tmp_path, split, recipe):
    splits = [split, seedlab.import_split(1)]
    runs = sweep(recipe, splits, range(4))
    runs.save(tmp_path / "saved")
    assert_same(runs, load_runs(tmp_path / "saved"))
    sweep(recipe, splits, [2, 3], store=tmp_path / "store")
    assert_same(runs, sweep(recipe, splits, range(4), store=tmp_path / "store"))
    assert_same(runs.on("test"), load_runs(tmp_path / "saved").on("test"))
    with pytest.raises(ValueError, match="already holds runs"):
        runs.save(tmp_path / "saved")


def test_the_same_call_resumes(tmp_path, split, fitted):
    with pytest.raises(KeyboardInterrupt):
        sweep(TREE, split, range(5), store=tmp_path, n_jobs=1)
    assert load_runs(tmp_path).table["seed"].tolist() == [0, 1, 2]
    resumed = sweep(TREE, split, range(5), store=tmp_path, n_jobs=1)
    assert len(sweep(TREE, split, [4, 0], store=tmp_path)) == 2
    assert fitted == [0, 1, 2, 3, 3, 4]
    assert_same(resumed, sweep(TREE, split, range(5)))
    assert_same(resumed, load_runs(tmp_path))


def test_without_a_store_ctrl_c_says_where_the_runs_are(split, fitted):
    with pytest.raises(KeyboardInterrupt) as caught:
        sweep(TREE, split, range(5), n_jobs=1)
    assert len(load_runs(rescued_folder(caught))) == 3
    sweep(TREE, split, range(5), n_jobs=1, store=rescued_folder(caught))
    assert fitted == [0, 1, 2, 3, 3, 4]


def test_a_dead_worker_leaves_the_finished_runs(tmp_path):
    def train(seed):
        import time

        time.sleep(seed == 5)
        return os._exit(1) if seed == 5 else seed

    with pytest.raises(Exception, match="worker process") as caught:
        sweep_function(train, range(6), n_jobs=2)
    assert load_runs(rescued_folder(caught)).scores().tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("recipe", "split_seed", "named"),
    [
        (ExtraTreeClassifier(max_depth=4), 41027, "the recipe.max_depth"),
        (TREE, 1, "the data or its split"),
    ],
)
def test_another_recipe_or_other_data_is_refused(tmp_path, split, recipe, split_seed, named):
    sweep(TREE, split, [1], store=tmp_path)
    with pytest.raises(ValueError, match=f"These changed: {named}"):
        sweep(recipe, seedlab.import_split(split_seed), [1, 2], store=tmp_path)
    assert len(load_runs(tmp_path)) == 1


SCRIPT = """
import sys, functools, numpy as np, pandas as pd, seedlab
config, table, history = {"rate": 0.1}, pd.DataFrame({"x": [1, 2]}), []
def helper(x):
    return x + 1
class Base:
    @staticmethod
    def inherited():
        return 5
class Model(Base):
    @property
    def size(self):
        return cached()
@functools.cache
def cached():
    return 7
def train(seed):
    config["seed"] = seed + Model().size
    history.append(seed)
    with open("log.txt", "a") as log:
        print(seed, file=log)
    return helper(config["rate"] * seed) + table["x"].sum() + np.loadtxt("data.txt")
seedlab.sweep_function(train, range(N), store="runs")
"""


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("0.1", "0.2", "config.rate"),
        ('{"rate"', '{"new": 1, "rate"', "config.new"),
        ("return 5", "return 6", "the code of inherited"),
        ("return 7", "return 8", "the code of cached"),
        ("[1, 2]", "[1, 3]", "table"),
        ("x + 1", "x + 2", "the code of helper"),
        ("import sys", "open('data.txt', 'w').write('2')\nimport sys", "the file data.txt"),
    ],
)
def test_a_function_is_known_by_its_code_and_data(tmp_path, monkeypatch, old, new, named):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data.txt").write_text("1")
    for n in (2, 3):
        exec(SCRIPT, {"N": n, "__name__": "__main__"})
    assert (tmp_path / "log.txt").read_text().split() == ["0", "1", "2"]
    with pytest.raises(ValueError, match=f"These changed: {named}\\."):
        exec(SCRIPT.replace(old, new), {"N": 4, "__name__": "__main__"})


@pytest.mark.parametrize(
    "path", ['FOLDER / "x.txt"', 'f"{FOLDER}/x.txt"', 'os.path.join("inputs", "x.txt")']
)
def test_a_file_named_in_two_pieces_is_known(tmp_path, monkeypatch, path):
    monkeypatch.chdir(tmp_path)
    names = {"FOLDER": Path("inputs"), "os": os, "np": np, "__name__": "__main__"}
    train = eval(f"lambda seed: float(np.loadtxt({path}))", names)
    Path("inputs").mkdir()
    Path("inputs/x.txt").write_text("1")
    sweep_function(train, [0], store="runs")
    assert len(sweep_function(train, [0, 1], store="runs")) == 2
    Path("inputs/x.txt").write_text("2")
    with pytest.raises(ValueError, match=r"These changed: the file inputs.x\.txt\."):
        sweep_function(train, [0, 1, 2], store="runs")


def test_a_killed_script_carries_on_in_a_new_process(tmp_path):
    (tmp_path / "data.txt").write_text("1")
    kill = "    import os; seed == int(os.environ['DIE']) and os._exit(9)\n    history"
    (tmp_path / "run.py").write_text(
        SCRIPT.replace("range(N)", "range(4)").replace("    history", kill)
    )
    for die, status in [("2", 9), ("-1", 0)]:
        done = subprocess.run(
            [sys.executable, "run.py"], cwd=tmp_path, env=os.environ | {"DIE": die}
        )
        assert done.returncode == status
    assert (tmp_path / "log.txt").read_text().split() == ["0", "1", "2", "3"]


def test_a_functions_predictions_resume_with_their_scores(tmp_path):
    def train(seed):
        return {"predictions": np.random.rand(20) / seed**seed / bool(seed), "minutes": 1 / seed}

    sweep_function(train, [0, 1], y=Y, store=tmp_path)
    resumed = sweep_function(train, range(4), y=Y, store=tmp_path)
    assert list(resumed.metrics) == ["balanced_accuracy", "log_loss", "minutes"]
    assert_same(resumed, sweep_function(train, range(4), y=Y))
    assert_same(resumed, sweep_function(train, range(4), y=Y, store=tmp_path))


def test_pytorch_objects_count_as_settings(tmp_path):
    torch = pytest.importorskip("torch", reason="PyTorch is not installed")
    Tensor, edges = torch.Tensor, torch.eye(2).to_sparse()

    def sweep_with(loss, kind):
        def train(seed):
            return loss(Tensor([[1, seed]]).to(kind), edges.to_dense()[:1].to(kind)).item()

        return sweep_function(train, [1], store=tmp_path)

    for _ in range(2):
        sweep_with(torch.nn.CrossEntropyLoss(), torch.float32)
    with pytest.raises(ValueError, match=r"changed: kind, loss\.label_smoothing\."):
        sweep_with(torch.nn.CrossEntropyLoss(label_smoothing=0.1), torch.float64)


def test_resuming_may_add_a_metric_but_not_turn_the_selection_round(tmp_path):
    def train(seed):
        return [{"fit": k, "predictions": Y if k else 1 - Y} for k in (0, 1)]

    options = {"y": Y, "select": "fit", "store": tmp_path}
    sweep_function(train, [1], metrics="accuracy", higher_is_better=True, **options)
    runs = sweep_function(train, [1, 2], metrics="f1", higher_is_better=True, **options)
    assert runs.table[["f1", "accuracy"]].to_numpy().tolist() == [[1, 1]] * 2
    with pytest.raises(ValueError, match="higher_is_better"):
        sweep_function(train, [3], higher_is_better=False, **options)


def test_a_store_in_use_is_refused(tmp_path, split):
    with locked(tmp_path), pytest.raises(ValueError, match="is in use"):
        sweep(TREE, split, [1], store=tmp_path)


def test_a_version_1_store_still_opens(tmp_path):
    folder = shutil.copytree(ROOT / "tests" / "fixtures" / "runs-version-1", tmp_path / "runs")
    runs = load_runs(folder)
    assert runs.table["status"].tolist() == ["ok", "failed", "failed", "ok"]
    expected = np.random.default_rng(3).dirichlet([1, 1], 6)[:, 1]
    assert runs.on("test").probabilities().loc[3].tolist() == expected.tolist()
    (file,) = folder.glob("*.npz")
    file.write_bytes(file.read_bytes()[:-40])
    with pytest.raises(ValueError, match="is damaged"):
        load_runs(folder)


def test_a_run_is_saved_while_an_earlier_one_goes_on(tmp_path):
    def train(seed):
        import time

        for _ in range(600 if seed == 0 else 0):
            if len(list(tmp_path.glob("runs-*.npz"))) == 3:
                return 1.0
            time.sleep(0.05)
        return 0.0

    runs = sweep_function(train, range(4), n_jobs=2, store=tmp_path)
    assert runs.scores().to_dict() == {0: 1, 1: 0, 2: 0, 3: 0}
    assert_same(runs, load_runs(tmp_path))
