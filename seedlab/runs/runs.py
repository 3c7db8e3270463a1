"""Runs: a table with a row per fit, plus predictions when there are any."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seedlab.runs.assembly import BySplit, build_table, keep_runs
from seedlab.runs.directions import higher_is_better
from seedlab.runs.metrics import OUTCOME, Metric
from seedlab.runs.own_outcomes import read_outcomes
from seedlab.runs.own_predictions import read_predictions
from seedlab.runs.predictions import Predictions
from seedlab.runs.remarks import Remark, with_remarks
from seedlab.runs.saving import add_file, saved_files
from seedlab.runs.score_tables import run_columns
from seedlab.runs.splits import SplitRecord
from seedlab.runs.wording import Result, count, suggest


@dataclass(frozen=True, eq=False, repr=False)
class Runs(Result):
    """The outcome of a sweep, or scores from anywhere else. Every analysis takes one.

    Attributes
    ----------
    table
        A row per fit: ``split`` if there are several, ``seed``, ``status`` (``"ok"`` or
        ``"failed"``), a column per metric, ``epochs`` for a network, ``error`` if any run failed.
    part
        Which part of the split was scored: ``"validation"``, ``"test"``, or None for other rows.
    models
        The fitted models in the table's order, if ``sweep`` was asked to keep them.
    """

    table: pd.DataFrame
    metrics: dict[str, Metric]
    predictions: BySplit = field(default_factory=dict)  # for the rows that were scored
    part: str | None = None
    other_parts: dict[str, BySplit] = field(default_factory=dict)  # predicted, but not scored
    new_rows: str | None = None  # the fingerprint of scored rows that are in no split
    splits: tuple[SplitRecord, ...] = ()
    recipe: dict[str, Any] | None = None
    models: list[Any] | None = None
    warnings: list[list[str]] | None = None  # per run, what it warned of
    environment: dict[str, Any] | None = None  # where they were made, if that was elsewhere
    carried_remarks: tuple[Remark, ...] = ()  # those that cannot be worked out from the table

    @classmethod
    def assemble(
        cls,
        columns: Mapping[str, Any],
        metrics: dict[str, Metric],
        predictions: BySplit | None = None,
        **details: Any,
    ) -> "Runs":
        """Every way of getting runs ends here. ``details`` are the other attributes."""
        table, predicted = build_table(columns, metrics, predictions or {})
        runs = cls(table, metrics, predictions or {}, **details)
        if not predictions:
            return runs
        return replace(runs, **runs._predictions_of(predicted, keep=runs.ok))

    @classmethod
    def from_frame(
        cls, frame: Any, *, metrics: str | Sequence[str] | Mapping[str, bool | None]
    ) -> "Runs":
        """Wrap a table of scores with a row per run.

        ``metrics`` names the score columns, or maps each to whether higher is better. Columns
        called ``seed``, ``split`` and ``status`` are used if present. A run with an empty or
        infinite score, or a status other than ``"ok"`` or ``"finished"``, counts as failed.

        Examples
        --------
        >>> import pandas as pd
        >>> import seedlab
        >>> runs = seedlab.Runs.from_frame(pd.DataFrame({"f1": [0.8, None, 0.7]}), metrics=["f1"])
        >>> runs.failed
        1
        """
        if not isinstance(metrics, Mapping):
            names = [metrics] if isinstance(metrics, str) else metrics
            metrics = {name: higher_is_better(name) for name in names}
        described = {name: Metric(name, higher) for name, higher in metrics.items()}
        return cls.assemble(run_columns(frame, metrics), described)

    @classmethod
    def from_predictions(
        cls,
        y: Any,
        predictions: Mapping[Any, Any],
        *,
        classes: Any = None,
        ids: Any = None,
        groups: Any = None,
        metrics: Any = None,
        in_time_order: bool = False,
    ) -> "Runs":
        """Wrap predictions that were made elsewhere, for the rows whose true values are ``y``.

        Parameters
        ----------
        predictions
            Per seed: a label or quantity per row, or rows × classes of probabilities. With two
            classes, the second one's probability will do. None or NaN marks a failed run.
        classes
            The class of each column of probabilities. By default, those of ``y``, sorted.
        ids
            A name per row, by which other runs' rows are matched. By default the index of ``y``.
        groups, in_time_order
            A label per row if some belong together, or True if each is like those before it.
        metrics
            As for :func:`sweep`.

        Examples
        --------
        >>> import seedlab
        >>> runs = seedlab.Runs.from_predictions([0, 1, 1], {3: [0, 1, 0], 7: [0, 1, 1]})
        >>> runs.scores("balanced_accuracy").to_dict()
        {3: 0.75, 7: 1.0}
        """
        columns, scorers, stored = read_predictions(y, predictions, classes, ids, groups, metrics)
        return cls.assemble(columns, scorers, {0: replace(stored, in_time_order=in_time_order)})

    @classmethod
    def from_outcomes(
        cls,
        frame: Any,
        *,
        metric: str,
        row: str,
        group: str | None = None,
        seed: str | None = None,
    ) -> "Runs":
        """Wrap a table with a score per row, such as 1 for each question that was answered right.

        The arguments name its columns. ``group`` marks rows that belong together, such as the
        questions on one passage. Without ``seed``, or a column called so, it is all one run. A
        row that is repeated within a run holds samples, which are averaged.

        Examples
        --------
        >>> import pandas as pd
        >>> import seedlab
        >>> answers = pd.DataFrame({"doc_id": [0, 0, 1], "acc": [1, 0, 1]})
        >>> seedlab.Runs.from_outcomes(answers, metric="acc", row="doc_id").scores().tolist()
        [0.75]
        """
        frame = pd.DataFrame(frame)
        seed = seed or ("seed" if "seed" in frame and "seed" not in (row, group) else None)
        seeds, stored, remark = read_outcomes(frame, metric, row, group, seed)
        scorer = replace(OUTCOME, name=metric, higher_is_better=higher_is_better(metric))
        columns = {"seed": seeds} if seed else {"status": ["ok"]}
        return cls.assemble(columns, {metric: scorer}, {0: stored}, carried_remarks=(remark,))

    def save(self, folder: str | Path) -> None:
        """Write the runs, without their models, into a new folder for :func:`load_runs`."""
        folder = Path(folder)
        if saved_files(folder):
            raise ValueError(f"{folder} already holds runs; choose a new folder.")
        folder.mkdir(parents=True, exist_ok=True)
        add_file(folder, vars(self))

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def ok(self) -> NDArray:
        """Per run, whether it finished."""
        return self.table["status"].to_numpy() == "ok"

    @property
    def finished(self) -> pd.DataFrame:
        """The rows of ``table`` whose run did not fail."""
        return self.table[self.ok]

    @property
    def failed(self) -> int:
        """How many runs failed."""
        return len(self) - int(self.ok.sum())

    @property
    def n_splits(self) -> int:
        return self.table["split"].nunique() if "split" in self.table else 1

    @property
    def holdout_ratio(self) -> float | None:
        """Scored rows per training row, where the splits are known."""
        if not (self.splits and self.part):
            return None
        return float(np.mean([split.size(self.part) / split.train for split in self.splits]))

    @property
    def parts(self) -> dict[Any, BySplit]:
        """The predictions for each part, the scored one first."""
        return {self.part: self.predictions, **self.other_parts} if self.predictions else {}

    @property
    def scored_on(self) -> str | None:
        """The scored rows, as they are called in a sentence."""
        return f"new ({self.new_rows})" if self.new_rows else self.part

    @property
    def seed_has_no_effect(self) -> bool:
        """Whether every seed gave the very same predictions."""
        return bool(self.predictions) and all(p.identical for p in self.predictions.values())

    @property
    def remarks(self) -> list[Remark]:
        """What a reader must know before trusting any summary of these runs."""
        remarks = []
        if self.failed:
            text = f"{self.failed} of {len(self)} runs failed; figures cover only the rest."
            remarks.append(Remark("failure", text))
        if self.seed_has_no_effect:
            text = "The seed has no effect: every seed gave the same predictions."
            remarks.append(Remark("caution", text))
        warned = Counter(message for messages in self.warnings or [] for message in messages)
        for message, n in sorted(warned.items()):
            remarks.append(Remark("caution", f"In {n} of {len(self)} runs: {message}"))
        return [*remarks, *self.carried_remarks]

    def remarked(self, *remarks: Remark) -> "Runs":
        return replace(self, carried_remarks=(*self.carried_remarks, *remarks))

    def metric(self, name: str | None = None) -> Metric:
        """Look up a metric by name. The default is the first."""
        if name is not None and name not in self.metrics:
            raise ValueError(f"These runs have no metric {name!r}; {suggest(name, self.metrics)}")
        return self.metrics[name or next(iter(self.metrics))]

    def scores(self, metric: str | None = None) -> pd.Series:
        """One metric's scores for the finished runs, labelled by seed (and split)."""
        keys = [key for key in ("split", "seed") if key in self.table]
        labelled = self.finished.set_index(keys) if keys else self.finished
        return labelled[self.metric(metric).name]

    def values(self, metric: str | None = None) -> NDArray:
        """The same scores without labels, which is much quicker."""
        return self.all_scores(metric)[self.ok]

    def all_scores(self, metric: str | None = None) -> NDArray:
        """A score for every run, with NaN for those that failed."""
        return np.where(self.ok, self.table[self.metric(metric).name].to_numpy(), np.nan)

    def probabilities(self, label: Any = None) -> pd.DataFrame:
        """The seeds × rows matrix of one class's probability: by default, the second of two."""
        stored = self.predicted()
        probabilities = stored.need_probabilities("This matrix")
        classes = np.asarray(stored.classes).tolist()
        if label is None and len(classes) == 2:
            label = classes[1]
        if label not in classes:
            raise ValueError(f"Say whose probability you want: pass label= one of {classes}.")
        matrix = probabilities[:, :, classes.index(label)]
        return pd.DataFrame(matrix, self.scores().index, stored.names)

    def labels(self) -> pd.DataFrame:
        """The seeds × rows matrix of predicted labels, or of predicted values for regression."""
        stored = self.predicted()
        return pd.DataFrame(stored.decode(stored.predicted), self.scores().index, stored.names)

    def predicted(self) -> Predictions:
        """The predictions behind the table, for analyses that look at single rows."""
        self._need_predictions()
        if len(self.predictions) > 1:
            raise ValueError(
                f"These runs cover {len(self.predictions)} splits, each with its own rows; "
                "pick one with runs.select(split=0)."
            )
        return next(iter(self.predictions.values()))

    def on(self, part: str) -> "Runs":
        """Score the same models on ``"test"`` or ``"validation"`` rows."""
        self._need_predictions()
        parts = self.parts
        if part not in parts:
            advice = (
                suggest(part, parts) if self.part else "they hold predictions for one set only."
            )
            raise ValueError(f"These runs have no {part!r} rows; {advice}")
        predictions = parts.pop(part)
        unscored = self.table.drop(columns=list(self.metrics))
        return self.rebuilt(unscored, predictions=predictions, part=part, other_parts=parts)

    def select(self, *, seeds: Iterable[int] | None = None, split: int | None = None) -> "Runs":
        """Keep only some seeds, or one split."""
        runs = self if seeds is None else self.keep(self._having("seed", list(seeds)))
        if split is None:
            return runs
        runs = runs.keep(runs._having("split", [split]))
        return runs.rebuilt(
            runs.table.drop(columns="split"),
            predictions={0: runs.predictions[split]} if runs.predictions else {},
            other_parts={part: {0: stored[split]} for part, stored in runs.other_parts.items()},
            splits=(runs.splits[split],) if runs.splits else (),
        )

    def keep(self, keep: NDArray) -> "Runs":
        """Keep the runs that are marked True."""
        models = self.models and list(compress(self.models, keep))
        warnings = self.warnings and list(compress(self.warnings, keep))
        predictions = self._predictions_of(np.flatnonzero(self.ok), keep)
        return self.rebuilt(self.table[keep], models=models, warnings=warnings, **predictions)

    def rebuilt(self, table: pd.DataFrame, **changes: Any) -> "Runs":
        """These runs with another table, and other attributes."""
        details = {name: getattr(self, name) for name in self.__dataclass_fields__} | changes
        del details["table"]
        return Runs.assemble({name: table[name].array for name in table}, **details)

    @property
    def sentence(self) -> str:
        text = count(len(self), "run")
        if self.n_splits > 1:
            text += f" over {self.n_splits} splits"
        if self.scored_on:
            text += f", scored on the {self.scored_on} rows"
        return with_remarks(f"{text}.", self.remarks)

    def _having(self, column: str, wanted: list) -> NDArray:
        missing = set(wanted) - set(self.table.get(column, []))
        if missing:
            raise ValueError(f"No run has {column} {min(missing)}; see runs.table.")
        return self.table[column].isin(wanted).to_numpy()

    def _predictions_of(self, stored_runs: NDArray, keep: NDArray) -> dict[str, Any]:
        """Of the runs that have predictions, given by their positions, those marked in ``keep``."""
        if not self.predictions:
            return {}
        splits = np.asarray(self.table.get("split", np.zeros(len(self))))[stored_runs]
        keep = keep[stored_runs]
        return {
            "predictions": keep_runs(self.predictions, splits, keep),
            "other_parts": {n: keep_runs(p, splits, keep) for n, p in self.other_parts.items()},
        }

    def _need_predictions(self) -> None:
        if not self.predictions:
            raise ValueError(
                "These runs hold scores but no predictions; see sweep or Runs.from_predictions."
            )


def check_runs(runs: Any) -> Runs:
    if not isinstance(runs, Runs):
        raise ValueError(
            f"Expected Runs but got {type(runs).__name__}; pass what sweep returned, "
            "or wrap a table of scores with Runs.from_frame."
        )
    return runs
