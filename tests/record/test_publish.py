from datetime import UTC, date, datetime

import pytest
from django.core.management import CommandError, call_command

from predictability.models.fixtures import FixtureName, WaitingFixture
from predictability.models.ratings import RatingSet
from predictability.models.record import Entry, Grade
from predictability.pipeline import publish
from predictability.pipeline.backtest import backtest
from predictability.pipeline.reconcile import published_forecasts, reconcile
from predictability.sources import fixtures
from tests import factories
from tests.record.helpers import ANA, BEA, CAT, DEE, FIXTURE, announce, statuses, table, text_of

pytestmark = pytest.mark.usefixtures("ratings")


def test_a_fixture_is_stored_with_its_time_and_model_version():
    assert announce().counts == {"published": 1}
    entry = Entry.objects.get()
    assert entry.published_at == entry.recorded_at == datetime(2024, 3, 4, 9, tzinfo=UTC)
    assert entry.model_version
    assert entry.p_player1 > 0.5


@pytest.mark.parametrize(
    ("name", "level", "best_of"), [("Harbour Open", "tour", 3), ("French Open", "slam", 5)]
)
def test_the_published_probability_is_the_one_that_the_backtest_gives_later(name, level, best_of):
    announce({"event": name, "starts_at": "2024-03-04T12:00Z", "player1": DEE, "player2": ANA})
    factories.match(ANA, DEE, factories.event(name, level=level), best_of=best_of)
    reconcile("atp")
    published = published_forecasts("atp").join(backtest("atp").forecasts, on="match_id")
    assert published["p_winner"].item() == pytest.approx(published["p_winner_right"].item())
    assert published["model_version"].item() == published["model_version_right"].item()


def test_the_same_fixture_again_adds_nothing_whichever_way_round():
    announce()
    assert announce({"player1": BEA, "player2": ANA}).counts == {"unchanged": 1}
    assert Entry.objects.count() == 1


def test_one_fixture_from_two_sources_is_listed_once():
    announce()
    announce({"event": "Sponsor Classic", "round": "1st round", "starts_at": "2024-03-05T13:00Z"})
    assert statuses() == ["superseded", "pending"]


def test_new_ratings_before_the_start_make_a_new_entry(clock):
    announce()
    factories.match(BEA, CAT, factories.event("Lake Open", date(2024, 2, 26)))
    backtest("atp").save()
    clock("2024-03-05T11:59Z")
    assert announce().counts == {"updated": 1}
    assert statuses() == ["superseded", "pending"]


@pytest.mark.parametrize("start", ["2024-03-04T09:00Z", "2024-03-04 10:00+02:00", "2024-03-04"])
def test_nothing_is_published_at_or_after_the_start(start):
    assert announce({"starts_at": start}).counts == {"too late": 1}
    assert not Entry.objects.exists()


@pytest.mark.parametrize("name", ["Harbour Open", "Sponsor Classic"])
def test_nothing_is_published_once_the_result_is_known(name):
    factories.match(BEA, ANA)
    assert "the result is already known" in text_of(announce({"event": name}))
    assert not Entry.objects.exists()


def test_a_rematch_at_the_next_event_is_published(clock):
    factories.match(BEA, ANA)
    clock("2024-03-10T09:00Z")
    report = announce({"event": "Lake Open", "starts_at": "2024-03-11T12:00Z"})
    assert report.counts == {"published": 1}


def test_a_match_postponed_after_its_start_keeps_its_entry(clock):
    announce()
    clock("2024-03-05T15:00Z")
    assert "the earlier entry stands" in text_of(announce({"starts_at": "2024-03-06T12:00Z"}))
    factories.match(ANA, BEA, day=date(2024, 3, 6))
    reconcile("atp")
    assert statuses() == ["scored"]


def test_news_of_an_earlier_start_is_recorded_and_disqualifies(clock):
    clock("2024-03-05T11:00Z")
    announce()
    announce({"starts_at": "2024-03-05T10:00Z"})
    assert statuses() == ["late", "late"]


