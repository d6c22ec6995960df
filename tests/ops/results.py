"""Small results files of fictional players, and revisions of them."""

import csv
import io
from datetime import date
from functools import cache

from predictability.simulation.files import TINY, results_files

LATEST = "atp_matches_2023.csv"
BOARD = "/atp/2023/"


@cache
def tiny_files():
    return dict(results_files(date(2023, 12, 20), TINY))


def write_tiny_files(folder):
    folder.mkdir()
    for name, content in tiny_files().items():
        (folder / name).write_bytes(content)
    return folder


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode())))


def with_winners_swapped(content, every=3):
    """A revision in which some matches went the other way, by the same score."""
    rows = rows_of(content)
    opposite = {"winner": "loser", "loser": "winner", "w": "l", "l": "w"}
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], lineterminator="\n")
    writer.writeheader()
    for index, row in enumerate(rows):
        parts = {column: column.partition("_") for column in row}
        swapped = {opposite.get(a, a) + b + c: row[column] for column, (a, b, c) in parts.items()}
        writer.writerow(row if index % every else swapped)
    return text.getvalue().encode()
