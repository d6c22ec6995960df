"""A match to come, as a file, the feed or a person announces it."""

import csv
import io
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from predictability.record.entries import Line
from predictability.record.timing import Start

MAX_FIXTURES = 5000
WORST_RANK = 5000
FIXTURE_FIELDS = ("tour", "event", "round", "surface", "starts_at", "player1", "player2")
OPTIONAL_FIELDS = ("level", "best_of", "rank1", "rank2", "entry1", "entry2")
START_HELP = "Such as 2027-05-24 11:00+02:00. With no offset it is UTC. A date alone will do."


class Announcement(NamedTuple):
    where: str
    """Its place in the input, for the report."""
    tour: str
    event: str
    round: str
    surface: str
    start: Start
    player1: str
    player2: str
    level: str = ""
    best_of: int | None = None
    rank1: int | None = None
    rank2: int | None = None
    entry1: str = ""
    entry2: str = ""

    def line(self, p_player1: float, published_at: datetime, model_version: str) -> Line:
        return Line(
            tour=self.tour,
            event=self.event,
            round=self.round,
            surface=self.surface,
            starts_on=self.start.on,
            starts_at=self.start.at,
            player1=self.player1,
            player2=self.player2,
            p_player1=p_player1,
            published_at=published_at,
            model_version=model_version,
        )

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"start": str(self.start)}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Announcement":
        return cls(**fields)._replace(start=Start.from_iso(fields["start"]))


def as_file(name: str, fixtures: Sequence[Mapping[str, object]]) -> tuple[str, bytes]:
    """Fixtures from a form or the API, as the file that `import_fixtures` reads."""
    text = io.StringIO()
    writer = csv.DictWriter(text, [*FIXTURE_FIELDS, *OPTIONAL_FIELDS])
    writer.writeheader()
    writer.writerows(fixtures)
    return name, text.getvalue().encode("utf-8-sig")
