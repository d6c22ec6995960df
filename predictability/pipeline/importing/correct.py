"""Lay staff's corrections over a season's standing matches and events."""

from collections.abc import Mapping, Sequence
from datetime import date

import polars as pl
from polars import col

from predictability.models.imports import Correction, Subject
from predictability.pipeline.importing.choose_matches import WITHDRAWN, Choice
from predictability.sources.results import SIDES
from predictability.tennis import ROUND_ORDER

OF_A_PLAYER = ("age", "country", "entry", "rank", "rank_points", "serve_points", "serve_won")


def correct(
    choice: Choice, corrections: Sequence[Correction], players: Mapping[str, int]
) -> dict[Correction, int | str]:
    """Apply them in order, and return the `row` or event key that each one found."""
    event_keys = {alias: event.key for event in choice.events.values() for alias in event.aliases}
    found: dict[Correction, int | str] = {}
    as_sourced = choice.rows
    for correction in corrections:
        key = event_keys.get(correction.target["event"])
        if correction.subject == Subject.EVENT and key:
            found[correction] = key
            for name, value in correction.changes.items():
                value = date.fromisoformat(value) if name == "start" else value
                setattr(choice.events[key], name, value)
        elif correction.subject == Subject.MATCH:
            row = _find(as_sourced, key, correction.target, players)
            if row is not None and _change(choice, row, correction.changes, players):
                found[correction] = row
    return found


def _find(
    rows: pl.DataFrame, event: str | None, target: Mapping[str, str], players: Mapping[str, int]
) -> int | None:
    """The pair's match, even if a source has since revised its winner, score, round or event id."""
    low, high = sorted(players.get(target[side], 0) for side in SIDES)
    same_round, same_score = col("round") == target["round"], col("score") == target["score"]
    meetings = rows.filter(low=low, high=high)
    if event is None:
        fitting = meetings.filter(same_round, same_score)
        return int(fitting["row"][0]) if len(fitting) == 1 else None
    # A pair can meet in the group and again in the final.
    same_stage = (col("round") == "RR") == (target["round"] == "RR")
    fitting = meetings.filter(col("event_key") == event, same_stage | same_score)
    best = fitting.sort(~same_round, ~same_score, "round_order", "day", "score")
    return int(best["row"][0]) if len(best) else None


def _change(
    choice: Choice, row: int, changes: Mapping[str, str], players: Mapping[str, int]
) -> bool:
    is_it = col("row") == row
    if changes.get("removed"):
        choice.leave_out(is_it, WITHDRAWN)
        return True
    sourced = choice.rows.filter(is_it).to_dicts()
    if not sourced:
        return False
    was = sourced[0]
    new: dict[str, object] = {k: v for k, v in changes.items() if k not in (*SIDES, "removed")}
    if "round" in changes:
        new["round_order"] = ROUND_ORDER[changes["round"]]
    if changes.get("day"):
        new["day"] = date.fromisoformat(changes["day"])
    if "winner" in changes:
        chosen = {side: players.get(changes[side]) for side in SIDES}
        if None in chosen.values() or chosen["winner"] == chosen["loser"]:
            return False
        for side, player in chosen.items():
            # Ranking, age and statistics go with the player, to whichever side that is.
            old = next((old for old in SIDES if was[old] == player), None)
            new[side] = player
            for fact in OF_A_PLAYER:
                unknown = "" if fact in ("country", "entry") else None
                new[f"{side}_{fact}"] = was[f"{old}_{fact}"] if old else unknown
    choice.rows = choice.rows.with_columns(
        pl.when(is_it).then(pl.lit(value, choice.rows.schema[name])).otherwise(name).alias(name)
        for name, value in new.items()
    )
    return True
