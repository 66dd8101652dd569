"""Every route, as a stranger, as another user, as the owner and as an admin."""

import io
import re
import zipfile
from types import SimpleNamespace

import pytest

from helpers import eventually
from ladders import Club
from ryzykanci_referee.ladder.db.models import Review
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.web.app import API, API_ROUTERS, PAGE_ROUTERS
from ryzykanci_referee.web.wheel import WHEEL
from sites import PASSWORD, Server, enter, ok, upload

PRINTED, NOTED, RAISED, CODE, NAME = "pr1nted", "n0ted", "ra1sed", "c0mment", "Lovelace"
SECRETS = (PRINTED, NOTED, RAISED, CODE, NAME)
MARKUP = "<img src=x onerror=alert(1)>"
BOT = f"""
def choose(self, view, moves):  # {CODE}
    print("{PRINTED} {MARKUP}", flush=True)
    self.note("{NOTED} {MARKUP}")
    if view.round == 2 and FAIL.exists():
        raise ValueError("{RAISED} {MARKUP}")
    return moves[0]
"""

# The status for a stranger, another user, the owner and an admin. A page sends a stranger to the
# sign-in form instead of 401.
ALL = (200, 200, 200, 200)
USERS = (401, 200, 200, 200)
OWNER = (401, 403, 200, 200)
ADMIN = (401, 403, 403, 200)
GUEST = (404, 404, 200, 404)
READS = {
    "/": ALL,
    "/finals": ALL,
    "/bots/{bot_id}": ALL,
    "/games": ALL,
    "/games/{game_id}": ALL,
    "/games/{game_id}/story": ALL,
    "/games/{game_id}/offline": ALL,
    "/start": ALL,
    f"/start/{WHEEL}": ALL,
    "/rules": ALL,
    "/lines": ALL,
    "/server": ALL,
    "/api": ALL,
    "/sign-in": ALL,
    "/sign-in/school": (404, 404, 404, 404),
    "/sign-in/school/done": (404, 404, 404, 404),
    "/sign-up": ALL,
    "/welcome": (409, 409, 409, 409),
    "/welcome/nickname": USERS,
    "/my": USERS,
    "/account": USERS,
    "/submissions/{submission_id}": OWNER,
    "/practice/{practice_id}": OWNER,
    "/versions/{version_id}/logs": OWNER,
    "/admin": ADMIN,
    "/admin/setup": ADMIN,
    "/admin/settings": ADMIN,
    "/admin/people": ADMIN,
    "/admin/import": ADMIN,
    "/admin/accounts/{account_id}": ADMIN,
    "/admin/owners/{owner_id}": ADMIN,
    "/admin/bots": ADMIN,
    "/admin/finals": ADMIN,
    "/admin/grades": ADMIN,
    "/admin/record": ADMIN,
    "/play": ALL,
    "/play/{table_id}": GUEST,
    "/play/{table_id}/replay": (404, 404, 409, 404),
    "/healthz": ALL,
    "/metrics": ALL,
    "/api/v1/contest": ALL,
    "/api/v1/check-settings": ALL,
    "/api/v1/standings": ALL,
    "/api/v1/finals": ALL,
    "/api/v1/finals/standings": ALL,
    "/api/v1/finals/runs": ALL,
    "/api/v1/kits/{language}": ALL,
    "/api/v1/bots": ALL,
    "/api/v1/bots/{bot_id}": ALL,
    "/api/v1/versions/{version_id}/comparison": ALL,
    "/api/v1/versions/{version_id}/losses": ALL,
    "/api/v1/versions/{version_id}/statistics": ALL,
    "/api/v1/versions/{version_id}/opponents": ALL,
    "/api/v1/versions/{version_id}/ratings": ALL,
    "/api/v1/versions/{version_id}/logs": OWNER,
    "/api/v1/versions/{version_id}/source": OWNER,
    "/api/v1/games": ALL,
    "/api/v1/games/{game_id}": ALL,
    "/api/v1/games/{game_id}/replay": ALL,
    "/api/v1/games/{game_id}/review": ALL,
    "/api/v1/submissions": USERS,
    "/api/v1/submissions/{submission_id}": OWNER,
    "/api/v1/practice": USERS,
    "/api/v1/practice/{practice_id}": OWNER,
    "/api/v1/tables/{table_id}": GUEST,
    "/api/v1/tables/{table_id}/story": (404, 404, 409, 404),
    "/api/v1/me": USERS,
    "/api/v1/me/lineup": USERS,
    "/api/v1/tokens": USERS,
    "/api/v1/admin/finals/estimate": ADMIN,
    "/api/v1/admin/grades": ADMIN,
    "/api/v1/admin/grades/people.csv": ADMIN,
    "/api/v1/admin/grades/people.xlsx": ADMIN,
    "/api/v1/admin/downloads/{part}.zip": ADMIN,
    "/api/v1/admin/settings": ADMIN,
    "/api/v1/admin/actions": ADMIN,
    "/api/v1/admin/shared-code": ADMIN,
    "/api/v1/admin/accounts": ADMIN,
    "/api/v1/admin/invitations": ADMIN,
    "/api/v1/admin/package-requests": ADMIN,
}
# In this order, with a body that is valid, so that only who is asking decides.
WRITES = {
    "PUT /bots/{bot_id}/active": (
        (401, 403, 200, 403),
        lambda ids: {"version_id": ids["version_id"]},
    ),
    "POST /practice": (
        (401, 403, 201, 403),
        lambda ids: {"version_id": ids["version_id"], "deals": 1},
    ),
    "POST /games/{game_id}/review": ((401, 201, 200, 200), None),
    "POST /submissions": ((401, 201, 201, 201), b"raise SystemExit"),
    "DELETE /submissions/{submission_id}": ((401, 403, 409, 403), None),
    "POST /admin/package-requests/{submission_id}/approval": ((401, 403, 403, 409), None),
    "POST /admin/package-requests/{submission_id}/refusal": ((401, 403, 403, 409), {}),
    "POST /tables/{table_id}/moves": ((404, 404, 409, 404), {"turn": 999, "move": 0}),
    "POST /tables": ((201, 201, 201, 201), {"opponents": ["random"]}),
    "POST /tokens": ((401, 201, 201, 201), {}),
    "DELETE /tokens/{token_id}": ((401, 404, 204, 404), None),
    "PUT /me/nickname": ((401, 200, 409, 409), {"nickname": "Bob"}),
    "PUT /me/password": (USERS, {"password": PASSWORD, "new_password": PASSWORD}),
    "PUT /admin/versions/{version_id}/bench": (ADMIN, {"reason": None}),
    "PUT /admin/freeze": (ADMIN, {"frozen": False}),
    "PUT /admin/owners/{owner_id}/extension": (ADMIN, {"until": ""}),
    "POST /admin/finals": ((401, 403, 403, 202), {"games_each": 1}),
    "DELETE /admin/finals": ((401, 403, 403, 204), None),
    "PATCH /admin/finals/runs/{run_id}": ((401, 403, 403, 404), {"trial": True}),
    "PUT /admin/publication": ((401, 403, 403, 404), {"run_id": 99}),
    "DELETE /admin/publication": ((401, 403, 403, 409), None),
    "PATCH /admin/settings": (ADMIN, {"values": {"title": "Ours"}}),
    "PUT /admin/bots/{bot_id}/disqualification": (ADMIN, {"reason": None}),
    "PUT /admin/bots/{bot_id}/active": (ADMIN, lambda ids: {"version_id": ids["version_id"]}),
    "PATCH /admin/owners/{owner_id}": ((401, 403, 403, 422), {"values": {"name": "No team"}}),
    "DELETE /admin/owners/{owner_id}": ((401, 403, 403, 409), None),
    "POST /admin/class-list/import": (ADMIN, {"file": "bmFtZQpHcmFjZQ=="}),
    "POST /admin/sign-in-links": ((401, 403, 403, 201), None),
    "PATCH /admin/accounts/{account_id}/details": (ADMIN, {"values": {"team": "Owls"}}),
    "POST /admin/accounts/{account_id}/take-out": (ADMIN, {}),
    "DELETE /admin/accounts/{account_id}/deletion-request": ((401, 403, 403, 409), None),
    "PATCH /admin/accounts/{account_id}": (ADMIN, {"blocked": False}),
    "POST /admin/accounts/{account_id}/link": ((401, 403, 403, 201), None),
    "DELETE /admin/accounts/{account_id}": ((401, 403, 403, 204), None),
    "POST /admin/invitations": ((401, 403, 403, 201), {}),
    "DELETE /admin/invitations/{invitation_id}": ((401, 403, 403, 204), None),
    "POST /admin/class-list": (ADMIN, b"name\nGrace"),
    "POST /me/deletion": ((401, 403, 403, 403), {"password": "not the password"}),
    "POST /accounts": ((409, 409, 409, 409), {"nickname": "bob", "password": PASSWORD}),
    "POST /session": ((401, 401, 401, 401), {"nickname": "Bob", "password": "not the password"}),
    "POST /session/link": ((409, 409, 409, 409), {"link": "guessed", "password": PASSWORD}),
    "DELETE /session": ((401, 204, 204, 204), None),
}


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    club = Club(tmp_path_factory.mktemp("routes"))
    with Server(club) as server:
        admin, other, owner = server.admin(), server.user("Bob"), server.user(MARKUP)
        fail = club.parent / "fail"
        top = f"import pathlib; FAIL = pathlib.Path({str(fail)!r})"
        enter(owner, club.bot("<i>bot"))
        submission = enter(owner, club.bot("<i>bot", BOT, top))
        fail.touch()
        [_, version] = ok(owner.get(f"{API}/bots/{submission['bot_id']}"))["versions"]
        asked = {"version_id": version["id"], "against": [1], "deals": 1}
        practice = ok(owner.post(f"{API}/practice", json=asked))["id"]
        match = eventually(lambda: ok(owner.get(f"{API}/practice/{practice}"))["match_id"], 300)
        ok(admin.post(f"{API}/admin/class-list", content=f"name\nAda {NAME}"))
        ids = {
            "bot_id": submission["bot_id"],
            "version_id": version["id"],
            "submission_id": submission["id"],
            "practice_id": practice,
            "game_id": ok(owner.get(f"{API}/games?match_id={match}"))["items"][0]["id"],
            "owner_id": owner.me["owner_id"],
            "account_id": ok(admin.get(f"{API}/admin/accounts?search={NAME}"))["items"][0]["id"],
            "token_id": ok(owner.post(f"{API}/tokens", json={"name": MARKUP}))["id"],
            "invitation_id": ok(admin.post(f"{API}/admin/invitations", json={}))["id"],
            "table_id": ok(owner.post(f"{API}/tables", json={"opponents": ["random"]}))["id"],
            "language": "python",
            "part": "sources",
            "run_id": 99,
        }
        with club.open().writing() as session:  # A real review would take several seconds.
            session.add(Review(game_id=ids["game_id"], asked_at=now(), waiting=False, failed=True))
        visitors = (server.stranger(), other, owner, admin)
        yield SimpleNamespace(server=server, club=club, ids=ids, visitors=visitors)