def test_an_unknown_name_waits_and_is_published_once_settled():
    report = announce({"player1": "Annie Corvetti"}, {"player1": CAT, "player2": DEE})
    assert report.counts == {"waiting for staff": 1, "published": 1}
    FixtureName.objects.waiting().update(player=factories.player(ANA))
    assert publish.publish_waiting().counts == {"published": 1}
    assert not WaitingFixture.objects.exists()
    assert Grade.objects.get(pk=2).player1.name == ANA


def test_a_name_settled_after_the_start_publishes_nothing(clock):
    announce({"player1": "Annie Corvetti"})
    FixtureName.objects.update(player=factories.player(ANA))
    clock("2024-03-05T12:00Z")
    assert publish.publish_waiting().counts == {"too late": 1}


def test_the_choice_for_an_ambiguous_name_holds_for_one_event_only():
    factories.match("Alba Corvetti", CAT, factories.event("Winter Open", date(2024, 1, 8)))
    assert "fits several players" in text_of(announce({"player1": "A. Corvetti"}))
    FixtureName.objects.update(player=factories.player(ANA))
    report = announce({"player1": "A. Corvetti", "event": "Lake Open"})
    assert report.counts == {"published": 1, "waiting for staff": 1}


def test_a_newcomer_is_linked_when_their_first_result_arrives():
    announce({"player1": "Eve Gorvani"})
    FixtureName.objects.update(newcomer=True)
    publish.publish_waiting()
    factories.match("Eve Gorvani", BEA)
    reconcile("atp")
    assert statuses() == ["scored"]


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ({"tour": "itf"}, "neither ATP nor WTA"),
        ({"starts_at": "soon"}, "is not a date"),
        ({"starts_at": "2042-03-05"}, "more than a year away"),
        ({"surface": "ice"}, "the surface 'ice'"),
        ({"player2": "Qualifier"}, "not one player"),
        ({"player2": "Corvetti, Ana"}, "both players are the same"),
        ({"player2": "A. Corvetti"}, "the same player"),
        ({"event": "x" * 141}, "longer than 140"),
        ({"best_of": "4"}, "neither 3 nor 5"),
    ],
)
def test_a_bad_row_is_set_aside_with_its_line(row, why):
    report = announce({"player1": CAT, "player2": DEE}, row)
    assert report.counts == {"published": 1, "set aside": 1}
    assert "rows.csv, line 3" in text_of(report)
    assert why in text_of(report)


def test_a_file_as_people_save_it_gives_the_same_entry():
    announce()
    messy = (
        "Order of play\r\n\r\nPlayer 2;Player 1;TOUR;Tournament;Round;Surface;Starts At\r\n"
        " DRAVHOLM, Bea ;ana corvetti;ATP;Harbour Open;Last 32;Hard;5 March 2024 13:00 +01:00\r\n"
    )
    report = publish.import_fixtures([("messy.csv", messy.encode("utf-16"))])
    assert report.counts == {"unchanged": 1}


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(fixtures, "MAX_FIXTURES", 1)
    assert "past the limit" in announce({}, {"round": "F"}).problems[0]


def test_the_command_fails_for_a_tour_without_ratings_after_publishing_the_other(tmp_path):
    (tmp_path / "f.csv").write_bytes(table(FIXTURE, {}, {"tour": "wta"})[1])
    with pytest.raises(CommandError, match="No WTA fixture was published"):
        call_command("import_fixtures", tmp_path / "f.csv")
    assert Entry.objects.get().tour == "atp"


def test_seedings_and_a_leading_surname_are_read_as_in_results_files():
    announce({"player1": "Corvetti, Ana [1]", "player2": f"(WC) {BEA}"})
    assert Entry.objects.values_list("player1", "player2").get() == (ANA, BEA)


def test_a_fixture_that_waits_is_not_blamed_on_a_later_file(clock):
    announce({"player1": "Annie Corvetti"})
    later = announce({"player1": CAT, "player2": DEE})
    assert later.lines() == ["1 from earlier still waiting for staff, 1 published."]
    clock("2024-03-05T12:00Z")
    assert f"Annie Corvetti v {BEA}: too late" in text_of(publish.publish_waiting())


def test_a_fixture_that_waits_on_a_tour_without_ratings_fails_no_other_work():
    announce({"player1": "Annie Corvetti"})
    RatingSet.objects.all().delete()
    assert not publish.publish_waiting().refused
    assert WaitingFixture.objects.exists()
