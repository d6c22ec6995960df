import pytest

from predictability.models.copy import SeasonNote, Text
from predictability.models.players import FormerSlug, Player
from tests import factories
from tests.seasons import WILD


def publish(key, body):
    text = Text.objects.get(key=key)
    text.body = body
    text.publish()


def profile():
    return f"/atp/2024/{factories.player(WILD).slug}/"


@pytest.mark.parametrize("change", ["rename", "merge"])
def test_charts_follow_a_player_to_a_new_address(client, prices, change):
    player = factories.player(WILD)
    if change == "rename":
        FormerSlug.objects.create(tour="atp", slug="old-name", player=player)
    else:
        Player.objects.create(tour="atp", name="Old Name", slug="old-name", merged_into=player)
    publish("model-intro", "{{ season_chart atp 2024 old-name }}")
    assert f'<a href="{profile()}">See every match' in client.get("/model/").text
    assert WILD in client.get("/atp/2024/old-name/chart.svg").text
    assert client.get("/atp/2024/old-name/preview.png")["Content-Type"] == "image/png"
    assert client.get("/atp/2024/nobody/chart.svg").status_code == 404


def test_a_calculator_in_a_season_note_reads_the_visitors_input(client, prices):
    SeasonNote(player=factories.player(WILD), season=2024, body="{{ calculator }}").publish()
    assert 'value="61, 72"' in client.get(profile(), {"favourites": "61, 72", "upsets": 1}).text


def test_a_note_on_a_figure_runs_on_from_it_and_may_have_more_paragraphs(client, prices):
    publish("facts-brier", "Our *words*.\n\nAnd more.")
    assert ". Our <em>words</em>.\n<p>And more.</p>\n</div></dd>" in client.get(profile()).text


def test_a_charts_key_can_embed_that_chart(client, prices):
    publish("calibration-key", "Our key.\n\n{{ calibration_chart atp }}")
    page = client.get("/model/").text
    assert (page.count("Our key."), page.count("The counts behind each dot")) == (1, 2)
