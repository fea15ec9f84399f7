"""The parts of a repository that go into a prompt. None holds a total, since any edit would change it."""

import posixpath
import sys
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from repojudge.agent.tools.output import fitting, numbered
from repojudge.agent.tools.registry import ToolContext
from repojudge.analysis.core import Analysis, once
from repojudge.analysis.routes.table import routes
from repojudge.results import Citation
from repojudge.source.snapshot import FileClass, Snapshot

WHOLE_FUNCTION_LINES = 60
NEARBY_LINES = 12
MAP_FOLDERS = 40
MAP_FILES = 30
MAP_ROUTE_FILES = 12
OWN_FILES: tuple[FileClass, ...] = ("source", "test", "docs", "config", "example")
CUT = "[More lines were left out.]"


class Span(NamedTuple):
    path: str
    first: int
    last: int


def beside(place: Citation, margin: int) -> Span:
    return Span(place.path, max(1, place.start_line - margin), place.end_line + margin)


def is_long_source(snapshot: Snapshot, place: Citation) -> bool:
    """Says whether the place stands for a whole file of code, whose top would show only its imports."""
    file = snapshot.files.get(place.path)
    is_code = file is not None and file.kind == "source" and place.start_line == 1
    return is_code and len(snapshot.lines(place.path)) > 2 * WHOLE_FUNCTION_LINES


def surrounding(tools: ToolContext, place: Citation) -> list[Span]:
    """Returns the function around a place. Of a long one it gives the head and nearby lines, of a file the top."""
    function = tools.syntax.enclosing(place.path, place.start_line)
    if function is None:
        return [Span(place.path, 1, WHOLE_FUNCTION_LINES) if place.start_line == 1 else beside(place, NEARBY_LINES)]
    if function.end_line - function.line < WHOLE_FUNCTION_LINES:
        return [Span(place.path, function.line, max(function.end_line, place.end_line))]
    return [Span(place.path, function.line, function.name_line + 2), beside(place, NEARBY_LINES)]


def whole_file(snapshot: Snapshot, path: str, room: int) -> str:
    """Quotes a file from its top. Long lines are kept, since in a document each is a paragraph."""
    text = "\n".join(f"{number}: {line}" for number, line in enumerate(snapshot.lines(path)[:room], 1))
    return "\n".join([path, text[:room], *([CUT] if len(text) > room else [])])


def excerpts(snapshot: Snapshot, spans: Iterable[Span], room: int) -> str:
    """Quotes each file once, with numbered lines, in about `room` characters."""
    wanted: dict[str, set[int]] = defaultdict(set)
    for path, first, last in spans:
        if path in snapshot.files:
            wanted[path].update(range(first, min(last, len(snapshot.lines(path))) + 1))
    parts = []
    for done, (path, numbers) in enumerate(wanted.items()):
        lines = snapshot.lines(path)
        rows = (numbered(number, lines[number - 1]) for number in sorted(numbers))
        shown, cut = fitting(rows, room=max(room // (len(wanted) - done), 100))
        parts.append("\n".join([path, *shown, *([CUT] if cut else [])]))
        room -= len(parts[-1])
    return "\n\n".join(parts)


def whole_source(snapshot: Snapshot, room: int) -> str | None:
    """Quotes all of the repository's own files, if they fit."""
    files = snapshot.select(*OWN_FILES)
    if not files or sum(file.size for file in files) > room:
        return None
    return "\n\n".join(whole_file(snapshot, file.path, sys.maxsize) for file in files)


@once
def repository_map(analysis: Analysis) -> str:
    """Lists the folders with what they hold, the documents and configuration at the top, and who handles routes."""
    files = analysis.snapshot.select(*OWN_FILES)
    contents = {(file.path.rpartition("/")[0], file.language if file.kind == "source" else file.kind) for file in files}
    for depth in (3, 2, 1):
        folders: dict[str, set[str]] = defaultdict(set)
        for folder, content in contents:
            folders["/".join(folder.split("/")[:depth]) or "."].add(content or "source")
        if len(folders) <= MAP_FOLDERS:
            break
    rows = [f"{folder}/ has {', '.join(sorted(held))}" for folder, held in sorted(folders.items())]
    top = sorted(file.path for file in files if "/" not in file.path and file.kind in ("docs", "config"))
    more = ["[More was left out.]"] if rows[MAP_FOLDERS:] or top[MAP_FILES:] else []
    return "\n".join([*rows[:MAP_FOLDERS], *top[:MAP_FILES], *more, *_route_files(analysis)])


def _route_files(analysis: Analysis) -> list[str]:
    """Names no count or line, since the map must seldom change for stored answers to stay valid."""
    by_file = defaultdict(list)
    for route in routes(analysis).all:
        code = route.handler or route.controller
        by_file[code.file.path if code else route.place.path].append(route)
    rows = []
    for path in sorted(sorted(by_file, key=lambda path: (-len(by_file[path]), path))[:MAP_ROUTE_FILES]):
        urls = [route.path for route in by_file[path] if route.path.startswith("/")]
        guards = [{guard.name for guard in route.guards if not guard.inside} for route in by_file[path]]
        shared = ", ".join(sorted(set.intersection(*guards)))
        under = f" under {posixpath.commonpath(urls)}" if urls else ""
        rows.append(f"{path} handles routes{under}{f', all behind {shared}' if shared else ''}")
    return [*rows, "[More files handle routes.]"] if len(by_file) > MAP_ROUTE_FILES else rows
