"""Store what the model page needs. Both steps run in the transaction that goes live."""

import numpy as np
import polars as pl
from django.db.models import F

from predictability.models.assessments import (
    FORECASTS,
    STORED_FLOAT,
    BoardAssessment,
    BuildAssessment,
)
from predictability.models.results import Board, Build, Verdict
from predictability.stats.calibration import tally
from predictability.stats.findings import MIN_MATCHES, PLAYER_SEASON


def assess_board(board: Board, predictions: pl.DataFrame) -> None:
    """`predictions` has the board's matches: surface, round and a column for each forecast."""
    groups = predictions.select("surface", "round", *FORECASTS).partition_by(
        "surface", "round", as_dict=True
    )
    tallies = [[tally(group[name].to_numpy()) for name in FORECASTS] for group in groups.values()]
    BoardAssessment.objects.create(
        board=board, groups=list(groups), tallies=np.array(tallies, STORED_FLOAT).tobytes()
    )


def assess_build(build: Build) -> None:
    """The build must have its boards, and they their verdicts."""
    rows = Verdict.objects.filter(board__builds=build, matches__gte=MIN_MATCHES).values_list(
        *("player_id", "board__season", "matches"),
        *(F("upsets") - F("expected"), "brier_delta", "elo_extra", "elo_brier_delta"),
    )
    records = np.array(list(rows), PLAYER_SEASON)
    BuildAssessment.objects.create(build=build, player_seasons=records.tobytes())
