"""Finds the waivers that are written in comments. The same words in a string or a code sample waive nothing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from ast_grep_py import SgRoot

from repojudge.source.snapshot import Snapshot

_IGNORE = re.compile(r"repojudge: ?ignore ?\[([^\]\n]{1,500})\]", re.IGNORECASE)
_OPENERS = " \t#/*-;!<{%"
_CLOSERS = ("*/}", "*/", "-->", "?>", "#}")

_GRAMMARS = {
    "python": ".py .pyi .pyw", "tsx": ".tsx", "typescript": ".ts .mts .cts", "javascript": ".js .jsx .mjs .cjs",
    "go": ".go", "java": ".java", "php": ".php .phtml .inc", "bash": ".sh .bash", "ruby": ".rb",
    "rust": ".rs", "c": ".c .h", "cpp": ".cc .cpp .hpp", "csharp": ".cs", "kotlin": ".kt .kts", "css": ".css",
}  # fmt: skip
_GRAMMAR_OF = {suffix: grammar for grammar, suffixes in _GRAMMARS.items() for suffix in suffixes.split()}

# With no grammar: what opens a comment, by suffix. Anything else is taken to use `#`, as most configuration does.
_MARKUP = ("<!--",)
_MARKERS = {
    ".md": _MARKUP, ".markdown": _MARKUP, ".mdx": _MARKUP, ".xml": _MARKUP, ".rst": ("..",), ".sql": ("--", "/*"),
    ".html": (*_MARKUP, "{#", "//"), ".vue": (*_MARKUP, "//"), ".svelte": (*_MARKUP, "//"), ".json": (),
    ".gradle": ("//",), ".mod": ("//",), ".ini": ("#", ";"), ".cfg": ("#", ";"),
}  # fmt: skip
_QUOTED = re.compile(r"(?s)(`{3,}+|~{3,}+|\"{3}|'{3}).*?(?:\1|\Z)|\"[^\"\n]*\"|(?<!\w)'[^'\n]*'|`[^`\n]*`")


@dataclass(frozen=True, slots=True)
class IgnoreComment:
    path: str
    line: int
    covers: int
    """Its own line if it follows code; otherwise the next line of code."""
    target: str
    reason: str


def ignore_comments(snapshot: Snapshot) -> Iterator[IgnoreComment]:
    for file in snapshot.select("source", "test", "docs", "config", "example"):
        text = snapshot.text(file.path)
        if "repojudge:" in text.lower() and _IGNORE.search(text):
            yield from _in_file(file.path, text, _GRAMMAR_OF.get(PurePosixPath(file.path).suffix.lower()))


def _in_file(path: str, text: str, grammar: str | None) -> Iterator[IgnoreComment]:
    lines = text.split("\n")
    comments = list(_parsed_comments(text, grammar) if grammar else _marked_comments(path, text))
    alone = {number for number, comment in comments if lines[number - 1].strip().strip("{}") == comment.strip()}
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


def _parsed_comments(text: str, grammar: str) -> Iterator[tuple[int, str]]:
    kinds = ("line_comment", "block_comment") if grammar in ("java", "rust") else ("comment",)
    kinds = ("line_comment", "multiline_comment") if grammar == "kotlin" else kinds
    for node in SgRoot(text, grammar).root().find_all(any=[{"kind": kind} for kind in kinds]):
        yield from enumerate(node.text().rstrip("\n").split("\n"), node.range().start.line + 1)


def _marked_comments(path: str, text: str) -> Iterator[tuple[int, str]]:
    markers = _MARKERS.get(PurePosixPath(path).suffix.lower(), ("#",))
    blanked = _QUOTED.sub(lambda match: re.sub(r"[^\n]", "_", match[0]), text)
    for number, (line, bare) in enumerate(zip(text.split("\n"), blanked.split("\n"), strict=True), 1):
        if starts := [at - 1 for marker in markers if (at := f" {bare.expandtabs(1)}".find(f" {marker}") + 1)]:
            yield number, line[min(starts) :]
