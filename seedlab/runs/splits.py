"""A Split: one table's rows, divided once into training, validation and test parts."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seedlab.runs.fingerprints import fingerprint
from seedlab.runs.wording import Result

Positions = NDArray[np.intp]
PARTS = ("train", "validation", "test")
BY_TIME = "by time"


@dataclass(frozen=True, eq=False)
class Part:
    """Some rows of a table: features ``X``, target ``y``, and their positions in the table."""

    X: Any
    y: Any
    positions: Positions
    groups: NDArray | None = None
    in_time_order: bool = False

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def names(self) -> pd.Index:
        """The rows' labels in a DataFrame, otherwise their positions."""
        named = isinstance(self.X, pd.DataFrame | pd.Series)
        return self.X.index if named else pd.Index(self.positions, name="row")


@dataclass(frozen=True)
class SplitRecord:
    """What identifies a split, without its rows."""

    fingerprint: str
    data_fingerprint: str
    method: str
    seed: int | None
    train: int
    validation: int
    test: int

    def size(self, part: str) -> int:
        return getattr(self, part)


@dataclass(frozen=True, eq=False, repr=False)
class Split(Result):
    """A frozen division of a table into ``train``, ``validation`` and ``test``."""

    train: Part
    validation: Part
    test: Part
    method: str
    seed: int | None
    data_fingerprint: str

    @property
    def fingerprint(self) -> str:
        """A hash of the values in each part. It changes if any cell, or any row's place, does."""
        parts = (self.train, self.validation, self.test)
        return fingerprint(*(table for part in parts for table in (part.X, part.y)))

    @cached_property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame({"rows": [len(getattr(self, name)) for name in PARTS]}, index=PARTS)

    @property
    def sentence(self) -> str:
        seed = "" if self.seed is None else f", seed {self.seed}"
        return f"Split {self.fingerprint} ({self.method}{seed})."

    def record(self) -> SplitRecord:
        sizes = len(self.train), len(self.validation), len(self.test)
        return SplitRecord(self.fingerprint, self.data_fingerprint, self.method, self.seed, *sizes)
