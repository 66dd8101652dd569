"""`ryzykanci download`, from the recorded ladder of 0.1.0.

Żółw/noisy played games 1 to 4 as version 1, and 5 to 20 as version 2. Games 9 to 12 are practice,
and 13 to 20 are finals.
"""

import json
import threading
import zlib
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from helpers import ROOT, in_process
from ladders import Club
from ryzykanci import load_replay
from ryzykanci_referee.cli.commands.download import local, remote
from ryzykanci_referee.executors.local import LocalExecutor
from ryzykanci_referee.ladder.bots.builds import LadderBuilds
from ryzykanci_referee.ladder.play.service import LadderService
from ryzykanci_referee.replays.files import unpack
from ryzykanci_referee.web.app import make_app
from ryzykanci_referee.web.site import Site
from sites import PASSWORD, ok

BACKUP = ROOT / "tests/release/0.1.0/ladder.zip"


class Proxy(BaseHTTPRequestHandler):
    """In front of the site. `meddle(path, answer)` may give another status, headers and JSON."""

    def do_GET(self):
        self.server.paths.append(self.path)
        token = {key: value for key, value in self.headers.items() if key == "Authorization"}
        real = self.server.site.get(self.path, headers=token)
        answer = self.server.meddle(self.path, real.json())
        status, headers, body = answer or (real.status_code, {}, real.json())
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    """Every move has a note, and Ada is a member of the team Żółw."""
    club = Club.restored(tmp_path_factory.mktemp("download"), BACKUP)
    for game_id, packed in club.sql("SELECT id, replay FROM games"):
        replay = unpack(packed)
        for event in replay.events:
            if event.HasField("moved"):
                event.moved.note = "a note"
        packed = zlib.compress(replay.SerializeToString())
        club.sql("UPDATE games SET replay = :packed WHERE id = :id", packed=packed, id=game_id)
    ladder = club.open()
    service = LadderService(ladder, lambda: LocalExecutor(1, LadderBuilds(ladder)), 1, print)
    app, tokens = make_app(Site(ladder, service, local=False)), {}
    for nickname in ("Ada", "Bob"):
        client = TestClient(app, headers={"Origin": "http://testserver"})
        ok(client.post("/api/v1/accounts", json={"nickname": nickname, "password": PASSWORD}))
        tokens[nickname] = ok(client.post("/api/v1/tokens", json={}))["token"]
    club.sql("UPDATE accounts SET owner_id = 1 WHERE nickname = 'Ada'")
    with TestClient(app) as site, HTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        proxy.site, proxy.club, proxy.tokens = site, club, tokens
        threading.Thread(target=proxy.serve_forever, args=[0.01]).start()
        yield proxy
        proxy.shutdown()


@pytest.fixture
def download(contest, tmp_path, monkeypatch):
    """Runs the command as a user of the site, or with `user="shell"` on the ladder's folder."""
    contest.paths, contest.meddle = [], lambda path, answer: None
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(remote, "_PAGE_SIZE", 3)
    monkeypatch.setattr(local, "_PAGE_SIZE", 3)

    def run(*words, user="Ada", status=0):
        env = {
            "XDG_CONFIG_HOME": str(tmp_path),
            "RYZYKANCI_API_TOKEN": contest.tokens.get(user, ""),
        }
        server = ["--server", f"127.0.0.1:{contest.server_port}"]
        where = ["--ladder", contest.club.folder] if user == "shell" else server
        return in_process("download", "games", *where, *words, env=env, status=status)

    return run


def saved():
    return {int(path.name.split("-")[1]): path for path in sorted(Path("games").iterdir())}


def noted(path):
    return {decision.player for decision in load_replay(path).decisions() if decision.note}


def test_the_second_download_fetches_only_what_is_new(download, contest):
    first = download("--limit", 5).stdout
    assert "5 new games of Żółw/noisy" in first and "raise --limit" in first
    assert list(saved()) == [4, 5, 6, 7, 8]
    contest.paths.clear()
    second = json.loads(download("--json").stdout)
    assert (second["games"], second["new"], second["more"]) == (8, 3, False)
    assert second["files"] == [str(path) for path in reversed(saved().values())]
    fetched = [path for path in contest.paths if path.endswith("/replay")]
    assert fetched == [f"/api/v1/games/{number}/replay" for number in (3, 2, 1)]
    third = download().stdout
    assert "It had 8 already" in third and "ryzykanci review games --bot noisy" in third
    assert "follow the rules" in in_process("replay", saved()[1], "--verify").stdout


