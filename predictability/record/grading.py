"""Giving every entry its status. For each match, at most one entry is scored."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from predictability.record.entries import Kind, Line, Status
from predictability.record.events import name_words, rounds_agree
from predictability.record.joining import Pairing, Result, Results
from predictability.record.timing import NEVER, Claim, last_play, on_time
from predictability.sources.names import resemble
from predictability.tennis import ROUND_ORDER, Outcome

LONGEST_POSTPONEMENT, TOO_SOON_FOR_A_REMATCH = timedelta(days=21), timedelta(days=1)
RESULT_OVERDUE = timedelta(days=21)
NOT_FINISHED = {
    Outcome.WALKOVER.value: "Walkover",
    Outcome.RETIRED.value: "Retirement",
    Outcome.DEFAULTED.value: "Default",
    Outcome.ABANDONED.value: "Abandoned",
    Outcome.UNKNOWN.value: "The results give no finished score",
}
AFTER_START = "Published at or after the start"
MAYBE_AFTER_START = "With no time for the start, play may have begun at 18:00 UTC the day before"
AFTER_RESULT = "Published after the results show that the match had begun"
UNKNOWN_PLAYER = "A name is unknown or ambiguous"


class Case(NamedTuple):
    """An entry, with what is known about it outside the record."""

    line: Line
    claim: Claim
    pairing: Pairing


class Decision(NamedTuple):
    """Staff's word on an entry that did not join: its match, or why it is void."""

    season: int | None
    event_key: str
    round: str
    void_reason: str


class Mark(NamedTuple):
    status: Status
    reason: str = ""
    result: Result | None = None


def fixtures(cases: Iterable[Case]) -> Iterator[list[Case]]:
    """Group the entries that name the same fixture, without the help of any result."""
    of_pair: dict[Hashable, list[list[Case]]] = defaultdict(list)
    for case in sorted(cases, key=lambda case: case.claim.start.on):
        line, pairing = case.line, case.pairing
        pair = frozenset((pairing.player1 or line.player1, pairing.player2 or line.player2))
        groups = of_pair[pair]
        if same := [group for group in groups if _same_fixture(group[-1].pairing, pairing)]:
            same[-1].append(case)
        else:
            groups.append([case])
    return (group for groups in of_pair.values() for group in groups)


def _same_fixture(earlier: Pairing, later: Pairing) -> bool:
    apart = later.start.on - earlier.start.on
    if apart > LONGEST_POSTPONEMENT:
        return False
    if apart <= TOO_SOON_FOR_A_REMATCH and rounds_agree(earlier.round, later.round):
        return True
    return (name_words(earlier.event), earlier.round) == (name_words(later.event), later.round)


def in_time(group: Sequence[Case], result: Result | None, known_by: datetime) -> list[Claim]:
    """The claims that came in time. An import cannot displace what this site published."""
    own = [case.claim for case in group if case.line.kind == Kind.PUBLISHED]
    played_on = result.day if result else None
    everyone = on_time([case.claim for case in group], played_on, known_by)
    if 0 < len(own) < len(group) and (kept := on_time(own, played_on, known_by)):
        return [claim for claim in everyone if claim not in own] + kept
    return everyone


class Grader:
    def __init__(
        self,
        results: Results,
        decisions: Mapping[int, Decision],
        seen: Mapping[int, tuple[str, datetime]],
        now: datetime,
    ) -> None:
        """`seen` gives, by entry, the event that it last joined and when that result came in."""
        self.results, self.decisions, self.seen, self.now = results, decisions, seen, now
        self.joined: dict[Result, list[Case]] = defaultdict(list)

    def grade(self, cases: Iterable[Case]) -> dict[int, Mark]:
        marks: dict[int, Mark] = {}
        for group in fixtures(cases):
            found = [self._result_of(case) for case in group]
            if shared := next(filter(None, found), None):
                for case, result in zip(group, found, strict=True):
                    self.joined[result or shared].append(case)
            else:
                marks.update(_marks(group, NEVER, self._unjoined(group)))
        for result, group in self.joined.items():
            reason = NOT_FINISHED.get(result.outcome, "")
            dated = result._replace(first_seen=self._first_seen(result, group))
            mark = Mark(Status.VOID if reason else Status.SCORED, reason, dated)
            marks.update(_marks(group, self._begun_by(dated), mark))
        return marks

    def _result_of(self, case: Case) -> Result | None:
        found = self.results.candidates(case.pairing)
        if len(found) != 1 and (decision := self.decisions.get(case.line.id)):
            met = self.results.between(case.pairing)
            found = [r for r in met if (r.event.season, r.event.key, r.round) == decision[:3]]
        return found[0] if len(found) == 1 else None

    def _first_seen(self, result: Result, group: list[Case]) -> datetime:
        """Importing the results anew must not make the site forget that it once had this one."""
        earlier = (self.seen[case.line.id] for case in group if case.line.id in self.seen)
        return min([result.first_seen, *(at for slug, at in earlier if slug == result.event.slug)])

    def _begun_by(self, result: Result) -> datetime:
        """The earliest moment at which the match is known to have been under way."""
        event = result.event
        moments = [result.first_seen]
        if result.day is None:
            moments.append(last_play(event.last_day(result.round, generous=True)))
        for player in (result.winner, result.loser) if result.round else ():
            for later in self.results.of_player(event, player):
                if ROUND_ORDER[later.round] > ROUND_ORDER[result.round] and later in self.joined:
                    moments.append(max(case.claim.start.latest for case in self.joined[later]))
        return min(moments)

    def _unjoined(self, group: list[Case]) -> Mark:
        pairing = group[-1].pairing
        for case in group:
            if (decision := self.decisions.get(case.line.id)) and decision.void_reason:
                return Mark(Status.VOID, decision.void_reason)
        overdue = self.now > pairing.start.latest + RESULT_OVERDUE
        overdue = overdue or self.results.event_is_over(pairing)
        if pairing.player1 is None or pairing.player2 is None:
            return Mark(Status.UNMATCHED if overdue else Status.PENDING, UNKNOWN_PLAYER)
        if self.results.candidates(pairing):
            return Mark(Status.UNMATCHED, "More than one match fits")
        if reason := self.results.why_not_played(pairing):
            return self._namesake(group[-1]) or Mark(Status.VOID, reason)
        return Mark(Status.UNMATCHED, "No result was found") if overdue else Mark(Status.PENDING)

    def _namesake(self, case: Case) -> Mark | None:
        """What looks like a replacement may be one player under two identities."""
        line, pairing = case.line, case.pairing
        for present, absent in ((pairing.player1, line.player2), (pairing.player2, line.player1)):
            for opponent in self.results.opponents(pairing, present):
                if resemble(opponent, absent):
                    return Mark(Status.UNMATCHED, f"The results have another player, {opponent}")
        return None


def _marks(group: list[Case], known_by: datetime, standing: Mark) -> Iterator[tuple[int, Mark]]:
    result = standing.result
    timely = in_time(group, result, known_by)
    for case in group:
        if timely and case.claim == timely[-1]:
            yield case.line.id, standing
        elif case.claim in timely:
            yield case.line.id, Mark(Status.SUPERSEDED, "Another entry stands", result)
        else:
            yield case.line.id, Mark(Status.LATE, _why_late(case.claim, group), result)


def _why_late(claim: Claim, group: list[Case]) -> str:
    if claim in in_time(group, None, NEVER):
        return AFTER_RESULT
    in_doubt = claim.start.earliest <= claim.published_at < claim.start.latest
    return MAYBE_AFTER_START if in_doubt else AFTER_START
