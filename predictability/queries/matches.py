"""Counted matches with their probabilities: a player's, an event's, a season's upsets."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from django.db.models import Count, F, Q, QuerySet, Sum
from django.db.models.functions import Least

from predictability.db.prepared import prepared
from predictability.models.matches import Event
from predictability.models.results import Board, Prediction, Verdict

UPSET = Q(p_winner__lt=0.5)
HAD_A_FAVOURITE = ~Q(p_winner=0.5)


class Result(NamedTuple):
    date: date
    round: str
    surface: str
    score: str
    p_winner: float
    winner_id: int
    winner: str
    winner_slug: str
    loser: str
    loser_slug: str
    event: str
    event_slug: str

    @property
    def q(self) -> float:
        return min(self.p_winner, 1 - self.p_winner)

    @property
    def upset(self) -> bool:
        return self.p_winner < 0.5

    @property
    def had_favourite(self) -> bool:
        return self.p_winner != 0.5

    def side_of(self, player_id: int) -> "Side":
        if player_id == self.winner_id:
            return Side(True, self.p_winner, self.loser, self.loser_slug)
        return Side(False, 1 - self.p_winner, self.winner, self.winner_slug)


class Side(NamedTuple):
    """A match as one of its players had it."""

    won: bool
    p_win: float
    opponent: str
    opponent_slug: str


class Tally(NamedTuple):
    name: str
    matches: int
    upsets: int
    expected: float

    @property
    def extra(self) -> float:
        return self.upsets - self.expected


class EventTally(NamedTuple):
    slug: str
    start: date
    tally: Tally


def _as_results(predictions: QuerySet[Prediction]) -> QuerySet[Prediction, Any]:
    names = (f"{to}__{field}" for to in ("winner", "loser", "event") for field in ("name", "slug"))
    return predictions.values_list(*Result._fields[:6], *names)


def results(predictions: QuerySet[Prediction]) -> list[Result]:
    return list(map(Result._make, _as_results(predictions)))


def _played_by(board: int, player: int) -> QuerySet[Prediction]:
    # The board is named twice so that each half of the OR can use its own index.
    return Prediction.objects.filter(
        Q(board_id=board, winner_id=player) | Q(board_id=board, loser_id=player)
    ).order_by("sequence")


def predictions_of(verdict: Verdict) -> QuerySet[Prediction]:
    return _played_by(verdict.board_id, verdict.player_id)


@prepared
def _results_of(board: int, player: int) -> QuerySet[Prediction, Any]:
    return _as_results(_played_by(board, player))


def matches_of(verdict: Verdict) -> list[Result]:
    return list(map(Result._make, _results_of(verdict.board_id, verdict.player_id)))


def predictions_at(board_id: int, tour: str, season: int, slug: str) -> QuerySet[Prediction]:
    event = Event.objects.filter(tour=tour, season=season, slug=slug)
    return Prediction.objects.filter(board_id=board_id, event=event[:1]).order_by("sequence")


@prepared
def _results_at(board_id: int, tour: str, season: int, slug: str) -> QuerySet[Prediction, Any]:
    return _as_results(predictions_at(board_id, tour, season, slug))


def matches_at(board: Board, event_slug: str) -> list[Result]:
    return list(map(Result._make, _results_at(board.pk, board.tour, board.season, event_slug)))


def shocks(board_id: int) -> QuerySet[Prediction]:
    """The season's upsets, least likely first."""
    return Prediction.objects.filter(UPSET, board_id=board_id).order_by("p_winner", "sequence")


def tally(name: str, matches: Sequence[Result]) -> Tally:
    priced = [match for match in matches if match.had_favourite]
    return Tally(name, len(priced), sum(m.upset for m in priced), sum(m.q for m in priced))


def by_surface(matches: Sequence[Result]) -> list[Tally]:
    groups = defaultdict(list)
    for match in matches:
        groups[match.surface or "unknown"].append(match)
    tallies = [tally(surface, group) for surface, group in groups.items()]
    return sorted(tallies, key=lambda each: -each.matches)


@prepared
def _event_sums(board_id: int) -> QuerySet[Prediction, Any]:
    return (
        Prediction.objects.filter(HAD_A_FAVOURITE, board_id=board_id)
        .values_list("event_id")
        .annotate(
            matches=Count("*"),
            upsets=Count("pk", filter=UPSET),
            expected=Sum(Least("p_winner", 1 - F("p_winner"))),
        )
    )


@prepared
def _events_on(board_id: int) -> QuerySet[Event, Any]:
    played = Prediction.objects.filter(board_id=board_id).values("event_id")
    events = Event.objects.filter(pk__in=played).order_by("start", "slug")
    return events.values_list("pk", "slug", "start", "name")


def event_tallies(board_id: int) -> list[EventTally]:
    sums = {event: rest for event, *rest in _event_sums(board_id)}
    return [
        EventTally(slug, start, Tally(name, *sums.get(event, (0, 0, 0.0))))
        for event, slug, start, name in _events_on(board_id)
    ]
