"""Finds the value that a render gives to one of its template's variables."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from repojudge.analysis.core import Analysis, once
from repojudge.analysis.symbols.table import symbols
from repojudge.analysis.symbols.units import Unit
from repojudge.analysis.syntax.facts import FileFacts
from repojudge.analysis.syntax.graph import KEY, LOST, RECEIVER, Node
from repojudge.analysis.templates.renders import Render, is_among, rendering, renders


@dataclass(frozen=True, slots=True)
class Feed:
    render: Render
    node: int
    path: tuple[str, ...] = ()
    """The steps from that node to the value. With any, the node is data that may or may not hold the variable."""

    @property
    def is_sure(self) -> bool:
        return self.render.sure and not (self.path and self.render.is_wrapper)


def passed_to(analysis: Analysis, template: str, variable: str) -> list[Feed]:
    """Returns what each render of the template gives to the variable. The empty name is the data as a whole."""
    found: list[Feed] = []
    for render in renders(analysis).get(template, ()):
        if variable:
            found += _Search(analysis, render, variable).feeds()
        else:
            found += [Feed(render, node) for key, node in render.arguments if not key]
    return found


@once
def _additions(analysis: Analysis) -> dict[tuple[str, int], list[int]]:
    """Returns the calls that may add to a template's data, by the file and function of a render."""
    files: dict[str, FileFacts] = {each.file.path: each.file for same in renders(analysis).values() for each in same}
    found = defaultdict(list)
    for file in files.values():
        table = rendering(file.language)
        for call in file.calls:
            if call.node and (is_among(table.setters, call.callee) or "()." in call.callee):
                found[file.path, call.function].append(call.node)
    return dict(found)


class _Search:
    def __init__(self, analysis: Analysis, render: Render, key: str) -> None:
        self.analysis, self.render, self.key = analysis, render, key
        self.unit: Unit = symbols(analysis).units.of(render.file)
        self.table = rendering(render.file.language)
        self.values: list[int] = []
        self.holders: list[int] = []

    def feeds(self) -> list[Feed]:
        self._take(list(self.render.arguments))
        for index in _additions(self.analysis).get((self.render.file.path, self.render.function), ()):
            self._added_by(self.unit.nodes[index])
        self._assigned()
        self.values += self._bound_parameters() if self.render.is_returned_name else ()
        seen, opaque = set(), []
        while self.holders:
            if (index := self.holders.pop()) not in seen:
                seen.add(index)
                opaque += [] if self._opened(index) else [Feed(self.render, index, (self.key,))]
        return [*(Feed(self.render, node) for node in dict.fromkeys(self.values)), *opaque]

    def _take(self, arguments: list[tuple[str, int]]) -> None:
        """Takes keywords, maps, and pairs of a literal key and its value."""
        self.values += [node for key, node in arguments if key == self.key]
        plain = [node for key, node in arguments if key in ("", "...")]
        if plain and self.unit.first(plain[0]).kind == "literal":
            self.values += [node for key, node in list(pairwise(plain))[::2] if self.unit.first(key).name == self.key]
        else:
            self.holders += plain

    def _added_by(self, call: Node) -> None:
        arguments = _arguments(call)
        is_pair = len(arguments) == 2 and self.unit.first(arguments[0][1]).kind == "literal"
        if is_among(self.table.setters if is_pair else self.table.updaters, call.name):
            self._take(arguments)

    def _assigned(self) -> None:
        for item in self.render.file.assignments if self.table.shared_data else ():
            holder, _, member = item.target.rpartition(".")
            if (member, item.function) == (self.key, self.render.function) and is_among(self.table.shared_data, holder):
                self.values.append(item.value.node)

    def _bound_parameters(self) -> Iterator[int]:
        """A controller's template sees an object that the request filled in, under its type's name."""
        function = self.render.file.function_at(self.render.function)
        for parameter in function.parameters if function else ():
            marks = (call for call in parameter.markers if is_among(self.table.bound_parameters, call.callee))
            type_name = parameter.type.rpartition(".")[2]
            name = next(
                (value.text for call in marks for value in call.arguments), type_name[:1].lower() + type_name[1:]
            )
            if name == self.key:
                wanted = "parameter", self.render.function, parameter.position
                yield from (
                    at for at, node in enumerate(self.unit.nodes) if (node.kind, node.function, node.number) == wanted
                )

    def _opened(self, index: int) -> bool:
        """Looks for the key in one value. Returns False if the value does not show what it holds."""
        node = self.unit.nodes[index]
        self.holders += self.unit.late.get(index, ())
        if node.kind == "map" and KEY not in node.keys:
            self._take([(key, given) for key, given in zip(node.keys, node.inputs, strict=True) if key])
        elif node.kind == "store" and not node.number and node.keys[:1] == (self.key,):
            self.values += node.inputs[1:2] if len(node.keys) == 1 else ()
            return len(node.keys) == 1
        elif node.kind in ("variable", "store", "after", "checked", "address", "either") and node.inputs:
            self.holders += node.inputs if node.kind == "either" else node.inputs[:1]
            if node.kind == "after" and node.number == RECEIVER and not node.keys:
                self._added_by(self.unit.nodes[node.inputs[1]])
            return node.kind != "store" or bool(node.number) or len(node.inputs) < 3
        elif node.kind in ("call", "method") and is_among(self.table.mergers, node.name):
            self._take(_arguments(node))
        elif node.kind == "call" and is_among(self.table.by_variable_name, node.name):
            is_named = any(self.unit.first(given).name == self.key for given in node.inputs[1:])
            self.values += self._variable(index) if is_named else ()
        else:
            return node.kind in ("literal", "constant") or (node.kind == "list" and not node.inputs)
        return True

    def _variable(self, before: int) -> list[int]:
        """Returns the last state of the function's variable whose name is the key."""
        nodes, function = self.unit.nodes, self.render.function
        for index in range(before, 0, -1):
            node = nodes[self.unit.assigned[index]]
            if nodes[index].function == function:
                branches = (
                    [nodes[self.unit.assigned[each]] for each in node.inputs] if node.kind == "either" else [node]
                )
                if any(map(self._is_named, branches)):
                    return [index]
        return [LOST]

    def _is_named(self, node: Node) -> bool:
        if node.kind == "parameter":
            return any(parameter.name.lstrip("$") == self.key for parameter in self.unit.parameters(node))
        return node.kind == "variable" and node.name == self.key


def _arguments(call: Node) -> list[tuple[str, int]]:
    return list(zip(call.keys or [""] * len(call.inputs), call.inputs[1:], strict=False))
