"""Bring the stored players, their ids and the identity queue into line with the files."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from predictability.db.bulk import insert_rows
from predictability.models.imports import Answer, Correction, IdentityQuestion
from predictability.models.players import FormerSlug, Player, SourceId
from predictability.pipeline.importing import write_rows
from predictability.pipeline.importing.credit_rows import KIND_RANK, Identity
from predictability.pipeline.importing.identify_players import People
from predictability.pipeline.importing.write_rows import claim_slug, is_slug_of, slug_for
from predictability.sources.names import name_key


class Row(NamedTuple):
    origin: str
    name: str
    slug: str
    public_id: str
    country: str
    first_season: int | None
    last_season: int | None
    merged_into_id: int | None = None


class SavedPlayers(NamedTuple):
    by_ref: dict[str, int]
    """The player of every id that was ever seen."""
    unused: list[int]
    """Players who are in no file any more."""
    changed: bool


def save_players(tour: str, people: People, corrections: Sequence[Correction]) -> SavedPlayers:
    players = Player.objects.filter(tour=tour)
    stored = {pk: Row(*fields) for pk, *fields in players.values_list("id", *Row._fields)}
    slugs = _Slugs(tour, stored)
    # Of namesakes who arrive together, the plain address goes to the one whom fans will look for.
    groups = sorted(people.groups, key=lambda group: group[0].precedence[1:])
    holders = _holders(groups, stored)
    corrected = {correction.target["player"]: correction for correction in corrections}
    wanted: dict[int, Row] = {}
    fresh = []
    for group in groups:
        pk, *absorbed = holders.get(group[0]) or [0]
        row = _describe(group, stored[pk].origin if pk else "")
        for correction in filter(None, (corrected.get(member.ref) for member in group)):
            row = row._replace(**correction.changes)
        row = row._replace(slug=slugs.claim(pk, row.name))
        if pk:
            wanted[pk] = row
            wanted |= {other: stored[other]._replace(merged_into_id=pk) for other in absorbed}
        else:
            fresh.append(row)

    unused = [pk for pk, row in stored.items() if pk not in wanted and row.origin]
    for pk in unused:
        heir = stored[pk].merged_into_id
        if heir is not None and heir in wanted:
            heir = wanted[heir].merged_into_id or heir
        wanted[pk] = stored[pk]._replace(first_season=None, last_season=None, merged_into_id=heir)
    changed = [(*row, pk) for pk, row in wanted.items() if row != stored[pk]]
    write_rows.update_rows(Player, Row._fields, changed)
    insert_rows(Player, ("tour", *Row._fields), ((tour, *row) for row in fresh))
    slugs.save()

    by_origin = dict(players.values_list("origin", "id"))
    heirs = {pk: row.merged_into_id for pk, row in wanted.items() if row.merged_into_id}
    by_identity = {
        member: (holders.get(group[0]) or [by_origin[group[0].ref]])[0]
        for group in groups
        for member in group
    }
    by_ref = _save_ids(tour, by_identity, heirs)
    for ref, correction in corrected.items():
        Correction.objects.filter(pk=correction.pk).update(
            subject_id=by_ref.get(ref), applied=ref in by_ref
        )
    return SavedPlayers(by_ref, [pk for pk in unused if pk not in heirs], bool(changed or fresh))


def _holders(groups: list[list[Identity]], stored: dict[int, Row]) -> dict[Identity, list[int]]:
    """The rows that each person has already, under their first id. The first row stands."""
    by_origin = {row.origin: pk for pk, row in stored.items() if row.origin}
    holders = {}
    for group in groups:
        rows = [by_origin.pop(member.ref) for member in group if member.ref in by_origin]
        holders[group[0]] = sorted(rows, key=lambda pk: stored[pk].merged_into_id is not None)
    # A revised file can give a player a new id. They keep their row, and so their address.
    vacated = defaultdict(list)
    for pk in by_origin.values():
        if stored[pk].merged_into_id is None:
            vacated[name_key(stored[pk].name)].append(pk)
    for lead, rows in holders.items() if vacated else ():
        if not rows and len(vacated.get(key := name_key(lead.lead.name), ())) == 1:
            rows += vacated.pop(key)
    return holders


def _describe(group: list[Identity], origin: str) -> Row:
    lead = group[0]
    mentions = [mention for member in group for mention in member.mentions]
    # The country is the latest season's, from the best source and its latest event.
    dated = [
        (m.last_season, -KIND_RANK[m.provider], m.last_day, m.country)
        for m in mentions
        if m.country
    ]
    return Row(
        origin=origin if any(member.ref == origin for member in group) else lead.ref,
        name=lead.lead.name,
        slug="",
        public_id=lead.lead.id or slug_for(lead.lead.name, "player"),
        country=max(dated)[-1] if dated else "",
        first_season=min(mention.first_season for mention in mentions),
        last_season=max(mention.last_season for mention in mentions),
    )


class _Slugs:
    """An address follows its player's name, and never passes to somebody else."""

    def __init__(self, tour: str, stored: dict[int, Row]) -> None:
        self.tour, self.stored = tour, stored
        self.former = dict(FormerSlug.objects.filter(tour=tour).values_list("slug", "player"))
        self.taken = {*self.former, *(row.slug for row in stored.values())}
        self.given_up: dict[str, int] = {}

    def claim(self, pk: int, name: str) -> str:
        held = self.stored.get(pk)
        if held and held.name == name:
            return held.slug
        base = slug_for(name, "player")
        if held:
            if is_slug_of(held.slug, base):
                return held.slug
            self.given_up[held.slug] = pk
            for slug, holder in self.former.items():
                if holder == pk and is_slug_of(slug, base):
                    return slug
        return claim_slug(base, self.taken)

    def save(self) -> None:
        new = [(self.tour, *pair) for pair in self.given_up.items() if pair[0] not in self.former]
        insert_rows(FormerSlug, ("tour", "slug", "player_id"), new)


