"""The packages that submissions wait for, and the versions that each bot was given."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    with op.batch_alter_table("sources", schema=None) as batch_op:
        batch_op.add_column(sa.Column("pins", sa.Text(), server_default="", nullable=False))
        batch_op.add_column(sa.Column("locks", sa.JSON(none_as_null=True), nullable=True))

    with op.batch_alter_table("submissions", schema=None) as batch_op:
        batch_op.add_column(sa.Column("awaited", sa.JSON(none_as_null=True), nullable=True))
        batch_op.add_column(sa.Column("stamp", sa.Text(), server_default="", nullable=False))
        batch_op.add_column(
            sa.Column("approved", sa.Boolean(), server_default=sa.false(), nullable=False)
        )
        batch_op.add_column(sa.Column("download", sa.Text(), server_default="", nullable=False))
