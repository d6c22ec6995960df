"""Make a set of boards live, or go back to the set before. Each tour keeps those two."""

from collections.abc import Collection, Iterator, Mapping

from django.db import transaction

from predictability.errors import UserError
from predictability.models.ratings import RatingSet
from predictability.models.results import Board, Build, BuildBoard, Verdict
from predictability.models.version import SiteVersion
from predictability.wording import VERDICT_NAMES, counted


@transaction.atomic
def go_live(tour: str, boards: Collection[Board]) -> Build:
    builds = Build.objects.filter(tour=tour)
    # The boards that were live stay, both for going back and for requests still reading them.
    builds.filter(live=False).delete()
    builds.update(live=False)
    build = builds.create(tour=tour, live=True)
    BuildBoard.objects.bulk_create(
        BuildBoard(build=build, board=board, season=board.season) for board in boards
    )
    Board.objects.filter(tour=tour, builds=None).delete()
    return build


def previous_build(tour: str) -> Build | None:
    """What `go_back` would show. After going back there is none, so a second click is harmless."""
    builds = list(Build.objects.filter(tour=tour).order_by("pk"))
    return builds[0] if builds and not builds[0].live else None


@transaction.atomic
def go_back(tour: str) -> Build:
    live = list(Build.objects.select_for_update().filter(tour=tour, live=True))
    previous = previous_build(tour)
    if not live or previous is None:
        raise UserError(f"There are no earlier {tour.upper()} results to go back to.")
    Build.objects.filter(tour=tour).update(live=False)
    previous.live = True
    previous.save()
    # The ratings came from the rejected results, and a price published from them would be for ever.
    RatingSet.objects.filter(tour=tour).delete()
    SiteVersion.bump()
    return previous


def describe_changes(before: Mapping[int, Board], after: Mapping[int, Board]) -> Iterator[str]:
    """A line for each season that differs, then one for each verdict in it that flipped."""
    for season in sorted(before.keys() | after.keys()):
        old, new = before.get(season), after.get(season)
        if new is None:
            yield f"{old}: removed, as it has no counted matches."
        elif new != old:
            yield (
                f"{new}: {counted(new.covered, 'match', 'matches')} "
                f"({new.get_source_display().lower()}), {counted(new.ranked, 'verdict')}, "
                f"{new.flagged} flagged."
            )
            if old is not None:
                yield from _flips(old, new)


def _flips(old: Board, new: Board) -> Iterator[str]:
    was, now = (
        {
            (name, player): verdict
            for name, player, verdict in Verdict.objects.filter(board=board)
            .ranked()
            .values_list("player__name", "player_id", "verdict")
        }
        for board in (old, new)
    )
    for key in sorted(was.keys() | now.keys()):
        if was.get(key) != now.get(key):
            before, after = (VERDICT_NAMES[verdicts.get(key, "")] for verdicts in (was, now))
            yield f"  {key[0]}: {before} → {after}"
