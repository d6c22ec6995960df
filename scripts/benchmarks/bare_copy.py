"""The yardstick for imports and recomputes: the same files into SQLite, with nothing checked."""

import csv
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path


def results_files(folder: Path) -> list[Path]:
    others = ("doubles", "players", "rankings")
    return [
        path
        for path in sorted(folder.rglob("*.csv"))
        if not any(kind in path.name for kind in others)
    ]


def bare_copy(files: Iterable[Path], database: Path) -> int:
    """Copy every row as text with `csv` and `executemany`, and return how many there were."""
    with closing(sqlite3.connect(database)) as connection, connection:
        for path in files:
            with path.open(newline="", encoding="utf-8") as stream:
                reader = csv.reader(stream)
                width = len(next(reader))
                columns = ", ".join(f"c{number}" for number in range(width))
                connection.execute(f"CREATE TABLE IF NOT EXISTS rows{width} ({columns})")
                marks = ", ".join("?" * width)
                connection.executemany(f"INSERT INTO rows{width} VALUES ({marks})", reader)
        return connection.total_changes
