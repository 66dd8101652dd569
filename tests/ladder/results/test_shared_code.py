"""The hints that a bot uses a bundled bot or another owner's files."""

import codecs
import tempfile
from pathlib import Path

import pytest
from sqlalchemy import event

from ryzykanci_bots import BUNDLED
from ryzykanci_referee.bots.kits import Language, create_kit, strategy_file
from ryzykanci_referee.bots.packaging.upload import pack
from ryzykanci_referee.bots.program import bundled_source
from ryzykanci_referee.ladder.db.models import Bot, Entry, Finals, Source
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.ladder.people import owners
from ryzykanci_referee.ladder.results.shared_code import Hint, hints

EXPERT = "It imports the bundled bot expert."


def code(word):
    return "".join(f"def {word}_{n}():\n    return {n}\n" for n in range(20))


@pytest.fixture
def ladder(club):
    ladder = club.open()
    yield ladder
    ladder.engine.dispose()


@pytest.fixture
def enter(ladder, tmp_path):
    """Stores an upload as a bot's active version, without building it."""

    def enter(owner_name, files, name="bot"):
        folder = files
        if isinstance(files, dict):
            folder = Path(tempfile.mkdtemp(dir=tmp_path))
            for path, text in ({"bot.toml": 'run = "python bot.py"'} | files).items():
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_bytes(text if isinstance(text, bytes) else text.encode())
        upload = pack(folder, ladder.settings.limits)
        with ladder.writing() as session:
            session.merge(Source(digest=upload.digest, archive=upload.archive))
            session.flush()
            owner = owners.enrol(session, owner_name)
            bot = next((bot for bot in owner.bots if bot.name == name), None)
            if bot is None:
                session.add(bot := Bot(owner=owner, name=name, chosen_at=now()))
            version = owners.version_with(bot, upload.digest, "Python", now())
            owners.activate(bot, version, now())
        return version

    return enter


def found(ladder):
    with ladder.reading() as session:
        return [(hint.bot, hint.version, hint.file, hint.what) for hint in hints(session)]


