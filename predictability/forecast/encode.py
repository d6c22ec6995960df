"""A season's rows, put in order of play and packed into records."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from predictability.forecast import context, kernels
from predictability.forecast.records import (
    BALLOT,
    CAREER,
    ENTRIES,
    LEVELS,
    MATCH,
    OUTCOMES,
    ROUNDS_A_DAY,
    SURFACES,
    VENUE,
    WORLD,
    Records,
    blank,
    venue_key,
)
from predictability.forecast.regions import COUNTRY_CODES, country_code
from predictability.tennis import MAIN_DRAW

SIDE_COLUMNS: dict[str, Any] = {
    "id": pl.Int64,
    "games": pl.Int32,
    "serve_points": pl.Int32,
    "serve_won": pl.Int32,
    "rank": pl.Int32,
    "rank_points": pl.Int32,
    "age": pl.Float64,
    "entry": pl.String,
    "country": pl.String,
}
MATCH_COLUMNS: dict[str, Any] = {
    "id": pl.Int64,
    "event_id": pl.Int64,
    "round_order": pl.Int32,
    "day": pl.Date,
    "surface": pl.String,
    "score": pl.String,
    "best_of": pl.Int32,
    "outcome": pl.String,
    "counted": pl.Boolean,
} | {f"{side}_{name}": kind for side in ("winner", "loser") for name, kind in SIDE_COLUMNS.items()}
EVENT_COLUMNS: dict[str, Any] = {
    "id": pl.Int64,
    "key": pl.String,
    "name": pl.String,
    "start": pl.Date,
    "level": pl.String,
}
FORGET_AFTER_SEASONS = 5
EPOCH_ORDINAL = 719163  # date(1970, 1, 1).toordinal()


def in_order_of_play(rows: pl.DataFrame) -> pl.DataFrame:
    """Sort by day, then round, and number the batches that share both.

    `rows` has the `MATCH_COLUMNS`, and its event's `key`, `name`, `start` and `level`.
    """
    day, start, round_order = pl.col("day"), pl.col("start"), pl.col("round_order")
    if rows["day"].null_count() < len(rows):
        # An undated match among dated ones still comes after the rounds before it.
        earlier = (
            rows.filter(round_order >= MAIN_DRAW)
            .group_by("event_id", "round_order")
            .agg(day.max())
            .sort("round_order")
            .select(
                "event_id",
                "round_order",
                earlier=day.cum_max().forward_fill().shift().over("event_id"),
            )
        )
        rows = rows.join(earlier, on=["event_id", "round_order"], how="left")
        day = pl.coalesce(day, "earlier", start)
        day = pl.when(round_order < MAIN_DRAW).then(pl.min_horizontal(day, start)).otherwise(day)
    else:
        day = start

    # Ties are broken by content that is the same whoever won, and never by ids or row order.
    def both(name: str) -> pl.Expr:
        return pl.sum_horizontal(f"winner_{name}", f"loser_{name}")

    return (
        rows.with_columns(day=day)
        .sort("day", "round_order", "key", both("rank"), both("age"), "surface")
        .with_columns(batch=pl.col("day").cast(pl.Int32) * ROUNDS_A_DAY + round_order)
    )


def coded(column: pl.Series, codes: dict[Any, Any]) -> NDArray[Any]:
    return column.replace_strict(codes, default=0, return_dtype=pl.Float64).to_numpy()


def coded_by(column: pl.Series, code: Any) -> NDArray[np.int64]:
    return coded(column, {value: code(value) for value in column.unique()}).astype(np.int64)


def seat(table: Records, keys: NDArray[np.int64], season: int) -> tuple[Records, NDArray[np.intp]]:
    """Find each key's slot in a table, using free slots and then new ones for the rest."""
    wanted, inverse = np.unique(keys, return_inverse=True)
    held = pl.Series(table.key).to_frame("key").with_row_index("slot")
    found = pl.DataFrame({"key": wanted}).join(held, on="key", how="left", maintain_order="left")
    new = found["slot"].is_null().to_numpy()
    table = grown(table, np.count_nonzero(table.key) + new.sum())
    slots = found["slot"].fill_null(0).to_numpy().astype(np.intp)
    slots[new] = np.flatnonzero(table.key == 0)[: new.sum()]
    table.key[slots], table.season[slots] = wanted, season
    return table, slots[inverse]


