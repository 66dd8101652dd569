"""A damaged list of packages names packages or is refused. Anything else would block the queue."""

import io
import json
import re
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from packaging.requirements import Requirement

from fuzzing import damaged, fuzz, result_or_refusal, timeout
from ryzykanci_referee.bots.build.dependencies.missing import missing
from ryzykanci_referee.bots.build.dependencies.packages import read_requirements
from ryzykanci_referee.errors import Failed, UserFacingError

STOCK = {
    "pip": {"dice": ["1.0"]},
    "cargo": {"dice": ["1.0.0"]},
    "npm": {"dice": ["1.0.0"]},
    "go": {},
    "maven": {},
}
SAMPLES = {
    "requirements.txt": "dice[fast]>=1.0,<2 ; python_version > '3'\ncards==1.* \\\n --hash=a:0\n",
    "Cargo.toml": (
        '[workspace]\nmembers = ["*"]\n[features]\na = ["dice/b"]\n[dependencies]\n'
        'dice = { version = ">=1, <2", features = ["a"] }\nb = { path = "b" }\nc.workspace = true\n'
    ),
    "go.mod": "require (\n a.test/b v1.0.0\n)\nreplace a.test/b v1.0.0 => a.test/c v1.0.0\n",
    "package.json": json.dumps({"dependencies": {"dice": "^1.0.0 || 2.x", "b": "npm:c@1 - 2"}}),
    "package-lock.json": json.dumps({"packages": {"node_modules/dice": {"version": "1.0.0"}}}),
    "pom.xml": (
        '<?xml version="1.0" encoding="UTF-8"?><project><properties><v>1</v></properties>'
        "<dependencies><dependency><groupId>a</groupId><artifactId>b</artifactId>"
        "<version>${v}</version></dependency></dependencies></project>"
    ),
}
AWKWARD = [
    *"0 -1 1.5 true null [] {} [[]]".split(),
    *""" "" "-x" "*" "x.1" "1.0.0-" "^" "01" ~= === => ( ) ٣ -""".split(),
    *("", "\0", "\n", " ", "9" * 5000, "[" * 5000, "a." * 20_000, '"' + "9" * 90 + '"'),
]


@timeout
@pytest.mark.parametrize("name", SAMPLES)
@fuzz(60)
@given(data=st.data())
def test_a_damaged_list(name, data):
    text = SAMPLES[name]
    for _ in range(data.draw(st.integers(1, 3))):
        word = data.draw(st.sampled_from([r'"[^"\n]*"|\S', r"\w+|\S"]))
        start, end = data.draw(st.sampled_from([found.span() for found in re.finditer(word, text)]))
        text = text[:start] + data.draw(st.sampled_from(AWKWARD)) + text[end:]
    files = {"bot.toml": 'run = "python a.py"\nbuild = "make"', "package.json": "{}", name: text}
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    with suppress(Failed):
        for package in missing(packed.getvalue(), STOCK):
            assert re.fullmatch(r"[\w@][ -~]*", str(package), re.ASCII)


REQUIREMENTS = (
    SAMPLES["requirements.txt"].encode(),
    b'a===1.0+b # c\r\nb~=1.0,!=1.1 ; "x" in extra or python_version ~= "3.1"\r\n-r more.txt\r\n',
    b'c ; platform_release >= "5" and os_name not in "nt"\nd (>=1!2.0rc1)\nryzykanci @ file:///a\n',
    "dice==1.0\r\n".encode("utf-16"),
)


@timeout
@fuzz(60)
@given(data=damaged(*REQUIREMENTS))
def test_what_is_read_from_requirements_is_safe_to_hand_to_pip(tmp_path, data):
    (tmp_path / "requirements.txt").write_bytes(data)
    with result_or_refusal():
        for package in read_requirements(tmp_path / "requirements.txt"):
            requirement = Requirement(package.spelled)
            assert requirement.name == package.name and not (requirement.url or requirement.marker)
            assert re.fullmatch(r"[a-z0-9][!-~]*", package.spelled)
            assert package.is_among(["1.0", "not a version"]) in (True, False)


@pytest.mark.parametrize("line", ["dice_", "0_ (>=1!2.0rc1)", "dice[fast_]"])
def test_a_name_that_ends_in_an_underscore_is_refused(tmp_path, line):
    """The parser takes it, but pip would be given the name with a hyphen at its end."""
    (tmp_path / "requirements.txt").write_text(line)
    with pytest.raises(UserFacingError, match="is not a package name"):
        read_requirements(tmp_path / "requirements.txt")
