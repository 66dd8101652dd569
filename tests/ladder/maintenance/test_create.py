import json

from helpers import in_process


def test_init_enters_the_yardsticks_once(tmp_path, new_database, monkeypatch):
    monkeypatch.setenv("RYZYKANCI_DATABASE", new_database() or "")
    in_process("ladder", "init", "--ladder", tmp_path / "l")
    table = json.loads(
        in_process("ladder", "standings", "--ladder", tmp_path / "l", "--json").stdout
    )
    assert (table["games"], {row["name"] for row in table["standings"]}) == (
        0,
        {"random", "greedy", "saboteur"},
    )
    assert "already" in in_process("ladder", "init", "--ladder", tmp_path / "l", status=2).stderr
    assert "no ladder here" in in_process("ladder", "run", "--ladder", tmp_path, status=2).stderr
