from datetime import UTC, date, datetime

import pytest

from predictability.sources.cells import moments
from predictability.sources.tables import read_table


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2023-06-19 06:15 UTC+2", datetime(2023, 6, 19, 4, 15, tzinfo=UTC)),
        ("2023-06-19 06:15 GMT+05:30", datetime(2023, 6, 19, 0, 45, tzinfo=UTC)),
        ("2023-06-19 06:15 utc -5", datetime(2023, 6, 19, 11, 15, tzinfo=UTC)),
        ("46392.125", datetime.fromisoformat("2027-01-05T03:00")),
        ("46391.125", datetime.fromisoformat("2027-01-04T03:00")),
        ("20.240.318", date(2024, 3, 18)),
        ("180324", None),
    ],
)
def test_a_time_is_read_as_people_mean_it_or_not_at_all(text, moment):
    table = read_table(("times.csv", f"at\n{text}\n".encode()), {"at": ()}, ["at"])
    assert moments(table, "at").get(text) == moment
