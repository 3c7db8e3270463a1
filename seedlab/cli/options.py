"""Every command's options."""

import argparse
import re

FLAGS = {
    "by": "--by",
    "categories": "--categories",
    "data": "--data",
    "group": "--group",
    "group_cut": "--group-cut",
    "higher_is_better": "--better",
    "holdout_ratio": "--holdout-ratio",
    "pool=True": "--pool",
    "stratify=False": "--task regression",
    "time": "--time",
}


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="seedlab",
        description="Audit a model over seeds, compare scores, and write checkable evidence.",
        epilog="Exit status: 0 on success, 1 when a verification fails, 2 on bad input.",
    )
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=purpose, description=purpose)

    def several(where: argparse.ArgumentParser, flag: str, what: str, purpose: str) -> None:
        where.add_argument(flag, nargs="+", action="extend", default=[], metavar=what, help=purpose)

    audit = command("audit", "Sweep seeds of a ready model on your table.")
    audit.add_argument("data", help="a CSV or .xlsx file with a row per example")
    audit.add_argument("--target", required=True, metavar="COLUMN", help="the column to predict")
    audit.add_argument(
        "--model",
        choices=["forest", "network", "boosting", "linear"],
        default="forest",
        help="default: forest",
    )
    several(audit, "--seeds", "N", "how many seeds (default: 10), or a list of them")
    several(audit, "--metrics", "NAME", "by scikit-learn's names")
    audit.add_argument(
        "--task", choices=["classification", "regression"], help="default: from the target"
    )
    audit.add_argument("--group", metavar="COLUMN", help="keep rows that share this value together")
    audit.add_argument(
        "--group-cut", metavar="TEXT", help="the group ends at the last TEXT in that value"
    )
    audit.add_argument("--time", metavar="COLUMN", help="train on the earliest rows")
    several(audit, "--numbers", "COLUMN", "columns to use as numbers, whatever they look like")
    several(audit, "--drop", "COLUMN", "columns to leave out")
    several(
        audit, "--categories", "COLUMN", "columns to use as categories, whatever they look like"
    )
    audit.add_argument("--splits", type=int, default=1, metavar="N", help="repeat on N splits")
    audit.add_argument(
        "--test", action="store_true", help="score the test rows; do this once, last"
    )

    summarize = command("summarize", "Summarise a file of per-run scores.")
    summarize.add_argument("scores", help="a CSV or .xlsx file with a row per run")
    compare = command("compare", "Say whether a candidate's scores beat a baseline's.")
    compare.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="baseline and candidate (files or bundles), or one file with --by",
    )
    for each in (summarize, compare):
        each.add_argument("--metric", required=True, metavar="COLUMN", help="the column of scores")
        each.add_argument(
            "--by",
            action="append",
            default=[],
            metavar="COLUMN",
            help="the column that names the recipe",
        )
        each.add_argument(
            "--pool", action="store_true", help="the rows are one recipe, though a column varies"
        )
        each.add_argument("--json", action="store_true", help="print JSON, for scripts")
        each.add_argument("--plot", metavar="FILE.png", help="also draw the runs, into a new file")
    compare.add_argument(
        "--baseline", metavar="NAME", help="with --by (default: the one called so, or the first)"
    )
    compare.add_argument(
        "--candidate", metavar="NAME", help="with --by, if there are more than two"
    )
    compare.add_argument(
        "--paired", action="store_true", help="runs with the same seed belong together"
    )
    compare.add_argument(
        "--margin", type=float, metavar="X", help="the largest difference too small to matter"
    )
    compare.add_argument(
        "--better", choices=["higher", "lower"], help="if the metric's name does not say"
    )
    compare.add_argument(
        "--holdout-ratio", type=float, metavar="X", help="for folds: scored rows per training row"
    )

    validate = command("validate", "Check a capsule and its data without training.")
    repeat = command("repeat", "Run a capsule twice and write its bundle.")
    for each in (validate, repeat):
        each.add_argument("capsule", help="a JSON file that declares an experiment")
        each.add_argument("--data", metavar="FILE", help="where the data is, if it has moved")
    for each in (audit, repeat):
        each.add_argument(
            "--output", required=True, metavar="DIR", help="a new folder for the bundle"
        )

    verify = command("verify", "Check a bundle's files and recompute its numbers.")
    verify.add_argument("bundle", help="a folder that audit or repeat wrote")
    verify.add_argument("--against", metavar="DIR", help="also compare it with a rerun")
    verify.add_argument("--tolerance", type=float, default=1e-6, metavar="X", help="default: 1e-6")
    return top


def with_flags(text: str) -> str:
    """The package's messages name Python arguments, in backquotes. Spell those as flags."""
    return re.sub(r"`([^`]+)`", lambda quoted: FLAGS.get(quoted[1], quoted[0]), text)
