import codecs
import datetime
import io
import time
import zipfile

import openpyxl
import pytest

from courses import read_class_list
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.ladder.people.class_lists import reader

CLEAN = "name,email,student id,team\nŁucja Żak,lz@example.org,007,Żubry\nJan Nowak,,8,\n"
PEOPLE = [("Łucja Żak", "lz@example.org", "007", "Żubry"), ("Jan Nowak", "", "8", "")]


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1250"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ", ").encode("utf-8-sig"),
        f"Team,,,\nAlgorithms, autumn\n,,,\n{CLEAN},,,\n\n".encode(),
        f"sep=;\n{CLEAN.replace(',', ';')}".encode(),
        CLEAN.replace("name,email,student id,team", " NAME ,E-Mail,Student_ID,Team:").encode(),
        CLEAN.replace("007", '="007"').replace("8,", "8,-").encode(),
        f"```\n{CLEAN}```".replace("8,", "8.0,").replace("Jan Nowak", '"Jan\nNowak"').encode(),
        CLEAN.replace("Jan", "name,email,student id,team\nJan").encode(),
        "Lp.;Nazwisko;Imię;Nr albumu;Grupa;Zespół;Adres e-mail\n"
        "1;Żak;Łucja;007;A;Żubry;lz@example.org\n2;Nowak;Jan;8;A\n".encode("cp1250"),
    ],
)
def test_it_reads_like_a_clean_one(data):
    people = read_class_list(data).people
    assert [(p.name, p.email, p.student_id, p.team) for p in people] == PEOPLE


