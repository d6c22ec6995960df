"""Who may queue work through the API. Cookies count for nothing here, so there is no CSRF."""

from typing import Any

from django.contrib.auth.models import User
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from predictability.models.tokens import ApiToken


class TokenAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, None]:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() not in ("bearer", "token"):
            raise AuthenticationFailed("Send an operator's token as: Authorization: Bearer TOKEN")
        if user := ApiToken.holder(secret.strip()):
            return user, None
        raise AuthenticationFailed("This token is unknown, or has been replaced or revoked.")

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        description = "An operator makes one in the admin, under API token."
        return {"type": "http", "scheme": "bearer", "description": description}


class IsOperator(BasePermission):
    message = "Only operators may do this."

    def has_permission(self, request: Request, view: Any) -> bool:
        # The admin's own test, so that whoever is shut out of it is shut out here too.
        return request.user.is_staff and request.user.has_perm("predictability.operate")
