"""For admins: settings, deadlines, and the record of actions."""

from datetime import datetime

from pydantic import BaseModel, Field, StrictBool, StrictInt, StrictStr

from ryzykanci_referee.ladder.maintenance.editing_settings import Value, edit_settings, shown_values
from ryzykanci_referee.ladder.people import actions, deadlines, owners
from ryzykanci_referee.ladder.views import actions as views
from ryzykanci_referee.ladder.views.paging import Page
from ryzykanci_referee.web.api.admin import admin_router
from ryzykanci_referee.web.parameters import SEEN, Paged, PathId, RequestBody, Text
from ryzykanci_referee.web.site import Admin, TheSite

router = admin_router()
_Values = dict[Text, StrictBool | StrictInt | StrictStr | None]


class NewSettings(RequestBody):
    values: _Values = Field(description="By their names in ladder.toml.")
    seen: _Values = Field({}, description=SEEN)


class SettingsInUse(BaseModel):
    values: dict[str, Value]
    error: str = Field(description="Why ladder.toml is not in use, if it is not.")


class Freeze(RequestBody):
    frozen: bool


class Until(RequestBody):
    until: Text = Field(description='Like "2027-01-17 12:00 Europe/Warsaw". Empty removes it.')


class Extension(BaseModel):
    until: datetime | None
    summary: str


@router.get("/settings")
def get_settings(site: TheSite) -> SettingsInUse:
    """The settings that can be changed on the site."""
    file = site.ladder.settings_file
    return SettingsInUse(values=shown_values(file.settings), error=file.error)


@router.patch("/settings")
def change_settings(asked: NewSettings, site: TheSite, admin: Admin) -> SettingsInUse:
    """Change settings in ladder.toml. If one is wrong, none is saved."""
    edit_settings(site.ladder, admin, asked.values, asked.seen)
    site.cache.clear()
    return get_settings(site)


@router.put("/freeze")
def freeze(asked: Freeze, site: TheSite, admin: Admin) -> Freeze:
    """Close submissions, or open them again."""
    with site.changing() as session:
        deadlines.set_frozen(session, asked.frozen)
        actions.record(session, admin, f"{'Froze' if asked.frozen else 'Unfroze'} submissions")
    return asked


@router.put("/owners/{owner_id}/extension")
def extend(owner_id: PathId, asked: Until, site: TheSite, admin: Admin) -> Extension:
    """Let one owner submit after the deadline or a freeze. For a team, it covers every member."""
    with site.ladder.writing() as session:
        owner = owners.get_owner(session, owner_id)
        summary = deadlines.extend(
            session, site.ladder.settings, owner, asked.until.strip() or None
        )
        actions.record(session, admin, "Changed an extension", summary, owner)
    return Extension(until=owner.extension, summary=summary)


@router.get("/actions")
def list_actions(site: TheSite, paging: Paged) -> Page[views.Action]:
    """What admins did, newest first."""
    return site.read(views.list_actions, paging)
