"""Manifests, as people save them and as they get them wrong."""

import pytest

from ryzykanci_referee.bots.packaging.manifest import find_program
from ryzykanci_referee.bots.packaging.paths import portable_command
from ryzykanci_referee.bots.program import Program, unique_names
from ryzykanci_referee.errors import BadInput

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1250"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    "text",
    [
        'name = "żółw"\nbuild = "make"\nrun = "./bot \'a b\'"\n',
        'Name = " żółw "\nBUILD = "make"\nRun = ["./bot", "a b"]',
        "name = “żółw”\nbuild = “make”\nrun = [“./bot”, “a b”]",
    ],
)
def test_a_manifest(tmp_path, text, encoding):
    (tmp_path / "Bot.TOML").write_text(text, encoding, newline="\r\n")
    assert find_program(str(tmp_path)) == Program("żółw", ("./bot", "a b"), tmp_path, "make")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "run is missing"),
        ("run = ./bot", "not valid TOML"),
        ("run = 3", "run must be text or a list"),
        ('run = "make && ./bot"', "run has no shell"),
        ('run = "./bot \'a"', "run: no closing quotation"),
        ('run = "./bot"\nbiuld = "make"', "unknown key biuld. Did you mean build?"),
        ('run = "./bot"\nRUN = "./bot"', "run is given twice"),
        ('run = "./bot"\nbuild = ["make"]', "build must be text"),
        ('run = "./bot"\nenv = 1', "env must be a table"),
    ],
)
def test_a_broken_manifest(tmp_path, text, message):
    (tmp_path / "bot.toml").write_text(text)
    with pytest.raises(BadInput, match=f"bot.toml: {message}"):
        find_program(str(tmp_path))


@pytest.mark.parametrize(
    ("run", "words"),
    [
        (r"'python src\main.py'", ["python", r"src\main.py"]),
        (r'"python src\main.py"', ["python", r"src\main.py"]),
        (r'"python src\bot.py"', ["python", r"src\bot.py"]),
        (r'"python src\\bot.py"', ["python", r"src\bot.py"]),
        (r'"python .\new\train.py -v"', ["python", r".\new\train.py", "-v"]),
        (r'["python", "src\utils\run.py"]', ["python", r"src\utils\run.py"]),
        (r'["python", "src\test.py"]', ["python", r"src\test.py"]),
        (r'"target\release\bot.exe"', [r"target\release\bot.exe"]),
        (r'"bin\tool.exe"', [r"bin\tool.exe"]),
        ('"py -3.12 bot.py"', ["python", "bot.py"]),
        ('"Python.EXE -u bot.py"', ["python", "-u", "bot.py"]),
        # These have always worked.
        (r"'python my\ bot.py \$5 a\\b'", ["python", "my bot.py", "$5", r"a\b"]),
        (r'"python\tbot.py\tdata.txt"', ["python", "bot.py", "data.txt"]),
        ('"""java -cp lib\nbot.Main"""', ["java", "-cp", "lib", "bot.Main"]),
        (r'["python", "-c", "import a\na.go()"]', ["python", "-c", "import a\na.go()"]),
        (r"""'sh -c "printf \"a\n\""'""", ["sh", "-c", r'printf "a\n"']),
        ("“./bot ‘a b’”", ["./bot", "a b"]),
        ('"python3.12 bot.py"', ["python3.12", "bot.py"]),
    ],
)
def test_backslashes_and_other_habits_in_run(tmp_path, run, words):
    (tmp_path / "bot.toml").write_text(f"run = {run}\n", "utf-8")
    assert list(find_program(str(tmp_path)).run) == words


@pytest.mark.parametrize(
    ("run", "started"),
    [
        (r"python SRC\Main.py src Src", "python src/main.py src Src"),
        ("python src/zo\u0301łw.py", "python src/z\u00f3łw.py"),
        (r".\bin\BOT.exe a\b", r"./bin/bot a\b"),
        ("tool.exe", "./tool"),
        ("java.exe -jar ./SRC/main.py", "java -jar ./src/main.py"),
        ("tool", "tool"),
        ("./tool ../X/TOOL link/MAIN.py", "./tool ../X/TOOL link/MAIN.py"),
    ],
)
def test_paths_in_run_are_spelled_as_the_files_are(tmp_path, run, started):
    for name in ("src/main.py", "src/z\u00f3łw.py", "bin/bot", "tool"):
        (tmp_path / "x" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "x" / name).touch()
    (tmp_path / "x/link").symlink_to("src")
    assert portable_command(tuple(run.split()), tmp_path / "x") == tuple(started.split())


def test_a_manifest_that_notepad_has_named(tmp_path):
    (tmp_path / "bot.toml.txt").touch()
    with pytest.raises(BadInput, match=r"Rename bot\.toml\.txt"):
        find_program(str(tmp_path))


def test_names_are_made_unique():
    assert unique_names(["a", "a#2", "a", "b", "a"]) == ["a", "a#2", "a#3", "b", "a#4"]
