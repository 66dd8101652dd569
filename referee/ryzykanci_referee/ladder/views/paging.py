"""Long lists, one page at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, Field
from sqlalchemy import Select
from sqlalchemy.orm import Mapped, Session

T = TypeVar("T")
R = TypeVar("R")
MAX_ID = 2**31 - 1
"""The largest integer that a database column holds."""


class Page(BaseModel, Generic[T]):
    items: list[T]
    next: int | None = Field(description="Send it as `cursor` for the next page. Null at the end.")


@dataclass(frozen=True)
class Paging:
    cursor: int | None = None
    limit: int = 50

    def newest_first(
        self, session: Session, query: Select[R], column: Mapped[int], shown: Callable[[R], T]
    ) -> Page[T]:
        """A page of a query's rows, ordered by `column`. New rows do not shift the pages."""
        query = query.add_columns(column).where(column < (self.cursor or MAX_ID))
        rows: Sequence[Any] = session.execute(
            query.order_by(column.desc()).limit(self.limit + 1)
        ).all()
        more = rows[self.limit - 1][-1] if len(rows) > self.limit else None
        return Page(items=[shown(row[0]) for row in rows[: self.limit]], next=more)

    def of(self, rows: Sequence[Any], shown: Callable[[Any], T] = lambda row: row) -> Page[T]:
        """A page of a list that is already in memory. The cursor is a position in it."""
        start = self.cursor or 0
        end = start + self.limit
        return Page(items=[*map(shown, rows[start:end])], next=end if end < len(rows) else None)
