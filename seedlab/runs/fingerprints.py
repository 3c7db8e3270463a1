"""Short hashes of content: equal for equal values, on any machine."""

import hashlib
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse


def fingerprint(*tables: Any) -> str:
    """Hash the values and their order. Row labels, column names and storage types do not count.

    Examples
    --------
    >>> import numpy as np
    >>> import seedlab
    >>> seedlab.fingerprint([1, 2, 3]) == seedlab.fingerprint(np.array([1.0, 2.0, 3.0]))
    True
    >>> seedlab.fingerprint([1, 2, 3]) == seedlab.fingerprint([1, 3, 2])
    False
    """
    digest = hashlib.sha256()
    for table in tables:
        digest.update(repr(np.shape(table)).encode())
        for column in _columns(table):
            digest.update(_as_bytes(column))
    return digest.hexdigest()[:16]


def _columns(table: Any) -> list[pd.Series]:
    if sparse.issparse(table):
        return [pd.Series(values) for values in sparse.find(table)]
    if not isinstance(table, pd.DataFrame | pd.Series):
        table = np.asarray(table)
        table = table.reshape(len(table), int(np.prod(table.shape[1:])))
    return [column for _, column in pd.DataFrame(table).items()]


def _as_bytes(column: pd.Series) -> bytes:
    if pd.api.types.is_numeric_dtype(column):
        values = column.to_numpy(dtype="<f8", na_value=np.nan) + 0.0  # -0.0 becomes 0.0
        return np.where(np.isnan(values), np.nan, values).tobytes()  # NaN has many bit patterns
    text = [str(value) for value in column.astype(object).where(column.notna(), "")]
    return "".join(f"{len(value)}:{value}" for value in text).encode()
