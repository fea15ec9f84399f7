"""Follows options and clients that are built in one place to the calls that use them in another."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from repojudge.analysis.core import Analysis, once
from repojudge.analysis.matching.signatures import Arguments
from repojudge.analysis.matching.sites import Site, between
from repojudge.analysis.symbols.table import symbols
from repojudge.analysis.syntax.facts import MODULE, FileFacts, Value

FOLLOWED_TABLES = frozenset(
    [
        "unlimited_calls",
        "doubtful_waits",
        "blocking",
        "unverified_tls",
        "broken_ciphers",
        "keys",
        "debug",
        "cors",
        "readable_cookies",
    ]
)
"""The tables whose calls are matched with their options filled in, and by the library's name for their receiver."""

_DEPTH = 3
_CLIENT = re.compile(r"sess|client|http|api", re.IGNORECASE)
_SPREAD = "..."


def client_names(analysis: Analysis, site: Site) -> list[str]:
    """Returns the library's names for a method of something that looks like a client: `requests.Session.get`."""
    receiver = site.call.callee.rpartition(".")[0] if site.call else ""
    if not site.call or not _CLIENT.search(receiver.rpartition(".")[2]):
        return []
    return symbols(analysis).external_names(site.file, site.call)


def with_options(analysis: Analysis, site: Site) -> Site:
    """Returns the site with each argument that names a fixed value, or a fixed table, replaced by that."""
    given = site.arguments
    if not site.call or all(value.constant for value in given.values):
        return site
    keys, values = _filled(analysis, site.file, given.keys or [""] * len(given.values), given.values, _DEPTH)
    return replace(site, arguments=Arguments(values, keys if any(keys) else (), given.receiver))


def _filled(
    analysis: Analysis, file: FileFacts, keys: Sequence[str], values: Sequence[Value], depth: int
) -> tuple[tuple[str, ...], tuple[Value, ...]]:
    pairs: list[tuple[str, Value]] = []
    for key, value in zip(keys, values, strict=False):
        held = _held(analysis, file, value, depth)
        if key == _SPREAD and held.kind == "map" and value.kind != "map":
            pairs += zip(held.keys, held.parts, strict=False)
        else:
            pairs.append((key, held))
    # Of two entries with one key, the later one counts.
    last = {key: position for position, (key, _) in enumerate(pairs)}
    pairs = [pair for position, pair in enumerate(pairs) if pair[0] in ("", _SPREAD) or last[pair[0]] == position]
    return tuple(key for key, _ in pairs), tuple(value for _, value in pairs)


def _held(analysis: Analysis, file: FileFacts, value: Value, depth: int) -> Value:
    if value.constant or not depth:
        return value
    if value.kind == "map" and len(value.keys) == len(value.parts):
        keys, parts = _filled(analysis, file, value.keys, value.parts, depth - 1)
        return replace(value, keys=keys, parts=parts)
    for home, made in _makers(analysis, file, value):
        held = _held(analysis, home, made, depth - 1)
        if held.constant or held.kind == "map":
            return held
    return value


def _makers(analysis: Analysis, file: FileFacts, value: Value) -> Iterator[tuple[FileFacts, Value]]:
    """Yields the one expression that a name is ever given, or the one table that a function returns."""
    if value.kind == "name" and value.scope not in ("local", "instance"):
        for home, item in symbols(analysis).variables(file, value):
            if item.function == MODULE and not item.within and _writes(analysis)[_last(item.target)] == 1:
                yield home, item.value
    elif value.kind == "call":
        functions = symbols(analysis).functions(file, value.text)
        for definition in functions if len(functions) == 1 else ():
            jumps = between(definition.file.statements, definition.function.line, definition.function.end_line)
            results = [jump.value for jump in jumps if jump.kind == "return" and jump.function == definition.index]
            if len(results) == 1 and results[0] and results[0].kind == "map" and not results[0].variable:
                yield definition.file, results[0]


def _last(target: str) -> str:
    return target.rpartition(".")[2]


@once
def _writes(analysis: Analysis) -> Counter[str]:
    """Counts how often production code assigns each name or a part of it, or calls a method that may change it."""
    counts: Counter[str] = Counter()
    for file in analysis.syntax.select("source"):
        for item in file.assignments:
            if item.scope != "local":
                counts.update(item.target.replace("[]", "").split("."))
        counts.update(
            _last(call.callee.rpartition(".")[0]) for call in file.calls if call.name in ("update", "setdefault")
        )
    return counts
