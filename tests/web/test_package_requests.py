"""Uploads that wait for real packages, in Chromium and in the sandbox."""

import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from helpers import eventually, in_process, need
from ladders import Club
from registries import bot_needing
from sites import PASSWORD, Server, chromium, ok, upload, verdict, watched_page

expect.set_options(timeout=600_000)
# A library that makes the C library report 128 cores, as NumPy's OpenBLAS asks it.
MANY_CORES = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>
long sysconf(int name) {
    if (name == _SC_NPROCESSORS_CONF || name == _SC_NPROCESSORS_ONLN) return 128;
    return ((long (*)(int))dlsym(RTLD_NEXT, "sysconf"))(name);
}
int sched_getaffinity(pid_t pid, size_t size, void *mask) {
    if (size < 16) return errno = EINVAL, -1;
    memset(mask, 0, size);
    memset(mask, 255, 16);
    return 0;
}
"""
USES_NUMPY = """
import numpy, os
assert os.cpu_count() == len(os.sched_getaffinity(0)) == 128
numpy.ones((300, 300)) @ numpy.ones((300, 300))
assert len(os.listdir("/proc/self/task")) == 1
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    need("bwrap")
    club = Club(folder := tmp_path_factory.mktemp("requests"))
    club.withdraw("saboteur", "greedy")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RYZYKANCI_CACHE", str(folder / "cache"))
        with Server(club, "--sandbox") as server, chromium() as browser:
            admin = server.admin()
            page = signed_in(browser, server, "Organiser")
            yield SimpleNamespace(server=server, browser=browser, admin=admin, page=page)
    shutil.rmtree(folder / "cache", ignore_errors=True)


def signed_in(browser, server, nickname):
    page = watched_page(browser, base_url=server.url)
    asked = {"nickname": nickname, "password": PASSWORD}
    assert page.request.post("/api/v1/session", data=asked, headers={"Origin": server.url}).ok
    return page


def look(page, name):
    """The page must fit a phone. With SCREENSHOTS set to a folder, pictures go there."""
    for width in (390, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}-{width}.png"), full_page=True)


def zipped(folder):
    return Path(shutil.make_archive(folder, "zip", folder))


def waits_is_approved_and_plays(site, nickname, folder, package):
    client = site.server.user(nickname)
    page = signed_in(site.browser, site.server, nickname)
    page.goto("/my")
    page.locator("input[type=file]").set_input_files(zipped(folder))
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_role("status")).to_contain_text(f"Waiting for {package}")
    look(page, "waiting")
    [waiting] = ok(client.get("/api/v1/submissions"))["items"]
    assert package in waiting["waiting_for"]

    site.page.goto("/admin")
    requests = site.page.get_by_role("region", name="Requests for packages")
    expect(requests).to_contain_text(package)
    look(site.page, "request")
    requests.get_by_role("button", name="Approve").click()
    expect(requests.locator(".pulse")).to_be_visible()
    done = verdict(client, waiting)
    assert done["status"] == "accepted", done["log"]
    assert done["received_at"] == waiting["received_at"]
    expect(page.get_by_role("status")).to_contain_text("plays from now on")
    expect(requests).to_be_hidden()

    games = f"/api/v1/games?bot_id={done['bot_id']}"
    played = eventually(lambda: ok(client.get(games))["items"], 300)
    assert not any(seat["fault"] for game in played for seat in game["seats"])
    assert page.errors == site.page.errors == []
    page.close()


def test_numpy_is_approved_and_keeps_to_the_limits_on_128_cores(site, tmp_path):
    need("cc")
    bot = bot_needing(tmp_path / "arrays", "numpy", USES_NUMPY, cores__c=MANY_CORES)
    (bot / "bot.toml").write_text(
        'build = "cc -shared -fPIC cores.c -o cores.so"\nrun = "python bot.py"\n'
        'env = { LD_PRELOAD = "/bot/cores.so" }\n'
    )
    waits_is_approved_and_plays(site, "Ada", bot, "numpy (pip)")
    assert "numpy==" in site.admin.get("/server").text


@pytest.mark.long
def test_a_crate_is_approved(site, tmp_path):
    need("cargo")
    files = {
        "Cargo__toml": '[package]\nname = "n"\nedition = "2021"\n[[bin]]\nname = "n"\n'
        'path = "main.rs"\n[dependencies]\nitoa = "1"\n',
        "main__rs": 'fn main() { print!("{}", itoa::Buffer::new().format(7)) }',
    }
    top, build = "assert open('number').read() == '7'", "cargo run --quiet >number"
    bot = bot_needing(tmp_path / "crate", top=top, build=build, **files)
    waits_is_approved_and_plays(site, "Bob", bot, "itoa 1 (cargo)")


@pytest.mark.long
def test_the_rust_kit_with_another_crate_is_approved(site, tmp_path):
    need("cargo")
    in_process("prepare", "--lang", "rust")
    in_process("new", bot := tmp_path / "kit", "--lang", "rust")
    manifest = (bot / "Cargo.toml").read_text()
    (bot / "Cargo.toml").write_text(manifest.replace("\nprost =", '\nhex = "0.4"\nprost =', 1))
    with (bot / "src/strategy.rs").open("a") as file:
        file.write("#[allow(unused)]\nuse hex::encode;\n")
    waits_is_approved_and_plays(site, "Rut", bot, "hex 0.4 (cargo)")


def test_declining_cancelling_and_deleting_the_account(site, tmp_path):
    client, bot = site.server.user("Eve"), bot_needing(tmp_path / "bot", "six")
    token = {"RYZYKANCI_API_TOKEN": ok(client.post("/api/v1/tokens", json={}))["token"]}
    said = in_process("submit", bot, "--server", site.server.url, env=token, status=1).stdout
    assert "Waiting for six (pip)" in said and "need not submit it again" in said
    [first] = ok(client.get("/api/v1/submissions"))["items"]
    for path in ("/admin/finals", "/admin/grades"):
        assert "wait for packages: Eve/bot" in site.admin.get(path).text

    site.page.goto("/admin")
    site.page.get_by_text("Decline…").click()
    site.page.get_by_label("Reason").fill("<b>No</b>")
    look(site.page, "declining")
    site.page.get_by_role("button", name="Decline").click()
    assert "declined six (pip): <b>No</b>." in verdict(client, first)["log"]

    second, third = (ok(upload(client, zipped(bot)))["id"] for _ in range(2))
    requests = "/api/v1/admin/package-requests"
    eventually(lambda: len(ok(site.admin.get(requests))["items"]) == 2)
    assert "Cancel this submission" in client.get(f"/submissions/{second}").text
    assert "cancelled" in ok(client.delete(f"/api/v1/submissions/{second}"))["log"]
    ok(client.post("/api/v1/me/deletion", json={"password": PASSWORD}))
    assert ok(site.admin.get(requests))["items"] == []
    assert site.admin.post(f"{requests}/{third}/approval").status_code == 409
