"""Turns what a user names (a folder, a git URL, a ref) into a snapshot."""

import re
from dataclasses import dataclass
from pathlib import Path

from repojudge.errors import UsageError
from repojudge.source.git import ask_git
from repojudge.source.snapshot import Snapshot, take_snapshot


@dataclass(frozen=True, slots=True)
class Origin:
    location: str
    name: str
    commit: str | None
    remote: bool


def is_remote(source: str) -> bool:
    return bool(re.match(r"\w+://|[\w.-]+@[\w.-]+:", source))


def without_credentials(url: str) -> str:
    return re.sub(r"(?<=://)[^/]*@", "", url)


def head_commit(path: Path) -> str | None:
    return ask_git(Path(path), "rev-parse", "--verify", "HEAD")


def locate(source: str, ref: str | None, mirrors: Path) -> Origin:
    path = Path(source).resolve()
    if not path.exists():
        raise UsageError(f"{source} does not exist. Name a folder or a git URL.")
    return Origin(str(path), path.name, None, False)


def open_snapshot(location: str, commit: str | None, mirrors: Path) -> Snapshot:
    return take_snapshot(Path(location))
