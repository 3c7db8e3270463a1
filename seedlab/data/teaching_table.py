"""The teaching table, its generator, and the other files that come with the course."""

from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

IMPORT_FEATURES = [
    "rows_received",
    "columns_detected",
    "missing_cell_pct",
    "duplicate_row_pct",
    "parse_error_pct",
    "mixed_type_columns",
    "encoding_warnings",
    "source_age_days",
]
IMPORT_TARGET = "needs_manual_review"

# The label rule. Per column: log-odds added per standard deviation, and that deviation.
_RULE = {
    "missing_cell_pct": (0.45, 3.45),
    "duplicate_row_pct": (0.30, 1.64),
    "parse_error_pct": (0.45, 0.66),
    "mixed_type_columns": (0.35, 1.00),
    "encoding_warnings": (0.30, 0.74),
}
_INTERCEPT = -2.94  # set so that the teaching table has 368 ones

_PUBLISHED = {
    "import-review": "published_import_review.csv",
    "two-moons": "published_two_moons.csv",
}


def load_imports() -> pd.DataFrame:
    """Return the teaching table: 1,200 fictional data-import batches.

    Examples
    --------
    >>> import seedlab
    >>> seedlab.load_imports().shape
    (1200, 10)
    """
    return _read("data_import_batches.csv")


def load_published(name: str) -> pd.DataFrame:
    """Return a published twelve-run table: ``"import-review"`` or ``"two-moons"``."""
    if name not in _PUBLISHED:
        raise ValueError(f"There is no published table {name!r}; choose from {list(_PUBLISHED)}.")
    return _read(_PUBLISHED[name])


def recorded(name: str) -> Path:
    """Return where one of the course's recordings of real models lies, ready to be opened.

    Examples
    --------
    >>> import seedlab
    >>> len(seedlab.load_runs(seedlab.recorded("fine-tuning/base")))
    20
    """
    folder = Path(str(files("seedlab_data"))) / "recorded"
    paths = [*folder.glob("fine-tuning/*"), *folder.glob("*.csv.gz")]
    known = sorted(path.relative_to(folder).as_posix() for path in paths)
    if name not in known:
        raise ValueError(f"There is no recording {name!r}; choose from {known}.")
    return folder / name


def draw_imports(n_rows: int, *, seed: int) -> pd.DataFrame:
    """Draw fresh rows from the process that made the teaching table.

    Examples
    --------
    >>> import seedlab
    >>> seedlab.draw_imports(100_000, seed=1).shape
    (100000, 10)
    """
    if not isinstance(n_rows, int | np.integer) or n_rows < 1:
        raise ValueError(f"n_rows is {n_rows!r}; ask for a whole number of rows, 1 or more.")
    rng = np.random.default_rng(seed)
    rows_received = np.exp(rng.uniform(np.log(4_000), np.log(600_000), n_rows))
    batches = pd.DataFrame(
        {
            "batch_id": [f"IMPORT-{number:04d}" for number in range(1, n_rows + 1)],
            "rows_received": rows_received.round().astype(int),
            "columns_detected": rng.integers(5, 81, n_rows),
            "missing_cell_pct": (32 * rng.beta(1.5, 8.5, n_rows)).round(2),
            "duplicate_row_pct": (20 * rng.beta(1.2, 11, n_rows)).round(2),
            "parse_error_pct": (11 * rng.beta(0.9, 14, n_rows)).round(2),
            "mixed_type_columns": rng.poisson(1.0, n_rows),
            "encoding_warnings": rng.poisson(0.55, n_rows),
            "source_age_days": rng.integers(0, 181, n_rows),
        }
    )
    batches[IMPORT_TARGET] = (rng.random(n_rows) < true_probability(batches)).astype(int)
    return batches


def true_probability(batches: pd.DataFrame) -> pd.Series:
    """Return each batch's real chance of needing review, which no model can improve on."""
    evidence = sum(weight * batches[column] / sd for column, (weight, sd) in _RULE.items())
    return expit(_INTERCEPT + evidence)


def _read(name: str) -> pd.DataFrame:
    with files("seedlab_data").joinpath(name).open("rb") as file:
        return pd.read_csv(file)
