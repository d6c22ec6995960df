"""Finding the match that a fixture became, or the reason that there is none."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, datetime
from typing import NamedTuple

from predictability.record.events import Edition, name_words, phase, resemble, rounds_agree
from predictability.record.timing import Start

# One fixture can fit an event by coincidence. This many show that its name means that event.
JOINS_TO_LEARN_A_NAME = 3


class Pairing(NamedTuple):
    """A fixture, with its players as stored."""

    event: str
    round: str
    surface: str
    start: Start
    player1: int | None
    player2: int | None


class Result(NamedTuple):
    id: int
    event: Edition
    round: str
    day: date | None
    surface: str
    score: str
    outcome: str
    counted: bool
    winner: int
    loser: int
    first_seen: datetime
    winner_name: str
    loser_name: str


class Results:
    """One tour's results, and the event names that `pairings` turn out to use for them."""

    def __init__(
        self, editions: Iterable[Edition], results: Iterable[Result], pairings: Iterable[Pairing]
    ) -> None:
        self._of_pair: dict[frozenset[int | None], list[Result]] = defaultdict(list)
        self._of_player: dict[tuple[Edition, int | None], list[Result]] = defaultdict(list)
        for result in results:
            self._of_pair[frozenset((result.winner, result.loser))].append(result)
            self._of_player[result.event, result.winner].append(result)
            self._of_player[result.event, result.loser].append(result)
        self._with_word: dict[str, list[Edition]] = defaultdict(list)
        for edition in editions:
            for word in name_words(edition.name):
                self._with_word[word].append(edition)
        joins = {(p.event, result) for p in pairings for result in self._by_date_alone(p)}
        self._learnt: dict[str, list[Edition]] = defaultdict(list)
        for (name, edition), count in Counter((name, r.event) for name, r in joins).items():
            if count >= JOINS_TO_LEARN_A_NAME:
                self._learnt[name].append(edition)
        self._named: dict[tuple[str, date, str], set[Edition]] = {}

    def between(self, pairing: Pairing) -> list[Result]:
        return self._of_pair.get(frozenset((pairing.player1, pairing.player2)), [])

    def of_player(self, edition: Edition, player: int | None) -> list[Result]:
        return self._of_player.get((edition, player), [])

    def candidates(self, pairing: Pairing) -> list[Result]:
        """The matches that the fixture could be. Only a single one is a join."""
        if not (met := self.between(pairing)):
            return []
        if not (editions := self._editions(pairing)):
            return self._by_date_alone(pairing)
        wanted = phase(pairing.round)
        found = [
            result
            for result in met
            if result.event in editions
            and (not wanted or not result.round or phase(result.round) == wanted)
        ]
        found = [result for result in found if result.round == pairing.round] or found
        return [result for result in found if result.day == pairing.start.on] or found

    def why_not_played(self, pairing: Pairing) -> str | None:
        """What the event's results show to have happened instead, if anything."""
        editions = self._editions(pairing)
        if len(editions) != 1 or not pairing.round:
            return None
        (edition,) = editions
        if any(result.event is edition for result in self.between(pairing)):
            return None  # They did meet there, so the round may only be named differently.
        runs = [self.of_player(edition, player) for player in (pairing.player1, pairing.player2)]
        finished = "F" in edition.rounds
        others = any(result.round == pairing.round for run in runs for result in run)
        if others and (finished or pairing.round != "RR"):
            return "The opponent was replaced"
        if not finished or all(runs):
            return None
        if phase(pairing.round) not in map(phase, edition.rounds):
            return "The results do not cover this stage of the event"
        return "A player withdrew"

    def opponents(self, pairing: Pairing, player: int | None) -> list[str]:
        """Whom a player met at the fixture's event."""
        return [
            result.loser_name if result.winner == player else result.winner_name
            for edition in self._editions(pairing)
            for result in self.of_player(edition, player)
        ]

    def event_is_over(self, pairing: Pairing) -> bool:
        editions = self._editions(pairing)
        return bool(editions) and all(
            "F" in edition.rounds and edition.holds(pairing.start.on, pairing.round)
            for edition in editions
        )

    def _editions(self, pairing: Pairing) -> set[Edition]:
        """The events that the fixture's name and date can mean."""
        key = name, day, round_code = pairing.event, pairing.start.on, pairing.round
        if key not in self._named:
            words = name_words(name)
            near = {e for word in words for e in self._with_word.get(word, ()) if e.is_near(day)}
            named = {edition for edition in near if resemble(words, name_words(edition.name))}
            learnt = {edition for edition in self._learnt.get(name, ()) if edition.is_near(day)}
            on_date = {edition for edition in named | learnt if edition.holds(day, round_code)}
            self._named[key] = on_date & learnt or on_date or named | learnt
        return self._named[key]

    def _by_date_alone(self, pairing: Pairing) -> list[Result]:
        """With no help from the name, the round, the surface and the dates must all agree."""
        day = pairing.start.on
        return [
            result
            for result in self.between(pairing)
            if rounds_agree(pairing.round, result.round)
            and (pairing.surface == result.surface or not pairing.surface or not result.surface)
            and (result.event.holds(day, result.round) or result.day == day)
        ]
