from django.db import models

from predictability.models.fields import one_of
from predictability.tennis import Tour


class Player(models.Model):
    tour = models.CharField(max_length=3, choices=Tour.choices())
    name = models.CharField(max_length=120)
    slug = models.SlugField(max_length=140, db_index=False)
    public_id = models.CharField(
        max_length=140, help_text="The id in exports: that of the source which takes precedence."
    )
    country = models.CharField(max_length=3, blank=True)
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="+")

    class Meta:
        constraints = [
            one_of("tour", Tour, name="player_tour"),
            models.UniqueConstraint(fields=["tour", "slug"], name="player_slug"),
        ]

    def __str__(self) -> str:
        return self.name