def readable(response):
    if not response.content.startswith(b"PK"):
        return response.text
    with zipfile.ZipFile(io.BytesIO(response.content)) as files:
        return "".join(files.read(name).decode(errors="replace") for name in files.namelist())


def status(response):
    to_sign_in = response.headers.get("location", "").startswith("/sign-in?next=")
    return 401 if to_sign_in else response.status_code


def write(client, route, ids, **options):
    (method, path), body = route.split(), WRITES[route][1]
    body = body(ids) if callable(body) else body
    options |= {"content": body} if isinstance(body, bytes) else {"json": body}
    return client.request(method, f"{API}{path.format(**ids)}?filename=a.py", **options)


def test_every_route_has_its_expectation():
    routes = {
        f"{method} {prefix}{route.path}"
        for prefix, routers in ((API, API_ROUTERS), ("", PAGE_ROUTERS))
        for router in routers
        for route in router.routes
        for method in route.methods
    }
    stated = {f"GET {path}" for path in READS} | {r.replace(" ", f" {API}") for r in WRITES}
    assert routes == stated


@pytest.mark.parametrize("path", READS)
def test_who_may_read(contest, path):
    # The admin and the owner go first, so that what they are shown would be in any cache.
    answers = [visitor.get(path.format(**contest.ids)) for visitor in contest.visitors[::-1]][::-1]
    assert tuple(map(status, answers)) == READS[path]
    for answer in answers[:2]:
        assert not [secret for secret in SECRETS if secret in readable(answer)]
    for answer in answers:
        assert "default-src 'self'" in answer.headers["content-security-policy"]
        assert "no-store" in answer.headers["cache-control"]
        if answer.headers.get("content-type", "").startswith("text/html"):
            assert MARKUP not in answer.text and "<i>bot" not in answer.text
            assert not re.search(r'(src|href)="(https?:)?//', answer.text)


