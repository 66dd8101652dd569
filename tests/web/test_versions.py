"""An entrant's next version, and the forms around it, in Chromium."""

import os
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from helpers import eventually, ryzykanci
from ladders import Club, planned_and_played
from ryzykanci_referee.ladder.db.models import StoredGame
from ryzykanci_referee.ladder.results.storing import store_match
from ryzykanci_referee.replays.files import unpack
from sites import PASSWORD, Server, chromium, enter, ok, page_of, upload, verdict

expect.set_options(timeout=300_000)
API = "/api/v1"
CHOOSES = "def choose(self, view, moves): return moves[%d]"
"""Bots that choose at random would all have the same results on the same deals."""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    club = Club(tmp_path_factory.mktemp("versions"))
    club.set(seats=3)
    with Server(club) as server:
        server.organiser = server.admin()
        yield server


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def ada(server):
    """Her bot has two versions, and the second was uploaded under another name."""
    client, club = server.user("Ada"), server.club
    bot = enter(client, club.bot("mine", CHOOSES % 0, "print('I am 1')"))["bot_id"]
    second = club.bot("mine-v2", CHOOSES % -1, "print('I am 2')")
    assert verdict(client, ok(upload(client, second, replaces="mine")))["version"] == 2
    ids = [version["id"] for version in ok(client.get(f"{API}/bots/{bot}"))["versions"]]
    return SimpleNamespace(client=client, bot=bot, ids=ids, second=second)


def opened(browser, client, path):
    page = page_of(client, browser)
    page.goto(path)
    return page


def look(page, name):
    """It fits a phone. With SCREENSHOTS set, pictures go to that folder."""
    for width in (360, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}-{width}.png"), full_page=True)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name


def test_the_form_asks_which_bot_an_upload_is(server, browser):
    client = server.user("Ben")
    assert "takes its name from" in client.get("/my").text
    enter(client, server.club.bot("hoarder"))
    page = opened(browser, client, "/my")

    def send(name, choice=None):
        page.locator("input[type=file]").set_input_files(server.club.bot(name))
        if choice:
            page.get_by_label("Which bot is it?").select_option(label=choice)
        page.get_by_role("button", name="Upload").click()

    send("strategy")
    expect(page.get_by_role("status")).to_contain_text("hoarder version 2 plays from now on")
    page.goto(f"{server.url}/my")
    send("hoarder", "A new bot")
    expect(page.get_by_role("alert")).to_contain_text("is called hoarder, as one of your bots is")
    send("second", "A new bot")
    expect(page.get_by_role("status")).to_contain_text("It is a new bot")
    page.goto(f"{server.url}/my")
    choice = page.get_by_label("Which bot is it?")
    assert not choice.evaluate("field => field.checkValidity()")  # With two, it does not guess.
    choice.select_option(label="A new bot")
    assert choice.evaluate("field => field.checkValidity()")


def test_a_benched_version_is_said_to_be_and_the_way_back_works(server, browser, ada):
    bench = f"{API}/admin/versions/{ada.ids[1]}/bench"
    ok(server.organiser.put(bench, json={"reason": "It stalls"}))
    truth = "mine version 2 is benched by the organiser: It stalls."
    token = {"RYZYKANCI_API_TOKEN": ok(ada.client.post(f"{API}/tokens", json={}))["token"]}
    submit = ("submit", server.club.bot("next", "oops"), "--server", server.url)
    said = " ".join(ryzykanci(*submit, "--replaces", "mine", env=token, status=1).stdout.split())
    assert f"Still playing: nothing. {truth}" in said
    assert f"To go back to mine version 1, open {server.url}/my" in said

    rejected = ok(ada.client.get(f"{API}/submissions"))["items"][0]["id"]
    paths = {"bot": f"/bots/{ada.bot}", "my": "/my", "submission": f"/submissions/{rejected}"}
    page = opened(browser, ada.client, "/rules")
    for name, path in paths.items():
        page.goto(server.url + path)
        expect(page.locator(".notice.status")).to_contain_text(truth)
        look(page, f"benched-{name}")
    assert truth in server.organiser.get("/admin/bots").text
    assert "· plays" not in server.stranger().get(paths["bot"]).text
    page.get_by_role("button", name="Let mine version 1 play").click()
    expect(page.locator(".notice.status")).to_have_text("mine version 1 plays.")

    again = verdict(ada.client, ok(upload(ada.client, ada.second, replaces="mine")))
    assert again["status"] == "rejected" and "Still playing: mine version 1." in again["log"]
    active, second = f"/bots/{ada.bot}/active", {"version_id": ada.ids[1]}
    assert ada.client.put(API + active, json=second).status_code == 409
    assert server.organiser.put(f"{API}/admin{active}", json=second).status_code == 409
    assert "/active" not in ada.client.get(f"/bots/{ada.bot}?version=2").text
    ok(server.organiser.put(bench, json={"reason": None}))
    ok(ada.client.put(API + active, json=second))
    assert page.errors == []


