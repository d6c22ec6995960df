"""Files of fixtures, and of a forecaster's past predictions."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, time
from statistics import median
from typing import Any, NamedTuple, TypeVar

from predictability.errors import UserError
from predictability.record import entries
from predictability.record.announcements import (
    MAX_FIXTURES,
    OPTIONAL_FIELDS,
    WORST_RANK,
    Announcement,
)
from predictability.record.reports import Report
from predictability.record.timing import Start, in_utc
from predictability.sources import codes, names
from predictability.sources.cells import moments, tidy
from predictability.sources.files import File, too_large
from predictability.sources.tables import Columns, Table, read_table
from predictability.tennis import FIRST_BOARD_SEASON

MAX_PREDICTIONS = 200_000
LAST_YEAR = 2200
SET_ASIDE = "set aside"
# Decimal odds and slips such as 1.5 must not be taken for tiny percentages.
TYPICAL_PERCENTAGE = 10
SHARED_COLUMNS = {
    "tour": [],
    "event": ["tournament", "tourney_name"],
    "round": [],
    "surface": [],
    "starts_at": ["start", "start_time", "starts", "date"],
    "player1": ["player1_name", "p1"],
    "player2": ["player2_name", "p2"],
}
FIXTURE_COLUMNS: Columns = {**SHARED_COLUMNS, **dict.fromkeys(OPTIONAL_FIELDS, ())}
PREDICTION_COLUMNS = SHARED_COLUMNS | {
    "published_at": ["published"],
    "p_player1": ["probability", "p"],
    "model_version": ["model"],
}
REQUIRED = ("tour", "event", "starts_at", "player1", "player2")

Cells = Mapping[str, Any]
Moments = Mapping[str, date | datetime]
Row = TypeVar("Row")


class Unusable(Exception):
    """Why a row is set aside."""


class PastPrediction(NamedTuple):
    fixture: Announcement
    p_player1: float
    published_at: datetime
    model_version: str


def read_fixtures(file: File, report: Report) -> list[Announcement]:
    table = read_table(file, FIXTURE_COLUMNS, REQUIRED)
    _check_size(table, MAX_FIXTURES)
    known = moments(table, "starts_at")
    return _usable(
        table, report, lambda where, row: announced(where, row, _moment(row, "starts_at", known))
    )


def read_predictions(file: File, report: Report, now: datetime) -> list[PastPrediction]:
    table = read_table(file, PREDICTION_COLUMNS, (*REQUIRED, "published_at", "p_player1"))
    _check_size(table, MAX_PREDICTIONS)
    known = moments(table, "starts_at", "published_at")
    # What is impossible on either scale has no say in which one the file uses.
    bare = [number for number in _bare_numbers(table) if 0 < number < 100]
    in_percent = bool(bare) and median(bare) > TYPICAL_PERCENTAGE

    def prediction(where: str, row: Cells) -> PastPrediction:
        return PastPrediction(
            announced(where, row, _moment(row, "starts_at", known)),
            _probability(_text(row, "p_player1"), in_percent),
            _publication(_moment(row, "published_at", known), now),
            _text(row, "model_version", entries.VERSION_LENGTH, "imported"),
        )

    return _usable(table, report, prediction)


def announced(where: str, row: Cells, start: date | datetime) -> Announcement:
    """Check one fixture, whose other cells are text."""
    tour = codes.tour_code(_text(row, "tour"))
    if tour is None:
        raise Unusable(f"the tour {row['tour'][:40]!r} is neither ATP nor WTA")
    if not FIRST_BOARD_SEASON <= start.year <= LAST_YEAR:
        raise Unusable(f"the start is in the year {start.year}")
    event = _text(row, "event", entries.EVENT_LENGTH)
    players = [
        names.plain_name(_text(row, side, entries.NAME_LENGTH)) for side in ("player1", "player2")
    ]
    for name in players:
        if names.is_placeholder(name) or "/" in name:
            raise Unusable(f"{name!r} is not one player")
    if names.name_key(players[0]) == names.name_key(players[1]):
        raise Unusable("both players are the same")
    surface_text, level_text = (_text(row, column, default="") for column in ("surface", "level"))
    surface = codes.surface_code(surface_text)
    if surface_text and not surface and surface_text.lower() != "unknown":
        raise Unusable(f"the surface {surface_text!r} is not hard, clay, grass or carpet")
    level = codes.level_of(level_text, event, tour) if level_text else ""
    if level is None:
        raise Unusable(f"the level {level_text!r} is not known")
    best_of = _whole(row, "best_of", 5)
    if best_of not in (None, 3, 5):
        raise Unusable("best_of is neither 3 nor 5")
    return Announcement(
        where=where,
        tour=tour.value,
        event=event,
        round=codes.round_code(_text(row, "round", default="")) or "",
        surface=surface,
        start=Start.of(start),
        player1=players[0],
        player2=players[1],
        level=str(level),
        best_of=best_of,
        rank1=_whole(row, "rank1", WORST_RANK),
        rank2=_whole(row, "rank2", WORST_RANK),
        entry1=_text(row, "entry1", default=""),
        entry2=_text(row, "entry2", default=""),
    )


def _check_size(table: Table, most: int) -> None:
    if len(table.rows) > most:
        raise too_large(table.name, f"{most:,} rows")


def _usable(table: Table, report: Report, read: Callable[[str, Cells], Row]) -> list[Row]:
    rows, faults = [], list(table.damaged)
    for cells in table.rows.iter_rows(named=True):
        try:
            rows.append(read(f"{table.name}, line {cells['line']}", cells))
        except Unusable as error:
            faults.append((cells["line"], str(error)))
    for line, why in sorted(faults):
        report.note(SET_ASIDE, f"{table.name}, line {line}", why)
    for _ in table.skipped:
        report.note("skipped as empty or a repeated header")
    if faults and not rows:
        raise UserError(f"{table.name} has no row that can be used.")
    return rows


def _text(row: Cells, column: str, longest: int = 60, default: str | None = None) -> str:
    text = tidy(row.get(column) or "") or default
    if text is None:
        raise Unusable(f"{column} is empty")
    if len(text) > longest:
        raise Unusable(f"{column} is longer than {longest} characters")
    return text


def _number(text: str) -> float:
    if not re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", text):
        raise Unusable(f"{text[:40]!r} is not a number")
    return float(text.replace(",", "."))


def _whole(row: Cells, column: str, most: int) -> int | None:
    if not (text := _text(row, column, default="")):
        return None
    if not 1 <= (number := _number(text)) <= most or number % 1:
        raise Unusable(f"{column} is not a whole number from 1 to {most}")
    return int(number)


def _moment(row: Cells, column: str, known: Moments) -> date | datetime:
    text = _text(row, column)
    if (moment := known.get(row[column])) is None or not 1900 < moment.year <= LAST_YEAR:
        raise Unusable(f"{column} {text!r} is not a date. Write it as 2024-05-27T11:00+02:00")
    # A spreadsheet gives a bare date as its midnight.
    if isinstance(moment, datetime) and not moment.tzinfo and moment.time() == time.min:
        return moment.date()
    return moment


def _publication(moment: date | datetime, now: datetime) -> datetime:
    """A bare date is taken for the end of that day."""
    if isinstance(moment, datetime):
        first = last = in_utc(moment)
    else:
        first, last = (datetime.combine(moment, end, UTC) for end in (time.min, time.max))
    if first > now:
        raise Unusable("published_at is in the future")
    return min(last, now)


def _bare_numbers(table: Table) -> Iterator[float]:
    for text in table.rows["p_player1"].drop_nulls():
        with suppress(Unusable):
            yield _number(text)


def _probability(text: str, in_percent: bool) -> float:
    marked = text.endswith("%")
    number = _number(text.removesuffix("%").strip())
    if not marked and (0 < number <= 1 if in_percent else TYPICAL_PERCENTAGE < number < 100):
        usual = "percentages" if in_percent else "between 0 and 1, or 0% and 100%"
        raise Unusable(
            f"the probability {text} is unlike the others, which are {usual}. "
            f"If it is a percentage, write {text}%"
        )
    chance = round(number / 100, 15) if marked or in_percent else number
    if not 0 < 1 - chance < 1:
        raise Unusable(f"the probability {text} is impossible: it must lie between 0 and 1 (100%)")
    return chance
