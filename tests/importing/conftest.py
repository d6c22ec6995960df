import pytest
from django.db import transaction

from tests.importing.rows import state


@pytest.fixture
def outcome_of(db):
    """What some imports would leave in an empty database."""

    def outcome(*imports):
        with transaction.atomic():
            for run in imports:
                run()
            found = state()
            transaction.set_rollback(True)
        return found

    return outcome
