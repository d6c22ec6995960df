"""Import files of results.

A tour is written in one transaction, so a file is imported whole or not at all. A refused file
changes nothing, and does not stop the others. The outcome depends on which files are stored, and
never on the order in which they came.
"""

import gc
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain, islice
from pathlib import Path

from django.db import transaction

from predictability.db.locks import exclusive
from predictability.errors import UserError
from predictability.models.imports import ImportReport, ResultsFile
from predictability.pipeline.importing import store_files
from predictability.pipeline.importing.ahead import ahead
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
TURN_SHARES = {Tour.ATP: (0, 0.65), Tour.WTA: (0.65, 1)}
READING_SHARE = 0.25
REPLACED = "replaced by a later file of this import"

Stored = dict[tuple[str, str], dict[str, int]]
"""By slot and digest, the number of rows in each tour's stored file."""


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
    read = partial(_read, tour=Tour(tour) if tour else None, stored=_stored(found))
    # Files named for the WTA come last, so that they are read while the ATP is being written.
    turns = {
        Tour.ATP: [file for file in found if read_name(name_of(file)).tour is not Tour.WTA],
        Tour.WTA: [file for file in found if read_name(name_of(file)).tour is Tour.WTA],
    }
    readings = ahead(read, chain(*turns.values()), threads=2, lead=len(found))
    arrivals: list[tuple[File, Incoming]] = []
    with closing(readings), _rare_garbage_collection():
        for its_tour, its_files in turns.items():
            step = portion(progress, *TURN_SHARES[its_tour])
            for done, (file, reading) in enumerate(islice(readings, len(its_files))):
                step(f"Reading {name_of(file)}", READING_SHARE * done / len(its_files))
                if incoming := _received(file, reading, report):
                    arrivals.append((file, incoming))
            if ready := [pair for pair in arrivals if pair[1].file.tour == its_tour]:
                _write(its_tour.value, ready, report, force, portion(step, READING_SHARE, 1))
    if not dry_run and (report.files or report.refused):
        _keep(report)
    return report


def apply_corrections(tour: str, progress: Progress = silent) -> Report:
    """Bring the stored matches into line with staff's corrections and identity decisions."""
    report = Report()
    with exclusive(tour), transaction.atomic():
        derive(tour, {}, report, progress)
    return report


@contextmanager
def _rare_garbage_collection() -> Iterator[None]:
    """Millions of short-lived rows would have the collector walk every cached name many times."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def _received(
    file: File, reading: Future[Incoming | FileReport], report: Report
) -> Incoming | None:
    try:
        result = reading.result()
    except OtherKind as kind:
        report.passed_over.append(f"{name_of(file)}: skipped, a file of {kind}")
    except UserError as error:
        report.refuse(_as_given(file), str(error))
    else:
        if isinstance(result, Incoming):
            report.files.append(result.report)
            return result
        report.files.append(result)
    return None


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


def _stored(files: Sequence[File]) -> Stored:
    """Leaves out a slot that comes twice, since the first file may replace the stored one."""
    slots = Counter(read_name(name_of(file)).slot for file in files)
    stored: Stored = {}
    fields = ResultsFile.objects.values_list("slot", "digest", "tour", "row_count")
    for slot, digest, tour, rows in fields:
        if slots[slot] == 1:
            stored.setdefault((slot, digest), {})[tour] = rows
    return stored


def _read(file: File, tour: Tour | None, stored: Stored) -> Incoming | FileReport:
    """A file that is stored byte for byte is not parsed, and gives only its report."""
    name = name_of(file)
    known = read_name(name)
    if known.other_kind:
        raise OtherKind(known.other_kind)
    data = content_of(file)
    digest = store_files.digest_of(data)
    for its_tour, rows in stored.get((known.slot, digest), {}).items():
        if its_tour == (known.tour or tour or its_tour):
            return FileReport(name, ["the same file as last time"], Counter({UNCHANGED: rows}))
    return store_files.prepare(name, digest, read_results(name, data, tour))


def _write(
    tour: str,
    files: Sequence[tuple[File, Incoming]],
    report: Report,
    force: bool,
    progress: Progress,
) -> None:
    with exclusive(tour), transaction.atomic():
        stored = []
        for file, incoming in files:
            try:
                if store_files.store(incoming, force):
                    stored.append(incoming)
            except UserError as error:
                report.files = [other for other in report.files if other is not incoming.report]
                report.refuse(_as_given(file), str(error))
        if stored:
            derive(tour, {new.file.pk: new.report for new in stored}, report, progress)
        for incoming in stored:
            if incoming.report.rows < incoming.file.row_count:
                lines = store_files.rows_of(incoming.file).filter(carried=False)["line"]
                incoming.report.skipped.add((line, REPLACED) for line in lines)
        if report.dry_run:
            transaction.set_rollback(True)


def _keep(report: Report) -> None:
    text = "\n".join(report.lines())
    ImportReport.objects.create(summary=report.summary(), refused=len(report.refused), text=text)
    ImportReport.objects.filter(pk__in=ImportReport.objects.values("pk")[REPORTS_KEPT:]).delete()
