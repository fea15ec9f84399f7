"""Lists a folder as git would see it, without following a link or leaving the folder."""

import os
import stat
from dataclasses import dataclass
from pathlib import Path

from repojudge import limits
from repojudge.errors import UsageError
from repojudge.source.classes import folders_of
from repojudge.source.content import decode
from repojudge.source.git import ask_git
from repojudge.source.globs import LastMatch
from repojudge.source.listing import SUBMODULE, Listing

# What tools keep for themselves is no part of a project unless it is tracked, and listing it would bury the rest.
_BOOKKEEPING = frozenset({
    ".git", ".hg", ".svn", ".jj", ".DS_Store", "__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache",
    ".hypothesis",
})  # fmt: skip
_INSTALLED = frozenset({"node_modules", ".tox", ".nox", ".gradle", ".terraform"})
_GITLINK = "160000"


@dataclass(frozen=True, slots=True)
class _Ignores:
    """One ignore file. A path in the evaluated folder is matched as `above + path`, less its first `below` letters."""

    patterns: LastMatch[bool]
    above: str = ""
    below: int = 0


def list_folder(root: Path) -> Listing:
    listing = Listing(str(root), lambda path: read_regular(f"{root}/{path}"))
    tracked = _tracked(root)
    pending = [("", _outer_ignores(root, tracked=bool(tracked)))]
    while pending:
        folder, ignores = pending.pop()
        entries = _entries(root, folder, listing)
        if any(entry.name.lower() == ".gitignore" for entry in entries):
            ignores = (*_read_ignores(root / folder / ".gitignore", below=len(folder)), *ignores)
        for entry in entries:
            path = folder + entry.name
            if (entry.name in _BOOKKEEPING and path not in tracked) or not listing.admits(path):
                continue
            try:
                if reason := _left_out(entry, path, tracked, ignores):
                    listing.skipped[path] = reason
                elif entry.is_dir(follow_symlinks=False):
                    pending.append((f"{path}/", ignores))
                else:
                    _add(listing, entry, path)
            except OSError as error:
                listing.skipped[path] = f"unreadable: {error.strerror}"
    return listing


def read_regular(path: Path | str) -> bytes:
    """Safe even if a link, a FIFO or a far larger file has taken the listed file's place."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    try:
        status = os.fstat(descriptor)
        size = min(status.st_size, limits.SCANNED_BYTES) if stat.S_ISREG(status.st_mode) else 0
        data = b""
        while len(data) < size and (part := os.read(descriptor, size - len(data))):
            data += part
        return data
    finally:
        os.close(descriptor)


def _entries(root: Path, folder: str, listing: Listing) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(f"{root}/{folder}"))
    except OSError as error:
        if not folder:
            raise UsageError(f"{root} cannot be read: {error.strerror}. Check its permissions.") from None
        listing.skipped[folder.rstrip("/")] = f"unreadable: {error.strerror}"
        return []


def _add(listing: Listing, entry: os.DirEntry[str], path: str) -> None:
    if entry.is_symlink():
        listing.links[path] = str(Path(entry).readlink())
    elif entry.is_file():
        listing.sizes[path] = entry.stat().st_size
    else:
        listing.skipped[path] = "not a regular file (a FIFO, socket or device)"


def _left_out(entry: os.DirEntry[str], path: str, tracked: dict[str, str], ignores: tuple[_Ignores, ...]) -> str | None:
    if path in tracked:
        return SUBMODULE if tracked[path] == _GITLINK else None
    is_folder = entry.is_dir(follow_symlinks=False)
    # An ignored folder is entered if it holds tracked files. Its other files are ignored all the same.
    above = folders_of(path) if tracked else []
    if any(_ignored(name, ignores) for name in [path + "/" * is_folder, *above]):
        return "ignored by git"
    if is_folder and (entry.name in _INSTALLED or Path(entry, "pyvenv.cfg").exists()):
        return "installed packages"
    if is_folder and tracked and Path(entry, ".git").exists():
        return "another git repository, not evaluated"
    return None


def _ignored(path: str, ignores: tuple[_Ignores, ...]) -> bool:
    answers = (file.patterns.get(file.above + path[file.below :]) for file in ignores if len(path) > file.below)
    return next((answer for answer in answers if answer is not None), False)


def _tracked(root: Path) -> dict[str, str]:
    """The git mode of each tracked file, and an empty one for each folder that holds any."""
    modes: dict[str, str] = {}
    for record in filter(None, (ask_git(root, "ls-files", "--stage", "-z") or "").split("\0")):
        details, _, path = record.partition("\t")
        modes[path] = details.partition(" ")[0]
        while (path := path.rpartition("/")[0]) and path not in modes:
            modes[path] = ""
    return modes


def _outer_ignores(root: Path, *, tracked: bool) -> tuple[_Ignores, ...]:
    """Those of the folders above, the repository and the user, strongest first."""
    prefix = ask_git(root, "rev-parse", "--show-prefix")
    if prefix is None or (prefix and not tracked):
        return ()  # a folder that merely lies in some repository's tree stands alone
    parts = prefix.split("/")[:-1]
    found: list[_Ignores] = []
    for height, folder in enumerate(root.parents[: len(parts)], 1):
        found += _read_ignores(folder / ".gitignore", above="/".join(parts[-height:]) + "/")
    own = ask_git(root, "rev-parse", "--git-path", "info/exclude") or ""
    default = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git", "ignore")
    users = ask_git(root, "config", "--global", "--includes", "--path", "core.excludesFile") or default
    return (*found, *_read_ignores(root / own, above=prefix), *_read_ignores(Path(users).resolve(), above=prefix))


def _read_ignores(path: Path, *, above: str = "", below: int = 0) -> list[_Ignores]:
    try:
        data = read_regular(path)
    except OSError:
        return []
    if len(data) > limits.FILE_BYTES:
        raise UsageError(f"{path} is larger than {limits.FILE_BYTES // limits.MIB} MiB. Shorten it.")
    lines = (decode(data) or "").split("\n")
    return [_Ignores(LastMatch((line, not line.startswith("!")) for line in lines), above, below)]