@pytest.mark.parametrize(
    ("path", "secrets"),
    [
        ("/games/{game_id}/story", (NOTED, RAISED)),
        ("/games/{game_id}/story?seats=true", (NOTED, RAISED)),
        ("/games/{game_id}/offline", (NOTED, RAISED)),
        ("/api/v1/games/{game_id}/replay", (NOTED, RAISED)),
        ("/versions/{version_id}/logs", (PRINTED, RAISED)),
        ("/api/v1/versions/{version_id}/logs", (PRINTED, RAISED)),
        ("/practice/{practice_id}", (PRINTED, RAISED)),
        ("/api/v1/versions/{version_id}/source", (CODE,)),
    ],
)
def test_the_owner_and_the_admin_do_get_the_secrets(contest, path, secrets):
    for visitor in contest.visitors[2:]:
        text = readable(visitor.get(path.format(**contest.ids)))
        assert [secret for secret in secrets if secret in text] == list(secrets)


def test_the_seats_views_come_when_asked_for_and_hold_no_secrets(contest):
    path = f"/games/{contest.ids['game_id']}/story"
    first, whole = (contest.visitors[1].get(path + query) for query in ("", "?seats=true"))
    assert [view["seat"] for view in ok(first)["views"]] == [None]
    assert [view["seat"] for view in ok(whole)["views"]] == ok(first)["viewers"]
    assert not [secret for secret in SECRETS if secret in whole.text]


