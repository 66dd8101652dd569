"""The types of the routes' parameters and bodies, shared by the pages and the API."""

from typing import Annotated, Any

from fastapi import Depends, Path, Query, Response
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from ryzykanci_referee.ladder.views.paging import MAX_ID, Paging
from ryzykanci_referee.text import printable


def _plain(text: str) -> str:
    if printable(text) != text:
        raise ValueError("it contains a control character")
    return text


Text = Annotated[str, Field(max_length=300), AfterValidator(_plain)]
Id = Annotated[int, Field(ge=1, le=MAX_ID)]
PathId = Annotated[int, Path(ge=1, le=MAX_ID)]
QueryId = Annotated[int | None, Query(ge=1, le=MAX_ID)]


class RequestBody(BaseModel):
    """A request's body. A misspelt key is refused, not ignored."""

    model_config = ConfigDict(extra="forbid")


class Confirmable(RequestBody):
    confirmed: Text = Field("", description="The preview's `fingerprint`. Empty changes nothing.")


SEEN = "The values as you saw them. If one of those that you change is different now, you get 409."


class Problem(BaseModel):
    detail: str
    fields: dict[str, str] = Field({}, description="For some forms: the cause for each field.")


async def _paging(
    cursor: QueryId = None, limit: Annotated[int, Query(ge=1, le=200)] = 50
) -> Paging:
    return Paging(cursor, limit)


Paged = Annotated[Paging, Depends(_paging)]


def raw_body(media_type: str) -> dict[str, Any]:
    """OpenAPI for a route whose whole body is a file."""
    content = {media_type: {"schema": {"type": "string", "format": "binary"}}}
    return {"requestBody": {"required": True, "content": content}}


def file_of(media_type: str) -> dict[str, Any]:
    """The options of a route that answers with a file."""
    return {"response_class": Response, "responses": {200: {"content": {media_type: {}}}}}
