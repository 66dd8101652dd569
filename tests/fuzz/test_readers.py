"""Whatever a reader is given, it ends in a result or a refusal, without much time or memory."""

import gzip
import io
import json
import os
import re
import tarfile
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from fuzzing import AWKWARD, damaged, flipped, fuzz, result_or_refusal, timeout
from helpers import ROOT
from ryzykanci import State
from ryzykanci.rules.cards import STANDARD_DECK, check_deck
from ryzykanci.rules.replay import BrokenRules
from ryzykanci.v1.referee_pb2 import Answer, Answers, BotMessage
from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.bots.packaging.manifest import read_manifest
from ryzykanci_referee.bots.packaging.upload import digest_of, file_names, pack, unpack
from ryzykanci_referee.ladder.moments import when
from ryzykanci_referee.ladder.people.class_lists.reader import (
    ENCODINGS,
    MEANINGS,
    open_list,
    people_in,
)
from ryzykanci_referee.ladder.people.class_lists.workbook import Workbook
from ryzykanci_referee.ladder.settings import read_settings, template
from ryzykanci_referee.match.deck import read_deck
from ryzykanci_referee.match.game import Game
from ryzykanci_referee.match.wire.answers import BotFault, fault_in, read_answers
from ryzykanci_referee.replays import files
from ryzykanci_referee.replays.viewer.story import story

pytestmark = timeout


def saved(folder, name, data):
    (folder / name).write_bytes(data)
    return folder / name


def a_replay():
    game = Game.dealt(1, 2, 1, STANDARD_DECK)
    while game.advance():
        game.play(game.any_move(), "a note")
    packed = game.record(("one", "two"), with_replay=True).replay
    return files.replay_json(files.unpack(packed)).encode()


@fuzz(150)
@given(data=damaged(a_replay()))
@example(data=rb'{"\ud800": 1}')
@example(data=rb'{"events": [{"forfeited": {"fault": "\ud800"}}]}')
def test_replays(tmp_path, data):
    with result_or_refusal(BrokenRules):
        replay = files.read_replay(saved(tmp_path, "game.json", data))
        replay.verify()
        json.dumps(story(replay, seat=0), ensure_ascii=False).encode()


@fuzz(150)
@given(data=damaged((ROOT / "docs/deck.toml").read_bytes()))
@example(data=b"Guide = [1, 1, 1, 1, 1, 1, 1, 1, 0x" + b"f" * 5000 + b"]")
def test_decks(tmp_path, data):
    with result_or_refusal():
        check_deck(read_deck(saved(tmp_path, "deck.toml", data)))


MANIFESTS = (
    b'name = "a"\nbuild = "make all"\nrun = "./bot --fast \'a b\'"\nenv = { DEPTH = "3" }\n',
    b'run = ["python", "bot.py"]\n[env]\nA = "b"\n',
)


@fuzz(150)
@given(data=damaged(*MANIFESTS))
@example(data=b"a." * 8000 + b"a = 1")
@example(data=b'"a".' * 8000 + b"a = 1")
@example(data=b"[a" + b" " * 63_000 + b"x")
def test_manifests(tmp_path, data):
    with result_or_refusal():
        program = read_manifest(saved(tmp_path, "bot.toml", data).parent)
        words = [program.name, *program.run, *program.env, *program.env.values()]
        assert program.name and program.run and b"\0" not in "".join(words).encode()


SETTINGS = (
    template().encode(),
    b'deadline = "2027-01-15 23:59 Europe/Warsaw"\ntoolchains = ["/opt/x"]\nseats = 3\n',
    b'deadline = 2027-01-15T23:59:00+01:00\nurl = "https://a.example"\nrating = "openskill"',
)


@fuzz(150)
@given(data=damaged(*SETTINGS))
@example(data=b'toolchains = ["~nobody-here/x"]')
@example(data=b'toolchains = ["\\u0000"]')
def test_settings(tmp_path, data):
    with result_or_refusal():
        read = read_settings(saved(tmp_path, "ladder.toml", data).parent)
        assert 2 <= read.seats <= 5 and (not read.deadline or when(read.deadline))
        for folder in read.toolchains:
            os.fspath(folder.resolve())


CLASS_LISTS = (
    b'name,email,team\n"Doe, A",a@example.org,Red\nB,b@example.org,Red\n',
    "Lista\r\nImię;Nazwisko;Nr albumu;Nick\r\nA;B;007;ab\r\nC;D;8;cd\r\n".encode("cp1250"),
    b"Student,ID,SIS Login ID,Section,Status\nPoints Possible,,,,\nA,1,a@b.c,S,\nB,2,,S,Dropped\n",
)


def check_class_list(data, **choices):
    with result_or_refusal():
        table = open_list(data, **choices)
        json.dumps([table.notes, table.sheets], ensure_ascii=False).encode()
        for person in people_in(table).people:
            assert person.name or person.email or person.student_id
            assert b"\0" not in "".join(map(str, vars(person).values())).encode()


@fuzz(150)
@given(
    data=damaged(*CLASS_LISTS),
    encoding=st.just("") | st.sampled_from([*ENCODINGS, "utf-7", "idna", "zlib", "\0"]),
    columns=st.dictionaries(st.integers(-1, 5), st.sampled_from(["", *MEANINGS]), max_size=2),
)
def test_class_lists(data, encoding, columns):
    check_class_list(data, encoding=encoding, columns=columns)


