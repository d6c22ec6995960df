"""Pieces that several models declare alike."""

from django.db import models

from predictability.tennis import Term


def one_of(
    field: str, terms: type[Term], *, name: str, blank: bool = False
) -> models.BaseConstraint:
    allowed = terms.values() + ([""] if blank else [])
    return models.CheckConstraint(condition=models.Q(**{f"{field}__in": allowed}), name=name)
