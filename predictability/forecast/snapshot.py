"""What is stored after the latest results, for `fixtures.Forecaster` to read."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from predictability.forecast.history import History
from predictability.forecast.parameters import pack
from predictability.forecast.periods import PERIODS
from predictability.forecast.records import Records
from predictability.forecast.storage import to_bytes
from predictability.forecast.vintages import vintage_for


@dataclass(frozen=True)
class Snapshot:
    state: bytes
    players: list[tuple[int, bytes]]  # a career, then a rating for each vintage in use


def take(history: History) -> Snapshot | None:
    """None where the results end before any vintage may be used."""
    season, circuit = history.season, history.circuit
    now, later = (vintage_for(history.tour, year) for year in (season, season + 1))
    if now is None or later is None:
        return None
    current, coming = history.filters[now.through], history.filters[later.through]
    opening = np.tile(coming.in_force(), (PERIODS, 1))
    state = to_bytes(
        season=season,
        versions=[now.version, later.version],
        parameters=[pack(vintage.values).view(np.ndarray).view(float) for vintage in (now, later)],
        coefficients=[current.coefficients, opening],
        world=circuit.world,
        venues=by_key(
            circuit.venues, circuit.venues.votes + circuit.venues.speed_weight.sum(axis=1)
        ),
        ballots=by_key(circuit.ballots, circuit.ballots.votes),
        tallies=by_key(history.tallies, history.tallies.matches),
    )
    tables = [circuit.careers, current.ratings] + ([] if coming is current else [coming.ratings])
    return Snapshot(state, list(player_rows(tables)))


def by_key(table: Records, evidence: Records) -> Records:
    known = table[evidence > 0]
    return known[np.argsort(known.key)]


def player_rows(tables: list[Records]) -> Iterator[tuple[int, bytes]]:
    raw = np.hstack([np.asarray(table).view(np.uint8).reshape(len(table), -1) for table in tables])
    for key, row in zip(tables[0].key.tolist(), raw, strict=True):
        if key:
            yield key, row.tobytes()
