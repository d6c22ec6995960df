"""Scored predictions summed in small groups, which a page can add up in a moment."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from predictability.stats.calibration import TALLY_SHAPE, tally

GRADE_FIELDS = ("day", "tour", "season", "surface", "level", "entry__kind", "counted", "p_winner")
CELL = np.dtype(
    [
        ("month", "<U7"),
        ("tour", "<U3"),
        ("season", "<i4"),
        ("surface", "<U6"),
        ("level", "<U10"),
        ("kind", "<U10"),
        ("counted", "?"),
        ("sums", "<f8", TALLY_SHAPE),
    ],
    align=True,
)
Cells = NDArray[np.void]


def pack(grades: Iterable[tuple[Any, ...]]) -> bytes:
    groups = defaultdict(list)
    for day, *labels, p_winner in grades:
        groups[day.isoformat()[:7], *labels].append(p_winner)
    return np.array([(*key, tally(group)) for key, group in groups.items()], CELL).tobytes()


def unpack(packed: Iterable[bytes | memoryview]) -> Cells:
    return np.frombuffer(b"".join(packed), CELL)
