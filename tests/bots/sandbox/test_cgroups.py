"""Version 2, on a mock of its files: a machine has the memory controller in one version only."""

import os

import pytest

from ryzykanci_referee.bots.sandbox import cgroup

SCOPE = f"/user.slice/user@{os.geteuid()}.service/app.slice/run-1.scope"


@pytest.fixture
def service(tmp_path, monkeypatch):
    (folder := tmp_path / "ladder.service").mkdir()
    (folder / "cgroup.controllers").write_text("cpu memory pids\n")
    (folder / "cgroup.subtree_control").touch()
    (folder / "cgroup.procs").write_text("123\n")
    (tmp_path / "own").write_text("0::/ladder.service\n")
    monkeypatch.delenv(cgroup.VARIABLE, raising=False)
    monkeypatch.setattr(cgroup, "_MOUNT", tmp_path)
    monkeypatch.setattr(cgroup, "_OWN_GROUPS", tmp_path / "own")
    cgroup.parents.cache_clear()
    yield folder
    cgroup.parents.cache_clear()


def test_a_group_that_is_not_delegated_is_left_alone(service):
    assert cgroup.parents() == {}
    assert (service / "cgroup.subtree_control").read_text() == ""
    assert not (service / "referee").exists()


def test_a_delegated_group_is_emptied_and_hands_its_controllers_down(service, monkeypatch):
    monkeypatch.setattr(os, "getxattr", lambda folder, mark: b"1")
    cgroup.parents()
    assert (service / "referee/cgroup.procs").read_text() == "123"
    assert (service / "cgroup.subtree_control").read_text() == "+memory +pids"


def test_a_worker_in_the_leaf_makes_its_groups_beside_it(service):
    (service.parent / "own").write_text("0::/ladder.service/referee\n")
    (service / "cgroup.subtree_control").write_text("memory pids\n")
    group = cgroup.Cgroup()
    [folder] = set(group.folders.values())
    assert folder.parent == service
    for name in ("cgroup.controllers", "memory.swap.max"):
        (folder / name).touch()
    group.limit(1000, 7)
    names = ("memory.max", "memory.swap.max", "pids.max")
    assert [(folder / name).read_text() for name in names] == ["1000", "0", "7"]
    assert not group.killed_for_memory()
    (folder / "memory.events").write_text("max 0\noom 0\noom_kill 1\n")
    assert group.killed_for_the_host() and not group.killed_for_memory()
    (folder / "memory.events").write_text("max 9\noom 1\noom_kill 1\n")
    assert group.killed_for_memory() and not group.killed_for_the_host()


def test_a_group_counts_its_cpu_time(service):
    (service / "cgroup.subtree_control").write_text("memory pids\n")
    group = cgroup.Cgroup()
    [folder] = set(group.folders.values())
    (folder / "cgroup.controllers").touch()
    (folder / "cpu.stat").write_text("usage_usec 2500000\nuser_usec 2000000\nsystem_usec 500000\n")
    assert group.cpu_seconds() == 2.5


@pytest.mark.parametrize(
    ("answer", "is_taken"),
    [
        (f"echo ControlGroup={SCOPE}; echo Delegate=yes", True),
        (f"echo ControlGroup={SCOPE}; echo Delegate=no", False),
        ("echo ControlGroup=/elsewhere/run-1.scope; echo Delegate=yes", False),
        ("echo Failed to connect to bus >&2; exit 1", False),
        (None, False),
    ],
    ids=["delegated", "not delegated", "another group", "no answer", "no systemctl"],
)
def test_a_user_scope_is_taken_only_if_its_manager_says_so(service, monkeypatch, answer, is_taken):
    top = service.parent
    (scope := top / SCOPE.lstrip("/")).parent.mkdir(parents=True)
    service.rename(scope)
    (top / "own").write_text(f"0::{SCOPE}\n")
    if answer:
        question = '[ "$1" = --user ] && [ "$5" = run-1.scope ] || exit'
        (top / "systemctl").write_text(f"#!/bin/sh\n{question}\n{answer}\n")
        (top / "systemctl").chmod(0o755)
    monkeypatch.setenv("PATH", str(top))
    cgroup.parents()
    assert (scope / "referee").exists() == is_taken
    assert (scope / "cgroup.subtree_control").read_text() == ("+memory +pids" if is_taken else "")
