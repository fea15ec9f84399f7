"""A snapshot's production code, indexed by name so that a table is matched without reading every call."""

import threading
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol, TypeVar
from weakref import WeakKeyDictionary

from repojudge.rules.probe import Place, ProbeContext
from repojudge.rules.probes.matching.signatures import (
    Arguments,
    Kind,
    Signature,
    compiled,
    dotted,
    last_segments,
    listed,
    signatures,
)
from repojudge.source.syntax import SyntaxIndex
from repojudge.source.syntax.facts import MODULE, Call, FileFacts, Function, Region, Value


class Located(Protocol):
    @property
    def line(self) -> int: ...


Fact = TypeVar("Fact", bound=Located)


def between(facts: Sequence[Fact], first: int, last: int) -> Sequence[Fact]:
    return facts[bisect_left(facts, first, key=_line) : bisect_right(facts, last, key=_line)]


def _line(fact: Located) -> int:
    return fact.line


@dataclass(frozen=True, slots=True)
class Site:
    """A call, an assignment or the like, with the values that a signature picked from it."""

    file: FileFacts
    name: str
    line: int
    end_line: int
    function_index: int = MODULE
    arguments: Arguments = Arguments()  # noqa: RUF009
    within: tuple[Region, ...] | None = None
    call: Call | None = None
    values: tuple[Value, ...] = ()

    @property
    def function(self) -> Function | None:
        return self.file.function_at(self.function_index)

    @property
    def scope(self) -> tuple[str, int]:
        return self.file.path, self.function_index

    @property
    def label(self) -> str:
        return self.function.label if self.function else ""

    def nearby(self, facts: Sequence[Fact]) -> Sequence[Fact]:
        """Those in the same function, or in the whole file for a site outside any."""
        return between(facts, self.function.line, self.function.end_line) if self.function else facts

    def listed(self, table: str, name: str) -> bool:
        return listed(self.file.language, table, name)

    def place(self, note: str = "", rank: float = 0.0) -> Place:
        return Place(self.file.path, self.line, self.end_line, note, rank=rank)


def call_site(file: FileFacts, call: Call) -> Site:
    arguments = Arguments(call.arguments, call.keys, call.receiver)
    return Site(file, dotted(call.callee), call.line, call.end_line, call.function, arguments, call.within, call)


def _sites(file: FileFacts, kind: Kind) -> Iterator[Site]:
    if kind == "assign":
        for item in file.assignments:
            name = dotted(f"{item.target}.{item.key}" if item.key else item.target)
            yield Site(file, name, item.line, item.end_line, item.function, Arguments((item.value,)), item.within)
    elif kind == "entry":
        for entry in file.entries:
            yield Site(file, entry.key, entry.line, entry.line, entry.function, Arguments((entry.value,)))
    elif kind == "function":
        for index, function in enumerate(file.functions):
            names = Arguments(tuple(Value("name", parameter.name) for parameter in function.parameters))
            yield Site(file, function.label, function.name_line, function.name_line, index, names)
    elif kind == "extends":
        yield from (Site(file, base, item.line, item.line) for item in file.classes for base in item.bases)
    elif kind == "imports":
        for imported in file.imports:
            names_taken = (imported.module, *(f"{imported.module}.{name}" for name in imported.names))
            yield from (Site(file, name, imported.line, imported.end_line) for name in names_taken)
    else:
        yield from _reads(file)


def _reads(file: FileFacts) -> Iterator[Site]:
    """Dotted names in assigned values and arguments. A name that came through a variable was read elsewhere."""
    held = [(item, item.value) for item in (*file.assignments, *file.entries)]
    for item, value in (*held, *((call, value) for call in file.calls for value in call.arguments)):
        if not value.variable:
            names = (name for name in value.names if "env" in name.lower())
            yield from (Site(file, dotted(name), item.line, item.line, item.function) for name in names)


class _Language:
    """The files of one language. Calls are by far the most numerous facts, so they become sites only on a match."""

    def __init__(self, files: list[FileFacts]) -> None:
        self.files = files
        self._others: dict[Kind, dict[str, list[Site]]] = {}

    @cached_property
    def _calls(self) -> dict[str, list[tuple[FileFacts, Call]]]:
        calls = defaultdict(list)
        for file in self.files:
            for call in file.calls:
                calls[dotted(call.name)].append((file, call))
        return calls

    def named(self, kind: Kind, pattern: str) -> Iterator[Site]:
        matches = compiled(pattern).fullmatch
        if kind == "call":
            for name in filter(last_segments(pattern).fullmatch, self._calls):
                for file, call in self._calls[name]:
                    typed = call.receiver_type and matches(dotted(f"{call.receiver_type}.{name}"))
                    if typed or matches(dotted(call.callee)):
                        yield call_site(file, call)
            return
        if kind not in self._others:
            index = defaultdict(list)
            for site in (site for file in self.files for site in _sites(file, kind)):
                index[site.name].append(site)
            self._others[kind] = index
        for name in filter(matches, self._others[kind]):
            yield from self._others[kind][name]


class Code:
    def __init__(self, files: Iterable[FileFacts]) -> None:
        self.files = list(files)
        names = dict.fromkeys(file.language for file in self.files)
        self._languages = {name: _Language([file for file in self.files if file.language == name]) for name in names}
        self._found: dict[str, list[Site]] = {}
        self._paths: dict[str, set[str]] = {}

    def find(self, *tables: str) -> list[Site]:
        """What these tables match, in the order of files and lines."""
        for table in tables:
            if table not in self._found:
                self._found[table] = self._match(table)
        return [site for table in tables for site in self._found[table]]

    def paths(self, table: str) -> set[str]:
        if table not in self._paths:
            self._paths[table] = {site.file.path for site in self.find(table)}
        return self._paths[table]

    def _match(self, table: str) -> list[Site]:
        sites: dict[tuple[str, int, str, int], Site] = {}
        for name, language in self._languages.items():
            for signature in signatures(name, table):
                for site in language.named(*signature.subject):
                    if self._fits(site, signature):
                        values = tuple(value for key in signature.value for value in site.arguments.at(key))
                        identity = site.file.path, site.line, site.name, id(site.call)
                        sites.setdefault(identity, replace(site, values=values))
        return sorted(sites.values(), key=lambda site: (site.file.path, site.line))

    def _fits(self, site: Site, signature: Signature) -> bool:
        return (
            (not signature.use or (site.call is not None and site.call.use == signature.use))
            and not (signature.empty and site.function and site.function.statements)
            and site.arguments.fit(signature)
            and (not signature.beside or site.file.path in self.paths(signature.beside))
            and not (signature.not_beside and site.file.path in self.paths(signature.not_beside))
            and not (signature.nowhere and self.paths(signature.nowhere))
        )


_indexes: WeakKeyDictionary[SyntaxIndex, Code] = WeakKeyDictionary()
_lock = threading.Lock()


def production_code(context: ProbeContext) -> Code:
    """Shared by all the rules of an evaluation."""
    with _lock:
        if context.syntax not in _indexes:
            _indexes[context.syntax] = Code(context.syntax.select("source"))
        return _indexes[context.syntax]
