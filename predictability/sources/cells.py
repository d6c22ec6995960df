"""Text, numbers and dates, as they are spelled in a table's cells."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Any

import polars as pl
from dateutil import parser, tz

from predictability.errors import UserError
from predictability.sources.tables import Table

THOUSANDS = r"^\d{1,3}([,.'\s]\d{3})+([.,]0{1,2})?$"
DAY_AND_MONTH = re.compile(r"(\d{1,2})[-/. ]+(\d{1,2})[-/. ]+(\d{4}|\d{2})(?!\d)")
COMPACT_DATE = re.compile(r"(1[89]|20)[,.'\s]?(\d{3})[,.'\s]?(\d{3})(?:[.,]0+)?")
SERIAL_DATE = re.compile(r"[2-6]\d{4}([.,]\d+)?")
SERIAL_EPOCH = datetime.fromisoformat("1899-12-30")


def each_value(values: pl.Series, convert: Callable[[str], Any], dtype: Any) -> pl.Series:
    """Convert a column in Python, once for each distinct value."""
    table = {value: convert(value) for value in values.unique().to_list() if value is not None}
    if dtype == pl.String and all(old == new for old, new in table.items()):
        return values
    return looked_up(values, table, dtype)


def looked_up(values: pl.Series, table: Mapping[str, Any], dtype: Any) -> pl.Series:
    old, new = pl.Series(list(table), dtype=pl.String), pl.Series(list(table.values()), dtype=dtype)
    return values.replace_strict(old, new, default=None, return_dtype=dtype)


def tidy(text: str) -> str:
    """One spelling of each accent, single spaces, and no control characters."""
    if not (text.isascii() and text.isprintable()):
        text = re.sub(r"[\x00-\x1f\x7f-\x9f\u200b\ufeff]", " ", unicodedata.normalize("NFKC", text))
    return " ".join(text.split())


def numbers(values: pl.Series, *, whole: bool = False) -> pl.Series:
    """Floats, and null for what is no number. In `whole` numbers, 1,250 and 1.250 are 1250."""
    plain = values.cast(pl.Int64 if whole else pl.Float64, strict=False)
    if plain.null_count() == values.null_count():
        return plain.cast(pl.Float64)
    text = values.str.normalize("NFKC")
    if whole:
        ungrouped = text.str.replace(r"[.,]0{1,2}$", "").str.replace_all(r"\D", "")
        text = ungrouped.zip_with(text.str.contains(THOUSANDS).fill_null(False), text)
    return text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)


def identifier(text: str) -> str:
    """Undo what a spreadsheet does to a numeric id: 104925.0 and 104,925 are 104925."""
    if text.isalnum() or not re.fullmatch(rf"{THOUSANDS}|\d+[.,]0+", text):
        return tidy(text)
    return re.sub(r"\D", "", re.sub(r"[.,]0{1,2}$", "", text))


def moments(table: Table, *columns: str) -> dict[str, date | datetime]:
    """Read each distinct value of the columns: a datetime if it gives a time, else a date.

    Unreadable values are left out. Whether 01/02/2024 is in January or February is settled by
    the other dates in these columns; when none settles it, this raises a UserError.
    """
    first_lines: dict[str, int] = {}
    for column in columns:
        distinct = table.rows.select(column, "line").drop_nulls()
        first_lines.update(distinct.unique(column, keep="first", maintain_order=True).iter_rows())
    day_first = _day_comes_first(table.name, first_lines)
    read = {text: _moment(tidy(text), day_first) for text in first_lines}
    return {text: moment for text, moment in read.items() if moment}


def dates(table: Table, *columns: str) -> list[pl.Series]:
    """The columns as dates, null where unreadable."""
    days = {
        text: moment.date() if isinstance(moment, datetime) else moment
        for text, moment in moments(table, *columns).items()
    }
    return [looked_up(table.rows[column], days, pl.Date) for column in columns]


def _day_comes_first(name: str, first_lines: Mapping[str, int]) -> bool:
    orders, doubtful = set(), []
    for text, line in first_lines.items():
        if found := DAY_AND_MONTH.search(re.sub(r"^\d{4}.*", "", text)):
            first, second = int(found[1]), int(found[2])
            if max(first, second) <= 12 and first != second:
                doubtful.append((line, text))
            elif min(first, second) <= 12 < max(first, second) <= 31:
                orders.add(first > 12)
    if doubtful and len(orders) != 1:
        line, text = min(doubtful)
        raise UserError(
            f"{name}, line {line}: the date {text!r} is ambiguous, as the day or the month could "
            "come first. Write dates as year-month-day, such as 2024-02-01."
        )
    return orders == {True}


def _zone(name: str | None, offset: int | None) -> Any:
    if offset is not None:
        return tz.tzoffset(name, offset)
    if name:
        raise ValueError("Abbreviations such as CST name several time zones")
    return None


@lru_cache(maxsize=2**14)
def _moment(text: str, day_first: bool) -> date | datetime | None:
    if compact := COMPACT_DATE.fullmatch(text):
        text = "".join(compact.groups())
        with suppress(ValueError):
            return date.fromisoformat(text)
        return None
    if serial := SERIAL_DATE.fullmatch(text):
        seconds = round(float(text.replace(",", ".")) * 86_400)
        moment = SERIAL_EPOCH + timedelta(seconds=seconds)
        return moment if serial[1] and seconds % 86_400 else moment.date()
    if re.fullmatch(r"\d{6}", text):
        return None  # Nothing says whether the day or the year comes first.
    # The parser takes UTC+2 to be two hours behind, as POSIX does.
    text = re.sub(r"(?i)(?:UTC|GMT) ?(?=[-+]\d)", "", text)
    year_first = bool(re.match(r"\d{4}", text))
    try:
        # The parser fills gaps from a default, so two defaults show what the text leaves out.
        one, other = (
            parser.parse(
                text[:60],
                default=datetime.fromisoformat(default),
                dayfirst=day_first and not year_first,
                yearfirst=year_first,
                tzinfos=_zone,
            )
            for default in ("2000-01-01T00:00", "2004-03-02T01:00")
        )
        one.utcoffset()  # An impossible offset raises only when it is used.
    except (ValueError, ArithmeticError):
        return None
    if one.date() != other.date():
        return None
    return one if one.hour == other.hour else one.date()
