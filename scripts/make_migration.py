"""Draft the next migration from what has changed in the models. The argument is its title."""

import subprocess
import sys
import tempfile
from pathlib import Path

from alembic.autogenerate import produce_migrations, render_python_code
from alembic.migration import MigrationContext

from ryzykanci_referee.ladder.db import database
from ryzykanci_referee.ladder.db.models import Base

TEMPLATE = '''"""{title}."""

import sqlalchemy as sa
from alembic import op

revision = "{revision}"
down_revision = {previous!r}


def upgrade() -> None:
{steps}
'''


def main(title: str) -> None:
    known = database.revisions()
    with tempfile.TemporaryDirectory() as folder:
        engine = database.connect(Path(folder, database.FILE))
        if known:
            database.migrate(engine)
        with engine.connect() as connection:
            changes = produce_migrations(MigrationContext.configure(connection), Base.metadata)
        engine.dispose()
    assert changes.upgrade_ops is not None
    code = render_python_code(changes.upgrade_ops, render_as_batch=True)
    code = code.replace("ryzykanci_referee.ladder.db.models.Moment", "sa.DateTime")
    steps = "\n".join(line for line in code.splitlines() if "# ###" not in line)
    revision = f"{len(known) + 1:04}"
    path = database.MIGRATIONS / "versions" / f"{revision}_{'_'.join(title.lower().split())}.py"
    previous = known[-1] if known else None
    path.write_text(
        TEMPLATE.format(title=title.capitalize(), revision=revision, previous=previous, steps=steps)
    )
    subprocess.run([sys.executable, "-m", "ruff", "format", "--quiet", path], check=True)
    print(path)


if __name__ == "__main__":
    main(sys.argv[1])
