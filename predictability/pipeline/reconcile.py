"""Reconcile: join a tour's entries to its results, and store how each one fared.

Whatever may have changed is decided afresh, so corrections, merges and retractions all regrade.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import date, datetime
from typing import NamedTuple

import polars as pl
from django.db import transaction
from django.db.models import Count, F, Q
from django.utils import timezone

from predictability.db.bulk import fetch_frame
from predictability.db.locks import exclusive
from predictability.models.matches import Event, Match
from predictability.models.record import Entry, Grade, Ruling, Scorecard
from predictability.models.version import SiteVersion
from predictability.pipeline.append_entries import insert_timed_rows
from predictability.pipeline.name_players import Roster
from predictability.pipeline.stale_grades import current_basis, stale_since
from predictability.queries.record import retracted_imports
from predictability.record import scorecards
from predictability.record.entries import Kind, Line, Status
from predictability.record.events import REACH, Edition
from predictability.record.grading import Case, Decision, Grader, Mark
from predictability.record.joining import Pairing, Result, Results
from predictability.record.timing import Claim, Start

IDS_PER_QUERY = 900
RESULT_FIELDS = [field.replace("_name", "__name") for field in Result._fields]
RETRACTED = Mark(Status.RETRACTED, "Its import was retracted")
Links = Mapping[int, tuple[int | None, int | None]]


class GradeRow(NamedTuple):
    entry_id: int
    tour: str
    day: date
    player1_id: int | None
    player2_id: int | None
    status: str = Status.PENDING.value
    reason: str = ""
    match_id: int | None = None
    result_seen: datetime | None = None
    season: int | None = None
    event_slug: str = ""
    level: str = ""
    surface: str = ""
    score: str = ""
    counted: bool = False
    player1_won: bool | None = None
    p_winner: float | None = None


def case_of(line: Line, player1: int | None, player2: int | None) -> Case:
    assert line.starts_on is not None
    assert line.published_at is not None
    start = Start(line.starts_on, line.starts_at)
    pairing = Pairing(line.event, line.round, line.surface, start, player1, player2)
    return Case(line, Claim(line.published_at, line.id, start), pairing)


class Ledger:
    """A tour's entries that start on or after a date, with their players and stored grades."""

    def __init__(self, roster: Roster, since: date, links: Links | None = None) -> None:
        entries = Entry.objects.filter(tour=roster.tour, starts_on__gte=since).order_by("id")
        grades = Grade.objects.filter(tour=roster.tour, day__gte=since)
        self.stored = {row[0]: GradeRow(*row) for row in grades.values_list(*GradeRow._fields)}
        self.links = dict(links or {})
        self.cases: list[Case] = []
        self.retracted: list[Case] = []
        withdrawn = set(retracted_imports())
        for line in map(Line._make, entries.values_list(*Line._fields)):
            if line.id not in self.links:
                self.links[line.id] = self._players(line, roster, line.batch not in withdrawn)
            case = case_of(line, *map(roster.current, self.links[line.id]))
            (self.retracted if line.batch in withdrawn else self.cases).append(case)

    def _players(self, line: Line, roster: Roster, ask: bool) -> tuple[int | None, int | None]:
        """A link is kept, so that a later namesake cannot loosen it, unless it led nowhere."""
        grade = self.stored.get(line.id)
        first, second = (grade.player1_id, grade.player2_id) if grade else (None, None)
        doubtful = grade is not None and grade.status == Status.UNMATCHED
        if ask and line.starts_on:
            if doubtful or not first:
                first = roster.find(line.player1, line.event, line.starts_on).player or first
            if doubtful or not second:
                second = roster.find(line.player2, line.event, line.starts_on).player or second
        return first, second


def reconcile(tour: str) -> None:
    tour = str(tour)
    with exclusive(tour):
        if not Entry.objects.filter(tour=tour).exists():
            return
        basis = current_basis(tour)
        if since := stale_since(tour, basis):
            regrade(Roster(tour), since)
        Scorecard.objects.filter(tour=tour).exclude(basis=basis).update(basis=basis)


