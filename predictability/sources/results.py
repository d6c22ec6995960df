"""A results file in, clean rows out. Faults that one row shows by itself are caught here."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

import polars as pl
from polars import col

from predictability.errors import UserError
from predictability.seasons import season_span
from predictability.sources import cells
from predictability.sources.codes import (
    MISCODED_WTA_125,
    level_of,
    round_code,
    surface_code,
    tour_code,
)
from predictability.sources.editions import editions
from predictability.sources.names import is_placeholder, plain_name
from predictability.sources.providers import PART_LEVELS, FileName, Provider, Role, read_name
from predictability.sources.tables import MissingColumns, Table, read_table
from predictability.tennis import MAIN_DRAW, ROUND_ORDER, TOUR_LEVELS, Level, Tour

SIDES = ("winner", "loser")
COLUMNS: dict[str, tuple[str, ...]] = {
    "date": ("tourney_date", "event_date", "tournament_date", "start_date", "date", "match_date"),
    "day": ("match_date", "date"),
    "event": ("tourney_name", "tournament_name", "event_name", "tournament", "event", "tourney"),
    "event_id": ("tourney_id", "tournament_id"),
    "level": ("tourney_level", "level", "series", "tier"),
    "tour": (),
    "season": (),
    "indoor": ("court",),
    "surface": (),
    "round": (),
    "best_of": (),
    "score": ("result",),
}
for _side in SIDES:
    _letter = _side[0]
    COLUMNS |= {
        _side: (f"{_side}_name", _side),
        f"{_side}_id": (),
        f"{_side}_country": (f"{_side}_ioc",),
        f"{_side}_age": (),
        f"{_side}_entry": (),
        f"{_side}_rank": (f"{_letter}_rank",),
        f"{_side}_rank_points": (f"{_letter}_pts",),
        f"{_side}_serve_points": (f"{_letter}_svpt",),
        f"{_letter}_1stWon": (),
        f"{_letter}_2ndWon": (),
    }
REQUIRED = ("date", "event", "winner", "loser", "score")
OTHER_KINDS = {
    "doubles": {"winner1id", "winner1name"},
    "rankings": {"rankingdate"},
    "players": {"namefirst", "dob", "birthdate"},
}
DAYS_SINCE = 2026  # From this season TennisMyLife dates each ATP tour match by its own day.
NO_ID = r"(?i)^(?:0|-|nan?|n/a|none|null|#.*)$"
FIRST_SEASON = 1870


class OtherKind(Exception):
    """The file is of a known kind that holds no singles results."""


@dataclass(frozen=True)
class Results:
    name: FileName
    tour: Tour
    provider: Provider
    role: Role
    rows: pl.DataFrame
    skipped: list[tuple[int, str]]
    set_aside: list[tuple[int, str]]
    encoding: str


def read_results(file_name: str, data: bytes, tour: Tour | None = None) -> Results:
    """Raises OtherKind, or a UserError for a file that cannot be used at all."""
    name = read_name(file_name)
    if name.role is Role.ONGOING and not data.strip():
        data = ",".join((*REQUIRED, "event_id", "winner_id")).encode()
    try:
        table = read_table((file_name, data), COLUMNS, REQUIRED)
    except MissingColumns as error:
        for kind, telling in OTHER_KINDS.items():
            if telling & error.headings:
                raise OtherKind(kind) from error
        raise UserError(f"{error} Results need: {', '.join(REQUIRED)}.") from error
    provider = _provider(name, table)
    role = name.role if provider is name.provider else Role.LOOSE
    tour = _tour(name, table, role, tour)
    rows = _mended(_typed(table, tour, PART_LEVELS.get(name.part, "")), provider, tour)
    rows = _with_seasons(rows, name).with_columns(day=_day(table, provider, tour))
    rows = rows.with_columns(fault=_fault())
    faults = rows.select("line", "fault").drop_nulls().rows()
    usable = rows.filter(col("fault").is_null()).drop("fault", "^.*_is_nobody$")
    set_aside = table.damaged + faults
    return Results(name, tour, provider, role, usable, table.skipped, set_aside, table.encoding)


def _provider(name: FileName, table: Table) -> Provider:
    """By name where the file has its provider's ids, else by that provider's telling columns."""
    if not {"event_id", "winner_id"} <= table.found.keys():
        return Provider.OTHER
    if name.provider:
        return name.provider
    if {"tourneyid", "tourneylevel", "matchnum"} <= table.headings:
        return Provider.TENNISMYLIFE if "indoor" in table.headings else Provider.ARCHIVE
    return Provider.OTHER


def _tour(name: FileName, table: Table, role: Role, given: Tour | None) -> Tour:
    stated = {tour_code(text) for text in table.rows["tour"].drop_nulls().unique()} - {None}
    if len(stated) > 1:
        raise UserError(f"{table.name} mixes ATP and WTA results. Give each a file of its own.")
    # TennisMyLife's ATP files do not name their tour, but ids such as S0S1 are proof of it.
    coded = table.rows["winner_id"].head(100).str.contains(r"^[A-Za-z]\w{3}$").any()
    if role is not Role.LOOSE and name.tour is None and (given is None or coded):
        return Tour.ATP
    if tour := name.tour or next(iter(stated), None) or given:
        return tour
    raise UserError(
        f"The name {table.name} does not tell its tour. Put atp or wta in it, or choose the tour "
        "(--tour atp or --tour wta)."
    )


def _typed(table: Table, tour: Tour, default_level: str) -> pl.DataFrame:
    raw = table.rows
    date, day = cells.dates(table, "date", "day")
    event = _text(raw["event"], 140)
    code = cells.each_value(raw["level"], cells.identifier, pl.String).fill_null(default_level)

    def level(code_and_event: str) -> str | None:
        code, _, event = code_and_event.partition("\t")
        return level_of(code, event, tour)

    indoor = raw["indoor"].str.to_lowercase().str.head(1)
    columns = {
        "line": raw["line"],
        "season": _whole(raw["season"], FIRST_SEASON, 9999),
        "date": date,
        "day": day,
        "event_id": _id(raw["event_id"]),
        "event": event,
        "level": cells.each_value(code + "\t" + event, level, pl.String),
        "indoor": cells.looked_up(
            indoor, dict.fromkeys("iyt1", True) | dict.fromkeys("onf0", False), pl.Boolean
        ),
        "surface": cells.each_value(_text(raw["surface"], 40), surface_code, pl.String),
        "round": cells.each_value(_id(raw["round"]), round_code, pl.String),
        "best_of": _whole(raw["best_of"], 1, 5),
        "score": _text(raw["score"], 60),
    }
    for side in SIDES:
        columns |= _side_columns(raw, side)
    return pl.DataFrame(columns)


def _mended(rows: pl.DataFrame, provider: Provider, tour: Tour) -> pl.DataFrame:
    """Undo the providers' known slips in describing an event."""
    if provider is Provider.TENNISMYLIFE:
        # A comma in a name, as in `Rome, GA`, has spread it over the cells for the id and the name.
        spread = col("event_id").str.contains(r"^\D+$") & (col("surface") == "")
        rows = rows.with_columns(
            event=pl.when(spread)
            .then(pl.concat_str("event_id", "event", separator=", ").str.head(140))
            .otherwise("event"),
            event_id=pl.when(spread).then(pl.lit("")).otherwise("event_id"),
        )
    if provider is not Provider.OTHER and tour is Tour.WTA:
        miscoded = col("event_id").is_in(MISCODED_WTA_125)
        level = pl.when(miscoded).then(pl.lit(Level.CHALLENGER.value)).otherwise("level")
        rows = rows.with_columns(level=level)
    return rows


