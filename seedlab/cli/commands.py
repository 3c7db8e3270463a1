"""What each command does and prints. Each returns its exit status."""

import io
import json as json_format
from pathlib import Path
from typing import Any

import pandas as pd

import seedlab
from seedlab.cli.options import with_flags
from seedlab.reading.scores import shares_among_percentages
from seedlab.runs.runs import Runs
from seedlab.runs.wording import jsonable, listing, suggest

_COMPARISON_KEYS = (
    "metric", "higher_is_better", "difference", "interval", "p_value", "verdict", "reason", "over",
    "paired", "margin", "chance", "chance_interval", "ks_p_value", "brown_forsythe_p_value",
    "sentence",
)  # fmt: skip


def audit(seeds: list[str], metrics: list[str], **options: Any) -> int:
    if not all(seed.isdecimal() for seed in _split(seeds)):
        raise ValueError("--seeds takes how many seeds to use, or a list of whole numbers.")
    if numbers := [int(seed) for seed in _split(seeds)]:
        options["seeds"] = numbers if len(numbers) > 1 else numbers[0]
    result = seedlab.audit(metrics=_split(metrics), **options)
    print(with_flags(str(result)))
    return 0 if result.verification else 1


def summarize(
    scores: str, metric: str, by: list[str], pool: bool, json: bool, plot: str | None
) -> int:
    recipes = seedlab.read_recipes(scores, metric, by=by, pool=pool)
    summaries = {name: seedlab.summarize(runs) for name, runs in recipes.items()}
    if plot:
        _draw(plot, seedlab.plot_runs, recipes)
    if json:
        rows = {
            name: {"metric": metric, **s.to_dict("index")[metric], **s.attrs}
            for name, s in summaries.items()
        }
        _print_json(rows if by else rows[""])
    else:
        print("\n\n".join(f"{name}\n{summary}".strip("\n") for name, summary in summaries.items()))
    return 0


def compare(
    files: list[str],
    metric: str,
    by: list[str],
    pool: bool,
    json: bool,
    plot: str | None,
    baseline: str | None,
    candidate: str | None,
    better: str | None,
    **options: Any,
) -> int:
    if len(files) != (1 if by else 2):
        raise ValueError("Give two files, baseline first, or one file with --by.")
    if by:
        recipes = seedlab.read_recipes(files[0], metric, by=by, pool=pool)
        names = _two_of(recipes, baseline, candidate)
    else:
        names, recipes = (
            files,
            {name: _read(name, metric, pool) for name in files},
        )
    old, new = (recipes[name] for name in names)
    if shares_among_percentages(pd.concat([old.scores(), new.scores()]), metric).any():
        raise ValueError(
            "One recipe's scores look like shares and the other's like percentages; use one unit."
        )
    direction = None if better is None else better == "higher"
    result = seedlab.compare(old, new, metric, higher_is_better=direction, **options)
    if plot:
        _draw(plot, seedlab.plot_comparison, {"": result})
    if json:
        sides = {
            side: {"name": name, **row}
            for name, (side, row) in zip(names, result.table.to_dict("index").items(), strict=True)
        }
        _print_json({key: getattr(result, key) for key in _COMPARISON_KEYS} | sides)
    else:
        print(f"Baseline: {names[0]}. Candidate: {names[1]}.\n{result}")
    return 0


def validate(capsule: str, data: str | None) -> int:
    valid = seedlab.validate(capsule, data=data)
    print(f"Valid: {valid.fits} fits in two trials, within the ceiling of {valid.max_fits}.")
    return 0


def repeat(capsule: str, output: str, data: str | None) -> int:
    result = seedlab.repeat(capsule, output, data=data)
    if result:
        print(seedlab.summarize(seedlab.load_bundle(output)), end="\n\n")
        if criterion := json_format.loads((Path(output) / "findings.json").read_bytes())[
            "criterion"
        ]:
            print("The criterion is met." if criterion["met"] else "The criterion is NOT met.")
    print(f"{result}\nReport: {(Path(output) / 'report.html').as_posix()}")
    return 0 if result else 1


def verify(bundle: str, against: str | None, tolerance: float) -> int:
    result = (
        seedlab.compare_bundles(bundle, against, tolerance=tolerance)
        if against
        else seedlab.verify(bundle)
    )
    print(result)
    return 0 if result else 1


def _read(path: str, metric: str, pool: bool) -> Runs:
    bundle = Path(path).is_dir()
    return seedlab.load_bundle(path) if bundle else seedlab.read_scores(path, metric, pool=pool)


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


def _draw(path: str, plot: Any, results: dict[str, Any]) -> None:
    from matplotlib import style
    from matplotlib.figure import Figure

    from seedlab.plots.style import STYLE, words

    if len(results) > 12:
        raise ValueError(f"{len(results)} recipes are too many for one figure; leave out --plot.")
    with style.context(STYLE):
        figure = Figure(figsize=(6.4, 3.2 * len(results)))
        panels = figure.subplots(len(results), squeeze=False, sharey=True)[:, 0]
        for ax, (name, result) in zip(panels, results.items(), strict=True):
            plot(result, ax=ax).set_title(words(name))
        figure.savefig(image := io.BytesIO(), format=Path(path).suffix[1:] or "png", dpi=160)
    with open(path, "xb") as file:  # never over an existing file
        file.write(image.getvalue())


def _split(values: list[str]) -> list[str]:
    return [part for value in values for part in value.split(",") if part]


def _print_json(content: Any) -> None:
    print(json_format.dumps(jsonable(content), indent=2))
