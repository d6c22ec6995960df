"""Win probabilities from the stored ratings, for the calculator and for published fixtures."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from predictability.db.prepared import prepared
from predictability.errors import UserError
from predictability.forecast.fixtures import FORMAT, Fixture, Forecast, Forecaster
from predictability.models.ratings import Rating, RatingSet

__all__ = ["Fixture", "Forecast", "forecast_fixtures", "has_ratings"]

_forecasters: dict[str, tuple[str, Forecaster]] = {}  # by tour, with the digest of its state


def _current(tour: str) -> QuerySet[RatingSet]:
    return RatingSet.objects.filter(tour=tour, format=FORMAT)


@prepared
def _digest(tour: str) -> QuerySet[RatingSet, Any]:
    return _current(tour).values_list("digest")


@prepared
def _ratings(tour: str, digest: str, players: list[int]) -> QuerySet[Rating, Any]:
    rows = Rating.objects.filter(rating_set=tour, rating_set__digest=digest, player__in=players)
    return rows.values_list("player_id", "state")


def has_ratings(tour: str) -> bool:
    return bool(_digest(tour))


def forecast_fixtures(tour: str, fixtures: Sequence[Fixture]) -> list[Forecast]:
    """One forecast for each fixture, in order."""
    ids = {id for each in fixtures for id in (each.player1, each.player2) if id is not None}
    while True:
        digest, forecaster = _forecaster(tour)
        players = {id: bytes(state) for id, state in _ratings(tour, digest, list(ids))}
        # Players also come back missing if a recompute went live between the queries.
        if len(players) == len(ids) or (digest,) in _digest(tour):
            return forecaster.forecast(fixtures, players)


def _forecaster(tour: str) -> tuple[str, Forecaster]:
    cached = _forecasters.get(tour)
    if cached is None or cached[:1] not in _digest(tour):
        stored = _current(tour).first()
        if stored is None:
            raise UserError(
                f"There are no {tour.upper()} ratings until results are next recomputed."
            )
        cached = _forecasters[tour] = (stored.digest, Forecaster(bytes(stored.state)))
    return cached
