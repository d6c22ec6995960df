from datetime import date
from io import StringIO
from zipfile import ZipFile

import pytest
from django.contrib.auth.models import Group, Permission, User
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from predictability.db.schema import tables_in
from predictability.models.copy import Page, SeasonNote, Text
from predictability.models.imports import Correction, IdentityQuestion
from predictability.models.players import Player
from predictability.models.record import Entry
from predictability.models.tokens import ApiToken
from predictability.pipeline import back_up
from predictability.pipeline.load_demo import load_demo
from predictability.pipeline.verify_record import verify_record
from predictability.simulation.files import TINY
from tests import factories
from tests.ops.stack import Stack

pytestmark = pytest.mark.django_db(transaction=True)

KEPT = """
    admin.logentry contenttypes.contenttype auth.group auth.group_permissions auth.permission
    auth.user auth.user_groups auth.user_user_permissions apitoken
    resultsfile importreport season event match player sourceid formerslug
    correction identityquestion syncedfile syncstate
    entry seal grade ruling scorecard fixturename waitingfixture feedrequest
    text page seasonnote historicaltext historicalpage historicalseasonnote
"""


def command(*arguments):
    output = StringIO()
    call_command(*arguments, stdout=output)
    return output.getvalue()


def everything():
    tables = {
        model._meta.label: list(model._base_manager.order_by("pk").values())
        for model in back_up.kept(tables_in())
    }
    return tables | {tour: command("export", "verdicts", "--tour", tour) for tour in ("atp", "wta")}


def use_the_site():
    load_demo(size=TINY, today=date(2023, 12, 20))
    editor = User.objects.create_user("édith", password="tennis", is_staff=True)
    editor.groups.add(Group.objects.get(name="Editors"))
    editor.user_permissions.add(Permission.objects.get(codename="operate"))
    text = Text.objects.first()
    text.body, text._history_user = "Tabs\t, \\N, “quotes” and\nlines 🎾", editor
    text.publish()
    Page(slug="about", title="About", body="A draft").save_draft()
    SeasonNote(player=Player.objects.first(), season=2023, body="A wrist injury").publish()
    IdentityQuestion.objects.create(tour="atp", first="a", second="b", answer="separate")
    Correction.objects.create(
        tour="atp", subject="player", target=["a"], changes={"country": None}, decided_by=editor
    )
    return ApiToken.issue(editor)


def test_every_model_is_either_backed_up_or_knowingly_left_out():
    """A new model belongs in KEPT above, or in `back_up.LEFT_OUT` if a recompute makes it."""
    kept = {model._meta.label_lower for model in back_up.kept(tables_in())}
    assert {label.removeprefix("predictability.") for label in kept} == set(KEPT.split())
    assert {model._meta.label_lower for model in tables_in()} - kept == back_up.LEFT_OUT


@pytest.mark.slow
def test_a_site_survives_a_trip_through_another_sqlite_site_and_back(tmp_path):
    """With the suite on PostgreSQL, this goes from PostgreSQL to SQLite to PostgreSQL."""
    token = use_the_site()
    before = everything()
    assert Entry.objects.count() > 100
    command("backup", tmp_path / "out.zip")
    assert (tmp_path / "out.zip").stat().st_mode & 0o777 == 0o600
    with Stack(tmp_path) as other:
        other.run("restore", tmp_path / "out.zip")
        other.run("backup", tmp_path / "back.zip")
    command("flush", "--no-input")
    User.objects.create_superuser("admin")
    command("restore", tmp_path / "back.zip")

    assert everything() == before
    assert verify_record().faults == []
    assert ApiToken.holder(token).check_password("tennis")
    assert factories.player("New Comer").pk > before["predictability.Player"][-1]["id"]


def test_a_backup_of_an_earlier_release_is_migrated_as_it_is_restored(tmp_path):
    """Back then, content types had one more column, and the site had no tables of its own."""
    User.objects.create_user("édith", password="tennis")
    try:
        MigrationExecutor(connection).migrate([("contenttypes", "0001_initial")])
        back_up.back_up(tmp_path / "old.zip")
    finally:
        command("migrate")
    with ZipFile(tmp_path / "old.zip") as old:
        assert b'"model", "name"' in old.read("manifest.json")
    command("flush", "--no-input")
    command("restore", tmp_path / "old.zip")

    assert User.objects.get(username="édith").check_password("tennis")
    assert "No planned migration" in command("migrate", "--plan")
    assert Text.objects.exists()
    assert Group.objects.get(name="Operators").permissions.filter(codename="operate").exists()


@pytest.mark.parametrize(
    "use", [lambda: factories.player("Ann Ash"), lambda: Text.objects.first().publish()]
)
def test_a_restore_never_overwrites_a_site_in_use(tmp_path, use):
    command("backup", tmp_path / "empty.zip")
    use()
    with pytest.raises(CommandError, match="in use"):
        command("restore", tmp_path / "empty.zip")


def test_a_backup_never_overwrites_a_file(tmp_path):
    (tmp_path / "precious").write_text("Keep me")
    with pytest.raises(CommandError, match="exists already"):
        command("backup", tmp_path / "precious")
    assert (tmp_path / "precious").read_text() == "Keep me"


@pytest.mark.parametrize(
    ("member", "content", "words"),
    [
        ("predictability.text.jsonl", b"[[", "damaged"),
        ("manifest.json", b"{}", "damaged"),
        ("manifest.json", b'{"migrations": [["predictability", "9999_future"]]}', "later release"),
    ],
)
def test_a_damaged_or_later_backup_changes_nothing(tmp_path, member, content, words):
    command("backup", tmp_path / "good.zip")
    with ZipFile(tmp_path / "good.zip") as good, ZipFile(tmp_path / "bad.zip", "w") as bad:
        for name in good.namelist():
            bad.writestr(name, content if name == member else good.read(name))
    User.objects.create_superuser("admin")
    with pytest.raises(CommandError, match=words):
        command("restore", tmp_path / "bad.zip")
    assert User.objects.exists()
    assert Text.objects.exists()
