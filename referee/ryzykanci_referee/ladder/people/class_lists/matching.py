"""Recognising a class list's people among the accounts. A doubt is a conflict, never a guess."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import islice
from typing import Literal

from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.ladder.db.models import Account
from ryzykanci_referee.ladder.people.class_lists.reader import Person
from ryzykanci_referee.ladder.people.owners import name_key
from ryzykanci_referee.text import folded

Decision = int | Literal["new", "skip"]
"""The admin's answer for a line: the id of the person's account, a new person, or neither."""
_WORDS = {"student_id": "student ID", "email": "email", "nickname": "nickname", "name": "name"}
_MOST_CANDIDATES = 20


@dataclass(frozen=True)
class Conflict:
    person: Person
    why: str
    candidates: list[int]
    """The ids of the accounts that may be theirs."""


def key_of(field: str, who: Person | Account) -> str:
    """Equal for values that mean the same, such as 012345 and 12345, or a name in either order."""
    value: str = getattr(who, field)
    if field == "name":
        return " ".join(sorted(filter(None, map(folded, value.replace(",", " ").split())))) or value
    if field == "student_id":
        return value.lower().lstrip("0") or value[:1]
    return name_key(value) if field == "nickname" else value.lower()


def described(account: Account) -> str:
    details = ", ".join(filter(None, (account.email, account.student_id)))
    return account.called + (f" ({details})" if details else "")


class Matching:
    def __init__(
        self,
        people: Sequence[Person],
        accounts: Sequence[Account],
        decisions: Mapping[int, Decision],
    ) -> None:
        """`decisions` are by line."""
        self.found: dict[Person, Account | None] = {}
        """None for someone who is new."""
        self.conflicts: list[Conflict] = []
        self._index: defaultdict[tuple[str, str], list[Account]] = defaultdict(list)
        for account in accounts:
            for field in _WORDS:
                if key := key_of(field, account):
                    self._index[field, key].append(account)
        self._decide(people, {account.id: account for account in accounts}, decisions)
        undecided = [person for person in people if person.line not in decisions]
        for person in undecided:
            near = self._sharing(person, "student_id", "email", "nickname")
            if len(sure := [account for account in near if _agrees(person, account)]) == 1:
                self.found[person] = sure[0]
        claimed = set(self.found.values())
        for person in undecided:
            if person not in self.found:
                self._match_the_rest(person, claimed)
        self._refuse_shared_accounts()
        self.replaced = self._unused_accounts(decisions)
        """By person: an account of theirs that they never used, since they made their own."""
        unused = set(self.replaced.values())
        self._refuse_shared_details([a for a in accounts if a not in unused], decisions)
        self.replaced = {p: account for p, account in self.replaced.items() if p in self.found}

    def refuse(self, person: Person, why: str, candidates: Iterable[Account] = ()) -> None:
        self.found.pop(person, None)
        self.conflicts.append(Conflict(person, why, [account.id for account in candidates]))

    def _decide(
        self,
        people: Sequence[Person],
        by_id: Mapping[int, Account],
        decisions: Mapping[int, Decision],
    ) -> None:
        by_line = {person.line: person for person in people}
        for line, decision in decisions.items():
            if line not in by_line:
                raise BadInput(f"Line {line} of the list has no person.")
            if decision == "new":
                self.found[by_line[line]] = None
            elif decision == "skip":
                continue
            elif decision in by_id:
                self.found[by_line[line]] = by_id[decision]
            else:
                self.refuse(by_line[line], "The account that you chose has been deleted.")

    def _sharing(self, person: Person, *fields: str) -> list[Account]:
        lists = (self._index.get((field, key_of(field, person)), ()) for field in fields)
        return list(dict.fromkeys(a for some in lists for a in islice(some, _MOST_CANDIDATES)))

    def _match_the_rest(self, person: Person, claimed: set[Account | None]) -> None:
        near = self._sharing(person, "student_id", "email", "nickname")
        near = [account for account in near if account not in claimed]
        if not near:
            # With another email and another ID, it is someone else who has the same name.
            namesakes = (a for a in self._sharing(person, "name") if a not in claimed)
            near = [a for a in namesakes if len(_compare(person, a)[1]) < 2]
            if not near or (len(near) == 1 and not _compare(person, near[0])[1]):
                self.found[person] = near[0] if near else None
                return
        self.refuse(person, " ".join(_doubt(person, account) for account in near[:3]), near)

    def _unused_accounts(self, decisions: Mapping[int, Decision]) -> dict[Person, Account]:
        claimed = set(self.found.values())
        return {
            person: other
            for person, chosen in self.found.items()
            if chosen and not chosen.listed and person.line in decisions
            for other in self._sharing(person, "student_id", "email", "name")
            if not (other in claimed or other.joined or other.admin or _compare(person, other)[1])
        }

    def _refuse_shared_accounts(self) -> None:
        lines = defaultdict(list)
        for person, account in self.found.items():
            lines[account].append(person)
        for account, same in lines.items():
            for person in same if account and len(same) > 1 else ():
                assert account is not None
                other = same[1] if person is same[0] else same[0]
                why = f"This line and line {other.line} both fit {described(account)}."
                self.refuse(person, why, [account])

    def _refuse_shared_details(
        self, accounts: Sequence[Account], decisions: Mapping[int, Decision]
    ) -> None:
        """Afterwards, an email is one person's. So is an ID, unless the admin decided otherwise."""
        for field in ("email", "student_id"):
            given = {p: key for p in self.found if (key := key_of(field, p))}
            replaced = {self.found[person] for person in given}
            kept = {key_of(field, a): a for a in accounts if a not in replaced}
            counts = Counter(given.values())
            for person, key in given.items():
                own = self.found[person]
                if (own and key_of(field, own) == key) or (
                    field == "student_id" and person.line in decisions
                ):
                    continue
                if key in kept or counts[key] > 1:
                    other = described(kept[key]) if key in kept else "Another line"
                    why = f"{other} has the same {_WORDS[field]}."
                    self.refuse(person, why, filter(None, (own, kept.get(key))))


def _compare(person: Person, account: Account) -> tuple[list[str], list[str]]:
    """The details that are the same, and those that differ. A small slip in a name is neither."""
    same, different = [], []
    for field in _WORDS:
        ours, theirs = key_of(field, person), key_of(field, account)
        if ours and ours == theirs:
            same.append(field)
        elif field == "name" and (person.name == person.nickname or _alike(ours, theirs)):
            continue
        elif ours and theirs and field != "nickname":  # People change their nicknames.
            different.append(field)
    return same, different


def _alike(one: str, other: str) -> bool:
    """With a slip of the keyboard, or with a middle name left out."""
    fewer, more = sorted((set(one.split()), set(other.split())), key=len)
    return (len(fewer) > 1 and fewer <= more) or SequenceMatcher(None, one, other).ratio() > 0.9


def _agrees(person: Person, account: Account) -> bool:
    """Either nothing differs, or one detail is corrected and the two others are the same."""
    same, different = _compare(person, account)
    if same == ["nickname"] and account.admin:
        return False
    return not different or len(set(same) - {"nickname"}) == 2


def _doubt(person: Person, account: Account) -> str:
    same, different = (" and ".join(map(_WORDS.__getitem__, f)) for f in _compare(person, account))
    but = f", but another {different}" if different else ", and is an admin" * account.admin
    return f"{described(account)} has the same {same}{but}."
