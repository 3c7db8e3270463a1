import copy
import json
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import log_loss
from sklearn.preprocessing import StandardScaler

import seedlab

from . import Wrong, attempted, expect

PREFIX = "network__"


def exercise_1(answer: Any, baseline: seedlab.Record) -> str:
    if not isinstance(answer, seedlab.Record):
        raise Wrong("Expected a record: what run or seedlab.record returns.")
    if (answer.recipe or {}).get(f"{PREFIX}alpha") != 0.2:
        raise Wrong("This record is not of a seedlab.Network with alpha set to 0.2.")
    changed = seedlab.diff_records(baseline, answer).table.index
    if others := set(changed) - {f"recipe: {PREFIX}alpha", *answer.environment}:
        raise Wrong(f"Change only alpha. These differ too: {', '.join(sorted(others))}.")
    if answer.change.strip() in ("", baseline.change, "no change described"):
        raise Wrong("The sweep is right. Now describe the change, for whoever reads the log.")
    return "One change, described, on the same rows and seeds."


def exercise_2(answer: Any, baseline: seedlab.Record) -> str:
    if not callable(answer):
        raise Wrong("Expected a function. Define it with def rebuild(record).")
    unseen = {"hidden_layer_sizes": [7], "activation": "tanh", "alpha": 0.5, "dropout": 0.25}
    recipe = (baseline.recipe or {}) | {PREFIX + name: value for name, value in unseen.items()}
    network = attempted(answer(replace(baseline, recipe=dict(recipe))))
    if not isinstance(network, seedlab.Network):
        raise Wrong("Return the seedlab.Network alone, with no pipeline around it.")
    built = network.get_params()
    if built.pop("random_state") is not None:
        raise Wrong("Leave random_state unset. The record holds only a remark there.")
    for name, value in built.items():
        if (list(value) if isinstance(value, tuple) else value) != recipe[PREFIX + name]:
            raise Wrong(
                f"The record has {name}={recipe[PREFIX + name]!r}, but your network has {value!r}. "
                "Read every setting from the record that your function is given."
            )
    return "The record alone is enough to rebuild the network."


def exercise_3(answer: Any, settings: dict[str, Any]) -> str:
    unbroken, complete, poor = _cancer_losses(json.dumps(settings))
    expect(
        answer,
        [unbroken, complete, poor],
        "Check the split, the scaler, the seeds, and that the poor checkpoint loses both states.",
        ([unbroken] * 3, "The third equals the unbroken run. Wipe both states before you resume."),
        ([unbroken, poor, poor], "The second is for both states lost. Load a copy for each run."),
        ([unbroken, poor, complete], "The numbers are right. Put the complete checkpoint second."),
    )
    return "All three match. Now compare your claim with the one in the solution."


@cache
def _cancer_losses(settings: str) -> NDArray:
    X, y = load_breast_cancer(return_X_y=True)
    split = seedlab.freeze_split(X, y, seed=0, sizes=(0.6, 0.2, 0.2))
    scaler = StandardScaler().fit(split.train.X)
    rows = scaler.transform(split.train.X), split.train.y
    judged = scaler.transform(split.validation.X)
    steady = json.loads(settings) | {"early_stopping": False, "n_iter_no_change": 40}
    losses = []
    for seed in range(8):
        unbroken, complete = (
            seedlab.Network(**steady | {"max_iter": epochs}, random_state=seed).fit(*rows)
            for epochs in (40, 20)
        )
        poor = copy.deepcopy(complete)
        poor.state_.moments[:] = 0
        poor.state_.streams["shared"] = np.random.RandomState(seed)
        models = [unbroken, complete.resume(*rows, max_iter=40), poor.resume(*rows, max_iter=40)]
        losses.append([log_loss(split.validation.y, m.predict_proba(judged)) for m in models])
    return np.mean(losses, axis=0)
