"""Write the difference between a season's standing matches and the stored ones. Ids stay."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import polars as pl
from django.db import connection
from django.utils import timezone
from polars import col

from predictability.db.bulk import fetch_frame, insert_frame, insert_rows
from predictability.models.matches import Event, Match
from predictability.models.players import Player
from predictability.pipeline.importing import link_events, write_rows
from predictability.pipeline.importing.choose_matches import ALWAYS, PAIR, Choice, pair_off
from predictability.pipeline.importing.report import ADDED, CHANGED, REMOVED, UNCHANGED, Report
from predictability.pipeline.importing.write_rows import claim_slug, is_slug_of, slug_for
from predictability.sources import cells
from predictability.sources.results import SIDES
from predictability.sources.scores import parse_score
from predictability.tennis import MAIN_DRAW, TOUR_LEVELS, Outcome

OF_A_SIDE = {
    **dict.fromkeys(("games", "serve_points", "serve_won", "rank", "rank_points"), pl.Int32),
    "id": pl.Int64,
    "age": pl.Float64,
    "entry": pl.String,
    "country": pl.String,
}
COLUMNS: dict[str, Any] = {
    "event_id": pl.Int64,
    "round": pl.String,
    "round_order": pl.Int16,
    "day": pl.Date,
    "surface": pl.String,
    "best_of": pl.Int16,
    "score": pl.String,
    "outcome": pl.String,
    "counted": pl.Boolean,
    **{f"{side}_{name}": dtype for side in SIDES for name, dtype in OF_A_SIDE.items()},
}
PARSED = {
    "score": pl.String,
    "outcome": pl.String,
    "winner_games": pl.Int32,
    "loser_games": pl.Int32,
    "sets": pl.String,
    "proven_best_of": pl.Int16,
}
# How a stored match is recognised after a revision, a merge or a change of source.
SAME_MATCH = (
    ["event_id", "round", *PAIR, "score", "day"],
    ["event_id", "round", *PAIR],
    ["event_id", *PAIR, "sets"],
    ["event_id", "round", "sets", "winner_id"],
    ["event_id", "round", "sets", "loser_id"],
    ["round", *PAIR, "sets", "winner_age"],
)
EVENT_FIELDS = ("key", "public_id", "name", "start", "level", "indoor", "slug")


@dataclass
class SavedSeason:
    fates: pl.DataFrame
    """Each standing row's `row`, `file`, `line`, `carried` and `fate`, and its match's columns."""
    event_ids: dict[str, int]
    changed: bool


def save_season(
    tour: str, season: int, choice: Choice, matches: pl.DataFrame, report: Report
) -> SavedSeason:
    """`matches` are the choice's rows, from `as_matches`."""
    used = set(matches["event_key"].unique())
    events = [event for key, event in choice.events.items() if key in used]
    event_ids, unused_events, events_changed = _save_events(tour, season, events)
    new = matches.with_columns(event_id=cells.looked_up(matches["event_key"], event_ids, pl.Int64))
    new = new.sort("event_id", "round_order", "day", *PAIR, "score")
    old = fetch_frame(Match.objects.filter(tour=tour, season=season), {"id": pl.Int64} | COLUMNS)
    old = _with_pair(link_events.with_sets(old.rename({"id": "row"}).sort("row")))
    pairs = pair_off(new, old, ((keys, ALWAYS) for keys in SAME_MATCH))
    both = new.join(pairs, on="row", how="left", maintain_order="left").join(
        old, left_on="row_right", right_on="row", how="left", suffix="_was", maintain_order="left"
    )
    differs = pl.any_horizontal(col(name).ne_missing(col(f"{name}_was")) for name in COLUMNS)
    both = both.with_columns(
        fate=pl.when(col("row_right").is_null())
        .then(pl.lit(ADDED))
        .when(differs)
        .then(pl.lit(CHANGED))
        .otherwise(pl.lit(UNCHANGED))
    )
    added, changed = both.filter(fate=ADDED), both.filter(fate=CHANGED)
    removed = old.join(pairs, left_on="row", right_on="row_right", how="anti").sort("row")
    report.matches.update({ADDED: len(added), CHANGED: len(changed), REMOVED: len(removed)})
    report.changes += _told(changed, removed, report.room_for_changes)

    write_rows.delete_rows(Match, removed["row"])
    write_rows.update_rows(Match, list(COLUMNS), changed.select(*COLUMNS, "row_right").iter_rows())
    now = str(connection.ops.adapt_datetimefield_value(timezone.now()))
    insert_frame(Match, added.select(*COLUMNS), tour=tour, season=season, first_seen=now)
    write_rows.delete_unused(Event, unused_events)
    anything = events_changed or bool(len(added) or len(changed) or len(removed))
    return SavedSeason(both, event_ids, anything)