@pytest.mark.parametrize("user", ["Ada", "shell"])
def test_the_flags_choose_the_games(download, contest, user):
    def chosen(*words):
        files = json.loads(download(*words, "--json", user=user).stdout)["files"]
        return sorted(int(file.split("-")[1]) for file in files)

    assert chosen("--owner", "żółw", "--version", 1) == [1, 2, 3, 4]
    assert chosen("--bot", "noisy", "--kind", "practice") == [9, 10, 11, 12]
    assert chosen("--bot", "Żółw/noisy", "--kind", "finals", "--limit", 5) == [16, 17, 18, 19, 20]
    lost = "SELECT game_id FROM seats WHERE version_id = 3 AND game_id < 9 AND NOT won ORDER BY 1"
    assert [(n,) for n in chosen("--bot", "saboteur", "--lost")] == contest.club.sql(lost) != []
    assert chosen("--bot", "noisy", "--forfeited") == []


@pytest.mark.parametrize(
    ("user", "bot", "notes"),
    [
        ("Ada", "noisy", {"noisy"}),
        ("Ada", "Żółw/noisy", {"Żółw/noisy"}),
        ("Ada", "greedy", {"Żółw/noisy"}),
        ("Bob", "noisy", set()),
        ("a stranger", "noisy", set()),
        ("shell", "noisy", {"noisy"}),
    ],
)
def test_a_replay_has_only_the_notes_that_the_site_shows(download, user, bot, notes):
    download("--bot", bot, "--limit", 1, user=user)
    assert noted(saved()[8]) == notes and len(load_replay(saved()[8]).seats_of(bot)) == 1


def test_a_private_site_gives_a_stranger_nothing(download, contest):
    contest.club.set(private=True)
    try:
        assert "ryzykanci login" in download("--bot", "noisy", user="nobody", status=1).stderr
        assert not Path("games").exists()
        download("--limit", 1)
    finally:
        contest.club.set(private=False)


def test_bad_input_is_refused_by_name(download):
    for words, user, cause in [
        ([], "a stranger", "ryzykanci login"),
        ([], "Bob", "You have no bot"),
        ([], "shell", "Choose a bot with --bot: Żółw/noisy"),
        (["--bot", "nosy"], "Ada", "Did you mean noisy?"),
        (["--owner", "Zolw"], "shell", "Did you mean Żółw?"),
        (["--version", 3], "Ada", "no version 3. Its latest is 2"),
    ]:
        assert cause in download(*words, user=user, status=2).stderr
    assert "--server URL or --ladder DIR" in in_process("download", "games", status=2).stderr
    Path("games").touch()
    assert "games: File exists" in download(status=2).stderr


def test_a_rate_limit_is_waited_out_unless_it_is_long(download, contest):
    def limit(path, _):
        if contest.paths.count(path) == 1 or path.endswith("/5/replay"):
            return 429, {"Retry-After": "3600" if path.endswith("/5/replay") else "0"}, "Slow down"
        return None

    contest.meddle = limit
    said = download(status=1).stderr
    assert "asks for a pause" in said and "Try again later" in said and "Saved 3 of 8" in said
    assert list(saved()) == [6, 7, 8]


def test_ctrl_c_leaves_whole_files_and_the_next_run_gets_the_rest(download, monkeypatch):
    def interrupted(unfinished, path):
        if "000006" in path.name:
            raise KeyboardInterrupt
        return unfinished.rename(path)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", interrupted)
        assert "Saved 2 of 8" in download(status=130).stderr
    assert list(saved()) == [7, 8] and "6 new games" in download().stdout


def test_a_servers_text_chooses_no_path_and_stays_text(download, contest, tmp_path):
    def rename(path, answer):
        text = json.dumps(answer).replace("noisy", "../\\u001b[31m")
        return 200, {"Content-Disposition": "attachment; filename=../x.json"}, json.loads(text)

    contest.meddle = rename
    assert "\x1b" not in download("--limit", 1).stdout
    assert [path.relative_to(tmp_path) for path in tmp_path.rglob("*.json")] == [saved()[8]]


@pytest.mark.parametrize(
    ("route", "change"),
    [
        ("/games?", lambda page: page | {"items": [page["items"][0] | {"id": "../x"}]}),
        ("/games?", lambda page: page | {"next": 100}),
        ("/bots?", lambda page: []),
        ("/replay", lambda replay: replay | {"players": ["one"]}),
        ("/replay", lambda replay: "text"),
    ],
)
def test_a_wrong_answer_saves_nothing(download, contest, tmp_path, route, change):
    contest.meddle = lambda path, answer: (200, {}, change(answer)) if route in path else None
    assert "a contest site does not give" in download(status=1).stderr
    assert not list(tmp_path.rglob("*.json"))
