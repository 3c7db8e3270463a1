"""The commands that read scores. Each returns its exit status."""

from pathlib import Path
from typing import Any

import pandas as pd

import seedlab
from seedlab.cli.output import draw, show, show_json
from seedlab.reading.run_rows import shares_among_percentages
from seedlab.reading.scores import read_by_key
from seedlab.runs.runs import Runs
from seedlab.runs.saving import saved_files
from seedlab.runs.wording import listing, suggest

_COMPARISON_KEYS = (
    "metric", "higher_is_better", "difference", "interval", "p_value", "verdict", "reason", "over",
    "paired", "margin", "chance", "chance_interval", "ks_p_value", "brown_forsythe_p_value", "stop",
    "next_look", "remarks", "sentence",
)  # fmt: skip
_GATE_STATUS = {"pass": 0, "fail": 1, "undecided": 3}
_DIRECTIONS = {"higher": True, "lower": False, None: None}


def summarize(
    scores: str,
    metric: str,
    holdout_ratio: float | None,
    json: bool,
    plot: str | None,
    **reading: Any,
) -> int:
    if Path(scores).is_dir():
        recipes = {"": _open_folder(scores)}
    else:
        recipes = seedlab.read_recipes(scores, metric, **reading)
    summaries = {}
    for name, runs in recipes.items():
        summaries[name] = seedlab.summarize(runs, holdout_ratio=holdout_ratio).loc[
            [runs.metric(metric).name]
        ]
    if plot:
        draw(plot, lambda runs, ax: seedlab.plot_runs(runs, metric, ax=ax), recipes)
    if json:
        rows = {
            n: {"metric": metric, **s.to_dict("index")[metric], **s.attrs}
            for n, s in summaries.items()
        }
        show_json(rows if reading["by"] else rows[""])
    else:
        show("\n\n".join(f"{name}\n{summary}".strip("\n") for name, summary in summaries.items()))
    return 0


def compare(json: bool, plot: str | None, looks: list[int] | None, **options: Any) -> int:
    names, arguments = _two_recipes(**options)
    result = seedlab.compare(**arguments, looks=looks)
    if plot:
        draw(plot, seedlab.plot_comparison, {"": result})
    if json:
        show_json(_as_json(result, names))
    else:
        show(f"Baseline: {names[0]}. Candidate: {names[1]}.\n{result}")
    return 0


def gate(json: bool, **options: Any) -> int:
    names, arguments = _two_recipes(**options)
    result = seedlab.gate(**arguments)
    if json:
        found = {
            key: getattr(result, key) for key in ("verdict", "reason", "more_runs", "sentence")
        }
        show_json(found | {"comparison": result.comparison and _as_json(result.comparison, names)})
    else:
        show(f"Baseline: {names[0]}. Candidate: {names[1]}.\n{result}")
    return _GATE_STATUS[result.verdict]


def table(
    scores: str,
    metric: str,
    method: str,
    dataset: str | None,
    format: str,
    better: str | None,
    holdout_ratio: float | None,
    **reading: Any,
) -> int:
    by = [method, dataset] if dataset else [method]
    found = read_by_key(scores, metric, by, one_account=True, **reading)
    cells = {(key[0], key[1] if dataset else metric): runs for key, runs in found.items()}
    result = seedlab.results_table(
        cells, metric, higher_is_better=_DIRECTIONS[better], holdout_ratio=holdout_ratio
    )
    print(result.to_latex() if format == "latex" else result.to_markdown())
    show("\n".join(map(str, result.remarks)), aside=True)
    return 0


def _two_recipes(
    files: list[str],
    metric: str | None,
    baseline: str | None,
    candidate: str | None,
    better: str | None,
    paired: bool,
    margin: float | None,
    over: str | None,
    holdout_ratio: float | None,
    **reading: Any,
) -> tuple[list[str], dict[str, Any]]:
    """The two recipes' names, and the arguments that compare and gate share."""
    if len(files) == 1 and baseline and candidate and not reading["by"]:
        names, metric = [baseline, candidate], metric or "score"
        recipes = seedlab.read_recipes(files[0], metric, columns=names, **reading)
    elif len(files) != (1 if reading["by"] else 2):
        raise ValueError(
            "Give two files, baseline first. Or give one, with --by for the column that names the "
            "recipe, or with --baseline and --candidate for a column per recipe."
        )
    elif metric is None:
        raise ValueError("Name the column of scores with --metric.")
    elif reading["by"]:
        recipes = seedlab.read_recipes(files[0], metric, **reading)
        names = _two_of(recipes, baseline, candidate)
    else:
        names, recipes = files, {}
        for name in files:
            is_folder = Path(name).is_dir()
            recipes[name] = (
                _open_folder(name)
                if is_folder
                else seedlab.read_recipes(name, metric, **reading)[""]
            )
    old, new = recipes[names[0]], recipes[names[1]]
    if shares_among_percentages(
        pd.Series([*old.values(metric), *new.values(metric)]), metric
    ).any():
        raise ValueError(
            "One recipe's scores look like shares and the other's like percentages; use one unit."
        )
    return names, {
        "baseline": old,
        "candidate": new,
        "metric": metric,
        "higher_is_better": _DIRECTIONS[better],
        "paired": paired,
        "margin": margin,
        "over": over,
        "holdout_ratio": holdout_ratio,
    }


def _open_folder(folder: str) -> Runs:
    return seedlab.load_runs(folder) if saved_files(Path(folder)) else seedlab.load_bundle(folder)


def _two_of(recipes: dict[str, Runs], baseline: str | None, candidate: str | None) -> list[str]:
    for name in (baseline, candidate):
        if name is not None and name not in recipes:
            raise ValueError(f"No recipe is called {name!r}; {suggest(name, recipes)}")
    rest = [name for name in recipes if name not in (baseline, candidate)]
    rest.sort(key=lambda name: name.casefold() != "baseline")
    unnamed = [baseline, candidate].count(None)
    if unnamed and len(rest) != unnamed:
        raise ValueError(
            f"A comparison needs two recipes, and the file has {listing(list(recipes))}; "
            "choose with --baseline and --candidate."
        )
    return [rest.pop(0) if name is None else name for name in (baseline, candidate)]


def _as_json(result: Any, names: list[str]) -> dict[str, Any]:
    found = {key: getattr(result, key) for key in _COMPARISON_KEYS}
    found["remarks"] = list(map(str, result.remarks))
    for name, (side, row) in zip(names, result.table.to_dict("index").items(), strict=True):
        found[side] = {"name": name, **row}
    return found
