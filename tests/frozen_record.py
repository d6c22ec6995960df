"""Lets Django empty the database between transactional tests, which the record would refuse."""

import pytest
from django.db import connection, connections

from predictability.db import frozen
from predictability.models.record import FROZEN_TABLES


def thaw():
    """Drop the triggers. They return with the next migration, flush or append."""
    with connection.cursor() as cursor:
        for table in FROZEN_TABLES:
            for name, _ in frozen._triggers(connection.vendor, table):
                where = f" ON {table}" if connection.vendor == "postgresql" else ""
                cursor.execute(f"DROP TRIGGER IF EXISTS {name}{where}")


@pytest.fixture(autouse=True, scope="session")
def _flush_the_record_too():
    operations = type(connections["default"].ops)
    flush = operations.execute_sql_flush

    def thaw_and_flush(self, statements):
        thaw()
        flush(self, statements)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(operations, "execute_sql_flush", thaw_and_flush)
        yield