def test_a_group_is_no_team_and_that_is_said():
    read = read_class_list(b"name,group\nAda,1")
    assert (read.people[0].team, read.ignored) == ("", ["group"])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no row of headings"),
        (b"Ada,ada@example.org", "no row of headings"),
        (b"name,team\n", "nobody under them"),
        (b"PK\x03\x04", "not a CSV file"),
        (b"name,team\nLovelace, Ada,Owls", "Line 2 has more cells.*quotation marks"),
        (b'name,team\n"Ada,Owls\nBob,Owls', "quotation mark"),
        (b'name,team\n"Ada,Owls\nBob",Owls', "quotation mark"),
        (b"name,email\nAda,Owls", "Line 2: Owls is no email"),
        (b"name,team\n,Owls", "Line 2 names nobody"),
        (b"name\nAda\n\nada", "Lines 2 and 4 have the same name"),
        (b"email,mail\na@b,c@d", "email and mail mean the same"),
        (b"name,student id\nAda,7.3E+08", "Line 2: .*7.3E.08.*lost digits"),
        (b"name,team\nAda,#REF!", "Line 2: .*team.*#REF!"),
        (b"name\nA\0da", "line 2 has a zero byte"),
        (b"%PDF-1.7\nname", "not a CSV file"),
        (b"<html><table><tr><td>name", "not a CSV file"),
        (b"name\n" + b"x" * 2**20, "larger than 1 MB"),
        (b"name\n" + b"x\n" * 5001, "more than 5,000"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_or_else_the_cause_is_named(data, cause):
    with pytest.raises(BadInput, match=cause):
        read_class_list(data)


def found(data, **choices):
    read = reader.people_in(reader.open_list(data, **choices)) if choices else read_class_list(data)
    return [(p.name, p.email, p.student_id, p.team) for p in read.people]


def notes(data, **choices):
    return " ".join(reader.open_list(data, **choices).notes)


def meanings(data, **choices):
    return [column.meaning for column in reader.open_list(data, **choices).columns]


CANVAS = f"""Student,ID,SIS User ID,SIS Login ID,Section,Bot (77),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Lis, Anna",501,007,al@example.org,AI,,
"Student, Test",502,,{"3f" * 20},AI,,
"""
ANNA = ("Anna Lis", "al@example.org", "007", "")
EXPORTS = {
    "Canvas": (CANVAS, ("Lis, Anna", *ANNA[1:])),
    "Canvas, logins": (CANVAS.replace("al@example.org", "alis"), ("Lis, Anna", "", "007", "")),
    "Canvas, no SIS IDs": (
        "LastName,FirstName,ID,SIS Login ID,Section\nPoints Possible,,,,\n"
        "Lis,Anna,501,al@example.org,AI\nStudent,Test,502,,AI",
        ("Anna Lis", "al@example.org", "", ""),
    ),
    "Canvas, groups": (
        "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
        "Anna Lis,501,007,al@example.org,AI,Lab 1,5,",
        ANNA,
    ),
    "Moodle, grades": (
        "First name,Last name,ID number,Institution,Email address,Suspended,Course total (Real)\n"
        "Anna,Lis,007,,al@example.org,,-\nJan,Kot,8,,jk@example.org,Yes,-",
        ANNA,
    ),
    "Moodle, Polish": (
        "Imię,Nazwisko,Numer ID,E-mail,Zawieszone,Grupy\n"
        "Anna,Lis,007,al@example.org,,A\nJan,Kot,8,jk@example.org,Tak,A",
        ANNA,
    ),
    "Moodle, participants": (
        "First name / Last name,Username,ID number,Email address,Groups,Status\n"
        "Anna Lis,x@example.org,007,al@example.org,A,Active\nJan Kot,jk,8,,A,Suspended",
        ANNA,
    ),
    "Moodle, users": (
        "id,username,email,firstname,lastname,idnumber\n51,alis,al@example.org,Anna,Lis,007",
        ANNA,
    ),
    "Moodle, groups": (
        "Group,First name,Last name,ID number,Email address\n"
        "Lab,Anna,Lis,007,al@example.org\nLecture,Anna,Lis,007,al@example.org",
        ANNA,
    ),
    "USOS": (
        "os_id;nazwisko;imie;imie2;skreslony;rezygnacja;indeks;login_office365\n"
        "91;Lis;Anna;Ewa;0;0;007;al@example.org\n92;Kot;Jan;;1;0;8;\n93;Wilk;Ewa;;0;1;9;",
        ANNA,
    ),
    "Microsoft Forms": (
        "ID,Start time,Completion time,Email,Name,What is your student ID?\n"
        "1,9:00,9:01,al@example.org,Anna Lis,007",
        ANNA,
    ),
    "Microsoft Forms, anonymous": (
        "ID,Start time,Completion time,Email,Name,Name2,Your e-mail (at school),Student ID\n"
        "1,9:00,9:01,anonymous,,Anna Lis,al@example.org,007",
        ANNA,
    ),
    "Microsoft Forms, Polish": (
        "ID;Godzina rozpoczęcia;Godzina ukończenia;Adres e-mail;Nazwa;Nazwisko;Podaj nr albumu\n"
        "1;9:00;9:01;al@example.org;Anna Lis;Lis;007",
        ANNA,
    ),
    "Google Forms": (
        "Timestamp,Username,Your full name,Student number\n9:00,al@example.org,Anna Lis,007",
        ANNA,
    ),
    "Outlook": ("name,email,id\nAnna Lis,Anna Lis <al@example.org>,007", ANNA),
}


@pytest.mark.parametrize(("text", "person"), EXPORTS.values(), ids=EXPORTS)
def test_exports_give_the_right_people(text, person):
    assert found(text.encode()) == [person]


def test_rows_that_are_left_out_are_named():
    assert read_class_list(CANVAS.encode()).skipped == [
        'Line 2, "Manual Posting", is not a person.',
        'Line 3, "Points Possible", is not a person.',
        'Line 5, "Student, Test", is not a person.',
    ]
    assert read_class_list("name,skreślony\nAda,N\nBob,T".encode()).skipped == [
        'Line 3, "Bob", has left: the column "skreślony" says T.'
    ]
    with pytest.raises(BadInput, match=r"Every row .* left out.*Bob"):
        read_class_list(b"name,suspended\nBob,1")


def test_the_habits_of_a_platform_do_not_apply_to_other_lists():
    data = b"name,Nazwa,Team (2025),user_id\nTest Student,x,Owls,5\nAnonymous,y,Owls,6"
    assert found(data) == [("Test Student", "", "", ""), ("Anonymous", "", "", "")]


def test_a_title_and_a_total_are_not_people():
    read = read_class_list(b"Team,\nnick,points\naverage,3\nTotal,3")
    assert [person.nickname for person in read.people] == ["average"]
    assert read.skipped == ['Line 4, "Total", is not a person.']


def test_an_id_that_counts_rows_is_used_with_a_note():
    data = b"ID,Name\n1,Ada\n2,Bob"
    assert found(data) == [("Ada", "", "1", ""), ("Bob", "", "2", "")]
    assert "only counts" in notes(data)
    assert not notes(data, columns={0: ""}) and not notes(b"ID,Name\n4711,Ada\n4712,Bob")


def test_a_login_is_no_email_unless_all_are_addresses():
    data = b"name,login\nAda,ada@example.org\nBob,bob"
    assert meanings(data) == ["name", ""] and '"login"' in notes(data)


def test_columns_can_be_reassigned():
    data = b"name,email,mail,group,id,code\nAda,Owls,a@example.org,A,1,007"
    table = reader.open_list(data)
    assert [(c.heading, c.meaning, c.samples) for c in table.columns[1:4]] == [
        ("email", "email", ["Owls"]),
        ("mail", "email", ["a@example.org"]),
        ("group", "", ["A"]),
    ]
    chosen = {1: "", 3: "team", 5: "student_id"}
    assert found(data, columns=chosen) == [("Ada", "a@example.org", "007", "A")]
    assert "no column 10" in notes(data, columns={9: "team"})
    with pytest.raises(BadInput, match="shoe"):
        reader.open_list(data, columns={0: "shoe"})


def test_a_list_without_headings_keeps_its_first_person():
    data = b"Lis, Anna;al@example.org;x\nKot, Jan;jk@example.org;student"
    assert [p[0] for p in found(data, columns={0: "name", 1: "email"})] == ["Lis, Anna", "Kot, Jan"]


def test_a_first_row_that_may_be_a_person_is_named():
    table = reader.open_list(b"Ada,Owls\nBob,Owls", columns={0: "name"})
    assert [column.heading for column in table.columns] == ["Ada", "Owls"]
    assert 'Line 1, "Ada", was read as the headings' in reader.people_in(table).skipped[0]


def test_the_encoding_is_said_and_can_be_chosen():
    data = "name\nInés Muñoz".encode("cp1252")
    assert reader.open_list(data).encoding == "cp1250" and "Windows-1250" in notes(data)
    assert found(data, encoding="Windows-1252")[0][0] == "Inés Muñoz"
    table = reader.open_list(data, encoding="Windows-1252")
    assert (table.encoding, table.notes, table.sheets) == ("cp1252", [], [])
    assert all(codecs.lookup(name).name == name for name in reader.ENCODINGS)


def test_windows_1250_that_is_partly_valid_as_utf_8():
    assert found("name\nRÓŻA Michał".encode("cp1250"))[0][0] == "RÓŻA Michał"


@pytest.mark.parametrize("name", ["Łucja Żak", "Zoë", "Олена", "王小明李华", "\ufeff"])
def test_a_bad_byte_in_utf_8_is_named(name):
    text = f"{name}name\nAda\n" if name == "\ufeff" else f"name\r\n{name}\r\n"
    with pytest.raises(BadInput, match=r"Line 3 .*UTF-8"):
        read_class_list(text.encode() + b"Ren\xe9")


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [("utf8", "Line 2 .*UTF-8"), ("klingon", "not an encoding"), ("hex", "not an encoding")],
)
def test_an_encoding_that_does_not_fit(encoding, cause):
    with pytest.raises(BadInput, match=cause):
        reader.open_list(b"name\nRen\xe9", encoding)