@pytest.mark.parametrize("route", ["versions/{version_id}/bench", "bots/{bot_id}/disqualification"])
def test_why_a_bot_is_out_is_for_its_owner(contest, route):
    stranger, other, owner, admin = contest.visitors
    bench = f"{API}/admin/{route.format(**contest.ids)}"
    ok(admin.put(bench, json={"reason": "pl4giarism"}))
    bot = f"/bots/{contest.ids['bot_id']}"
    for path in (bot, API + bot, f"{API}/bots", "/my", f"{API}/me/lineup"):
        assert ["pl4giarism" in v.get(path).text for v in (owner, other, stranger)] == [1, 0, 0]
    for path in ("/", f"{API}/standings"):
        shown = other.get(path).text
        assert "pl4giarism" not in shown
        assert "benched" in shown if route.endswith("bench") else "i&gt;bot" not in shown
    assert other.get(f"{API}/submissions?everyone=true").status_code == 403
    ok(admin.put(bench, json={"reason": None}))


def test_a_private_site_shows_strangers_only_the_way_in(contest):
    stranger, other, *_ = contest.visitors
    contest.club.set(private=True)
    try:
        eventually(lambda: status(stranger.get("/")) == 401)
        paths = [*READS, f"{API}/openapi.json"]
        shown = {path for path in paths if status(stranger.get(path.format(**contest.ids))) != 401}
        school = {"/sign-in/school", "/sign-in/school/done"}
        assert shown == {"/sign-in", "/sign-up", "/welcome", "/healthz"} | school
        taken = {route for route in WRITES if status(write(stranger, route, contest.ids)) != 401}
        assert taken == {"POST /accounts", "POST /session/link"}
        assert (
            other.get("/").status_code == stranger.get("/static/site/site.css").status_code == 200
        )
    finally:
        contest.club.set(private=False)
        eventually(lambda: status(stranger.get("/")) == 200)


