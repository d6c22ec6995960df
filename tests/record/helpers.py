"""Files of fixtures and predictions between fictional players."""

import csv
import io

from predictability.models.record import Grade
from predictability.pipeline.import_predictions import import_predictions
from predictability.pipeline.publish import import_fixtures

ANA, BEA, CAT, DEE = "Ana Corvetti", "Bea Dravholm", "Cat Elstwick", "Dee Fennorra"
FIXTURE = {
    "tour": "atp",
    "event": "Harbour Open",
    "round": "R32",
    "surface": "hard",
    "starts_at": "2024-03-05T12:00Z",
    "player1": ANA,
    "player2": BEA,
}
PREDICTION = FIXTURE | {"published_at": "2024-03-04T09:00Z", "p_player1": "0.7"}


def table(base, *rows, name="rows.csv", delimiter=","):
    rows = [base | row for row in rows or [{}]]
    text = io.StringIO()
    writer = csv.DictWriter(text, list({k: 0 for row in rows for k in row}), delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    return name, text.getvalue().encode()


def announce(*rows):
    return import_fixtures([table(FIXTURE, *rows)])


def bring(*rows):
    return import_predictions([table(PREDICTION, *rows)])


def statuses():
    return list(Grade.objects.order_by("pk").values_list("status", flat=True))


def text_of(report):
    return "\n".join(report.lines())
