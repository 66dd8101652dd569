"""The requests for packages, as an admin sees them."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from ryzykanci_referee.ladder.bots.needs import awaited_by, maven_command
from ryzykanci_referee.ladder.bots.package_requests import open_requests
from ryzykanci_referee.ladder.db.models import Submission


class PackageRequest(BaseModel):
    submission_id: int
    name: str
    owner: str
    received_at: datetime
    dry_run: bool
    packages: list[str]
    state: Literal["waiting", "approved", "failed"]
    detail: str = Field(description="The download's progress, or why it failed.")
    can_approve: bool
    command: str = Field(description="What to run on the server for Maven's packages, if any.")

    @classmethod
    def of(cls, row: Submission) -> "PackageRequest":
        packages = awaited_by(row)
        return cls(
            submission_id=row.id,
            name=row.name,
            owner=row.owner.name,
            received_at=row.received_at,
            dry_run=row.dry_run,
            packages=[str(package) for package in packages],
            state="approved" if row.approved else "failed" if row.download else "waiting",
            detail=row.download,
            can_approve=not row.approved and any(p.registry != "maven" for p in packages),
            command=maven_command(packages),
        )


def list_requests(session: Session) -> list[PackageRequest]:
    return [PackageRequest.of(row) for row in open_requests(session)]
