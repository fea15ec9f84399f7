"""Reads the regular expressions and the characters with which code tests or cleans a value. None is ever run."""

import re
from typing import Literal

from repojudge.analysis.flow.lookups import definitions
from repojudge.analysis.flow.model import Query
from repojudge.analysis.flow.project import Spot
from repojudge.analysis.symbols.units import Unit

_DEPTH = 4
_DELIMITED = re.compile(r"([/#~@!])(.*)\1([a-zA-Z]*)", re.DOTALL)
_CLASS_ITEM = r"(?:\\[wd._-]|a-z|A-Z|[0-9]-[0-9]|a-f|A-F|[\w.](?!-[^\]])|(?<=[\[^])-|-(?=\]))"
_WORDS = re.compile(rf"(?:\\[wd._-]|\[{_CLASS_ITEM}+\]|[\w-]|[*+?|)]|\((?:\?:)?|\{{\d*,?\d*\}})+")
_ALL_BUT_WORDS = re.compile(rf"(?:\\[WD]|\[\^{_CLASS_ITEM}+\])[+*]?")
_FREE = re.compile(r"(?<![\\\[])\.[*+]|\[\^|\\[SWD]")
_ESCAPE = re.compile(r"\\[swnrt]")
_GROUP = re.compile(r"\([^()]*\)")
_PUNCTUATION = re.compile(r"""['"<>;|&`\\]|\[\^|\.\.|--|^[ /()$.\]]$""")
_NODE_HOLDERS = ("call", "method")


def literals_of(query: Query, node: int) -> list[str]:
    """Returns the text of a literal, of the items or keys of a table, or of a compiled expression."""
    return _literals(query, query.unit, node, _DEPTH)


def _literals(query: Query, unit: Unit, index: int, depth: int) -> list[str]:
    node = unit.first(index)
    if node.kind == "literal":
        return [node.name]
    if not depth:
        return []
    if node.kind == "variable":
        return _literals(query, unit, node.inputs[0], depth - 1)
    if node.kind in ("list", "map"):
        items = (text for item in node.inputs for text in _literals(query, unit, item, 0))
        return list(node.keys if node.kind == "map" else items)
    if node.kind in _NODE_HOLDERS and query.listed("compilers", node.name) and node.inputs[1:]:
        return _literals(query, unit, node.inputs[1], depth - 1)
    value = (
        definitions.assigned_value(query.project, Spot(unit.file, index)) if node.kind in ("name", "member") else None
    )
    if isinstance(value, Spot):
        return _literals(query, query.project.unit(value.file), value.node, depth - 1)
    return [] if value is None else [value]


def _expression(query: Query, written: str) -> tuple[str, str]:
    """Returns an expression without its delimiters or doubled backslashes, and its flags."""
    written = written.replace("\\\\", "\\")
    match = _DELIMITED.fullmatch(written)
    return (match[2], match[3]) if match and query.unit.grammar.delimits_patterns else (written, "")


def admits_only_words(query: Query, callee: str, written: str) -> bool:
    """Says whether all text that passes this test is made of words. Between SQL's quotes, separators may join them."""
    pattern, flags = _expression(query, written)
    is_whole = query.listed("whole_matches", callee)
    body = re.sub(r"\A(?:\(\?i\))?(?:\^|\\A)?|(?:\$|\\[Zz])\Z", "", pattern)
    starts = is_whole or query.listed("start_matches", callee) or re.match(r"(?:\(\?i\))?(?:\^|\\A)", pattern)
    ends = is_whole or pattern.endswith(("$", "\\Z", "\\z"))
    outside = body
    while _GROUP.search(outside):
        outside = _GROUP.sub("", outside)
    is_anchored = starts and ends and "m" not in flags and (is_whole or "|" not in outside)
    return bool(is_anchored and _WORDS.fullmatch(re.sub("[ ,:/@]", "_", body) if query.to.is_quoted else body))


def finds_all_but_words(query: Query, written: str) -> bool:
    """Says whether text in which this expression finds nothing is made of letters, digits, `_`, `-` and `.`."""
    return bool(_ALL_BUT_WORDS.fullmatch(_expression(query, written)[0]))


def effect_of_capturing(query: Query, patterns: list[str]) -> Literal["safe", "doubt", ""]:
    """Says what is left of a value in the parts of it that an expression captures."""
    if len(patterns) != 1:
        return "doubt"
    pattern = re.sub(r"\?P?<\w+>", "", _expression(query, patterns[0])[0])
    if _FREE.search(pattern):
        return "doubt" if re.search(r"\\[wd]|a-z|0-9|\|", pattern) else ""
    return "doubt" if _PUNCTUATION.search(re.sub(r"\\[wdsbAZz._-]|\|", "", pattern)) else "safe"


def effect_of_replacing(query: Query, callee: str, patterns: list[str], new: list[str]) -> Literal["safe", "doubt", ""]:
    """Says what replacing these texts or expressions does for the value's destination."""
    # A backslash does not keep a quote inside a shell's single quotes.
    is_useless = query.to.kind == "shell" and any(text.replace("\\", "") == "'" for text in new)
    breaker = "" if is_useless else query.to.breaker
    for written in patterns:
        pattern, flags = _expression(query, written)
        is_everywhere = "g" in flags or not query.listed("replaces_once", callee)
        is_listed = breaker and (
            pattern.lstrip("\\") == breaker or re.fullmatch(rf"\(?\[(?!\^).*{breaker}.*\]\)?", pattern)
        )
        if is_everywhere and (is_listed or _ALL_BUT_WORDS.fullmatch(pattern)):
            return "safe"
    is_cleaning = any(_PUNCTUATION.search(_ESCAPE.sub("", _expression(query, each)[0])) for each in patterns)
    is_placeholder = all(re.search(r"\{\\?\{|\$\\?\{|^[%:{$]\w", each) for each in patterns)
    return "doubt" if not patterns or (is_cleaning and not is_placeholder) else ""
