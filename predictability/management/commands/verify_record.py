from argparse import ArgumentParser
from typing import Any

from predictability.errors import UserError
from predictability.management.base import SiteCommand
from predictability.pipeline.verify_record import verify_record
from predictability.wording import counted


class Command(SiteCommand):
    help = "Check that the published record still gives every digest of its chain."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "digests", nargs="*", metavar="DIGEST", help="noted earlier; must still be in the chain"
        )

    def handle(self, *args: Any, digests: list[str], **options: Any) -> None:
        found = verify_record(digests)
        if found.faults:
            raise UserError("\n".join(["The record does not verify.", *found.faults]))
        size = f"{counted(found.entries, 'entry', 'entries')} over {counted(found.days, 'day')}"
        self.stdout.write(f"The record is intact: {size}. Latest digest: {found.digest}")
