"""Signing up and in, tokens, limits, and the ways back in."""

import csv
import io
import re
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import pytest

from helpers import eventually, ryzykanci
from ladders import Club
from ryzykanci_referee.ladder.errors import LimitReached
from ryzykanci_referee.ladder.people import passwords
from ryzykanci_referee.web.api.accounts import _is_password
from ryzykanci_referee.web.rate_limits import Throttle
from sites import PASSWORD, Server, ok, upload


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    club = Club(tmp_path_factory.mktemp("accounts"))
    club.set(packed_mb=1)
    with Server(club) as server:
        server.organiser = server.admin()
        yield server


def secret(link):
    [[value]] = parse_qs(urlsplit(link).query).values()
    return value


def sign_in(client, nickname, password=PASSWORD):
    return client.post("/api/v1/session", json={"nickname": nickname, "password": password})


def sign_up(server, nickname, **more):
    asked = {"nickname": nickname, "password": PASSWORD} | more
    return server.stranger().post("/api/v1/accounts", json=asked)


def welcome(client, link, **more):
    asked = {"link": secret(link), "password": "a new password", **more}
    return client.post("/api/v1/session/link", json=asked)


def with_token(server, client):
    program = server.stranger()
    program.token = ok(client.post("/api/v1/tokens", json={}))
    program.headers["Authorization"] = f"Bearer {program.token['token']}"
    del program.headers["Origin"]
    return program


def test_the_first_admins_link_works_once(server):
    assert server.organiser.me["admin"] and not server.user("Second").me["admin"]
    again = sign_up(server, "Third", invitation=re.search(r"invitation=(\w+)", server.log)[1])
    assert again.status_code == 409 and "used up" in again.text


def test_only_hashes_are_stored(server):
    client = server.user("Hashed")
    token = with_token(server, client).token["token"]
    stored = str(
        server.club.sql("SELECT * FROM accounts") + server.club.sql("SELECT * FROM tokens")
    )
    assert "$argon2id$" in stored
    assert not [s for s in (PASSWORD, token, *client.cookies.values()) if s in stored]
    cookie = sign_in(client, " hashed ").headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and "Secure" not in cookie


def test_a_token_works_until_it_is_revoked_and_makes_no_other(server):
    client = server.user("Tokens")
    program = with_token(server, client)
    assert ok(program.get("/api/v1/me"))["nickname"] == "Tokens"
    assert program.post("/api/v1/tokens", json={}).status_code == 403
    ok(program.delete(f"/api/v1/tokens/{program.token['id']}"))
    assert "revoked" in program.get("/api/v1/me").json()["detail"]


def test_sessions_and_links_expire(server):
    client = server.user("Expired")
    program = with_token(server, client)
    link = ok(server.organiser.post("/api/v1/admin/class-list", content="name\nLate"))["people"][0][
        "link"
    ]
    server.club.sql(
        "UPDATE tokens SET expires_at = '2020-01-01 00:00:00.000000' "
        f"WHERE purpose = 'link' OR (purpose = 'session' AND account_id = {client.me['id']})"
    )
    assert [c.get("/api/v1/me").status_code for c in (client, program)] == [401, 200]
    assert "expired" in welcome(client, link).text


def test_signing_out_and_a_new_password_end_sessions(server):
    first, second, copy = server.user("Sessions"), server.stranger(), server.stranger()
    ok(sign_in(second, "Sessions"))
    ok(first.put("/api/v1/me/password", json={"password": PASSWORD, "new_password": "x" * 8}))
    copy.cookies = dict(first.cookies)
    assert [c.get("/api/v1/me").status_code for c in (first, copy, second)] == [200, 200, 401]
    ok(first.delete("/api/v1/session"))
    assert copy.get("/api/v1/me").status_code == 401


@pytest.mark.parametrize(
    ("nickname", "status"),
    [
        ("ORGANISER", 409),
        ("Ｏrganiser", 409),
        ("Organiser\u200b", 422),
        ("a/b", 422),
        ("a\0", 422),
        (" ", 422),
        ("x" * 41, 422),
    ],
)
def test_a_nickname_cannot_pass_for_another(server, nickname, status):
    assert sign_up(server, nickname).status_code == status


