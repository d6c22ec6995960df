from uuid import uuid4

from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Now
from django.utils import timezone

from predictability.models.fields import one_of
from predictability.models.players import Player
from predictability.tennis import MAIN_DRAW, Level, Outcome, Source, Surface, Tour


class SeasonQuerySet(models.QuerySet["Season"]):
    def touch(self, tour: str, year: int) -> None:
        """Record that the season's matches changed."""
        self.update_or_create(
            tour=tour, year=year, defaults={"revision": uuid4(), "changed_at": timezone.now()}
        )


class Season(models.Model):
    tour = models.CharField(max_length=3, choices=Tour.choices())
    year = models.PositiveSmallIntegerField()
    revision = models.UUIDField(default=uuid4, editable=False)
    changed_at = models.DateTimeField(default=timezone.now, editable=False)
    pinned_source = models.CharField(
        max_length=9,
        choices=Source.choices(),
        blank=True,
        help_text="Leave empty to let the published record's coverage decide.",
    )
    # A digest of the files, identities and corrections behind the matches, to skip needless work.
    derived_from = models.CharField(max_length=64, editable=False, default="", db_default="")

    objects = SeasonQuerySet.as_manager()

    class Meta:
        constraints = [
            one_of("tour", Tour, name="season_tour"),
            one_of("pinned_source", Source, blank=True, name="season_pinned_source"),
            models.UniqueConstraint(fields=["tour", "year"], name="season_once"),
        ]

    def __str__(self) -> str:
        return f"{self.tour.upper()} {self.year}"


class Event(models.Model):
    tour = models.CharField(max_length=3, choices=Tour.choices())
    season = models.PositiveSmallIntegerField()
    key = models.CharField(max_length=140)
    public_id = models.CharField(max_length=140)
    name = models.CharField(max_length=140)
    slug = models.SlugField(max_length=160, db_index=False)
    start = models.DateField()
    level = models.CharField(max_length=10, choices=Level.choices())
    indoor = models.BooleanField(null=True)

    class Meta:
        constraints = [
            one_of("tour", Tour, name="event_tour"),
            one_of("level", Level, name="event_level"),
            models.UniqueConstraint(fields=["tour", "season", "key"], name="event_once"),
            models.UniqueConstraint(fields=["tour", "season", "slug"], name="event_slug"),
        ]

    def __str__(self) -> str:
        return f"{self.name} {self.season}"


class Match(models.Model):
    tour = models.CharField(max_length=3, choices=Tour.choices())
    season = models.PositiveSmallIntegerField()
    event = models.ForeignKey(Event, models.PROTECT, related_name="matches")
    round = models.CharField(max_length=4, blank=True)
    round_order = models.PositiveSmallIntegerField()
    day = models.DateField(null=True, blank=True)
    surface = models.CharField(max_length=6, choices=Surface.choices(), blank=True)
    best_of = models.PositiveSmallIntegerField()
    score = models.CharField(max_length=60, blank=True)
    outcome = models.CharField(max_length=9, choices=Outcome.choices())
    counted = models.BooleanField()
    winner = models.ForeignKey(Player, models.PROTECT, related_name="wins")
    loser = models.ForeignKey(Player, models.PROTECT, related_name="losses")
    winner_games = models.SmallIntegerField(null=True, blank=True)
    winner_serve_points = models.SmallIntegerField(null=True, blank=True)
    winner_serve_won = models.SmallIntegerField(null=True, blank=True)
    winner_rank = models.SmallIntegerField(null=True, blank=True)
    winner_rank_points = models.IntegerField(null=True, blank=True)
    winner_age = models.FloatField(null=True, blank=True)
    winner_entry = models.CharField(max_length=4, blank=True)
    winner_country = models.CharField(max_length=3, blank=True)
    loser_games = models.SmallIntegerField(null=True, blank=True)
    loser_serve_points = models.SmallIntegerField(null=True, blank=True)
    loser_serve_won = models.SmallIntegerField(null=True, blank=True)
    loser_rank = models.SmallIntegerField(null=True, blank=True)
    loser_rank_points = models.IntegerField(null=True, blank=True)
    loser_age = models.FloatField(null=True, blank=True)
    loser_entry = models.CharField(max_length=4, blank=True)
    loser_country = models.CharField(max_length=3, blank=True)
    first_seen = models.DateTimeField(
        db_default=Now(), editable=False, help_text="When a result was first stored for it."
    )

    class Meta:
        verbose_name_plural = "matches"
        indexes = [models.Index(fields=["tour", "season", "counted"], name="match_by_season")]
        constraints = [
            models.CheckConstraint(condition=~Q(winner=F("loser")), name="match_two_players"),
            models.CheckConstraint(
                condition=Q(counted=False)
                | Q(outcome=Outcome.COMPLETED.value, round_order__gte=MAIN_DRAW),
                name="match_counted_is_completed_main_draw",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.winner} d. {self.loser}, {self.event} {self.round}"
