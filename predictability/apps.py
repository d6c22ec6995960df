from typing import Any

from django.apps import AppConfig
from django.db import connection
from django.db.models.signals import post_migrate


def install_defaults(**signal: Any) -> None:
    """Give a migrated database its groups and its words."""
    from django.db.migrations.executor import MigrationExecutor

    from predictability.copy.install import install_default_copy
    from predictability.roles import install_groups

    executor = MigrationExecutor(connection)
    # After a partial or a backward migration, the tables may not be there.
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        install_groups()
        install_default_copy()


class PredictabilityConfig(AppConfig):
    name = "predictability"
    verbose_name = "Tennis"

    def ready(self) -> None:
        post_migrate.connect(install_defaults, sender=self)
