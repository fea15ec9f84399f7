"""What names, values and calls stand for."""

import re
from typing import NamedTuple

from repojudge.analysis.core import Analysis
from repojudge.analysis.flow.project import Spot, lookup
from repojudge.analysis.symbols.aliases import aliased_type
from repojudge.analysis.symbols.model import ClassDefinition, Declaration, Definition, External, Module, Target
from repojudge.analysis.symbols.modules import DEFAULT, Found
from repojudge.analysis.symbols.table import symbols
from repojudge.analysis.syntax.facts import FileFacts

_ESCAPER = re.compile(r"(?<![dr])esc|encode|saniti[sz]|entities", re.IGNORECASE)


class Named(NamedTuple):
    """What the start of a name stands for, and the members that are then taken from that. A file is a module."""

    start: Spot | ClassDefinition | FileFacts | External | None
    members: tuple[str, ...]


@lookup
def callees(analysis: Analysis, call: Spot) -> list[Target | ClassDefinition | External]:
    table = symbols(analysis)
    found = table.callee(table.units.of(call.file), call.node)
    return [each for each in found if isinstance(each, Target | ClassDefinition | External)]


@lookup
def targets(analysis: Analysis, call: Spot) -> list[Target]:
    """Returns the functions that the call may run, constructors too."""
    return symbols(analysis).resolved(call.file, call.node)


@lookup
def classes(analysis: Analysis, value: Spot) -> list[ClassDefinition]:
    """Returns the classes that the value is, or is an instance of."""
    return symbols(analysis).classes(value.file, value.node)


@lookup
def functions(analysis: Analysis, value: Spot) -> list[Definition]:
    return symbols(analysis).functions(value.file, value.node)


@lookup
def callers(analysis: Analysis, function: Definition) -> list[tuple[Spot, Target]]:
    return [(Spot(file, call.node), target) for file, call, target in symbols(analysis).callers(function)]


@lookup
def is_passed(analysis: Analysis, function: Definition) -> bool:
    return symbols(analysis).calls.is_passed(function)


@lookup
def can_refuse(analysis: Analysis, function: Definition) -> bool:
    """Says whether the function raises, or returns no value and so can do nothing else."""
    ends = [each for each in function.file.statements if each.function == function.index]
    return any(each.kind != "return" for each in ends) or not any(each.value for each in ends)


@lookup
def may_escape(analysis: Analysis, function: Definition) -> bool:
    """Says whether it is named like an escaper and works through its text, in a file that knows HTML's entities."""
    facts, file = function.function, function.file
    if not _ESCAPER.search(facts.name) or "&lt;" not in analysis.snapshot.text(file.path):
        return False
    return facts.complexity > 1 or any(each.parent == function.index for each in file.functions)


@lookup
def named(analysis: Analysis, file: FileFacts, name: str, members: tuple[str, ...]) -> Named:
    """Resolves a name as this file spells it. A module stands for its default export, if it has one."""
    table = symbols(analysis)
    start, rest = table.modules.find(table.units.of(file), name, members)
    if isinstance(start, Module) and (default := table.modules.follow(Found(start, (DEFAULT, *rest)))).start != start:
        start, rest = default
    if isinstance(start, Declaration):
        return Named(Spot(start.unit.file, start.node), rest)
    return Named(start.unit.file if isinstance(start, Module) else start, rest)


@lookup
def is_foreign(analysis: Analysis, file: FileFacts, name: str, members: tuple[str, ...]) -> bool:
    """Says whether the name is that of a library's module or class."""
    table = symbols(analysis)
    start = table.modules.find(table.units.of(file), name, members).start
    return isinstance(start, External) or (start is None and name[:1].isupper())


@lookup
def assigned_value(analysis: Analysis, value: Spot) -> Spot | str | None:
    """Returns what was assigned to a module's variable or a class's field: its node or, for a literal, its text."""
    table = symbols(analysis)
    node = table.units.of(value.file).nodes[value.node]
    found = [(file, item.value) for file, item in table.variables(value.file, value.node)]
    for kind in table.classes(value.file, node.inputs[0]) if node.kind == "member" and not found else ():
        fields = (item for item in kind.file.assignments if item.owner == kind.name and item.target == node.name)
        found += [(kind.file, item.value) for item in fields]
    return next((Spot(file, given.node) if given.node else given.text for file, given in found), None)


@lookup
def classes_named(analysis: Analysis, file: FileFacts, name: str) -> list[ClassDefinition]:
    return symbols(analysis).classes(file, name)


@lookup
def class_at(analysis: Analysis, declaration: Spot) -> ClassDefinition | None:
    table = symbols(analysis)
    node = table.units.of(declaration.file).nodes[declaration.node]
    return table.hierarchy.in_file(declaration.file, node.name, node.line)


@lookup
def owner(analysis: Analysis, function: Definition) -> ClassDefinition | None:
    return symbols(analysis).owner(function)


@lookup
def methods(analysis: Analysis, kind: ClassDefinition, name: str) -> list[Definition]:
    return symbols(analysis).hierarchy.methods(kind, name)


@lookup
def foreign_bases(analysis: Analysis, kind: ClassDefinition) -> list[str]:
    return symbols(analysis).hierarchy.foreign_bases(kind)


@lookup
def are_siblings(analysis: Analysis, one: ClassDefinition, other: ClassDefinition) -> bool:
    return symbols(analysis).hierarchy.are_siblings(one, other)


@lookup
def is_enum(analysis: Analysis, kind: ClassDefinition) -> bool:
    return symbols(analysis).hierarchy.is_enum(kind)


@lookup
def names_an_enum(analysis: Analysis, file: FileFacts, name: str) -> bool:
    """Says whether a type in one of the file's annotations is an enum of the project."""
    table = symbols(analysis)
    kind = table.hierarchy.named(table.units.of(file), _imported_as(file, name))
    return isinstance(kind, ClassDefinition) and table.hierarchy.is_enum(kind)


@lookup
def alias(analysis: Analysis, file: FileFacts, name: str) -> str:
    return aliased_type(analysis, file, name)


def _imported_as(file: FileFacts, name: str) -> str:
    for imported in file.imports:
        if name in imported.aliases and len(imported.aliases) == len(imported.targets):
            return imported.targets[imported.aliases.index(name)]
    return name
