"""Counted matches with their probabilities: a player's, an event's, a season's upsets."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from django.db.models import Count, F, Q, QuerySet, Sum
from django.db.models.functions import Least

from predictability.models.results import Prediction, Verdict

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


def results(predictions: QuerySet[Prediction]) -> list[Result]:
    related = (
        f"{to}__{field}" for to in ("winner", "loser", "event") for field in ("name", "slug")
    )
    return list(map(Result._make, predictions.values_list(*Result._fields[:6], *related)))


def predictions_of(verdict: Verdict) -> QuerySet[Prediction]:
    board, player = verdict.board_id, verdict.player_id
    # The board is named twice so that each half of the OR can use its own index.
    return Prediction.objects.filter(
        Q(board_id=board, winner_id=player) | Q(board_id=board, loser_id=player)
    ).order_by("sequence")


def matches_of(verdict: Verdict) -> list[Result]:
    return results(predictions_of(verdict))


def predictions_at(board_id: int, event_id: int) -> QuerySet[Prediction]:
    return Prediction.objects.filter(board_id=board_id, event_id=event_id).order_by("sequence")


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


def event_tallies(board_id: int) -> list[EventTally]:
    rows = (
        Prediction.objects.filter(HAD_A_FAVOURITE, board_id=board_id)
        .values_list("event__slug", "event__start", "event__name")
        .annotate(
            matches=Count("*"),
            upsets=Count("pk", filter=UPSET),
            expected=Sum(Least("p_winner", 1 - F("p_winner"))),
        )
        .order_by("event__start", "event__slug")
    )
    return [EventTally(slug, start, Tally(*rest)) for slug, start, *rest in rows]
