import re
from unittest.mock import patch

import pytest
from django.contrib.auth.models import User

from predictability.models.runs import Run
from predictability.models.tokens import ApiToken
from predictability.runs import pulse
from predictability.runs.execution import execute
from tests import factories
from tests.record.helpers import FIXTURE

RECOMPUTE, TOKEN_PAGE = "/api/v1/recompute/", "/admin/predictability/apitoken/"


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}


@pytest.fixture
def post(client, as_operator):
    def send(body="", headers=as_operator, url=RECOMPUTE, content_type="application/json"):
        return client.post(url, body, content_type=content_type, headers=headers)

    return send


def test_an_operator_starts_a_recompute_and_watches_it_finish(prices, post, get, as_operator):
    response = post({"tour": "ATP", "season": 2024})
    assert (response.status_code, response["Cache-Control"]) == (202, "no-store")
    (run,) = response.json()["runs"]
    assert (run["status"], run["title"]) == ("queued", "Recompute: ATP 2024")
    assert Run.objects.get().requested_by.username == "olga"
    with patch.object(pulse, "progress_of", return_value=("Scoring", 0.5)):
        assert get(run["url"], headers=as_operator)["progress"] == 0.5
    execute(run["id"])
    done = get(run["url"], headers=as_operator)
    assert (done["status"], done["error"], done["progress"]) == ("done", "", None)
    assert "ATP 2024" in " ".join(done["report"])
    assert get("runs/", headers=as_operator, status="done")["results"] == [done]
    assert get("runs/", headers=as_operator, status="failed")["count"] == 0
    get(run["url"], 401)


def test_no_body_recomputes_each_tour_and_asking_twice_queues_once(post):
    for tour in ("atp", "wta"):
        factories.match("Ana Corvetti", "Bea Dravholm", factories.event(tour=tour))
    first, second = post().json(), post().json()
    assert [run["title"] for run in first["runs"]] == ["Recompute: ATP", "Recompute: WTA"]
    assert first == second


@pytest.mark.parametrize(
    ("request_", "status", "says"),
    [
        ({"body": {"tour": "itf"}}, 400, "tour: Choose from atp, wta"),
        ({"body": {"year": 2024}}, 400, "year: Unknown name"),
        ({"body": {"season": 2019}}, 400, "No counted ATP or WTA matches are stored for 2019"),
        ({}, 400, "No ATP or WTA results are stored"),
        ({"body": {"season": 10**30}}, 400, "season: "),
        ({"url": RECOMPUTE + "?season=2024"}, 400, "season: Send it in the JSON body"),
        ({"body": "null"}, 400, "body: "),
        ({"body": "[" * 100_000}, 400, "not JSON"),
        ({"body": " " * (2**20 + 1)}, 413, "1 MB"),
        ({"body": "tour=atp", "content_type": "text/plain"}, 415, "application/json"),
    ],
)
def test_a_bad_request_queues_nothing(post, request_, status, says):
    response = post(**request_)
    assert response.status_code == status
    assert says in response.json()["detail"]
    assert not Run.objects.exists()


def test_nobody_else_may_start_or_watch_a_run(client, post, get, editor, operator):
    visitor = User.objects.create_user("vera")
    client.force_login(operator)
    for headers, status in (
        ({}, 401),
        (bearer("guess"), 401),
        (bearer(ApiToken.objects.get().digest), 401),
        (bearer(ApiToken.issue(editor)), 403),
        (bearer(ApiToken.issue(visitor)), 403),
    ):
        assert post(headers=headers).status_code == status
        get("runs/", status, headers)
        get("runs/1/", status, headers)
    assert not Run.objects.exists()


@pytest.mark.parametrize(
    ("demote", "status"),
    [
        (lambda user: user.groups.clear(), 403),
        (lambda user: User.objects.update(is_staff=False), 403),
        (lambda user: User.objects.update(is_active=False), 401),
    ],
)
def test_a_token_is_worth_no_more_than_its_account(get, operator, as_operator, demote, status):
    get("runs/", 200, as_operator)
    demote(operator)
    get("runs/", status, as_operator)


def make_token(client):
    page = client.post(TOKEN_PAGE, {"make": "1"})
    assert "no-store" in page["Cache-Control"]
    return re.search(r'id="secret"[^>]* value="(\w+)"', page.text)[1]


def test_an_operator_makes_replaces_and_revokes_only_their_own_token(
    client, get, operator, admin_user
):
    others = bearer(ApiToken.issue(admin_user))
    client.force_login(operator)
    assert TOKEN_PAGE in client.get("/admin/").text
    assert "You have no token" in client.get(TOKEN_PAGE, {"make": "1"}).text
    old, new = make_token(client), make_token(client)
    assert new not in client.get(TOKEN_PAGE).text
    get("runs/", 401, bearer(old))
    get("runs/", 200, bearer(new))
    client.post(TOKEN_PAGE, {"revoke": "1"})
    get("runs/", 401, bearer(new))
    get("runs/", 200, others)


def test_editors_and_visitors_get_no_token(client, editor):
    assert client.post(TOKEN_PAGE, {"make": "1"}).status_code == 302
    client.force_login(editor)
    assert client.post(TOKEN_PAGE, {"make": "1"}).status_code == 403
    assert TOKEN_PAGE not in client.get("/admin/").text
    assert not ApiToken.objects.exists()


def test_an_account_can_be_deleted_with_its_token(admin_client, operator, as_operator):
    admin_client.post(f"/admin/auth/user/{operator.pk}/delete/", {"post": "yes"})
    assert not ApiToken.objects.exists()


@pytest.mark.parametrize("start", ["0001-01-01", "9999-12-31"])
def test_a_fixture_at_the_edge_of_the_calendar_is_refused(post, start):
    response = post([FIXTURE | {"starts_at": start}], url="/api/v1/fixtures/")
    assert (response.status_code, Run.objects.count()) == (400, 0)
    assert "starts_at" in response.text