def grown(table: Records, size: int) -> Records:
    if size <= len(table):
        return table
    larger = blank(table.dtype, size)
    larger[: len(table)].view(np.uint8)[:] = table.view(np.uint8)
    return larger


@dataclass
class Circuit:
    """What the tour's history has left behind, before any model has its say."""

    world: Records = field(default_factory=lambda: blank(WORLD, 1))
    careers: Records = field(default_factory=lambda: blank(CAREER, 0))
    venues: Records = field(default_factory=lambda: blank(VENUE, 0))
    ballots: Records = field(default_factory=lambda: blank(BALLOT, 0))

    def survey(self, rows: pl.DataFrame, season: int) -> Records:
        """Pack one season's rows, in order of play, and describe each match as it stood."""
        context.fade(self.world, self.careers, self.venues, self.ballots)
        matches = pack(rows)
        venues = matches["place"]
        self.venues, matches["venue"] = seat(self.venues, venues, season)
        players = np.concatenate([matches.a.player, matches.b.player])
        self.careers, slots = seat(self.careers, players, season)
        matches.a.slot, matches.b.slot = np.split(slots, 2)
        ballots = [venues * COUNTRY_CODES + side.country for side in (matches.a, matches.b)]
        self.ballots, slots = seat(self.ballots, np.concatenate(ballots), season)
        matches.a.ballot, matches.b.ballot = np.split(slots, 2)
        kernels.survey(matches, self.world, self.careers, self.venues, self.ballots)
        self.forget(season)
        return matches

    def forget(self, season: int) -> None:
        """Free the slots of the long absent, so that the state does not grow with history."""
        for table in (self.careers, self.venues, self.ballots):
            table[table.season <= season - FORGET_AFTER_SEASONS] = blank(table.dtype, 1)
        self.ballots[self.ballots.votes == 0] = blank(BALLOT, 1)


def pack(rows: pl.DataFrame) -> Records:
    matches = blank(MATCH, len(rows))
    matches["event"] = rows["event_id"]
    matches["round_order"] = rows["round_order"]
    matches["batch"] = rows["batch"]
    matches["counted"] = rows["counted"]
    matches["five_sets"] = rows["best_of"] == 5
    for name in ("start", "day"):
        matches[name] = rows[name].cast(pl.Int32) + EPOCH_ORDINAL
    matches["surface"] = coded(rows["surface"], SURFACES)
    matches["outcome"] = coded(rows["outcome"], OUTCOMES)
    matches["level"] = coded(rows["level"], LEVELS)
    matches["place"] = coded_by(rows["name"], venue_key)
    first_set = rows["score"].str.extract_groups(r"^(?<winner>\d\d?)-(?<loser>\d\d?)")
    for side, prefix in ((matches.a, "winner"), (matches.b, "loser")):
        side["player"] = rows[f"{prefix}_id"]
        side["first_set"] = first_set.struct[prefix].cast(pl.Int8, strict=False).fill_null(0)
        side["entry"] = coded(rows[f"{prefix}_entry"].str.to_uppercase(), ENTRIES)
        side["country"] = coded_by(rows[f"{prefix}_country"], country_code)
        for name, column in (
            ("row_rank", "rank"),
            ("row_points", "rank_points"),
            ("row_age", "age"),
            ("games", "games"),
            ("serve_points", "serve_points"),
            ("serve_won", "serve_won"),
        ):
            side[name] = rows[f"{prefix}_{column}"].fill_null(0).clip(lower_bound=0)
    return matches
