"""Put a column of times in order, or refuse if it could be ordered in two ways."""

import pandas as pd

from seedlab.reading.sheets import Sheet
from seedlab.reading.values import date_formats, numbers, share_of_numbers

_AS_DIGITS = {8: ["%Y%m%d", "%d%m%Y", "%m%d%Y"], 6: ["%Y%m", "%m%Y", "%y%m%d", "%d%m%y", "%m%d%y"]}
_ADVICE = "write year-month-day."


def times(sheet: Sheet, column: str, *, digits_are_numbers: bool = False) -> pd.Series:
    cells = sheet.cells[column]
    month_dot_year = cells.str.fullmatch(r"(0?[1-9]|1[0-2])\.(19|20)\d\d").all()
    if share_of_numbers(cells) < 0.5 or month_dot_year:
        formats = [] if cells.str.match(r"\d{4}\D").all() else date_formats(cells)
        readings = [_read(cells, each) for each in ["ISO8601", *formats]]
        if all(reading.isna().any() for reading in readings):
            unread = min(readings, key=lambda reading: reading.isna().sum()).isna()
            raise sheet.problem(column, unread, f"is not a date like the rest; {_ADVICE}")
    else:
        readings = [] if digits_are_numbers else _dates_in_digits(sheet, column)
    whole = [reading for reading in readings if reading.notna().all()] or [numbers(sheet, column)]
    places = pd.concat([reading.rank() for reading in whole], axis=1)
    differ = places.max(axis=1) > places.min(axis=1)
    if differ.any():
        raise sheet.problem(column, differ, f"could be day or month first, or a number; {_ADVICE}")
    return whole[0]


def _dates_in_digits(sheet: Sheet, column: str) -> list[pd.Series]:
    cells = sheet.cells[column]
    if cells.str.fullmatch(r"(19|20)\d\d[.,]\d\d?").all():  # a year, then a month or a fraction?
        year, part = cells.str[:4].astype(int), cells.str[5:].astype(int)
        # A spreadsheet turns 2022.10 into 2022.1, so October must be there to trust the months.
        months = part.between(1, 12).all() and (part == 10).any()
        return [100 * year + part] if months else [100 * year + part, numbers(sheet, column)]
    width = cells.str.len().max()
    if not cells.str.isdecimal().all() or cells.str.len().min() < width - 1:
        return []
    readings = [_read(cells.str.zfill(width), each) for each in _AS_DIGITS.get(width, [])]
    return [dates for dates in readings if dates.dt.year.between(1900, 2100).all()]


def _read(cells: pd.Series, spelling: str) -> pd.Series:
    return pd.to_datetime(cells, format=spelling, errors="coerce", utc=True)
