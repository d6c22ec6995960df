"""Back up all that cannot be computed again, and restore it into a new site on either database."""

import json
import zlib
from pathlib import Path
from tempfile import NamedTemporaryFile
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.apps import apps
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.core.management.color import no_style
from django.db import connection, transaction

from predictability.db.archive import Table, columns_of, read_table, snapshot, write_table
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


def all_tables() -> list[Table]:
    return [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]


def kept_tables() -> list[Table]:
    return [model for model in all_tables() if model._meta.label_lower not in LEFT_OUT]


def back_up(path: Path, progress: Progress = silent) -> int:
    """Returns the number of rows. The file appears only once complete, for its owner alone."""
    if path.exists():
        raise UserError(f"{path} exists already. Choose a new name, or remove it.")
    if not path.parent.is_dir():
        raise UserError(f"There is no folder {path.parent}.")
    tables = kept_tables()
    rows = 0
    with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as file:
        partial = Path(file.name)
    try:
        with ZipFile(partial, "w", ZIP_DEFLATED, compresslevel=1) as archive, snapshot():
            archive.writestr(MANIFEST, json.dumps(_layout()))
            for index, model in enumerate(tables):
                progress(f"Saving {model._meta.verbose_name_plural}", index / len(tables))
                rows += write_table(archive, model)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    return rows


def restore(path: Path, progress: Progress = silent) -> None:
    """All or nothing. The caller recomputes afterwards."""
    tables = kept_tables()
    try:
        with ZipFile(path) as archive, transaction.atomic():
            if json.loads(archive.read(MANIFEST)) != _layout():
                raise UserError(
                    f"{path} was made by another version of the site. "
                    "Restore it with that version, then upgrade."
                )
            _require_unused()
            _empty_tables()
            for index, model in enumerate(tables):
                progress(f"Restoring {model._meta.verbose_name_plural}", index / len(tables))
                read_table(archive, model)
            with connection.cursor() as cursor:
                for statement in connection.ops.sequence_reset_sql(no_style(), tables):
                    cursor.execute(statement)
            SiteVersion.bump()
    except (BadZipFile, KeyError, ValueError, EOFError, zlib.error) as error:
        raise UserError(f"{path} is damaged, or is not a backup of this site: {error}") from error
    ContentType.objects.clear_cache()


def _layout() -> dict[str, list[str]]:
    return {model._meta.label_lower: columns_of(model) for model in kept_tables()}


def _require_unused() -> None:
    held = [
        str(model._meta.verbose_name_plural)
        for model in kept_tables()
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


def _empty_tables() -> None:
    with connection.cursor() as cursor:
        for model in all_tables():
            if model._base_manager.exists():
                cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
