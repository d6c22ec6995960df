import pytest

from predictability.models.copy import Text
from tests.editors.staff import staff


@pytest.fixture
def editor(db):
    return staff("edith", "Editors")


@pytest.fixture
def colleague(db):
    return staff("colin", "Editors")


@pytest.fixture
def operator(db):
    return staff("otto", "Operators")


@pytest.fixture
def intro(db):
    return Text.objects.get(key="how-to-read-intro")
