"""Bring in a forecaster's own history, or withdraw it again. Each file is one import."""

from collections import Counter
from collections.abc import Iterable

from django.db.models import Count
from django.utils import timezone

from predictability.errors import UserError
from predictability.models.matches import Season
from predictability.models.record import Entry, Grade
from predictability.pipeline.append_entries import append, next_id, writing
from predictability.pipeline.reconcile import reconcile
from predictability.progress import Progress, silent
from predictability.queries.record import retracted_imports
from predictability.record.entries import NOTE_LENGTH, Kind, Line, Status
from predictability.record.reports import Report
from predictability.sources.cells import tidy
from predictability.sources.files import File, name_of
from predictability.sources.fixtures import PastPrediction, read_predictions

# Two rows that agree in these are one prediction, whichever file they came in.
CONTENT = slice(Line._fields.index("tour"), Line._fields.index("note"))
ALIKE_LISTED = 20


def import_predictions(files: Iterable[File], progress: Progress = silent) -> Report:
    report = Report()
    for file in files:
        progress(f"Importing {name_of(file)}", 0)
        try:
            _import(file, report)
        except UserError as error:
            report.problems.append(str(error))
    return report


def retract_import(batch: int, reason: str, progress: Progress = silent) -> Report:
    """Append a retraction. The import's entries stay in the record, and none of them counts."""
    report, reason = Report(), tidy(reason)
    if not 0 < len(reason) <= NOTE_LENGTH:
        raise UserError(f"Give a reason of up to {NOTE_LENGTH} characters. It is made public.")
    imported = Entry.objects.filter(kind=Kind.IMPORTED.value, batch=batch)
    sizes = dict(imported.values_list("tour").annotate(Count("id")))
    if not sizes:
        raise UserError(f"There is no import number {batch}.")
    progress(f"Retracting import {batch}", 0)
    with writing() as now:
        if batch in retracted_imports():
            report.counts["already retracted"] = sum(sizes.values())
        else:
            append([Line(kind=Kind.RETRACTION.value, batch=batch, note=reason)], now)
            report.counts["retracted"] = sum(sizes.values())
    for tour in sizes:
        reconcile(tour)
    report.changed_tours.update(sizes)
    return report


def _import(file: File, report: Report) -> None:
    rows = read_predictions(file, report, timezone.now())
    tours = {row.fixture.tour for row in rows}
    places = _append_new(rows, tidy(name_of(file))[:NOTE_LENGTH], report)
    # Even with nothing new: an earlier attempt may have been cut short at this point.
    for tour in tours:
        reconcile(tour)
    report.changed_tours.update(
        Season.objects.filter(tour__in=tours).values_list("tour", flat=True)
    )
    if places:
        _report_grades(places, report)


def _report_grades(places: dict[int, str], report: Report) -> None:
    grades = Grade.objects.filter(pk__gte=min(places), pk__lte=max(places)).order_by("pk")
    alike = Counter[tuple[str, str]]()
    for entry, status, reason in grades.values_list("pk", "status", "reason"):
        fate, why = f"recorded and {status}", ""
        if reason and status in (Status.LATE, Status.UNMATCHED, Status.PENDING):
            why = reason[0].lower() + reason[1:]
            alike[fate, why] += 1
        report.note(fate, places[entry], why if alike[fate, why] <= ALIKE_LISTED else "")
    for (fate, why), number in alike.items():
        if number > ALIKE_LISTED:
            report.details.append(f"{number - ALIKE_LISTED:,} more were {fate}: {why}.")


def _append_new(rows: list[PastPrediction], name: str, report: Report) -> dict[int, str]:
    """Returns each new entry's place in the file."""
    with writing() as now:
        standing = Entry.objects.exclude(batch__in=retracted_imports())
        known = set(standing.values_list(*Line._fields[CONTENT]))
        batch, lines, places = next_id(), [], []
        for fixture, p_player1, published_at, model in rows:
            line = fixture.line(p_player1, published_at, model)
            if line[CONTENT] in known:
                report.note("already recorded")
                continue
            known.add(line[CONTENT])
            lines.append(line._replace(kind=Kind.IMPORTED.value, batch=batch, note=name))
            places.append(f"{fixture.where} ({fixture.player1} v {fixture.player2})")
        append(lines, now)
    if lines:
        report.details.insert(0, f"{name} is import number {batch}.")
    return dict(enumerate(places, batch))
