"""Files as people save them, and the command that imports them."""

import csv
import io
import zipfile
from datetime import date, timedelta
from itertools import combinations

import pytest
from django.core.management import CommandError, call_command
from openpyxl import Workbook

from predictability.models.imports import ImportReport, ResultsFile
from predictability.models.matches import Event, Match
from predictability.models.results import Verdict
from predictability.models.runs import Run
from predictability.pipeline.importing import derive
from predictability.pipeline.recompute import recompute
from predictability.sources import files, tables
from predictability.sources.results import read_results
from tests.importing.cast import CAST, IVO, LUCA, NOEL
from tests.importing.rows import draw, load, reasons, row, table

NAME = "atp_matches_2024.csv"
ROWS = [*draw(date="20240318"), row("João Muñoz", winner_id="7", date="20240318")]
CLEAN = table(ROWS)


def workbook(*sheets):
    book, stream = Workbook(write_only=True), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for cells in rows:
            sheet.append(cells)
    book.save(stream)
    return stream.getvalue()


def typed(name, value):
    if name == "tourney_date":
        return date.fromisoformat(value)
    return float(value) if value.replace(".", "").isdigit() else value


HEADER, BODY = CLEAN.split("\n", 1)
SHEET = [["Results"], [], list(ROWS[0]), *([typed(*cell) for cell in r.items()] for r in ROWS)]
SAVED = {
    "semicolons and decimal commas": table(ROWS, delimiter=";").replace(".", ","),
    "tabs": table(ROWS, delimiter="\t"),
    "quotes": table(ROWS, quoting=csv.QUOTE_ALL),
    "a byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "UTF-16": CLEAN.encode("utf-16"),
    "separate accents": CLEAN.replace("ñ", "n\u0303"),
    "headings as words": f"{HEADER.replace('_', ' ').title()}\n{BODY}",
    "lower-case codes": CLEAN.replace("Hard,A", "hard,a").replace("QF", "qf").replace("GER", "ger"),
    "spaces": CLEAN.replace(",", " , "),
    "day first": CLEAN.replace("20240318", "18/03/2024"),
    "month first": CLEAN.replace("20240318", "3/18/24"),
    "month names": CLEAN.replace("20240318", "18 Mar 2024"),
    "serial dates": CLEAN.replace("20240318", "45369"),
    "floats": table([{k: f"{v}.0" if v.isdigit() else v for k, v in r.items()} for r in ROWS]),
    "thousands": CLEAN.replace("1250", '"1,250"'),
    "a title and empty rows": f"Results, 2024\n\n{HEADER}\n,,,\n{BODY}\n\n",
    "a repeated header": f"{HEADER}\n{CLEAN}",
    "other columns": table([{"umpire": "x", **dict(reversed(r.items()))} for r in ROWS]),
    "a workbook": workbook([["Notes"]], SHEET),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_gives_the_same_rows(form):
    data = SAVED[form].encode() if isinstance(SAVED[form], str) else SAVED[form]
    saved, clean = read_results(NAME, data), read_results(NAME, CLEAN.encode())
    assert saved.rows.drop("line").to_dicts() == clean.rows.drop("line").to_dicts()
    assert (len(saved.rows), saved.set_aside) == (6, [])


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("炼亨弧锻炼亨弧锻", "utf-8"),
        ("Bufi 👨 ✅", "utf-8"),
        ("Søren Hélène", "cp1252"),
        ("Iñigo Røa Forlì", "cp1252"),
        ("Å. Lebœuf Jääskeläinen", "cp1252"),
        ("Иван Лесов", "utf-16"),
    ],
)
def test_names_keep_their_letters(name, encoding):
    data = f"date,event,winner,loser,score\n2024-03-04,Cup,{name},Bea Borg,6-1 6-1\n"
    assert read_results("atp.csv", data.encode(encoding)).rows["winner_name"].item() == name


def test_a_file_in_a_code_page_says_so_and_its_names_are_mended_by_saving_it_as_utf_8(db):
    text = table([row("Jiří Dvořák", winner_id="7")])
    assert "save it as UTF-8" in load(text.encode("cp1250"), NAME).lines()[0]
    assert "UTF-8" not in load(text, NAME).lines()[0]
    assert Match.objects.get().winner.name == "Jiří Dvořák"


def expanding_workbook():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(files.MAX_WORKBOOK_BYTES + 1))
    return stream.getvalue()


