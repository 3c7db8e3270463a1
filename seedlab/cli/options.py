"""Every command's options."""

import argparse
from typing import Any

_SEVERAL: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
_SWITCH: dict[str, Any] = {"action": "store_true"}
_COLUMN: dict[str, Any] = {"metavar": "COLUMN"}
_NUMBER: dict[str, Any] = {"type": float, "metavar": "X"}


class _Condition(argparse.Action):
    def __call__(self, parser: Any, found: Any, text: Any, flag: str | None = None) -> None:
        column, equals, value = text.partition("=")
        if not equals:
            parser.error(f"{flag} takes COLUMN=VALUE")
        found.where = (found.where or {}) | {column: value}


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="seedlab",
        description="Audit a model over seeds, compare scores, and write checkable evidence.",
        epilog="Exit status: 0 on success, 1 when a verification or a gate fails, 2 on bad input, "
        "3 when a gate is undecided.",
    )
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, purpose, add_options in [
        ("audit", "Sweep seeds of a ready model on your table.", _audit),
        ("summarize", "Summarise a file of per-run scores.", _summarize),
        ("compare", "Say whether a candidate's scores beat a baseline's.", _compare),
        ("gate", "Pass a candidate only if it is shown to be no worse.", _gate),
        ("table", "Write methods × data sets as a table for a paper.", _table),
        ("validate", "Check a capsule and its data without training.", _validate),
        ("repeat", "Run a capsule twice and write its bundle.", _repeat),
        ("verify", "Check a bundle's files and recompute its numbers.", _verify),
    ]:
        add_options(commands.add_parser(name, help=purpose, description=purpose).add_argument)
    return top


def _audit(add: Any) -> None:
    add("data", help="a CSV or .xlsx file with a row per example")
    add("--target", required=True, **_COLUMN, help="the column to predict")
    models = ["forest", "network", "boosting", "linear"]
    add("--model", choices=models, default="forest", help="default: forest")
    add("--seeds", **_SEVERAL, metavar="N", help="how many seeds (default: 10), or a list of them")
    add("--metrics", **_SEVERAL, metavar="NAME", help="by scikit-learn's names")
    add("--task", choices=["classification", "regression"], help="default: from the target")
    add("--id", **_COLUMN, help="name the rows by this column, in the report too")
    add("--group", **_COLUMN, help="keep rows that share this value together")
    add("--group-cut", metavar="TEXT", help="the group ends at the last TEXT in that value")
    add("--time", **_COLUMN, help="train on the earliest rows")
    add("--drop", **_SEVERAL, **_COLUMN, help="columns to leave out")
    add("--numbers", **_SEVERAL, **_COLUMN, help="use as numbers, whatever they look like")
    add("--categories", **_SEVERAL, **_COLUMN, help="use as categories, whatever they look like")
    add("--splits", type=int, default=1, metavar="N", help="repeat on N splits")
    add("--test", **_SWITCH, help="score the test rows; do this once, last")
    _spellings(add)
    _output(add)


def _summarize(add: Any) -> None:
    add("scores", help="a CSV, .xlsx or JSON Lines file with a row per run, or a folder of runs")
    _reading(add)
    _by_and_json(add)
    _plot(add)


def _compare(add: Any) -> None:
    _two_recipes(add, margin_required=False)
    add("--looks", nargs="+", type=int, metavar="N", help="the numbers of runs at which you look")
    _plot(add)


def _gate(add: Any) -> None:
    _two_recipes(add, margin_required=True)


def _table(add: Any) -> None:
    add("scores", help="a CSV, .xlsx or JSON Lines file with a row per run")
    add("--method", required=True, **_COLUMN, help="the column that names the method")
    add("--dataset", **_COLUMN, help="the column that names the data set")
    add("--format", choices=["markdown", "latex"], default="markdown", help="default: markdown")
    _reading(add)
    _better(add)


def _validate(add: Any) -> None:
    add("capsule", help="a JSON file that declares an experiment")
    add("--data", metavar="FILE", help="where the data is, if it has moved")


def _repeat(add: Any) -> None:
    _validate(add)
    _output(add)


def _verify(add: Any) -> None:
    add("bundle", help="a folder that audit or repeat wrote")
    add("--against", metavar="DIR", help="also compare it with a rerun")
    add("--tolerance", **_NUMBER, default=1e-6, help="default: 1e-6")


def _two_recipes(add: Any, margin_required: bool) -> None:
    add("files", nargs="+", metavar="FILE", help="baseline and candidate, or one file with both")
    _reading(add, metric_required=False)
    _by_and_json(add)
    add("--baseline", metavar="NAME", help="its name under --by, or else its column")
    add("--candidate", metavar="NAME", help="its name under --by, or else its column")
    add("--paired", **_SWITCH, help="runs with the same seed belong together")
    add("--margin", **_NUMBER, required=margin_required, help="a difference too small to matter")
    add("--over", metavar="SCOPE", help="'seeds', for these very rows (default: the widest)")
    _better(add)


def _reading(add: Any, metric_required: bool = True) -> None:
    add("--metric", required=metric_required, **_COLUMN, help="the column of scores")
    add("--row", **_COLUMN, help="for a score per question: the column that identifies it")
    add("--group", **_COLUMN, help="with --row: questions that share this value belong together")
    add("--where", action=_Condition, metavar="COLUMN=VALUE", help="use only these rows")
    add("--pool", **_SWITCH, help="each row is a run of one recipe, though a column varies")
    add("--holdout-ratio", **_NUMBER, help="for folds: scored rows per training row")
    _spellings(add)


def _by_and_json(add: Any) -> None:
    add("--by", action="append", default=[], **_COLUMN, help="the column that names the recipe")
    add("--json", **_SWITCH, help="print JSON, for scripts")


def _better(add: Any) -> None:
    add("--better", choices=["higher", "lower"], help="if the metric's name does not say")


def _spellings(add: Any) -> None:
    add("--spellings", choices=["same", "different"], help="are labels such as CO and Co one?")


def _plot(add: Any) -> None:
    add("--plot", metavar="FILE.png", help="also draw the runs, into a new file")


def _output(add: Any) -> None:
    add("--output", required=True, metavar="DIR", help="a new folder for the bundle")
