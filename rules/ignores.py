"""Finds the waivers that are written in comments. The same words in a string or a code sample waive nothing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from repojudge.analysis.syntax import FileFacts, Parser
from repojudge.source.snapshot import Snapshot

_IGNORE = re.compile(r"repojudge: ?ignore ?\[([^\]\n]{1,500})\]", re.IGNORECASE)
_OPENERS = " \t#/*-;!<{%"
_CLOSERS = ("--}}", "}}", "%>", "*/}", "*/", "-->", "?>", "#}")

_IN_MARKUP = ("<!--", "{#", "{{--", "{{!", "{{/*", "{{- /*", "<%#", "<%--")

# For files that we do not parse: what opens a comment. Any other is taken to use `#`, as most configuration does.
_SUFFIXES = {
    ("<!--",): ".md .markdown .mdx .xml .csproj",
    (
        *_IN_MARKUP,
        "//",
    ): ".html .htm .jinja .jinja2 .j2 .njk .twig .jsp .ejs .hbs .handlebars .mustache .gohtml .astro .pug",
    (*_IN_MARKUP, "#"): ".tmpl .tpl .gotmpl",
    ("//", "/*"): ".c .h .cc .cpp .hpp .cs .rs .kt .kts .scala .swift .dart .gradle .groovy .mod .css .scss .jsonc",
    ("--", "/*"): ".sql",
    ("#", ";"): ".ini .cfg",
    ("..",): ".rst",
    (): ".json",
}
_MARKERS = {suffix: markers for markers, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_QUOTED = re.compile(r"(?s)(`{3,8}+|~{3,8}+|\"{3}|'{3}).*?(?:\1|\Z)|\"[^\"\n]*\"|(?<!\w)'[^'\n]*'|`[^`\n]*`")


@dataclass(frozen=True, slots=True)
class IgnoreComment:
    path: str
    line: int
    covers: int
    """Its own line if it follows code; otherwise the next line of code."""
    target: str
    reason: str
    statement: tuple[int, int] | None = None
    """The first and last line of the statement around the covered line, in a file that we parse."""


def ignore_comments(snapshot: Snapshot, parse: Parser) -> Iterator[IgnoreComment]:
    texts = {path: snapshot.text(path) for path in snapshot.files}
    texts = {
        path: text for path, text in texts.items() if ("udge:" in text or "UDGE:" in text) and _IGNORE.search(text)
    }
    if not texts:
        return
    syntax = parse(snapshot.only(texts).with_classes(dict.fromkeys(texts, "source")))
    for path, text in texts.items():
        facts = syntax.facts(path)
        comments = _comments(path, text, facts)
        for comment in _in_file(path, text.split("\n"), comments):
            yield replace(comment, statement=_statement_around(facts, comment.covers)) if facts else comment


def _statement_around(facts: FileFacts, line: int) -> tuple[int, int]:
    """Returns the lines of the widest statement that holds the line, but no function of several lines."""
    bodies = [function for function in facts.functions if function.end_line > function.line]
    spans = [
        (item.line, item.end_line)
        for items in (facts.calls, facts.assignments, facts.statements, facts.texts)
        for item in items
        if item.line <= line <= item.end_line
        and not any(item.line <= body.line and body.end_line <= item.end_line for body in bodies)
    ]
    return min([line, *(first for first, _ in spans)]), max([line, *(last for _, last in spans)])


def _in_file(path: str, lines: Sequence[str], comments: Sequence[tuple[int, str]]) -> Iterator[IgnoreComment]:
    alone = {
        number for number, comment in comments if lines[number - 1].lstrip(" \t{").startswith(comment.strip(" \t{"))
    }
    next_code = _next_code_lines(lines, alone)
    for number, comment in comments:
        if match := _IGNORE.search(comment):
            reason = comment[match.end() :].rstrip()
            for closer in _CLOSERS:
                reason = reason.removesuffix(closer)
            # Prose about the syntax is no waiver: the words open the comment, or follow another tool's marker.
            before = comment[: match.start()]
            if not before.strip(_OPENERS + ".") or before.rstrip().endswith(("#", "//")):
                for target in match[1].split(","):
                    yield IgnoreComment(path, number, next_code[number], target.strip(), reason.strip(" \t:-"))


def _next_code_lines(lines: Sequence[str], comment_lines: set[int]) -> dict[int, int]:
    covered, code = {}, len(lines)
    for number in range(len(lines), 0, -1):
        if number not in comment_lines and lines[number - 1].strip():
            code = number
        covered[number] = code
    return covered


def _comments(path: str, text: str, facts: FileFacts | None) -> list[tuple[int, str]]:
    """Returns each line's comment. A component or a Blade template has them in its markup as well as in its code."""
    from repojudge.analysis.templates.files import is_template  # slow to import, and most projects have no waiver

    suffix = PurePosixPath(path).suffix.lower()
    if facts is None:
        return list(_marked_comments(text, _MARKERS.get(suffix, ("#",))))
    in_markup = _marked_comments(text, _IN_MARKUP) if is_template(path) else ()
    return sorted({*_parsed_comments(facts), *in_markup})


def _parsed_comments(facts: FileFacts) -> Iterator[tuple[int, str]]:
    for comment in facts.comments:
        if not comment.doc:
            yield from enumerate(comment.text.rstrip("\n").split("\n"), comment.line)


def _marked_comments(text: str, markers: Sequence[str]) -> Iterator[tuple[int, str]]:
    blanked = _QUOTED.sub(lambda match: re.sub(r"[^\n]", "_", match[0]), text)
    for number, (line, bare) in enumerate(zip(text.split("\n"), blanked.split("\n"), strict=True), 1):
        if starts := [at - 1 for marker in markers if (at := f" {bare.expandtabs(1)}".find(f" {marker}") + 1)]:
            yield number, line[min(starts) :]
