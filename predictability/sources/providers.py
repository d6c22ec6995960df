"""Whose results a file holds, and what its name says about it."""

import re
from dataclasses import dataclass
from pathlib import PurePath

from predictability.tennis import Term, Tour


class Provider(Term):
    """In order of precedence. Each has ids of its own."""

    ARCHIVE = "archive"
    TENNISMYLIFE = "tennismylife"
    OTHER = "other"

    @property
    def label(self) -> str:
        return {"archive": "Sackmann archive", "tennismylife": "TennisMyLife"}.get(self, "Other")

    @property
    def rank(self) -> int:
        return list(Provider).index(self)


class Role(Term):
    """In order of precedence within one provider."""

    SEASON = "season"  # a season file under its provider's own name
    LOOSE = "loose"  # any other name
    ONGOING = "ongoing"  # this week's events, until they move to the season file


ARCHIVE_NAME = re.compile(
    r"(?P<tour>atp|wta)_matches_(?:(?P<part>futures|qual_chall|qual_itf)_)?(?P<season>\d{4})"
)
LIVE_NAME = re.compile(r"(?P<season>\d{4})(?:_(?P<part>wta|challenger|atp_quali))?")
ONGOING_NAME = re.compile(r"(?:(?P<part>wta|challenger)_)?ongoing_tourneys")
OTHER_KINDS = re.compile(r"(?:atp|wta)_(?:matches_(doubles)|(players|rankings))(?:_\w+)?")
# Where a row gives no level, the file's name may.
PART_LEVELS = {"challenger": "C", "futures": "S", "qual_chall": "C", "qual_itf": "S"}


@dataclass(frozen=True)
class FileName:
    slot: str
    """The name without what saving and copying add: `Results (1).XLSX` is `results`."""
    tour: Tour | None
    year: int | None
    provider: Provider | None = None
    role: Role = Role.LOOSE
    part: str = ""

    @property
    def other_kind(self) -> str | None:
        found = OTHER_KINDS.fullmatch(self.slot)
        return (found[1] or found[2]) if found else None


def read_name(name: str) -> FileName:
    stem = re.sub(r"(\s*\(\d+\)|[\s-]+copy( \d+)?)+$", "", PurePath(name).stem.lower())
    slot = re.sub(r"[\W_]+", "_", stem).strip("_")[:200]
    tours = set(re.findall(r"(?<![a-z])(atp|wta)(?![a-z])", slot))
    tour = Tour(tours.pop()) if len(tours) == 1 else None
    years = re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", slot)
    year = int(years[0]) if len(years) == 1 else None
    for pattern, provider, role in (
        (ARCHIVE_NAME, Provider.ARCHIVE, Role.SEASON),
        (LIVE_NAME, Provider.TENNISMYLIFE, Role.SEASON),
        (ONGOING_NAME, Provider.TENNISMYLIFE, Role.ONGOING),
    ):
        if (found := pattern.fullmatch(slot)) and (year or role is Role.ONGOING):
            return FileName(slot, tour, year, provider, role, found["part"] or "")
    return FileName(slot, tour, year)
