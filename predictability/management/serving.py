"""What `serve` and `web` share."""

from argparse import ArgumentParser

from django.core.management import call_command

from predictability.db.locks import exclusive
from predictability.management.base import SiteCommand
from predictability.serving.administrator import create_first_administrator


class ServingCommand(SiteCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="Default: %(default)s.")
        parser.add_argument("--port", type=int, default=8000, help="Default: %(default)s.")

    def migrate(self) -> None:
        """Groups and default copy are installed after `migrate`, even one with nothing to do."""
        with exclusive("migrate"):
            call_command("migrate", verbosity=0, interactive=False)

    def announce_administrator(self) -> None:
        self.write_lines(create_first_administrator())
        self.stdout.flush()
