"""The links, code and headings of a Markdown or reStructuredText page. Plain text is read as Markdown."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from repojudge.analysis.core import Analysis, once
from repojudge.analysis.per_file import per_file
from repojudge.analysis.tree import COMMUNITY, PROSE, written

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

README = rf"{COMMUNITY}read[-_]?me([._-][a-z]{{2}}([-_][a-z]{{2,4}})?)?{PROSE}"

_HTML_LINK = re.compile(r"""<!--.*?(?:-->|\Z)|\s(?:href|src)=["']([^"'<>]+)["']""", re.DOTALL | re.IGNORECASE)
_UNDERLINE = re.compile(r"""([-=~^*#+"'`.])\1{2,}\s*""")
_REST_CODE = re.compile(r"\s*\.\. (?:code|code-block|sourcecode)::\s*(\S*)")
_REST_TARGET = re.compile(r"\s*(?:\.\. (?:\|[^|]+\| )?(?:image|figure|include)::|\.\. _[^:]+:|:target:)\s+(\S+)\s*")
_REST_INLINE = re.compile(r"``([^`]+)``|<([^<>`\s]+)>`_")
_PAGE_CHARS = 300_000


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    line: int


@dataclass(frozen=True, slots=True)
class CodeBlock:
    language: str
    lines: tuple[Span, ...]


@dataclass(frozen=True, slots=True)
class Page:
    path: str
    links: list[Span] = field(default_factory=list)
    headings: list[Span] = field(default_factory=list)
    literals: list[Span] = field(default_factory=list)
    """Inline code."""
    blocks: list[CodeBlock] = field(default_factory=list)


@once
def readme(analysis: Analysis) -> Page | None:
    paths = sorted(written(analysis, README), key=lambda path: (path.count("/"), path.count("."), len(path)))
    return _whole_page(analysis, paths[:1])[paths[0]] if paths else None


@per_file
def _whole_page(analysis: Analysis, path: str) -> Page:
    return read_page(analysis, path)


def read_page(analysis: Analysis, path: str, chars: int = _PAGE_CHARS) -> Page:
    """Reads the start of a page that is longer than `chars`, as code hosts do."""
    lines = analysis.snapshot.text(path)[:chars].split("\n")
    page = Page(path)
    (_read_rest if path.lower().endswith(".rst") else _read_markdown)(page, lines)
    return page


@cache
def _markdown() -> "MarkdownIt":
    # Imported here, so that commands which only list rules start quickly.
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("table").disable("emphasis")


def _read_markdown(page: Page, lines: Sequence[str]) -> None:
    tokens = _markdown().parse("\n".join(lines))
    for index, token in enumerate(tokens):
        first = token.map[0] + 1 if token.map else 1
        if token.type in ("fence", "code_block"):
            numbered = enumerate(token.content.split("\n"), first + (token.type == "fence"))
            language = token.info.strip().partition(" ")[0].lower()
            page.blocks.append(CodeBlock(language, tuple(Span(line, number) for number, line in numbered)))
        elif token.type == "html_block":
            page.links.extend(_html_links(token.content, first))
        elif token.type == "inline":
            if tokens[index - 1].type == "heading_open":
                page.headings.append(Span(token.content, first))
            _read_inline(page, token.children or [], first)


def _read_inline(page: Page, tokens: Sequence["Token"], line: int) -> None:
    for token in tokens:
        if token.type in ("link_open", "image"):
            page.links.append(Span(str(token.attrs.get("href", token.attrs.get("src"))), line))
        elif token.type == "code_inline":
            page.literals.append(Span(token.content, line))
        elif token.type == "html_inline":
            page.links.extend(_html_links(token.content, line))
        line += token.type.endswith("break") + token.content.count("\n")


def _html_links(markup: str, first: int) -> Iterator[Span]:
    for match in _HTML_LINK.finditer(markup):
        if match[1]:
            yield Span(html.unescape(match[1]), first + markup.count("\n", 0, match.start(1)))


def _read_rest(page: Page, lines: Sequence[str]) -> None:
    index = 0
    while index < len(lines):
        line = lines[index]
        index += 1
        code, target = _REST_CODE.match(line), _REST_TARGET.fullmatch(line)
        is_directive = line.lstrip().startswith("..")
        if target:
            page.links.extend([] if target[1].endswith("_") else [Span(target[1], index)])
        elif not is_directive:
            _read_rest_prose(page, line, index, lines[index] if index < len(lines) else "")
        is_comment = is_directive and not target and "::" not in line
        if code or is_comment or (line.rstrip().endswith("::") and not is_directive):
            body = _indented(lines, index, len(line) - len(line.lstrip()))
            page.blocks.extend([] if is_comment else [CodeBlock(code[1].lower() if code else "", body)])
            index += len(body)


def _read_rest_prose(page: Page, line: str, number: int, following: str) -> None:
    if line.strip() and _UNDERLINE.fullmatch(following):
        page.headings.append(Span(line.strip(), number))
    for literal, link in _REST_INLINE.findall(line):
        if literal:
            page.literals.append(Span(literal, number))
        elif not link.endswith("_"):
            page.links.append(Span(link, number))


def _indented(lines: Sequence[str], start: int, margin: int) -> tuple[Span, ...]:
    end = start
    while end < len(lines) and not lines[end][: margin + 1].strip():
        end += 1
    return tuple(Span(lines[index].strip(), index + 1) for index in range(start, end))
