"""Adds nodes to the graph of the file that is being read."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from repojudge.analysis.syntax.facts import MODULE, Value
from repojudge.analysis.syntax.graph import CONSTANT, LOST, Graph, Node, NodeKind

LITERAL_CHARS = 300
CONTEXT_CHARS = 200
_KEEPS_IDENTITY = frozenset({"variable", "address", "store", "after", "checked"})
_SCALARS = frozenset({"string", "number", "boolean", "null"})


class Location(NamedTuple):
    """The variable that a node was last read from, and the path from there to the node."""

    variable: str
    path: tuple[str, ...]
    root: int
    """The identity that the variable had then."""


class GraphBuilder:
    def __init__(self) -> None:
        first = [Node("lost", 0, MODULE, 0), Node("constant", 0, MODULE, CONSTANT), Node("lost", 0, MODULE, LOST)]
        self.graph = Graph(first, {}, {}, {}, {}, {})
        self.nodes = self.graph.nodes
        self.locations: dict[int, Location] = {}
        self._literals: dict[tuple[str, bool], int] = {}
        self._identities: dict[tuple[object, ...], int] = {}

    def add(
        self,
        kind: NodeKind,
        line: int,
        function: int,
        name: str = "",
        inputs: tuple[int, ...] = (),
        keys: tuple[str, ...] = (),
        number: int = 0,
    ) -> int:
        nodes = self.nodes
        same = index = len(nodes)
        if (kind in _KEEPS_IDENTITY and not (kind == "variable" and keys)) or (
            kind == "either" and len({nodes[each].same for each in inputs}) == 1
        ):
            same = nodes[inputs[0]].same
        elif kind == "member" or (kind == "method" and all(nodes[each].kind == "literal" for each in inputs[1:])):
            same = self._identities.setdefault((kind, name, *[nodes[each].same for each in inputs]), index)
        nodes.append(Node(kind, line, function, same, name, inputs, keys, number))
        return index

    def node_of(self, value: Value) -> int:
        if value.node:
            return value.node
        if not value.constant:
            return LOST
        if value.kind not in _SCALARS and not value.text:
            return CONSTANT
        key = value.text[:LITERAL_CHARS], value.kind == "string"
        if key not in self._literals:
            self._literals[key] = self.add("literal", 0, MODULE, key[0], number=int(key[1]))
        return self._literals[key]

    def nodes_of(self, values: Iterable[Value]) -> tuple[int, ...]:
        return tuple([self.node_of(value) for value in values])

    def either(self, line: int, function: int, choices: Iterable[int]) -> int:
        distinct = tuple(dict.fromkeys(choices))
        return distinct[0] if len(distinct) == 1 else self.add("either", line, function, "", distinct)

    def text(self, line: int, function: int, template: str, pieces: Sequence[Value]) -> int:
        """The node of the text that these pieces make end to end, or 0 if they are all literals."""
        inputs, before, written = [], [], ""
        for piece in pieces:
            if piece.node or not piece.constant:
                inputs.append(piece.node or LOST)
                before.append(written)
            written = (written + (piece.text if piece.kind in ("string", "built") else "{}"))[-CONTEXT_CHARS:]
        if not inputs:
            return 0
        return self.add("text", line, function, template[:LITERAL_CHARS], tuple(inputs), tuple(before))

    def member(self, line: int, function: int, holder: int, key: str, computed: int = 0) -> int:
        node = self.add("member", line, function, key, (holder, computed) if computed else (holder,))
        self.locate(node, holder, key)
        return node

    def locate(self, node: int, holder: int, *steps: str) -> None:
        if location := self.locations.get(holder):
            self.locations[node] = Location(location.variable, (*location.path, *steps), location.root)
