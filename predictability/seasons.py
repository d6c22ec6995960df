"""Which dates belong to which season."""

from collections.abc import Callable
from datetime import date, timedelta
from typing import Any

NEW_SEASON = (12, 26)  # An event that starts on or after this day opens the next season.


def season_of(start: date) -> int:
    return start.year + ((start.month, start.day) >= NEW_SEASON)


def season_span(season: Any, make_date: Callable[..., Any] = date) -> tuple[Any, Any]:
    """Its first and last possible day. With `polars.date`, `season` can be a column.

    Seasons open in the December before, and some have ended in the January after.
    """
    return make_date(season - 1, 11, 1), make_date(season + 1, 3, 1) - timedelta(days=1)
