"""How the published record scored. It reads the same grades as the as-published boards."""

import calendar
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np

from predictability.caching import per_version
from predictability.models.record import Scorecard
from predictability.queries.record import grades_where
from predictability.record.entries import Status
from predictability.record.scorecards import Cells, unpack
from predictability.stats.calibration import Assessment, assess, summarise

GROUPINGS = ("season", "month", "day", "surface", "level")


@per_version
def all_cells() -> Cells:
    return unpack(Scorecard.objects.values_list("packed", flat=True))


@per_version
def status_counts(tour: str = "") -> Counter[str]:
    """How many of the record's predictions have each status."""
    counts: Counter[str] = Counter()
    for theirs, statuses in Scorecard.objects.values_list("tour", "statuses"):
        if tour in ("", theirs):
            counts.update(statuses)
    return counts


def month_span(month: str) -> tuple[date, date]:
    first = date.fromisoformat(f"{month}-01")
    return first, first.replace(day=calendar.monthrange(first.year, first.month)[1])


@dataclass(frozen=True)
class Selection:
    """Some of the scored predictions. An empty field narrows nothing."""

    tour: str = ""
    season: int | None = None
    month: str = ""  # as 2024-05
    surface: str = ""
    level: str = ""
    kind: str = ""
    uncounted: bool = False
    """Also take qualifying, Challengers and whatever else the boards leave out."""

    def _conditions(self) -> dict[str, Any]:
        given = {name: value for name, value in vars(self).items() if value}
        return given if given.pop("uncounted", False) else given | {"counted": True}

    def lookups(self) -> dict[str, Any]:
        """The arguments of `filter()` on grades."""
        lookups = self._conditions() | {"status": Status.SCORED.value}
        if month := lookups.pop("month", ""):
            lookups["day__gte"], lookups["day__lte"] = month_span(month)
        if kind := lookups.pop("kind", ""):
            lookups["entry__kind"] = kind
        return lookups

    def cells(self) -> Cells:
        cells = all_cells()
        keep = np.ones(len(cells), dtype=bool)
        for name, value in self._conditions().items():
            keep &= cells[name] == value
        return cells[keep]

    def by_day(self, **narrower: date) -> dict[date, Assessment]:
        """This reads each prediction, so narrow it to a month first where speed matters."""
        days: dict[date, list[Any]] = defaultdict(list)
        lookups = self.lookups() | narrower
        for day, p_winner in grades_where(("day", "p_winner"), ("day",), **lookups):
            days[day].append(p_winner)
        return {day: found for day, chances in days.items() if (found := assess(chances))}


def overall(cells: Cells) -> Assessment | None:
    return summarise(cells["sums"].sum(axis=0))


def grouped(cells: Cells, by: str) -> dict[Any, Assessment]:
    """By any of a cell's labels, in ascending order."""
    return {label: found for label, sums in summed(cells, by).items() if (found := summarise(sums))}


def summed(cells: Cells, by: str) -> dict[Any, Any]:
    if not len(cells):
        return {}
    order = np.argsort(cells[by], kind="stable")
    labels, firsts = np.unique(cells[by][order], return_index=True)
    return dict(zip(labels.tolist(), np.add.reduceat(cells["sums"][order], firsts), strict=True))
