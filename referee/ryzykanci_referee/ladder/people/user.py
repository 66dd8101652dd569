"""The signed-in person who makes a request."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from ryzykanci_referee.ladder.db.models import Account
from ryzykanci_referee.ladder.errors import NotSignedIn


@dataclass(frozen=True)
class User:
    id: int
    """The account's id."""
    nickname: str
    admin: bool
    owner_id: int
    owner: str
    """The team's name, or the nickname if there is no team."""
    by_cookie: bool

    def may_read(self, owner_id: int | None) -> bool:
        """Whether the user may see that owner's sources, logs, notes and fault details."""
        return self.admin or owner_id == self.owner_id

    def account(self, session: Session) -> Account:
        if (account := session.get(Account, self.id)) is None:
            raise NotSignedIn("This account has been deleted.")
        return account
