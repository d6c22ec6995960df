"""The columns of predictions and verdicts, wherever they leave the site as data."""

from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet

from predictability.downloads import Rows
from predictability.models.results import Board

PROVENANCE = ("tour", "season", "source", "coverage")
BOARD_COLUMNS = {"tour": "board__tour", "season": "board__season", "source": "board__source"}
PREDICTION_COLUMNS = {
    **BOARD_COLUMNS,
    "event_id": "event__public_id",
    "event": "event__name",
    "date": "date",
    "round": "round",
    "surface": "surface",
    "winner_id": "winner__public_id",
    "winner": "winner__name",
    "loser_id": "loser__public_id",
    "loser": "loser__name",
    "p_winner": "p_winner",
    "score": "score",
    "p_elo": "p_elo",
    "p_rank": "p_rank",
    "model_version": "model_version",
    "coverage": "board__coverage",
}
VERDICT_COLUMNS = {
    **BOARD_COLUMNS,
    "player_id": "player__public_id",
    "player": "player__name",
    "matches": "matches",
    "upsets": "upsets",
    "expected": "expected",
    "band_low": "band_low",
    "band_high": "band_high",
    "brier_delta": "brier_delta",
    "verdict": "verdict",
    "rank": "rank",
    "country": "player__country",
    "upsets_scored": "upsets_scored",
    "brier_margin": "brier_margin",
    "percentile": "percentile",
    "chance_outside": "chance_outside",
    "cluster_month": "cluster_month",
    "coverage": "board__coverage",
}


def provenance(board: Board) -> list[object]:
    return [getattr(board, name) for name in PROVENANCE]


def table(rows: QuerySet[Any], columns: Mapping[str, str]) -> tuple[list[str], Rows]:
    return list(columns), rows.values_list(*columns.values())
