"""Work out which source id each (id, name) in the files means, and distrust crossed pairs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl
from polars import col

from predictability.models.imports import ResultsFile
from predictability.pipeline.importing.ahead import ahead
from predictability.pipeline.importing.store_files import rows_of
from predictability.sources.names import name_key, resemble, share_a_word
from predictability.sources.providers import Provider
from predictability.sources.results import SIDES

NAME_ONLY = "name"
KIND_RANK = {kind: rank for rank, kind in enumerate([*Provider.values(), NAME_ONLY])}
MENTION = ["provider", "id", "name"]
OTHER_GENERATION = 2.5
"""Years between two estimates of a birth date that no rounding or slip explains."""

CROSSED = "a player's name and id belong to different people"
NAMELESS = "an id that no row gives a name for"


class Mention(NamedTuple):
    """One spelling of one id, over all of a provider's files. Days are ordinals."""

    provider: str
    id: str
    name: str
    events: int
    born: float | None
    country: str
    first_day: int
    last_day: int
    first_season: int
    last_season: int


@dataclass(eq=False, slots=True)
class Identity:
    """One id of one provider, or one name where files give no id."""

    ref: str
    kind: str
    """A provider, or NAME_ONLY."""
    mentions: list[Mention] = field(default_factory=list)
    """The most used first."""

    @property
    def lead(self) -> Mention:
        return self.mentions[0]

    @property
    def spellings(self) -> list[str]:
        return sorted({mention.name for mention in self.mentions if mention.name})

    @property
    def born(self) -> float | None:
        return next((mention.born for mention in self.mentions if mention.born), None)

    @property
    def country(self) -> str:
        known = [
            (mention.last_day, mention.country) for mention in self.mentions if mention.country
        ]
        return max(known)[1] if known else ""

    @property
    def first_season(self) -> int:
        return min(mention.first_season for mention in self.mentions)

    @property
    def last_season(self) -> int:
        return max(mention.last_season for mention in self.mentions)

    @property
    def precedence(self) -> tuple[int, int, str]:
        return KIND_RANK[self.kind], -sum(mention.events for mention in self.mentions), self.ref

    def describe(self) -> str:
        source = "no id" if self.kind == NAME_ONLY else self.ref.replace(":", " ", 1)
        born = f"born about {int(self.born)}" if self.born else ""
        seasons = "–".join(map(str, sorted({self.first_season, self.last_season})))
        facts = (source, self.country, born, f"played {seasons}")
        return f"{self.lead.name} ({', '.join(filter(None, facts))})"


@dataclass
class Credits:
    identities: dict[str, Identity]
    faults: dict[Mention, str]
    by_season: pl.DataFrame
    """Which mentions each season holds."""


def credit_rows(files: Sequence[ResultsFile]) -> Credits:
    summaries = pl.concat(summary.result() for _, summary in ahead(_summary, files, threads=2))
    mentions = summaries.group_by(MENTION).agg(
        col("events").sum(),
        col("born").median(),
        _latest_country("last_day").fill_null(""),
        col("first_day").min(),
        col("last_day").max(),
        first_season=col("season").min(),
        last_season=col("season").max(),
    )
    ordered = mentions.sort(col("name") == "", -col("events").cast(pl.Int64), *MENTION)
    identities: dict[str, Identity] = {}
    for mention in map(Mention._make, ordered.iter_rows()):
        kind = mention.provider if mention.id else NAME_ONLY
        ref = f"{kind}:{mention.id.upper() or name_key(mention.name)[:140]}"
        identities.setdefault(ref, Identity(ref, kind)).mentions.append(mention)
    faults = _remove_crossed(identities)
    return Credits(identities, faults, summaries.select("season", *MENTION).unique())


def _latest_country(by: str) -> pl.Expr:
    """The greatest of `day country` texts is the latest, with ties settled alphabetically."""
    stamped = pl.concat_str(col(by) + 1_000_000, "country")
    return pl.when(col("country") != "").then(stamped).max().str.tail(3).alias("country")


def _summary(file: ResultsFile) -> pl.DataFrame:
    fields = ("id", "name", "country", "age")
    rows = rows_of(file, ["season", "date", *(f"{side}_{f}" for side in SIDES for f in fields)])
    day = col("date").cast(pl.Int32) + 719_163
    people = pl.concat(
        rows.select("season", *(col(f"{side}_{f}").alias(f) for f in fields), day=day)
        for side in SIDES
    )
    return (
        people.unique()  # Once for each event, so that duplicate rows carry no weight.
        .group_by("season", "id", "name")
        .agg(
            _latest_country("day"),
            events=pl.len(),
            born=(col("day") / 365.2425 + 1 - col("age")).median(),
            first_day=col("day").min(),
            last_day=col("day").max(),
        )
        .with_columns(provider=pl.lit(file.provider))
    )


def _remove_crossed(identities: dict[str, Identity]) -> dict[Mention, str]:
    """Drop the mentions that pair an id with somebody else's name, and say why."""
    faults: dict[Mention, str] = {}
    uses: defaultdict[tuple[str, str], list[tuple[str, int]]] = defaultdict(list)
    for identity in list(identities.values()):
        if not identity.lead.name:
            faults |= dict.fromkeys(identities.pop(identity.ref).mentions, NAMELESS)
        for mention in identity.mentions:
            uses[identity.kind, name_key(mention.name)].append((identity.ref, mention.events))

    def is_used_more_elsewhere(identity: Identity, mention: Mention) -> bool:
        users = Counter[str]()
        for ref, events in uses[identity.kind, name_key(mention.name)]:
            users[ref] += events
        return any(n >= users[identity.ref] for ref, n in users.items() if ref != identity.ref)

    several = [i for i in identities.values() if len(i.mentions) > 1 and i.kind != NAME_ONLY]
    for identity in several:
        # The most used name owns the id, unless it is plainly borrowed from another id.
        lead = identity.lead
        for rival in identity.mentions[1:] if is_used_more_elsewhere(identity, lead) else []:
            as_likely = rival.events == lead.events or not resemble(rival.name, lead.name)
            if rival.name and as_likely and not is_used_more_elsewhere(identity, rival):
                identity.mentions.remove(rival)
                identity.mentions.insert(0, rival)
                break
    owned = {(identity.kind, name_key(identity.lead.name)) for identity in identities.values()}
    for identity in several:
        for mention in identity.mentions[1:]:
            key = name_key(mention.name)
            if key in ("", name_key(identity.lead.name)):
                continue
            if (identity.kind, key) in owned or not _is_respelling(identity.lead, mention):
                faults[mention] = CROSSED
                identity.mentions.remove(mention)
    return faults


def _is_respelling(owner: Mention, other: Mention) -> bool:
    if owner.born and other.born and abs(owner.born - other.born) > OTHER_GENERATION:
        return False
    # A new surname follows the old one in time. Two people's names would run side by side.
    renamed = other.first_day > owner.last_day or other.last_day < owner.first_day
    return resemble(owner.name, other.name) or (renamed and share_a_word(owner.name, other.name))
