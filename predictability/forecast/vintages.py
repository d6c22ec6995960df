"""Tuned parameters as versioned data. A vintage is stamped with the last season that it saw."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import blake2b
from pathlib import Path

from predictability.tennis import Tour

FOLDER = Path(__file__).parent
VINTAGES_FOLDER = FOLDER / "tuned"
MODEL = "filter2"  # Raise the number when the equations change.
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

    def write(self, folder: Path) -> None:
        text = json.dumps(self.values, indent=2) + "\n"
        (folder / f"{self.tour}-{self.through}.json").write_text(text)


@cache
def shipped(tour: str) -> tuple[Vintage, ...]:
    """A tour's vintages, oldest first."""
    return tuple(
        Vintage(str(tour), int(path.stem[-4:]), json.loads(path.read_text()))
        for path in sorted(VINTAGES_FOLDER.glob(f"{tour}-????.json"))
    )


def vintage_for(tour: str, season: int) -> Vintage | None:
    """The newest vintage that saw nothing of `season`."""
    return next((each for each in reversed(shipped(tour)) if each.through < season), None)


@cache
def code_digest() -> str:
    return digest(b"".join(path.read_bytes() for path in sorted(FOLDER.glob("*.py"))))


@cache
def fingerprint() -> str:
    """Changes whenever the model's code or parameters do."""
    versions = [vintage.version for tour in Tour for vintage in shipped(tour)]
    return digest(" ".join([code_digest(), *versions]).encode())
