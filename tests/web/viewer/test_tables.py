"""Play in the browser, through its API. The site runs in this process, so that its limits can be
made small, and the bots are real processes."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from fastapi.testclient import TestClient

from helpers import eventually, need, processes_in
from ryzykanci.rules import state as rules
from ryzykanci.rules.chance import Deal
from ryzykanci.rules.events import history_seen_by
from ryzykanci_referee.errors import Failed, HostFault
from ryzykanci_referee.executors.local import LocalExecutor
from ryzykanci_referee.host import usable_cores
from ryzykanci_referee.ladder.bots.builds import LadderBuilds
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.play.service import LadderService
from ryzykanci_referee.match.seat import BotSeat
from ryzykanci_referee.web.app import make_app
from ryzykanci_referee.web.play import bot_runner, open_tables, routes
from ryzykanci_referee.web.site import Site
from sites import PASSWORD, ok

TABLES = "/api/v1/tables"


def site_of(ladder):
    app = make_app(
        Site(
            ladder,
            LadderService(ladder, lambda: LocalExecutor(1, LadderBuilds(ladder)), 1, print),
            local=False,
        )
    )
    return TestClient(app, headers={"Origin": "http://testserver"})


@pytest.fixture
def client(club):
    with site_of(club.open()) as client:
        yield client
    assert processes_in(club.folder) == []


def other_than(client):
    return TestClient(client.app, headers=client.headers)


def sit(client, *opponents):
    return f"{TABLES}/{ok(client.post(TABLES, json={'opponents': opponents}))['id']}"


def settled(client, table):
    def look():
        sight = ok(client.get(table))
        return sight["status"] != "waiting" and sight

    return eventually(look, 300)


def move(client, table, sight):
    choice = {"turn": sight["turn"], "move": sight["prompt"]["options"][-1]["move"]}
    return client.post(f"{table}/moves", json=choice)


def play_on(client, table, until=lambda sight: False):
    while (sight := settled(client, table))["status"] == "choosing" and not until(sight):
        ok(move(client, table, sight))
    return sight


def moved(seat):
    return lambda sight: any(step["told"]["actor"] == seat for step in sight["steps"])


def test_a_visitor_plays_a_whole_game_which_is_not_stored_and_leaves_no_process(client, club):
    table = sit(client, "greedy", "Random", "greedy")
    assert client.get(f"{table}/story").status_code == 409
    assert client.get(table.replace(TABLES, "/play") + "/replay").status_code == 409
    play_on(client, table, moved(3))
    assert processes_in(club.folder)
    end = play_on(client, table)
    assert (end["status"], end["forfeits"]) == ("over", [])
    assert end["names"] == ["you", "greedy", "random", "greedy#2"]
    assert end["steps"][0]["told"]["lines"][0] == "Round 1: You start."
    assert ok(client.get(table, params={"since": 5}))["steps"] == end["steps"][5:]
    replay = ok(client.get(f"{table}/story"))
    assert replay["ending"] == end["ending"]
    assert {piece["note"] for piece in replay["pieces"] if "note" in piece} == {""}
    assert club.count("games") == 0
    eventually(lambda: not processes_in(club.folder))


@pytest.mark.parametrize("seats", [2, 3, 4, 5])
def test_games_that_differ_only_in_hidden_cards_send_the_same_bytes(client, monkeypatch, seats):
    """The test moves for the bots, alike in both games, until the person could tell them apart."""

    class Twin(Deal):
        def shuffle(self, state, cards):
            order = list(super().shuffle(state, cards))
            if state.round == 1:  # An opponent's card, and the deck's first and last.
                top = seats * (9 if seats == 2 else 6)
                order[1], order[top], order[-1] = order[top], order[-1], order[1]
            return order

    monkeypatch.setattr(bot_runner.BotRunner, "schedule", lambda self, table: None)
    monkeypatch.setattr(routes, "ADDRESS_RATE", "1000 per hour")
    compared = 0
    for seed in range(12):
        urls, rng = [], random.Random(seed)
        monkeypatch.setattr(open_tables.secrets, "randbits", lambda bits, seed=seed: seed)
        for chance in (Deal, Twin):
            monkeypatch.setattr(rules, "Deal", chance)
            urls.append(sit(client, *["random"] * (seats - 1)))
        tables = [client.app.state.tables._tables[url.rpartition("/")[2]] for url in urls]
        one, two = (table.game.state for table in tables)
        assert one.hands[1] != two.hands[1] or one.deck != two.deck
        while history_seen_by(0, one.events) == history_seen_by(0, two.events):
            assert client.get(urls[0]).content == client.get(urls[1]).content
            compared += 1
            if not (common := [move for move in one.legal_moves if move in two.legal_moves]):
                break
            chosen = rng.choice(common)
            for table in tables:
                if (state := table.game.state).seat == 0:
                    table.choose(table.sight.turn, state.legal_moves.index(chosen))
                else:
                    table.game.play(chosen, note=str(state.hands))
                    if state.seat == 0:
                        table.advance()
    assert compared > 80


def test_a_move_sent_many_times_at_once_is_made_once(client):
    table = sit(client, "random")
    sight, together = ok(client.get(table)), threading.Barrier(6)

    def send(_):
        together.wait()
        return move(client, table, sight).status_code

    with ThreadPoolExecutor(6) as threads:
        assert sorted(threads.map(send, range(6))) == [200, 409, 409, 409, 409, 409]
    later = settled(client, table)
    assert move(client, table, sight).status_code == 409
    for wrong in (-1, 999):
        refusal = client.post(f"{table}/moves", json={"turn": later["turn"], "move": wrong})
        assert (refusal.status_code, f"no move {wrong}" in refusal.text) == (422, True)
    assert ok(client.get(table)) == later
    assert [step["told"]["actor"] for step in later["steps"]].count(0) == 1


def test_a_table_is_its_own_players_alone_and_outlasts_signing_up(client):
    table, other = sit(client, "random"), other_than(client)
    sight, page = ok(client.get(table)), table.replace(TABLES, "/play")
    for _ in ("with no cookie", "with a cookie of their own"):
        for path in (table, f"{table}/story", page, f"{page}/replay"):
            assert other.get(path).status_code == 404
        assert move(other, table, sight).status_code == 404
        assert page not in other.get("/play").text
        sit(other, "random")
    ok(client.post("/api/v1/accounts", json={"nickname": "Ania", "password": PASSWORD}))
    assert ok(client.get(table)) == sight
    assert page in client.get("/play").text


def test_behind_the_login_a_stranger_cannot_play(club):
    club.set(private=True)
    with site_of(club.open()) as client:
        assert client.post(TABLES, json={"opponents": ["random"]}).status_code == 401


def test_wrong_opponents_are_refused_with_the_cause(client, club):
    club.sql("UPDATE versions SET benched = 'private cause' WHERE id = 1")
    for opponents, cause in [
        (["gredy"], "Did you mean greedy?"),
        (["random"], "random is benched. Pick another bot."),
        ([], "at least 1"),
        (["greedy"] * 5, "at most 4"),
    ]:
        refusal = client.post(TABLES, json={"opponents": opponents})
        assert (refusal.status_code, cause in refusal.text) == (422, True), refusal.text


def test_tables_are_bounded_for_each_and_in_all_and_idle_ones_are_cleared(client, monkeypatch):
    monkeypatch.setattr(open_tables, "MAX_TABLES", 4)
    own = [sit(client, "random") for _ in range(4)]
    assert [client.get(table).status_code for table in own] == [404, 200, 200, 200]
    sit(other_than(client), "random")
    refusal = other_than(client).post(TABLES, json={"opponents": ["random"]})
    assert refusal.status_code == 429 and "Every table is taken. Try again in" in refusal.text
    monkeypatch.setattr(open_tables, "FULL_IDLE_SECONDS", 0)
    sit(other_than(client), "random")
    assert [client.get(table).status_code for table in own] == [404, 404, 200, 200]
    monkeypatch.setattr(open_tables, "IDLE_SECONDS", 0)
    assert "an hour after its last move" in client.get(own[-1]).text


def test_a_finished_table_is_replaced_before_one_that_is_idle(client, monkeypatch):
    monkeypatch.setattr(open_tables, "FULL_IDLE_SECONDS", 0)
    own = [sit(client, "random") for _ in range(3)]
    client.app.state.tables._tables[own[2].rpartition("/")[2]].abandon("It is over.")
    sit(client, "random")
    assert [client.get(table).status_code for table in own] == [200, 200, 404]


def test_on_a_full_site_the_only_game_of_a_visitor_is_not_ended_unasked(client, monkeypatch):
    monkeypatch.setattr(open_tables, "MAX_TABLES", 2)
    own, others = sit(client, "random"), sit(other := other_than(client), "random")
    assert "End this one first" in client.get("/play").text
    for table, status in ("", 409), (others, 409), (own, 201):
        ok(client.get(own))
        asked = {"opponents": ["random"], "ends": table.rpartition("/")[2]}
        assert client.post(TABLES, json=asked).status_code == status
    assert (client.get(own).status_code, other.get(others).status_code) == (404, 200)


def test_a_class_at_one_address_can_all_play_and_a_flood_is_told_when_to_return(client):
    answers = [other_than(client).post(TABLES, json={"opponents": ["random"]}) for _ in range(121)]
    assert [answer.status_code for answer in answers] == [201] * 120 + [429]
    assert 0 < int(answers[-1].headers["Retry-After"]) <= 600
    ok(client.post("/api/v1/accounts", json={"nickname": "Ania", "password": PASSWORD}))
    sit(client, "random")


def test_bots_that_were_stopped_come_back_and_never_exceed_the_limit(client, club, monkeypatch):
    monkeypatch.setattr(bot_runner, "MAX_PROCESSES", 2)
    table = sit(client, "greedy", "random", "saboteur")
    play_on(client, table, moved(3))
    assert len({process.info["cwd"] for process in processes_in(club.folder)}) == 2
    monkeypatch.setattr(bot_runner, "MAX_PROCESSES", 3)
    with monkeypatch.context() as patch:
        patch.setattr(bot_runner, "PROCESS_IDLE_SECONDS", 0)
        eventually(lambda: not processes_in(club.folder))
    end = play_on(client, table)
    assert (end["status"], end["forfeits"]) == ("over", [])


def test_a_bots_fault_is_told_without_its_details_and_the_game_goes_on(client, club, tmp_path):
    flag = tmp_path / "break now"
    body = f"""
        def choose(self, view, moves):
            if os.path.exists({str(flag)!r}):
                raise ValueError("private words")
            return moves[0]
    """
    club.add("ania", club.bot("frail", body, "import os"))
    flag.touch()
    table = sit(client, "ania/frail")
    end = play_on(client, table)
    assert end["status"] == "over" and end["ending"]["winner"] == 0
    [told] = end["forfeits"]
    assert told.startswith("ania/frail failed with an error. It forfeits")
    assert "private words" not in client.get(table).text + client.get(f"{table}/story").text


def test_a_fault_of_the_host_costs_nobody_the_game(client, monkeypatch):
    def fail(seat):
        raise HostFault("/private/path")

    monkeypatch.setattr(bot_runner, "RETRY_SECONDS", 0)
    table = sit(client, "random")
    monkeypatch.setattr(bot_runner, "TRIES", 10**9)
    with monkeypatch.context() as patch:
        patch.setattr(BotSeat, "start", fail)
        while (sight := ok(client.get(table)))["trouble"] == "":
            if sight["status"] == "choosing":
                ok(move(client, table, sight))
        assert "Your game is safe" in sight["trouble"] and sight["status"] == "waiting"
    sight = settled(client, table)
    assert (sight["status"], sight["trouble"], sight["forfeits"]) == ("choosing", "", [])

    monkeypatch.setattr(bot_runner, "TRIES", 3)
    monkeypatch.setattr(BotSeat, "start", fail)
    end = play_on(client, sit(client, "random"))
    assert (end["status"], end["forfeits"]) == ("abandoned", [])
    assert "cannot run bots just now" in end["trouble"]


def test_a_bot_that_no_longer_builds_ends_the_table_without_its_log(client, monkeypatch):
    def fail(*_):
        raise Failed("private build log")

    monkeypatch.setattr(LadderBuilds, "build", fail)
    end = play_on(client, sit(client, "random"))
    assert end["status"] == "abandoned"
    assert (
        end["trouble"] == "One of these bots can no longer run here. Please pick other opponents."
    )


def test_in_the_sandbox_all_tables_share_one_core_and_wait_frozen(club):
    need("bwrap")
    need("a second core", usable_cores() > 1)
    before = set(psutil.Process().children(recursive=True))
    with site_of(Ladder(club.folder)) as client:
        for table in [sit(client, "random", "greedy") for _ in range(2)]:
            assert play_on(client, table, moved(2))["forfeits"] == []
        started = set(psutil.Process().children(recursive=True)) - before
        bots = [p for p in started if p.cmdline()[-1].endswith("_bot.py")]
        assert len(bots) == 4
        [cores] = {tuple(bot.cpu_affinity()) for bot in bots}
        assert len(cores) == 1
        eventually(lambda: sum(bot.status() == "stopped" for bot in bots) == 4)
    assert not any(p.is_running() and p.status() != "zombie" for p in started)
