"""The one reader of tables as people save them: CSV with any usual separator, or a workbook."""

import csv
import io
import math
import re
import warnings
import zipfile
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import polars as pl
from charset_normalizer import from_bytes

from predictability.errors import UserError
from predictability.sources import files
from predictability.sources.files import File, too_large

if TYPE_CHECKING:
    from _csv import Reader

Columns = Mapping[str, Sequence[str]]
"""Each wanted column, with the other headings that it goes by, best first.

Its own name is the best, unless the list places it.
"""

Label = TypeVar("Label")

SEPARATORS = ",;\t|"
HEADER_SEARCH_LINES = 50
MAX_COLUMNS = 1_000
CODE_PAGE = "cp1252"  # Only one: with a choice, a few accents make Muñoz come out as Muńoz.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", CODE_PAGE]
GRID = pl.Schema({"line": pl.Int32(), "cells": pl.List(pl.String)})

EMPTY_ROW = "empty row"
REPEATED_HEADER = "repeated header"
CUT_SHORT = "the last row is cut short"
EXTRA_CELLS = "more cells than the header has"


class MissingColumns(UserError):
    def __init__(self, name: str, missing: Sequence[str], headings: Collection[str]) -> None:
        super().__init__(f"{name} has no column for: {', '.join(missing)}.")
        self.headings = frozenset(headings)


@dataclass(frozen=True)
class Table:
    name: str
    rows: pl.DataFrame
    """`line`, and every wanted column as trimmed text: null where empty or absent."""
    found: Mapping[str, str]
    """The heading under which each wanted column was found."""
    headings: frozenset[str]
    skipped: list[tuple[int, str]]
    """The line and reason of each row that holds no data."""
    damaged: list[tuple[int, str]]
    """The line and reason of each row that holds data and cannot be trusted."""
    encoding: str


def heading(text: str) -> str:
    """`Winner Name`, `winner_name` and `WinnerName` are all `winnername`."""
    return re.sub(r"[\W_]", "", text.casefold())


def read_table(file: File, columns: Columns, required: Sequence[str]) -> Table:
    """Find the header and return the rows below it, or raise a UserError that names the file."""
    name, data = files.name_of(file), files.content_of(file)
    layout = _Layout(name, columns, required)
    if data.startswith(b"PK\x03\x04"):
        return layout.table(_workbook_grid(data, layout), ends_cleanly=True, encoding="utf_8")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise UserError(f"{name} is an old or encrypted workbook. Save it as .xlsx or CSV.")
    decoded = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf).best()
    if decoded is None:
        raise UserError(f"{name} is not text in a known encoding. Save it as CSV in UTF-8.")
    text = str(decoded)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text or text.isspace():
        raise UserError(f"{name} is empty.")
    if re.match(r"\s*<(!doctype|html|head|body|\?xml|!--|h1|title)", text, re.IGNORECASE):
        raise UserError(f"{name} is a web page, not a table. The download probably failed.")
    try:
        grid = _text_grid(text, layout)
    except csv.Error as error:
        raise UserError(f"{name} cannot be read as CSV: {error}.") from error
    return layout.table(grid, text.endswith("\n"), decoded.encoding)


@dataclass(frozen=True)
class _Layout:
    name: str
    columns: Columns
    required: Sequence[str]

    @cached_property
    def aliases(self) -> dict[str, list[str]]:
        return {
            column: [heading(name) for name in (names if column in names else (column, *names))]
            for column, names in self.columns.items()
        }

    def positions(self, cells: Sequence[str]) -> dict[str, int]:
        places = {heading(cell): place for place, cell in enumerate(cells)}
        found: dict[str, int] = {}
        for column, aliases in self.aliases.items():
            for alias in aliases:
                if alias in places:
                    found.setdefault(column, places[alias])
        return found

    def fit(self, cells: Sequence[str]) -> tuple[int, int]:
        """How much a row looks like the header."""
        found = self.positions(cells)
        return sum(column in found for column in self.required), len(found)

    def header(self, grid: pl.DataFrame) -> tuple[int, list[str]]:
        top = grid.head(HEADER_SEARCH_LINES).select("line", pl.col("cells").list.head(MAX_COLUMNS))
        return self.best(top.iter_rows(buffer_size=1)) or (0, [])

    def best(self, rows: Iterable[tuple[Label, list[str]]]) -> tuple[Label, list[str]] | None:
        """The first row that has every required heading, or else the one that has most."""
        best, most = None, (-1, -1)
        for row in rows:
            if (fit := self.fit(row[1])) > most:
                best, most = row, fit
            if most[0] == len(self.required):
                break
        return best

    def check(self, line: int, header: list[str]) -> None:
        found, headings = self.positions(header), [heading(cell) for cell in header]
        if found and sum(bool(re.fullmatch(r"\d[-\d.() ]*", cell)) for cell in header) >= 4:
            raise UserError(f"{self.name} has data spliced into its header, on line {line}.")
        if missing := [column for column in self.required if column not in found]:
            raise MissingColumns(self.name, missing, headings)
        for place in found.values():
            if headings.count(headings[place]) > 1:
                raise UserError(f"{self.name} has two columns headed {header[place]!r}.")

    def table(self, grid: pl.DataFrame, ends_cleanly: bool, encoding: str) -> Table:
        header_line, header = self.header(grid)
        self.check(header_line, header)
        places = self.positions(header)
        cells, line = pl.col("cells").list, pl.col("line")
        grid = grid.slice(grid["line"].search_sorted(header_line, side="right"))
        rows = grid.select(
            "line",
            _width=cells.len(),
            **{c: cells.get(at, null_on_oob=True).str.strip_chars() for c, at in places.items()},
        ).with_columns(pl.col(*places).replace("", None))
        wide = grid.filter(cells.len() > len(header))
        extra = wide.filter(cells.slice(len(header)).list.join("").str.strip_chars() != "")
        filled = pl.any_horizontal(pl.col(*places).is_not_null())
        is_header = pl.all_horizontal(
            pl.col(column).is_in([mark + header[places[column]].strip() for mark in ("", "\ufeff")])
            for column in self.required
        )
        # Some programs leave out trailing empty cells, so only a lone short row is suspect.
        short = filled & (pl.col("_width") < len(header))
        needed = max(places[column] for column in self.required) + 1
        cut = short & (short.sum() == 1) & (line == line.filter(filled).max())
        if ends_cleanly:
            cut &= pl.col("_width") <= needed
        rows = rows.with_columns(
            _fault=pl.when(~filled)
            .then(pl.lit(EMPTY_ROW))
            .when(is_header)
            .then(pl.lit(REPEATED_HEADER))
            .when(cut)
            .then(pl.lit(CUT_SHORT))
            .when(line.is_in(extra["line"].implode()))
            .then(pl.lit(EXTRA_CELLS))
        )
        faults = rows.select("line", "_fault").drop_nulls().rows()
        absent = [pl.lit(None, pl.String).alias(c) for c in self.columns if c not in places]
        return Table(
            name=self.name,
            rows=rows.filter(pl.col("_fault").is_null()).select("line", *places, *absent),
            found={column: heading(header[place]) for column, place in places.items()},
            headings=frozenset(map(heading, header)),
            skipped=[fault for fault in faults if fault[1] in (EMPTY_ROW, REPEATED_HEADER)],
            damaged=[fault for fault in faults if fault[1] in (CUT_SHORT, EXTRA_CELLS)],
            encoding=encoding,
        )


