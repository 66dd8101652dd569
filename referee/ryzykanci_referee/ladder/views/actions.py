"""The record of what admins did."""

from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from ryzykanci_referee.ladder.db import models
from ryzykanci_referee.ladder.views.paging import Page, Paging


class Action(BaseModel):
    id: int
    at: datetime
    admin: str = Field(description="Their nickname at the time.")
    what: str
    detail: str = Field(description="Erased if the person that it is about is deleted.")


def list_actions(session: Session, paging: Paging) -> Page[Action]:
    return paging.newest_first(
        session, select(models.Action), models.Action.id, lambda row: Action(**vars(row))
    )
