"""Which packages an upload names, and which requirements are refused."""

import json

import pytest

from ryzykanci_referee.bots.build.dependencies.manifests.cargo import CRATES_IO
from ryzykanci_referee.bots.build.dependencies.missing import missing, stock
from ryzykanci_referee.bots.kits import Language, create_kit
from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.bots.packaging.upload import pack
from ryzykanci_referee.errors import Failed

STOCK = {
    "pip": {"numpy": ["2.2.0"]},
    "cargo": {"rand": ["0.8.5"], "wasi": ["0.11.1+snapshot"]},
    "go": {"club.test/Dice": ["v1.0.0"]},
    "npm": {"@club/dice": ["1.2.0"]},
    "maven": {"club:dice": ["1.0"]},
    "markers": {"os_name": ["posix"]},
}


@pytest.fixture
def lacking(tmp_path):
    def lacking(files, stock=STOCK):
        files = {"bot.toml": 'run = "python bot.py"\nbuild = "make"'} | files
        for name, content in files.items():
            (path := tmp_path / "bot" / name).parent.mkdir(parents=True, exist_ok=True)
            content = json.dumps(content) if isinstance(content, dict) else content
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return [str(each) for each in missing(pack(tmp_path / "bot", Limits()).archive, stock)]

    return lacking


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_requirements_are_compared_by_name_and_version(lacking, encoding):
    lines = [
        "NumPy >= 2  # for arrays",
        "numpy<2",
        "Scikit_Learn[Fast]==1.5 \\",
        "  --hash=sha256:00",
        'pywin32; os_name == "nt"',
        "grpcio==1.0",
        "ryzykanci @ file:///C:/Users/ala/ryzykanci",
        "-e git+https://example.test/r.git@0123#egg=ryzykanci",
        "six",
    ]
    files = {"requirements.txt": "\r\n".join(lines).encode(encoding), "vendor/six.py": ""}
    files["backends/numpy.py"] = ""
    assert lacking(files) == ["numpy<2 (pip)", "scikit-learn[fast]==1.5 (pip)"]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("https://example.test/dice.whl", "a URL"),
        ("dice @ git+https://example.test/dice", "a URL"),
        ("../dice", "a path"),
        ("C:\\dice", "a path"),
        ("dice-1.0.tar.gz", "a path"),
        ("dice.whl[fast]", "a path"),
        ("--index-url https://example.test", "an option"),
        ("-r more.txt", "an option"),
        ("dice --pre", "an option"),
        ("pip install dice", "not a package name"),
        ("dice===1.0.zip", "not a package name"),
        ("dice; " + "(" * 600, "limit of 500"),
    ],
)
def test_a_requirement_that_is_not_a_name_is_refused(lacking, line, reason):
    with pytest.raises(Failed, match=f"^requirements.txt: .*{reason}"):
        lacking({"requirements.txt": f"numpy\n{line}\n"})


def test_crates_come_from_every_manifest_and_from_the_lock_file(lacking):
    files = {
        "Cargo.toml": """
            [workspace.dependencies]
            big = { package = "num-bigint", version = ">=0.4, <0.5" }
            [dependencies]
            rand = "0.8"
            wasi = "=0.11.1"
            itoa = "1"
            mine = { path = "mine" }
            patched = "1"
            [patch.crates-io]
            patched = { path = "patched" }
        """,
        "mine/Cargo.toml": '[dependencies]\nrand = "0.9"\nbig.workspace = true',
        "Cargo.lock": """
            [[package]]
            name = "itoa"
            version = "1.0.3"
            source = "registry+https://github.com/rust-lang/crates.io-index"
            [[package]]
            name = "mine"
            version = "0.1.0"
        """,
    }
    wanted = ["itoa =1.0.3 (cargo)", "num-bigint >=0.4, <0.5 (cargo)", "rand 0.9 (cargo)"]
    assert lacking(files) == wanted
    assert lacking({".cargo/config.toml": '[source.vendored]\ndirectory = "vendor"'}) == []


def test_go_modules_follow_their_replacements(lacking):
    text = """module bot
        require club.test/Dice v1.0.0
        require (
            club.test/cards v1.1.0 // indirect
            club.test/old v1.0.0
            mine v0.0.0
        )
        replace mine => ./mine
        replace club.test/old v1.0.0 => club.test/new v2.0.0+incompatible
    """
    wanted = ["club.test/cards v1.1.0 (go)", "club.test/new v2.0.0+incompatible (go)"]
    assert lacking({"go.mod": text}) == wanted
    assert lacking({"vendor/modules.txt": ""}) == []


