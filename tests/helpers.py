import json
import shutil
import threading
from contextlib import contextmanager
from functools import partial, reduce
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

import seedlab

ROOT = Path(__file__).parents[1]
needs_bubblewrap = pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is absent")


def scores(values, name="accuracy"):
    """Runs from a list of scores, with seeds 0, 1, 2 and so on."""
    return seedlab.Runs.from_frame({"seed": range(len(values)), name: values}, metrics=name)


class Unreliable(ClassifierMixin, BaseEstimator):
    """Guesses at random. Seed 1 raises, and seed 2 diverges."""

    def __init__(self, random_state=None):
        self.random_state = random_state

    def fit(self, X, y):
        if self.random_state == 1:
            raise RuntimeError("out of luck")
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, X):
        guesses = np.random.default_rng(self.random_state).dirichlet([1, 1], len(X))
        return guesses * (np.nan if self.random_state == 2 else 1)

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


class Torched(RegressorMixin, BaseEstimator):
    def fit(self, X, y):
        import torch

        self.level_ = torch.rand(1).item()
        return self

    def predict(self, X):
        return np.full(len(X), self.level_)


def capsule_file(folder, changes, name="two-moons"):
    """A shipped capsule with some fields, given as "section.key", set to other values."""
    capsule = json.loads((ROOT / "data" / "capsules" / f"{name}.json").read_bytes())
    for path, value in changes.items():
        *sections, key = path.split(".")
        reduce(dict.get, sections, capsule)[key] = value
    (folder / "capsule.json").write_text(json.dumps(capsule))
    return folder / "capsule.json"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serving(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()
