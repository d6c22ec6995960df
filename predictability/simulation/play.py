"""One match, point by point. Sides are numbered 0 and 1."""

from dataclasses import dataclass, field
from random import Random


@dataclass
class Contest:
    random: Random
    serve: tuple[float, float]
    """Each side's chance of winning a point on serve."""
    server: int = 0
    sets: list[tuple[int, int, int | None]] = field(default_factory=list)
    """Both sides' games, and the loser's points in a tie-break."""
    served: list[int] = field(default_factory=lambda: [0, 0])
    served_won: list[int] = field(default_factory=lambda: [0, 0])

    def play(self, sets_to_win: int) -> int:
        """Play until one side has won, and return it."""
        won = [0, 0]
        while max(won) < sets_to_win:
            won[self._set()] += 1
        return won.index(sets_to_win)

    def score(self, winner: int) -> str:
        return " ".join(
            f"{games[winner]}-{games[1 - winner]}" + ("" if tie_break is None else f"({tie_break})")
            for *games, tie_break in self.sets
        )

    def _set(self) -> int:
        games, tie_break = [0, 0], None
        while max(games) < 6 or (abs(games[0] - games[1]) < 2 and tie_break is None):
            if games == [6, 6]:
                points = self._tie_break()
                tie_break, winner = min(points), points.index(max(points))
            else:
                winner = self._game()
            games[winner] += 1
            self.server ^= 1
        self.sets.append((games[0], games[1], tie_break))
        return winner

    def _game(self) -> int:
        draw, chance, won, lost = self.random.random, self.serve[self.server], 0, 0
        while (won < 4 and lost < 4) or -2 < won - lost < 2:
            if draw() < chance:
                won += 1
            else:
                lost += 1
        self.served[self.server] += won + lost
        self.served_won[self.server] += won
        return self.server ^ (lost > won)

    def _tie_break(self) -> list[int]:
        points = [0, 0]
        while max(points) < 7 or abs(points[0] - points[1]) < 2:
            server = self.server ^ ((sum(points) + 1) // 2 % 2)
            held = self.random.random() < self.serve[server]
            self.served[server] += 1
            self.served_won[server] += held
            points[server ^ (not held)] += 1
        return points
