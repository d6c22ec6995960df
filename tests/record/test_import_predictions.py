from datetime import date, timedelta

import pytest
from django.core.management import CommandError, call_command

from predictability.models.fixtures import FixtureName
from predictability.models.record import Entry
from predictability.models.runs import Run
from predictability.pipeline.import_predictions import import_predictions, retract_import
from predictability.pipeline.reconcile import published_forecasts, reconcile
from tests import factories
from tests.record.helpers import ANA, BEA, CAT, DEE, PREDICTION, bring, statuses, table, text_of

pytestmark = pytest.mark.usefixtures("players")
OTHERS = {"player1": CAT, "player2": DEE}


@pytest.mark.parametrize("text", ["0.655", "0,655", "65.5%", "65,5 %", "65.5", ",655"])
def test_percentages_and_decimal_commas_are_read(text):
    import_predictions([table(PREDICTION, {"p_player1": text}, delimiter=";")])
    assert Entry.objects.values_list("kind", "p_player1").get() == ("imported", 0.655)


@pytest.mark.parametrize("text", ["0", "1", "1.5", "-0.2", "100%", "150", "nan", "", "65", "1e-30"])
def test_an_impossible_or_doubtful_probability_is_refused_with_its_line(text):
    report = bring(OTHERS, OTHERS | {"round": "R16"}, {"p_player1": text})
    assert "rows.csv, line 4: set aside" in text_of(report)
    assert Entry.objects.count() == 2


def test_a_file_of_decimal_odds_is_refused(tmp_path):
    (tmp_path / "odds.csv").write_bytes(table(PREDICTION, {"p_player1": "1.85"})[1])
    with pytest.raises(CommandError, match="no row that can be used"):
        call_command("import_predictions", tmp_path / "odds.csv")


def test_a_publication_in_the_future_is_set_aside(clock):
    assert "in the future" in text_of(bring(OTHERS, {"published_at": "2024-03-04T10:00Z"}))


def test_a_bare_publication_date_is_the_end_of_that_day():
    factories.match(ANA, BEA)
    report = bring({"published_at": "2024-03-05"}, {"published_at": "2024-03-04"})
    assert statuses() == ["late", "scored"]
    assert f"line 2 ({ANA} v {BEA}): recorded and late" in text_of(report)


def test_importing_again_adds_only_what_is_new():
    bring()
    assert bring({}, OTHERS).counts["already recorded"] == 1
    assert Entry.objects.count() == 2


def test_an_unknown_name_is_recorded_and_joins_once_staff_settle_it():
    factories.match(ANA, BEA)
    bring({"player1": "Annie Corvetti"})
    assert statuses() == ["unmatched"]
    FixtureName.objects.waiting().update(player=factories.player(ANA))
    reconcile("atp")
    assert statuses() == ["scored"]


def test_a_retraction_is_appended_and_the_right_file_can_follow():
    factories.match(ANA, BEA)
    bring({"p_player1": "0.3"})
    call_command("retract_predictions", "1", "--reason", "Wrong way round")
    assert list(Entry.objects.order_by("id").values_list("kind", "batch")) == [
        ("imported", 1),
        ("retraction", 1),
    ]
    assert published_forecasts("atp").is_empty()
    assert Run.objects.get().params == {"tour": "atp"}
    assert retract_import(1, "Twice").counts == {"already retracted": 1}
    bring({"p_player1": "0.3"}, {"published_at": "2024-03-04T10:00Z"})
    assert statuses() == ["retracted", "superseded", "scored"]


def test_only_an_import_can_be_retracted():
    with pytest.raises(CommandError, match="no import number 7"):
        call_command("retract_predictions", "7", "--reason", "A slip")


def test_an_impossible_probability_has_no_say_in_the_scale_of_the_others():
    report = bring(OTHERS, {"p_player1": "140"})
    assert "line 3: set aside: the probability 140 is impossible" in text_of(report)
    assert Entry.objects.get().p_player1 == 0.7


def test_a_history_of_bare_dates_is_told_why_it_is_late_without_a_line_for_every_row():
    days = [date(2024, 1, 1) + timedelta(days) for days in range(25)]
    report = bring(*({"published_at": day, "starts_at": day + timedelta(1)} for day in days))
    assert report.counts == {"recorded and late": 25}
    assert len(report.lines()) == 23
    assert report.lines()[-1].startswith("5 more were recorded and late: with no time for the")
