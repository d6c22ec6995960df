"""Group source ids into people, and list the doubtful cases for staff.

Ids of different providers are joined on evidence: the same id, the same matches, or the same name
with the same age or country. A name alone joins nothing, except for rows that have no id at all.
Two ids of one provider are joined only by staff, or through another provider's id.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import combinations, product

from predictability.models.imports import Answer, IdentityQuestion, ResultsFile
from predictability.pipeline.importing.compare_matches import Pair, compare_matches, in_order
from predictability.pipeline.importing.credit_rows import NAME_ONLY, OTHER_GENERATION, Identity
from predictability.sources import names
from predictability.sources.names import CAREER_GAP, NameResolver, Person, name_key
from predictability.sources.providers import Provider

SAME_BIRTH = 0.3
"""Years. Sources round ages, and date events by different days."""
MOST_NAMESAKES = 12
"""Beyond this, a name is a label that many ids share, and says nothing."""


class Grade(IntEnum):
    """Why two providers' ids are one person, the surest first."""

    SAME_ID = 1
    SAME_NAME_AND_MATCH = 2
    SAME_NAME_AND_AGE = 3
    # The weaker grades never give a person a second id from one provider.
    LIKE_NAME_AND_SAME_MATCH = 4
    SAME_NAME_AND_COUNTRY = 5
    LONGER_NAME_AND_SAME_AGE = 6


@dataclass
class People:
    groups: list[list[Identity]]
    """Each person's ids, in order of precedence."""
    ambiguous: list[Identity]
    """Names without an id that several people bear."""
    doubts: dict[Pair, str]


class _Groups:
    def __init__(self, identities: Iterable[Identity]) -> None:
        self.of = {identity: [identity] for identity in identities}
        self.apart: defaultdict[Identity, set[Identity]] = defaultdict(set)

    def kinds(self, identity: Identity) -> set[str]:
        return {member.kind for member in self.of[identity]} - {NAME_ONLY}

    def is_open(self, one: Identity, other: Identity) -> bool:
        """Neither one person already, nor kept apart by staff."""
        ours, theirs = self.of[one], self.of[other]
        return ours is not theirs and all(self.apart[member].isdisjoint(theirs) for member in ours)

    def join(self, one: Identity, other: Identity) -> None:
        if self.of[one] is not self.of[other]:
            group = sorted(self.of[one] + self.of[other], key=lambda member: member.precedence)
            self.of.update(dict.fromkeys(group, group))

    def all(self) -> list[list[Identity]]:
        return [group for identity, group in self.of.items() if group[0] is identity]


def identify_players(
    identities: dict[str, Identity],
    files: Sequence[ResultsFile],
    answered: Iterable[IdentityQuestion],
) -> People:
    groups = _Groups(identities.values())
    for question in answered:
        one, other = identities.get(question.first), identities.get(question.second)
        if one and other and question.answer == Answer.MERGED:
            groups.join(one, other)
        elif one and other:
            groups.apart[one].add(other)
            groups.apart[other].add(one)

    with_ids = [identity for identity in identities.values() if identity.kind != NAME_ONLY]
    shared = compare_matches(files, identities)
    candidates = {*shared, *_candidates(with_ids)}
    bearers = Counter(name_key(identity.lead.name) for identity in with_ids)
    graded = [
        (grade, pair) for pair in candidates if (grade := _grade(*pair, shared[pair], bearers))
    ]
    graded.sort(key=lambda g: (g[0], -shared[g[1]], g[1][0].precedence, g[1][1].precedence))
    for grade, (one, other) in graded:
        clash = groups.kinds(one) & groups.kinds(other)
        if grade <= Grade.SAME_NAME_AND_AGE:
            clash -= {other.kind}
        if not clash and groups.is_open(one, other):
            groups.join(one, other)

    doubts = {pair: why for pair in candidates if (why := _doubt(*pair, shared[pair]))}
    ambiguous = _resolve_names(groups, doubts)
    asked: dict[frozenset[Identity], tuple[Pair, str]] = {}
    for pair in sorted(doubts, key=lambda pair: (pair[0].precedence, pair[1].precedence)):
        # Two people whom both providers tell apart are two, whatever one row says.
        distinct = len(groups.kinds(pair[0]) & groups.kinds(pair[1])) > 1
        if groups.is_open(*pair) and not distinct:
            asked.setdefault(frozenset(groups.of[i][0] for i in pair), (pair, doubts[pair]))
    people = [group for group in groups.all() if group[0] not in ambiguous]
    return People(people, list(ambiguous), dict(asked.values()))