def workbook_parts():
    sheet = (book := openpyxl.Workbook()).active
    for row in [
        ["name", "email", "id", "team"],
        ["A", "a", 7, "Red"],
        ["B", None, 8.0, None, "=1"],
    ]:
        sheet.append(row)
    sheet["B2"].hyperlink, sheet["C2"].number_format = "mailto:a@example.org", "000"
    sheet.merge_cells("D2:D3")
    book.save(data := io.BytesIO())
    with zipfile.ZipFile(data) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "docProps" not in name}


@st.composite
def damaged_workbooks(draw, parts):
    """Most damage to XML stops its parser, so this also replaces whole values."""
    name = draw(st.just("xl/worksheets/sheet1.xml") | st.sampled_from(sorted(parts)))
    part = parts[name]
    values = [found.span() for found in re.finditer(rb'(?<==")[^"]*|(?<=>)[^<]+', part)]
    start, end = draw(st.sampled_from(values))
    new = draw(st.sampled_from([*AWKWARD, "", "A1:XFD1048576", "XFD1", "A0", "e", "b", "d"]))
    changed = st.just(part[:start] + new.encode() + part[end:]) | damaged(part)
    return draw(st.just(zipped(parts | {name: draw(changed)})) | flipped(zipped(parts)))


@pytest.mark.filterwarnings("ignore::UserWarning")
@fuzz(150)
@given(data=damaged_workbooks(workbook_parts()))
def test_class_lists_in_workbooks(data):
    check_class_list(data)


@st.composite
def rearranged_sheets(draw, parts):
    """Well-formed XML with all its values, but with rows and cells renumbered or out of order."""
    sheet = ElementTree.fromstring(parts[name := "xl/worksheets/sheet1.xml"])
    rows = sheet.find("{*}sheetData")
    for _ in range(draw(st.integers(1, 2))):
        parent = draw(st.sampled_from([rows, *rows[1:]]))
        element = draw(st.sampled_from(rows[1:] if parent is rows else list(parent)))
        places = ["2", "3", "9"] if parent is rows else ["A2", "B2", "A3", "C3"]
        if place := draw(st.none() | st.sampled_from(places)):
            element.set("r", place)
        else:
            parent.remove(element)
            parent.append(element)
    return zipped(parts | {name: ElementTree.tostring(sheet)})


@fuzz(15, most=500)
@given(data=rearranged_sheets(workbook_parts()))
def test_no_cell_of_a_workbook_silently_replaces_another(data):
    with result_or_refusal():
        book = Workbook(data)
        rows, _ = book.read(book.sheets[0])
        assert {"A", "a", "007", "B", "8"} <= {text for row in rows for text in row.cells.values()}


FILES = {"top/bot.toml": MANIFESTS[1], "top/bot.py": b"print()\n" * 50, "top/a/b": b""}
names = st.lists(
    st.sampled_from(
        ["top", "a", "A", "bot.toml", "x.py", "..", ".", "", "C:", "\\", "é", "e\u0301"]
    )
    | st.text(max_size=3),
    min_size=1,
    max_size=3,
).map("/".join)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return data.getvalue()


def tarred(files, links=()):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w") as archive:
        for name, content in files.items():
            (info := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(info, io.BytesIO(content))
        for name, target, kind in links:
            info = tarfile.TarInfo(name)
            info.linkname, info.type = target, kind
            archive.addfile(info)
    return data.getvalue()


def with_checksum(tar):
    """Of its first header. Otherwise nearly all damage would stop there."""
    total = sum(tar[:148]) + 8 * 32 + sum(tar[156:512])
    return tar[:148] + b"%06o\0 " % total + tar[156:]


more_files = st.dictionaries(names, st.just(b"x"), max_size=3).map(lambda more: FILES | more)
kinds = st.sampled_from([tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.DIRTYPE, tarfile.GNUTYPE_SPARSE])
TAR = tarred(FILES)


@pytest.mark.filterwarnings("ignore:Duplicate name")
@fuzz(150)
@given(
    data=flipped(zipped(FILES))
    | flipped(zipped(FILES, zipfile.ZIP_STORED))
    | more_files.map(zipped)
    | flipped(gzip.compress(TAR, mtime=0))
    | flipped(TAR[:512]).map(lambda head: gzip.compress(with_checksum(head[:512] + TAR[512:])))
    | st.builds(tarred, more_files, st.lists(st.tuples(names, names, kinds), max_size=3)).map(
        gzip.compress
    )
)
def test_archives(tmp_path_factory, data):
    folder = tmp_path_factory.mktemp("archive")
    with result_or_refusal():
        upload = pack(saved(folder, "upload", data), Limits(unpacked_mb=1))
        assert digest_of(upload.archive) == upload.digest
        unpack(upload.archive, folder / "bot")
        found = {path for path in folder.rglob("*") if not path.is_dir()} - {folder / "upload"}
        assert found == {Path(folder, "bot", name) for name in file_names(upload.archive)}


numbers = st.integers(0, 4) | st.integers(-(2**31), 2**31 - 1)
answers = st.builds(Answer, game_id=st.integers(0, 4), move_index=st.none() | numbers) | st.builds(
    Answer, game_id=st.integers(0, 4), error=st.text(), note=st.text()
)
messages = st.lists(answers, max_size=4).map(
    lambda given: BotMessage(answers=Answers(answers=given)).SerializeToString()
)


@fuzz(150)
@given(data=messages | messages.flatmap(flipped) | st.binary())
def test_answers(data):
    moves = State(4, 1).legal_moves
    with result_or_refusal(BotFault):
        for game_id, answer in zip([1, 2, 3], read_answers(data, [1, 2, 3]), strict=True):
            if fault_in(answer, moves) is None:
                assert answer.game_id == game_id and 0 <= answer.move_index < len(moves)
