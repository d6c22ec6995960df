"""What a recompute produces. None of it changes once written, and all of it can be made again.

A build is a tour's set of boards. Builds share the boards of seasons that did not change.
"""

from django.db import models
from django.db.models import F, Q

from predictability.models.fields import one_of
from predictability.models.matches import Event
from predictability.models.players import Player
from predictability.stats.upsets import MIN_MATCHES
from predictability.tennis import Reading, Source, Surface, Tour


class BoardQuerySet(models.QuerySet["Board"]):
    def live(self) -> "BoardQuerySet":
        return self.filter(builds__live=True)


class Board(models.Model):
    """One tour's season, from one source."""

    tour = models.CharField(max_length=3, choices=Tour.choices())
    season = models.PositiveSmallIntegerField()
    source = models.CharField(max_length=9, choices=Source.choices())
    digest = models.CharField(max_length=64, help_text="Of everything that the board was made of.")
    created_at = models.DateTimeField(auto_now_add=True)
    data_through = models.DateField(help_text="The date of the season's latest counted match.")
    counted = models.PositiveIntegerField(help_text="The season's counted matches.")
    covered = models.PositiveIntegerField(help_text="Those that have a probability in the source.")
    coverage = models.FloatField(help_text="Their share.")
    imported = models.PositiveIntegerField(help_text="Covered by a forecaster's own history.")
    upsets = models.PositiveIntegerField()
    expected = models.FloatField()
    ranked = models.PositiveIntegerField(help_text="Players who have a verdict.")
    flagged = models.PositiveIntegerField(help_text="Wild cards and Straight sets.")
    outside_band = models.PositiveIntegerField(help_text="Ranked players who left their band.")
    flagged_by_chance = models.FloatField()

    objects = BoardQuerySet.as_manager()

    class Meta:
        constraints = [
            one_of("tour", Tour, name="board_tour"),
            one_of("source", Source, name="board_source"),
            models.CheckConstraint(condition=Q(covered__lte=F("counted")), name="board_coverage"),
        ]

    def __str__(self) -> str:
        return f"{self.tour.upper()} {self.season}"

    def get_absolute_url(self) -> str:
        return f"/{self.tour}/{self.season}/"


class Build(models.Model):
    tour = models.CharField(max_length=3, choices=Tour.choices())
    live = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    checked_at = models.DateTimeField(
        null=True, help_text="When the last recompute of every season read the matches."
    )
    boards = models.ManyToManyField(Board, through="BuildBoard", related_name="builds")

    class Meta:
        constraints = [
            one_of("tour", Tour, name="build_tour"),
            models.UniqueConstraint(fields=["tour"], condition=Q(live=True), name="one_live_build"),
        ]

    def __str__(self) -> str:
        return f"{self.tour.upper()} results of {self.created_at:%Y-%m-%d %H:%M}"


class BuildBoard(models.Model):
    build = models.ForeignKey(Build, models.CASCADE, db_index=False)
    board = models.ForeignKey(Board, models.PROTECT)
    season = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["build", "season"], name="one_source_per_season")
        ]

    def __str__(self) -> str:
        return f"{self.board} in {self.build}"


