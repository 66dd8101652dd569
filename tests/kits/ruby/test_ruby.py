"""The protocol page's example, set up as the page says."""

import json
import shutil
import subprocess

from helpers import PATIENT, ROOT, need, ryzykanci


def test_the_ruby_example_passes_every_step_of_check(tmp_path):
    need("ruby")
    need("protoc")
    loaded = subprocess.run(["ruby", "-e", 'require "grpc"'], capture_output=True, check=False)
    need("ruby-grpc", loaded.returncode == 0)
    folder = shutil.copytree(ROOT / "example_bots/ruby", tmp_path / "my_bot")
    shutil.copytree(ROOT / "proto", folder / "proto")

    steps = json.loads(ryzykanci("check", folder, *PATIENT, "--json").stdout)["steps"]

    assert steps
    assert [step for step in steps if step["outcome"] != "ok"] == []
