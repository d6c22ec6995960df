from datetime import date

import polars as pl
import pytest
from django.db import IntegrityError, transaction

from predictability.db import bulk
from predictability.models.matches import Event
from predictability.models.players import Player

pytestmark = pytest.mark.django_db
TEXTS = ["", "NULL", "\\.", 'O\'Neil, "Bea" %s ?', "two\nlines", "Muñoz"]


def events(count):
    return [
        {
            "season": 2000 + n % 3,
            "key": str(n),
            "slug": str(n),
            "public_id": "007",
            "name": TEXTS[n % 6],
            "start": date(2024, 1, 1 + n % 28),
            "indoor": (True, None, False)[n % 3],
        }
        for n in range(count)
    ]


@pytest.mark.parametrize("count", [0, 1, 4, 23])
def test_a_frame_is_stored_value_for_value_and_in_order(count, monkeypatch):
    monkeypatch.setattr(bulk, "CHUNK_ROWS", 10)
    monkeypatch.setattr(bulk, "ROWS_A_STATEMENT", 4)
    frame = pl.DataFrame(events(23)).head(count)
    bulk.insert_frame(Event, frame, tour="wta", level="itf")
    stored = Event.objects.filter(tour="wta", level="itf").order_by("id")
    assert list(stored.values(*frame.columns)) == events(count)


def test_whole_numbers_with_gaps_stay_whole():
    seasons = pl.Series([1999, None], dtype=pl.Int16)
    frame = pl.DataFrame({"slug": ["a", "b"], "first_season": seasons, "last_season": None})
    bulk.insert_frame(Player, frame, tour="atp", name="A", public_id="1", country="")
    stored = Player.objects.order_by("slug").values_list("first_season", "last_season")
    assert repr(list(stored)) == "[(1999, None), (None, None)]"


def test_a_row_that_breaks_a_constraint_undoes_the_rest():
    frame = pl.DataFrame(events(100) + events(1))
    with pytest.raises(IntegrityError), transaction.atomic():
        bulk.insert_frame(Event, frame, tour="wta", level="itf")
    assert not Event.objects.exists()
