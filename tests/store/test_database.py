import importlib
import pkgutil
import subprocess
import sys

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from repojudge.errors import UsageError
from repojudge.settings import load_settings
from repojudge.store import tables
from repojudge.store.database import open_database
from repojudge.store.tables.base import metadata


def test_the_migrations_make_exactly_the_declared_tables(any_database):
    for module in pkgutil.iter_modules(tables.__path__):
        importlib.import_module(f"{tables.__name__}.{module.name}")
    with any_database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


@pytest.mark.parametrize("server", [None, "postgres_url"])
def test_processes_that_start_at_once_migrate_once(server, request, monkeypatch):
    if server:
        monkeypatch.setenv("REPOJUDGE_DATABASE_URL", request.getfixturevalue(server))
    program = (
        "import alembic.command; from repojudge.settings import load_settings\n"
        "from repojudge.store.database import open_database\n"
        "print(flush=True); input(); open_database(load_settings())"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    processes = [subprocess.Popen([sys.executable, "-c", program], **pipes) for _ in range(3)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.write(b"\n")
    assert [(process.communicate()[1], process.returncode) for process in processes] == [(b"", 0)] * 3


def test_a_database_of_a_later_release_is_left_alone(database, settings):
    with database.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(UsageError, match="Upgrade repojudge"):
        open_database(settings)


@pytest.mark.parametrize("url", ["nonsense", "mysql://user:hunter2@127.0.0.1/db", "sqlite://"])
def test_an_unusable_url_is_refused_without_being_shown(url):
    with pytest.raises(UsageError, match="must be postgresql://") as refusal:
        open_database(load_settings(database_url=url))
    assert "hunter2" not in str(refusal.value)


def test_a_file_that_is_no_database_is_named_and_kept(home, cli):
    (home / "repojudge.db").write_text("These are my notes. " * 50)
    outcome = cli("list")
    assert outcome.code == 2
    assert "repojudge.db cannot be opened" in outcome.err
    assert (home / "repojudge.db").read_text().startswith("These are my notes.")
