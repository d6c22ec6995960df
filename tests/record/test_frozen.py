import hashlib

import pytest
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection, models, transaction

from predictability.models.record import Entry, Seal
from predictability.pipeline import append_entries
from predictability.pipeline.verify_record import verify_record
from predictability.record.entries import Line, encoded
from tests.frozen_record import thaw
from tests.record.helpers import CAT, DEE, announce, bring

DAYS = ["2024-03-04", "2024-03-06"]


@pytest.fixture
def record(players, clock):
    """Two entries on the first day, appended separately, and one on the second."""
    bring()
    bring({"player1": CAT, "player2": DEE})
    clock(f"{DAYS[1]}T09:00Z")
    bring({"event": '=SUM(1,"2")'})


def run(sql):
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(sql)


@pytest.mark.parametrize("table", ["predictability_entry", "predictability_seal"])
def test_the_database_refuses_every_change(record, table):
    statements = [f"UPDATE {table} SET id = id", f"DELETE FROM {table}"]
    if connection.vendor == "sqlite":
        statements.append(f"INSERT OR REPLACE INTO {table} SELECT * FROM {table}")
    else:
        statements.append(f"SET CONSTRAINTS ALL IMMEDIATE; TRUNCATE {table} CASCADE")
    for sql in statements:
        with pytest.raises(IntegrityError, match="frozen"):
            run(sql)


@pytest.mark.django_db(transaction=True)
def test_the_triggers_outlive_a_migration_that_rebuilds_the_table(record):
    old, new = Entry._meta.get_field("note"), models.CharField(max_length=201)
    new.set_attributes_from_name("note")
    new.model = Entry
    with connection.schema_editor() as editor:
        editor.alter_field(Entry, old, new)
        editor.alter_field(Entry, new, old)
    call_command("migrate", verbosity=0)
    with pytest.raises(IntegrityError, match="frozen"):
        Entry.objects.update(p_player1=0.5)


def test_a_visitor_can_take_the_digests_from_the_downloads(record, client):
    digest, listed = "0" * 64, client.get("/predictions/record/?format=csv").text
    for day in DAYS:
        content = client.get(f"/predictions/record/{day}.csv").content
        digest = hashlib.sha256(f"{digest}\n".encode() + content).hexdigest()
        assert digest in listed
    assert b'"\'=SUM(1,""2"")"' in content
    found = verify_record([digest])
    assert (found.faults, found.entries, found.days, found.digest) == ([], 3, 2, digest)


def test_the_format_that_digests_cover_has_not_changed(record):
    assert encoded(Entry.objects.values_list(*Line._fields).first()) == (
        b'1,2024-03-04T09:00:00Z,"imported",1,"atp","Harbour Open","R32","hard",2024-03-05,'
        b'2024-03-05T12:00:00Z,"Ana Corvetti","Bea Dravholm",0.7,2024-03-04T09:00:00Z,'
        b'"imported","rows.csv"\n'
    )


@pytest.mark.parametrize(
    ("statements", "fault"),
    [
        (["UPDATE predictability_entry SET p_player1 = 0.71 WHERE id = 1"], "04: its entries"),
        (["UPDATE predictability_entry SET note = 'x' WHERE id = 3"], "06: its entries"),
        (["DELETE FROM predictability_seal WHERE id = 3"], "entry 3 has no digest"),
        (
            ["DELETE FROM predictability_grade", "DELETE FROM predictability_entry WHERE id = 1"],
            "entry 1 is missing",
        ),
        (
            ["DELETE FROM predictability_grade", "DELETE FROM predictability_entry WHERE id = 3"],
            "entry 3 is missing",
        ),
        ([], "triggers"),
    ],
)
@pytest.mark.django_db(transaction=True)
def test_verifying_names_what_was_tampered_with(record, statements, fault):
    thaw()
    for sql in statements:
        run(sql)
    with pytest.raises(CommandError, match=fault):
        call_command("verify_record")


def test_a_digest_from_another_history_is_not_found(record):
    assert verify_record(["ab" * 32]).faults == [f"The digest {'ab' * 32} is not in the chain."]


def test_a_clock_set_back_cannot_add_to_a_closed_day(record, clock):
    clock(f"{DAYS[0]}T10:00Z")
    bring({"round": "F"})
    assert str(Seal.objects.last().day) == DAYS[1]
    assert verify_record().faults == []


def test_a_failure_part_way_leaves_nothing_and_the_next_try_finishes(ratings, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):  # noqa: PT012
        patch.setattr(append_entries.SiteVersion, "bump", lambda: 1 / 0)
        announce()
    assert not Entry.objects.exists()
    assert announce().counts == {"published": 1}
    assert verify_record().faults == []
