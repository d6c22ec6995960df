"""Keep each file's usable rows, and decide which stored file a new one revises."""

import hashlib
import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl
from django.utils import timezone
from polars import col

from predictability.errors import UserError
from predictability.models.imports import ResultsFile
from predictability.pipeline.importing.report import UNCHANGED, FileReport
from predictability.sources import cells
from predictability.sources.names import name_key
from predictability.sources.providers import Provider, Role
from predictability.sources.results import SIDES, Results
from predictability.sources.tables import CODE_PAGE, CUT_SHORT

FORMAT = 1
"""Of the stored columns. A release that changes them must still read the earlier formats."""
OF_A_SIDE = {
    **dict.fromkeys(("id", "name", "country", "entry"), pl.String),
    **dict.fromkeys(("rank", "rank_points", "serve_points", "serve_won"), pl.Int16),
    "age": pl.Float64,
}
STORED: dict[str, Any] = {
    "line": pl.Int32,
    **dict.fromkeys(("season", "best_of"), pl.Int16),
    **dict.fromkeys(("date", "day"), pl.Date),
    **dict.fromkeys(("event_id", "event", "level", "surface", "round", "score"), pl.String),
    **dict.fromkeys(("indoor", "carried"), pl.Boolean),
    **{f"{side}_{name}": dtype for side in SIDES for name, dtype in OF_A_SIDE.items()},
}
READER = b"2"
"""Raise this when the same bytes would give other rows, so that files are read again."""
NOT_UNICODE = "read as Windows Western: if names look wrong, save it as UTF-8 and import it again"


@dataclass
class Incoming:
    """A file that has been read, and waits for its tour's turn."""

    file: ResultsFile
    report: FileReport
    is_cut_short: bool


def digest_of(data: bytes) -> str:
    digest = hashlib.sha256(READER)
    digest.update(data)
    return digest.hexdigest()


def rows_of(file: ResultsFile, columns: Sequence[str] | None = None) -> pl.DataFrame:
    if file.format > FORMAT:
        raise UserError(f"{file.name} was stored by a later release. Upgrade to import results.")
    return pl.read_parquet(io.BytesIO(file.rows), columns=list(columns) if columns else None)


def no_file() -> ResultsFile:
    """Stands in where no file is left, so that the steps after it need no special case."""
    file = ResultsFile(pk=0, provider=Provider.OTHER.value, role=Role.SEASON.value)
    _fill(file, pl.DataFrame(schema=STORED))
    return file


def prepare(name: str, digest: str, results: Results) -> Incoming:
    report = FileReport(name, [NOT_UNICODE] if results.encoding == CODE_PAGE else [])
    report.skipped.add(results.skipped)
    report.set_aside.add(results.set_aside)
    file = ResultsFile(
        tour=results.tour.value,
        provider=results.provider.value,
        role=results.role.value,
        slot=results.name.slot,
        name=name,
        digest=digest,
        row_count=len(results.rows) + report.rows,
    )
    # A carried row is one that the file once listed, and that still stands.
    _fill(file, results.rows.with_columns(carried=False))
    return Incoming(file, report, CUT_SHORT in report.set_aside)


def _fill(file: ResultsFile, rows: pl.DataFrame) -> None:
    rows, stream = rows.select(*STORED).cast(pl.Schema(STORED)), io.BytesIO()
    rows.write_parquet(stream, compression="zstd", compression_level=1, statistics=False)
    file.rows, file.format = stream.getvalue(), FORMAT
    file.seasons = rows["season"].unique().sort().to_list()
    hashes = rows.drop("line").hash_rows().unique().sort()
    file.content_digest = hashlib.sha256(hashes.to_numpy().tobytes()).hexdigest()