def _with_pair(matches: pl.DataFrame) -> pl.DataFrame:
    players = [f"{side}_id" for side in SIDES]
    return matches.with_columns(low=pl.min_horizontal(players), high=pl.max_horizontal(players))


def as_matches(choice: Choice) -> pl.DataFrame:
    """The rows in a match's columns, with `event_key` for `event_id`. It needs no database."""
    rows = choice.rows
    scores = [(text, *parse_score(text)) for text in rows["score"].unique()]
    parsed = pl.DataFrame(scores, schema=PARSED, orient="row")
    on_tour = [key for key, event in choice.events.items() if event.level in TOUR_LEVELS]
    rows = rows.drop("sets").join(parsed, on="score")
    # An unfinished match cannot prove its length, so it takes that of its round.
    usual = col("proven_best_of").max().over("event_key", "round")
    stated = pl.when(col("best_of").is_in([1, 3, 5])).then("best_of")
    matches = rows.with_columns(
        best_of=pl.coalesce("proven_best_of", stated, usual, 3),
        winner_id="winner",
        loser_id="loser",
        counted=(col("outcome") == Outcome.COMPLETED.value)
        & (col("round_order") >= MAIN_DRAW)
        & col("event_key").is_in(on_tour),
    )
    own = pl.Schema({name: dtype for name, dtype in COLUMNS.items() if name != "event_id"})
    wanted = matches.select("row", "file", "line", "carried", "sets", "event_key", *own).cast(own)
    return _with_pair(wanted)


def _save_events(
    tour: str, season: int, events: list[link_events.Event]
) -> tuple[dict[str, int], list[int], bool]:
    """Returns each event's id by its key, the ids of events that are gone, and if any changed."""
    in_season = Event.objects.filter(tour=tour, season=season)
    stored = {row[0]: row for row in in_season.values_list(*EVENT_FIELDS, "id")}
    taken = {row[-2] for row in stored.values()}
    changed, fresh = [], []
    # Of two with one name, the plain address goes to the bigger event.
    for event in sorted(events, key=lambda e: (link_events.LEVEL_RANK[e.level], e.start, e.key)):
        fields = tuple(getattr(event, name) for name in EVENT_FIELDS[:-1])
        known = [key for key in (event.key, *sorted(event.aliases)) if key in stored]
        was = stored.pop(known[0]) if known else None
        base = slug_for(event.name, "event")
        if was is None:
            fresh.append((tour, season, *fields, claim_slug(base, taken)))
        elif was[:-2] != fields:
            slug = was[-2] if is_slug_of(was[-2], base) else claim_slug(base, taken)
            changed.append((*fields, slug, was[-1]))
    write_rows.update_rows(Event, EVENT_FIELDS, changed)
    insert_rows(Event, ("tour", "season", *EVENT_FIELDS), fresh)
    gone = [row[-1] for row in stored.values()]
    return dict(in_season.values_list("key", "id")), gone, bool(changed or fresh)


def _told(changed: pl.DataFrame, removed: pl.DataFrame, room: int) -> Iterator[str]:
    """Say what changed, starting with winners and scores."""
    minor = (col("winner_id") == col("winner_id_was"), col("sets") == col("sets_was"))
    gone = removed.head(room).to_dicts()
    revised = changed.sort(minor, maintain_order=True).head(room - len(gone)).to_dicts()
    rows = [*revised, *gone]
    if not rows:
        return
    ids = {row.get(f"{side}_id{was}") for row in rows for side in SIDES for was in ("", "_was")}
    players = Player.objects.in_bulk(ids - {None})
    events = Event.objects.in_bulk({row["event_id"] for row in rows})

    def result(row: dict[str, Any], was: str = "") -> str:
        winner, loser = (players[row[f"{side}_id{was}"]] for side in SIDES)
        return f"{winner} d. {loser} {row[f'score{was}']}".strip()

    for row in rows:
        match = f"{events[row['event_id']]} {row['round']}".strip() + f", {result(row)}"
        if "fate" not in row:
            yield f"Removed: {match}"
        elif result(row) != result(row, "_was"):
            yield f"Changed: {match} (was {result(row, '_was')})"
        else:
            fields = (name for name in COLUMNS if row[name] != row[f"{name}_was"])
            labels = ", ".join(name.removesuffix("_id").replace("_", " ") for name in fields)
            yield f"Changed: {match} ({labels})"
