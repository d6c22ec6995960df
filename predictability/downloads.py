"""CSV that a spreadsheet opens without running any of it."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Protocol

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

FORMULA_STARTS = {"=", "+", "-", "@"}
Rows = Iterable[Sequence[object]]


class Writable(Protocol):
    def write(self, text: str, /) -> object: ...


def _as_text(row: Sequence[object]) -> list[object]:
    return [
        f"'{cell}" if isinstance(cell, str) and cell.lstrip()[:1] in FORMULA_STARTS else cell
        for cell in row
    ]


def write_csv(target: Writable, header: Sequence[str], rows: Rows) -> None:
    writer = csv.writer(target, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(map(_as_text, rows))


def attachment(filename: str, content_type: str, content: bytes | str = b"") -> HttpResponse:
    response = HttpResponse(content, content_type=content_type)
    response["Content-Disposition"] = content_disposition_header(True, filename) or ""
    return response


def csv_response(filename: str, header: Sequence[str], rows: Rows) -> HttpResponse:
    # Without the byte-order mark, Excel garbles accented names.
    text = io.StringIO()
    write_csv(text, header, rows)
    return attachment(filename, "text/csv; charset=utf-8", text.getvalue().encode("utf-8-sig"))


def wants_csv(request: HttpRequest) -> bool:
    return request.GET.get("format") == "csv"
