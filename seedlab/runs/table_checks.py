"""Check that features, target and other per-row values describe the same rows."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse


def holds_classes(y: Any) -> bool:
    """Text holds classes. So do whole numbers, if there are few of them or each is common."""
    y = pd.Series(y).infer_objects()
    if not pd.api.types.is_numeric_dtype(y) or pd.api.types.is_bool_dtype(y):
        return True
    counts = y.value_counts()
    return bool((y % 1 == 0).all() and (len(counts) <= 20 or counts.min() >= 10))


def check_table(X: Any, y: Any) -> tuple[Any, Any]:
    if sparse.issparse(X):
        X = X.tocsr()
    elif not isinstance(X, pd.DataFrame | pd.Series):
        X = np.asarray(X)
    if np.ndim(y) == 2 and np.shape(y)[1] == 1:
        y = pd.DataFrame(y).iloc[:, 0] if isinstance(y, pd.DataFrame) else np.ravel(y)
    if np.ndim(y) != 1 or X.ndim == 0:
        raise ValueError("X must be a table and y one column of it; pass the values, not names.")
    if X.shape[0] != len(y):
        raise ValueError(f"X has {X.shape[0]} rows but y has {len(y)}; give one target per row.")
    per_row(y, "y", y)
    if pd.api.types.infer_dtype(y) in ("mixed", "mixed-integer"):
        raise ValueError("y mixes text and numbers; convert it with y.astype(str).")
    if not isinstance(y, pd.Series):
        return X, np.asarray(y)
    check_order(y, "y", X)
    return X, y


def check_order(values: Any, name: str, table: Any) -> None:
    """Rows are matched by position, which is wrong if only one side has been shuffled."""
    if isinstance(values, pd.Series) and isinstance(table, pd.DataFrame | pd.Series):
        same_rows = len(values) == len(table) and table.index.isin(values.index).all()
        if same_rows and not table.index.equals(values.index):
            raise ValueError(
                f"X and {name} list their rows in different orders; use {name}.loc[X.index]."
            )


def per_row(values: Any, name: str, y: Any) -> pd.Series:
    if np.ndim(values) != 1 or len(values) != len(y):
        raise ValueError(f"{name} does not match the {len(y)} rows; give one value per row.")
    column = pd.Series(values).reset_index(drop=True)
    if column.isna().any():
        raise ValueError(
            f"{name} is missing in {column.isna().sum()} of its rows, first at position "
            f"{column.isna().idxmax()}; fill or drop those rows."
        )
    return column
