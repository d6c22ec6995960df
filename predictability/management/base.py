"""What all of the site's commands share: plain failures and a progress bar."""

import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn
from rich.progress import Progress as ProgressBar

from predictability import runs
from predictability.db.locks import exclusive
from predictability.errors import UserError
from predictability.progress import Progress


class SiteCommand(BaseCommand):
    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            self.migrate()
            return super().execute(*args, **options)
        except (UserError, OSError) as error:
            raise CommandError(str(error)) from error
        except DatabaseError as error:
            raise CommandError(f"The database failed: {error}") from error

    def migrate(self) -> None:
        """Let any command be the first that a new or upgraded installation runs."""
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            with exclusive("migrate"):
                call_command("migrate", verbosity=0, interactive=False)

    def write_lines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.stdout.write(line)

    def queue_recomputes(self, tours: Collection[str]) -> None:
        for tour in sorted(tours):
            runs.queue("recompute", {"tour": tour})
        if tours:
            self.stdout.write("A recompute is queued. With no site running, run `recompute`.")

    @contextmanager
    def progress(self) -> Iterator[Progress]:
        console = Console(stderr=True)
        if not console.is_terminal:
            yield _progress_in_lines()
            return
        columns = (
            BarColumn(),
            TaskProgressColumn(),
            TextColumn("{task.description}", markup=False),
        )
        with ProgressBar(*columns, console=console, redirect_stdout=False) as bar:
            task = bar.add_task("Starting", total=1)
            yield lambda message, done: bar.update(task, description=message, completed=done)
            bar.update(task, description="Done", completed=1)


def _progress_in_lines() -> Progress:
    """A log cannot redraw a bar, so it gets a line for each tenth."""
    last_tenth = -1

    def show(message: str, done: float) -> None:
        nonlocal last_tenth
        if (tenth := int(done * 10)) > last_tenth:
            last_tenth = tenth
            print(f"{done:4.0%} {message}", file=sys.stderr)

    return show
