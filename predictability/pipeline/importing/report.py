"""What an import did, with every row of every file accounted for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from predictability.wording import counted

ADDED, CHANGED, UNCHANGED, REMOVED = "added", "changed", "unchanged", "removed"
MOST_CHANGES_LISTED = 200
MOST_SKIPPED_LISTED = 10
MOST_SET_ASIDE_LISTED = 500


class Lines(defaultdict[str, list[int]]):
    """Line numbers, by reason."""

    def __init__(self) -> None:
        super().__init__(list)

    def add(self, rows: Iterable[tuple[int, str]]) -> None:
        for line, reason in rows:
            self[reason].append(line)

    @property
    def total(self) -> int:
        return sum(map(len, self.values()))

    def describe(self, verb: str, most: int) -> Iterator[str]:
        for reason, lines in sorted(self.items()):
            runs = [
                [line for _, line in run]
                for _, run in groupby(enumerate(sorted(lines)), lambda pair: pair[1] - pair[0])
            ]
            spans = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
            where = ", ".join(spans[:most]) + (" and more" if len(spans) > most else "")
            yield f"  {len(lines):,} {verb}, {reason}: line{'s' * (len(lines) > 1)} {where}"


@dataclass
class FileReport:
    name: str
    notes: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    skipped: Lines = field(default_factory=Lines)
    """Rows that add nothing, such as duplicates."""
    set_aside: Lines = field(default_factory=Lines)
    """Rows that cannot be used as they are."""
    doubtful: Lines = field(default_factory=Lines)
    """Of the added, changed and unchanged rows, those that somebody should look at."""

    @property
    def rows(self) -> int:
        return self.counts.total() + self.skipped.total + self.set_aside.total

    def lines(self) -> Iterator[str]:
        parts = {what: self.counts[what] for what in (ADDED, CHANGED, UNCHANGED)}
        parts |= {"skipped": self.skipped.total, "set aside": self.set_aside.total}
        tally = "".join(f", {count:,} {what}" for what, count in parts.items() if count)
        notes = "".join(f" ({note})" for note in self.notes)
        yield f"{self.name}: {counted(self.rows, 'row')}{tally}{notes}"
        yield from self.skipped.describe("skipped", MOST_SKIPPED_LISTED)
        yield from self.set_aside.describe("set aside", MOST_SET_ASIDE_LISTED)
        yield from self.doubtful.describe("stored but not counted", MOST_SKIPPED_LISTED)


@dataclass
class Report:
    dry_run: bool = False
    files: list[FileReport] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    """Files of other kinds."""
    refused: list[str] = field(default_factory=list)
    refused_names: set[str] = field(default_factory=set)
    matches: Counter[str] = field(default_factory=Counter)
    """How the stored matches changed, whichever file each now comes from."""
    changes: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    changed_tours: list[str] = field(default_factory=list)

    @property
    def room_for_changes(self) -> int:
        return max(0, MOST_CHANGES_LISTED - len(self.changes))

    def refuse(self, name: str, message: str) -> None:
        self.refused.append(message)
        self.refused_names.add(name)

    def summary(self) -> str:
        matches = ", ".join(f"{self.matches[what]:,} {what}" for what in (ADDED, CHANGED, REMOVED))
        sentences = ["Dry run, nothing was written."] * self.dry_run + [f"Matches: {matches}."]
        if self.files or self.refused or self.passed_over:
            sentences += [
                f"Rows: {sum(file.rows for file in self.files):,} read, "
                f"{sum(file.counts[UNCHANGED] for file in self.files):,} unchanged, "
                f"{sum(file.skipped.total for file in self.files):,} skipped, "
                f"{sum(file.set_aside.total for file in self.files):,} set aside.",
                f"Files: {len(self.files):,} read, {len(self.passed_over):,} skipped, "
                f"{len(self.refused):,} refused.",
            ]
        return " ".join(sentences)

    def lines(self) -> list[str]:
        unlisted = self.matches[CHANGED] + self.matches[REMOVED] - len(self.changes)
        return [
            *(line for file in self.files for line in file.lines()),
            *self.passed_over,
            *self.changes,
            *([f"And {unlisted:,} more changed or removed."] if unlisted > 0 else []),
            *self.notes,
            *(f"Refused: {message}" for message in self.refused),
            self.summary(),
        ]
