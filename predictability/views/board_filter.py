"""How a visitor narrows and sorts a board."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django import forms

from predictability.queries.boards import Standing
from predictability.tennis import Reading


@dataclass(frozen=True)
class Column:
    label: str
    key: Callable[[Standing], Any]
    descends_first: bool = True


COLUMNS = {
    "name": Column("Player", lambda row: row.slug, descends_first=False),
    "matches": Column("Matches", lambda row: row.matches),
    "upsets": Column("Upsets", lambda row: row.upsets),
    "expected": Column("Expected", lambda row: row.expected),
    "extra": Column("Extra", lambda row: row.extra),
    "rank": Column("Verdict", lambda row: row.rank or 0, descends_first=False),
}
DEFAULT_SORT = "rank"


@dataclass(frozen=True)
class Heading:
    name: str
    label: str
    query: str
    order: str


class BoardFilter(forms.Form):
    verdict = forms.ChoiceField(choices=Reading.choices(), required=False)
    country = forms.CharField(max_length=3, required=False)
    min_matches = forms.IntegerField(label="Minimum matches", min_value=0, required=False)
    sort = forms.ChoiceField(
        choices=[(sign + name, name) for name in COLUMNS for sign in ("", "-")], required=False
    )

    def clean_country(self) -> str:
        return str(self.cleaned_data["country"]).upper()


@dataclass(frozen=True)
class Selection:
    verdict: str = ""
    country: str = ""
    min_matches: int | None = None
    sort: str = ""

    def apply(self, rows: Iterable[Standing]) -> list[Standing]:
        kept = [
            row
            for row in rows
            if self.verdict in ("", row.verdict)
            and self.country in ("", row.country)
            and row.matches >= (self.min_matches or 0)
        ]
        if self.sort:
            kept.sort(key=COLUMNS[self.sort.lstrip("-")].key, reverse=self.sort.startswith("-"))
        return kept

    def query(self, **changes: str) -> str:
        return urlencode({name: value for name, value in (vars(self) | changes).items() if value})

    def headings(self) -> list[Heading]:
        current = self.sort or DEFAULT_SORT
        headings = []
        for name, column in COLUMNS.items():
            order = {name: "ascending", f"-{name}": "descending"}.get(current, "")
            descend = order == "ascending" if order else column.descends_first
            headings.append(
                Heading(name, column.label, self.query(sort="-" * descend + name), order)
            )
        return headings
