"""The model's state, kept in the database because workers share no disk. All of it is derived."""

from django.db import models

from predictability.models.fields import one_of
from predictability.tennis import Tour


class Checkpoint(models.Model):
    """What the backtest made of one season, so that it need not replay it."""

    tour = models.CharField(max_length=3, choices=Tour.choices())
    season = models.PositiveSmallIntegerField()
    basis = models.CharField(
        max_length=32, help_text="A digest of the model and of the revisions up to this season."
    )
    forecasts = models.BinaryField()
    state = models.BinaryField(
        null=True, help_text="All that the model knew at the season's end. Recent seasons only."
    )

    class Meta:
        constraints = [
            one_of("tour", Tour, name="checkpoint_tour"),
            models.UniqueConstraint(fields=["tour", "season"], name="checkpoint_once"),
        ]

    def __str__(self) -> str:
        return f"{self.tour.upper()} after {self.season}"


class RatingSet(models.Model):
    """What a tour's current ratings share: parameters, the layer, venues."""

    tour = models.CharField(max_length=3, choices=Tour.choices(), primary_key=True)
    format = models.CharField(max_length=32)
    digest = models.CharField(max_length=32)
    state = models.BinaryField()

    class Meta:
        constraints = [one_of("tour", Tour, name="rating_set_tour")]

    def __str__(self) -> str:
        return f"{self.tour.upper()} ratings"


class Rating(models.Model):
    """One player's current rating."""

    rating_set = models.ForeignKey(RatingSet, models.CASCADE, related_name="ratings")
    # The next recompute drops a rating whose player has gone, so it must not hold them back.
    player = models.OneToOneField(
        "Player", models.DO_NOTHING, db_constraint=False, primary_key=True, related_name="+"
    )
    state = models.BinaryField()

    def __str__(self) -> str:
        return f"Rating of player {self.player_id}"