def test_nobody_signs_up_into_an_owner_that_the_organiser_added(server):
    server.club.do("owners", "--add", "Offline")
    assert sign_up(server, "offline").status_code == 409


def test_by_invitation_only(server):
    server.club.set(sign_up="invitation")
    try:
        eventually(lambda: "by invitation" in server.stranger().get("/sign-up").text)
        assert "by invitation" in sign_up(server, "Uninvited").text
        link = ok(server.organiser.post("/api/v1/admin/invitations", json={"uses": 2}))["link"]
        names = ("Organiser", "Guest 1", "Guest 2", "Guest 3")
        statuses = [sign_up(server, name, invitation=secret(link)).status_code for name in names]
        assert statuses == [409, 201, 201, 409]
    finally:
        server.club.set(sign_up="open")
        eventually(lambda: "by invitation" not in server.stranger().get("/sign-up").text)


def test_a_blocked_account_has_no_way_in(server):
    client = server.user("Blocked")
    program, path = with_token(server, client), f"/api/v1/admin/accounts/{client.me['id']}"
    ok(server.organiser.patch(path, json={"blocked": True}))
    assert client.get("/api/v1/me").status_code == program.get("/api/v1/me").status_code == 401
    assert "blocked" in sign_in(server.stranger(), "Blocked").text
    ok(server.organiser.patch(path, json={"blocked": False}))
    ok(program.get("/api/v1/me"))


def test_the_last_admin_stays(server):
    admin = server.organiser
    path = f"/api/v1/admin/accounts/{admin.me['id']}"
    ok(admin.post("/api/v1/admin/class-list", content="name\nNever Came"))
    [idle] = ok(admin.get("/api/v1/admin/accounts?search=never came"))["items"]
    ok(admin.patch(f"/api/v1/admin/accounts/{idle['id']}", json={"admin": True}))
    for answer in (
        admin.patch(path, json={"admin": False}),
        admin.patch(path, json={"blocked": True}),
        admin.delete(path),
        admin.post(f"{path}/link"),
        admin.post(f"{path}/take-out", json={}),
    ):
        assert "only admin" in answer.json()["detail"]


def test_guessing_is_slowed_for_one_nickname_and_not_for_the_class(server):
    victim, client = server.user("Guessed"), server.stranger()
    server.user("Classmate")
    assert {sign_in(client, "Guessed", f"guess {n}").status_code for n in range(10)} == {401}
    refused = sign_in(client, "Guessed")
    assert refused.status_code == 429 and 0 < int(refused.headers["retry-after"]) <= 300
    assert "Try again in" in refused.text
    ok(sign_in(client, "Classmate"))

    program = with_token(server, victim)
    link = ok(server.organiser.post(f"/api/v1/admin/accounts/{victim.me['id']}/link"))["link"]
    assert victim.get("/api/v1/me").status_code == program.get("/api/v1/me").status_code == 401
    assert client.get(link).status_code == 200
    ok(welcome(client, link))
    assert welcome(client, link).status_code == 409
    ok(sign_in(client, "Guessed", "a new password"))


def test_an_address_that_tries_too_often_still_gets_one_try_for_each_account(monkeypatch):
    monkeypatch.setattr(passwords, "matches", str.__eq__)  # Argon2 would take a minute.
    site, request = SimpleNamespace(throttle=Throttle()), SimpleNamespace(client=None)

    def attempt(number, password):
        return _is_password(site, request, SimpleNamespace(id=number, password="right"), password)

    assert not any(attempt(number, "wrong") for number in range(501))
    with pytest.raises(LimitReached, match="tries from this address"):
        attempt(500, "wrong again")
    assert attempt(501, "right") and attempt(501, "right")


def test_a_class_list_from_the_command_line(server, tmp_path):
    (path := tmp_path / "class.csv").write_bytes("Nick;Zespół\nŻółw;Gady\n".encode("cp1250"))
    [person] = csv.DictReader(io.StringIO(server.club.do("class-list", path).stdout))
    me = ok(welcome(server.stranger(), person["link"]))
    assert (me["nickname"], me["team"]) == ("Żółw", "Gady")


