"""What became of each row that was offered to the record."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Report:
    counts: Counter[str] = field(default_factory=Counter)
    details: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Files that were refused, and failures of the feed."""
    changed_tours: set[str] = field(default_factory=set)
    """Tours whose boards may change."""

    @property
    def refused(self) -> bool:
        return bool(self.problems)

    def note(self, fate: str, where: str = "", why: str = "") -> None:
        self.counts[fate] += 1
        if why:
            self.details.append(f"{where}: {fate}: {why}.")

    def lines(self, *, with_problems: bool = True) -> list[str]:
        totals = ", ".join(f"{number:,} {fate}" for fate, number in self.counts.items())
        summary = f"{totals}." if totals else "Nothing was recorded."
        return [summary, *(self.problems if with_problems else ()), *self.details]
