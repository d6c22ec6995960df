"""What players, events and matches are derived from: files, and what staff decided about them.

Decisions name their subjects by source ids, not by rows, so they outlive any import.
"""

from django.conf import settings
from django.db import models
from django.db.models import F, Q

from predictability.models.fields import one_of
from predictability.sources.providers import Provider, Role
from predictability.tennis import Term, Tour


class ResultsFile(models.Model):
    """The usable rows of an imported file."""

    tour = models.CharField(max_length=3, choices=Tour.choices())
    provider = models.CharField(max_length=12, choices=Provider.choices())
    role = models.CharField(max_length=7, choices=Role.choices())
    slot = models.CharField(max_length=200, help_text="A revision comes under the same slot.")
    name = models.CharField(max_length=255)
    digest = models.CharField(max_length=64, help_text="Of the file's bytes.")
    content_digest = models.CharField(max_length=64, help_text="Of its rows, in any order.")
    seasons = models.JSONField(default=list)
    row_count = models.PositiveIntegerField("rows", help_text="All that were read, usable or not.")
    imported_at = models.DateTimeField()
    format = models.PositiveSmallIntegerField(help_text="The version of the stored columns.")
    rows = models.BinaryField(help_text="Parquet.")

    class Meta:
        constraints = [
            one_of("tour", Tour, name="results_file_tour"),
            one_of("provider", Provider, name="results_file_provider"),
            models.UniqueConstraint(
                fields=["tour", "provider", "slot"],
                condition=~Q(role=Role.LOOSE.value),
                name="results_file_once",
            ),
        ]

    def __str__(self) -> str:
        return self.name


class ImportReport(models.Model):
    created_at = models.DateTimeField(auto_now_add=True)
    summary = models.TextField()
    refused = models.PositiveIntegerField("files refused")
    text = models.TextField()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Import of {self.created_at:%Y-%m-%d %H:%M}"


class Decision(models.Model):
    tour = models.CharField(max_length=3, choices=Tour.choices())
    decided_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    decided_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        abstract = True


class Answer(Term):
    OPEN = "open"
    MERGED = "merged"
    SEPARATE = "separate"


class IdentityQuestion(Decision):
    """Are these two source ids one person? Imports ask, and staff answer."""

    first = models.CharField(max_length=160)
    second = models.CharField(max_length=160)
    first_description = models.CharField("one", max_length=400)
    second_description = models.CharField("the other", max_length=400)
    reason = models.CharField(max_length=200)
    last_season = models.PositiveSmallIntegerField(null=True)
    answer = models.CharField(max_length=8, choices=Answer.choices(), default=Answer.OPEN.value)

    class Meta:
        constraints = [
            one_of("answer", Answer, name="identity_answer"),
            models.CheckConstraint(condition=~Q(first=F("second")), name="identity_two_ids"),
            models.UniqueConstraint(fields=["tour", "first", "second"], name="identity_asked_once"),
        ]

    def __str__(self) -> str:
        return f"{self.first} and {self.second}"


class Subject(Term):
    MATCH = "match"
    EVENT = "event"
    PLAYER = "player"


class Correction(Decision):
    """Values that take precedence over every source. Deleting it brings the source's back."""

    subject = models.CharField(max_length=6, choices=Subject.choices())
    season = models.PositiveSmallIntegerField(null=True)
    target = models.JSONField(help_text="How the subject is found among the sources' rows.")
    changes = models.JSONField(default=dict)
    description = models.CharField(max_length=400)
    note = models.CharField(max_length=400, blank=True)
    subject_id = models.BigIntegerField(null=True, help_text="The row that it last applied to.")
    applied = models.BooleanField(
        null=True, help_text="Unknown while it waits for a run. No if no file has its subject."
    )

    class Meta:
        constraints = [one_of("subject", Subject, name="correction_subject")]

    def __str__(self) -> str:
        return self.description

    @property
    def summary(self) -> str:
        return ", ".join(f"{name}: {value}" for name, value in self.changes.items())
