"""Work out how far back a tour's grades may have changed since it was last reconciled."""

import hashlib
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from django.db.models import Max, Min

from predictability import record
from predictability.models.fixtures import FixtureName
from predictability.models.matches import Season
from predictability.models.players import Player
from predictability.models.record import Entry, Grade, Ruling, Scorecard
from predictability.queries.record import retracted_imports
from predictability.record.entries import Status

Basis = dict[str, Any]


def current_basis(tour: str) -> Basis:
    """Everything that the grades depend on. A change in `decisions` can reach any of them."""
    decisions = [
        Ruling.objects.values_list(),
        FixtureName.objects.filter(tour=tour).exclude(player=None).values_list(),
        retracted_imports(),
    ]
    merges = sorted(Player.objects.filter(tour=tour).merges().items())
    text = repr([_rules(), merges, *(list(rows.order_by("pk")) for rows in decisions)])
    revisions = Season.objects.filter(tour=tour).values_list("year", "revision")
    return {
        "decisions": hashlib.sha256(text.encode()).hexdigest(),
        "seasons": {str(year): revision.hex for year, revision in revisions},
        "last_entry": Entry.objects.aggregate(last=Max("id"))["last"],
    }


def stale_since(tour: str, basis: Basis) -> date | None:
    """The first day whose entries need grading again, if any do."""
    old = Scorecard.objects.filter(tour=tour).values_list("basis", flat=True).first()
    if not old or old["decisions"] != basis["decisions"]:
        return date.min
    changed = old["seasons"].items() ^ basis["seasons"].items()
    new_entries = Entry.objects.filter(tour=tour, id__gt=old["last_entry"])
    # These fall overdue with time alone.
    pending = Grade.objects.filter(tour=tour, status=Status.PENDING.value)
    days = (
        *(date(int(year) - 1, 12, 1) for year, _ in changed),
        new_entries.aggregate(first=Min("starts_on"))["first"],
        pending.aggregate(first=Min("day"))["first"],
    )
    return min(filter(None, days), default=None)


@cache
def _rules() -> str:
    """A release that grades differently starts again."""
    files = [
        *sorted(Path(record.__file__).parent.glob("*.py")),
        Path(__file__).with_stem("reconcile"),
    ]
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()
