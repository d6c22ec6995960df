"""CSV that a spreadsheet opens without running any of it."""

import csv
from collections.abc import Iterable, Sequence
from typing import Protocol

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

FORMULA_STARTS = ("=", "+", "-", "@")
Rows = Iterable[Sequence[object]]


class Writable(Protocol):
    def write(self, text: str, /) -> object: ...


def _as_text(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell


def write_csv(target: Writable, header: Sequence[str], rows: Rows) -> None:
    writer = csv.writer(target, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(map(_as_text, row) for row in rows)


def attachment(filename: str, content_type: str, content: bytes | str = b"") -> HttpResponse:
    response = HttpResponse(content, content_type=content_type)
    response["Content-Disposition"] = content_disposition_header(True, filename) or ""
    return response


def csv_response(filename: str, header: Sequence[str], rows: Rows) -> HttpResponse:
    # Without the byte-order mark, Excel garbles accented names.
    response = attachment(filename, "text/csv; charset=utf-8", "\ufeff")
    write_csv(response, header, rows)
    return response


def wants_csv(request: HttpRequest) -> bool:
    return request.GET.get("format") == "csv"
