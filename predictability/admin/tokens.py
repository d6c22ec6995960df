"""One page, on which an operator makes or revokes their own API token."""

from typing import Any, cast

from django.contrib import admin
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path

from predictability.admin.read_only import ReadOnlyAdmin
from predictability.models.tokens import ApiToken


@admin.register(ApiToken)
class ApiTokenAdmin(ReadOnlyAdmin):
    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.own_token)
        return [path("", view, name="predictability_apitoken_changelist")]

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("predictability.operate")

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # Asked when an account is deleted, which takes its token along.
        return request.user.has_perm("auth.delete_user")

    def own_token(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        user = cast(User, request.user)
        own = ApiToken.objects.filter(user=user)
        if "revoke" in request.POST:
            own.delete()
            self.message_user(request, "Your token is revoked.")
            return redirect(request.path)
        secret = ApiToken.issue(user) if "make" in request.POST else ""
        context = {"title": "Your API token", "secret": secret, "token": own.first()}
        return render(request, "admin/token.html", self.admin_site.each_context(request) | context)