def test_an_unknown_encoding_of_an_empty_file():
    with pytest.raises(BadInput, match="not an encoding"):
        reader.open_list(b"", "klingon")


def book(*rows):
    workbook = openpyxl.Workbook()
    for row in rows or [("name", "email", "student id", "team"), ANNA]:
        workbook.active.append(row)
    return workbook


def saved(workbook, old=b"", new=b""):
    """`old` is replaced in the first sheet's XML, for what openpyxl does not write."""
    workbook.save(plain := io.BytesIO())
    source = zipfile.ZipFile(plain)
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in source.namelist():
            part = source.read(name)
            if old and name.endswith("sheet1.xml"):
                assert old in part
                part = part.replace(old, new)
            archive.writestr(name, part)
    return data.getvalue()


def test_a_workbook_reads_as_it_looks():
    workbook = book(
        ["Algorithms"],
        [],
        ["Name", "Email", "Student ID", "Team", "Mark"],
        ["Ada", "write to her", 7, "Owls", "#DIV/0!", "a remark"],
        ["Bob", "b@example.org", 12345, None, "=1+1"],
        ["Cy", None, 42],
    )
    sheet = workbook.active
    sheet["B4"].hyperlink = "mailto:a@example.org?subject=Hello"
    sheet["B5"].hyperlink = "mailto:old@example.org"
    sheet["C4"].number_format, sheet["C6"].number_format = "000000", '"s"00\\-00'
    sheet.merge_cells("A1:E1")
    sheet.merge_cells("D4:D5")
    sheet.row_dimensions[6].hidden = True
    sheet["XFD1"].number_format = sheet["A1000000"].number_format = "0"
    data = saved(workbook, b"<v>12345<", b"<v>12345.0<")
    assert found(data) == [
        ("Ada", "a@example.org", "000007", "Owls"),
        ("Bob", "b@example.org", "12345", "Owls"),
        ("Cy", "", "s00-42", ""),
    ]
    assert "hidden" in notes(data) and read_class_list(data).people[0].line == 4