def _records(lines: Iterable[str], separator: str) -> "Reader":
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _text_grid(text: str, layout: _Layout) -> pl.DataFrame:
    if text.count("\n") > files.MAX_ROWS:
        raise too_large(layout.name, f"{files.MAX_ROWS:,} rows")
    lines = text.replace("\0", "").removesuffix("\n").split("\n")
    # The separator is the one that splits some line into the wanted headings.
    separator, header = layout.best(
        (separator, cells)
        for line in lines[:HEADER_SEARCH_LINES]
        for separator in SEPARATORS
        for cells in _records([line[:10_000]], separator)
    ) or (",", [])
    if len(text) > files.MAX_CELLS and text.count(separator) > files.MAX_CELLS:
        raise too_large(layout.name, f"{files.MAX_CELLS:,} cells")
    if '"' not in text:
        split = pl.DataFrame({"cells": pl.Series(lines).str.split(separator)})
        return split.with_row_index("line", offset=1).cast(GRID)
    reader = _records((f"{line}\n" for line in lines), separator)
    starts, records, start = [], [], 1
    for cells in reader:
        if (
            reader.line_num > start
            and cells
            and any(c.count(separator) >= len(header) - 1 for c in cells)
        ):
            raise UserError(f"{layout.name}, line {start}: a quotation mark is never closed.")
        starts.append(start)
        records.append(cells)
        start = reader.line_num + 1
    return _grid(starts, records)


def _grid(lines: Iterable[int], records: list[list[str]]) -> pl.DataFrame:
    # Joining and splitting is many times quicker than handing polars nested lists.
    cells = pl.Series(["\0".join(record) for record in records], dtype=pl.String).str.split("\0")
    return pl.DataFrame({"line": list(lines), "cells": cells}, schema=GRID)


def _workbook_grid(data: bytes, layout: _Layout) -> pl.DataFrame:
    try:
        with warnings.catch_warnings(action="ignore"):
            sheets = _sheets(data, layout.name)
    except UserError:
        raise
    except Exception as error:  # A damaged workbook can raise nearly anything.
        raise UserError(f"{layout.name} is damaged, or is not an .xlsx workbook.") from error
    fits = {title: layout.fit(layout.header(grid)[1]) for title, grid in sheets.items()}
    whole = [title for title, fit in fits.items() if fit[0] == len(layout.required)]
    if len(whole) > 1:
        raise UserError(
            f"{layout.name} has a table on several sheets ({', '.join(whole)}). "
            "Save each as a file of its own."
        )
    return sheets[max(fits, key=fits.__getitem__)] if fits else _grid([], [])


def _sheets(data: bytes, name: str) -> dict[str, pl.DataFrame]:
    # It streams rows, so that one stray cell in a far corner cannot claim gigabytes.
    from openpyxl import load_workbook

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > files.MAX_WORKBOOK_BYTES:
            raise too_large(name, f"{files.MAX_WORKBOOK_BYTES // files.MEGABYTE} MB unzipped")
    grids, cells, characters = {}, 0, 0
    for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        sheet.reset_dimensions()
        records: list[list[str]] = []
        for row in sheet.iter_rows(values_only=True):
            records.append(["" if value is None else str(value) for value in row])
            cells += len(row)
            characters += sum(map(len, records[-1]))  # One shared string can fill every cell.
            if len(records) > files.MAX_ROWS or cells > files.MAX_CELLS:
                raise too_large(name, f"{files.MAX_ROWS:,} rows or {files.MAX_CELLS:,} cells")
            if characters > files.MAX_FILE_BYTES:
                raise too_large(name, f"{files.MAX_FILE_BYTES // files.MEGABYTE} MB of text")
        width = max(map(len, records[:HEADER_SEARCH_LINES]), default=0)
        if width * len(records) > files.MAX_CELLS:
            raise too_large(name, f"{files.MAX_CELLS:,} cells")
        padded = [record + [""] * (width - len(record)) for record in records]
        grids[sheet.title] = _grid(range(1, len(records) + 1), padded)
    return grids