def test_a_class_list_gives_teams_and_links_and_can_be_given_again(server):
    def enrol(text):
        return server.organiser.post("/api/v1/admin/class-list", content=text.encode("cp1250"))

    text = "Imię;Nazwisko;E-mail;Zespół\nŁucja;Żak;lz@example.org;Żubry\nJan;=Nowak;;żubry\n"
    first = ok(enrol(text))
    assert first["summary"] == "2 new accounts, 0 known, 1 team."
    lucja, jan = server.stranger(), server.stranger()
    assert "Żak" not in lucja.get(first["people"][0]["link"]).text
    hers = ok(welcome(lucja, first["people"][0]["link"], nickname="Lu"))
    assert (hers["nickname"], hers["team"]) == ("Lu", "Żubry")

    second = ok(enrol(text + "=1+1;;;\n"))
    assert second["summary"] == "1 new account, 2 known, 1 team."
    assert [bool(person["link"]) for person in second["people"]] == [False, True, True]
    assert list(csv.reader(io.StringIO(second["csv"])))[3][0] == "'=1+1"
    assert ok(welcome(jan, first["people"][1]["link"]))["owner_id"] == hers["owner_id"]
    assert welcome(server.stranger(), second["people"][1]["link"]).status_code == 409
    grades = server.organiser.get("/api/v1/admin/grades").text
    assert '"Żubry","Łucja Żak; Jan =Nowak","lz@example.org"' in grades

    before = server.club.count("accounts")
    refused = enrol("name,team\nNew,Fine\nIntruder,Organiser\n")
    assert refused.status_code == 422 and "Line 3: Organiser is somebody's nickname" in refused.text
    assert server.club.count("accounts") == before
    assert "1 known, 1 team" in ok(enrol("name,team\n=1+1,Late team\n"))["summary"]


def test_an_upload_is_cut_off_as_it_streams(server):
    client = server.user("Heavy")

    def chunks():
        for _ in range(24):
            yield b"#" * 65536

    before = server.club.count("submissions")
    answer = client.post("/api/v1/submissions?filename=a.py", content=chunks())
    assert answer.status_code == 413 and "This is larger than the limit of 1 MB" in answer.text
    assert client.post("/api/v1/tokens", content=chunks()).status_code == 413
    assert client.post("/api/v1/tables", content=b" " * 70_000).status_code == 413
    assert server.club.count("submissions") == before


def test_submissions_are_limited_for_each_owner(server, tmp_path):
    eager, classmate = server.user("Eager"), server.user("Patient")
    (junk := tmp_path / "bot.rar").write_bytes(b"Rar!")
    assert {upload(eager, junk).status_code for _ in range(30)} == {422}
    refused = upload(eager, junk)
    assert refused.status_code == 429 and "Try again in" in refused.text
    assert "bot.rar: it is not a folder" in upload(classmate, junk).text


@pytest.mark.parametrize(
    "target", ["//example.org", "https://example.org", "/\\example.org", "javascript:1"]
)
def test_signing_in_leads_to_no_other_site(server, target):
    assert 'data-then="/my"' in server.stranger().get("/sign-in", params={"next": target}).text


def test_behind_a_proxy_it_needs_its_address(server):
    proxied = {"Host": "bots.example.org", "Origin": "https://bots.example.org"}
    client = server.stranger()
    assert "set url in ladder.toml" in client.get("/", headers=proxied).text
    server.club.set(url="https://bots.example.org/")
    try:
        eventually(lambda: client.get("/", headers=proxied).status_code == 200)
        client.headers.update(proxied)
        assert "Secure" in sign_in(client, "Organiser").headers["set-cookie"]
        assert "--server https://bots.example.org<" in client.get("/start").text
    finally:
        server.club.set(url="")
        eventually(lambda: client.get("/", headers=proxied).status_code == 421)


def test_a_taken_port_is_a_sentence(server, tmp_path):
    done = ryzykanci(
        "serve", "--ladder", tmp_path / "new", "--port", urlsplit(server.url).port, status=2
    )
    assert "Give another --port" in done.stderr and not (tmp_path / "new").exists()


def test_the_organiser_gets_back_in_from_the_command_line(server):
    link = server.club.do("admin", "organiser").stdout.split()[-1]
    assert link.startswith(f"{server.url}/welcome?")
    assert sign_in(server.stranger(), "Organiser").status_code == 401
    assert ok(welcome(server.organiser, link, password=PASSWORD))["admin"]
