"""Import files of results.

A tour is written in one transaction, so a file is imported whole or not at all. A refused file
changes nothing, and does not stop the others. The outcome depends on which files are stored, and
never on the order in which they came.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from django.db import transaction

from predictability.db.locks import exclusive
from predictability.errors import UserError
from predictability.models.imports import ImportReport, ResultsFile
from predictability.pipeline.importing import store_files
from predictability.pipeline.importing.derive import derive
from predictability.pipeline.importing.report import UNCHANGED, FileReport, Report
from predictability.pipeline.importing.store_files import Incoming
from predictability.progress import Progress, portion, silent
from predictability.sources.files import File, content_of, name_of
from predictability.sources.providers import read_name
from predictability.sources.results import OtherKind, read_results
from predictability.tennis import Tour

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls")
REPORTS_KEPT = 100
READING_SHARE = 0.35


def import_results(
    files: Iterable[File],
    tour: str | None = None,
    dry_run: bool = False,
    progress: Progress = silent,
    force: bool = False,
) -> Report:
    """`tour` serves files whose names do not tell. `force` accepts a revision that lost much."""
    report = Report(dry_run)
    found = list(_expand(files, report))
    by_tour, slots_read = defaultdict(list), set[str]()
    for done, file in enumerate(found):
        progress(f"Reading {name_of(file)}", READING_SHARE * done / len(found))
        try:
            if incoming := _read(file, Tour(tour) if tour else None, slots_read, report):
                slots_read.add(incoming.file.slot)
                by_tour[incoming.file.tour].append((file, incoming))
        except OtherKind as kind:
            report.passed_over.append(f"{name_of(file)}: skipped, a file of {kind}")
        except UserError as error:
            report.refuse(_as_given(file), str(error))
    for done, (its_tour, arrivals) in enumerate(sorted(by_tour.items())):
        share = (1 - READING_SHARE) / len(by_tour)
        start = READING_SHARE + done * share
        _write(its_tour, arrivals, report, force, portion(progress, start, start + share))
    if not dry_run and (report.files or report.refused):
        _keep(report)
    return report


def apply_corrections(tour: str, progress: Progress = silent) -> Report:
    """Bring the stored matches into line with staff's corrections and identity decisions."""
    report = Report()
    with exclusive(tour), transaction.atomic():
        derive(tour, {}, report, progress)
    return report


def _as_given(file: File) -> str:
    return file[0] if isinstance(file, tuple) else str(file)


def _expand(files: Iterable[File], report: Report) -> Iterator[File]:
    for file in files:
        if isinstance(file, tuple) or not Path(file).is_dir():
            yield file
            continue
        tables = 0
        for path in sorted(Path(file).rglob("*")):
            hidden = any(part.startswith((".", "~$")) for part in path.relative_to(file).parts)
            if hidden or not path.is_file():
                continue
            if path.suffix.lower() in TABLE_SUFFIXES or read_name(path.name).provider:
                tables += 1
                yield path
            else:
                report.passed_over.append(f"{path.name}: skipped, not named .csv, .tsv or .xlsx")
        if not tables:
            report.refuse(str(file), f"The folder {file} holds no .csv, .tsv or .xlsx file.")


def _read(file: File, tour: Tour | None, slots_read: set[str], report: Report) -> Incoming | None:
    """Returns nothing for a file that is stored byte for byte, and not about to be replaced."""
    name = name_of(file)
    known = read_name(name)
    if known.other_kind:
        raise OtherKind(known.other_kind)
    data = content_of(file)
    digest = store_files.digest_of(data)
    stored = ResultsFile.objects.filter(slot=known.slot, digest=digest)
    if told := known.tour or tour:
        stored = stored.filter(tour=told)
    rows = stored.values_list("row_count", flat=True).first()
    if rows is not None and known.slot not in slots_read:
        report.files.append(FileReport(name, note="the same file as last time"))
        report.files[-1].counts[UNCHANGED] = rows
        return None
    incoming = store_files.prepare(name, digest, read_results(name, data, tour))
    report.files.append(incoming.report)
    return incoming


def _write(
    tour: str,
    files: Sequence[tuple[File, Incoming]],
    report: Report,
    force: bool,
    progress: Progress,
) -> None:
    with exclusive(tour), transaction.atomic():
        arrivals: dict[int, Incoming] = {}
        for file, incoming in files:
            try:
                if not store_files.store(incoming, force):
                    continue
            except UserError as error:
                report.files = [other for other in report.files if other is not incoming.report]
                report.refuse(_as_given(file), str(error))
                continue
            arrivals[incoming.file.pk] = incoming
        if arrivals:
            derive(tour, {pk: new.report for pk, new in arrivals.items()}, report, progress)
        for _, incoming in files:
            if incoming.file.pk and incoming.report.rows < incoming.file.row_count:
                lines = store_files.rows_of(incoming.file).filter(carried=False)["line"]
                incoming.report.skipped["replaced by a later file of this import"] += (
                    lines.to_list()
                )
        transaction.set_rollback(report.dry_run)


def _keep(report: Report) -> None:
    text = "\n".join(report.lines()).encode(errors="replace").decode().replace("\0", "")
    ImportReport.objects.create(summary=report.summary(), refused=len(report.refused), text=text)
    ImportReport.objects.filter(pk__in=ImportReport.objects.values("pk")[REPORTS_KEPT:]).delete()
