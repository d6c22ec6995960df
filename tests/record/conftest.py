from datetime import date, datetime

import pytest
from django.db import transaction
from django.utils import timezone

from predictability.pipeline.backtest import backtest
from tests import factories
from tests.record.helpers import ANA, BEA, CAT, DEE


@pytest.fixture
def clock(monkeypatch):
    """Set the time. It starts on the morning before the usual fixture."""

    def set_to(text):
        monkeypatch.setattr(timezone, "now", lambda: datetime.fromisoformat(text))

    set_to("2024-03-04T09:00Z")
    return set_to


@pytest.fixture
def players(db):
    earlier = factories.event("Winter Open", date(2024, 1, 8))
    factories.match(ANA, BEA, earlier, "SF")
    factories.match(CAT, DEE, earlier, "SF")
    factories.match(ANA, CAT, earlier, "F")


@pytest.fixture
def ratings(players, clock):
    with transaction.atomic():
        backtest("atp").save()
