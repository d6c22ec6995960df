from datetime import UTC, date, datetime, timedelta

import pytest
from django.utils import timezone

from predictability.models.record import Entry, Grade
from predictability.models.results import Board, Verdict
from predictability.pipeline.import_results import import_results
from predictability.pipeline.load_demo import load_demo
from predictability.pipeline.recompute import recompute
from predictability.pipeline.verify_record import verify_record
from predictability.simulation.circuit import Circuit
from predictability.simulation.files import DEMO, SEED, TINY, season_files
from predictability.tennis import Reading, Tour
from tests.record.helpers import bring

pytestmark = pytest.mark.django_db


def has_a_quiet_board():
    return Board.objects.live().filter(ranked__gte=12, outside_band=0).exists()


def test_the_demo_shows_the_whole_product(monkeypatch):
    monkeypatch.setattr(timezone, "now", lambda: datetime(2026, 3, 10, 9, tzinfo=UTC))
    today = timezone.now().date()
    load_demo()
    for tour in ("atp", "wta"):
        boards = Board.objects.live().filter(tour=tour).order_by("season")
        assert [board.source for board in boards][:6] == 4 * ["backtest"] + 2 * ["published"]
        verdicts = Verdict.objects.live().ranked().filter(board__tour=tour)
        assert {verdict.verdict for verdict in verdicts} == set(Reading.values())
        assert verdicts.exclude(cluster_month=None).exists()
        assert Grade.objects.filter(tour=tour, day=today, status="pending").exists()
    assert has_a_quiet_board()
    assert set(Grade.objects.values_list("status", flat=True)) == {"scored", "void", "pending"}
    assert verify_record().faults == []


@pytest.mark.parametrize("year", [2028, 2030, 2032])
def test_the_first_season_stays_quiet_as_the_years_bring_other_parameters(year):
    """If a change to the model breaks this, choose another `simulation.files.SEED`."""
    first = year - DEMO.seasons + 1
    end = date(first, 12, 31)
    opening = [next(Circuit(tour, DEMO, SEED).seasons(first + DEMO.seasons - 1)) for tour in Tour]
    import_results(
        file
        for tour, season in zip(Tour, opening, strict=True)
        for file in season_files(tour, *season, end + timedelta(1))
    )
    recompute()
    assert has_a_quiet_board()


def test_a_later_start_carries_the_same_demo_into_the_new_year(monkeypatch):
    monkeypatch.setattr(timezone, "now", lambda: datetime(2025, 12, 30, 9, tzinfo=UTC))
    load_demo(size=TINY)
    first_entries = list(Entry.objects.order_by("id").values())
    monkeypatch.setattr(timezone, "now", lambda: datetime(2026, 1, 12, 9, tzinfo=UTC))
    for _ in range(2):
        load_demo(size=TINY)
    assert list(Entry.objects.order_by("id").values())[: len(first_entries)] == first_entries
    assert {grade.day for grade in Grade.objects.filter(status="pending")} == {date(2026, 1, 12)}
    assert set(Grade.objects.values_list("status", flat=True)) <= {"scored", "void", "pending"}
    assert Board.objects.live().get(tour="atp", season=2026).source == "published"
    assert verify_record().faults == []


def test_the_demo_has_fixtures_on_the_day_after_staff_wrote_to_its_record(monkeypatch):
    noon = datetime(2026, 1, 12, 12, tzinfo=UTC)
    monkeypatch.setattr(timezone, "now", lambda: noon - timedelta(days=1))
    load_demo(size=TINY)
    bring()
    monkeypatch.setattr(timezone, "now", lambda: noon)
    load_demo(size=TINY)
    assert Grade.objects.filter(day=noon.date(), status="pending").exists()
