"""Fixtures on their way into the record: names that wait for staff, and the feed's quota."""

from datetime import date

from django.db import models

from predictability.models.players import Player
from predictability.record.entries import EVENT_LENGTH, NAME_LENGTH, NOTE_LENGTH
from predictability.tennis import Tour


class FixtureNameQuerySet(models.QuerySet["FixtureName"]):
    def waiting(self) -> "FixtureNameQuerySet":
        return self.filter(player__isnull=True, newcomer=False)


class FixtureName(models.Model):
    """A name in a fixture or an imported prediction that fits no player, or several."""

    tour = models.CharField(max_length=3, choices=Tour.choices())
    name = models.CharField(max_length=NAME_LENGTH)
    scope = models.CharField(
        "holds for",
        max_length=EVENT_LENGTH + 5,
        blank=True,
        help_text="A name that fits several players is settled for one event at a time.",
    )
    player = models.ForeignKey(Player, models.SET_NULL, null=True, blank=True, related_name="+")
    newcomer = models.BooleanField(
        default=False, help_text="Has no results yet, and is priced as a newcomer."
    )

    objects = FixtureNameQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tour", "name", "scope"], name="fixture_name_once"),
        ]

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def scope_of(event: str, day: date) -> str:
        return f"{event} {day.year}"


class WaitingFixture(models.Model):
    """A fixture that is published once its names are settled, if that is before its start."""

    tour = models.CharField(max_length=3, choices=Tour.choices())
    fields = models.JSONField()
    reason = models.CharField(max_length=2 * NAME_LENGTH + NOTE_LENGTH)

    def __str__(self) -> str:
        return "{player1} v {player2}, {event}, {start}".format_map(self.fields)


class FeedRequest(models.Model):
    """A request to the fixtures feed. It is noted before it is sent, and kept for the quota."""

    sent_at = models.DateTimeField()
    resume_at = models.DateTimeField(null=True, help_text="When a refusal said to come back.")

    def __str__(self) -> str:
        return f"Request of {self.sent_at:%Y-%m-%d %H:%M:%S}"
