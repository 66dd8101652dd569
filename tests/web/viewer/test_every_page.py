"""Every page of a filled site: axe-core finds nothing serious, and nothing spills sideways.

The pages are the app's own routes, so a new one is checked too. If its path has a new parameter,
add a value to `ids`. SCREENSHOTS=folder saves a picture of each page.
"""

import os
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from courses import Course, rows_of
from helpers import ROOT, eventually
from ladders import Club
from ryzykanci.decoding import decode_replay
from ryzykanci_referee.ladder.db.models import Practice, Review, Status, Submission
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.ladder.play.reviews.queue import end_review
from ryzykanci_referee.ladder.views.games import visible_replay
from ryzykanci_referee.replays.files import read_replay
from ryzykanci_referee.review.game import find_mistakes, review_game
from ryzykanci_referee.review.summary import ReviewedFile, Summary
from ryzykanci_referee.review.wording import worded
from ryzykanci_referee.web.app import API, PAGE_ROUTERS
from ryzykanci_referee.web.standalone_review import standalone_review
from sites import Server, ok, page_of

OWNER, BOT, ADMIN, TEAM = "W" * 40, "M" * 60, "Ж" * 40, "Ш" * 40
LONG_LINE = "/".join(["a_folder_with_a_long_name"] * 8)
CLASS_LIST = f"""name,email,student_id,team
{"Ŵ" * 60},{"w" * 50}@example.org,{"0" * 30},{TEAM}
Katarzyna Wiśniewska-Kowalczyk,kwk@example.org,008,{TEAM}
"""
ABOUT = f"# Welcome\nBeat **greedy**, as `{LONG_LINE}` does.\n\n|A|B|\n|-|-|\n|{BOT}|{OWNER}|"
ROUTES = [
    route.path for router in PAGE_ROUTERS for route in router.routes if "GET" in route.methods
]
# As visitor, path and status. The owner opens the other routes, or the admin under /admin.
SPECIAL = {
    "/sign-in": ("stranger", "/sign-in", 200),
    "/sign-in/school": ("stranger", "/sign-in/school", 404),
    "/sign-in/school/done": ("stranger", "/sign-in/school/done", 404),
    "/sign-up": ("stranger", "/sign-up", 200),
    "/welcome": ("stranger", "/welcome?link={link}", 200),
    "/play/{table_id}/replay": ("owner", "/play/{finished_table}/replay", 200),
}
OTHER_STATES = {
    "front of a stranger": ("stranger", "/", 200),
    "bot of a stranger": ("stranger", "/bots/{bot_id}", 200),
    "bot of the admin": ("admin", "/bots/{bot_id}", 200),
    "game with no review": ("stranger", "/games/6#step=40&seat=1", 200),
    "end of a game": ("owner", "/games/6#step=999", 200),
    "rejected submission": ("owner", "/submissions/1", 200),
    "nothing submitted": ("admin", "/my", 200),
    "finished table": ("owner", "/play/{finished_table}", 200),
    "unknown opponent": ("stranger", f"/play?against={BOT}x", 200),
    "set-up 2": ("admin", "/admin/setup?step=2", 200),
    "set-up 3": ("admin", "/admin/setup?step=3", 200),
    "set-up 4": ("admin", "/admin/setup?step=4", 200),
    "forbidden": ("owner", "/admin", 403),
    "not found": ("stranger", "/nowhere", 404),
}
# Preloading would copy the styles into the page, which its security policy forbids.
AXE_OPTIONS = {"preload": False, "reporter": "no-passes", "selectors": False}
# A box that scrolls sideways hides its text as well as a page that does.
SPILLS = """() => [document.documentElement, ...document.querySelectorAll("pre, dialog[open]")]
    .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.tagName)"""


def long(case):
    return pytest.param(case, marks=pytest.mark.long)


def fill_the_ladder(club):
    """The recorded ladder has games, logs and finals, so nothing has to be played."""
    club.set(title=OWNER, move_ms=1000, reserve_ms=20_000)
    Course(club).enrol(CLASS_LIST)
    club.sql("UPDATE owners SET name = :a, key = :key WHERE id = 1", a=OWNER, key=OWNER.lower())
    club.sql("UPDATE accounts SET nickname = :a WHERE id = 1", a=OWNER)
    club.sql("UPDATE bots SET name = :a WHERE id = 4", a=BOT)
    club.sql("UPDATE submissions SET name = :a, log = :b || log", a=BOT, b=f"{LONG_LINE}\n")
    with club.open().writing() as session:
        rejected = session.get_one(Submission, 1)
        rejected.status, rejected.version_id = Status.REJECTED, None
        rejected.log += "\nRejected."
        played = {"versions": [5, 1, 2, 3], "deals": 1, "waiting": False, "match_id": 3}
        session.add(Practice(owner_id=1, asked_at=now(), **played))
        session.add(Review(game_id=5, asked_at=now()))
        replay = decode_replay(visible_replay(session, 5, None).replay())
        end_review(session, 5, review_game(replay, playouts=8).to_json().encode())


def open_table(client, *opponents):
    return ok(client.post(f"{API}/tables", json={"opponents": opponents}))["id"]


def finished_table(client):
    key = open_table(client, "random")

    def play_on():
        sight = ok(client.get(f"{API}/tables/{key}"))
        while sight["status"] == "choosing":
            choice = {"turn": sight["turn"], "move": 0}
            sight = ok(client.post(f"{API}/tables/{key}/moves", json=choice))
        return sight["status"] == "over"

    eventually(play_on, 300)
    return key


