"""Publish: price fixtures from the current ratings and append them to the record.

Announcing a fixture again makes a new entry only if its start or its probability has changed.
"""

from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta

from predictability.db.locks import exclusive
from predictability.errors import UserError
from predictability.models.fixtures import WaitingFixture
from predictability.pipeline.append_entries import append, next_id, writing
from predictability.pipeline.describe_fixtures import Calendar, Players
from predictability.pipeline.name_players import Roster
from predictability.pipeline.reconcile import Ledger, case_of, load_results, regrade
from predictability.progress import Progress, silent
from predictability.queries.matchup import forecast_fixtures, has_ratings
from predictability.record.announcements import Announcement
from predictability.record.events import REACH
from predictability.record.grading import Case, fixtures, in_time
from predictability.record.reports import Report
from predictability.record.timing import NEVER
from predictability.sources.files import File
from predictability.sources.fixtures import SET_ASIDE, read_fixtures
from predictability.tennis import Tour

TOO_LATE = "too late"
NO_RATINGS = (
    "No {} fixture was published, because that tour has no ratings. "
    "Import or correct its results, and recompute first."
)
FURTHEST_AHEAD = timedelta(days=366)


def import_fixtures(files: Iterable[File], progress: Progress = silent) -> Report:
    report = Report()
    found = []
    for file in files:
        try:
            found += read_fixtures(file, report)
        except UserError as error:
            report.problems.append(str(error))
    publish(found, report, progress)
    return report


def publish_waiting(progress: Progress = silent) -> Report:
    """Try the waiting fixtures again, now that names may have been settled."""
    report = Report()
    publish([], report, progress)
    return report


def publish(
    announced: Sequence[Announcement],
    report: Report,
    progress: Progress = silent,
    at: datetime | None = None,
) -> None:
    """Each tour is one transaction, and takes its waiting fixtures along."""
    for done, tour in enumerate(Tour.values()):
        theirs = [fixture for fixture in announced if fixture.tour == tour]
        waiting = WaitingFixture.objects.filter(tour=tour).order_by("pk")
        if not (theirs or waiting.exists()):
            continue
        if not has_ratings(tour):
            if theirs:
                report.problems.append(NO_RATINGS.format(tour.upper()))
            continue
        progress(f"Publishing {tour.upper()} fixtures", done / len(Tour))
        with exclusive(tour), writing(at) as now:
            earlier = [Announcement.from_json(each.fields) for each in waiting.all()]
            waiting.delete()
            _publish(Roster(tour), _latest_of_each(earlier, theirs, report), report, now)


def _latest_of_each(
    waiting: list[Announcement], fresh: list[Announcement], report: Report
) -> list[Announcement]:
    """Of the rows that name one fixture, the one with the earliest start among the newest."""

    def key(each: Announcement) -> tuple[object, ...]:
        return frozenset((each.player1, each.player2)), each.event, each.round

    newest: dict[tuple[object, ...], Announcement] = {}
    for fixture in sorted(fresh, key=lambda each: each.start.latest):
        if newest.setdefault(key(fixture), fixture) is not fixture:
            report.note("repeated")
    return list(({key(fixture): fixture for fixture in waiting} | newest).values())


def _publish(roster: Roster, announced: list[Announcement], report: Report, now: datetime) -> None:
    ready = _with_players(roster, announced, report, now)
    roster.save()
    if not ready:
        return
    calendar = Calendar(roster.tour, now.date())
    questions = [calendar.fixture(each, players) for each, players in ready]
    priced = zip(ready, forecast_fixtures(roster.tour, questions), strict=True)
    offered = {}
    for number, ((fixture, players), forecast) in enumerate(priced, next_id()):
        line = fixture.line(forecast.p_player1, now, forecast.model_version)
        offered[case_of(line._replace(id=number), *players)] = fixture
    since = min(fixture.start.on for fixture in offered.values())
    accepted = _worth_recording(roster, offered, since, report)
    recorded = append([case.line for case in accepted], now)
    if recorded:
        pairs = [(case.pairing.player1, case.pairing.player2) for case in accepted]
        links = {line.id: pair for line, pair in zip(recorded, pairs, strict=True)}
        regrade(roster, since, links)


def _with_players(
    roster: Roster, announced: list[Announcement], report: Report, now: datetime
) -> list[tuple[Announcement, Players]]:
    ready = []
    for fixture in announced:
        start = fixture.start
        if start.earliest > now + FURTHEST_AHEAD:
            report.note(SET_ASIDE, fixture.where, "the start is more than a year away")
            continue
        if start.latest < now - REACH:
            report.note(TOO_LATE, fixture.where, _has_begun(fixture))
            continue
        first, second = (
            roster.find(name, fixture.event, start.on)
            for name in (fixture.player1, fixture.player2)
        )
        problem = " and ".join(filter(None, (first.problem, second.problem)))
        if problem and start.earliest <= now:
            report.note(TOO_LATE, fixture.where, _has_begun(fixture))
        elif problem:
            _hold(fixture, problem, report)
        elif first.player and first.player == second.player:
            report.note(SET_ASIDE, fixture.where, "both names mean the same player")
        else:
            ready.append((fixture, (first.player, second.player)))
    return ready


def _hold(fixture: Announcement, problem: str, report: Report) -> None:
    """Later reports name it by its players: its line would point into the wrong file."""
    held = fixture._replace(where=f"Waiting fixture, {fixture.player1} v {fixture.player2}")
    WaitingFixture.objects.create(tour=fixture.tour, fields=held.as_json(), reason=problem)
    if fixture == held:
        report.note("from earlier still waiting for staff")
    else:
        report.note("waiting for staff", fixture.where, problem)


def _worth_recording(
    roster: Roster, offered: dict[Case, Announcement], since: date, report: Report
) -> list[Case]:
    """Those that would count, and late ones which show that an earlier entry was late too."""
    cases = [*Ledger(roster, since - REACH).cases, *offered]
    results = load_results(roster.tour, [case.pairing for case in cases])
    accepted = []
    for group in fixtures(cases):
        known = [case for case in group if case not in offered]
        for case in (case for case in group if case in offered):
            fixture = offered[case]
            before = in_time(known, None, NEVER)[-1:] if known else []
            after = in_time([*known, case], None, NEVER)[-1:]
            if any(each.claim in before and _says_the_same(each, case) for each in known):
                report.note("unchanged")
                continue
            played = results.candidates(case.pairing)
            if after != [case.claim]:
                report.note(TOO_LATE, fixture.where, _has_begun(fixture, case.claim.published_at))
            elif played:
                report.note(TOO_LATE, fixture.where, "the result is already known")
                continue
            else:
                report.note("updated" if known else "published")
            if after != before:
                accepted.append(case)
                known.append(case)
                if played:
                    report.changed_tours.add(roster.tour)
    return sorted(accepted, key=lambda case: case.line.id)


def _says_the_same(old: Case, new: Case) -> bool:
    chance = new.line.p_player1 or 0
    if (old.pairing.player1 or old.line.player1) != (new.pairing.player1 or new.line.player1):
        chance = 1 - chance
    return (old.line.kind, old.claim.start) == (new.line.kind, new.claim.start) and abs(
        (old.line.p_player1 or 0) - chance
    ) < 1e-12


def _has_begun(fixture: Announcement, now: datetime = NEVER) -> str:
    start = fixture.start
    if now < start.earliest:
        return "the start that was first announced has passed, so the earlier entry stands"
    if start.at:
        return f"it starts at {start.at:%Y-%m-%d %H:%M} UTC"
    return f"with no time given, it may have started by {start.earliest:%Y-%m-%d %H:%M} UTC"
