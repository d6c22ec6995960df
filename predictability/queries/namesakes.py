"""Evidence for staff on a name that fits several players: which of them played the match."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cache

from django.db.models import Q

from predictability.models.fixtures import FixtureName
from predictability.models.matches import Match
from predictability.models.record import Grade
from predictability.queries.names import resolver
from predictability.record.entries import Status
from predictability.record.events import LOOSE_MARGIN


def bearers_who_played(names: Iterable[FixtureName]) -> Iterator[tuple[FixtureName, int]]:
    """Each name of which exactly one bearer met its entries' opponents at about their dates."""
    opponents: dict[tuple[str, str, str], list[tuple[int, date]]] = defaultdict(list)
    unjoined = Grade.objects.filter(status__in=[Status.UNMATCHED.value, Status.PENDING.value])
    for own, other in (("player1", "player2"), ("player2", "player1")):
        rows = unjoined.filter(**{own: None}).exclude(**{other: None})
        for tour, name, event, day, opponent in rows.values_list(
            "tour", f"entry__{own}", "entry__event", "day", other
        ):
            opponents[tour, name, FixtureName.scope_of(event, day)].append((opponent, day))
    resolver_of = cache(resolver)
    for each in names:
        if meetings := opponents[each.tour, each.name, each.scope]:
            bearers = set(resolver_of(each.tour).resolve(each.name).candidates)
            played = bearers & {player for meeting in meetings for player in _met(*meeting)}
            if len(played) == 1:
                yield each, played.pop()


def _met(player: int, day: date) -> set[int]:
    matches = Match.objects.filter(
        Q(winner=player) | Q(loser=player),
        event__start__range=(day - 2 * LOOSE_MARGIN, day + LOOSE_MARGIN),
    )
    return {side for pair in matches.values_list("winner", "loser") for side in pair} - {player}
