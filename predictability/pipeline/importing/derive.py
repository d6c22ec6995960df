"""Make a tour's players, events and matches follow from its files and staff's decisions."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import polars as pl
from polars import col

from predictability.models.imports import Answer, Correction, IdentityQuestion, ResultsFile, Subject
from predictability.models.matches import Match, Season
from predictability.models.players import FormerSlug, Player, SourceId
from predictability.models.version import SiteVersion
from predictability.pipeline.importing import write_rows
from predictability.pipeline.importing.ahead import ahead
from predictability.pipeline.importing.choose_matches import (
    HARMLESS,
    Choice,
    choose_matches,
    layer_of,
)
from predictability.pipeline.importing.correct import correct
from predictability.pipeline.importing.credit_rows import MENTION, Credits, credit_rows
from predictability.pipeline.importing.identify_players import People, identify_players
from predictability.pipeline.importing.report import FileReport, Report
from predictability.pipeline.importing.save_players import save_players, save_questions
from predictability.pipeline.importing.save_season import SavedSeason, as_matches, save_season
from predictability.pipeline.importing.store_files import no_file
from predictability.progress import Progress
from predictability.tennis import Outcome

RULES = 2
"""Raise this when the same files would give other matches, so that all are derived again."""
NO_SCORE = "the score is missing, unreadable or in the loser's favour"
AMBIGUOUS = "no id, and several players have the name (see the identity questions in the admin)"


@dataclass
class _Inputs:
    """All that a season's matches depend on."""

    season: int
    files: list[ResultsFile]
    corrections: list[Correction]
    credited: pl.DataFrame

    @property
    def digest(self) -> str:
        parts = (
            RULES,
            [(file.pk, file.content_digest) for file in self.files],
            [(c.pk, c.decided_at, c.changes) for c in self.corrections],
            self.credited.hash_rows().sum(),
        )
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    def choose(
        self, players: Mapping[str, int]
    ) -> tuple[Choice, dict[Correction, int | str], pl.DataFrame]:
        """All the work that needs no database."""
        choice = choose_matches(self.season, self.files or [no_file()], self.credited)
        found = correct(choice, self.corrections, players)
        return choice, found, as_matches(choice)


def derive(
    tour: str, arrivals: Mapping[int, FileReport], report: Report, progress: Progress
) -> None:
    """Call this in a transaction. `arrivals` are the files just stored, by id."""
    progress(f"Identifying {tour.upper()} players", 0)
    files = sorted(ResultsFile.objects.filter(tour=tour), key=lambda f: (layer_of(f), f.slot))
    corrections = list(Correction.objects.filter(tour=tour).order_by("decided_at", "id"))
    answered = IdentityQuestion.objects.filter(tour=tour).exclude(answer=Answer.OPEN)
    credits = credit_rows(files or [no_file()])
    people = identify_players(credits.identities, files, answered)
    players = save_players(tour, people, [c for c in corrections if c.subject == Subject.PLAYER])
    if asked := save_questions(tour, people):
        report.notes.append(f"New {tour.upper()} identity questions in the admin: {asked:,}.")
    credited = _credited(credits, people, players.by_ref)

    stale = _stale_seasons(tour, files, corrections, credited, arrivals)
    changed = players.changed
    choices = ahead(lambda inputs: inputs.choose(players.by_ref), stale, threads=1)
    for done, (inputs, choosing) in enumerate(choices):
        progress(f"Saving {tour.upper()} {inputs.season}", 0.1 + 0.9 * done / len(stale))
        choice, found, matches = choosing.result()
        saved = save_season(tour, inputs.season, choice, matches, report)
        _record_corrections(inputs.corrections, found, saved)
        _account(choice, saved, arrivals)
        if saved.changed:
            changed = True
            Season.objects.touch(tour, inputs.season)
        Season.objects.filter(tour=tour, year=inputs.season).update(derived_from=inputs.digest)

    write_rows.delete_unused(Player, players.unused, owned=(SourceId, FormerSlug))
    if changed:
        report.changed_tours.append(tour)
        SiteVersion.bump()


def _credited(credits: Credits, people: People, by_ref: Mapping[str, int]) -> pl.DataFrame:
    """For each season's mentions, the player or else the fault."""
    faults = credits.faults | {m: AMBIGUOUS for i in people.ambiguous for m in i.mentions}
    rows: list[tuple[object, ...]] = [(*mention[:3], None, why) for mention, why in faults.items()]
    rows += [
        (*mention[:3], by_ref[identity.ref], None)
        for group in people.groups
        for identity in group
        for mention in identity.mentions
    ]
    schema = {**dict.fromkeys(MENTION, pl.String), "player": pl.Int64, "fault": pl.String}
    return credits.by_season.join(pl.DataFrame(rows, schema=schema, orient="row"), on=MENTION)


def _stale_seasons(
    tour: str,
    files: Sequence[ResultsFile],
    corrections: Sequence[Correction],
    credited: pl.DataFrame,
    arrivals: Collection[int],
) -> list[_Inputs]:
    derived = dict(Season.objects.filter(tour=tour).values_list("year", "derived_from"))
    seasons = {year for file in files for year in file.seasons}
    seasons |= {year for year, digest in derived.items() if digest}
    everything = (
        _Inputs(
            season,
            [file for file in files if season in file.seasons],
            [correction for correction in corrections if correction.season == season],
            credited.filter(season=season).drop("season"),
        )
        for season in sorted(seasons)
    )
    return [
        inputs
        for inputs in everything
        if inputs.digest != derived.get(inputs.season)
        or any(file.pk in arrivals for file in inputs.files)
    ]


def _record_corrections(
    corrections: Sequence[Correction], found: Mapping[Correction, int | str], saved: SavedSeason
) -> None:
    for correction in corrections:
        where, subject = found.get(correction), None
        if isinstance(where, str):
            subject = saved.event_ids.get(where)
        elif where is not None:
            telling = ("event_id", "round", "winner_id", "loser_id", "score")
            for fields in saved.fates.filter(row=where).select(telling).to_dicts():
                subject = Match.objects.filter(**fields).values_list("id", flat=True).first()
        Correction.objects.filter(pk=correction.pk).update(
            subject_id=subject, applied=where is not None
        )


def _account(choice: Choice, saved: SavedSeason, arrivals: Mapping[int, FileReport]) -> None:
    """Tell each new file what became of its rows."""
    listed = col("file").is_in(list(arrivals)) & ~col("carried")
    fates = saved.fates.select("file", "line", "carried", "fate", "outcome").filter(listed)
    for file, fate, count in fates.group_by("file", "fate").len().iter_rows():
        arrivals[file].counts[fate] += count
    for file, line, *_ in fates.filter(outcome=Outcome.UNKNOWN.value).iter_rows():
        arrivals[file].doubtful[NO_SCORE].append(line)
    for file, line, _, reason in pl.concat(choice.left_out).filter(listed).iter_rows():
        lines = arrivals[file].skipped if reason in HARMLESS else arrivals[file].set_aside
        lines[reason].append(line)
