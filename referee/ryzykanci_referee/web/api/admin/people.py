"""For admins: accounts, teams and invitations."""

from datetime import datetime
from typing import Literal

from fastapi import Request
from pydantic import BaseModel, Field

from ryzykanci_referee.errors import Failed
from ryzykanci_referee.ladder.db.models import Purpose
from ryzykanci_referee.ladder.errors import refuse_overwriting
from ryzykanci_referee.ladder.maintenance import account_deletion
from ryzykanci_referee.ladder.people import accounts, actions, editing, owners, teams, tokens
from ryzykanci_referee.ladder.people.changes import Outcome
from ryzykanci_referee.ladder.views import accounts as views
from ryzykanci_referee.ladder.views.paging import Page
from ryzykanci_referee.text import counted
from ryzykanci_referee.web.api.admin import admin_router
from ryzykanci_referee.web.parameters import SEEN, Confirmable, Paged, PathId, RequestBody, Text
from ryzykanci_referee.web.site import Admin, TheSite

router = admin_router()
_Detail = Literal["name", "email", "student_id", "nickname", "team"]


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


class Details(Confirmable):
    values: dict[_Detail, Text] = Field(description="An empty team takes them out of theirs.")
    seen: dict[_Detail, Text] = Field({}, description=SEEN)


class TeamName(RequestBody):
    values: dict[Literal["name"], Text]
    seen: dict[Literal["name"], Text] = Field({}, description=SEEN)


@router.get("/accounts")
def list_accounts(site: TheSite, paging: Paged, search: Text = "") -> Page[views.Account]:
    """Accounts by nickname. `search` looks in nicknames, teams, names, emails and student IDs."""
    return site.read(views.list_accounts, paging, search)


@router.patch("/accounts/{account_id}")
def change_account(account_id: PathId, asked: Change, site: TheSite, admin: Admin) -> views.Account:
    """Block an account or make it an admin, or undo that. Its bots keep playing."""
    with site.ladder.writing() as session:
        account = accounts.get_account(session, account_id)
        unblocked = "Put a person back" if account.taken_out else "Unblocked an account"
        accounts.change_flags(session, account, asked.blocked, asked.admin)
        for value, words in (
            (asked.blocked, (unblocked, "Blocked an account")),
            (asked.admin, ("Made an admin an ordinary user", "Made an admin")),
        ):
            if value is not None:
                actions.record(session, admin, words[value], account.called, account)
        return views.Account.of(account)


@router.patch("/accounts/{account_id}/details")
def edit_person(account_id: PathId, asked: Details, site: TheSite, admin: Admin) -> Outcome:
    """Preview a change to a person or their team. Send it again with `confirmed` to apply it."""
    values, seen = ({str(k): v for k, v in some.items()} for some in (asked.values, asked.seen))
    with site.changing() as session:
        return editing.edit_person(session, admin, account_id, values, seen, asked.confirmed)


@router.post("/accounts/{account_id}/take-out")
def take_out(account_id: PathId, asked: Confirmable, site: TheSite, admin: Admin) -> Outcome:
    """Preview taking a person out of the course. Send it again with `confirmed` to apply it."""
    with site.changing() as session:
        return editing.take_out(session, admin, account_id, asked.confirmed)


@router.patch("/owners/{owner_id}", status_code=204)
def rename_team(owner_id: PathId, asked: TeamName, site: TheSite, admin: Admin) -> None:
    """Rename a team. It keeps its members, bots and results."""
    with site.changing() as session:
        team = owners.get_owner(session, owner_id)
        name, old = asked.values.get("name", team.name), team.name
        refuse_overwriting({"name": name}, {"name": asked.seen.get("name", old)}, {"name": old})
        teams.rename_team(session, team, name)
        actions.record(session, admin, "Renamed a team", f"{old} → {team.name}", team)


@router.delete("/owners/{owner_id}", status_code=204)
def erase_team(owner_id: PathId, site: TheSite, admin: Admin) -> None:
    """Erase the sources, logs and notes of a team that has no members, permanently."""
    account_deletion.erase_team(site.ladder, admin, owner_id)
    site.cache.clear()


@router.post("/accounts/{account_id}/link", status_code=201)
def reset_password(account_id: PathId, site: TheSite, admin: Admin, request: Request) -> Link:
    """Revoke an account's password, sessions and tokens. Get a link that sets a new password."""
    with site.ladder.writing() as session:
        account = accounts.get_account(session, account_id)
        accounts.require_other_admin(session, account)
        path = accounts.reset_password(session, account)
        actions.record(session, admin, "Reset a password", account.called, account)
    return Link(link=site.link(request, path))


@router.delete("/accounts/{account_id}", status_code=204)
def delete_account(account_id: PathId, site: TheSite, admin: Admin) -> None:
    """Delete an account permanently, with its sources, logs and notes."""
    site.read(accounts.get_account, account_id)
    account_deletion.delete_account(site.ladder, admin, account_id)
    site.cache.clear()


@router.delete("/accounts/{account_id}/deletion-request", status_code=204)
def decline_deletion(account_id: PathId, site: TheSite, admin: Admin) -> None:
    """Decline a user's request to delete their account."""
    with site.ladder.writing() as session:
        account = accounts.get_account(session, account_id)
        if account.deletion_asked_at is None:
            raise Failed(f"{account.called} has not asked to be deleted.")
        account.deletion_asked_at = None
        actions.record(session, admin, "Declined a deletion", account.called, account)


@router.get("/invitations")
def list_invitations(site: TheSite, paging: Paged) -> Page[Invitation]:
    """The invitations that can still be used."""
    held = site.read(tokens.held, Purpose.INVITATION, None)
    return paging.of(held, lambda token: Invitation.model_validate(token, from_attributes=True))


@router.post("/invitations", status_code=201)
def invite(asked: Uses, site: TheSite, admin: Admin, request: Request) -> NewInvitation:
    """Make a sign-up link that `uses` people can use."""
    with site.ladder.writing() as session:
        token, secret = tokens.issue(session, Purpose.INVITATION, uses=asked.uses)
        actions.record(session, admin, "Made an invitation", counted(asked.uses, "use"))
    link = site.link(request, f"/sign-up?invitation={secret}")
    return NewInvitation.model_validate(vars(token) | {"link": link})


@router.delete("/invitations/{invitation_id}", status_code=204)
def revoke_invitation(invitation_id: PathId, site: TheSite, admin: Admin) -> None:
    """Revoke an invitation."""
    with site.ladder.writing() as session:
        tokens.revoke(session, invitation_id, Purpose.INVITATION, None)
        actions.record(session, admin, "Revoked an invitation")
