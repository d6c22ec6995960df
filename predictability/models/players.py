from django.db import models

from predictability.models.fields import one_of
from predictability.tennis import Tour


class PlayerQuerySet(models.QuerySet["Player"]):
    def standing(self) -> "PlayerQuerySet":
        return self.filter(merged_into=None)

    def merges(self) -> dict[int, int]:
        """`Player.current` in bulk, by id, for the players who were merged away."""
        return dict(self.exclude(merged_into=None).values_list("pk", "merged_into"))

    def at_slug(self, tour: str, slug: str) -> "Player | None":
        """The player whom an address means now, after any merge or change of name."""
        holders = self.filter(tour=tour).select_related("merged_into")
        player = (
            holders.filter(slug=slug).first()
            or holders.filter(former_slugs__tour=tour, former_slugs__slug=slug).first()
        )
        return player and player.current


class Player(models.Model):
    tour = models.CharField(max_length=3, choices=Tour.choices())
    name = models.CharField(max_length=120)
    slug = models.SlugField(max_length=140, db_index=False)
    public_id = models.CharField(
        max_length=140, help_text="The id in exports: that of the source which takes precedence."
    )
    country = models.CharField(max_length=3, blank=True)
    first_season = models.PositiveSmallIntegerField(null=True, blank=True)
    last_season = models.PositiveSmallIntegerField(null=True, blank=True)
    # Always a standing player: merges never chain.
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="+")
    # The source id that this row was made for, so that undoing a merge revives the same row.
    origin = models.CharField(max_length=160, editable=False, default="", db_default="")

    objects = PlayerQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["tour", "public_id"], name="player_by_public_id")]
        constraints = [
            one_of("tour", Tour, name="player_tour"),
            models.UniqueConstraint(fields=["tour", "slug"], name="player_slug"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def current(self) -> "Player":
        """Who this is now. Links keep the old row, so that they go back if a merge is undone."""
        return self.merged_into or self


class SourceId(models.Model):
    """One of a player's ids. `ref` is `provider:id`, or `name:key` where files give no id."""

    tour = models.CharField(max_length=3, choices=Tour.choices())
    ref = models.CharField("source and id", max_length=160)
    player = models.ForeignKey(Player, models.CASCADE, related_name="source_ids")
    spellings = models.TextField(help_text="One on each line.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tour", "ref"], name="source_id_once")]

    def __str__(self) -> str:
        return self.ref


class FormerSlug(models.Model):
    """An address that a player had under an earlier name."""

    tour = models.CharField(max_length=3, choices=Tour.choices())
    slug = models.SlugField(max_length=140, db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="former_slugs")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tour", "slug"], name="former_slug_once")]

    def __str__(self) -> str:
        return self.slug
