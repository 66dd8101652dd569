"""For admins: accounts, invitations and class lists."""

from datetime import datetime

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from ryzykanci_referee.ladder.db.models import Purpose
from ryzykanci_referee.ladder.maintenance import account_deletion
from ryzykanci_referee.ladder.people import accounts, tokens
from ryzykanci_referee.ladder.people.class_lists.enrolment import Enrolled, enrol_class
from ryzykanci_referee.ladder.people.class_lists.reader import read_class_list
from ryzykanci_referee.ladder.results.export import csv_text
from ryzykanci_referee.ladder.views import accounts as views
from ryzykanci_referee.ladder.views.paging import Page
from ryzykanci_referee.web.parameters import Paged, PathId, RequestBody, Text, raw_body
from ryzykanci_referee.web.site import TheSite, admin_only

router = APIRouter(prefix="/admin", tags=["admin"], dependencies=[Depends(admin_only)])


class Change(RequestBody):
    blocked: bool | None = None
    admin: bool | None = None


class Link(BaseModel):
    link: str = Field(description="Shown only this once.")


class Uses(RequestBody):
    uses: int = Field(1, ge=1, le=10_000)


class Invitation(BaseModel):
    id: int
    uses: int = Field(description="How many more people can use it.")
    expires_at: datetime


class NewInvitation(Invitation, Link):
    pass


class Enrolment(BaseModel):
    summary: str
    people: list[Enrolled]
    csv: str = Field(description="The same people, as CSV text.")


@router.get("/accounts")
def list_accounts(site: TheSite, paging: Paged, search: Text = "") -> Page[views.Account]:
    """Accounts by nickname. `search` looks in nicknames, teams, names, emails and student IDs."""
    return site.read(views.list_accounts, paging, search)


@router.patch("/accounts/{account_id}")
def change_account(account_id: PathId, asked: Change, site: TheSite) -> views.Account:
    """Block an account or make it an admin, or undo that. Its bots keep playing."""
    with site.ladder.writing() as session:
        account = accounts.get_account(session, account_id)
        accounts.change_flags(session, account, asked.blocked, asked.admin)
        return views.Account.of(account)


@router.post("/accounts/{account_id}/link", status_code=201)
def reset_password(account_id: PathId, site: TheSite, request: Request) -> Link:
    """Revoke an account's password, sessions and tokens. Get a link that sets a new password."""
    with site.ladder.writing() as session:
        path = accounts.reset_password(session, accounts.get_account(session, account_id))
    return Link(link=site.link(request, path))


@router.delete("/accounts/{account_id}", status_code=204)
def delete_account(account_id: PathId, site: TheSite) -> None:
    """Delete an account permanently, with its sources, logs and notes."""
    site.read(accounts.get_account, account_id)
    account_deletion.delete_account(site.ladder, account_id)
    site.cache.clear()


@router.get("/invitations")
def list_invitations(site: TheSite, paging: Paged) -> Page[Invitation]:
    """The invitations that can still be used."""
    held = site.read(tokens.held, Purpose.INVITATION, None)
    return paging.of(held, lambda token: Invitation.model_validate(token, from_attributes=True))


@router.post("/invitations", status_code=201)
def invite(asked: Uses, site: TheSite, request: Request) -> NewInvitation:
    """Make a sign-up link that `uses` people can use."""
    with site.ladder.writing() as session:
        token, secret = tokens.issue(session, Purpose.INVITATION, uses=asked.uses)
    link = site.link(request, f"/sign-up?invitation={secret}")
    return NewInvitation.model_validate(vars(token) | {"link": link})


@router.delete("/invitations/{invitation_id}", status_code=204)
def revoke_invitation(invitation_id: PathId, site: TheSite) -> None:
    """Revoke an invitation."""
    with site.ladder.writing() as session:
        tokens.revoke(session, invitation_id, Purpose.INVITATION, None)


@router.post("/class-list", openapi_extra=raw_body("text/csv"))
async def import_class_list(site: TheSite, request: Request) -> Enrolment:
    """Make accounts and teams from a CSV file, and get their one-time sign-in links."""

    def enrol(data: bytes) -> Enrolment:
        people = read_class_list(data)
        with site.ladder.writing() as session:
            rows, summary = enrol_class(session, people, site.link(request))
        return Enrolment(summary=summary, people=rows, csv=csv_text([vars(row) for row in rows]))

    return await run_in_threadpool(enrol, await request.body())
