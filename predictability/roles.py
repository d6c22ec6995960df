"""The two groups of staff. Editors get the site's words, and Operators the rest of this app.

Neither gets accounts, groups or tokens. What is read-only for everyone, its admin page decides.
"""

from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission

from predictability.models.copy import Copy

EDITORS, OPERATORS = "Editors", "Operators"


def install_groups() -> None:
    app = apps.get_app_config("predictability")
    # Django's own receiver has not run yet: this app is listed first.
    create_permissions(app, verbosity=0)
    copy = [model for model in app.get_models() if issubclass(model, Copy)]
    words = [model._meta.model_name for model in copy]
    histories = [model.history.model._meta.model_name for model in copy]
    ours = Permission.objects.filter(content_type__app_label=app.label)
    for name, permissions in (
        (EDITORS, ours.filter(content_type__model__in=words)),
        (OPERATORS, ours.exclude(content_type__model__in=words + histories)),
    ):
        Group.objects.get_or_create(name=name)[0].permissions.add(*permissions)
