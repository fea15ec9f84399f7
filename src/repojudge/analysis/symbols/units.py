"""A file with its graph of values unpacked, and indexes into that graph."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from msgspec import msgpack

from repojudge.analysis.languages import grammar_of
from repojudge.analysis.syntax.building import GraphBuilder
from repojudge.analysis.syntax.facts import MODULE, FileFacts, Parameter
from repojudge.analysis.syntax.graph import LOST, PARENT, Cause, Exit, Graph, Node

_DECODER = msgpack.Decoder(Graph)
_STATES = frozenset({"store", "after", "checked"})


class Unit:
    def __init__(self, file: FileFacts) -> None:
        self.file = file
        self.language = file.language
        self.grammar = grammar_of(file.language)
        self.written_names: dict[int, str] = {}
        """By node, the dotted names that have been spelled out so far."""

    def __repr__(self) -> str:
        return f"Unit({self.file.path})"

    @cached_property
    def graph(self) -> Graph:
        return _DECODER.decode(self.file.graph) if self.file.graph else GraphBuilder().graph

    @cached_property
    def nodes(self) -> list[Node]:
        return self.graph.nodes

    @cached_property
    def causes(self) -> dict[int, Cause]:
        return self.graph.causes

    @cached_property
    def late(self) -> dict[int, list[int]]:
        return self.graph.late

    def first(self, index: int) -> Node:
        """Returns the node at which this object came to be, past the variables that have held it."""
        return self.nodes[self.nodes[index].same]

    @cached_property
    def assigned(self) -> list[int]:
        """For each node, itself; or, for a later state of a variable, the node at which it got its object."""
        found: list[int] = []
        late = self.late
        for index, node in enumerate(self.nodes):
            is_state = node.kind in _STATES or (node.kind == "address" and node.name != PARENT)
            if node.kind == "either" and len({found[each] for each in node.inputs}) == 1:
                is_state = True
            found.append(found[node.inputs[0]] if is_state and index not in late else index)
        return found

    @cached_property
    def objects(self) -> dict[int, int]:
        """For each function that is written as an entry of a map, the node of that map."""
        maps = ((index, node) for index, node in enumerate(self.nodes) if node.kind == "map")
        entries = ((index, self.nodes[each]) for index, node in maps for each in node.inputs)
        return {entry.number: index for index, entry in entries if entry.kind == "function"}

    @cached_property
    def stores(self) -> dict[str, list[int]]:
        """The nodes that put a value in an object, by each step of the path that they write to."""
        found = defaultdict(list)
        for index, node in enumerate(self.nodes):
            if node.kind == "store" and not node.number:
                for step in set(node.keys):
                    found[step].append(index)
        return dict(found)

    @cached_property
    def changes(self) -> dict[str, list[int]]:
        """The nodes that store in a member of a variable, or give it to a call, by the member's name."""
        found = defaultdict(list)
        for index, node in enumerate(self.nodes):
            if node.keys and (node.kind == "after" or (node.kind == "store" and not node.number)):
                found[node.keys[0]].append(index)
        return dict(found)

    def exits(self, function: int) -> Sequence[Exit]:
        return self.graph.exits.get(function, ())

    def parameter_node(self, function: int, position: int | None) -> int:
        """Returns 0 if the function has no parameter at this position."""
        return self._parameter_nodes.get((function, position), 0)

    def may_stop(self, function: int) -> bool:
        """Says whether the function may raise, or end the program."""
        return function in self._stopping

    def takers(self, function: int) -> Sequence[int]:
        """Returns the calls that are given the function as an argument."""
        return self._takers.get(function, ())

    def calls_of(self, function: int, position: int | None = None) -> Sequence[int]:
        """Returns this file's plain calls of a function or, given a position, of that parameter of it."""
        return self._calls.get((function, position), ())

    @cached_property
    def _parameter_nodes(self) -> dict[tuple[int, int | None], int]:
        return {(node.function, node.number): at for at, node in enumerate(self.nodes) if node.kind == "parameter"}

    @cached_property
    def _stopping(self) -> frozenset[int]:
        raising = (jump.function for jump in self.file.statements if jump.kind != "return")
        return frozenset({*raising, *(call.function for call in self.file.calls if call.name in self.grammar.exits)})

    @cached_property
    def _takers(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for index, node in enumerate(self.nodes):
            is_syntax = not node.name and node.inputs[:1] == (LOST,)  # such as a module, which holds all its functions
            if node.kind in ("call", "method") and not is_syntax:
                for given in map(self.first, node.inputs[1:]):
                    if given.kind == "function":
                        found[given.number].append(index)
        return dict(found)

    @cached_property
    def _calls(self) -> dict[tuple[int, int | None], list[int]]:
        found: dict[tuple[int, int | None], list[int]] = defaultdict(list)
        for index, node in enumerate(self.nodes):
            if node.kind == "call" and (callee := self.first(node.inputs[0])).kind in ("function", "parameter"):
                is_function = callee.kind == "function"
                found[(callee.number, None) if is_function else (callee.function, callee.number)].append(index)
        return dict(found)

    def parameters(self, node: Node) -> list[Parameter]:
        """Returns what a parameter's node declares: one name, or several if the argument is taken apart."""
        declared = self.file.functions[node.function].parameters if node.function != MODULE else ()
        return [parameter for parameter in declared if parameter.position == node.number]

    def dotted(self, index: int) -> tuple[int, tuple[str, ...]]:
        """Returns the `name` or `module` node that this value is a member of, and the members. 0 if there is none."""
        members, index = list[str](), self.assigned[index]
        while (node := self.nodes[index]).kind not in ("name", "module"):
            is_kept = all(self.nodes[later].same == node.same for later in self.late.get(index, ()))
            is_alias = node.kind == "variable" and not node.keys and is_kept
            if node.kind == "member" and len(node.inputs) == 1:
                members.append(node.name)
            elif not is_alias:
                return 0, ()
            index = self.assigned[node.inputs[0]]
        return index, tuple(reversed(members))


class Units(dict[FileFacts, Unit]):
    """One unit for each file, made when it is first asked for."""

    def of(self, file: FileFacts) -> Unit:
        return self.get(file) or self.setdefault(file, Unit(file))
