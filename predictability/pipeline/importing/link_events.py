"""Find which of a season's events are one event, whatever id, name or date each file gives it.

Rows come in layers, numbered in order of precedence: a provider's season files together, then
each of its other files. A `node` is an event as one layer lists it.
"""

from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise

import polars as pl
from polars import col

from predictability.sources import cells
from predictability.sources.editions import editions
from predictability.sources.names import name_words
from predictability.sources.providers import Provider
from predictability.sources.scores import parse_score
from predictability.tennis import MAIN_DRAW, TOUR_LEVELS, Level

SAME_WEEK = 6  # days
SAME_EVENT = 21  # days, between two sources' dates for one event id
PROOF = 8  # shared results, each with another score, that make two events one whatever their dates
LEVEL_RANK = {level.value: place for place, level in enumerate(Level)}


@dataclass
class Event:
    key: str
    aliases: set[str] = field(default_factory=set)
    """Its key with each provider."""
    public_id: str = ""
    name: str = ""
    start: date = date.min
    level: str = ""
    indoor: bool | None = None


def event_number(event_id: pl.Expr) -> pl.Expr:
    """2024-0339 and 2024-339 are both 339."""
    return event_id.str.to_uppercase().str.replace(r"^(?:\d{4}-)?0*(.)", "$1")


def with_sets(rows: pl.DataFrame) -> pl.DataFrame:
    sets = cells.each_value(rows["score"], lambda text: parse_score(text).sets, pl.String)
    return rows.with_columns(sets=sets)


def with_nodes(rows: pl.DataFrame) -> pl.DataFrame:
    """Add each row's `alias` and `node`, and its `day` where an event's dates are days of play."""
    unnumbered = rows.filter(event_id="")
    if len(unnumbered):
        named = editions(unnumbered).drop("edition_season")
        rows = rows.join(named, on=["event", "level", "date"], how="left")
    else:
        rows = rows.with_columns(edition=pl.lit(""))
    number = pl.when(col("event_id") != "").then(event_number(col("event_id")))
    rows = rows.with_columns(
        alias=pl.concat_str("provider", pl.coalesce(number, "edition"), separator=":"),
        qualifying=col("round_order") < MAIN_DRAW,
    )
    rows = _with_reused_ids_apart(rows)
    stage = ("alias", "qualifying")
    spread = col("date").n_unique().over(stage)
    # One stray date does not make a provider's start dates into days.
    varies = spread >= pl.when(col("provider") == Provider.OTHER.value).then(2).otherwise(3)
    all_on_one_day = (col("day").n_unique().over(stage) == 1) & (
        col("round").n_unique().over(stage) > 2
    )
    is_only_a_start = all_on_one_day & (col("provider") != Provider.OTHER.value)
    return rows.with_columns(
        node=pl.concat_str("layer", "alias", separator="/"),
        day=pl.coalesce(pl.when(~is_only_a_start).then("day"), pl.when(varies).then("date")),
    )


def _with_reused_ids_apart(rows: pl.DataFrame) -> pl.DataFrame:
    """An id whose rounds begin again after its final, in a later week, is a second event."""
    days = (
        rows.filter(~col("qualifying"), col("event_id") != "")
        .group_by("alias", "date")
        .agg(col("round").unique())
        .filter(pl.len().over("alias") > 1)
        .sort("alias", "date")
    )
    starts: dict[str, list[date]] = {}
    played: set[str] = set()
    for alias, day, rounds in days.iter_rows():
        is_replay = "F" in played and not played.isdisjoint(rounds)
        if alias not in starts or (is_replay and (day - starts[alias][-1]).days > SAME_WEEK):
            starts.setdefault(alias, []).append(day)
            played = set()
        if "F" not in played:
            played.update(rounds)
    name = col("alias")
    for alias, its_starts in starts.items():
        for number, (previous, start) in enumerate(pairwise(its_starts), 2):
            # Qualifying can be dated before or after its main draw, so it goes to the nearest.
            halfway = previous + (start - previous) / 2
            is_in = (
                pl.when("qualifying").then(col("date") > halfway).otherwise(col("date") >= start)
            )
            is_in &= col("alias") == alias
            name = pl.when(is_in).then(pl.lit(f"{alias}#{number}")).otherwise(name)
    return rows.with_columns(alias=name)


