"""Lists and reads a commit straight from git's objects. Nothing is checked out, so no hook or filter can run."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from repojudge.errors import UsageError
from repojudge.source.git import GitError, git, git_process
from repojudge.source.listing import SUBMODULE, Listing

_LINK_MODE = "120000"
_LONGEST_LINK = 4096


@contextlib.contextmanager
def list_commit(folder: Path, commit: str, name: str, only: str | None = None) -> Iterator[Listing]:
    """In a subfolder of a repository, lists that subfolder. `only` names one file of it."""
    objects: dict[str, str] = {}
    try:
        tree = git(folder, "--literal-pathspecs", "ls-tree", "-r", "-l", "-z", commit, "--", only or ".")
    except GitError as error:
        raise UsageError(f"{name} cannot be read: {error}. Fetch its full history.") from None
    with git_process(folder, "cat-file", "--batch") as process:

        def read(path: str) -> bytes:
            assert process.stdin and process.stdout
            process.stdin.write(f"{objects[path]}\n".encode())
            process.stdin.flush()
            size = process.stdout.readline().rpartition(b" ")[2].strip()
            if not size.isdigit():
                raise UsageError(f"{name}: git cannot read {path}. Run `git fsck`, or clone it again.")
            return process.stdout.read(int(size) + 1)[:-1]

        listing = Listing(name, read)
        for record in filter(None, tree.split("\0")):
            details, _, path = record.partition("\t")
            mode, kind, objects[path], size = details.split()
            if listing.admits(path):
                _add(listing, path, mode, kind, size)
        yield listing


def _add(listing: Listing, path: str, mode: str, kind: str, size: str) -> None:
    if kind == "commit":
        listing.skipped[path] = SUBMODULE
    elif not size.isdigit():
        raise UsageError(f"{listing.name}: this clone lacks {path}. Clone it again without --filter.")
    elif {"", ".", "..", ".git"} & set(path.split("/")):
        listing.skipped[path] = "a path that git would not check out"
    elif mode == _LINK_MODE and int(size) <= _LONGEST_LINK:
        listing.links[path] = os.fsdecode(listing.read(path))
    else:
        listing.sizes[path] = int(size)
