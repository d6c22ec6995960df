import pytest
from django.contrib.auth.models import Group, User

from predictability.models.tokens import ApiToken
from predictability.roles import EDITORS, OPERATORS, install_groups
from tests.frozen_record import _flush_the_record_too  # noqa: F401
from tests.record.helpers import bring
from tests.seasons import CALM, EVEN, WILD


@pytest.fixture
def get(client):
    """A reply's JSON, which must come with the given status."""

    def json_of(path, status=200, /, headers=None, **query):
        url = path if path.startswith("http") else f"/api/v1/{path}"
        response = client.get(url, query, headers=headers)
        assert response.status_code == status, response.content
        assert response["Content-Type"] == "application/json"
        return response.json()

    return json_of


@pytest.fixture
def record(prices):
    """Four imported predictions: a hit, a miss, one published late and one with no result."""
    march = {"event": "March Open", "starts_at": "2024-03-05T12:00Z", "player2": "Rival 3-0"}
    may = {"event": "May Open", "starts_at": "2024-05-05T12:00Z", "player2": "Rival 5-0"}
    bring(
        march | {"player1": CALM, "round": "R16", "p_player1": "0.8"},
        may | {"player1": WILD, "p_player1": "0.6"},
        march | {"player1": EVEN, "round": "QF", "published_at": "2024-03-05T13:00Z"},
        may | {"player1": "Nemo Nowhere", "starts_at": "2024-05-06"},
    )
    prices.recompute()
    return prices


def staff(name, group):
    install_groups()
    user = User.objects.create_user(name, is_staff=True)
    user.groups.add(Group.objects.get(name=group))
    return user


@pytest.fixture
def operator(db):
    return staff("olga", OPERATORS)


@pytest.fixture
def editor(db):
    return staff("edda", EDITORS)


@pytest.fixture
def as_operator(operator):
    return {"Authorization": f"Bearer {ApiToken.issue(operator)}"}
