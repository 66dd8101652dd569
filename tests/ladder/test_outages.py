"""The servers that a ladder uses, going away."""

import pytest

from helpers import eventually
from ladders import PLAYS, Club, running
from servers import Dask
from sites import Server, ok


@pytest.mark.parametrize("through", ["the folder", pytest.param("a site", marks=pytest.mark.long)])
def test_submit_waits_while_postgres_restarts(postgres, tmp_path, monkeypatch, through):
    club = Club(tmp_path, postgres.new_database())
    club.withdraw("saboteur", "greedy")
    (hold := tmp_path / "hold").touch()
    top = f"import os, time\nwhile os.path.exists({str(hold)!r}): time.sleep(0.05)"
    bot = club.bot("waits", PLAYS, top)

    def submit(words, has_noticed):
        with running(club, *words) as (run, said):
            eventually(lambda: "nothing to build" in said())
            postgres.crash()
            try:
                eventually(lambda: run.poll() is not None or has_noticed(said()))
            finally:
                postgres.start()
            hold.unlink()
            assert run.wait() == 0, said()
        assert "plays from now on" in said()

    if through == "the folder":
        submit(club.words("submit", bot, "--owner", "Ada"), lambda said: "be reached" in said)
        return
    with Server(club) as server:
        token = ok(server.user("Ada").post("/api/v1/tokens", json={}))["token"]
        monkeypatch.setenv("RYZYKANCI_API_TOKEN", token)
        submit(["submit", bot, "--server", server.url], lambda _: server.log.count("reached") > 3)


def test_a_killed_dask_scheduler_takes_one_line(club, tmp_path):
    with Dask(tmp_path) as dask:
        dask.start_scheduler()
        with running(club, *club.words("run", "--scheduler", dask.address)) as (_, said):
            eventually(lambda: "Waiting for a worker" in said())
            dask.kill("scheduler")
            eventually(lambda: "cannot be reached" in said())
    assert said().count("cannot be reached") == 1 and "Traceback" not in said()
