"""Finds a project's own files by name, and reads each of them once for all rules."""

import posixpath
import re
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from repojudge.rules.probe import ProbeContext

Reading = TypeVar("Reading")

PROSE = r"(\.(md|markdown|mdx|rst|txt|text|adoc|asciidoc|org|rdoc|textile|html))?"
"""The optional extension of a document such as README or CHANGELOG."""
COMMUNITY = r"((\.github|\.gitlab|\.gitea|docs?)/)?"
"""The folders in which code hosts look for a README, a security policy or a contributor guide."""

_NOT_OURS = frozenset({"test", "example", "vendored"})
_BORROWED_FOLDER = re.compile(
    r"(^|/)(tests?|__tests__|testdata|(test[-_]?|__)?fixtures(__)?|examples?|samples?|demos?"
    r"|vendor|node_modules|third[-_]?party|site-packages)/",
    re.IGNORECASE,
)
_MAIN_LANGUAGE_SHARE = 0.2


def once(read: Callable[[ProbeContext], Reading]) -> Callable[[ProbeContext], Reading]:
    """Keeps the reading for as long as its snapshot lives. Rules that ask at the same time wait for one reading."""
    readings: WeakKeyDictionary[object, Reading] = WeakKeyDictionary()
    lock = threading.Lock()

    @wraps(read)
    def cached(context: ProbeContext) -> Reading:
        with lock:
            if context.snapshot not in readings:
                readings[context.snapshot] = read(context)
            return readings[context.snapshot]

    return cached


def is_own(context: ProbeContext, path: str) -> bool:
    """Neither a fixture, an example nor someone else's code. A binary's class does not tell, so its folder does."""
    file = context.snapshot.files.get(path)
    if file and file.kind in ("source", "config"):
        return True
    return not (file and file.kind in _NOT_OURS) and not _BORROWED_FOLDER.search(path)


def named(context: ProbeContext, pattern: str) -> list[str]:
    """The files whose whole path matches, in any letter case, nearest the root first."""
    return _matching(pattern, list(context.snapshot.files))


def unread(context: ProbeContext, pattern: str) -> list[str]:
    """Like `named`, for paths that exist but were skipped: links, large files and those that policy excludes."""
    return _matching(pattern, [entry.path for entry in context.snapshot.skipped if "ignored" not in entry.reason])


def written(context: ProbeContext, pattern: str) -> list[str]:
    """Like `named`, without blank files."""
    return [path for path in named(context, pattern) if context.snapshot.text(path).strip()]


def _matching(pattern: str, paths: list[str]) -> list[str]:
    return sorted(filter(re.compile(pattern, re.IGNORECASE).fullmatch, paths), key=lambda path: (path.count("/"), path))


def ancestors(path: str) -> Iterator[str]:
    """The folders around a path, innermost first. The root is the empty text."""
    while path:
        path = path.rpartition("/")[0]
        yield path


@once
def all_paths(context: ProbeContext) -> frozenset[str]:
    """Every file and folder that is known to exist, read or not."""
    paths = {*context.snapshot.files, *(entry.path.rstrip("/") for entry in context.snapshot.skipped)}
    folders = {path.rpartition("/")[0] for path in paths}
    return frozenset(paths | folders | {outer for folder in folders for outer in ancestors(folder)})


@once
def _skipped_paths(context: ProbeContext) -> frozenset[str]:
    return frozenset(entry.path.rstrip("/") for entry in context.snapshot.skipped)


def may_exist(context: ProbeContext, path: str) -> bool:
    """False only where we can tell: not above the root, nor inside a submodule or a linked folder."""
    path = posixpath.normpath(path)
    if path in (".", "..") or path.startswith("../") or path in all_paths(context):
        return True
    return not _skipped_paths(context).isdisjoint(ancestors(path))


def line_of(context: ProbeContext, path: str, *needles: str) -> int:
    """The line of the last needle, each searched for from the one before, for parsers that report no lines."""
    content, offset = context.snapshot.text(path), 0
    for needle in needles:
        offset = max(content.find(needle, offset), offset)
    return content.count("\n", 0, offset) + 1


def word_lines(context: ProbeContext, path: str, after: str) -> dict[str, int]:
    """The first line of each word, in lower case, from where the pattern `after` matches. For many look-ups."""
    content = context.snapshot.text(path)
    start = re.search(after, content)
    first = content.count("\n", 0, start.start()) if start else 0
    lines = list(enumerate(content.lower().split("\n"), 1))[first:]
    word = re.compile(r'"([^"]+)" ?:' if path.endswith(".json") else r"\S+" if path.endswith(".mod") else r"[\w.-]+")
    return {found: number for number, line in reversed(lines) if line[:1] != "#" for found in word.findall(line)}


@once
def main_languages(context: ProbeContext) -> tuple[str, ...]:
    """The language with most source text, and any other that has a fifth of it."""
    sizes: Counter[str] = Counter()
    for file in context.snapshot.select("source"):
        if file.language:
            sizes[file.language] += file.size
    floor = sizes.total() * _MAIN_LANGUAGE_SHARE
    return tuple(name for rank, (name, size) in enumerate(sizes.most_common()) if not rank or size >= floor)
