"""The figures of the model page."""

from typing import Any

from rest_framework import serializers as s

from predictability.api import inputs
from predictability.api.base import Json, PublicView, Query
from predictability.api.lookup import find_board, find_tour
from predictability.api.rows import Provenance, provenance
from predictability.api.scores import BinnedScores, Scores, binned_scores, scores
from predictability.queries import model
from predictability.stats.findings import MIN_MATCHES
from predictability.tennis import Tour


class CalibrationQuery(inputs.Strict):
    season = inputs.season_filter()
    surface = inputs.surface_filter()
    round = inputs.round_filter()


class SeasonScores(Provenance, Scores):
    pass


class Calibration(s.Serializer[Any]):
    tour = s.ChoiceField(Tour.values())
    site = BinnedScores(allow_null=True, help_text="Null where no match passes the filters.")
    elo = BinnedScores(allow_null=True, help_text="Surface Elo, on the same matches.")
    rankings = BinnedScores(allow_null=True, help_text="Rankings alone, on the same matches.")
    seasons = SeasonScores(many=True, help_text="What `site` is made of, each with its source.")


def _checked_tour(tour: str, query: Query) -> str:
    return find_board(tour, query["season"]).tour if "season" in query else find_tour(tour)


class GetCalibration(PublicView):
    """How the boards' probabilities scored, beside surface Elo and rankings alone."""

    query, reply = CalibrationQuery(), Calibration

    def read(self, query: Query, tour: str) -> Json:
        selection = model.Selection(_checked_tour(tour, query), **query)
        by_forecast = model.scores(selection)
        by_season = model.scores_by_season(selection)
        return {
            "tour": selection.tour,
            "site": binned_scores(by_forecast.get("p_winner")),
            "elo": binned_scores(by_forecast.get("p_elo")),
            "rankings": binned_scores(by_forecast.get("p_rank")),
            "seasons": [provenance(board) | scores(found) for board, found in by_season],
        }


class FindingsQuery(inputs.Strict):
    season = inputs.season_filter()


class Correlation(s.Serializer[Any]):
    r = s.FloatField()
    low = s.FloatField(help_text="Its 90% interval.")
    high = s.FloatField()
    sample = s.IntegerField(help_text=f"Player-seasons of at least {MIN_MATCHES} matches.")


class Findings(s.Serializer[Any]):
    tour = s.ChoiceField(Tour.values())
    brier = Correlation(allow_null=True, help_text="Extra upsets a match against Brier delta.")
    next_season = Correlation(allow_null=True, help_text="Extra upsets against the next season's.")
    second_model = Correlation(allow_null=True, help_text="Extra upsets against those by Elo.")
    second_model_brier = Correlation(allow_null=True, help_text="The same for Brier delta.")
    seasons = Provenance(many=True)


class GetFindings(PublicView):
    """What extra upsets go with: the Brier delta, the next season, and a second model.

    A correlation is null where there are too few player-seasons.
    """

    query, reply = FindingsQuery(), Findings

    def read(self, query: Query, tour: str) -> Json:
        tour, season = _checked_tour(tour, query), query.get("season")
        found = {
            name: each and {"r": each.r, "low": each.low, "high": each.high, "sample": each.sample}
            for name, each in model.findings_of(tour, season).items()
        }
        seasons = [provenance(board) for board in model.boards_of(tour, season)]
        return {"tour": tour, **found, "seasons": seasons}
