from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from predictability.record.timing import Claim, Start, on_time
from tests.record.helpers import announce, bring, statuses, text_of


def at(day, hour):
    return datetime(2024, 3, day, hour, tzinfo=UTC)


def counting(*entries, **evidence):
    """The index of the entry that counts, of (published, start) pairs."""
    claims = [Claim(made, n, Start.of(start)) for n, (made, start) in enumerate(entries)]
    timely = on_time(claims, **evidence)
    return timely[-1].entry if timely else None


def test_the_last_entry_before_the_start_counts():
    start = at(5, 12)
    assert counting((at(4, 9), start), (at(5, 11), start), (start, start)) == 1


def test_a_bare_date_closes_when_play_can_begin_in_auckland():
    assert counting((at(4, 17), date(2024, 3, 5))) == 0
    assert counting((at(4, 18), date(2024, 3, 5))) is None


def test_a_time_given_on_the_day_reopens_a_bare_date():
    assert counting((at(3, 9), date(2024, 3, 5)), (at(5, 9), at(5, 14))) == 1


def test_a_bare_date_does_not_undo_a_time_on_that_date():
    assert counting((at(5, 8), at(5, 14)), (at(5, 9), date(2024, 3, 5))) == 0


def test_a_start_put_back_in_time_lets_later_entries_count():
    assert counting((at(4, 9), at(5, 12)), (at(5, 11), at(6, 12)), (at(6, 9), at(6, 12))) == 2


def test_a_start_put_back_after_it_passed_keeps_the_earlier_entry():
    assert counting((at(4, 9), at(5, 12)), (at(5, 13), at(6, 12))) == 0


def test_learning_of_an_earlier_start_makes_an_entry_late():
    assert counting((at(4, 9), at(5, 18)), (at(5, 15), at(5, 18)), (at(5, 16), at(5, 14))) == 0


def test_the_day_in_the_results_overrules_a_later_claim():
    assert counting((at(5, 9), at(7, 12)), played_on=date(2024, 3, 5)) is None
    assert counting((at(3, 9), at(7, 12)), played_on=date(2024, 3, 5)) == 0


def test_a_night_match_in_america_agrees_with_the_day_before():
    assert counting((at(5, 22), at(6, 3)), played_on=date(2024, 3, 5)) == 0


hours = st.integers(0, 120).map(lambda n: at(1, 0) + timedelta(hours=n))


@given(st.lists(st.tuples(hours, hours | hours.map(datetime.date)), min_size=1, max_size=5), hours)
def test_nothing_counts_from_after_its_own_start_or_the_known_result(entries, known_by):
    if (index := counting(*entries, known_by=known_by)) is not None:
        made, start = entries[index]
        assert made < min(known_by, Start.of(start).earliest)


@given(st.lists(st.tuples(hours, hours), min_size=1, max_size=5, unique_by=lambda e: e[0]), hours)
def test_once_the_start_in_force_has_passed_no_new_entry_counts(entries, claimed):
    last_made, last_start = max(entries)
    afterwards = max(last_made, last_start) + timedelta(hours=1)
    assert counting(*entries, (afterwards, claimed + timedelta(days=9))) != len(entries)


@pytest.mark.parametrize("edge", ["0001-01-01", "9999-12-31", "0001-01-01T00:00+10:00"])
def test_files_set_aside_a_date_at_the_edge_of_the_calendar(ratings, edge):
    assert "line 3" in text_of(announce({}, {"starts_at": edge}))
    for column in ("starts_at", "published_at"):
        assert "line 3" in text_of(bring({}, {column: edge}))
    assert len(statuses()) == 2
