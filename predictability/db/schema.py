"""The database's shape as a set of applied migrations, which may be those of an earlier release."""

from collections.abc import Collection

from django.apps import apps
from django.apps.registry import Apps
from django.db import connection
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from predictability.db.archive import Table

Applied = Collection[tuple[str, str]]


def tables_in(registry: Apps = apps) -> list[Table]:
    return [m for m in registry.get_models(include_auto_created=True) if not m._meta.proxy]


def applied_migrations() -> set[tuple[str, str]]:
    loader = MigrationLoader(connection)
    return set(loader.applied_migrations) & set(loader.graph.nodes)


def unknown_among(applied: Applied) -> set[tuple[str, str]]:
    on_disk = MigrationLoader(None).disk_migrations
    return set(applied) - set(on_disk) - {key for m in on_disk.values() for key in m.replaces}


def tables_after(applied: Applied) -> list[Table]:
    """The models as those migrations left them."""
    nodes = [(migration.app_label, migration.name) for migration in _steps_to(applied)]
    return tables_in(MigrationLoader(None).project_state(nodes).apps)


def rebuild_at(applied: Applied) -> None:
    """Drop the site's tables and run just those migrations. None has to be reversible."""
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.schema_editor() as editor:
        for model in tables_in():
            editor.execute(f"DROP TABLE {editor.quote_name(model._meta.db_table)}{cascade}")
        MigrationRecorder(connection).flush()
    MigrationExecutor(connection).migrate(None, [(step, False) for step in _steps_to(applied)])


def _steps_to(applied: Applied) -> list[Migration]:
    executor = MigrationExecutor(connection)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    return [
        step
        for step, _ in everything
        if (step.app_label, step.name) in applied
        or (step.replaces and set(step.replaces) <= set(applied))
    ]
