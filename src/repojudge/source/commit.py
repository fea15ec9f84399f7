"""Lists and reads a commit straight from git's objects. Nothing is checked out, so no hook or filter can run."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from repojudge.errors import UsageError
from repojudge.source.git import GitError, git_pipes, records
from repojudge.source.listing import SUBMODULE, Listing

_LINK_MODE = "120000"
_LONGEST_LINK = 4096


@contextlib.contextmanager
def list_commit(folder: Path, commit: str, name: str, only: str | None = None) -> Iterator[Listing]:
    """In a subfolder of a repository, lists that subfolder. `only` names one file of it."""
    objects: dict[str, str] = {}

    def read(path: str) -> bytes:
        requests.write(f"{objects[path]}\n".encode())
        requests.flush()
        size = blobs.readline().rpartition(b" ")[2].strip()
        if not size.isdigit():
            raise GitError(f"git has no content for {path}")
        return blobs.read(int(size) + 1)[:-1]

    listing = Listing(name, read)
    arguments = ("--literal-pathspecs", "ls-tree", "-r", "-l", "-z", commit, "--", only or ".")
    try:
        with git_pipes(folder, "cat-file", "--batch") as (requests, blobs):
            with git_pipes(folder, *arguments) as (_, tree):
                for record in records(tree):
                    details, path = record.split("\t", 1)
                    mode, kind, objects[path], size = details.split()
                    if listing.admits(path):
                        _add(listing, path, mode, kind, size)
            yield listing
    except GitError as error:
        raise UsageError(f"{name} cannot be read: {error}. Clone it again, without --filter.") from None


def _add(listing: Listing, path: str, mode: str, kind: str, size: str) -> None:
    if kind == "commit":
        listing.skipped[path] = SUBMODULE
    elif not size.isdigit():
        raise GitError(f"git has no content for {path}")
    elif {"", ".", "..", ".git"} & set(path.split("/")):
        listing.skipped[path] = "a path that git would not check out"
    elif mode == _LINK_MODE and int(size) <= _LONGEST_LINK:
        listing.links[path] = os.fsdecode(listing.read(path))
    else:
        listing.sizes[path] = int(size)
