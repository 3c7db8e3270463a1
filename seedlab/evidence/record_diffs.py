"""What changed between two records, and whether their scores can be compared."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from seedlab.evidence.records import Record
from seedlab.runs.remarks import Remark, with_remarks
from seedlab.runs.wording import Result


@dataclass(frozen=True, eq=False, repr=False)
class RecordDiff(Result):
    """A ``table`` of what differs, whether a comparison is ``fair``, and the ``reasons`` if not."""

    table: pd.DataFrame
    fair: bool
    reasons: list[str]
    remarks: list[Remark]

    @property
    def sentence(self) -> str:
        verdict = "A fair comparison: same data, same rows, same software."
        if not self.fair:
            verdict = f"Not a fair comparison: {'; '.join(self.reasons)}."
        return with_remarks(verdict, self.remarks)

    def _shown(self) -> pd.DataFrame | None:
        return None if self.table.empty else self.table.map(lambda value: f"{value!s:.40}")


def diff_records(before: Record, after: Record) -> RecordDiff:
    """List every input that differs. Fair does not mean significant: for that, use compare."""
    old, new = _inputs(before), _inputs(after)
    pairs = {key: (old.get(key, "-"), new.get(key, "-")) for key in old | new}
    changed = {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}
    table = pd.DataFrame(list(changed.values()), list(changed), ["before", "after"], dtype=object)
    results = [row for each in (before, after) for row in each.results.values()]
    software = [key for key in changed if key in before.environment | after.environment]
    software = [key for key in software if key not in ("commit", "dirty")]
    unknown = not (before.data and after.data)
    objections = {
        "the data or the split was not recorded": unknown,
        "the data differs": not unknown and "data" in changed,
        "the splits differ": not unknown and "data" not in changed and "splits" in changed,
        "they were scored on different parts": not unknown and "scored_on" in changed,
        "they share no metric": not set(before.results) & set(after.results),
        "one has a single run, so no spread": min(row["n"] for row in results) < 2,
        f"the software differs ({', '.join(software)})": software,
    }
    settings = sum(key.startswith("recipe: ") for key in changed)
    cautions = {
        f"{settings} settings changed at once, so no single one can take the credit.": settings > 1,
        "Some runs failed.": any(row["failed"] for row in results),
    }
    reasons = [text for text, holds in objections.items() if holds]
    remarks = [Remark("caution", text) for text, holds in cautions.items() if holds]
    return RecordDiff(table, not reasons, reasons, remarks)


def _inputs(record: Record) -> dict[str, Any]:
    return {
        **{f"recipe: {path}": value for path, value in (record.recipe or {}).items()},
        "data": record.data,
        "splits": " ".join(split["fingerprint"] for split in record.evaluation["splits"]),
        "scored_on": record.evaluation["scored_on"],
        "seeds": record.seeds,
        "metrics": list(record.results),
        **record.environment,
    }