def _save_ids(tour: str, players: dict[Identity, int], heirs: dict[int, int]) -> dict[str, int]:
    """Ids that left the files are kept, because corrections may name them."""
    rows = SourceId.objects.filter(tour=tour).values_list("ref", "player", "spellings", "id")
    stored = {ref: (player, spellings, pk) for ref, player, spellings, pk in rows}
    wanted = {ref: (heirs.get(player, player), text) for ref, (player, text, _) in stored.items()}
    wanted |= {i.ref: (player, "\n".join(i.spellings)) for i, player in players.items()}
    columns = ("player_id", "spellings")
    write_rows.update_rows(
        SourceId,
        columns,
        ((*wanted[ref], row[2]) for ref, row in stored.items() if wanted[ref] != row[:2]),
    )
    new = ((tour, ref, *row) for ref, row in wanted.items() if ref not in stored)
    insert_rows(SourceId, ("tour", "ref", *columns), new)
    return {ref: player for ref, (player, _) in wanted.items()}


def save_questions(tour: str, people: People) -> int:
    """Replace the open questions with today's, and return how many are new."""
    stored = {(q.first, q.second): q for q in IdentityQuestion.objects.filter(tour=tour)}
    new = 0
    for pair, reason in people.doubts.items():
        one, other = sorted(pair, key=lambda identity: identity.ref)
        fields = {
            "first_description": one.describe(),
            "second_description": other.describe(),
            "reason": reason,
            "last_season": max(one.last_season, other.last_season),
        }
        question = stored.pop((one.ref, other.ref), None)
        if question is None:
            new += 1
            IdentityQuestion.objects.create(tour=tour, first=one.ref, second=other.ref, **fields)
        elif any(getattr(question, name) != value for name, value in fields.items()):
            IdentityQuestion.objects.filter(pk=question.pk).update(**fields)
    settled = (question.pk for question in stored.values() if question.answer == Answer.OPEN)
    write_rows.delete_rows(IdentityQuestion, settled)
    return new