def test_from_the_comparison_to_a_practice_and_a_review(server, browser, ada):
    comparison = f"{API}/versions/{ada.ids[1]}/comparison"
    assert ok(ada.client.get(comparison))["difference"] is None
    ladder = server.club.open()
    for version in ada.ids:
        match = planned_and_played(ladder, [version, 2], 8)
        with ladder.writing() as session:
            store_match(session, *match, False)
    found = ok(server.stranger().get(comparison))
    assert (found["verdict"], found["deals"], found["baseline"]) == ("undecided", 8, 1)
    assert ada.client.get(f"{API}/versions/{ada.ids[0]}/comparison").status_code == 404
    for baseline, why in ((2, "with itself"), (3, "has no version 3")):
        assert why in ada.client.get(f"{comparison}?baseline={baseline}").text

    page = opened(browser, ada.client, f"/bots/{ada.bot}")
    expect(page.locator("#comparison")).to_contain_text(found["evidence"])
    look(page, "comparison")
    page.get_by_role("button", name="Practise against version 1").click()
    expect(page.locator("#results")).to_contain_text("Wins of 12")
    names = page.locator("#results a").all_inner_texts()
    assert names == ["mine v2", "mine v1", "random v1"]
    page.get_by_text("The log of mine v1").click()
    expect(page.get_by_text("I am 1")).to_be_visible()
    look(page, "practice")
    game = page.locator(".games a").first.get_attribute("href")
    assert "Ada/mine v1" in ok(ada.client.get(f"{API}{game}/replay"))["players"]

    worst = ok(ada.client.get(f"{API}/versions/{ada.ids[1]}/losses"))["items"][0]
    page.goto(f"{server.url}/bots/{ada.bot}")
    page.get_by_role("button", name="Ask for it").first.click()
    expect(page).to_have_url(re.compile(f"/games/{worst['game_id']}#.*seat={worst['seat']}"))
    assert ok(ada.client.get(f"{API}/games/{worst['game_id']}/review"))["status"] != "failed"
    assert page.errors == []


def test_an_opponent_drops_no_yardstick_and_each_seat_has_its_own_result(server, browser, ada):
    page = opened(browser, ada.client, "/my")
    page.get_by_label("Opponent 2").select_option(str(ada.bot))
    page.get_by_role("button", name="Play, unrated").click()
    expect(page.locator("#results")).to_contain_text("Wins of 6")
    practice = ok(ada.client.get(f"{API}/practice"))["items"][0]
    assert practice["players"] == ["Ada/mine", "Ada/mine", "random"]
    with server.club.open().reading() as session:
        games = session.query(StoredGame).filter_by(match_id=practice["match_id"])
        replays = [unpack(game.replay) for game in games]
    for name, result in zip(["Ada/mine", "Ada/mine#2", "random"], practice["results"], strict=True):
        seats = [(replay.result, list(replay.players).index(name)) for replay in replays]
        assert result["mean_score"] == sum(r.seats[seat].score for r, seat in seats) / 6
        assert result["wins"] == sum(r.HasField("winner") and r.winner == s for r, s in seats)


def test_the_account_page_keeps_up_with_its_forms(server, browser):
    page = opened(browser, server.user("Cy"), "/account")
    page.get_by_label("The token’s name").fill("laptop")
    page.get_by_role("button", name="Make a token").click()
    expect(page.get_by_role("row")).to_contain_text("laptop")
    expect(page.locator("[data-shows=token]")).to_contain_text("ryz_")
    page.get_by_label("Current password").fill(PASSWORD)
    page.get_by_label("New password").fill("another horse")
    page.get_by_role("button", name="Change it").click()
    expect(page.get_by_role("status")).to_contain_text("Your API tokens still work")
    for label in ("Current password", "New password"):
        assert page.get_by_label(label).input_value() == ""
    look(page, "account")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_role("row")).to_have_count(0)


