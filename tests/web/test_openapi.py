"""Schemathesis, as an admin, so that it may call every route."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import eventually
from ladders import Club, postgres_is_long
from sites import Server, ok


def run_schemathesis(server, admin, options, folder):
    """Run it with a new token, and return that token."""
    token = ok(admin.post("/api/v1/tokens", json={}))["token"]
    arguments = (
        f"run {server.url}/api/v1/openapi.json {options} --seed 1 "
        "--checks not_a_server_error,status_code_conformance,response_schema_conformance "
        "--generation-database none --suppress-health-check all --request-timeout 120 --no-color"
    )
    done = subprocess.run(
        [
            Path(sys.executable).with_name("schemathesis"),
            *arguments.split(),
            f"--header=Authorization: Bearer {token}",
        ],
        cwd=folder,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return token


@pytest.mark.parametrize(
    "effort",
    [
        pytest.param("--phases fuzzing --max-examples 5", id="short"),
        pytest.param(
            "--phases coverage,fuzzing --max-examples 30", id="long", marks=pytest.mark.long
        ),
    ],
)
@postgres_is_long
def test_no_request_causes_a_server_error(new_database, tmp_path, effort):
    with Server(Club(tmp_path, new_database())) as server:
        admin = server.admin()
        server.user("Bystander")
        eventually(lambda: ok(admin.get("/api/v1/games"))["items"], 300)
        # These two may end its token, and from then on it would test nothing but the refusal.
        last = ("revoke_token", "reset_password")
        others = " ".join(f"--exclude-operation-id {name}" for name in last)
        token = run_schemathesis(server, admin, f"{effort} {others}", tmp_path)
        headers = {"Authorization": f"Bearer {token}"}
        assert ok(server.stranger().get("/api/v1/me", headers=headers))["admin"]
        for name in last:
            run_schemathesis(server, admin, f"{effort} --include-operation-id {name}", tmp_path)
        metrics = server.stranger().get("/metrics").text
        operations = ok(server.stranger().get("/api/v1/openapi.json"))["paths"].values()
        names = {operation["operationId"] for path in operations for operation in path.values()}
        assert not [name for name in names if f"route={json.dumps(name)}" not in metrics]
