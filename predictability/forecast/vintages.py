"""Tuned parameters as versioned data. A vintage is stamped with the last season that it saw."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import blake2b
from pathlib import Path

FOLDER = Path(__file__).parent
VINTAGES_FILE = FOLDER / "vintages.json"
MODEL = "filter1"  # Raise the number when the equations change.
WARM_UP_SEASONS = 12


def digest(content: bytes, size: int = 8) -> str:
    return blake2b(content, digest_size=size).hexdigest()


@dataclass(frozen=True)
class Vintage:
    tour: str
    through: int
    values: Mapping[str, float]

    @cached_property
    def version(self) -> str:
        values = json.dumps(self.values, sort_keys=True).encode()
        return f"{MODEL}-{self.through}-{digest(values, 3)}"

    @property
    def first_replayed(self) -> int:
        return self.through - WARM_UP_SEASONS + 1


@cache
def shipped(tour: str) -> tuple[Vintage, ...]:
    """A tour's vintages, oldest first."""
    stamps = json.loads(VINTAGES_FILE.read_text())[tour]
    return tuple(Vintage(tour, int(through), stamps[through]) for through in sorted(stamps))


def vintage_for(tour: str, season: int) -> Vintage | None:
    """The newest vintage that saw nothing of `season`."""
    return next((each for each in reversed(shipped(tour)) if each.through < season), None)


@cache
def code_digest() -> str:
    return digest(b"".join(path.read_bytes() for path in sorted(FOLDER.glob("*.py"))))


@cache
def fingerprint() -> str:
    """Changes whenever the model's code or parameters do."""
    return digest(code_digest().encode() + VINTAGES_FILE.read_bytes())
