"""Simulated seasons as results files, in the archive's layout."""

import csv
import io
from collections.abc import Iterable, Iterator
from datetime import date

from predictability.simulation.circuit import Circuit, Played, Side, Size
from predictability.tennis import Tour

SEED = 11  # Its first ATP season is quiet by a wide margin, which outlasts changes to the model.
DEMO = Size()
TINY = Size(seasons=3, draw=8)

LOWER_LEVELS = {Tour.ATP: "qual_chall", Tour.WTA: "qual_itf"}
WTA_LEVELS = {"M": "PM", "A": "I"}
PLAYER_COLUMNS = ("id", "name", "ioc", "age", "rank", "rank_points", "entry")
SERVE_COLUMNS = ("svpt", "1stWon", "2ndWon")
HEADER = [
    *("tourney_id", "tourney_name", "surface", "draw_size", "tourney_level", "tourney_date"),
    *("match_num", "score", "best_of", "round"),
    *(f"winner_{column}" for column in PLAYER_COLUMNS),
    *(f"w_{column}" for column in SERVE_COLUMNS),
    *(f"loser_{column}" for column in PLAYER_COLUMNS),
    *(f"l_{column}" for column in SERVE_COLUMNS),
]


def results_files(today: date, size: Size = DEMO, seed: int = SEED) -> Iterator[tuple[str, bytes]]:
    """The name and content of both tours' files, with every match played before today."""
    for tour in Tour:
        for season, matches in Circuit(tour, size, seed).seasons(today.year):
            yield from season_files(tour, season, matches, today)


def season_files(
    tour: Tour, season: int, matches: list[Played], today: date
) -> Iterator[tuple[str, bytes]]:
    for prefix, lower in (("", False), (f"{LOWER_LEVELS[tour]}_", True)):
        rows = [m for m in matches if m.day < today and (m.event.level == "C") == lower]
        if rows:
            yield f"{tour}_matches_{prefix}{season}.csv", _content(tour, rows)


def _content(tour: Tour, matches: Iterable[Played]) -> bytes:
    levels = WTA_LEVELS if tour is Tour.WTA else {}
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(HEADER)
    for number, (event, round_code, _, best_of, score, winner, loser) in enumerate(matches, 1):
        level, start = levels.get(event.level, event.level), f"{event.start:%Y%m%d}"
        where = (event.id, event.name, event.surface, event.draw, level, start)
        writer.writerow(
            (*where, number, score, best_of, round_code, *_cells(winner), *_cells(loser))
        )
    return text.getvalue().encode()


def _cells(side: Side) -> tuple[object, ...]:
    on_first_serve = side.served_won * 7 // 10
    serve = (side.served, on_first_serve, side.served_won - on_first_serve)
    return (*side[: len(PLAYER_COLUMNS)], *(serve if side.served else ("", "", "")))
