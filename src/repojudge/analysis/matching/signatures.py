"""The notation of the tables in languages/.

A table is a list of signatures, or a pattern that stands for `[{call: pattern}]`. A pattern is dotted names with
spaces between them. `*` is any text, a leading `~` is any qualifier or none, `(a|b)` and `?` work as in a regular
expression, and case is ignored. Calls and subscripts inside a chain are left out: `Runtime.getRuntime.exec`.
"""

import functools
import re
from collections.abc import Iterator
from typing import Literal

import msgspec

from repojudge.analysis.languages import FOLDER_OF, table_of
from repojudge.analysis.syntax.facts import Use, Value

Kind = Literal["call", "assign", "entry", "function", "returns", "extends", "imports"]
Key = int | str
"""A position, a keyword, an entry of a map argument, `receiver`, or `all` for every argument."""

_GROUP = re.compile(r"\(([^()]*)\)(\??)")
_NESTED_OR_DOTTED = re.compile(r"\([^)]*[(.]")
_LAST_SEGMENT = re.compile(r"(?:[^.()]|\([^.()]*\))+$")


class Signature(msgspec.Struct, frozen=True, forbid_unknown_fields=True, eq=False):
    """One of the first seven fields says what to look for. What is assigned or returned is argument 0."""

    call: str = ""
    assign: str = ""
    entry: str = ""
    function: str = ""
    """Its arguments are its parameters' names."""
    returns: str = ""
    """A return statement, by its function's label."""
    extends: str = ""
    imports: str = ""
    value: tuple[Key, ...] = (0,)
    """The arguments that matter."""
    when: dict[Key, str] = {}
    """Regular expressions that these arguments must all match."""
    unless: dict[Key, str] = {}
    types: dict[Key, str] = {}
    """The types with which these arguments must be declared."""
    use: Use | None = None
    statements: int | None = None
    """How many its function has."""
    beside: str = ""
    """A table that must match in the same file."""
    not_beside: str = ""
    somewhere: str = ""
    """A table that must match in some file."""
    nowhere: str = ""
    client: str = ""
    """A table of the calls that make the receiver. If any matches, receivers are followed to where they were made."""

    @property
    def subject(self) -> tuple[Kind, str]:
        kinds: tuple[Kind, ...] = ("call", "assign", "entry", "function", "returns", "extends", "imports")
        return next((kind, getattr(self, kind)) for kind in kinds if getattr(self, kind))


class Arguments(msgspec.Struct, frozen=True, gc=False):
    values: tuple[Value, ...] = ()
    keys: tuple[str, ...] = ()
    receiver: Value | None = None

    def at(self, key: Key) -> list[Value]:
        if key == "all":
            return list(self.values)
        if key == "receiver":
            return [self.receiver] if self.receiver else []
        if isinstance(key, int):
            positional = [value for value, name in self._pairs() if not name] if self.keys else self.values
            return list(positional[key : key + 1])
        return [value for value, name in self._entries() if name == key]

    def fit(self, signature: Signature) -> bool:
        if not all(self._matches(key, pattern) for key, pattern in signature.when.items()):
            return False
        if any([value.type for value in self.at(key)] != [name] for key, name in signature.types.items()):
            return False
        if signature.unless and any(name == "..." for _, name in self._entries()):
            return False  # a spread may hold the very argument that would excuse the call
        return not any(self._matches(key, pattern) for key, pattern in signature.unless.items())

    def _matches(self, key: Key, pattern: str) -> bool:
        texts = (text for value in self.at(key) for text in _texts(value))
        return any(re.fullmatch(pattern, text, re.IGNORECASE | re.DOTALL) for text in texts)

    def _pairs(self) -> Iterator[tuple[Value, str]]:
        return zip(self.values, self.keys or [""] * len(self.values), strict=False)

    def _entries(self) -> Iterator[tuple[Value, str]]:
        for value, name in self._pairs():
            yield value, name
            if value.kind == "map" or (name == "..." and value.keys):
                yield from Arguments(value.parts, value.keys)._entries()


def _texts(value: Value) -> list[str]:
    """What a condition is matched against: each item of a list or a set of flags, or `<function>`."""
    if value.parts and (value.kind == "list" or value.text == "|"):
        return [text for part in value.parts for text in _texts(part)]
    return ["<function>" if value.kind == "function" else value.text]


def dotted(name: str) -> str:
    return name.replace("()", "").replace("[]", "")


@functools.cache
def compiled(pattern: str) -> re.Pattern[str]:
    choices = (word.replace(".", r"\.").replace("*", ".*").replace("~", r"(?:.*\.)?") for word in pattern.split())
    return re.compile("|".join(choices) or "(?!)", re.IGNORECASE)


@functools.cache
def last_segments(pattern: str) -> re.Pattern[str]:
    """Matches the last segment of every name that the pattern matches, so that most names need no closer look."""
    endings = (_LAST_SEGMENT.search(plain.rpartition("~")[2]) for word in pattern.split() for plain in _plainly(word))
    texts = dict.fromkeys(ending[0] if ending else "*" for ending in endings)
    return compiled(" ".join("*" if text.startswith("?") else text for text in texts))


def _plainly(word: str) -> list[str]:
    """Spells a word's choices out until none holds a dot or another choice, so that its last segment can be cut off."""
    group = _GROUP.search(word)
    if not (group and _NESTED_OR_DOTTED.search(word)):
        return [word]
    choices = [*group[1].split("|"), ""] if group[2] else group[1].split("|")
    words = (word[: group.start()] + choice + word[group.end() :] for choice in choices)
    return list(dict.fromkeys(plain for each in words for plain in _plainly(each)))


@functools.cache
def signatures(language: str, table: str) -> tuple[Signature, ...]:
    files = ("", FOLDER_OF[language])
    return tuple(signature for name in files for signature in _tables(name).get(table, ()))


@functools.cache
def call_pattern(language: str, table: str) -> str:
    return " ".join(signature.call for signature in signatures(language, table))


@functools.cache
def prefixes(language: str, table: str) -> re.Pattern[str]:
    """Matches the start of a dotted name that is in the table, or is a member of one that is."""
    return re.compile(rf"(?:{compiled(call_pattern(language, table)).pattern})(?=\.|$)", re.IGNORECASE)


@functools.lru_cache(maxsize=1 << 16)
def listed(language: str, table: str, name: str) -> bool:
    """Whether the table names this callee, name or type, whatever its conditions."""
    return compiled(call_pattern(language, table)).fullmatch(dotted(name)) is not None


@functools.cache
def _tables(name: str) -> dict[str, tuple[Signature, ...]]:
    tables = table_of(name, "signatures.yaml") | table_of(name, "flow.yaml")
    return {
        table: msgspec.convert([{"call": rows}] if isinstance(rows, str) else rows, tuple[Signature, ...])
        for table, rows in tables.items()
    }
