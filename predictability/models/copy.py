"""The words that editors own. Each has a draft, a published version and a history."""

from typing import Any, ClassVar

from django.db import models, transaction
from simple_history.models import HistoricalRecords

from predictability.models.players import Player
from predictability.models.version import SiteVersion

MAX_LENGTH = 50_000


class Copy(models.Model):
    """The editable fields are the draft. Publishing copies those in DRAFTED into `live`."""

    DRAFTED: ClassVar[tuple[str, ...]] = ("body",)

    body = models.TextField("text", max_length=MAX_LENGTH, blank=True)
    live = models.JSONField(null=True, editable=False)
    revision = models.PositiveIntegerField(default=0, editable=False)
    changed_at = models.DateTimeField("last changed", auto_now=True)

    history = HistoricalRecords(inherit=True, excluded_fields=["changed_at"])

    class Meta:
        abstract = True

    @property
    def draft(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.DRAFTED}

    @property
    def status(self) -> str:
        if self.live is None:
            return "Not published"
        return "Published" if self.live == self.draft else "Published, with a newer draft"

    def save_draft(self, reason: str = "Saved a draft") -> None:
        self.revision += 1
        self._change_reason = reason
        self.save()

    @transaction.atomic
    def publish(self, reason: str = "Published") -> None:
        self.live = self.draft
        self.save_draft(reason)
        SiteVersion.bump()

    @transaction.atomic
    def unpublish(self) -> None:
        self.live = None
        self.save_draft("Unpublished")
        SiteVersion.bump()


class Text(Copy):
    """A passage with a fixed place on the site. Its default is a file in copy/defaults/."""

    key = models.SlugField(primary_key=True, editable=False)
    name = models.CharField(max_length=120, editable=False)

    class Meta:
        ordering = ["name"]
        default_permissions = ("view", "change")

    def __str__(self) -> str:
        return self.name


class Page(Copy):
    DRAFTED = ("title", "summary", "menu_label", "menu_order", "body")

    slug = models.SlugField(
        "address", unique=True, help_text="The page is at /pages/address/. Fixed once published."
    )
    title = models.CharField(max_length=120)
    summary = models.CharField(
        max_length=300, blank=True, help_text="Shown under the title, and in search results."
    )
    menu_label = models.CharField(
        max_length=24, blank=True, help_text="Fill this in to put the page in the navigation."
    )
    menu_order = models.PositiveSmallIntegerField(default=1, help_text="Lower numbers come first.")

    class Meta:
        ordering = ["title"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return f"/pages/{self.slug}/"


class SeasonNote(Copy):
    """An editor's word on one player's season, such as the cause of a run of upsets."""

    player = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    season = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["player", "season"],
                name="one_note_a_season",
                violation_error_message="That season has a note already. Add your words to it.",
            )
        ]

    def __str__(self) -> str:
        return f"{self.player}, {self.player.tour.upper()} {self.season}"

    def get_absolute_url(self) -> str:
        player = self.player.current
        return f"/{player.tour}/{self.season}/{player.slug}/"