def regrade(roster: Roster, since: date, links: Links | None = None) -> None:
    """Grade the entries from a day on, under the tour's lock. `links` gives new ones' players."""
    tour = roster.tour
    # Entries for one match can lie weeks apart, so the edge is read and not written.
    since = max(since, date.min + 2 * REACH) - REACH
    ledger = Ledger(roster, since - REACH, links)
    results = load_results(tour, [case.pairing for case in ledger.cases])
    rulings = Ruling.objects.filter(entry__tour=tour).values_list("pk", *Decision._fields)
    decisions = {entry: Decision(*decision) for entry, *decision in rulings}
    seen = {
        entry: (row.event_slug, row.result_seen)
        for entry, row in ledger.stored.items()
        if row.result_seen
    }
    marks = Grader(results, decisions, seen, timezone.now()).grade(ledger.cases)
    rows = (
        _row(case, ledger.links[case.line.id], marks.get(case.line.id, RETRACTED))
        for case in (*ledger.cases, *ledger.retracted)
        if case.claim.start.on >= since
    )
    changed = [row for row in rows if row != ledger.stored.get(row.entry_id)]
    with transaction.atomic():
        roster.save()
        if changed or not Scorecard.objects.filter(tour=tour).exists():
            _store(tour, changed, ledger.stored)


def published_forecasts(tour: str) -> pl.DataFrame:
    """The record for each counted match: match_id, p_winner, model_version and imported."""
    fields = {"match_id": pl.Int64, "p_winner": pl.Float64, "entry__model_version": pl.String}
    scored = Grade.objects.scored().filter(tour=tour, counted=True)
    return fetch_frame(scored, fields | {"entry__kind": pl.String}).select(
        "match_id",
        "p_winner",
        model_version="entry__model_version",
        imported=pl.col("entry__kind") != Kind.PUBLISHED.value,
    )


def load_results(tour: str, pairings: Collection[Pairing]) -> Results:
    """The events around the pairings' dates, and their players' matches in them."""
    if not pairings:
        return Results([], [], [])
    days = [pairing.start.on for pairing in pairings]
    events = Event.objects.filter(tour=tour, start__range=(min(days) - REACH, max(days) + REACH))
    matches = Match.objects.filter(event__in=events)
    rounds = defaultdict(set)
    for event, round_code in matches.values_list("event", "round").distinct():
        rounds[event].add(round_code)
    editions = {
        row[0]: Edition(*row, frozenset(rounds[row[0]]))
        for row in events.values_list("id", "season", "key", "slug", "name", "start", "level")
        if row[0] in rounds
    }
    players = {player for p in pairings for player in (p.player1, p.player2) if player}
    # The additions keep the database to the events' index: a player's own spans their career.
    theirs = matches.alias(won=F("winner") + 0, lost=F("loser") + 0).filter(
        Q(won__in=players) | Q(lost__in=players)
    )
    results = (
        Result(match, editions[event], *rest)
        for match, event, *rest in theirs.values_list(*RESULT_FIELDS)
    )
    return Results(editions.values(), results, pairings)


def _row(case: Case, players: tuple[int | None, int | None], mark: Mark) -> GradeRow:
    line, result = case.line, mark.result
    row = GradeRow(
        line.id, line.tour, case.claim.start.on, *players, mark.status.value, mark.reason
    )
    if result is None:
        return row
    first_won = result.winner == case.pairing.player1
    p_winner = None
    if mark.status is Status.SCORED and line.p_player1:
        p_winner = line.p_player1 if first_won else 1 - line.p_player1
    return row._replace(
        match_id=result.id,
        result_seen=result.first_seen,
        season=result.event.season,
        event_slug=result.event.slug,
        level=result.event.level,
        surface=result.surface,
        score=result.score,
        counted=result.counted,
        player1_won=first_won,
        p_winner=p_winner,
    )


def _store(tour: str, changed: list[GradeRow], stored: Mapping[int, GradeRow]) -> None:
    replaced = [stored[row.entry_id] for row in changed if row.entry_id in stored]
    for first in range(0, len(replaced), IDS_PER_QUERY):
        ids = [row.entry_id for row in replaced[first : first + IDS_PER_QUERY]]
        Grade.objects.filter(pk__in=ids).delete()
    insert_timed_rows(Grade, GradeRow._fields, changed)
    grades = Grade.objects.filter(tour=tour)
    sums: dict[str, object] = {"statuses": dict(grades.values_list("status").annotate(Count("pk")))}
    regraded = any(row.status == Status.SCORED for row in (*changed, *replaced))
    if regraded or not Scorecard.objects.filter(tour=tour).exists():
        scored = grades.scored().order_by("day", "pk")
        sums["packed"] = scorecards.pack(scored.values_list(*scorecards.GRADE_FIELDS))
    Scorecard.objects.update_or_create(tour=tour, defaults=sums)
    SiteVersion.bump()
