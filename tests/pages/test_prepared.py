from datetime import date

import pytest

from predictability.db.prepared import prepared
from predictability.models.matches import Event
from tests import factories


@prepared
def starts(season, name):
    return Event.objects.filter(season=season, name=name, level="tour").values_list("start")


def test_each_call_uses_its_own_arguments(db):
    for year, name in ((2023, "It's %s"), (2024, "Harbour Open")):
        factories.event(name, date(year, 3, 4))
    assert starts(2023, "It's %s") == [(date(2023, 3, 4),)]
    assert starts(2024, "Harbour Open") == [(date(2024, 3, 4),)]
    assert starts(2023, "Harbour Open") == []


def test_a_query_that_alters_an_argument_is_refused(db):
    next_season = prepared(lambda season: Event.objects.filter(season=season + 1).values_list("pk"))
    with pytest.raises(TypeError, match="does not pass each argument"):
        next_season(2024)


@prepared
def names(order, **conditions):
    return Event.objects.filter(**conditions).order_by(*order).values_list("name")


def test_dates_lists_and_slices_give_what_the_orm_gives(db):
    keys = [factories.event(f"Open {day}", date(2024, 3, day)).pk for day in range(1, 8)]
    for conditions in (
        *({"pk__in": keys[:length]} for length in range(8)),
        *({"start__gt": date(2024, 3, day), "season": 2024} for day in (2, 5)),
        *({"indoor__isnull": unknown} for unknown in (True, False)),
    ):
        for order in ("start", "-start"):
            expected = list(Event.objects.filter(**conditions).order_by(order).values_list("name"))
            assert names((order,), **conditions) == expected
            for part in (slice(0, 2), slice(2, 5), slice(3, None)):
                assert names.sliced(part, (order,), **conditions) == expected[part]
