from django.core.management import call_command


def test_away_from_a_terminal_progress_comes_as_lines(tiny_site, capsys, monkeypatch):
    monkeypatch.setattr("rich.console.Console.is_terminal", False)
    call_command("recompute", "--full")
    lines = capsys.readouterr().err.splitlines()
    shares = [int(line.partition("%")[0]) for line in lines]
    assert 3 <= len(lines) <= 11
    assert shares == sorted(shares)
    assert lines[-1] == " 90% Going live"
