from django.conf import settings
from django.db import models


class SyncState(models.Model):
    """One row: whether the site contacts its sources by itself, and when that last worked."""

    enabled = models.BooleanField(default=True)
    chosen_by_staff = models.BooleanField(default=False)
    succeeded_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_sync_state")]

    def __str__(self) -> str:
        return "Sync is on" if self.is_on else "Sync is off"

    @classmethod
    def current(cls) -> "SyncState":
        return cls.objects.first() or cls(id=1)

    @classmethod
    def change(cls, **fields: object) -> None:
        cls.objects.update_or_create(id=1, defaults=fields)

    @property
    def is_on(self) -> bool:
        return self.enabled and not settings.DEMO


class SyncedFile(models.Model):
    """The version of a source's file that was last imported."""

    url = models.CharField(max_length=500, unique=True)
    version = models.CharField(max_length=200, help_text="Its size and time in the listing.")

    def __str__(self) -> str:
        return self.url
