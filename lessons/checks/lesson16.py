from dataclasses import replace
from typing import Any

import seedlab

from . import Wrong, attempted, exercise

PREFIX = "network__"


@exercise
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


@exercise
def exercise_2(answer: Any, settings: dict[str, Any]) -> str:
    if not isinstance(answer, list | set | tuple) or not all(isinstance(n, str) for n in answer):
        raise Wrong("Expected a list of names.")
    every = set(seedlab.Network().get_params())
    if unknown := set(answer) - every:
        raise Wrong(f"{min(unknown)!r} is not a name in seedlab.Network().get_params().")
    if mentioned := set(answer) & set(settings):
        raise Wrong(f"settings does mention {min(mentioned)!r}. Keep only the names that it lacks.")
    if missing := every - set(settings) - set(answer):
        raise Wrong(f"Some are missing, such as {min(missing)!r}.")
    return "Each of those takes whatever value the library gives it."


@exercise
def exercise_3(answer: Any, baseline: seedlab.Record) -> str:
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
