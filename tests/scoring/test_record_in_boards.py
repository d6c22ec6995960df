from datetime import date

from predictability.models.fixtures import WaitingFixture
from predictability.models.record import Entry
from predictability.pipeline.recompute import recompute
from tests import factories
from tests.record.conftest import clock, players, ratings  # noqa: F401
from tests.record.helpers import ANA, BEA, CAT, announce, bring


def test_a_board_made_of_an_imported_record_says_so(db, client):
    factories.match(ANA, BEA)
    bring()
    recompute()
    page = client.get("/atp/2024/").text
    assert "as-published record</a>. Coverage: 100%" in page
    assert "The probabilities for 1 match were imported" in page


def test_a_waiting_fixture_is_published_once_results_bring_its_player(ratings):  # noqa: F811
    announce({"player1": "Eve Gorvani"})
    assert (WaitingFixture.objects.count(), Entry.objects.count()) == (1, 0)
    factories.match("Eve Gorvani", CAT, factories.event("Lake Open", date(2024, 2, 5)))
    recompute()
    assert (WaitingFixture.objects.count(), Entry.objects.count()) == (0, 1)
