"""The site's default words: one Markdown file a key, in defaults/.

A file starts with `name:` (what editors see in the admin) and `shown_at:` (where they preview
it), then an empty line.
"""

from dataclasses import dataclass
from email import message_from_string
from functools import cache
from pathlib import Path

from django.db import transaction

from predictability.models.copy import Text
from predictability.models.version import SiteVersion

FOLDER = Path(__file__).with_name("defaults")


@dataclass(frozen=True)
class Default:
    name: str
    shown_at: str
    body: str


@cache
def defaults() -> dict[str, Default]:
    files = {
        path.stem: message_from_string(path.read_text("utf-8")) for path in FOLDER.glob("*.md")
    }
    return {
        key: Default(file["name"], file["shown_at"], str(file.get_payload()).strip())
        for key, file in files.items()
    }


@transaction.atomic
def install_default_copy() -> None:
    """Add the texts that are missing. One that an editor has ever saved is left alone."""
    stored = Text.objects.select_for_update().in_bulk()
    for key, default in defaults().items():
        text = stored.get(key) or Text(key=key)
        if text.revision == 0 and (text.name, text.body) != (default.name, default.body):
            text.name, text.body = default.name, default.body
            text.live = text.draft
            text._change_reason = "Installed the default"
            text.save()
            SiteVersion.bump()
