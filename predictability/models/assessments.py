"""Sums made at each recompute, so that the model page never has to read the matches."""

import numpy as np
from django.db import models

from predictability.models.results import Board, Build

# By its name in Prediction, each forecast that is assessed. The site's own comes first.
FORECASTS = {"p_winner": "The boards", "p_elo": "Surface Elo", "p_rank": "Rankings alone"}
STORED_FLOAT = np.dtype("<f8")


class BoardAssessment(models.Model):
    board = models.OneToOneField(Board, models.CASCADE, primary_key=True, related_name="assessment")
    groups = models.JSONField(help_text="The [surface, round] pairs that the season has.")
    tallies = models.BinaryField(help_text="A calibration tally for each group and forecast.")

    def __str__(self) -> str:
        return f"Assessment of {self.board}"


class BuildAssessment(models.Model):
    build = models.OneToOneField(Build, models.CASCADE, primary_key=True, related_name="assessment")
    player_seasons = models.BinaryField(help_text="Records of stats.findings.PLAYER_SEASON.")

    def __str__(self) -> str:
        return f"Assessment of {self.build}"
