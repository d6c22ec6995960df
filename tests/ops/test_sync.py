from io import StringIO

import httpx
import pytest
from django.core.management import CommandError, call_command

from predictability.errors import UserError
from predictability.models.matches import Match
from predictability.models.results import Board
from predictability.models.sync import SyncState
from predictability.pipeline.sync import sync, sync_results
from predictability.sources import tennismylife
from tests.ops.results import with_winners_swapped
from tests.ops.source import LISTING

pytestmark = pytest.mark.django_db
FILE = "/data/2023.csv"


def stored():
    return sorted(Match.objects.values_list("event__name", "round", "winner__name", "loser__name"))


def half_of(content):
    return content[: content.index(b"\n", len(content) // 2) + 1]


def test_the_command_downloads_imports_and_recomputes_both_tours(source):
    output = StringIO()
    call_command("sync", stdout=output)
    assert "4 new or changed" in output.getvalue()
    assert {str(board) for board in Board.objects.live()} >= {"ATP 2023", "WTA 2023"}
    assert all(headers["User-Agent"].startswith("tennis-site/") for _, headers in source.requests)
    assert SyncState.current().succeeded_at


def test_only_what_changed_is_fetched_again(source):
    call_command("sync", stdout=StringIO())
    before = stored()
    assert len(source.downloaded()) == 4
    assert sync().lines() == ["The source lists 4 files: 0 new or changed."]
    assert source.downloaded() == []
    source.files["2023.csv"] = with_winners_swapped(source.files["2023.csv"])
    assert any(line.startswith("ATP 2023:") for line in sync().lines())
    assert source.downloaded() == ["2023.csv"]
    assert stored() != before


def test_a_sync_that_was_stopped_before_its_recompute_is_made_up_for(source):
    sync_results()
    assert not Board.objects.exists()
    sync()
    assert Board.objects.live().exists()


def test_the_fixtures_feed_is_polled_even_when_the_results_source_fails(source, settings):
    sync()
    settings.LIVETENNISAPI_KEY, settings.LIVETENNISAPI_URL = "test-key", f"{source.url}/feed"
    source.mishaps[LISTING] = [lambda h: h.reply(b"", status=403)]
    sync()
    assert any(path.startswith("/feed/fixtures") for path, _ in source.requests)


def test_backup_copies_and_other_files_are_never_fetched(source):
    header = source.files["2023.csv"].partition(b"\n")[0] + b"\n"
    wanted = ["2023_challenger.csv", "atp_quali/2023_atp_quali.csv", "wta_ongoing_tourneys.csv"]
    others = ["2023.csv.bak", "2023_backup.csv", "backup/2023.csv", "../2023.csv", "players.csv"]
    source.files = dict.fromkeys(wanted + others, header)
    sync()
    assert source.downloaded() == wanted


@pytest.mark.parametrize("ending", ["/", "/data", "/data/"])
def test_the_source_may_be_named_by_its_data_folder(source, settings, ending):
    settings.TENNIS_RESULTS_URL += ending
    assert not sync().refused


def test_a_404_for_a_new_season_is_normal_and_the_file_is_fetched_once_it_is_there(source):
    source.mishaps[FILE] = [lambda h: h.reply(b"", status=404)]
    report = sync()
    assert not report.refused
    assert "2023.csv is not at the source yet." in report.lines()
    source.downloaded()
    sync()
    assert source.downloaded() == ["2023.csv"]


def test_passing_failures_are_retried_after_growing_pauses(source, monkeypatch):
    pauses = []
    monkeypatch.setattr(tennismylife, "BACK_OFF_SECONDS", (1, 4))
    monkeypatch.setattr(tennismylife.time, "sleep", pauses.append)
    source.mishaps[FILE] = [
        lambda h: h.reply(b"", status=503),
        lambda h: h.reply(b"", status=429, headers={"Retry-After": 9}),
    ]
    assert not sync().refused
    assert pauses == [1, 9]


BAD_REPLIES = {
    "a web page": lambda h, good: h.reply(b"<!doctype html><h1>Oops</h1>" + b" " * len(good)),
    "2023.csv": lambda h, good: h.reply(b"Service unavailable\n" * len(good)),
    "broke off": lambda h, good: h.reply(half_of(good), headers={"Content-Length": len(good)}),
    "cut off": lambda h, good: h.reply(good[:-200], headers={}),
    "answered 500": lambda h, good: h.reply(good, status=500),
    "answered 403": lambda h, good: h.reply(good, status=403),
    "past the limit": lambda h, good: h.reply(b"", headers={"Content-Length": 10**10}),
    "timed out": lambda h, good: h.rfile.read(),  # Silent until the client hangs up.
}


@pytest.mark.parametrize("words", BAD_REPLIES)
def test_a_bad_download_never_replaces_good_data_and_is_tried_again(source, monkeypatch, words):
    sync_results()
    before, succeeded_at = stored(), SyncState.current().succeeded_at
    revised = source.files["2023.csv"] = with_winners_swapped(source.files["2023.csv"])
    source.mishaps[FILE] = [lambda handler: BAD_REPLIES[words](handler, revised)] * 3
    with monkeypatch.context() as patch:
        if words == "timed out":
            patch.setattr(tennismylife, "TIMEOUT", httpx.Timeout(20, read=0.3))
        assert words in sync_results().refused[0]
    assert (stored(), SyncState.current().succeeded_at) == (before, succeeded_at)
    source.mishaps.clear()
    assert not sync_results().refused
    assert stored() != before


def test_one_file_that_is_bad_at_the_source_is_named_but_does_not_make_the_rest_stale(source):
    source.files["2022_challenger.csv"] = b"No header here\n"
    assert "2022_challenger.csv" in sync().refused[0]
    assert SyncState.current().succeeded_at


def test_a_file_that_lost_much_of_its_content_is_refused(source):
    sync()
    before = stored()
    source.files["2023.csv"] = half_of(half_of(source.files["2023.csv"]))
    with pytest.raises(CommandError, match=r"2023\.csv"):
        call_command("sync", stdout=StringIO())
    assert stored() == before


def test_a_reply_that_runs_past_the_limit_is_dropped_without_announcing_its_size(
    source, monkeypatch
):
    monkeypatch.setattr(tennismylife, "MAX_FILE_BYTES", 500_000)
    source.mishaps[FILE] = [lambda h: h.reply(b"x" * 500_001, headers={})]
    assert "past the limit" in sync().refused[0]


@pytest.mark.parametrize("body", [b"[]", b"{}", b'{"files": [1]}', b'{"files": []}', b"\xff"])
def test_a_listing_that_is_not_one_is_named(source, body):
    source.mishaps[LISTING] = [lambda h: h.reply(body)]
    assert LISTING in sync().refused[0]
    assert SyncState.current().succeeded_at is None


def test_an_unreachable_source_fails_the_command_with_a_message(source, settings):
    settings.TENNIS_RESULTS_URL = "http://127.0.0.1:9"
    with pytest.raises(CommandError, match="unreachable"):
        call_command("sync", stdout=StringIO())


def test_the_demo_never_syncs(source, settings):
    settings.DEMO = True
    with pytest.raises(UserError, match="never syncs"):
        sync()
    assert source.requests == []
