"""Named runs of the finals, disqualification, more about accounts, and the admins' actions."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "actions",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("admin_id", sa.Integer(), nullable=True),
        sa.Column("admin", sa.Text(), nullable=False),
        sa.Column("what", sa.Text(), nullable=False),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=True),
        sa.Column("owner_id", sa.Integer(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_actions")),
    )
    # Not in a batch: that would copy `accounts`, and forget the ids of the deleted ones.
    for table, flag in (
        ("accounts", "uses_school"),
        ("accounts", "taken_out"),
        ("versions", "benched_by_admin"),
        ("finals", "trial"),
    ):
        op.add_column(
            table, sa.Column(flag, sa.Boolean(), server_default=sa.false(), nullable=False)
        )
    op.add_column("accounts", sa.Column("deletion_asked_at", sa.DateTime(), nullable=True))
    op.add_column("bots", sa.Column("disqualified", sa.Text(), nullable=True))
    op.add_column("finals", sa.Column("name", sa.Text(), server_default="", nullable=False))
    op.add_column("finals", sa.Column("finished_at", sa.DateTime(), nullable=True))
    op.add_column("finals", sa.Column("games_each", sa.Integer(), nullable=True))
    op.add_column("finals", sa.Column("hours", sa.Double(), nullable=True))
    op.add_column("finals", sa.Column("rating", sa.Text(), nullable=True))
    op.add_column("finals", sa.Column("marks", sa.JSON(), server_default="{}", nullable=False))
    op.add_column(
        "finals", sa.Column("last_shared_match", sa.Integer(), server_default="0", nullable=False)
    )

    # These are the only two reasons that the ladder itself gave.
    op.execute(
        "UPDATE versions SET benched_by_admin = true WHERE benched IS NOT NULL "
        "AND benched NOT LIKE 'It forfeited half its games or more in %' "
        "AND benched <> 'It no longer builds on this host.'"
    )
    op.execute(
        "UPDATE finals SET name = 'Finals ' || id, "
        "last_shared_match = (SELECT coalesce(max(id), 0) FROM matches)"
    )
    _finish_ended_runs()
    _mark_benched_entries()


def _finish_ended_runs() -> None:
    """Stopped runs were not told from finished ones, and gave the grades too. They still do."""
    facts = sa.table("facts", sa.column("name"), sa.column("value", sa.JSON))
    order = op.get_bind().scalar(sa.select(facts.c.value).where(facts.c.name == "finals order"))
    op.execute(
        sa.text(
            "UPDATE finals SET finished_at = "
            "(SELECT max(played_at) FROM matches WHERE finals_id = finals.id) "
            "WHERE rounds > 0 AND id <> :running"
        ).bindparams(running=(order or {}).get("finals_id") or 0)
    )


def _mark_benched_entries() -> None:
    marks: dict[int, dict[str, str]] = {}
    benched = (
        "SELECT finals_id, version_id, benched FROM entries "
        "JOIN versions ON versions.id = version_id WHERE benched IS NOT NULL"
    )
    for finals_id, version_id, reason in op.get_bind().execute(sa.text(benched)):
        marks.setdefault(finals_id, {})[str(version_id)] = reason
    finals = sa.table("finals", sa.column("id"), sa.column("marks", sa.JSON))
    for finals_id, reasons in marks.items():
        op.execute(finals.update().where(finals.c.id == finals_id).values(marks=reasons))