def sign_in_again(page, nickname):
    expect(page.get_by_role("alert")).to_contain_text("You are no longer signed in.")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sign in in a new tab").click()
    tab = opened.value
    tab.get_by_label("Nickname").fill(nickname)
    tab.get_by_label("Password").fill("not the password")
    tab.get_by_role("button", name="Sign in").click()
    expect(tab.get_by_role("alert")).to_contain_text("wrong")
    tab.get_by_label("Password").fill(PASSWORD)
    tab.get_by_role("button", name="Sign in").click()
    expect(tab.locator(".nickname")).to_have_text(nickname)
    tab.close()


def test_a_form_sent_after_the_session_ended_loses_nothing(server, browser, tmp_path):
    page = opened(browser, server.organiser, "/admin/settings")
    page.locator("[name=title]").fill("Winter cup")
    page.context.clear_cookies()
    page.locator("[name=title]").press("Enter")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    look(page, "signed-out")
    sign_in_again(page, "Organiser")
    page.locator("[name=title]").press("Enter")
    expect(page.locator(".brand")).to_have_text("Winter cup")

    (people := tmp_path / "class.csv").write_text("name\nGrace")
    page.goto(f"{server.url}/admin/import")
    page.context.clear_cookies()
    page.locator("input[type=file]").set_input_files(people)
    sign_in_again(page, "Organiser")
    page.get_by_role("button", name="go on").click()
    expect(confirm := page.get_by_role("button", name="Confirm the import")).to_be_visible()
    page.context.clear_cookies()
    confirm.click()
    sign_in_again(page, "Organiser")
    confirm.click()
    expect(page.get_by_role("link", name="Grace")).to_be_visible()

    page.goto(f"{server.url}/account")
    page.context.clear_cookies()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("link", name="Sign up")).to_be_visible()


def test_a_page_that_refreshes_itself_says_when_it_cannot(server, browser):
    client = server.user("Di")
    [[digest]] = server.club.sql("SELECT digest FROM versions WHERE id = 1")
    server.club.sql(
        "INSERT INTO submissions (owner_id, name, digest, received_at, dry_run, status, log) "
        "VALUES (:owner, 'late', :digest, '2026-01-01 00:00:00', false, 'waiting', '')",
        owner=client.me["owner_id"],
        digest=digest,
    )
    page = opened(browser, client, "/my")
    expect(page.locator("#lineup")).to_contain_text("waits for packages")
    page.context.clear_cookies()
    sign_in_again(page, "Di")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_the_guides(server, browser):
    page = opened(browser, server.organiser, "/start")
    assert f"ryzykanci check mybot --server {server.url}" in page.locator("#posix").inner_text()
    look(page, "start")
    page.get_by_role("link", name="read and print lines").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("A bot in any language")
    links = page.locator("article a").evaluate_all("all => all.map(a => a.getAttribute('href'))")
    assert "/rules" in links and "](" not in page.locator("article").inner_text()
    assert all(link == "/rules" or page.locator(link).count() for link in links)
    look(page, "lines")
    page.get_by_role("navigation", name="Site").get_by_role("link", name="Rules").click()
    expect(page).to_have_url(f"{server.url}/rules")
    assert page.errors == []


def test_a_session_cookie_is_secure_whenever_the_visitor_uses_https(server):
    def is_secure(**headers):
        client = server.stranger()
        client.headers = headers
        answer = client.post(f"{API}/session", json={"nickname": "Organiser", "password": PASSWORD})
        return "Secure" in answer.headers["set-cookie"]

    assert not is_secure() and is_secure(**{"X-Forwarded-Proto": "https"})
    server.club.set(url="https://bots.example.org")
    try:
        eventually(is_secure)  # As for the school's sign-in, which names no origin.
        assert not is_secure(Origin=server.url)  # The organiser, on the server itself.
    finally:
        server.club.set(url="")
