from datetime import date

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.contrib.auth.models import Group, User
from django.core.files.uploadedfile import SimpleUploadedFile

from predictability.models.fixtures import FixtureName, WaitingFixture
from predictability.models.players import Player
from predictability.models.record import Entry, Grade
from predictability.models.runs import Run
from predictability.models.tokens import ApiToken
from predictability.runs.execution import execute
from tests import factories
from tests.ops.stack import OPERATIONS
from tests.record.helpers import (
    ANA,
    BEA,
    CAT,
    DEE,
    FIXTURE,
    PREDICTION,
    announce,
    bring,
    statuses,
    table,
)

pytestmark = pytest.mark.usefixtures("ratings")
ADMIN = "/admin/predictability/"
PUBLISH = f"{ADMIN}entry/publish/"


def member(group):
    user = User.objects.create_user(group, is_staff=True)
    user.groups.add(Group.objects.get(name=group))
    return user


@pytest.fixture
def operator(client, ratings):
    client.force_login(member("Operators"))
    return client


def work():
    while run := Run.objects.filter(status="queued").order_by("pk").first():
        execute(run.pk)
    assert not Run.objects.exclude(error="").exists()


def submit(client, action, **fields):
    return client.post(PUBLISH, {"do": action} | {f"{action}-{k}": v for k, v in fields.items()})


def test_the_form_publishes_a_fixture(operator):
    assert submit(operator, "fixture", **FIXTURE).status_code == 302
    work()
    assert Entry.objects.get().player1 == ANA


@pytest.mark.parametrize(
    "start", ["next week", "2024-03-04", "0001-01-01T00:00+10:00", "0001-01-01", "9999-12-31"]
)
def test_the_form_keeps_what_was_typed_when_the_start_will_not_do(operator, start):
    page = submit(operator, "fixture", **FIXTURE | {"starts_at": start}).text
    assert "errorlist" in page
    assert ANA in page
    assert not Run.objects.exists()


def test_uploads_publish_and_import_and_an_import_can_be_retracted(operator):
    submit(operator, "fixtures", uploads=SimpleUploadedFile(*table(FIXTURE)))
    history = table(PREDICTION, {"event": "Lake Open"})
    submit(operator, "predictions", uploads=SimpleUploadedFile(*history))
    work()
    submit(operator, "retraction", batch=2, reason="The wrong file")
    work()
    assert statuses() == ["pending", "retracted"]
    assert "The wrong file" in operator.get(PUBLISH).text


def test_staff_settle_a_name_from_the_suggestions(operator):
    announce({"player1": "Anna Corvetti"})
    url = f"{ADMIN}fixturename/{FixtureName.objects.get().pk}/change/"
    assert ANA in operator.get(url).text
    operator.post(url, {"suggested": factories.player(ANA).pk})
    work()
    assert Grade.objects.get().player1.name == ANA


def test_the_operations_page_says_when_a_fixture_waits_and_staff_can_drop_it(operator):
    assert "Waiting for staff" not in operator.get(OPERATIONS).text
    announce({"player1": "Anna Corvetti"})
    assert "1 fixture</a> held up by a name" in operator.get(OPERATIONS).text
    chosen = {"_selected_action": WaitingFixture.objects.get().pk, "post": "yes"}
    operator.post(f"{ADMIN}waitingfixture/", chosen | {"action": "delete_selected"})
    assert "Waiting for staff" not in operator.get(OPERATIONS).text


def test_an_entry_that_a_name_keeps_from_joining_leads_to_that_name_and_its_bearers(operator):
    Player.objects.create(
        tour="atp", name=ANA, slug="ana-2", public_id="77", first_season=2019, last_season=2021
    )
    factories.player("Anna Corvetti")
    bring({"starts_at": "2024-01-09T12:00Z", "published_at": "2024-01-08"})
    name = f"{ADMIN}fixturename/{FixtureName.objects.get().pk}/change/"
    assert name in operator.get(f"{ADMIN}grade/1/change/").text
    choices = operator.get(name).text
    assert f"{ANA} (2019–2021, id 77)" in choices
    assert "Anna Corvetti" not in choices