def test_a_private_site_gives_those_who_are_signed_in_no_more_and_no_less(contest):
    contest.club.set(private=True)
    try:
        eventually(lambda: status(contest.visitors[0].get("/")) == 401)
        for path, expected in READS.items():
            answers = [v.get(path.format(**contest.ids)) for v in contest.visitors[:0:-1]][::-1]
            assert tuple(map(status, answers)) == expected[1:], path
            assert not [secret for secret in SECRETS if secret in readable(answers[0])], path
        for route, (expected, _) in WRITES.items():
            for visitor, refusal in zip(contest.visitors[1:], expected[1:], strict=True):
                if refusal == 403:
                    assert status(write(visitor, route, contest.ids)) == 403, route
    finally:
        contest.club.set(private=False)
        eventually(lambda: status(contest.visitors[0].get("/")) == 200)


def test_a_token_reads_what_its_owner_may(contest):
    for column in (1, 2):
        token = ok(contest.visitors[column].post(f"{API}/tokens", json={}))["token"]
        client = contest.server.stranger()
        client.headers["Authorization"] = f"Bearer {token}"
        for path in (path for path in READS if path.startswith(f"{API}/")):
            expected = 404 if "{table_id}" in path else READS[path][column]  # It is the browser's.
            assert status(client.get(path.format(**contest.ids))) == expected, path


def test_a_parameter_reaches_nothing_of_another_owner(contest):
    other, ids = contest.visitors[1], contest.ids
    own = enter(other, contest.club.bot("bobs"))
    [version] = ok(other.get(f"{API}/bots/{own['bot_id']}"))["versions"]
    asked = {"version_id": version["id"], "against_versions": [ids["version_id"]]}
    assert other.post(f"{API}/practice", json=asked).status_code == 403
    refused = upload(other, contest.club.bot("bobs"), replaces="<i>bot")
    assert refused.status_code == 422 and "Choose one of: bobs." in refused.text
    assert "<i>bot" not in other.get(f"{API}/me/lineup").text
    match = ok(other.get(f"{API}/games/{ids['game_id']}"))["match_id"]
    logs = f"{API}/versions/{ids['version_id']}/logs?match_id={match}"
    assert other.get(logs).status_code == 403 and PRINTED in contest.visitors[2].get(logs).text

    asked = {"version_id": version["id"], "against": [ids["bot_id"]], "deals": 1}
    practice = f"/practice/{ok(other.post(f'{API}/practice', json=asked))['id']}"
    eventually(lambda: ok(other.get(API + practice))["match_id"], 300)
    assert not [secret for secret in SECRETS if secret in other.get(practice).text]


def test_a_bad_address_of_a_page_gets_plain_words(contest):
    admin, wrong_queries = contest.visitors[3], 0
    for route in (route for router in PAGE_ROUTERS for route in router.routes):
        for bad in ("abc", "0", "9" * 30) if "{" in route.path else ():
            answer = admin.get(re.sub(r"\{\w+\}", bad, route.path))
            assert answer.status_code == 404 and "Page not found" in answer.text, route.path
            assert "Input should" not in answer.text
        path = route.path.format(**contest.ids)
        for name in (field.alias for field in route.dependant.query_params):
            answer = admin.get(path, params={name: "\x01"})
            if answer.status_code == 422:
                wrong_queries += 1
                assert f"cannot use the “{name}” part of this address" in answer.text
                assert f'href="{path}">Open the page without it' in answer.text
            else:  # Any text will do for it.
                assert answer.status_code == READS[route.path][3], (path, name)
    assert wrong_queries > 10
    assert "takes no form" in admin.post("/games").text
    assert admin.get(f"{API}/games/abc").json()["detail"].startswith("game_id: ")


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Origin": ""},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_no_other_page_can_use_a_visitors_cookie(contest, headers):
    for route in WRITES:
        answer = write(contest.visitors[3], route, contest.ids, headers=headers)
        assert answer.status_code == 403 and "own pages" in answer.text, route


def test_who_may_write(contest):
    for route, (expected, _) in WRITES.items():
        answers = [write(visitor, route, contest.ids) for visitor in contest.visitors]
        assert tuple(map(status, answers)) == expected, (route, [a.text for a in answers])
