import pytest

from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.ladder.people.class_lists.reader import read_class_list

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
        (b"name,team\nLovelace, Ada,Owls", "Line 2 has more cells"),
        (b'name,team\n"Ada,Owls\nBob,Owls', "quotation mark"),
        (b'name,team\n"Ada,Owls\nBob",Owls', "quotation mark"),
        (b"name,email\nAda,Owls", "Line 2: Owls is no email"),
        (b"name,team\n,Owls", "Line 2 names nobody"),
        (b"name\nAda\n\nada", "Lines 2 and 4 have the same name"),
        (b"email,mail\na@b,c@d", "email and mail mean the same"),
        (b"name\n" + b"x\n" * 5001, "more than 5,000"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_or_else_the_cause_is_named(data, cause):
    with pytest.raises(BadInput, match=cause):
        read_class_list(data)
