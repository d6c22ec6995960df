"""Made-up results between fictional players, in each provider's layout."""

import csv
import io
from datetime import date
from itertools import combinations

from predictability.models.matches import Match
from predictability.models.players import Player
from predictability.pipeline.import_results import import_results
from tests.importing.cast import CAST, IVO, LUCA, NOEL, OMAR, REMY, SAM

LATER = {"tourney_id": "2024-777", "tourney_name": "Lakeside", "date": "20240603"}


def row(winner=IVO, loser=LUCA, round="R32", score="6-4 6-3", live=False, **fields):
    day = str(fields.pop("date", "20240304"))
    made = {
        "tourney_id": f"{day[:4]}-{'301' if live else '0301'}",
        "tourney_name": "Harbour Open",
        "surface": "Hard",
        "tourney_level": "250" if live else "A",
        **({"indoor": "I"} if live else {}),
        "tourney_date": day,
        "match_num": "1",
    }
    when = date.fromisoformat(day)
    for side, name in (("winner", winner), ("loser", loser)):
        ids = CAST.get(fields.pop(f"{side}_as", name), ("", "", "", 2000))
        made |= {
            f"{side}_id": ids[live],
            f"{side}_name": name,
            f"{side}_ioc": ids[2],
            f"{side}_age": f"{when.year + when.timetuple().tm_yday / 365 - ids[3]:.1f}",
        }
    stats = {"w_svpt": "60", "w_1stWon": "30", "w_2ndWon": "12", "winner_rank_points": "1250"}
    return made | {"score": score, "best_of": "3", "round": round} | stats | fields


def live(*args, **fields):
    return row(*args, live=True, **fields)


def draw(make=row, **fields):
    return [
        make(IVO, REMY, "QF", "6-1 6-1", **fields),
        make(NOEL, SAM, "QF", "7-6(4) 6-2", **fields),
        make(IVO, LUCA, "SF", "6-4 3-6 6-2", **fields),
        make(NOEL, OMAR, "SF", "7-5 6-0", **fields),
        make(NOEL, IVO, "F", "6-3 6-3", **fields),
    ]


def group(make=row, **fields):
    pairs = enumerate(combinations(CAST, 2))
    return [make(*pair, "RR", f"6-{n % 5} 6-{n // 5}", **fields) for n, pair in pairs]


def table(rows, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0] if rows else live()), lineterminator="\n", **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def load(rows, name=None, **options):
    name = name or ("2024.csv" if "indoor" in rows[0] else "atp_matches_2024.csv")
    data = rows if isinstance(rows, str | bytes) else table(rows)
    return import_results([(name, data.encode() if isinstance(data, str) else data)], **options)


def results():
    return sorted(Match.objects.values_list("winner__name", "loser__name", "round", "score"))


def reasons(report):
    """The lines of every row that was left out, by reason."""
    return {k: sorted(v) for f in report.files for k, v in {**f.skipped, **f.set_aside}.items()}


def state():
    """Everything that an import decides, without the database's own ids."""
    own = ("id", "event", "winner", "loser", "first_seen")
    fields = [field.name for field in Match._meta.fields if field.name not in own]
    fields += [f"event__{f}" for f in ("key", "public_id", "name", "start", "level", "indoor")]
    fields += ["winner__public_id", "loser__public_id"]
    players = Player.objects.standing().values_list("tour", "public_id", "name", "slug", "country")
    return sorted(Match.objects.values_list(*fields), key=repr), sorted(players)
