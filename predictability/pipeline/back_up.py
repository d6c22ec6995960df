"""Back up all that cannot be computed again, and restore it into a new site on either database."""

import json
import zlib
from pathlib import Path
from tempfile import NamedTemporaryFile
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction

from predictability.db import schema
from predictability.db.archive import Table, columns_of, read_table, snapshot, write_table
from predictability.db.locks import exclusive
from predictability.errors import UserError
from predictability.models.copy import Text
from predictability.models.version import SiteVersion
from predictability.progress import Progress, silent

MANIFEST = "manifest.json"
# Everything else is kept, so that a new model is safe until someone decides otherwise.
LEFT_OUT = {
    # A recompute makes these again.
    "predictability.board",
    "predictability.boardassessment",
    "predictability.build",
    "predictability.buildassessment",
    "predictability.buildboard",
    "predictability.checkpoint",
    "predictability.prediction",
    "predictability.rating",
    "predictability.ratingset",
    "predictability.verdict",
    # These matter only to the running site.
    "axes.accessattempt",
    "axes.accessattemptexpiration",
    "axes.accessfailurelog",
    "axes.accesslog",
    "predictability.run",
    "predictability.runfile",
    "predictability.siteversion",
    "sessions.session",
}
# A site has rows in these before anyone has used it. A restore replaces them.
FILLED_AT_START = {
    "auth.group",
    "auth.group_permissions",
    "auth.permission",
    "auth.user",
    "contenttypes.contenttype",
    "predictability.historicaltext",
    "predictability.syncstate",
    "predictability.text",
}


def kept(tables: list[Table]) -> list[Table]:
    return [model for model in tables if model._meta.label_lower not in LEFT_OUT]


def back_up(path: Path, progress: Progress = silent) -> int:
    """Returns the number of rows. The file appears only once complete, for its owner alone."""
    if path.exists():
        raise UserError(f"{path} exists already. Choose a new name, or remove it.")
    if not path.parent.is_dir():
        raise UserError(f"There is no folder {path.parent}.")
    applied = schema.applied_migrations()
    tables = kept(schema.tables_after(applied))
    manifest = {"migrations": sorted(applied), "tables": _layout(tables)}
    rows = 0
    with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as file:
        partial = Path(file.name)
    try:
        with ZipFile(partial, "w", ZIP_DEFLATED, compresslevel=1) as archive, snapshot():
            archive.writestr(MANIFEST, json.dumps(manifest))
            for index, model in enumerate(tables):
                progress(f"Saving {model._meta.verbose_name_plural}", index / len(tables))
                rows += write_table(archive, model)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    return rows


def restore(path: Path, progress: Progress = silent) -> None:
    """Load the tables as their release had them, then migrate. The caller recomputes afterwards."""
    try:
        with ZipFile(path) as archive, exclusive("migrate"):
            applied, tables = _contents(path, archive)
            _require_unused()
            earlier = applied != schema.applied_migrations()
            if earlier:
                schema.rebuild_at(applied)
            try:
                _load(archive, tables, schema.tables_after(applied), progress)
            finally:
                ContentType.objects.clear_cache()
                if earlier:
                    call_command("migrate", verbosity=0, interactive=False)
    except (BadZipFile, KeyError, TypeError, ValueError, EOFError, zlib.error) as error:
        raise UserError(f"{path} is damaged, or is not a backup of this site: {error}") from error
    SiteVersion.bump()


def _contents(path: Path, archive: ZipFile) -> tuple[schema.Applied, list[Table]]:
    manifest = json.loads(archive.read(MANIFEST))
    applied = {(app, name) for app, name in manifest["migrations"]}
    if schema.unknown_among(applied):
        raise UserError(f"{path} was made by a later release of the site. Upgrade, then restore.")
    tables = [m for m in schema.tables_after(applied) if m._meta.label_lower in manifest["tables"]]
    if not tables or _layout(tables) != manifest["tables"]:
        raise ValueError("its tables are not those that its migrations make")
    return applied, tables


@transaction.atomic
def _load(archive: ZipFile, tables: list[Table], to_empty: list[Table], progress: Progress) -> None:
    with connection.cursor() as cursor:
        for model in to_empty:
            if model._base_manager.exists():
                cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
        for index, model in enumerate(tables):
            progress(f"Restoring {model._meta.verbose_name_plural}", index / len(tables))
            read_table(archive, model)
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)


def _layout(tables: list[Table]) -> dict[str, list[str]]:
    return {model._meta.label_lower: columns_of(model) for model in tables}


def _require_unused() -> None:
    held = [
        str(model._meta.verbose_name_plural)
        for model in kept(schema.tables_in())
        if model._meta.label_lower not in FILLED_AT_START and model._base_manager.exists()
    ]
    if Text.history.count() > Text.objects.count():
        held.append("edited texts")
    if User.objects.count() > 1:
        held.append("accounts")
    if held:
        raise UserError(
            f"This database is in use (it holds {', '.join(held[:4])}), so nothing was restored. "
            "Point DATABASE_URL or TENNIS_HOME at a new one."
        )