REFUSED = {
    "line 2: the date '03/04/2024' is ambiguous": lambda: CLEAN.replace("20240318", "03/04/2024"),
    "has data spliced into its header": lambda: CLEAN.replace("\n", "", 1),
    "has no column for: score": lambda: CLEAN.replace("score", "notes"),
    "has two columns headed 'score'": lambda: CLEAN.replace("best_of", "score"),
    "line 2: a quotation mark is never closed": lambda: CLEAN.replace("Harbour", '"Harbour', 1),
    "has a table on several sheets": lambda: workbook(SHEET, SHEET),
    "is damaged": lambda: workbook(SHEET)[:900],
    "past the limit of 64 MB": lambda: bytes(files.MAX_FILE_BYTES + 1),
    "past the limit of 128 MB unzipped": expanding_workbook,
    "past the limit of 1,000,000 rows": lambda: CLEAN + "\n" * files.MAX_ROWS,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_trusted_is_refused_by_name_with_the_cause(db, cause):
    (message,) = load(REFUSED[cause](), NAME).refused
    assert message.startswith(NAME)
    assert cause in message
    assert not ResultsFile.objects.exists()


def test_every_row_is_counted_and_bad_ones_are_given_by_line(db):
    good = table([row(), row(NOEL, "Two\nLines", loser_id="9")])
    bad = [row(tourney_date="soon"), row(round="Tuesday"), row(tourney_level="Z9"), row()]
    lines = table(bad).splitlines()
    report = load("\n".join([good, *lines[:4], lines[4] + ",extra", lines[4][:-20]]), NAME)
    assert reasons(report) == {
        tables.EMPTY_ROW: [5],
        tables.REPEATED_HEADER: [6],
        "no readable date": [7],
        "a round that is not understood": [8],
        "a level that is not understood": [9],
        tables.EXTRA_CELLS: [10],
        tables.CUT_SHORT: [11],
    }
    assert report.lines()[0] == f"{NAME}: 9 rows, 2 added, 2 skipped, 5 set aside"
    assert "  1 set aside, no readable date: line 7" in report.lines()


def test_the_report_names_the_rows_that_a_bad_score_keeps_from_counting(db):
    report = load([row(), row(round="SF", score="6-Apr"), row(round="F", score="4-6 4-6")])
    assert report.lines()[:2] == [
        f"{NAME}: 3 rows, 3 added",
        f"  2 stored but not counted, {derive.NO_SCORE}: lines 3-4",
    ]


def test_plain_results_with_only_the_essential_columns_lead_to_verdicts(db):
    lines = ["Date;Tournament;Winner;Loser;Score"]
    for number, (winner, loser) in enumerate(list(combinations(CAST, 2)) * 6):
        day = date(2023, 1, 9) + timedelta(days=7 * number)
        lines.append(f"{day:%d.%m.%Y};Club League;{winner};{loser};6:{number % 5} 6:4")
    assert not load("\n".join(lines), "club.csv", tour="wta").refused
    assert Match.objects.filter(counted=True, tour="wta").exclude(day=None).count() == 90
    recompute(["wta"])
    assert Verdict.objects.live().ranked().filter(board__season=2023).count() == 6


def test_plain_events_end_with_their_final_and_may_span_new_year(db):
    days = [("2023-12-30", "SF"), ("2024-01-02", "F"), ("2024-01-06", "SF")]
    lines = [f"{day},Cup,{round},{IVO},{LUCA},6-1 6-1" for day, round in days]
    load("\n".join(["date,event,round,winner,loser,score", *lines]), "atp club.csv")
    events = Event.objects.order_by("start")
    assert [(event.season, event.matches.count()) for event in events] == [(2024, 2), (2024, 1)]


def test_plain_results_join_the_players_and_matches_already_known(db):
    load(draw())
    lines = [
        "2024-03-10,Harbour Cup,Quist N.,Brandt I.,6-3 6-3",
        f"2024-08-05,Cup,{IVO},{LUCA},W/O",
    ]
    load("\n".join(["date,event,winner,loser,score", *lines]), "atp.csv")
    assert Match.objects.count() == 6
    assert Match.objects.get(outcome="walkover").winner.public_id == "100001"


def run(*arguments):
    out = io.StringIO()
    call_command("import_results", *arguments, stdout=out)
    return out.getvalue()


def test_one_bad_file_in_a_folder_is_named_and_the_rest_are_imported(db, tmp_path):
    (tmp_path / NAME).write_text(CLEAN, encoding="utf-8")
    (tmp_path / "atp_players.csv").write_text("player_id,name_first\n")
    (tmp_path / "pairs.csv").write_text("winner1_id,winner2_id,score\n")
    assert "Files: 1 read, 2 skipped, 0 refused." in run(tmp_path)
    assert Run.objects.get().params["tour"] == "atp"
    (tmp_path / "atp_matches_2023.csv").write_text("nothing useful")
    (tmp_path / "wta_matches_2024.csv").write_text(CLEAN, encoding="utf-8")
    with pytest.raises(CommandError, match=r"atp_matches_2023\.csv has no column"):
        run(tmp_path)
    assert Match.objects.count() == 12
    assert "6 rows, 6 unchanged (the same file as last time)" in ImportReport.objects.first().text


def test_a_tour_is_asked_for_only_where_the_name_does_not_tell(db, tmp_path):
    (tmp_path / "results.csv").write_text(CLEAN, encoding="utf-8")
    with pytest.raises(CommandError, match="--tour"):
        run(tmp_path)
    run(tmp_path, "--tour", "WTA")
    assert Match.objects.filter(tour="wta").count() == 6


def test_a_missing_path_is_named(db, tmp_path):
    with pytest.raises(CommandError, match=r"nowhere\.csv cannot be read"):
        run(tmp_path / "nowhere.csv")


def test_a_dry_run_reports_and_writes_nothing(db, tmp_path):
    (tmp_path / NAME).write_text(CLEAN, encoding="utf-8")
    assert "nothing was written. Matches: 6 added" in run(tmp_path, "--dry-run")
    assert not any(m.objects.exists() for m in (Match, Event, ResultsFile, ImportReport, Run))


def test_an_import_that_fails_midway_leaves_nothing_and_can_be_repeated(db, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(derive, "_account", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            load(ROWS)
    assert not Match.objects.exists()
    assert load(ROWS).files[0].counts == {"added": 6}
