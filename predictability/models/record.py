"""The as-published record. Entries and seals are frozen; what may change is kept beside them."""

from typing import Any

from django.apps import AppConfig
from django.db import connections, models
from django.db.models import Q
from django.db.models.signals import post_migrate
from django.dispatch import receiver

from predictability.db.frozen import freeze
from predictability.models.fields import one_of
from predictability.models.players import Player
from predictability.record import entries
from predictability.record.entries import Kind, Status
from predictability.tennis import Level, Surface, Tour


class Entry(models.Model):
    """A prediction, or the retraction of an import. Its fields are those of `entries.Line`."""

    id = models.BigIntegerField(primary_key=True, help_text="Counts from 1, with no gaps.")
    recorded_at = models.DateTimeField(db_index=True)
    kind = models.CharField(max_length=10, choices=Kind.choices())
    batch = models.BigIntegerField("import", null=True, help_text="The import's first entry.")
    tour = models.CharField(max_length=3, choices=Tour.choices(), blank=True)
    event = models.CharField(max_length=entries.EVENT_LENGTH, blank=True)
    round = models.CharField(max_length=4, blank=True)
    surface = models.CharField(max_length=6, choices=Surface.choices(), blank=True)
    starts_on = models.DateField(null=True)
    starts_at = models.DateTimeField(null=True, help_text="Empty where only the date was known.")
    player1 = models.CharField(max_length=entries.NAME_LENGTH, blank=True)
    player2 = models.CharField(max_length=entries.NAME_LENGTH, blank=True)
    p_player1 = models.FloatField(null=True)
    published_at = models.DateTimeField(null=True)
    model_version = models.CharField(max_length=entries.VERSION_LENGTH, blank=True)
    note = models.CharField(max_length=entries.NOTE_LENGTH, blank=True)

    class Meta:
        verbose_name = "published entry"
        verbose_name_plural = "published entries"
        indexes = [
            models.Index(fields=["tour", "starts_on"], name="entry_by_start"),
            models.Index(fields=["kind", "batch"], name="entry_by_import"),
        ]
        constraints = [
            one_of("kind", Kind, name="entry_kind"),
            models.CheckConstraint(
                condition=Q(kind=Kind.RETRACTION.value, batch__isnull=False)
                | Q(
                    tour__in=Tour.values(),
                    starts_on__isnull=False,
                    published_at__isnull=False,
                    p_player1__isnull=False,
                    p_player1__gt=0,
                    p_player1__lt=1,
                ),
                name="entry_is_complete",
            ),
            models.CheckConstraint(
                condition=Q(published_at__lte=models.F("recorded_at")), name="entry_not_postdated"
            ),
        ]

    def __str__(self) -> str:
        if self.kind == Kind.RETRACTION:
            return f"Retraction of import {self.batch}"
        return f"{self.player1} v {self.player2}, {self.event}, {self.starts_on}"


class Seal(models.Model):
    """The digest of a day's entries so far. The day's last seal is its digest."""

    id = models.BigIntegerField(primary_key=True, help_text="The last entry that it covers.")
    day = models.DateField(db_index=True)
    entries = models.PositiveIntegerField()
    previous = models.CharField(max_length=64, help_text="The digest of the day before.")
    digest = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"{self.day}: {self.digest}"


FROZEN_TABLES = [model._meta.db_table for model in (Entry, Seal)]


@receiver(post_migrate)
def freeze_record(sender: AppConfig, using: str, **kwargs: Any) -> None:
    """Runs after every migration, because SQLite drops the triggers of a table that it rebuilds."""
    if sender.label == Entry._meta.app_label:
        connection = connections[using]
        for table in set(FROZEN_TABLES) & set(connection.introspection.table_names()):
            freeze(connection, table)


class GradeQuerySet(models.QuerySet["Grade"]):
    def scored(self) -> "GradeQuerySet":
        return self.filter(status=Status.SCORED.value)


class Grade(models.Model):
    """An entry's links to its players and its match, and how it fared."""

    entry = models.OneToOneField(Entry, models.DO_NOTHING, primary_key=True)
    tour = models.CharField(max_length=3, choices=Tour.choices())
    day = models.DateField(help_text="The date of the entry's start.")
    player1 = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    player2 = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    status = models.CharField(max_length=10, choices=Status.choices())
    reason = models.CharField(max_length=entries.NOTE_LENGTH, blank=True)
    match_id = models.BigIntegerField(null=True)
    result_seen = models.DateTimeField(null=True, help_text="When the site first had the result.")
    season = models.PositiveSmallIntegerField(null=True)
    event_slug = models.CharField(max_length=160, blank=True)
    level = models.CharField(max_length=10, choices=Level.choices(), blank=True)
    surface = models.CharField(max_length=6, choices=Surface.choices(), blank=True)
    score = models.CharField(max_length=60, blank=True)
    counted = models.BooleanField(help_text="Whether the boards count the match.")
    player1_won = models.BooleanField(null=True)
    p_winner = models.FloatField(null=True)

    objects = GradeQuerySet.as_manager()

    class Meta:
        verbose_name = "prediction to join"
        verbose_name_plural = "predictions to join"
        indexes = [
            models.Index(fields=["day"], name="grade_by_day"),
            # It holds every column that /performance/ filters on, so a list is paged within it.
            models.Index(
                fields=["status", "day", "entry", "counted", "tour", "season", "level", "surface"],
                name="grade_by_status",
            ),
            models.Index(fields=["status", "entry", "tour"], name="grade_by_entry"),
        ]
        constraints = [
            one_of("status", Status, name="grade_status"),
            models.UniqueConstraint(
                fields=["match_id"],
                condition=Q(status=Status.SCORED.value),
                name="one_scored_entry_per_match",
            ),
            models.CheckConstraint(
                condition=Q(
                    status=Status.SCORED.value, match_id__isnull=False, p_winner__isnull=False
                )
                | (~Q(status=Status.SCORED.value) & Q(p_winner__isnull=True)),
                name="grade_scored_has_a_result",
            ),
        ]

    def __str__(self) -> str:
        return str(self.entry)


class Scorecard(models.Model):
    """A tour's scored grades, summed by `record.scorecards`. It changes with them."""

    tour = models.CharField(max_length=3, choices=Tour.choices(), primary_key=True)
    basis = models.JSONField(default=dict, help_text="What the last reconciliation saw.")
    packed = models.BinaryField()
    statuses = models.JSONField(default=dict, help_text="How many entries have each status.")

    def __str__(self) -> str:
        return f"{self.tour.upper()} scorecard"


class Ruling(models.Model):
    """Staff's word on an entry that did not join: which match it was, or why it is void."""

    entry = models.OneToOneField(Entry, models.DO_NOTHING, primary_key=True)
    season = models.PositiveSmallIntegerField(null=True)
    event_key = models.CharField(max_length=140, blank=True)
    round = models.CharField(max_length=4, blank=True)
    void_reason = models.CharField(max_length=entries.NOTE_LENGTH, blank=True)

    def __str__(self) -> str:
        return f"Ruling on entry {self.pk}"