def test_staff_settle_namesakes_in_bulk_only_where_one_of_them_played_the_match(operator):
    factories.match(BEA, "Alba Corvetti")
    factories.match(ANA, CAT, round="R16")
    lake = factories.event("Lake Open", date(2024, 2, 5))
    for round_code, corvetti in (("R32", ANA), ("R16", "Alba Corvetti")):
        factories.match(DEE, corvetti, lake, round_code)
    earlier = {"event": lake.name, "starts_at": "2024-02-06", "published_at": "2024-02-01"}
    bring({"player1": "Corvetti A."}, earlier | {"player1": DEE, "player2": "Corvetti A."})
    work()
    assert statuses() == ["pending", "unmatched"]
    chosen = {"_selected_action": list(FixtureName.objects.values_list("pk", flat=True))}
    reply = operator.post(
        f"{ADMIN}fixturename/", chosen | {"action": "settle_by_results"}, follow=True
    )
    assert "settled 1 of 2 names" in reply.text
    work()
    assert statuses() == ["scored", "unmatched"]
    assert Grade.objects.get(pk=1).player1.name == "Alba Corvetti"


def test_staff_join_or_void_what_did_not_join_and_can_take_it_back(operator):
    played = factories.match(ANA, BEA, round="RR")
    factories.match(BEA, ANA, round="F")
    bring({"round": ""})
    for ruling, status in (
        ({"match": played.pk}, "scored"),
        ({"void_reason": "Never played"}, "void"),
        ({}, "unmatched"),
    ):
        assert operator.post(f"{ADMIN}grade/1/change/", ruling).status_code == 302
        work()
        assert statuses() == [status]


def test_not_even_an_administrator_can_change_or_delete_an_entry(admin_client):
    announce()
    assert admin_client.get(f"{ADMIN}entry/1/change/").status_code == 200
    for action in ("1/change", "1/delete", "add"):
        assert admin_client.post(f"{ADMIN}entry/{action}/", {"post": "yes"}).status_code == 403


def test_an_editor_cannot_publish(client):
    client.force_login(member("Editors"))
    assert submit(client, "fixture", **FIXTURE).status_code == 403


def send(client, body, group="Operators"):
    headers = {"Authorization": f"Bearer {ApiToken.issue(member(group))}"} if group else {}
    return client.post("/api/v1/fixtures/", body, "application/json", headers=headers)


def test_the_api_publishes_with_an_operators_token(client):
    assert send(client, [FIXTURE | {"tour": "ATP", "event": 'The "A, B" Open'}]).status_code == 202
    work()
    assert Entry.objects.get().event == 'The "A, B" Open'


@pytest.mark.parametrize(("group", "status"), [(None, 401), ("Editors", 403)])
def test_the_api_refuses_anyone_else(client, group, status):
    assert send(client, [FIXTURE], group).status_code == status
    assert not Run.objects.exists()


def test_the_api_names_a_bad_value_and_queues_nothing(client):
    reply = send(client, [FIXTURE, FIXTURE | {"starts_at": "soon"}])
    assert reply.status_code == 400
    assert "starts_at" in reply.text
    assert not Run.objects.exists()


@pytest.mark.browser
def test_an_operator_publishes_a_fixture_and_settles_its_name_in_a_browser(
    operator, page, live_server, settings
):
    session = operator.cookies[settings.SESSION_COOKIE_NAME]
    page.context.add_cookies(
        [{"name": session.key, "value": session.value, "url": live_server.url}]
    )
    page.goto(PUBLISH)
    assert Axe().run(page, context="#content").response["violations"] == []
    typed = {"Event": "Lake Open", "Start": "2024-03-05 12:00", "Player": "Nina", "Opponent": BEA}
    for label, text in typed.items():
        page.get_by_label(f"{label}:").fill(text)
    page.get_by_role("button", name="Publish", exact=True).click()
    page.wait_for_url("**/operations/")
    work()
    page.goto(PUBLISH)
    page.get_by_role("link", name="1 name").click()
    page.get_by_role("link", name="Nina").click()
    page.locator(".field-player .select2-selection").click()
    page.keyboard.type("Corvetti")
    page.get_by_role("option", name=ANA).click()
    page.get_by_role("button", name="Save", exact=True).click()
    page.wait_for_selector(".messagelist")
    work()
    assert Grade.objects.get().player1.name == ANA