def store(incoming: Incoming, force: bool) -> bool:
    """Save the file, in place of the one that it revises. False if it is only a copy."""
    file = incoming.file
    siblings = ResultsFile.objects.filter(tour=file.tour, provider=file.provider)
    earlier = _revised_by(file, list(siblings.filter(slot=file.slot).order_by("-imported_at")))
    copies = siblings.filter(content_digest=file.content_digest).defer("rows")
    if earlier is None and file.role == Role.LOOSE and (original := copies.first()):
        incoming.report.counts[UNCHANGED] = file.row_count - incoming.report.rows
        incoming.report.notes.append(f"the same results as {original.name}")
        return False
    if earlier is not None:
        file.pk = earlier.pk
        _revise(incoming, rows_of(earlier), force)
    file.imported_at = timezone.now()
    file.save()
    if file.role == Role.SEASON:
        copies.filter(role=Role.LOOSE).delete()
    return True


def _revised_by(file: ResultsFile, namesakes: list[ResultsFile]) -> ResultsFile | None:
    """A provider's own name settles it. Two files called results.csv must share a match."""
    if file.role != Role.LOOSE:
        return next(iter(namesakes), None)
    if not namesakes:
        return None
    new = rows_of(file)
    shared = [int(_still_listed(rows_of(old), new).sum()) for old in namesakes]
    return namesakes[shared.index(max(shared))] if max(shared) else None


def _revise(incoming: Incoming, old: pl.DataFrame, force: bool) -> None:
    file = incoming.file
    new = rows_of(file)
    old = old.unique(set(old.columns) - {"line"}, maintain_order=True)
    old = old.with_columns(missing=~_still_listed(old, new))
    carry = col("missing") & _outlives_its_listing(incoming, old, new)
    lost = old.filter(col("missing") & ~carry).height
    listed = old.filter(~carry).height
    if lost and not force and file.role != Role.ONGOING:
        if incoming.is_cut_short:
            problem = f"is cut short, and lacks {lost:,} of the matches in the stored copy"
        elif new.is_empty() or lost > max(2, listed / 2) or lost > max(20, listed / 10):
            problem = f"lacks {lost:,} of the {listed:,} matches in the stored copy"
        else:
            problem = ""
        if problem:
            raise UserError(
                f"{file.name} {problem}, which is kept. If the new file is right, import it "
                "with --force, or upload it with the box ticked that accepts such a loss."
            )
    carried = old.filter(carry).drop("missing").with_columns(carried=True)
    if len(carried):
        incoming.report.notes.append(f"{len(carried):,} matches that it listed earlier are kept")
        _fill(file, pl.concat([new, carried]))


def _outlives_its_listing(incoming: Incoming, old: pl.DataFrame, new: pl.DataFrame) -> pl.Expr:
    """Which rows a file stops listing because time moved on, rather than to withdraw them."""
    if incoming.file.role == Role.ONGOING:
        mostly_gone = col("missing").mean().over("event_id", "event", "carried") > 0.5
        return mostly_gone | col("carried") | incoming.is_cut_short
    if incoming.file.role == Role.SEASON:
        return pl.lit(False)
    first, last = pl.lit(new["date"].min()), pl.lit(new["date"].max())
    current = col("date").filter(~col("carried"))
    moved_later = (col("date") < first) & (col("carried") | (last > current.max()))
    moved_earlier = (col("date") > last) & (col("carried") | (first < current.min()))
    return moved_later | moved_earlier


def _still_listed(old: pl.DataFrame, new: pl.DataFrame) -> pl.Series:
    """For each old row, whether the pair still meets on that date or in that event."""
    found = pl.repeat(False, len(old), eager=True)
    for before, after in zip(_signatures(old), _signatures(new), strict=True):
        found |= before.is_in(after.implode()).fill_null(False)
    return found


def _signatures(rows: pl.DataFrame) -> list[pl.Series]:
    by_name = [pl.lit(cells.each_value(rows[f"{s}_name"], name_key, pl.String)) for s in SIDES]
    by_id = [col(f"{side}_id") for side in SIDES]
    event = pl.when(col("event_id") != "").then("event_id")
    return [
        rows.with_columns(
            signature=pl.when(pl.min_horizontal(pair) != "").then(
                pl.concat_str(pl.min_horizontal(pair), pl.max_horizontal(pair), when, separator="|")
            )
        )["signature"]
        for pair in (by_name, by_id)
        for when in (col("date"), event)
    ]
