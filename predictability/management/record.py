from predictability.errors import UserError
from predictability.management.base import SiteCommand
from predictability.record.reports import Report


class RecordCommand(SiteCommand):
    """A command that writes to the published record."""

    def finish(self, report: Report) -> None:
        self.write_lines(report.lines(with_problems=False))
        self.queue_recomputes(report.changed_tours)
        if report.refused:
            raise UserError("\n".join(report.problems))
