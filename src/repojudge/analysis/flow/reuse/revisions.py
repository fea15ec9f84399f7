"""Compares two versions of a file, and moves positions from the old one to the new one.

Which old node goes with which new one is only a guess, by names and order. It need not be right: whatever was read is
compared under that same pairing, so a bad guess costs only time.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from repojudge.analysis.symbols.units import Unit
from repojudge.analysis.syntax.facts import MODULE, Fact
from repojudge.analysis.syntax.graph import RECEIVER, Exit, Node

_UNREAD = ("end_line", "complexity")
"""Value flow reads neither, and they change with most edits inside a function or a class."""


class Changed(Exception):
    """Something that was read is no longer as it was."""


def _numbered(names: Iterable[Hashable]) -> list[Hashable]:
    """Tells equal names apart by their order."""
    seen: Counter[Hashable] = Counter()
    found: list[Hashable] = []
    for name in names:
        found.append((name, seen[name]))
        seen[name] += 1
    return found


def _paired(old: Iterable[Hashable], new: Iterable[Hashable]) -> dict[int, int]:
    """Returns the new position of each old name that is still there."""
    positions = {name: position for position, name in enumerate(_numbered(new))}
    return {position: positions[name] for position, name in enumerate(_numbered(old)) if name in positions}


def _first_on_lines(unit: Unit) -> dict[int, int]:
    """Returns the first node on each line that has one."""
    return {node.line: index for index, node in reversed(list(enumerate(unit.nodes)))}


class Revision:
    """Each method raises `Changed` if the new version has nothing that is the same."""

    def __init__(self, old: Unit, new: Unit) -> None:
        if (old.file.kind, old.language) != (new.file.kind, new.language):
            raise Changed
        self._old, self._new = old, new
        self._classes = _paired(*([each.name for each in unit.file.classes] for unit in (old, new)))
        self._functions = _paired(*([each.label for each in unit.file.functions] for unit in (old, new)))
        self._functions[MODULE] = MODULE
        self._nodes = _paired(
            ((self._functions.get(node.function), node.kind, node.name) for node in old.nodes),
            ((node.function, node.kind, node.name) for node in new.nodes),
        )
        self._old_firsts, self._new_firsts = _first_on_lines(old), _first_on_lines(new)
        self._old_lines, self._new_lines = sorted(self._old_firsts), sorted(self._new_firsts)
        self._same_functions = {MODULE}

    def node(self, index: int) -> int:
        return _moved(self._nodes, index)

    def line(self, line: int) -> int:
        """A line keeps its distance from the nearest line, at or above it, that has a node."""
        above = self._old_lines[bisect_right(self._old_lines, line) - 1]
        first = self.node(self._old_firsts[above])
        moved = self._new.nodes[first].line + line - above
        if self._new_firsts[self._new_lines[bisect_right(self._new_lines, moved) - 1]] != first:
            raise Changed  # two lines would become one
        return moved

    def function(self, index: int) -> int:
        """Its name, parameters and decorators must be the same, and so must whether it has a body."""
        moved = _moved(self._functions, index)
        if index not in self._same_functions:
            old, new = self._old.file.functions[index], self._new.file.functions[moved]
            self._compare(replace(old, statements=bool(old.statements)), replace(new, statements=bool(new.statements)))
            self._same_functions.add(index)
        return moved

    def kind(self, index: int) -> int:
        """Returns the new index of a class, whose name, bases and decorators must be the same."""
        moved = _moved(self._classes, index)
        self._compare(self._old.file.classes[index], self._new.file.classes[moved])
        return moved

    def compare_node(self, index: int) -> None:
        old, new, moved = self._old, self._new, self.node(index)
        _expect(self._moved_node(old.nodes[index]), new.nodes[moved])
        _expect(self.node(old.assigned[index]), new.assigned[moved])
        _expect(self._all(old.late.get(index, ())), new.late.get(moved, []))
        cause = old.causes.get(index)
        _expect(cause and replace(cause, condition=self.node(cause.condition)), new.causes.get(moved))

    def compare_function(self, index: int) -> None:
        """Compares all that a unit tells of a function."""
        old, new, moved = self._old, self._new, self.function(index)
        _expect([self._moved_exit(each) for each in old.exits(index)], list(new.exits(moved)))
        _expect(old.may_stop(index), new.may_stop(moved))
        _expect(self._all(old.takers(index)), list(new.takers(moved)))
        function = old.file.function_at(index)
        for position in (RECEIVER, *(each.position for each in function.parameters)) if function else ():
            _expect(self.node(old.parameter_node(index, position)), new.parameter_node(moved, position))
            _expect(self._all(old.calls_of(index, position)), list(new.calls_of(moved, position)))
        if function and not function.name:  # the calls of any other are looked up
            _expect(self._all(old.calls_of(index)), list(new.calls_of(moved)))

    def _all(self, nodes: Sequence[int]) -> list[int]:
        return [self.node(each) for each in nodes]

    def _moved_node(self, node: Node) -> Node:
        return replace(
            node,
            line=self.line(node.line),
            function=self.function(node.function),
            same=self.node(node.same),
            inputs=tuple(self._all(node.inputs)),
            number=self.function(node.number) if node.kind == "function" else node.number,
        )

    def _moved_exit(self, leaving: Exit) -> Exit:
        states = {position: self.node(state) for position, state in leaving.parameters.items()}
        return Exit(self.line(leaving.line), self.node(leaving.value), states)

    def _compare(self, old: Any, new: Any, field: str = "") -> None:
        """Compares two facts, or the values of one of their fields."""
        if isinstance(old, Fact) and isinstance(new, Fact):
            for name in (name for name in old.__struct_fields__ if name not in _UNREAD):
                self._compare(getattr(old, name), getattr(new, name), name)
        elif isinstance(old, tuple) and len(old) == len(new):
            for pair in zip(old, new, strict=True):
                self._compare(*pair)
        elif field in ("line", "name_line"):
            _expect(self.line(old), new)
        elif field in ("function", "parent"):
            _expect(_moved(self._functions, old), new)
        else:
            _expect(self.node(old) if field == "node" else old, new)


def _moved(positions: dict[int, int], old: int) -> int:
    if old not in positions:
        raise Changed
    return positions[old]


def _expect(expected: object, found: object) -> None:
    if expected != found:
        raise Changed
