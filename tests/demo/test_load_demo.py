from datetime import date, timedelta

import pytest
from django.utils import timezone

from predictability.models.record import Entry, Grade
from predictability.models.results import Board, Verdict
from predictability.pipeline.load_demo import load_demo
from predictability.pipeline.verify_record import verify_record
from predictability.simulation.files import TINY
from predictability.tennis import Reading

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("days_on", [0, 4 * 365 + 200])
def test_the_demo_shows_the_whole_product(days_on):
    today = timezone.now().date() + timedelta(days_on)
    load_demo(today=today)
    for tour in ("atp", "wta"):
        boards = Board.objects.live().filter(tour=tour).order_by("season")
        assert [board.source for board in boards][:6] == 4 * ["backtest"] + 2 * ["published"]
        verdicts = Verdict.objects.live().ranked().filter(board__tour=tour)
        assert {verdict.verdict for verdict in verdicts} == set(Reading.values())
        assert verdicts.exclude(cluster_month=None).exists()
        assert Grade.objects.filter(tour=tour, day=today, status="pending").exists()
    assert Board.objects.live().filter(ranked__gte=20, outside_band=0).exists(), "no quiet board"
    assert set(Grade.objects.values_list("status", flat=True)) == {"scored", "void", "pending"}
    assert verify_record().faults == []


def test_a_later_start_carries_the_same_demo_into_the_new_year():
    load_demo(size=TINY, today=date(2025, 12, 30))
    first_entries = list(Entry.objects.order_by("id").values())
    for _ in range(2):
        load_demo(size=TINY, today=date(2026, 1, 12))
    assert list(Entry.objects.order_by("id").values())[: len(first_entries)] == first_entries
    assert {grade.day for grade in Grade.objects.filter(status="pending")} == {date(2026, 1, 12)}
    assert set(Grade.objects.values_list("status", flat=True)) <= {"scored", "void", "pending"}
    assert Board.objects.live().get(tour="atp", season=2026).source == "published"
    assert verify_record().faults == []
