"""The `tennis-site` command, which is also `manage.py`."""

import io
import os
import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import DatabaseError


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tennis_site.settings"
    # Exports and reports hold accented names, whatever the locale is.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    # The demo's database has to be chosen before settings are read.
    if sys.argv[1:2] == ["serve"] and "--demo" in sys.argv:
        os.environ["TENNIS_DEMO"] = "1"
    try:
        settings.INSTALLED_APPS  # noqa: B018
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"Bad setting: {error}")
    except DatabaseError as error:
        sys.exit(f"The database failed: {error}. A new site needs `serve` or `migrate` first.")
    except KeyboardInterrupt:
        sys.exit("Interrupted.")
