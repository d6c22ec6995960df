"""Verdicts and matches as the API gives them: the columns of the exports, and a few more."""

from collections.abc import Mapping
from operator import attrgetter
from typing import Any

from rest_framework import serializers as s

from predictability.api.base import Json
from predictability.db.columns import Columns
from predictability.models.results import Board, Prediction, Verdict
from predictability.queries.tables import PREDICTION_COLUMNS, PROVENANCE, VERDICT_COLUMNS
from predictability.stats.upsets import MIN_MATCHES
from predictability.tennis import ROUND_ORDER, Reading, Source, Surface, Tour


class Provenance(s.Serializer[Any]):
    tour = s.ChoiceField(Tour.values())
    season = s.IntegerField()
    source = s.ChoiceField(  # type: ignore[assignment]
        Source.values(), help_text="Where all of the season's probabilities come from."
    )
    coverage = s.FloatField(help_text="The share of its counted matches that the source priced.")


def provenance(board: Board) -> Json:
    return {name: getattr(board, name) for name in PROVENANCE}


class PlayerSeason(Provenance):
    player_id = s.CharField()
    player = s.CharField()
    slug = s.CharField()
    country = s.CharField(allow_blank=True)
    verdict = s.ChoiceField(
        Reading.values(), allow_null=True, help_text=f"Null below {MIN_MATCHES} matches."
    )
    rank = s.IntegerField(allow_null=True, help_text="1 is the most predictable.")
    matches = s.IntegerField(help_text="The sample: counted matches that had a favourite.")
    upsets = s.IntegerField(help_text="Scored and suffered.")
    upsets_scored = s.IntegerField()
    expected = s.FloatField()
    extra = s.FloatField(help_text="Upsets minus expected.")
    band_low = s.IntegerField(help_text="The 90% noise band of the count, ends included.")
    band_high = s.IntegerField()
    brier_delta = s.FloatField(help_text="Mean realised minus expected Brier score.")
    brier_margin = s.FloatField(help_text="Half the width of its 90% interval.")
    percentile = s.FloatField(help_text="P(X < upsets) + P(X = upsets) / 2.")
    chance_outside = s.FloatField(help_text="The probability of leaving the band by luck.")
    cluster_month = s.DateField(
        allow_null=True, help_text="The first day of a month in which upsets clustered."
    )
    cluster_upsets = s.IntegerField(allow_null=True)
    page = s.URLField(help_text="This season on the site.")


class Match(Provenance):
    event_id = s.CharField()
    event = s.CharField()
    date = s.DateField(help_text="The match's day where known, else its event's start.")
    round = s.ChoiceField(list(ROUND_ORDER))
    surface = s.ChoiceField([*Surface.values(), ""])
    winner_id = s.CharField()
    winner = s.CharField()
    loser_id = s.CharField()
    loser = s.CharField()
    score = s.CharField(allow_blank=True)
    p_winner = s.FloatField(help_text="The chance that the source gave the eventual winner.")
    upset = s.BooleanField(help_text="Whether p_winner is below 0.5.")
    p_elo = s.FloatField(help_text="The same from surface Elo, for comparison only.")
    p_rank = s.FloatField(help_text="The same from rankings alone, for comparison only.")
    model_version = s.CharField(allow_blank=True)


def _without_board(columns: Mapping[str, str]) -> dict[str, str]:
    """The board is known already, and need not be read again for each row."""
    return {name: path for name, path in columns.items() if not path.startswith("board__")}


VERDICT_PATHS = _without_board(VERDICT_COLUMNS) | {
    "slug": "player__slug",
    "cluster_upsets": "cluster_upsets",
}
VERDICTS = Columns(Verdict, VERDICT_PATHS)
MATCHES = Columns(Prediction, _without_board(PREDICTION_COLUMNS))
_values_of = attrgetter(*(path.replace("__", ".") for path in VERDICT_PATHS.values()))


def _verdict_row(board: Board, stored: Json, origin: str) -> Json:
    return {
        **provenance(board),
        **stored,
        "verdict": stored["verdict"] or None,
        "extra": stored["upsets"] - stored["expected"],
        "page": f"{origin}{board.get_absolute_url()}{stored['slug']}/",
    }


def verdict_row(verdict: Verdict, origin: str) -> Json:
    stored = dict(zip(VERDICT_PATHS, _values_of(verdict), strict=True))
    return _verdict_row(verdict.board, stored, origin)


def verdict_rows(board: Board, keys: list[int], origin: str) -> list[Json]:
    return [_verdict_row(board, stored, origin) for stored in VERDICTS.read(keys)]


def match_rows(board: Board, keys: list[int]) -> list[Json]:
    rows = MATCHES.read(keys, **provenance(board))
    for row in rows:
        row["upset"] = row["p_winner"] < 0.5
    return rows