def copied_rows(rows: pl.DataFrame) -> pl.Series:
    """The `row` of each match that its layer also lists under a better event id."""
    same = ["layer", "winner", "loser", "round", "sets"]
    sized = rows.with_columns(size=pl.len().over("node"))
    repeats = sized.filter(pl.len().over(same) > 1).select(
        *same,
        *("row", "node", "size", "date", "event", "level"),
        # The fuller event stays and, of equals, the later: results cannot be known early.
        place=pl.struct(
            -col("size").cast(pl.Int32),
            col("level").replace_strict(LEVEL_RANK, return_dtype=pl.Int8),
            -col("date").cast(pl.Int32),
            "node",
        ).rank("dense"),
    )
    pairs = repeats.join(repeats, on=same, suffix="_kept").filter(
        col("place") > col("place_kept"), col("node") != col("node_kept")
    )
    shared = pl.len().over("node", "node_kept")
    proven = col("sets").n_unique().over("node", "node_kept") >= PROOF
    wholesale = proven & (shared * 2 >= col("size"))
    # The legs of an old satellite circuit share one date, and pairs do meet again.
    other_leg = (col("level") == Level.ITF.value) & (col("event") != col("event_kept"))
    return pairs.filter(wholesale | ((col("date") == col("date_kept")) & ~other_leg))["row"]


def link_events(rows: pl.DataFrame) -> tuple[pl.DataFrame, dict[str, Event]]:
    """Add each row's `event_key`, and describe each event from its best source."""
    by_alias = _keys_by_alias(rows)
    rows = rows.with_columns(event_key=cells.looked_up(rows["alias"], by_alias, pl.String))
    events = _described(rows)
    for alias, key in by_alias.items():
        events[key].aliases.add(alias)
    return rows, events


def _keys_by_alias(rows: pl.DataFrame) -> dict[str, str]:
    """An event's key is its alias in the highest layer that has it."""
    if rows["layer"].n_unique() == 1:
        return {alias: alias for alias in rows["alias"].unique()}
    nodes = rows.group_by("layer", "node", "alias").agg(
        col("date").min(), col("event").min(), col("level").min(), size=pl.len()
    )
    by_results = _links_by_results(rows, nodes)
    key_of: dict[str, str] = {}
    by_alias: dict[str, str] = {}
    by_label: dict[tuple[str, ...], list[tuple[int, date, str]]] = {}
    for layer, node, alias, start, name, level, _ in nodes.sort("layer", "alias").iter_rows():
        labels: dict[tuple[str, ...], int] = {("id", alias.partition(":")[2]): SAME_EVENT}
        if name:
            labels[str(level in TOUR_LEVELS), *name_words(name)] = SAME_WEEK
        alike = (
            key
            for label, days in labels.items()
            for its_layer, its_start, key in by_label.get(label, [])
            if its_layer < layer and abs((start - its_start).days) <= days
        )
        key = by_alias.get(alias) or key_of.get(by_results.get(node, "")) or next(alike, alias)
        key_of[node] = by_alias[alias] = key
        for label in labels:
            by_label.setdefault(label, []).append((layer, start, key))
    return by_alias


def _links_by_results(rows: pl.DataFrame, nodes: pl.DataFrame) -> dict[str, str]:
    """For each node, the node of a higher layer that lists much the same results."""
    same = ["winner", "loser", "sets"]
    results = rows.filter(col("sets") != "").select(*same, "layer", "node", "date")
    shared = (
        results.join(results, on=same, suffix="_above")
        .filter(col("layer_above") < col("layer"))
        .group_by("node", "node_above")
        .agg(
            shared=pl.len(),
            scores=col("sets").n_unique(),
            days=(col("date") - col("date_above")).dt.total_days().abs().min(),
        )
        .join(nodes.select("node", "size"), on="node")
        .join(nodes.select(node_above="node", size_above="size"), on="node_above")
        .filter(col("shared") * 2 >= pl.min_horizontal("size", "size_above"))
        .filter((col("scores") >= PROOF) | (col("days") <= SAME_WEEK))
    )
    best_last = shared.sort(col("days") <= SAME_WEEK, "shared", "node_above")
    return dict(best_last.select("node", "node_above").iter_rows())


def _described(rows: pl.DataFrame) -> dict[str, Event]:
    """A main draw speaks before its qualifying, so qualifying never moves an event's start."""
    source = ["event_key", "qualifying", "provider"]
    versions = (
        rows.with_columns(start=pl.coalesce("day", "date").min().over(source))
        .group_by(*source, "layer", "start", "event_id", "event", "level", "indoor")
        .agg(uses=pl.len(), alias=col("alias").min())
        .sort(
            "qualifying",
            "layer",
            -col("uses").cast(pl.Int32),
            "event",
            "event_id",
            "level",
            "indoor",
        )
    )
    events: dict[str, Event] = {}
    for version in versions.iter_rows(named=True):
        key = version["event_key"]
        if key not in events:
            public_id = version["event_id"] or version["alias"].partition(":")[2]
            name = version["event"] or public_id
            events[key] = Event(key, set(), public_id, name, version["start"], version["level"])
        if events[key].indoor is None:
            events[key].indoor = version["indoor"]
    return events
