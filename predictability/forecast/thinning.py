"""A season as a poorer source would have it, for tuning and for measuring what each gap costs."""

from collections.abc import Callable

import polars as pl

from predictability.tennis import MAIN_DRAW, TOUR_LEVELS, Level


def without(rows: pl.DataFrame, *names: str) -> pl.DataFrame:
    columns = [f"{side}_{name}" for side in ("winner", "loser") for name in names]
    return rows.with_columns(
        pl.lit("" if rows.schema[column] == pl.String else None, rows.schema[column]).alias(column)
        for column in columns
    )


def tour_files(rows: pl.DataFrame) -> pl.DataFrame:
    levels = [level.value for level in (*TOUR_LEVELS, Level.TEAM_TIE)]
    return rows.filter(pl.col("level").is_in(levels), pl.col("round_order") >= MAIN_DRAW)


def plain_results(rows: pl.DataFrame) -> pl.DataFrame:
    return without(
        tour_files(rows),
        "rank",
        "rank_points",
        "age",
        "entry",
        "country",
        "serve_points",
        "serve_won",
    )


THINNINGS: dict[str, Callable[[pl.DataFrame], pl.DataFrame]] = {
    "none": lambda rows: rows,
    "no-itf": lambda rows: rows.filter(pl.col("level") != Level.ITF.value),
    "tour-files": tour_files,
    "no-serve-counts": lambda rows: without(rows, "serve_points", "serve_won"),
    "no-rankings": lambda rows: without(rows, "rank", "rank_points"),
    "plain-results": plain_results,
}
