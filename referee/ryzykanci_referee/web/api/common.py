"""What the API's routes share: what they take from people, and paging."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Depends, HTTPException, Path, Query, Response
from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from sqlalchemy import Select
from sqlalchemy.orm import InstrumentedAttribute, Session

from ryzykanci_referee.text import printable

T = TypeVar("T")
R = TypeVar("R")
LARGEST = 2**31 - 1
"""That a database's integer holds."""


def _plain(text: str) -> str:
    if printable(text) != text:
        raise ValueError("it holds a control character")
    return text


Text = Annotated[str, Field(max_length=300), AfterValidator(_plain)]
Id = Annotated[int, Field(ge=1, le=LARGEST)]
PathId = Annotated[int, Path(ge=1, le=LARGEST)]
QueryId = Annotated[int | None, Query(ge=1, le=LARGEST)]


class RequestBody(BaseModel):
    """A request's body. A misspelt key is refused, not ignored."""

    model_config = ConfigDict(extra="forbid")


class Problem(BaseModel):
    detail: str


class Page(BaseModel, Generic[T]):
    items: list[T]
    next: int | None = Field(description="Give it as `cursor` for more. Null at the end.")


@dataclass(frozen=True)
class Paging:
    cursor: int | None = None
    limit: int = 50

    def newest_first(
        self, session: Session, query: Select[R], column: InstrumentedAttribute[int]
    ) -> tuple[Sequence[R], int | None]:
        """Rows by `column`, and the next cursor. New rows do not shift the pages."""
        query = query.add_columns(column).where(column < (self.cursor or LARGEST))
        rows: Sequence[Any] = session.execute(
            query.order_by(column.desc()).limit(self.limit + 1)
        ).all()
        more = rows[self.limit - 1][-1] if len(rows) > self.limit else None
        return [row[0] for row in rows[: self.limit]], more

    def of(self, rows: Sequence[Any], shown: Callable[[Any], T] = lambda row: row) -> Page[T]:
        """For a list that is at hand, where the cursor is a position."""
        start = self.cursor or 0
        end = start + self.limit
        return Page(items=[*map(shown, rows[start:end])], next=end if end < len(rows) else None)


async def _paging(
    cursor: QueryId = None, limit: Annotated[int, Query(ge=1, le=200)] = 50
) -> Paging:
    return Paging(cursor, limit)


Paged = Annotated[Paging, Depends(_paging)]


def found(row: T | None, what: str) -> T:
    if row is None:
        raise HTTPException(404, f"There is no such {what}.")
    return row


def raw_body(media_type: str) -> dict[str, Any]:
    """OpenAPI for a route whose body is a file, as it is."""
    content = {media_type: {"schema": {"type": "string", "format": "binary"}}}
    return {"requestBody": {"required": True, "content": content}}


def file_of(media_type: str) -> dict[str, Any]:
    """The options of a route that answers with a file."""
    return {"response_class": Response, "responses": {200: {"content": {media_type: {}}}}}


def download(content: bytes, name: str, media_type: str) -> Response:
    """`name` must be our own, and never a user's."""
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type=media_type)