@pytest.fixture(scope="module")
def site(tmp_path_factory, browser):
    club = Club.restored(tmp_path_factory.mktemp("pages"), ROOT / "tests/release/0.1.0/ladder.zip")
    fill_the_ladder(club)
    with Server(club) as server:
        admin, owner = server.admin(ADMIN), server.stranger()
        ok(owner.post(f"{API}/session", json={"nickname": "Żółw", "password": "kept for good"}))
        ok(owner.post(f"{API}/tokens", json={"name": OWNER}))
        ok(admin.post(f"{API}/admin/invitations", json={}))
        ok(admin.patch(f"{API}/admin/settings", json={"values": {"about": ABOUT}}))
        links = rows_of(ok(admin.post(f"{API}/admin/sign-in-links"))["csv"])
        ids = {
            "bot_id": 4,
            "version_id": 5,
            "submission_id": 2,
            "practice_id": 1,
            "game_id": 5,
            "account_id": 2,
            "owner_id": 2,
            "link": links[0]["link"].partition("=")[2],
            "finished_table": finished_table(owner),
            "table_id": open_table(owner, BOT, "greedy", BOT, "random"),
        }
        open_table(owner, BOT)
        clients = {"stranger": server.stranger(), "owner": owner, "admin": admin}
        pages = {who: page_of(c, browser, reduced_motion="reduce") for who, c in clients.items()}
        yield SimpleNamespace(ids=ids, pages=pages)
        for page in pages.values():
            page.context.close()


@pytest.fixture(params=["360-light", *map(long, ("360-dark", "1280-light", "1280-dark"))])
def screen(request):
    return request.param


def visit(page, url, screen):
    width, scheme = screen.split("-")
    if "#" in url:  # Or else an address that differs only there is not loaded.
        page.goto("about:blank")
    page.set_viewport_size({"width": int(width), "height": 640 if width == "360" else 800})
    page.emulate_media(color_scheme=scheme)
    page.goto(url)
    if page.locator("[data-viewer], [data-play]").count():
        expect(page.locator(".rz-stage .rz-board")).to_be_visible()
    page.evaluate("document.querySelectorAll('details').forEach((more) => (more.open = true))")


def check(page, name, screen):
    if folder := os.environ.get("SCREENSHOTS"):
        name = re.sub(r"\W+", "-", name).strip("-") or "front"
        # In a window as tall as the page, the sticky parts cover nothing.
        size, height = page.viewport_size, page.evaluate("document.documentElement.scrollHeight")
        page.set_viewport_size(size | {"height": height})
        page.screenshot(path=Path(folder, f"{name}-{screen}.png"), full_page=True, caret="initial")
        page.set_viewport_size(size)
    violations = [
        f"{rule['id']}: {node['html'][:200]} {node['failureSummary']}"
        for rule in Axe().run(page, options=AXE_OPTIONS).response["violations"]
        for node in rule["nodes"]
        if node["impact"] in ("serious", "critical")
    ]
    problems = [*violations, *(f"{box} scrolls sideways" for box in page.evaluate(SPILLS))]
    assert not problems, "\n".join(problems)


@pytest.mark.parametrize("name", [*ROUTES, *map(long, OTHER_STATES)])
def test_a_page(site, name, screen, tmp_path):
    usual = ("admin" if name.startswith("/admin") else "owner", name, 200)
    who, path, status = (SPECIAL | OTHER_STATES).get(name, usual)
    page, url = site.pages[who], path.format(**site.ids)
    answer = page.request.get(url, max_redirects=0)
    assert answer.status == status
    if not answer.headers["content-type"].startswith("text/html"):
        return  # It is data or a file, such as /metrics.
    if "content-disposition" in answer.headers:
        (tmp_path / "saved.html").write_bytes(answer.body())
        url = (tmp_path / "saved.html").as_uri()
    page.errors.clear()
    visit(page, url, screen)
    check(page, name, screen)
    assert [error for error in page.errors if f"status of {status}" not in error] == []


def test_a_table_in_the_middle_of_a_choice_and_its_rules(site, screen):
    visit(page := site.pages["owner"], f"/play/{site.ids['table_id']}", screen)
    page.locator(".rz-hand .rz-open").first.click()
    check(page, "picked card", screen)
    page.get_by_role("button", name="Rules").click()
    check(page, "rules at the table", screen)


def test_the_preview_of_a_class_list(site, screen, tmp_path):
    (path := tmp_path / "class.csv").write_text(
        f"{CLASS_LIST}{BOT},new@example.org,9,{BOT[:40]}", "utf-8"
    )
    visit(page := site.pages["admin"], "/admin/import", screen)
    page.locator("input[type=file]").set_input_files(path)
    expect(page.get_by_role("region", name="New")).to_be_visible()
    check(page, "preview of a class list", screen)


@pytest.fixture(scope="module")
def review_of_two_games(tmp_path_factory):
    paths = sorted((ROOT / "tests/release/0.1.0/replays").glob("*.json"))
    games = []
    for path in paths:
        replay = read_replay(path)
        review = find_mistakes(replay, [0], playouts=8)
        games.append(ReviewedFile(path, replay.players, review, tuple(worded(review, replay))))
    file = tmp_path_factory.mktemp("review") / "review.html"
    file.write_text(standalone_review(Summary(games), 5), "utf-8")
    return file


@pytest.mark.long
def test_the_review_of_several_games(page, review_of_two_games, screen):
    visit(page, review_of_two_games.as_uri(), screen)
    check(page, "review of several games", screen)
