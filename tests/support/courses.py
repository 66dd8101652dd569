"""A ladder's people and results, made without playing, and read back."""

import csv
import io

from sqlalchemy import select

from ryzykanci_referee.ladder.db.models import Account, Bot, Version
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.ladder.people import editing, owners
from ryzykanci_referee.ladder.people.actions import SHELL
from ryzykanci_referee.ladder.people.class_lists.enrolment import Answers, enrol_class
from ryzykanci_referee.ladder.people.class_lists.reader import open_list, people_in
from ryzykanci_referee.ladder.results import grades, runs


def read_class_list(data):
    return people_in(open_list(data))


class Course:
    def __init__(self, club):
        self.club, self.ladder = club, club.open()

    def preview(self, text, confirmed="", **answers):
        with self.ladder.writing() as session:
            people = read_class_list(text.encode())
            return enrol_class(session, SHELL, people, Answers(**answers), confirmed)

    def enrol(self, text, **answers):
        return self.preview(text, self.preview(text, **answers).fingerprint, **answers)

    def edit(self, account_id, confirmed="", seen=None, **values):
        with self.ladder.writing() as session:
            return editing.edit_person(session, SHELL, account_id, values, seen or {}, confirmed)

    def change(self, name, **values):
        number = self.id_of(name)
        return self.edit(number, self.edit(number, **values).fingerprint, **values)

    def id_of(self, name):
        [[number]] = self.club.sql("SELECT id FROM accounts WHERE name = :name", name=name)
        return number

    def give_bot(self, person, name, mu=25.0):
        """A version that is never played, for that person's owner."""
        with self.ladder.writing() as session:
            owner = session.scalars(select(Account).filter_by(name=person)).one().owner
            bot = Bot(owner=owner, name=name, chosen_at=now())
            session.add(bot)
            version = owners.version_with(bot, session.get_one(Version, 1).digest, "Python", now())
            version.active, version.mu = True, mu

    def grades(self):
        with self.ladder.reading() as session:
            return grades.person_rows(session, runs.graded_run(session))

    def teams(self):
        return {row["name"]: (row["team"], row["bot"]) for row in self.grades()}


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))