class Prediction(models.Model):
    """A counted match and its probability.

    It repeats the result, so that an import changes no page before the next recompute.
    """

    board = models.ForeignKey(Board, models.CASCADE, related_name="predictions", db_index=False)
    sequence = models.PositiveIntegerField(help_text="Order of play within the season.")
    match_id = models.BigIntegerField()
    event = models.ForeignKey(Event, models.PROTECT, related_name="predictions")
    date = models.DateField(help_text="The match's day where known, else its event's start.")
    round = models.CharField(max_length=4, blank=True)
    surface = models.CharField(max_length=6, choices=Surface.choices(), blank=True)
    score = models.CharField(max_length=60, blank=True)
    winner = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    loser = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    p_winner = models.FloatField(help_text="From the board's source.")
    p_elo = models.FloatField(help_text="From surface Elo, for comparison only.")
    p_rank = models.FloatField(help_text="From rankings alone, for comparison only.")
    model_version = models.CharField(max_length=80)

    class Meta:
        indexes = [
            models.Index(fields=["winner", "board"], name="prediction_by_winner"),
            models.Index(fields=["loser", "board"], name="prediction_by_loser"),
            models.Index(fields=["board", "p_winner"], name="prediction_by_surprise"),
            models.Index(fields=["board", "event", "p_winner"], name="prediction_by_event"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["board", "sequence"], name="prediction_sequence"),
            models.UniqueConstraint(fields=["board", "match_id"], name="prediction_once"),
            models.CheckConstraint(
                condition=Q(p_winner__gt=0, p_winner__lt=1), name="prediction_is_a_probability"
            ),
            models.CheckConstraint(condition=~Q(winner=F("loser")), name="prediction_two_players"),
        ]

    def __str__(self) -> str:
        return f"{self.winner} d. {self.loser}, {self.event} {self.round}"


class VerdictQuerySet(models.QuerySet["Verdict"]):
    def live(self) -> "VerdictQuerySet":
        return self.filter(board__builds__live=True)

    def ranked(self) -> "VerdictQuerySet":
        return self.filter(rank__isnull=False)


class Verdict(models.Model):
    """One player's season. With too few matches it has numbers, but no verdict and no rank."""

    board = models.ForeignKey(Board, models.CASCADE, related_name="verdicts", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="verdicts")
    rank = models.PositiveIntegerField(null=True, help_text="1 is the most predictable.")
    verdict = models.CharField(max_length=13, choices=Reading.choices(), blank=True)
    matches = models.PositiveIntegerField()
    upsets = models.PositiveIntegerField()
    upsets_scored = models.PositiveIntegerField()
    expected = models.FloatField()
    band_low = models.PositiveIntegerField()
    band_high = models.PositiveIntegerField()
    band_path = models.JSONField(help_text="The band after each match, as [low, high] pairs.")
    percentile = models.FloatField(help_text="P(X < upsets) + P(X = upsets) / 2.")
    chance_outside = models.FloatField(help_text="The probability of leaving the band by luck.")
    brier_delta = models.FloatField()
    brier_margin = models.FloatField(help_text="Half the width of its 90% interval.")
    cluster_month = models.DateField(null=True)
    cluster_upsets = models.PositiveIntegerField(null=True)
    elo_extra = models.FloatField(help_text="Extra upsets by surface Elo, on the same matches.")
    elo_brier_delta = models.FloatField()

    objects = VerdictQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["board", "player"], name="verdict_once"),
            models.UniqueConstraint(fields=["board", "rank"], name="verdict_rank"),
            models.CheckConstraint(
                condition=Q(upsets_scored__lte=F("upsets"), upsets__lte=F("matches"))
                & Q(band_low__lte=F("band_high")),
                name="verdict_counts",
            ),
            models.CheckConstraint(
                condition=Q(verdict="", rank__isnull=True, matches__lt=MIN_MATCHES)
                | Q(rank__isnull=False, matches__gte=MIN_MATCHES)
                & (
                    Q(verdict="on_serve")
                    | Q(verdict="wild_card", upsets__gt=F("band_high"), brier_delta__gt=0)
                    | Q(verdict="straight_sets", upsets__lt=F("band_low"), brier_delta__lt=0)
                ),
                name="verdict_follows_the_rules",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.player}, {self.board}"

    def get_absolute_url(self) -> str:
        return f"{self.board.get_absolute_url()}{self.player.slug}/"

    @property
    def extra(self) -> float:
        return self.upsets - self.expected

    @property
    def upsets_suffered(self) -> int:
        return self.upsets - self.upsets_scored

    @property
    def brier_low(self) -> float:
        return self.brier_delta - self.brier_margin

    @property
    def brier_high(self) -> float:
        return self.brier_delta + self.brier_margin

    @property
    def inside_band(self) -> bool:
        return self.band_low <= self.upsets <= self.band_high
