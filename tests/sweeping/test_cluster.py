import os

import joblib
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectKBest, mutual_info_classif
from sklearn.pipeline import make_pipeline

import seedlab

distributed = pytest.importorskip("distributed", reason="needs the optional extra seedlab[dask]")


def test_a_dask_cluster_gives_the_same_runs(split):
    forest = make_pipeline(SelectKBest(mutual_info_classif, k=3), RandomForestClassifier(3))
    recipes = [forest, seedlab.import_recipe(seedlab.Network)]
    here = [seedlab.sweep(recipe, split, range(6)) for recipe in recipes]
    options = {"n_workers": 2, "threads_per_worker": 2, "host": "127.0.0.1"}
    with (
        distributed.LocalCluster(**options, dashboard_address=None) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):

        def tasks_run():
            return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

        for recipe, expected in zip(recipes, here, strict=True):
            before = tasks_run()
            there = seedlab.sweep(recipe, split, range(6))
            assert tasks_run() > before
            assert there.probabilities().equals(expected.probabilities())
        assert os.getpid() not in client.run(os.getpid).values()
