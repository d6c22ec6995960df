"""Signed-in staff, and the editor's form as a browser would send it."""

from django.conf import settings
from django.contrib.auth.models import Group, User
from django.test import Client


def staff(name, group):
    user = User.objects.create_user(name, is_staff=True)
    user.groups.add(Group.objects.get(name=group))
    client = Client()
    client.force_login(user)
    return client


def sign_in(page, client, live_server):
    name = settings.SESSION_COOKIE_NAME
    page.context.add_cookies(
        [{"name": name, "value": client.cookies[name].value, "url": live_server.url}]
    )


def change_url(item):
    return f"/admin/predictability/{item._meta.model_name}/{item.pk}/change/"


def shown_fields(response):
    form = response.context["adminform"].form
    return {field.name: "" if field.value() is None else field.value() for field in form}


def save(client, url, button="_publish", **changes):
    return client.post(url, {**shown_fields(client.get(url)), **changes, button: "1"})
