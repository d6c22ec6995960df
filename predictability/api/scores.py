"""The scores of a set of forecasts, as calibration and performance both give them."""

from typing import Any

from rest_framework import serializers as s

from predictability.api.base import Json
from predictability.stats.calibration import Assessment


class Scores(s.Serializer[Any]):
    matches = s.IntegerField()
    log_loss = s.FloatField()
    brier = s.FloatField()
    accuracy = s.FloatField(help_text="The hit rate. A match priced 50/50 is half a hit.")
    upsets = s.IntegerField()
    expected = s.FloatField()
    margin = s.FloatField(help_text="Half the width of the 90% range of upsets, by luck alone.")


class Bin(s.Serializer[Any]):
    start = s.FloatField(help_text="The favourite's chance was at least this, and below `end`.")
    end = s.FloatField()
    matches = s.IntegerField()
    favourite_wins = s.IntegerField()
    forecast = s.FloatField(help_text="The favourites' mean chance.")
    observed = s.FloatField(help_text="The share of them who won.")
    low = s.FloatField(help_text="Its 90% interval.")
    high = s.FloatField()


class BinnedScores(Scores):
    bins = Bin(many=True)


FIGURES = tuple(Scores().fields)


def scores(assessment: Assessment) -> Json:
    return {name: getattr(assessment, name) for name in FIGURES}


def binned_scores(assessment: Assessment | None) -> Json | None:
    return scores(assessment) | {"bins": assessment.bins} if assessment else None
