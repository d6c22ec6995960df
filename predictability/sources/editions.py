"""Events and seasons for results that carry no event id."""

from datetime import date, timedelta

import polars as pl

from predictability.seasons import season_of
from predictability.sources.names import name_words
from predictability.tennis import Level

LONGEST_EVENT = timedelta(days=23)  # a Grand Slam with its qualifying
LONGEST_PAUSE = timedelta(days=7)


def editions(rows: pl.DataFrame) -> pl.DataFrame:
    """Split each name's dates into events: a new one begins after a final or a pause.

    Returns `event`, `level` and `date`, with the `edition` key and its `edition_season`.
    """
    days = rows.group_by("event", "level", "date").agg(final=(pl.col("round") == "F").any())
    ordered = sorted(
        ("-".join(name_words(event)), level, day, final, event)
        for event, level, day, final in days.iter_rows()
    )
    found = []
    current, start, previous, over = ("", ""), date.min, date.min, False
    for name, level, day, final, event in ordered:
        moved_on = day > previous and (
            over or day - previous > LONGEST_PAUSE or day - start > LONGEST_EVENT
        )
        if (name, level) != current or moved_on:
            current, start, over = (name, level), day, False
        previous, over = day, over or final
        key = f"{start}-{name[:90]}" + ("" if level == Level.TOUR else f"-{level}")
        found.append((event, level, day, key, season_of(start)))
    schema = days.drop("final").schema | {"edition": pl.String, "edition_season": pl.Int16}
    return pl.DataFrame(found, schema=schema, orient="row")