def test_the_first_visible_sheet_with_headings_is_read():
    workbook = book(["Read me first"])
    for title in ("Old", "Lab 1", "Lab 2"):
        workbook.create_sheet(title).append(["name"])
        workbook[title].append([f"Ada of {title}"])
    workbook["Old"].sheet_state = "hidden"
    table = reader.open_list(data := saved(workbook))
    assert (table.encoding, table.sheet, table.sheets) == ("", "Lab 1", ["Sheet", "Lab 1", "Lab 2"])
    assert "Lab 2" in notes(data) and found(data, sheet="Lab 2")[0][0] == "Ada of Lab 2"
    with pytest.raises(BadInput, match=r"no sheet .*Lab 3.*Lab 1"):
        reader.open_list(data, sheet="Lab 3")


@pytest.mark.parametrize("dimension", [b"A1", b"A1:XFD1048576"])
def test_the_size_that_a_sheet_declares_does_not_matter(dimension):
    assert found(saved(book(), b"A1:D2", dimension)) == [ANNA]


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("=A1", "formula with no saved result"),
        ("#N/A", "#N/A"),
        (datetime.date(2027, 1, 2), "a date"),
        (12345678901234567890, "lost digits"),
    ],
)
def test_a_cell_without_a_usable_value_is_named(value, cause):
    table = reader.open_list(saved(book(["name", "student id"], ["Ada", value])))
    with pytest.raises(BadInput, match=f"Line 2: .*student id.*{cause}"):
        reader.people_in(table)


def test_a_formula_gives_its_saved_result():
    workbook, formula = book(["name", "team"], ["Ada", "=A1"]), b"><f>A1</f><v />"
    assert found(saved(workbook, formula, b' t="str"><f>A1</f><v>Owls</v>'))[0][3] == "Owls"
    assert found(saved(workbook, formula, b' t="str"><f>A1</f><v></v>'))[0][3] == ""
    with pytest.raises(BadInput, match="formula that gives 0"):
        found(saved(workbook, formula, b"><f>A1</f><v>0</v>"))


@pytest.mark.parametrize(
    ("more", "times", "cause"),
    [
        (b" ", 30_000_000, "20 MB"),
        (b"<row/>", 1_000_000, "too many cells"),
        (b'<row r="1000000"><c r="A1000000"><v>1</v></c></row>', 1, "A1000000"),
        (b'<row r="3"><c r="XFD3"><v>1</v></c></row>', 1, "XFD3"),
        (b"<row", 1, "damaged"),
    ],
)
def test_a_workbook_past_the_limits_is_refused_quickly(more, times, cause):
    data = saved(book(), b"</sheetData>", more * times + b"</sheetData>")
    started = time.process_time()
    with pytest.raises(BadInput, match=cause):
        reader.open_list(data)
    assert time.process_time() - started < 2


def test_a_huge_merged_range_costs_nothing():
    merged = b'</sheetData><mergeCells><mergeCell ref="D2:XFD1048576"/></mergeCells>'
    assert found(saved(book(), b"</sheetData>", merged)) == [ANNA]


def test_other_spreadsheet_files_are_named():
    with zipfile.ZipFile(ods := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
    office = b"\xd0\xcf\x11\xe0" + bytes(100)
    for data, cause in [
        (ods.getvalue(), "OpenDocument"),
        (office, r"old \.xls"),
        (office + "EncryptedPackage".encode("utf-16-le"), "password"),
        (saved(book())[:-100], "damaged"),
    ]:
        with pytest.raises(BadInput, match=cause):
            reader.open_list(data)
