"""The types of the routes' parameters, for both the pages and the API."""

from typing import Annotated

from fastapi import Path, Query
from pydantic import AfterValidator, Field

from ryzykanci_referee.ladder.views.paging import MAX_ID
from ryzykanci_referee.text import printable


def _plain(text: str) -> str:
    if printable(text) != text:
        raise ValueError("it contains a control character")
    return text


Text = Annotated[str, Field(max_length=300), AfterValidator(_plain)]
Id = Annotated[int, Field(ge=1, le=MAX_ID)]
PathId = Annotated[int, Path(ge=1, le=MAX_ID)]
QueryId = Annotated[int | None, Query(ge=1, le=MAX_ID)]