def _side_columns(raw: pl.DataFrame, side: str) -> dict[str, pl.Series]:
    """A value that cannot be true, such as an age of 2808, becomes unknown."""
    name = _text(raw[side], 120)
    if name.str.contains(r"[,(\[]").any():
        name = cells.each_value(name, plain_name, pl.String)
    player = _id(raw[f"{side}_id"])
    if player.str.contains(NO_ID).any():
        player = player.str.replace(NO_ID, "")
    served = _whole(raw[f"{side}_serve_points"], 1, 999)
    won = _whole(raw[f"{side[0]}_1stWon"], 0, 999) + _whole(raw[f"{side[0]}_2ndWon"], 0, 999)
    sound = (won <= served).fill_null(False)
    age = cells.numbers(raw[f"{side}_age"])
    placeholders = list(filter(is_placeholder, name.unique().to_list()))
    nobody = name.is_in(placeholders) & ((name != "") | (player == ""))
    return {
        f"{side}_id": player,
        f"{side}_name": name,
        f"{side}_is_nobody": nobody,
        f"{side}_country": _code(raw[f"{side}_country"], "(?!UNK)[A-Z]{3}"),
        f"{side}_entry": _code(raw[f"{side}_entry"], "[A-Z]{1,4}"),
        f"{side}_age": _where(age, age.is_between(8, 90)),
        f"{side}_rank": _whole(raw[f"{side}_rank"], 1, 9999),
        f"{side}_rank_points": _whole(raw[f"{side}_rank_points"], 0, 32_000),
        f"{side}_serve_points": _where(served, sound),
        f"{side}_serve_won": _where(won, sound),
    }


