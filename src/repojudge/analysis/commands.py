"""Finds the script in a program's arguments, where that program is a shell: `sh -c SCRIPT`."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from repojudge.analysis.core import Analysis
from repojudge.analysis.matching.signatures import listed
from repojudge.analysis.matching.sites import Site
from repojudge.analysis.symbols.arguments import arguments_for
from repojudge.analysis.symbols.model import Definition
from repojudge.analysis.symbols.table import symbols
from repojudge.analysis.symbols.units import Unit
from repojudge.analysis.syntax.facts import MODULE, Value
from repojudge.analysis.syntax.graph import RECEIVER

_SHELL = re.compile(r"(?:.*[/\\])?(?:(?:ba|z|da|k)?sh|cmd|powershell|pwsh)(?:\.exe)?")
_SCRIPT_FLAG = re.compile(r"-[a-z]*c|/c|-command", re.IGNORECASE)
_ADDERS = frozenset({"add", "addAll", "append", "extend", "push"})
_DEPTH = 40
_WRAPPERS = 2

Word = tuple[Unit, int]


def scripts(analysis: Analysis, site: Site) -> Iterator[Site]:
    """Yields each script that this start of a program gives to a shell, at the call that supplies it."""
    unit = symbols(analysis).units.of(site.file)
    if not site.call or not site.call.node or not site.values:
        return
    first = next((place for place, value in enumerate(site.call.arguments) if value is site.values[0]), 0)
    nodes = unit.nodes[site.call.node].inputs[first + 1 :]
    yield from _scripts(analysis, site, [word for node in nodes for word in _words(unit, node, _DEPTH)], _WRAPPERS)


def _scripts(analysis: Analysis, site: Site, words: Sequence[Word], wrappers: int) -> Iterator[Site]:
    texts = [node.name if (node := unit.first(index)).kind == "literal" else "" for unit, index in words]
    flag = next((position for position, text in enumerate(texts) if _SCRIPT_FLAG.fullmatch(text)), 0)
    if any(map(_SHELL.fullmatch, texts[:flag])):
        for unit, index in words[flag + 1 : flag + 2]:
            if unit.file is site.file:
                yield replace(site, values=(Value("other", node=index),))
    elif wrappers:
        yield from _through_callers(analysis, site, words, wrappers - 1)


def _through_callers(analysis: Analysis, site: Site, words: Sequence[Word], wrappers: int) -> Iterator[Site]:
    """A function that starts whatever program it is given is judged at each of its calls."""
    resolver = symbols(analysis)
    positions = [_parameter(site, word) for word in words]
    if site.function_index == MODULE or not positions or positions[0] is None:
        return
    for file, call, target in resolver.callers(Definition(site.file, site.function_index)):
        caller, filled = resolver.units.of(file), []
        for word, position in zip(words, positions, strict=True):
            given = [] if position is None else arguments_for(caller.nodes[call.node], target, position)
            filled += [each for one in given for each in _words(caller, one.node, _DEPTH)] if given else [word]
        if target.sure:
            at_call = Site(file, call.callee, call.line, call.end_line, call.function)
            yield from _scripts(analysis, at_call, filled, wrappers)


def _parameter(site: Site, word: Word) -> int | None:
    unit, index = word
    node = unit.first(index)
    is_own = unit.file is site.file and node.kind == "parameter" and node.function == site.function_index
    return node.number if is_own and node.number != RECEIVER else None


def _words(unit: Unit, index: int, depth: int) -> list[Word]:
    """Returns the items of a list, or any other value as one word."""
    items = _items(unit, index, depth)
    return [(unit, index)] if items is None else items


def _items(unit: Unit, index: int, depth: int) -> list[Word] | None:
    """Returns the items of a list in order, however it was put together, or None if the value is no list."""
    node = unit.nodes[index]
    if not depth:
        return None
    if node.kind == "list" or (node.kind in ("call", "method") and listed(unit.language, "lists", node.name)):
        return [word for part in node.inputs[node.kind != "list" :] for word in _words(unit, part, depth - 1)]
    if node.kind not in ("variable", "after", "checked") and (node.kind, node.name) != ("text", "+"):
        return None
    added = node.inputs[1:] if node.kind == "text" else ()
    if node.kind == "after" and node.number == RECEIVER and not node.keys:
        call = unit.nodes[node.inputs[1]]
        added = call.inputs[1:] if call.name.rpartition(".")[2] in _ADDERS else ()
    before = _items(unit, node.inputs[0], depth - 1)
    return None if before is None else [*before, *(word for part in added for word in _words(unit, part, depth - 1))]
