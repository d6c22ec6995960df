from django.conf import settings
from django.db import models
from django.db.models import Q

from predictability.models.fields import one_of
from predictability.tennis import Term


class Status(Term):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


class RunQuerySet(models.QuerySet["Run"]):
    def unfinished(self) -> "RunQuerySet":
        return self.filter(finished_at__isnull=True)


class Run(models.Model):
    """One piece of background work. This row, not the broker's message, says what is left to do."""

    kind = models.CharField(max_length=40)
    params = models.JSONField(default=dict, blank=True)
    title = models.CharField(max_length=200)
    key = models.CharField(max_length=64, help_text="Equal for runs that would do the same work.")
    status = models.CharField(max_length=7, choices=Status.choices(), default=Status.QUEUED.value)
    attempts = models.PositiveSmallIntegerField(default=0)
    requested_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)
    report = models.JSONField(default=list, blank=True, help_text="What changed, line by line.")
    error = models.TextField(blank=True)

    objects = RunQuerySet.as_manager()

    class Meta:
        permissions = [("operate", "Can recompute, import, sync, pin sources and go back")]
        constraints = [
            one_of("status", Status, name="run_status"),
            # A run that waits for its second attempt may stand beside a new one.
            models.UniqueConstraint(
                fields=["key"], condition=Q(status="queued", attempts=0), name="run_queued_once"
            ),
            models.CheckConstraint(
                condition=Q(status__in=["queued", "running"], finished_at__isnull=True)
                | Q(status__in=["done", "failed"], finished_at__isnull=False),
                name="run_finished_has_a_time",
            ),
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def seconds(self) -> float | None:
        if self.started_at and self.finished_at:
            return (self.finished_at - self.started_at).total_seconds()
        return None


class RunFile(models.Model):
    """An upload, kept in the database until its run ends, since workers share no disk."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="files")
    name = models.CharField(max_length=255)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.name
