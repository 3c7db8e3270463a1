"""How results and mistakes are worded."""

from collections.abc import Iterable
from difflib import get_close_matches
from html import escape
from typing import Any

import pandas as pd

_MOST_ROWS = 20


class Result:
    """Shows itself as ``sentence`` above a table, printed or in a notebook."""

    @property
    def sentence(self) -> str:
        raise NotImplementedError

    def _shown(self) -> pd.DataFrame | None:
        return getattr(self, "table", None)

    def _layout(self) -> tuple[str, pd.DataFrame | None]:
        table = self._shown()
        if table is None or len(table) <= _MOST_ROWS:
            return self.sentence, table
        return f"{self.sentence}\nThe first 5 of {len(table):,} rows:", table.head(5)

    def __repr__(self) -> str:
        text, table = self._layout()
        return text if table is None else f"{text}\n\n{table.to_string(float_format=number)}"

    def _repr_html_(self) -> str:
        text, table = self._layout()
        paragraph = "<p>" + escape(text).replace("\n", "<br>") + "</p>"
        return paragraph if table is None else paragraph + table.to_html(float_format=number)


def number(value: float, sign: str = "") -> str:
    """Round for display, without ever showing a small number as zero."""
    if value != 0 and abs(value) < 0.001:
        return f"{value:{sign}.2g}"
    return f"{value:{sign},.1f}" if abs(value) >= 1000 else f"{value:{sign}.4f}"


def significant(value: float) -> str:
    """For a report: as number() does, but a small value keeps four digits that say something."""
    return f"{value:#.4g}" if 0 < abs(value) < 0.1 else number(value)


def p_text(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}" + ("" if n == 1 else "s")


def listing(items: list[Any], most: int = 8) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more


def row_numbers(rows: Iterable[int]) -> str:
    rows = sorted(rows)
    return f"{'row' if len(rows) == 1 else 'rows'} {listing(rows)}"


def jsonable(value: Any) -> Any:
    """Plain Python values all the way down, with None for NaN."""
    if isinstance(value, dict):
        return {key: jsonable(item) for key, item in value.items()}
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [jsonable(item) for item in value]
    return None if pd.isna(value) else value


def flatten(nested: dict[Any, Any], prefix: str = "") -> dict[str, Any]:
    """{"a": {"b": 1}} becomes {"a.b": 1}."""
    flat: dict[str, Any] = {}
    for key, value in nested.items():
        path = f"{prefix}{key}"
        if isinstance(value, dict):
            flat |= flatten(value, f"{path}.")
        else:
            flat[path] = value
    return flat


def check_columns(table: pd.DataFrame, names: str | Iterable[str]) -> list[str]:
    names = [names] if isinstance(names, str) else list(names)
    for name in names:
        if name not in table:
            raise ValueError(f"There is no column {name!r}; {suggest(name, table.columns)}")
    return names


def suggest(name: object, choices: Iterable[object]) -> str:
    """Finish an error message with the nearest valid names, or else with the first few."""
    by_lower_case = {str(choice).lower(): str(choice) for choice in choices}
    close = get_close_matches(str(name).lower(), by_lower_case, cutoff=0.7)
    if close:
        return "did you mean " + " or ".join(repr(by_lower_case[key]) for key in close) + "?"
    names = [repr(choice) for choice in by_lower_case.values()]
    return "choose from " + ", ".join(names[:15]) + (" and others." if len(names) > 15 else ".")
