"""Fill the demo's database with simulated tours, through the real import, model and scoring.

Called again on a later day, it carries the same simulation on to that day.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta

from django.db.models import Min
from django.utils import timezone

from predictability.errors import UserError
from predictability.models.matches import Match, Season
from predictability.models.record import Seal
from predictability.pipeline.append_entries import append, writing
from predictability.pipeline.backtest import backtest
from predictability.pipeline.import_results import import_results
from predictability.pipeline.publish import publish
from predictability.pipeline.recompute import recompute
from predictability.progress import Progress, portion, silent
from predictability.record.announcements import Announcement
from predictability.record.entries import Line
from predictability.record.reports import Report
from predictability.record.timing import Start
from predictability.simulation.circuit import Circuit, Played, Size
from predictability.simulation.files import DEMO, SEED, season_files
from predictability.tennis import Tour

BACKTESTED_SHARE = 4 / 7
DAYS_BETWEEN_OUTAGES = 45
FIRST_ON_COURT, PUBLICATION = time(11), time(22)


def load_demo(progress: Progress = silent, size: Size = DEMO, today: date | None = None) -> None:
    today = today or timezone.now().date()
    first = Season.objects.aggregate(year=Min("year"))["year"] or today.year - size.seasons + 1
    record_from = date(first + round(size.seasons * BACKTESTED_SHARE), 1, 1)
    if seal := Seal.objects.last():
        # Past days cannot be entered before the last entry, which staff may have made yesterday.
        record_from = min(seal.day + timedelta(days=2), today)
    progress("Simulating two tours", 0)
    files: list[tuple[str, bytes]] = []
    to_record: dict[Tour, list[Played]] = defaultdict(list)
    for tour in Tour:
        circuit = Circuit(tour, replace(size, seasons=today.year - first + 1), SEED)
        for season, matches in circuit.seasons(today.year):
            files += season_files(tour, season, matches, today)
            to_record[tour] += [m for m in matches if record_from <= m.day and m.event.level != "C"]
    imported = import_results(files, progress=portion(progress, 0.1, 0.25))
    if imported.refused:
        raise UserError("\n".join(imported.lines()))
    progress("Simulating the published record", 0.25)
    _record_past(line for tour in Tour for line in _past_lines(tour, to_record[tour], today))
    recompute(progress=portion(progress, 0.7, 0.95))
    todays = [_announced(tour, m) for tour in Tour for m in to_record[tour] if m.day == today]
    publish(todays, Report(), portion(progress, 0.95, 1), at=_evening_before(today))


def _evening_before(day: date) -> datetime:
    return datetime.combine(day - timedelta(days=1), PUBLICATION, UTC)


def _announced(tour: Tour, match: Played) -> Announcement:
    # In the order of their names, which gives nothing away.
    one, two = sorted((match.winner, match.loser), key=lambda side: side.name)
    start = datetime.combine(match.day, FIRST_ON_COURT, UTC) + timedelta(hours=one.id % 4 * 2)
    return Announcement(
        *("Demo", tour.value, match.event.name, match.round, match.event.surface.lower()),
        *(Start.of(start), one.name, two.name),
        rank1=one.rank,
        rank2=two.rank,
        entry1=one.entry,
        entry2=two.entry,
    )


def _past_lines(tour: Tour, matches: list[Played], today: date) -> Iterator[Line]:
    """What the site would have published: the backtest's forecast. It misses some days."""
    forecasts = backtest(tour).all_forecasts.select("match_id", "p_winner", "model_version")
    priced = {match_id: forecast for match_id, *forecast in forecasts.iter_rows()}
    stored = Match.objects.filter(tour=tour).exclude(event__level="challenger")
    ids = {
        tuple(key): match_id
        for match_id, *key in stored.values_list("id", "event__start", "round", "winner__name")
    }
    for match in matches:
        if match.day < today and match.day.timetuple().tm_yday % DAYS_BETWEEN_OUTAGES:
            p_winner, model = priced[ids[match.event.start, match.round, match.winner.name]]
            fixture = _announced(tour, match)
            p_player1 = p_winner if fixture.player1 == match.winner.name else 1 - p_winner
            yield fixture.line(p_player1, _evening_before(match.day), model)


def _record_past(lines: Iterable[Line]) -> None:
    evenings = defaultdict(list)
    for line in lines:
        evenings[line.published_at].append(line)
    with writing():
        for evening in sorted(filter(None, evenings)):
            append(evenings[evening], evening)
