"""`search_code`: ranked, exact or by regular expression."""

import time
from collections.abc import Iterator
from typing import Annotated, Literal

import re2
from pydantic import AliasChoices, BeforeValidator, Field

from repojudge import limits
from repojudge.agent.tools.arguments import Arguments, Offset, Text, ToolError, scope
from repojudge.agent.tools.context import ToolContext
from repojudge.agent.tools.output import labelled, numbered, page, shortened
from repojudge.analysis.search.chunks import Hit
from repojudge.analysis.search.index import best_lines
from repojudge.source.snapshot import File, FileClass, Snapshot

_HITS = 6
_LINES_PER_HIT = 3
_MATCHES = 40
_WITHIN_A_LINE = re2.Options()
_WITHIN_A_LINE.log_errors = False
_WITHIN_A_LINE.max_mem = 64 * limits.MIB
_WITHIN_A_LINE.never_nl = True
_OWN_CLASSES: tuple[FileClass, ...] = ("source", "config", "test", "example", "docs")


class SearchCode(Arguments):
    """Search the repository. Vendored and generated files are searched only when `path` covers nothing else."""

    query: Text = Field(min_length=1, validation_alias=AliasChoices("query", "pattern", "q"))
    mode: Annotated[Literal["ranked", "exact", "regex"], BeforeValidator(lambda mode: str(mode).lower())] = Field(
        default="ranked",
        description="ranked (default): the best places for a question or a name. exact, regex (RE2): every matching "
        "line, ignoring case unless the query has a capital; use these to show that something is absent.",
    )
    path: Text = Field(
        default="", validation_alias=AliasChoices("path", "glob"), description="Only this file, folder or glob."
    )
    offset: Offset = 0


def search_code(context: ToolContext, call: SearchCode) -> str:
    """A path that matches nothing is set aside, since a weak model repeats a failed call until its turns run out."""
    snapshot = context.snapshot
    inside = scope(snapshot, call.path)
    covered = [file for path, file in snapshot.files.items() if inside(path)]
    if call.path and not covered:
        found = search_code(context, call.model_copy(update={"path": ""}))
        return f"[No file matches {call.path}, so the whole repository was searched.]\n{found}"
    own = [file for kind in _OWN_CLASSES for file in covered if file.kind == kind]
    if call.mode != "ranked":
        return page(_matches(context, own or covered, _pattern(call)), call.offset, _MATCHES, empty="No line matches.")
    if not own:
        raise ToolError(f"{call.path} holds only vendored or generated files. Search them with mode=exact.")
    hits = context.search.search(call.query, call.offset + _HITS, inside if call.path else None)
    entries = (_excerpt(snapshot, hit, call.query) for hit in hits)
    shown = page(entries, call.offset, _HITS, empty="Nothing matches. Try other words.")
    more = len(hits) == call.offset + _HITS
    return shown + (f"\n[These are the best places. For more, use offset={len(hits)}.]" if more else "")


def _excerpt(snapshot: Snapshot, hit: Hit, query: str) -> str:
    lines, best = snapshot.lines(hit.path), best_lines(snapshot, hit, query, _LINES_PER_HIT)
    heading = f"{labelled(snapshot.files[hit.path])}, lines {hit.start_line}-{hit.end_line} {hit.name}".rstrip()
    return "\n".join([heading, *(f"  {numbered(number, lines[number - 1].strip())}" for number in best)])


def _pattern(call: SearchCode) -> "re2._Regexp[bytes]":
    source = re2.escape(call.query) if call.mode == "exact" else call.query
    flags = "(?m)" if any(map(str.isupper, call.query)) else "(?mi)"
    try:
        return re2.compile((flags + source).encode(), _WITHIN_A_LINE)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error.args[0]
        raise ToolError(f"Bad regular expression: {reason}. RE2 has no lookaround or backreferences.") from None


def _matches(context: ToolContext, files: list[File], pattern: "re2._Regexp[bytes]") -> Iterator[str]:
    # Processor time, so that a busy machine gives the same answer as an idle one.
    deadline = time.thread_time() + limits.REGEX_SECONDS
    for file in files:
        data, position, number = context.snapshot.text(file.path).encode(), 0, 1
        while position < len(data):
            if time.thread_time() > deadline:
                raise ToolError("The search took too long. Simplify it, or give a narrower path.")
            match = pattern.search(data, position)
            if match is None or (match.start() == len(data) and data.endswith(b"\n")):
                break
            start = data.rfind(b"\n", 0, match.start()) + 1
            end = data.find(b"\n", match.start()) + 1 or len(data)
            number += data.count(b"\n", position, start)
            column = len(data[start : match.start()].decode(errors="ignore").lstrip())
            function = context.syntax.enclosing(file.path, number)
            place = f"{file.path}:{number}" + (f" (in {function.label})" if function else "")
            yield f"{place}: {shortened(data[start:end].decode().strip(), column)}"
            position, number = end, number + 1
