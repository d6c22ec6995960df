"""The loops over history, compiled by numba.

Each takes a season's matches in order and goes batch by batch: every match of a batch is priced
before any of them is learned from.
"""

from collections.abc import Callable
from inspect import getmembers, isfunction
from typing import Any

from numba import njit
from numba.extending import register_jitable
from numpy import intp
from numpy.typing import NDArray

from predictability.forecast import context, elo, news, rating
from predictability.forecast.records import Floats, Records
from predictability.forecast.vintages import code_digest

# No step allocates, so reference counting is off.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def batch_end(matches: Records, first: int) -> int:
    end = first + 1
    while end < len(matches) and matches[end].batch == matches[first].batch:
        end += 1
    return end


register_jitable(**OPTIONS)(batch_end)
for module in (context, elo, news, rating):
    for _, step in getmembers(module, isfunction):
        if step.__module__ == module.__name__:
            register_jitable(forceinline=True, **OPTIONS)(step)


def compiled(loop: Callable[..., None]) -> Callable[..., None]:
    # numba would check only this file for changes, so the other files go into the cached name.
    loop.__qualname__ += f"_{code_digest()}"
    try:
        return njit(cache=True, nogil=True, **OPTIONS)(loop)  # type: ignore[no-any-return]
    except RuntimeError:  # Neither the installation nor the user's cache folder is writable.
        return njit(nogil=True, **OPTIONS)(loop)  # type: ignore[no-any-return]


@compiled
def survey(
    matches: Records, worlds: Records, careers: Records, venues: Records, ballots: Records
) -> None:
    world = worlds[0]
    first = 0
    while first < len(matches):
        end = batch_end(matches, first)
        for index in range(first, end):
            match = matches[index]
            venue = venues[match.venue]
            context.describe(match, world, venue)
            for side in (match.a, match.b):
                career, ballot = careers[side.slot], ballots[side.ballot]
                context.describe_side(match, side, career, world, venue, ballot)
        for index in range(first, end):
            match = matches[index]
            venue = venues[match.venue]
            context.remember(match, world, venue)
            for lost in range(2):
                side, other = (match.b, match.a) if lost else (match.a, match.b)
                career, ballot = careers[side.slot], ballots[side.ballot]
                context.remember_side(match, side, other, lost == 1, career, venue, ballot)
        first = end


@compiled
def replay(
    parameters: Records, matches: Records, ratings: Records, opinions: Records, loads: Floats,
    gain: Floats,
) -> None:  # fmt: skip
    p = parameters[0]
    first = 0
    while first < len(matches):
        end = batch_end(matches, first)
        for index in range(first, end):
            match = matches[index]
            a, b = ratings[match.a.slot], ratings[match.b.slot]
            rating.predict(p, match, a, b, opinions[index], loads, gain)
        for index in range(first, end):
            match = matches[index]
            if rating.teaches(match):
                rating.learn(p, match, ratings, opinions[index], loads, gain)
        for index in range(first, end):
            match = matches[index]
            if rating.teaches(match):
                news.meet(match, ratings[match.a.slot].rivals, match.b.slot)
                news.meet(match, ratings[match.b.slot].rivals, match.a.slot)
        first = end


@compiled
def tally(
    matches: Records, tallies: Records, slots: NDArray[intp], errors: Floats, before: Records
) -> None:
    """The last three have a row for each of a match's tallies, and a column for each match."""
    first = 0
    while first < len(matches):
        end = batch_end(matches, first)
        for row in range(len(slots)):
            for index in range(first, end):
                before[row, index] = tallies[slots[row, index]]
        for row in range(len(slots)):
            for index in range(first, end):
                each = tallies[slots[row, index]]
                each.total += errors[row, index]
                each.matches += 1
        first = end


@compiled
def replay_elo(matches: Records, ratings: Records, opinions: Records) -> None:
    first = 0
    while first < len(matches):
        end = batch_end(matches, first)
        for index in range(first, end):
            match = matches[index]
            elo.predict(match, ratings[match.a.slot], ratings[match.b.slot], opinions[index])
        for index in range(first, end):
            match = matches[index]
            elo.learn(match, ratings[match.a.slot], ratings[match.b.slot], opinions[index])
        first = end
