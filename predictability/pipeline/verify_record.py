"""Verify: take every digest of the record again, from its entries."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date

from django.db import connection

from predictability.db.frozen import missing_triggers
from predictability.db.locks import exclusive
from predictability.models.record import FROZEN_TABLES, Entry, Seal
from predictability.record.entries import GENESIS, Line, encoded, start_digest


@dataclass
class Verification:
    entries: int = 0
    days: int = 0
    digest: str = GENESIS
    faults: list[str] = field(default_factory=list)


def verify_record(saved_digests: Collection[str] = ()) -> Verification:
    """`saved_digests` were noted earlier, elsewhere. They expose a chain rewritten as a whole."""
    with exclusive("record"):
        found = _walk({seal.id: seal for seal in Seal.objects.all()}, saved_digests)
    for table in FROZEN_TABLES:
        if missing_triggers(connection, table):
            found.faults.append(f"The triggers that freeze {table} are missing. Run migrate.")
    return found


def _walk(seals: dict[int, Seal], saved_digests: Collection[str]) -> Verification:
    found = Verification()
    wanted = {digest.lower() for digest in saved_digests}
    faults: dict[date, str] = {}
    day, previous, digest = date.min, GENESIS, start_digest(GENESIS)
    count, last_id, sealed = 0, 0, True
    for line in map(Line._make, Entry.objects.order_by("id").values_list(*Line._fields).iterator()):
        assert line.recorded_at is not None
        if line.recorded_at.date() != day:
            if not sealed:
                faults.setdefault(day, f"entry {last_id} has no digest")
            if line.recorded_at.date() < day:
                faults.setdefault(day, f"entry {line.id} is dated before it")
            # Chained to the stored digest, so that one fault does not hide the later days' state.
            day, previous, count = line.recorded_at.date(), found.digest, 0
            digest = start_digest(previous)
            found.days += 1
        if line.id != last_id + 1:
            faults.setdefault(day, f"entry {last_id + 1} is missing")
        digest.update(encoded(line))
        found.entries, count, last_id = found.entries + 1, count + 1, line.id
        sealed = line.id in seals
        if sealed:
            seal = seals.pop(line.id)
            taken = (day, count, previous, digest.hexdigest())
            if (seal.day, seal.entries, seal.previous, seal.digest) != taken:
                faults.setdefault(day, "its entries do not give its digest")
            wanted.discard(digest.hexdigest())
            found.digest = seal.digest
    if not sealed:
        faults.setdefault(day, f"entry {last_id} has no digest")
    for seal in seals.values():
        faults.setdefault(seal.day, f"entry {seal.id} is missing")
    found.faults = [f"{day}: {fault}." for day, fault in sorted(faults.items())]
    found.faults += [f"The digest {missing} is not in the chain." for missing in sorted(wanted)]
    return found
