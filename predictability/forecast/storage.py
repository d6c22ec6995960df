"""Named arrays as bytes for the database: NumPy's own archive format, never a pickle."""

from io import BytesIO
from typing import Any

import numpy as np

from predictability.forecast.records import LAYOUTS


def to_bytes(**arrays: Any) -> bytes:
    """Records are written as raw bytes under their layout's name."""
    names = {kind.names: name for name, kind in LAYOUTS.items()}
    plain = {}
    for name, values in arrays.items():
        array = np.asarray(values)
        if array.dtype.names:
            plain[f"{name}:{names[array.dtype.names]}"] = array.view(np.uint8)
        else:
            plain[name] = array
    buffer = BytesIO()
    np.savez(buffer, allow_pickle=False, **plain)
    return buffer.getvalue()


def from_bytes(content: bytes) -> dict[str, Any]:
    arrays = {}
    with np.load(BytesIO(content), allow_pickle=False) as archive:
        for label, array in archive.items():
            name, _, kind = label.partition(":")
            arrays[name] = array.view(LAYOUTS[kind]).view(np.recarray) if kind else array
    return arrays
