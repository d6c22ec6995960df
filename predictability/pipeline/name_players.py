"""Find the players whom fixtures name: by the importers' resolver, or else by staff's choice."""

from datetime import date
from functools import cached_property
from typing import NamedTuple

from predictability.models.fixtures import FixtureName
from predictability.models.players import Player
from predictability.queries.names import resolver
from predictability.sources.names import NameResolver


class Named(NamedTuple):
    player: int | None
    problem: str = ""
    """Empty once the name is settled, which it is for a newcomer with no player."""


class Roster:
    """One tour's names. What it cannot settle is put to staff by `save`."""

    def __init__(self, tour: str) -> None:
        self.tour = tour
        self._found: dict[tuple[str, str], Named] = {}
        self._open: set[tuple[str, str]] = set()
        self._resolved: set[tuple[str, str]] = set()

    def find(self, name: str, event: str, day: date) -> Named:
        key = name, FixtureName.scope_of(event, day)
        if key not in self._found:
            self._found[key] = self._find(*key, day.year)
        return self._found[key]

    def current(self, player: int | None) -> int | None:
        return player and self._merges.get(player, player)

    def save(self) -> None:
        if not self._found:
            return
        FixtureName.objects.bulk_create(
            [FixtureName(tour=self.tour, name=name, scope=scope) for name, scope in self._open],
            ignore_conflicts=True,
        )
        moot = [self._choices[key].pk for key in self._resolved & self._choices.keys()]
        FixtureName.objects.waiting().filter(pk__in=moot).delete()

    def _find(self, name: str, edition: str, season: int) -> Named:
        player, candidates = self._resolver.resolve(name, season)
        if player is not None:
            self._resolved |= {(name, ""), (name, edition)}
            return Named(player)
        ambiguous = len(candidates) > 1
        key = name, edition if ambiguous else ""
        choice = self._choices.get(key)
        if choice and (choice.player_id or choice.newcomer):
            return Named(self.current(choice.player_id))
        self._open.add(key)
        return Named(None, f"{name!r} fits {'several players' if ambiguous else 'no player'}")

    @cached_property
    def _resolver(self) -> NameResolver:
        return resolver(self.tour)

    @cached_property
    def _choices(self) -> dict[tuple[str, str], FixtureName]:
        return {
            (each.name, each.scope): each for each in FixtureName.objects.filter(tour=self.tour)
        }

    @cached_property
    def _merges(self) -> dict[int, int]:
        return Player.objects.filter(tour=self.tour).merges()