def test_npm_packages_come_from_the_lock_file_if_it_has_them(lacking):
    named = {"@club/dice": "^1.0.0", "cards": "^2", "mine": "file:mine", "x": "npm:coins@latest"}
    locked = {"node_modules/cards": {"version": "2.1.0"}, "node_modules/mine": {"link": True}}
    files = {
        "package.json": {"dependencies": named},
        "mine/package.json": {"dependencies": {"@club/dice": "2.x"}},
        "package-lock.json": {"packages": locked},
    }
    assert lacking(files) == ["@club/dice@2.x (npm)", "cards@2.1.0 (npm)", "coins (npm)"]


def test_maven_artifacts_are_named_with_their_properties_filled_in(lacking):
    entry = "<dependency><groupId>club</groupId><artifactId>dice</artifactId>{}</dependency>"
    entries = map(entry.format, ("<version>1.0</version>", "<version>${dice}</version>", ""))
    pom = (
        '<project xmlns="http://maven.apache.org/POM/4.0.0"><properties><dice>2.0</dice>'
        f"</properties><dependencies>{''.join(entries)}</dependencies></project>"
    )
    assert lacking({"pom.xml": pom}) == ["club:dice:2.0 (maven)"]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("Cargo.toml", '[dependencies]\ndice = { git = "https://example.test" }', "from git"),
        ("Cargo.toml", '[dependencies]\ndice = { path = "../dice" }', "a path outside"),
        ("Cargo.toml", '[dependencies]\n"--dice" = "1"', "not a valid name"),
        ("go.mod", "require -x.test/dice v1.0.0", "not a valid name"),
        ("go.mod", "require x.test/dice v1.0.0\nreplace x.test/dice => /dice", "a path outside"),
        ("package.json", {"dependencies": {"dice": "club/dice"}}, "from git"),
        ("package.json", {"dependencies": {"dice": "https://example.test/d.tgz"}}, "a URL"),
        ("package.json", {"dependencies": {"dice": "file:../dice"}}, "a path outside"),
        ("package.json", {"dependencies": {"--registry": "1"}}, "not a valid name"),
    ],
)
def test_other_sources_than_the_registry_are_refused(lacking, name, content, reason):
    with pytest.raises(Failed, match=f"^{name}: .*{reason}"):
        lacking({name: content})


def numbered(line):
    return "".join(line.replace("#", str(number)) + "\n" for number in range(900))


WORDS = "[" + '"a/b",' * 100_000 + "]"
LOCKED = f'[[package]]\nname = "a"\nversion = "1.0.#"\nsource = "{CRATES_IO[0]}"'
TANGLED = {
    "features": {
        "Cargo.toml": f"features.x = {WORDS}\n" + numbered('target.t#.dependencies.a="1"')
    },
    "workspace": {
        "Cargo.toml": f"workspace.dependencies.a.features = {WORDS.replace('/', '')}\n"
        + numbered("target.t#.dependencies.a.workspace = true")
    },
    "crates": {
        "Cargo.toml": numbered('dependencies.a# = { package = "a", version = "2" }'),
        "Cargo.lock": numbered(LOCKED),
    },
    "npm": {
        "package.json": {"dependencies": {f"a{n}": "npm:a@2" for n in range(900)}},
        "package-lock.json": {
            "packages": {f"{n}/node_modules/a": {"version": f"1.0.{n}"} for n in range(900)}
        },
    },
}


@pytest.mark.parametrize("case", TANGLED)
def test_lists_that_would_take_long_to_read_are_refused(lacking, case):
    with pytest.raises(Failed, match="too large or too tangled"):
        lacking(TANGLED[case])


def test_a_list_that_nothing_would_install_is_not_read(lacking):
    files = {"bot.toml": 'run = "./bot"', "requirements.txt": "-e .", "go.mod": "require x y"}
    assert lacking(files) == []


def test_a_host_without_a_sandbox_lacks_only_python_packages(lacking):
    files = {"requirements.txt": "pytest\nabsent", "Cargo.toml": '[dependencies]\ndice = "1"'}
    assert lacking(files, json.loads(json.dumps(stock(sandboxed=False)))) == ["absent (pip)"]


@pytest.mark.parametrize("language", Language)
def test_no_kit_is_refused(tmp_path, language):
    create_kit(tmp_path / "bot", language)
    needs = missing(pack(tmp_path / "bot", Limits()).archive, STOCK)
    assert bool(needs) == (language not in (Language.PYTHON, Language.CPP))
