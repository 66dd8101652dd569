"""An admin's care of accounts, invitations and class lists."""

from datetime import datetime

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from ryzykanci_referee.ladder.db import models
from ryzykanci_referee.ladder.db.models import Purpose, Token
from ryzykanci_referee.ladder.maintenance import account_deletion
from ryzykanci_referee.ladder.people import accounts, tokens
from ryzykanci_referee.ladder.people.class_list import read_class_list
from ryzykanci_referee.ladder.people.enrolment import Enrolled, enrol_class
from ryzykanci_referee.ladder.results.export import csv_text
from ryzykanci_referee.text import folded
from ryzykanci_referee.web.api.accounts import Me
from ryzykanci_referee.web.api.common import Page, Paged, PathId, RequestBody, Text, found, raw_body
from ryzykanci_referee.web.site import TheSite, admin_only

router = APIRouter(prefix="/admin", tags=["admin"], dependencies=[Depends(admin_only)])


class Account(Me):
    blocked: bool
    has_password: bool
    name: str
    email: str
    student_id: str
    extension: datetime | None

    @classmethod
    def of(cls, account: models.Account) -> "Account":
        return cls(
            **Me.of(account).model_dump(),
            **{key: getattr(account, key) for key in ("blocked", "name", "email", "student_id")},
            has_password=account.password is not None,
            extension=account.owner.extension,
        )


class Change(RequestBody):
    blocked: bool | None = None
    admin: bool | None = None


class Link(BaseModel):
    link: str = Field(description="Shown this once.")


class Uses(RequestBody):
    uses: int = Field(1, ge=1, le=10_000)


class Invitation(BaseModel):
    id: int
    uses: int = Field(description="Left.")
    expires_at: datetime


class NewInvitation(Invitation, Link):
    pass


class Enrolment(BaseModel):
    summary: str
    people: list[Enrolled]
    csv: str = Field(description="The same people, for a spreadsheet.")


@router.get("/accounts")
def list_accounts(site: TheSite, paging: Paged, search: Text = "") -> Page[Account]:
    """By nickname. `search` also looks in teams, names, emails and student IDs."""
    with site.ladder.reading() as session:
        everyone, wanted = select(models.Account).order_by(models.Account.key), folded(search)
        rows = [
            a
            for a in session.scalars(everyone)
            if any(
                wanted in folded(t) for t in (a.key, a.owner.name, a.name, a.email, a.student_id)
            )
        ]
        return paging.of(rows, Account.of)


@router.patch("/accounts/{account_id}")
def change_account(account_id: PathId, asked: Change, site: TheSite) -> Account:
    """Block an account or make it an admin, or undo that. Its bots play on."""
    with site.ladder.writing() as session:
        account = find_account(session, account_id)
        if asked.blocked or asked.admin is False:
            accounts.require_other_admin(session, account)
        for key, value in asked.model_dump(exclude_none=True).items():
            setattr(account, key, value)
        return Account.of(account)


@router.post("/accounts/{account_id}/link", status_code=201)
def reset_password(account_id: PathId, site: TheSite, request: Request) -> Link:
    """End an account's password, sessions and tokens, and get a link that sets a new password."""
    with site.ladder.writing() as session:
        path = accounts.reset_password(session, find_account(session, account_id))
    return Link(link=site.link(request, path))


@router.delete("/accounts/{account_id}", status_code=204)
def delete_account(account_id: PathId, site: TheSite) -> None:
    """Delete an account for good, with its sources, logs and notes."""
    with site.ladder.reading() as session:
        find_account(session, account_id)
    account_deletion.delete_account(site.ladder, account_id)
    site.cache.clear()


@router.get("/invitations")
def list_invitations(site: TheSite, paging: Paged) -> Page[Invitation]:
    """Those that can still be used."""
    with site.ladder.reading() as session:
        held = tokens.held(session, Purpose.INVITATION, None)
        return paging.of(held, lambda token: Invitation.model_validate(token, from_attributes=True))


@router.post("/invitations", status_code=201)
def invite(asked: Uses, site: TheSite, request: Request) -> NewInvitation:
    """Make a link at which so many people can sign up."""
    with site.ladder.writing() as session:
        token, secret = tokens.issue(session, Purpose.INVITATION, uses=asked.uses)
    link = site.link(request, f"/sign-up?invitation={secret}")
    return NewInvitation.model_validate(vars(token) | {"link": link})


@router.delete("/invitations/{invitation_id}", status_code=204)
def revoke_invitation(invitation_id: PathId, site: TheSite) -> None:
    """End an invitation."""
    query = select(Token).filter_by(id=invitation_id, purpose=Purpose.INVITATION)
    with site.ladder.writing() as session:
        session.delete(found(session.scalar(query), "invitation"))


@router.post("/class-list", openapi_extra=raw_body("text/csv"))
async def import_class_list(site: TheSite, request: Request) -> Enrolment:
    """Make accounts and teams from a CSV file, and get their one-time sign-in links."""

    def enrol(data: bytes) -> Enrolment:
        people = read_class_list(data)
        with site.ladder.writing() as session:
            rows, summary = enrol_class(session, people, site.link(request))
        return Enrolment(summary=summary, people=rows, csv=csv_text([vars(row) for row in rows]))

    return await run_in_threadpool(enrol, await request.body())


def find_account(session: Session, account_id: int) -> models.Account:
    return found(session.get(models.Account, account_id), "account")