def test_a_copy_of_a_replaced_version_is_found(ladder, enter):
    enter("Sowy", {"strategy.py": code("first")})
    enter("Sowy", {"strategy.py": code("second")})
    copy = enter("Lisy", {"src/mine.py": code("first")})
    what = "It is the same as strategy.py in Sowy/bot version 1."
    with ladder.reading() as session:
        assert hints(session) == [Hint(copy.bot_id, "Lisy/bot", 1, "src/mine.py", what)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("copies", [1, 3000], ids=["small", "large"])
def test_the_way_a_file_was_saved_does_not_matter(ladder, enter, encoding, copies):
    text = code("żubr") * copies
    enter("Ada", {"a.py": text})
    enter("Bob", {"b.txt": text.replace("\n", " \t\r\n\r\n").encode(encoding)})
    enter("Cyd", {"a.py": f"{text}pass"})
    assert found(ladder) == [
        ("Ada/bot", 1, "a.py", "It is the same as b.txt in Bob/bot version 1."),
        ("Bob/bot", 1, "b.txt", "It is the same as a.py in Ada/bot version 1."),
    ]


def test_only_active_versions_and_finalists_count(ladder, enter):
    imports = "import ryzykanci_bots.expert_bot"
    enter("Ada", {"replaced.py": imports})
    finalist = enter("Ada", {"finals.py": imports, "both.py": imports})
    enter("Ada", {"both.py": imports})
    with ladder.writing() as session:
        entries = [Entry(version_id=finalist.id)]
        session.add(Finals(started_at=now(), seats=4, deals=1, tables={}, entries=entries))
    assert found(ladder) == [("Ada/bot", 3, "both.py", EXPERT), ("Ada/bot", 2, "finals.py", EXPERT)]


def test_own_bots_and_deleted_owners_are_left_out(club, ladder, enter):
    for owner, name in [("Ada", "one"), ("Ada", "two"), ("Bob", "one")]:
        enter(owner, {"bot.py": code("same")}, name)
    assert [row[0] for row in found(ladder)] == ["Ada/one", "Ada/two", "Bob/one"]
    club.sql("UPDATE owners SET deleted = true WHERE name = 'Bob'")
    assert found(ladder) == []


@pytest.mark.parametrize("name", BUNDLED)
def test_a_copy_of_a_bundled_bot(ladder, enter, name):
    for owner in ("Ada", "Bob"):
        enter(owner, {"bot.py": bundled_source(name).read_bytes()})
    what = f"It is the same as the bundled bot {name}."
    assert found(ladder) == [("Ada/bot", 1, "bot.py", what), ("Bob/bot", 1, "bot.py", what)]


def test_a_copy_of_a_yardstick_from_an_earlier_release(club, ladder, enter):
    old = enter("Ada", {"bot.py": code("old")}, "greedy")
    club.sql("UPDATE bots SET owner_id = NULL WHERE id = :id", id=old.bot_id)
    enter("Bob", {"bot.py": code("old")})
    assert found(ladder) == [("Bob/bot", 1, "bot.py", "It is the same as the bundled bot greedy.")]


@pytest.mark.parametrize("search", [False, True])
def test_honest_kits_get_no_hint(ladder, enter, tmp_path, search):
    for language in Language:
        for owner in ("Ada", "Bob", "Cyd"):
            create_kit(folder := tmp_path / owner / language, language, search)
            if owner == "Cyd":
                for path in (strategy_file(folder), *folder.rglob("*[tT]est*.*")):
                    path.write_bytes(path.read_bytes() + b"edited")
            enter(owner, folder, language.value)
    assert found(ladder) == []


def test_files_that_say_nothing(ladder, enter):
    names = "LICENSE lib/Licence.txt Cargo.lock package-lock.json go.sum .gitignore generated/pb.ts"
    files = {name: code("same") for name in names.split()}
    files |= {"__init__.py": "", "tiny.py": "DEPTH = 3" + "\n" * 500}
    files["bot.toml"] = f'run = "python bot.py {"--fast " * 50}"'
    enter("Ada", files)
    enter("Bob", files)
    assert found(ladder) == []


def test_imports(ladder, enter):
    spellings = [
        "from ryzykanci_bots import expert_bot",
        "from ryzykanci_bots import expert_bot as greedy_bot",
        "from ryzykanci_bots import (\n    QUICK,  # Not (greedy_bot).\n    expert_bot,\n)",
        "from ryzykanci_bots \\\r\n    import expert_bot",
        "from ryzykanci_bots.expert_bot import *",
        "import os, ryzykanci_bots.expert_bot as x",
        "def f():\n\tx = '#\\''; import ryzykanci_bots.expert_bot",
        "# C:\\\nimport ryzykanci_bots.expert_bot",
        'importlib.import_module(\n    "ryzykanci_bots.expert_bot"\n)',
        "import_module('.expert_bot', package='ryzykanci_bots')",
        "__import__('ryzykanci_bots.expert_bot')",
        codecs.BOM_UTF8 + b"import ryzykanci_bots.expert_bot  # \xbf\0",
        "import ryzykanci_bots.expert_bot\nx = " + "(" * 2_000_000,
    ]
    for number, text in enumerate(spellings):
        enter(f"{number:02}", {"bot.py": text})
    assert found(ladder) == [(f"{n:02}/bot", 1, "bot.py", EXPERT) for n in range(len(spellings))]


def test_mentions_are_not_imports(ladder, enter):
    mentions = [
        "import os  # import ryzykanci_bots.expert_bot",
        '"""Unlike\nfrom ryzykanci_bots import expert_bot\n"""',
        "print('import ryzykanci_bots.expert_bot')",
        "from ryzykanci_bots import BUNDLED\nimport expert_bot",
        "RIVAL = 'ryzykanci_bots.expert_bot'",
    ]
    files = {f"{number}.py": text for number, text in enumerate(mentions)}
    files["README.md"] = "import ryzykanci_bots.expert_bot"
    files["bot.toml"] = 'run = "python 0.py"  # python -m ryzykanci_bots.expert_bot'
    enter("Ada", files)
    assert found(ladder) == []


@pytest.mark.parametrize(
    "run",
    ['"python -m ryzykanci_bots.expert_bot"', '["sh", "-c", "python -mryzykanci_bots.expert_bot"]'],
)
def test_a_command_that_runs_a_bundled_bot(ladder, enter, run):
    enter("Ada", {"bot.toml": f"run = {run}"})
    assert found(ladder) == [("Ada/bot", 1, "bot.toml", "It runs the bundled bot expert.")]


def test_a_file_that_imports_and_is_shared_has_one_hint(ladder, enter):
    text = f"from ryzykanci_bots import search_bot, greedy_bot\n{code('same')}"
    enter("Ada", {"bot.py": text})
    enter("Ada", {"bot.py": ""})
    enter("Bob", {"bot.py": text})
    what = (
        "It imports the bundled bots greedy and search. "
        "It is the same as bot.py in Ada/bot version 1."
    )
    assert found(ladder) == [("Bob/bot", 1, "bot.py", what)]


def test_a_common_library_is_counted_and_hides_nothing(ladder, enter):
    library = {f"lib/{n:03}.py": code(f"lib{n}") for n in range(100)}
    for owner in "ABCDEF":
        enter(owner, library | {"mine.py": code("A" if owner == "F" else owner)})

    def common(path):
        named = ", ".join(f"{path} in {owner}/bot version 1" for owner in "BCD")
        return f"It is the same as {named} and a file of 2 more teams."

    rows = found(ladder)
    assert len(rows) == 6 * 5
    assert [row[2:] for row in rows[:5]] == [
        ("mine.py", "It is the same as mine.py in F/bot version 1."),
        *((path, common(path)) for path in list(library)[:3]),
        ("lib/003.py", f"{common('lib/003.py')} Not shown: 96 more hints for this bot."),
    ]


def test_an_archive_is_read_once(ladder, enter):
    enter("Ada", {"bot.py": "import ryzykanci_bots.expert_bot"})
    first, queries = found(ladder), []
    event.listen(ladder.engine, "before_cursor_execute", lambda *given: queries.append(given[2]))
    assert found(ladder) == first == [("Ada/bot", 1, "bot.py", EXPERT)]
    assert queries
    assert not [query for query in queries if "archive" in query]