def _candidates(identities: list[Identity]) -> Iterator[Pair]:
    """Pairs worth a look: the same name or id, or the same country, age and a word of the name."""
    several_providers = len({identity.kind for identity in identities}) > 1
    buckets = defaultdict(list)
    for identity in identities:
        keys: set[object] = {name_key(spelling) for spelling in identity.spellings}
        if several_providers:
            keys.add((identity.lead.id.upper(),))
            if (born := identity.born) and (country := identity.country):
                years = {int(born - SAME_BIRTH), int(born)}
                keys.update(product([country], years, names.name_words(identity.lead.name)))
        for key in keys:
            buckets[key].append(identity)
    for key, bucket in buckets.items():
        for one, other in combinations(bucket, 2) if len(bucket) <= MOST_NAMESAKES else ():
            if isinstance(key, str) or one.kind != other.kind:
                yield in_order(one, other)


def _age_gap(one: Identity, other: Identity) -> float | None:
    return abs(one.born - other.born) if one.born and other.born else None


def _same_name(one: Identity, other: Identity) -> bool:
    return not {*map(name_key, one.spellings)}.isdisjoint(map(name_key, other.spellings))


def _same_era(one: Identity, other: Identity) -> bool:
    gap = max(one.first_season - other.last_season, other.first_season - one.last_season)
    return gap <= CAREER_GAP


def _grade(
    one: Identity, other: Identity, shared_matches: int, bearers: Counter[str]
) -> Grade | None:
    if one.kind == other.kind:
        return None
    gap = _age_gap(one, other)
    same_age = gap is not None and gap <= SAME_BIRTH
    spellings = list(product(one.spellings, other.spellings))
    alike = any(names.resemble(*pair) for pair in spellings)
    same_name = _same_name(one, other)
    same_country = one.country == other.country != ""
    if one.lead.id.upper() == other.lead.id.upper():
        renamed = same_age and any(names.share_a_word(*pair) for pair in spellings)
        # Under a name that another id has too, this may be one sister with the other's id.
        borrowed = bearers[name_key(other.lead.name)] > 1
        if same_name or (other.kind != Provider.OTHER and (alike or renamed) and not borrowed):
            return Grade.SAME_ID
    if gap is not None and gap > OTHER_GENERATION:
        return None
    if same_name and shared_matches:
        return Grade.SAME_NAME_AND_MATCH
    if same_name and same_age:
        return Grade.SAME_NAME_AND_AGE
    if shared_matches and (
        alike or (same_age and any(names.share_a_word(*pair) for pair in spellings))
    ):
        return Grade.LIKE_NAME_AND_SAME_MATCH
    if same_name and same_country and _same_era(one, other):
        return Grade.SAME_NAME_AND_COUNTRY
    if same_age and same_country and any(names.contains(*pair) for pair in spellings):
        return Grade.LONGER_NAME_AND_SAME_AGE
    return None


def _doubt(one: Identity, other: Identity, shared_matches: int) -> str | None:
    gap = _age_gap(one, other)
    pair = one.lead.name, other.lead.name
    if shared_matches > 1 or (shared_matches and names.resemble(*pair)):
        return "Two sources credit them with the same match"
    if gap is not None and gap > OTHER_GENERATION:
        return None
    if _same_name(one, other) and len(names.name_words(one.lead.name)) > 1:
        if gap is not None:
            return "The same name, and about the same age"
        abroad = one.country and other.country and one.country != other.country
        if _same_era(one, other) and not (abroad and one.kind == other.kind):
            return "The same name, in the same era"
    elif (
        gap is not None
        and gap <= SAME_BIRTH
        and (names.spelled_alike(*pair) or names.contains(*pair))
    ):
        return "Similar names, with the same age and country"
    return None


def _resolve_names(groups: _Groups, doubts: dict[Pair, str]) -> set[Identity]:
    """Join each name that has no id to its only bearer. Returns those with several."""
    everyone = groups.all()
    unplaced = [group[0] for group in everyone if group[0].kind == NAME_ONLY]
    if not unplaced:
        return set()
    resolver = NameResolver(
        Person(
            place,
            tuple(spelling for member in group for spelling in member.spellings),
            first_season=min(member.first_season for member in group),
            last_season=max(member.last_season for member in group),
        )
        for place, group in enumerate(everyone)
        if group[0].kind != NAME_ONLY
    )
    ambiguous = set()
    for identity in unplaced:
        # A provider that has ids and leaves one out gets no help from the season.
        plain = all(mention.provider == Provider.OTHER for mention in identity.mentions)
        found = resolver.resolve(identity.lead.name, identity.last_season if plain else None)
        bearers = [
            everyone[place][0]
            for place in found.candidates
            if groups.is_open(identity, everyone[place][0])
            and (not plain or any(_same_era(identity, member) for member in everyone[place]))
        ]
        if len(bearers) > 1:
            ambiguous.add(identity)
            why = "Rows without an id bear a name that several players have"
            doubts.update({(bearer, identity): why for bearer in bearers[:MOST_NAMESAKES]})
        elif bearers and (_age_gap(identity, bearers[0]) or 0) <= OTHER_GENERATION:
            groups.join(identity, bearers[0])
    return ambiguous
