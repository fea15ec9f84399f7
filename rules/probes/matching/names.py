"""The facts of one language's files, indexed by name so that a table is matched without reading every call."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from repojudge.rules.probes.matching.signatures import Arguments, Kind, compiled, dotted, last_segments, prefixes
from repojudge.rules.probes.matching.sites import Site, keyed, operands
from repojudge.source.syntax.facts import MODULE, Assignment, Block, Call, Entry, FileFacts, Statement, Value

_Holder = Assignment | Block | Call | Entry | Statement


class Names:
    def __init__(self, language: str, files: list[FileFacts]) -> None:
        self.language = language
        self.files = files
        self._others: dict[Kind, dict[str, list[Site]]] = {}

    def matching(self, kind: Kind, pattern: str) -> Iterator[Site]:
        matches = compiled(pattern).fullmatch
        if kind == "call":
            for last in filter(last_segments(pattern).fullmatch, self._calls):
                for spelling in filter(matches, self._calls[last]):
                    yield from (_call_site(file, call) for file, call in self._calls[last][spelling])
            return
        if kind not in self._others:
            index = defaultdict(list)
            for site in (site for file in self.files for site in _sites(file, kind)):
                index[site.name].append(site)
            self._others[kind] = index
        for name in filter(matches, self._others[kind]):
            yield from self._others[kind][name]

    def reads(self, table: str) -> Iterator[Site]:
        """Each expression that starts with a name in the table, named with its key."""
        starts = prefixes(self.language, table).match
        wanted = {name for name in set().union(*self._names.values()) if starts(dotted(name))}
        for file in self.files:
            here = wanted & self._names[file.path] | set(_typed(file, self._names[file.path], table))
            for item, whole in _held(file) if here else ():
                if not here.isdisjoint(whole.names):
                    fresh = (value for value in _written_here(whole) if _starts_from(value, here))
                    yield from (Site(file, keyed(value), item.line, item.line, item.function) for value in fresh)

    @cached_property
    def _names(self) -> dict[str, set[str]]:
        return {file.path: {name for _, value in _held(file) for name in value.names} for file in self.files}

    @cached_property
    def _calls(self) -> dict[str, dict[str, list[tuple[FileFacts, Call]]]]:
        """By last segment, then by each spelling: as written, and with the receiver's type in its place."""
        spellings = defaultdict(list)
        for file in self.files:
            for call in file.calls:
                spellings[call.callee].append((file, call))
                if call.receiver_type:
                    spellings[f"{call.receiver_type}.{call.name}"].append((file, call))
        index: dict[str, dict[str, list[tuple[FileFacts, Call]]]] = defaultdict(dict)
        for spelling, calls in spellings.items():
            name = dotted(spelling)
            index[name.rpartition(".")[2]].setdefault(name, []).extend(calls)
        return index


def _call_site(file: FileFacts, call: Call) -> Site:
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
            yield Site(file, dotted(function.label), function.name_line, function.name_line, index, names)
    elif kind == "returns":
        for jump in file.statements:
            if jump.kind == "return" and jump.value and jump.value.kind in ("built", "boolean"):
                label = file.functions[jump.function].label if jump.function != MODULE else ""
                yield Site(
                    file, dotted(label), jump.line, jump.end_line, jump.function, Arguments((jump.value,)), jump.within
                )
    elif kind == "extends":
        yield from (Site(file, base, item.line, item.line) for item in file.classes for base in item.bases)
    else:
        for imported in file.imports:
            taken = (imported.module, *(f"{imported.module}.{name}" for name in imported.names))
            yield from (Site(file, name, imported.line, imported.end_line) for name in taken)


def _held(file: FileFacts) -> list[tuple[_Holder, Value]]:
    return [
        *((item, item.value) for item in file.assignments),
        *((item, item.value) for item in file.entries),
        *((item, item.value) for item in file.statements if item.value),
        *((item, item.condition) for item in file.blocks if item.condition),
        *[(call, value) for call in file.calls for value in call.arguments if not value.constant],
    ]


def _typed(file: FileFacts, names: set[str], table: str) -> Iterator[str]:
    """The names that are in the table once a parameter is replaced by its type: `c.Query` as `gin.Context.Query`."""
    starts = prefixes(file.language, table).match
    types = defaultdict(set)
    for parameter in (parameter for function in file.functions for parameter in function.parameters if parameter.type):
        types[parameter.name].add(parameter.type)
    for name in names if types else ():
        root, _, rest = name.partition(".")
        if rest and any(starts(dotted(f"{kind}.{rest}")) for kind in types.get(root, ())):
            yield name


def _starts_from(value: Value, names: set[str]) -> bool:
    """Directly, or as a field of a variable that holds one of them: `body["role"]`."""
    holder = value.receiver if value.receiver and value.receiver.variable else value
    return not names.isdisjoint(holder.names[:1])


def _written_here(value: Value) -> Iterator[Value]:
    """A value that came through a variable was read on another line."""
    if not value.variable:
        if value.kind in ("name", "call"):
            yield value
        for part in operands(value):
            yield from _written_here(part)
