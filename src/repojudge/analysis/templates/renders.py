"""Finds the code that renders each template."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain

import msgspec

from repojudge.analysis.core import Analysis, once
from repojudge.analysis.languages import FOLDER_OF, table_of
from repojudge.analysis.matching.signatures import compiled, dotted
from repojudge.analysis.symbols.table import symbols
from repojudge.analysis.syntax.facts import MODULE, Call, FileFacts, Function, Value
from repojudge.analysis.templates.names import template_names

_NAME_POSITIONS = 3
_MOST_LOADING_STEPS = 30
_ESCAPED_SUFFIXES = (".html", ".htm", ".xml", ".xhtml", ".svg")


class Rendering(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A language's `templates.yaml`. Callees are patterns in the notation of its `signatures.yaml`."""

    engines: str
    renders: str
    """Callees and decorators that take a template's name, or whose receiver was loaded by one."""
    data_keywords: str = ""
    """Keyword arguments that hold all of the data."""
    mergers: str = ""
    """Callees that make one map of their arguments."""
    by_variable_name: str = ""
    """Callees that make a map of the variables that they name."""
    updaters: str = ""
    """Methods that add a map to the data."""
    setters: str = ""
    """Methods that add a key and a value."""
    shared_data: str = ""
    """Objects whose members every template sees."""
    name_fields: str = ""
    """Fields that name a class's template, to which its `data_methods` return the data."""
    data_methods: str = ""
    controllers: str = ""
    """Decorators of the classes whose methods return a template's name."""
    bound_parameters: str = ""
    """Decorators of the parameters that a controller's template sees."""
    escape_by_suffix: str = ""
    """Callees that escape only in files that are named as HTML or XML."""
    plain_engine: dict[str, str] = {}
    """A `module` that escapes nothing, and the one that it stands `instead_of`."""


@cache
def rendering(language: str) -> Rendering:
    return msgspec.convert(table_of(FOLDER_OF[language], "templates.yaml"), Rendering)


def is_among(pattern: str, callee: str) -> bool:
    return bool(compiled(pattern).fullmatch(dotted(callee)))


@dataclass(frozen=True, slots=True)
class Render:
    file: FileFacts
    line: int
    function: int
    arguments: tuple[tuple[str, int], ...] = ()
    """The nodes of its data, each with its keyword. One with none is a map or an object."""
    is_returned_name: bool = False
    sure: bool = True
    """False if the name fits several templates."""
    escapes: bool = True
    is_wrapper: bool = False
    """It is the project's own function, whose other arguments need not be the template's data."""


@once
def renders(analysis: Analysis) -> dict[str, list[Render]]:
    """Returns the places that render each template, by its path."""
    found = defaultdict(list)
    if template_names(analysis).engines:
        for file in analysis.syntax.select("source"):
            for path, render in _Finder(analysis, file).renders():
                found[path].append(render)
    return dict(found)


def is_named_like_a_render(language: str, callee: str) -> bool:
    return compiled(rendering(language).renders).fullmatch(dotted(callee)) is not None


@once
def render_lines(analysis: Analysis) -> frozenset[tuple[str, int]]:
    """Returns the file and line of each call that renders one of the project's templates."""
    return frozenset((each.file.path, each.line) for found in renders(analysis).values() for each in found)


