from predictability import runs
from predictability.errors import UserError
from predictability.management.base import SiteCommand
from predictability.record.reports import Report


class RecordCommand(SiteCommand):
    """A command that writes to the published record."""

    def finish(self, report: Report) -> None:
        self.write_lines(report.lines(with_problems=False))
        for tour in sorted(report.changed_tours):
            runs.queue("recompute", {"tour": tour})
        if report.changed_tours:
            self.stdout.write("A recompute is queued. With no site running, run `recompute`.")
        if report.refused:
            raise UserError("\n".join(report.problems))
