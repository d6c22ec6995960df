from uuid import uuid4

from django.db import models


class SiteVersion(models.Model):
    """One row, whose token changes with anything that visitors can see. Caches are keyed on it."""

    token = models.CharField(max_length=32)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_site_version")]

    def __str__(self) -> str:
        return self.token

    @staticmethod
    def bump() -> None:
        SiteVersion.objects.bulk_create(
            [SiteVersion(id=1, token=uuid4().hex)],
            update_conflicts=True,
            update_fields=["token"],
            unique_fields=["id"],
        )