def _where(values: pl.Series, keep: pl.Series) -> pl.Series:
    return values.zip_with(keep.fill_null(False), values.clear(len(values)))


def _whole(values: pl.Series, low: int, high: int) -> pl.Series:
    number = values.cast(pl.Int16, strict=False)
    is_plain = number.null_count() == values.null_count()
    bounds: tuple[Any, Any] = (number.min(), number.max())
    if is_plain and (bounds[0] is None or low <= bounds[0] <= bounds[1] <= high):
        return number
    number = cells.numbers(values, whole=True)
    return _where(number, number.is_between(low, high)).cast(pl.Int16)


def _text(values: pl.Series, length: int) -> pl.Series:
    text = values.fill_null("").str.head(length)
    if text.str.contains(r"[^ -~]|  | $").any():
        return cells.each_value(text, lambda value: cells.tidy(value)[:length], pl.String)
    return text


def _id(values: pl.Series) -> pl.Series:
    text = values.fill_null("").str.head(100)
    if text.str.contains(r"[^0-9A-Za-z-]").any():
        return cells.each_value(text, lambda value: cells.identifier(value)[:100], pl.String)
    return text


def _code(values: pl.Series, pattern: str) -> pl.Series:
    def code(text: str) -> str:
        return text.upper() if re.fullmatch(pattern, text.upper()) else ""

    return cells.each_value(values, code, pl.String).fill_null("")


def _fits(season: pl.Expr) -> pl.Expr:
    return col("date").is_between(*season_span(season, pl.date))


def _with_seasons(rows: pl.DataFrame, name: FileName) -> pl.DataFrame:
    """The season is the file's. Where the file does not say, it is the event's."""
    if name.role is Role.SEASON:
        return rows.with_columns(season=pl.lit(name.year, pl.Int16))
    in_id = col("event_id").str.extract(r"^(\d{4})-").cast(pl.Int16)
    by_event = editions(rows.drop_nulls(["date", "level"]))
    return (
        rows.join(by_event, on=["event", "level", "date"], how="left", maintain_order="left")
        .with_columns(
            season=pl.coalesce(
                "season",
                pl.when(_fits(in_id)).then(in_id),
                "edition_season",
            )
        )
        .drop("edition", "edition_season")
    )


def _day(table: Table, provider: Provider, tour: Tour) -> pl.Expr:
    """The match's own day, where the file's layout says that it is one."""
    heading = table.found.get("day")
    if heading and (heading == "matchdate" or heading != table.found["date"]):
        return pl.when((col("day") - col("date")).dt.total_days().is_between(-10, 30)).then("day")
    main_draw = [code for code, order in ROUND_ORDER.items() if order >= MAIN_DRAW]
    return pl.when(
        pl.lit(provider is Provider.TENNISMYLIFE and tour is Tour.ATP)
        & (col("season") >= DAYS_SINCE)
        & col("level").is_in([level.value for level in TOUR_LEVELS])
        & col("round").is_in(main_draw)
    ).then("date")


def _fault() -> pl.Expr:
    latest = datetime.now(UTC).date() + timedelta(days=366)
    reasons = {
        "no readable date": col("date").is_null(),
        "an impossible date": (col("date").dt.year() < FIRST_SEASON) | (col("date") > latest),
        "no event": (col("event") == "") & (col("event_id") == ""),
        "a level that is not understood": col("level").is_null(),
        "a round that is not understood": col("round").is_null(),
        "dated outside its season": ~_fits(col("season")),
        "a player is missing or a placeholder": col("winner_is_nobody") | col("loser_is_nobody"),
        "a doubles match": col("winner_name").str.contains("[/&]")
        & col("loser_name").str.contains("[/&]"),
    }
    return pl.coalesce(pl.when(found).then(pl.lit(reason)) for reason, found in reasons.items())