class _Finder:
    def __init__(self, analysis: Analysis, file: FileFacts) -> None:
        self.analysis, self.file, self.table = analysis, file, rendering(file.language)
        self.unit = symbols(analysis).units.of(file)

    def renders(self) -> Iterator[tuple[str, Render]]:
        return chain(self._calls(), self._decorators(), self._fields(), self._returned_names())

    def _named(self, name: str) -> list[str]:
        return template_names(self.analysis).resolve(name, self.file.path, self.table.engines.split())

    def _meant(self, value: Value) -> list[str]:
        """Returns the templates that a literal, a constant or a choice of them names."""
        if value.kind == "name":
            value = next((each.assignment.value for each in symbols(self.analysis).variables(self.file, value)), value)
        choices = value.parts if value.kind in ("other", "list") else (value,)
        return [path for choice in choices if choice.kind == "string" for path in self._named(choice.text)]

    def _calls(self) -> Iterator[tuple[str, Render]]:
        for call in self.file.calls:
            if call.node and call.use != "decorator" and (found := self._rendered_by(call)):
                paths, after = found
                node = self.unit.nodes[call.node]
                keys = node.keys or ("",) * (len(node.inputs) - 1)
                data = [
                    ("" if key == "..." or key in self.table.data_keywords.split() else key, given)
                    for position, (key, given) in enumerate(zip(keys, node.inputs[1:], strict=True))
                    if position > after or (key and position != after)
                ]
                for path in paths:
                    render = Render(self.file, call.line, call.function, tuple(data), sure=len(paths) == 1)
                    yield path, replace(render, escapes=self._escapes(call, path), is_wrapper=self._is_own(call))

    def _rendered_by(self, call: Call) -> tuple[list[str], int] | None:
        """Returns the templates that the call renders, and the position of the argument that its data follows."""
        is_known = is_among(self.table.renders, call.callee)
        for position, value in enumerate(call.arguments[:_NAME_POSITIONS]):
            is_path = value.kind == "string" and ("/" in value.text or "." in value.text)
            paths = self._meant(value) if is_known or is_path else []
            # A function of the project that is given a template's path and a map passes them on to the engine.
            if paths and (is_known or (call.arguments[position + 1 :] and self._is_own(call))):
                return paths, position
        paths = self._loaded(call.node) if is_known and self.unit.nodes[call.node].kind == "method" else []
        return (paths, len(call.arguments) - 2 if not call.keys else -1) if paths else None

    def _is_own(self, call: Call) -> bool:
        return bool(symbols(self.analysis).targets(self.file, call))

    def _loaded(self, call: int) -> list[str]:
        """Returns the templates that were named where the call's receiver was made."""
        table = symbols(self.analysis)
        pending, paths = [(self.unit, self.unit.nodes[call].inputs[0])], []
        for _ in range(_MOST_LOADING_STEPS):
            if not pending:
                break
            unit, index = pending.pop()
            node = unit.first(index)
            if node.kind == "literal":
                paths += self._named(node.name)
            elif node.kind == "name" or (node.kind == "member" and not node.name.startswith("#")):
                made = table.variables(unit.file, index)[:1]
                pending += [(table.units.of(each.file), each.assignment.value.node) for each in made]
            elif node.kind in ("call", "method", "member", "either", "text"):
                pending += [(unit, given) for given in node.inputs[node.kind == "call" :]]
        return list(dict.fromkeys(paths))

    def _escapes(self, call: Call, path: str) -> bool:
        modules = {imported.module for imported in self.file.imports}
        if (plain := self.table.plain_engine) and plain["module"] in modules:
            return plain["instead_of"] in modules
        if is_among(self.table.escape_by_suffix, call.callee) and not path.endswith(_ESCAPED_SUFFIXES):
            return _configures_escaping(self.analysis)
        return True

    def _returned(self, index: int) -> tuple[tuple[str, int], ...]:
        return tuple(("", each.value) for each in self.unit.exits(index) if each.value)

    def _decorators(self) -> Iterator[tuple[str, Render]]:
        for index, function in enumerate(self.file.functions):
            for call in function.decorators:
                paths = (
                    self._meant(call.arguments[0])
                    if call.arguments and is_among(self.table.renders, call.callee)
                    else []
                )
                for path in paths:
                    yield path, Render(self.file, call.line, index, self._returned(index), sure=len(paths) == 1)

    def _fields(self) -> Iterator[tuple[str, Render]]:
        for item in self.file.assignments if self.table.name_fields else ():
            if item.owner and item.function == MODULE and item.target in self.table.name_fields.split():
                methods = (
                    index for index, each in enumerate(self.file.functions) if self._gives_data(each, item.owner)
                )
                index, paths = next(methods, MODULE), self._meant(item.value)
                for path in paths:
                    yield path, Render(self.file, item.line, index, self._returned(index), sure=len(paths) == 1)

    def _gives_data(self, function: Function, owner: str) -> bool:
        return function.owner == owner and function.name in self.table.data_methods.split()

    def _returned_names(self) -> Iterator[tuple[str, Render]]:
        marks = (call.callee for kind in self.file.classes for call in kind.decorators)
        if any(is_among(self.table.controllers, mark) for mark in marks):
            for statement in self.file.statements:
                paths = self._meant(statement.value) if statement.kind == "return" and statement.value else []
                for path in paths:
                    sure = len(paths) == 1
                    yield path, Render(self.file, statement.line, statement.function, is_returned_name=True, sure=sure)


@once
def _configures_escaping(analysis: Analysis) -> bool:
    return any("autoescape" in analysis.snapshot.text(file.path) for file in analysis.syntax.select("source"))
