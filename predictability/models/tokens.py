import hashlib
import secrets

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


class ApiToken(models.Model):
    """A user's key to the API. Only its hash is kept, so no page or backup can give it away."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_token")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = "API token"
        verbose_name_plural = "API token"
        default_permissions = ()

    def __str__(self) -> str:
        return f"API token of {self.user}"

    @classmethod
    def issue(cls, user: User) -> str:
        """Returns the new secret. The user's earlier one stops working."""
        secret = secrets.token_hex(24)
        cls.objects.update_or_create(
            user=user, defaults={"digest": _digest(secret), "created_at": timezone.now()}
        )
        return secret

    @classmethod
    def holder(cls, secret: str) -> User | None:
        return User.objects.filter(api_token__digest=_digest(secret), is_active=True).first()
