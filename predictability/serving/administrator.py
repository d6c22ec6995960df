import secrets

from django.contrib.auth.models import User
from django.db.models import Q

from predictability.db.locks import exclusive

NAME = "admin"


def create_first_administrator() -> list[str]:
    """Returns the lines to show. They hold the password, which is stored only as a hash."""
    with exclusive("administrator"):
        if User.objects.filter(Q(is_superuser=True) | Q(username=NAME)).exists():
            return []
        password = secrets.token_urlsafe(15)
        User.objects.create_superuser(NAME, password=password)
    return [
        "An administrator was created for /admin/. The password is shown only this once.",
        f"  Username: {NAME}",
        f"  Password: {password}",
    ]
