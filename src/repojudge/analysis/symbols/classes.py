"""The project's classes: their bases, their subclasses and their methods."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property

from repojudge.analysis.symbols.model import ClassDefinition, Declaration, Definition, External, Module
from repojudge.analysis.symbols.modules import DEFAULT, Found, Modules
from repojudge.analysis.symbols.units import Unit, Units
from repojudge.analysis.syntax.facts import FileFacts

_ENUM_BASES = ("Enum", "Choices", "Flag")


class Classes:
    def __init__(self, files: list[FileFacts], units: Units, modules: Modules) -> None:
        self._files, self._units, self._modules = files, units, modules
        self.bases = cache(self._find_bases)
        self.lineage = cache(self._find_lineage)
        self.descendants = cache(self._find_descendants)
        self.owner = cache(self._find_owner)
        self.methods = cache(self._find_methods)
        self.overrides = cache(self._find_overrides)

    def named(self, unit: Unit, name: str) -> ClassDefinition | External | None:
        """Resolves the name of a type as this file spells it."""
        start, members = found = self._modules.find(unit, name)
        if isinstance(start, Module) and not members:
            start, members = found = self._modules.follow(Found(start, (DEFAULT,)))
        if isinstance(start, External):
            return External(".".join((start.name, *members)))
        if isinstance(start, Declaration) and start.unit.first(start.node).kind == "class":
            start = self.in_file(start.unit.file, start.unit.first(start.node).name)
        if isinstance(start, ClassDefinition):
            return self.in_file(start.file, members[-1]) if members else start
        return self.in_file(unit.file, name) if found.start is None else None

    def in_file(self, file: FileFacts, name: str, line: int = 0) -> ClassDefinition | None:
        """Returns the file's class of that name. Of several, it is the one around the line."""
        indexes = self._by_name.get((file.path, name), [])
        around = (index for index in indexes if file.classes[index].line <= line <= file.classes[index].end_line)
        return ClassDefinition(file, next(around, indexes[0])) if indexes else None

    def _find_owner(self, definition: Definition) -> ClassDefinition | None:
        """Returns the class of a method, or of the method that a function is written in."""
        file, function = definition.file, definition.function
        while not function.owner and (parent := file.function_at(function.parent)):
            function = parent
        if not function.owner:
            return None
        found = self.in_file(file, function.owner, function.line) or self.named(self._units.of(file), function.owner)
        return found if isinstance(found, ClassDefinition) else None

    def _find_bases(self, kind: ClassDefinition) -> tuple[ClassDefinition | External, ...]:
        unit = self._units.of(kind.file)
        found = ((self.named(unit, name), name) for name in kind.facts.bases if name)
        return tuple(base if base and base != kind else External(name) for base, name in found)

    def _find_lineage(self, kind: ClassDefinition) -> tuple[ClassDefinition, ...]:
        """The class, then its bases in the project, nearest first."""
        found = [kind]
        for each in found:
            found += [base for base in self.bases(each) if isinstance(base, ClassDefinition) and base not in found]
        return tuple(found)

    def foreign_bases(self, kind: ClassDefinition) -> list[str]:
        """Returns the names of its bases, near and far, that are not the project's."""
        return [base.name for each in self.lineage(kind) for base in self.bases(each) if isinstance(base, External)]

    def are_siblings(self, one: ClassDefinition, other: ClassDefinition) -> bool:
        """Says whether two classes share a base in the project, though no class is or extends both."""
        families = [{each, *self.descendants(each)} for each in (one, other)]
        return families[0].isdisjoint(families[1]) and not set(self.lineage(one)).isdisjoint(self.lineage(other))

    def is_enum(self, kind: ClassDefinition) -> bool:
        return kind.facts.sort == "enum" or any(name.endswith(_ENUM_BASES) for name in self.foreign_bases(kind))

    def _find_descendants(self, kind: ClassDefinition) -> tuple[ClassDefinition, ...]:
        found = {kind: None}
        pending = [kind]
        while pending:
            children = [child for child in self._children.get(pending.pop(), ()) if child not in found]
            found.update(dict.fromkeys(children))
            pending += children
        return tuple(found)[1:]

    def own_methods(self, kind: ClassDefinition, name: str) -> list[Definition]:
        """There are several where a language has overloads."""
        methods = self._methods.get((self._home(kind.file), kind.name, name), [])
        if len(self._by_name[kind.file.path, kind.name]) == 1:
            return methods
        return [each for each in methods if kind.facts.line <= each.function.line <= kind.facts.end_line]

    def _find_methods(self, kind: ClassDefinition, name: str) -> list[Definition]:
        """Returns the class's methods of that name, or else those of the nearest base that has any."""
        return next(filter(None, (self.own_methods(each, name) for each in self.lineage(kind))), [])

    def _find_overrides(self, kind: ClassDefinition, name: str) -> list[Definition]:
        """Returns what subclasses and implementations have in the method's place."""
        grammar = self._units.of(kind.file).grammar
        namesakes = self.by_method_name.get((grammar.family, name), [])
        if len(namesakes) <= len(self.methods(kind, name)):
            return []
        if kind.facts.sort == "interface" and grammar.modules == "folders":
            return namesakes  # any type with the methods implements it
        if any(base.rpartition(".")[2] == "Protocol" for base in kind.facts.bases):
            return [each for each in namesakes if self._has_methods_of(self.owner(each), kind)]
        return [method for each in self.descendants(kind) for method in self.own_methods(each, name)]

    def _has_methods_of(self, kind: ClassDefinition | None, protocol: ClassDefinition) -> bool:
        wanted = (function.name for function in protocol.file.functions if function.owner == protocol.name)
        return kind is not None and kind != protocol and all(self.methods(kind, name) for name in wanted)

    def constructors(self, kind: ClassDefinition) -> list[Definition]:
        name = self._units.of(kind.file).grammar.constructor
        return self.methods(kind, name) if name else self.own_methods(kind, kind.name)

    def _home(self, file: FileFacts) -> str:
        """Where a type's methods may be: in its file, or anywhere in its folder."""
        return posixpath.dirname(file.path) if self._units.of(file).grammar.modules == "folders" else file.path

    def _all(self) -> Iterable[ClassDefinition]:
        return (ClassDefinition(file, index) for file in self._files for index in range(len(file.classes)))

    @cached_property
    def _by_name(self) -> dict[tuple[str, str], list[int]]:
        found = defaultdict(list)
        for kind in self._all():
            found[kind.file.path, kind.name].append(kind.index)
        return found

    @cached_property
    def _children(self) -> dict[ClassDefinition, list[ClassDefinition]]:
        found = defaultdict(list)
        for kind in self._all():
            for base in self.bases(kind) if kind.facts.bases and kind.file.kind == "source" else ():
                if isinstance(base, ClassDefinition):
                    found[base].append(kind)
        return dict(found)

    @cached_property
    def _methods(self) -> dict[tuple[str, str, str], list[Definition]]:
        found = defaultdict(list)
        for file in self._files:
            home = self._home(file)
            for index, function in enumerate(file.functions):
                if function.owner:
                    found[home, function.owner, function.name].append(Definition(file, index))
        return dict(found)

    @cached_property
    def by_method_name(self) -> dict[tuple[str, str], list[Definition]]:
        """The methods of production code, by their family of languages and their name."""
        found: dict[tuple[str, str], list[Definition]] = defaultdict(list)
        for (_, _, name), methods in self._methods.items():
            if methods[0].file.kind == "source":
                found[self._units.of(methods[0].file).grammar.family, name] += methods
        return dict(found)
