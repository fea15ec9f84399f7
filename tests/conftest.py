import atexit
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import hypothesis
import pytest

from repojudge.settings import load_settings

pytest_plugins = [
    "tests.support.services",
    "tests.support.provider",
    "tests.support.evaluations",
    "tests.support.processes",
]

# Prefect reads these when it is imported, which may be in any test.
os.environ["PREFECT_HOME"] = tempfile.mkdtemp(prefix="repojudge-prefect-")
os.environ["PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL"] = "CRITICAL"
os.environ["PREFECT_LOGGING_TO_API_ENABLED"] = "false"
atexit.register(shutil.rmtree, os.environ["PREFECT_HOME"], ignore_errors=True)

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
hypothesis.settings.load_profile("seeded")

GIT_IDENTITY = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]


def pytest_collection_modifyitems(items):
    """The slow files go first, so that parallel workers end together."""
    slow = ["test_serve.py", "test_faults.py"]
    items.sort(key=lambda item: item.path.name not in slow)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A new REPOJUDGE_HOME, and none of the developer's settings or provider keys."""
    for name in list(os.environ):
        ours = name.startswith(("REPOJUDGE_", "LANGFUSE_", "PREFECT_API_")) and not name.startswith("REPOJUDGE_TEST_")
        if ours or name.endswith(("_API_KEY", "_API_BASE", "_BASE_URL")):
            monkeypatch.delenv(name)
    path = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("REPOJUDGE_HOME", str(path))
    return path


@pytest.fixture
def settings(home):
    return load_settings()


@pytest.fixture
def database(settings):
    from repojudge.store.database import open_database

    with open_database(settings) as opened:
        yield opened


@pytest.fixture(params=["sqlite", "postgresql"])
def any_database(request, monkeypatch):
    from repojudge.store.database import open_database

    if request.param == "postgresql":
        monkeypatch.setenv("REPOJUDGE_DATABASE_URL", request.getfixturevalue("postgres_url"))
    with open_database(load_settings()) as opened:
        yield opened


@pytest.fixture
def test_data():
    folder = os.environ.get("REPOJUDGE_TEST_DATA")
    if not folder:
        pytest.skip("REPOJUDGE_TEST_DATA does not name the folder of third-party test data")
    return Path(folder)


@pytest.fixture
def make_repo(tmp_path_factory):
    """Writes {path: text or bytes} into `root` or a new folder; with git=True, commits it on main."""

    def make(files, *, git=False, root=None):
        root = root or tmp_path_factory.mktemp("repo")
        for name, content in files.items():
            path = root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        if git:
            if not (root / ".git").exists():
                subprocess.run(["git", "init", "-q", "-b", "main"], cwd=root, check=True)
            subprocess.run(["git", "add", "-A"], cwd=root, check=True)
            subprocess.run(["git", *GIT_IDENTITY, "commit", "-qm", "change", "--allow-empty"], cwd=root, check=True)
        return root

    return make


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs the command line in this process. Commands that run a flow also need the `prefect_api` fixture."""
    from repojudge.cli.main import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        folder = Path.cwd()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        os.chdir(folder)
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run
