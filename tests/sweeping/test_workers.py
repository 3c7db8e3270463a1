import os
import subprocess
import sys
import time

import psutil
import pytest
import sklearn
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import ExtraTreeClassifier

import seedlab
from helpers import Torched


@pytest.mark.parametrize("model", [ExtraTreeClassifier(), seedlab.Network(4, max_iter=3)])
def test_workers_get_scikit_learns_settings(split, model):
    by_name = make_column_transformer(("passthrough", ["parse_error_pct"]))
    recipe = make_pipeline(StandardScaler(), by_name, model)
    with sklearn.config_context(transform_output="pandas"):
        here, there = (seedlab.sweep(recipe, split, range(4), n_jobs=n) for n in (1, 2))
    assert there.failed == 0
    assert there.table.equals(here.table)


def test_pytorchs_generator_follows_the_seed_and_is_restored(split):
    torch = pytest.importorskip("torch", reason="PyTorch is not installed")
    expected = [torch.rand(1, generator=torch.Generator().manual_seed(s)).item() for s in (1, 2)]
    before = torch.get_rng_state()
    for n_jobs in (1, 2):
        runs = seedlab.sweep(Torched(), split, [1, 2], n_jobs=n_jobs)
        assert runs.labels().iloc[:, 0].tolist() == expected
    assert torch.equal(torch.get_rng_state(), before)


def test_workers_end_when_their_parent_is_killed(tmp_path):
    script = (
        "import os, time, seedlab\n"
        "train = lambda seed: open(str(os.getpid()), 'w') and time.sleep(90)\n"
        "seedlab.sweep_function(train, [1, 2], n_jobs=2)"
    )
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path) as parent:
        while len(os.listdir(tmp_path)) < 2 and parent.poll() is None:
            time.sleep(0.05)
        workers = [psutil.Process(int(name)) for name in os.listdir(tmp_path)]
        parent.kill()
    assert len(workers) == 2
    for _ in range(300):
        workers = [w for w in workers if w.is_running() and w.status() != psutil.STATUS_ZOMBIE]
        time.sleep(0.1 * bool(workers))
    assert not workers
