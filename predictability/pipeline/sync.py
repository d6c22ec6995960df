"""Sync: download the results files that changed, import, recompute, and poll the fixtures feed.

A file counts as synced only once it is imported, so whatever failed is fetched again next time.
"""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from predictability.db.locks import exclusive
from predictability.errors import UserError
from predictability.models.matches import Season
from predictability.models.results import Build
from predictability.models.sync import SyncedFile, SyncState
from predictability.pipeline.import_results import import_results
from predictability.pipeline.poll_feed import poll_feed
from predictability.pipeline.recompute import recompute
from predictability.progress import Progress, portion, silent
from predictability.sources.tennismylife import Listed, ResultsSource, UnreachableError
from predictability.wording import counted

PARALLEL_DOWNLOADS = 4
MAX_FAILURES_IN_A_ROW = 8


@dataclass
class SyncReport:
    notes: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    reached_everything: bool = True

    def lines(self) -> list[str]:
        return self.notes

    def refuse(self, problem: str) -> None:
        self.notes.append(problem)
        self.refused.append(problem)
        self.reached_everything = False


def sync(progress: Progress = silent) -> SyncReport:
    if settings.DEMO:
        raise UserError("The demo never syncs: real players would be mixed with fictional ones.")
    report = sync_results(portion(progress, 0, 0.6))
    if tours := _tours_ahead_of_their_boards():
        report.notes += recompute(tours, progress=portion(progress, 0.6, 0.9)).lines()
    # Last, so that fixtures are priced on the newest results.
    if settings.LIVETENNISAPI_KEY:
        feed = poll_feed(portion(progress, 0.9, 1))
        report.notes += feed.lines()
        report.refused += feed.problems
        if feed.changed_tours:
            report.notes += recompute(feed.changed_tours).lines()
    return report


def sync_results(progress: Progress = silent) -> SyncReport:
    report = SyncReport()
    with exclusive("sync"), closing(ResultsSource(settings.TENNIS_RESULTS_URL)) as source:
        progress("Asking the results source what changed", 0)
        try:
            listing = source.listing()
        except UserError as error:
            report.refuse(str(error))
            return report
        known = dict(SyncedFile.objects.values_list("url", "version"))
        changed = [file for file in listing if known.get(file.url) != file.version]
        report.notes.append(
            f"The source lists {counted(len(listing), 'file')}: {len(changed):,} new or changed."
        )
        if downloads := _download(source, changed, report, portion(progress, 0, 0.4)):
            _import(downloads, report, portion(progress, 0.4, 1))
    if report.reached_everything:
        SyncState.change(succeeded_at=timezone.now())
    return report


def _tours_ahead_of_their_boards() -> set[str]:
    """Asks the database, as an earlier sync may have been stopped before its recompute."""
    built = Build.objects.filter(tour=OuterRef("tour"), checked_at__gte=OuterRef("changed_at"))
    return set(Season.objects.filter(~Exists(built)).values_list("tour", flat=True))


def _download(
    source: ResultsSource, files: list[Listed], report: SyncReport, progress: Progress
) -> dict[Listed, bytes]:
    downloads = {}
    failures = 0
    pool = ThreadPoolExecutor(PARALLEL_DOWNLOADS)
    try:
        pending = [pool.submit(source.download, file) for file in files]
        for index, (file, future) in enumerate(zip(files, pending, strict=True)):
            if failures >= MAX_FAILURES_IN_A_ROW:
                left = counted(len(files) - index, "file")
                report.refuse(f"The source keeps failing. The next sync will try {left} more.")
                break
            progress(f"Downloading {file.name}", index / len(files))
            try:
                content = future.result()
            except UserError as error:
                failures += isinstance(error, UnreachableError)
                report.refuse(f"{error} What is stored of {file.name} stays as it was.")
                continue
            failures = 0
            if content is None:
                report.notes.append(f"{file.name} is not at the source yet.")
            else:
                downloads[file] = content
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return downloads


def _import(downloads: dict[Listed, bytes], report: SyncReport, progress: Progress) -> None:
    files = [(file.name, content) for file, content in downloads.items()]
    imported = import_results(files, progress=progress)
    report.notes += imported.lines()
    report.refused += imported.refused
    with transaction.atomic():
        for file, content in downloads.items():
            if file.name not in imported.refused_names:
                SyncedFile.objects.update_or_create(
                    url=file.url, defaults={"version": file.version}
                )
            # A file that is bad at the source may stay so for years, and the rest are current.
            elif len(content) != file.size:
                report.reached_everything = False
