"""The experiment record: six fields, captured from the runs rather than typed."""

import json
import os
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from seedlab.analyses.summary import summarize
from seedlab.evidence.environment import environment
from seedlab.runs.runs import Runs, check_runs
from seedlab.runs.wording import Result, count, jsonable, listing, number

FORMAT_VERSION = 2  # in version 1, ci_low and ci_high were for the mean
_MARK = "record: "


@dataclass(frozen=True, repr=False)
class Record(Result):
    """One experiment. It prints as a short entry, and its attributes hold everything.

    What the runs do not carry, such as the recipe behind a spreadsheet of scores, is None.
    """

    time: str
    change: str
    recipe: dict[str, Any] | None
    data: str | None
    seeds: list[Any] | None
    evaluation: dict[str, Any]
    results: dict[str, dict[str, Any]]
    environment: dict[str, Any]
    format_version: int = FORMAT_VERSION

    @property
    def fields(self) -> dict[str, str]:
        """The six fields of the short entry."""
        recipe = "recipe not recorded"
        if self.recipe:
            recipe = f"{self.recipe['model']}, {count(len(self.recipe) - 1, 'setting')} recorded"
        lines = {
            "Change": f"{self.change} ({recipe})",
            "Data": f"fingerprint {self.data}" if self.data else "not recorded",
            "Seeds": listing(self.seeds, 12) if self.seeds else "not recorded",
            "Evaluation": _design(**self.evaluation),
            "Result": "; ".join(_spread(name, row) for name, row in self.results.items()),
            "Environment": _software(**self.environment),
        }
        return {name: " ".join(text.split()) for name, text in lines.items()}  # one line each

    @property
    def sentence(self) -> str:
        return "\n".join(f"{name + ':':<13}{text}" for name, text in self.fields.items())

    def append_to(self, path: str | Path) -> None:
        """Add this entry to a plain-text log. :func:`read_records` reads it back."""
        entry = f"\n## {self.time}\n{self.sentence}\n{_MARK}{json.dumps(asdict(self))}\n".encode()
        # One unbuffered write in append mode: old entries are safe, and writers do not interleave.
        with open(path, "ab", buffering=0) as log:
            if log.write(entry) != len(entry):
                raise OSError(f"{path} took only part of the entry; free some disk space.")
            os.fsync(log.fileno())


def record(runs: Runs, change: str = "no change described") -> Record:
    """Capture the record of some runs. ``change`` says in your words what you are trying.

    The environment is the one you call it in, so call it where and when you ran the sweep.

    Examples
    --------
    >>> import seedlab
    >>> runs = seedlab.sweep(seedlab.import_recipe(), seedlab.import_split(), seeds=[3, 7])
    >>> seedlab.record(runs, "baseline").recipe["mlpclassifier__beta_1"]
    0.9
    """
    splits = [asdict(split) for split in check_runs(runs).splits]
    tables = dict.fromkeys(split.pop("data_fingerprint") for split in splits)
    captured = {
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "change": str(change),
        "recipe": runs.recipe,
        "data": " ".join(tables) or None,
        "seeds": runs.table["seed"].unique().tolist() if "seed" in runs.table else None,
        "evaluation": {"scored_on": runs.scored_on, "splits": splits},
        "results": summarize(runs).to_dict("index"),
        "environment": runs.environment or environment(),
    }
    return Record(**jsonable(captured))


def read_records(path: str | Path) -> list[Record]:
    """Return the records in a log, oldest first. Your own notes between them are passed over."""
    records = []
    lines = Path(path).read_text(encoding="utf-8-sig", errors="replace").split("\n")
    for position, line in enumerate(lines, start=1):
        if line.startswith(_MARK + "{"):
            try:
                records.append(Record(**json.loads(line.removeprefix(_MARK))))
                if records[-1].format_version > FORMAT_VERSION:
                    raise ValueError
            except (ValueError, TypeError):
                raise ValueError(
                    f"Line {position} of {path} is cut short or from a newer seedlab; "
                    "delete that line, or upgrade."
                ) from None
    return records


def _design(scored_on: str | None, splits: list[dict[str, Any]]) -> str:
    if not splits:
        return "not recorded"
    rows = "{train}/{validation}/{test} rows, {method}, fingerprint {fingerprint}".format(
        **splits[0]
    )
    return (
        f"{scored_on} rows of {count(len(splits), 'split')} ({'first: ' * (len(splits) > 1)}{rows})"
    )


def _spread(name: str, row: dict[str, Any]) -> str:
    mean, sd = ("none" if row[key] is None else number(row[key]) for key in ("mean", "std"))
    return f"{name} {mean} (SD {sd}, {count(row['n'], 'run')}, {row['failed']} failed)"


def _software(commit: str | None, dirty: bool | None, **versions: str) -> str:
    code = f"commit {commit:.10}" + " (dirty)" * bool(dirty) if commit else "no Git commit"
    return ", ".join([*(f"{name} {version}" for name, version in versions.items()), code])
