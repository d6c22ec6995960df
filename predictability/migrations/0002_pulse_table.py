from typing import Any

from django.core.management import call_command
from django.db import migrations


def create_table(apps: Any, schema_editor: Any) -> None:
    """Heartbeats are kept in Django's database cache on PostgreSQL, which has no model."""
    call_command("createcachetable", database=schema_editor.connection.alias, verbosity=0)


class Migration(migrations.Migration):
    dependencies = [("predictability", "0001_initial")]
    operations = [migrations.RunPython(create_table, migrations.RunPython.noop)]
