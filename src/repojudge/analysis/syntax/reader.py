"""One walk over a syntax tree. The grammar gives each node a role, and the role's function does the rest."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ast_grep_py import SgNode
from msgspec import msgpack
from msgspec.structs import replace

from repojudge import limits
from repojudge.analysis.syntax import facts
from repojudge.analysis.syntax.building import GraphBuilder
from repojudge.analysis.syntax.facts import MODULE, Use, Value
from repojudge.analysis.syntax.grammar import Grammar, Shape
from repojudge.analysis.syntax.graph import CONSTANT, NodeKind
from repojudge.analysis.syntax.scopes import Scope
from repojudge.analysis.syntax.values import UNKNOWN
from repojudge.analysis.syntax.variables import Variables

STACK_DEPTH = 60
REPEATED_BYTES = 16_000_000
TYPE_NAME = re.compile(r"(?:\[\w*\]|map\[)?[A-Za-z_\\][\w.\\]*")
TYPE_WRAPPERS = frozenset(
    {"Optional", "typing.Optional", "Annotated", "typing.Annotated", "readonly", "Promise"}
    | {"ninja.Query", "ninja.Form", "ninja.Body", "ninja.Path"}
)
PLAIN = Shape("plain")


class Site(NamedTuple):
    """What the parent node does with the node being read."""

    use: Use = "other"
    target: str = ""
    passed_to: str = ""
    title: str = ""


ANYWHERE = Site()
STATEMENT = Site("statement")
BODY = Site("statement")
"""The block that is a function's body."""
RESULT = Site("returned")
"""An expression that is a function's whole body."""
Role = Callable[["Reader", SgNode, Shape, Site], Value]


@dataclass(slots=True)
class Found:
    package: str = ""
    imports: list[facts.Import] = field(default_factory=list)
    functions: list[facts.Function] = field(default_factory=list)
    classes: list[facts.Class] = field(default_factory=list)
    calls: list[facts.Call] = field(default_factory=list)
    assignments: list[facts.Assignment] = field(default_factory=list)
    entries: list[facts.Entry] = field(default_factory=list)
    indirect_calls: list[facts.Call] = field(default_factory=list)
    catches: list[facts.Catch] = field(default_factory=list)
    statements: list[facts.Statement] = field(default_factory=list)
    blocks: list[facts.Block] = field(default_factory=list)
    comments: list[facts.Comment] = field(default_factory=list)
    texts: list[facts.Text] = field(default_factory=list)


class Reader:
    def __init__(self, grammar: Grammar, roles: Mapping[str, tuple[Role, Shape]], plain: Role, follows: bool) -> None:
        self.follows = follows
        """Whether values are followed into the file's graph."""
        self.graph = GraphBuilder()
        self.grammar = grammar
        self.found = Found()
        self.module = self.scope = Scope("module", Variables(self.graph, MODULE))
        self.function_scopes: list[Scope] = []
        self.class_scopes: dict[str, Scope] = {}
        self.imported: dict[str, str] = {}
        self.used: set[str] = set()
        """The names that are read as values, and not only as types."""
        self.decorators: list[facts.Call] = []
        """Those read since the last definition; they belong to the next."""
        self.too_deep = False
        self._roles, self._plain = roles, (plain, PLAIN)
        self._depth = self._floor = self._repeated_bytes = 0
        self._later: deque[tuple[SgNode, Site, Scope, tuple[facts.Region, ...], int]] = deque()

    def run(self, root: SgNode) -> None:
        self.read(root)
        while self._later:
            node, site, self.scope, self.scope.within, self._floor = self._later.popleft()
            value = self.read(node, site)
            if site is RESULT:
                self.found.statements.append(facts.Statement("return", *lines(node), value, self.scope.function))
                self.scope.flow.leave(lines(node)[0], self.graph.node_of(value))
            elif site is BODY and not self.scope.flow.ended:
                self.scope.flow.leave(lines(node)[1], 0)

    def read(self, node: SgNode | None, site: Site = ANYWHERE) -> Value:
        if node is None:
            return UNKNOWN
        if self._depth == STACK_DEPTH:
            self.read_later(node, self.scope, site)
            return UNKNOWN
        role, shape = self._roles.get(node.kind(), self._plain)
        self._depth += 1
        value = role(self, node, shape, site)
        self._depth -= 1
        return value

    def read_all(self, nodes: Iterable[SgNode], site: Site = ANYWHERE) -> list[Value]:
        return [self.read(node, site) for node in nodes]

    def read_later(self, node: SgNode, scope: Scope, site: Site) -> None:
        """A function's body waits until all that it can see is declared; a deep node, until the stack has room."""
        depth = self._floor + self._depth
        if depth > limits.SYNTAX_DEPTH:
            self.too_deep = True
        elif scope.name == self.grammar.constructor:  # it gives the fields their types
            self._later.appendleft((node, site, scope, scope.within, depth))
        else:
            self._later.append((node, site, scope, scope.within, depth))

    def repeated(self, value: Value) -> Value:
        """A variable's value, for one more use of it. Once a file has used up its share, only the variable's name."""
        if value.kind == "name" and not value.receiver and not value.parts:
            return value
        if self._repeated_bytes > REPEATED_BYTES:
            return Value("name", value.variable, names=(value.variable,), type=value.type, scope=value.scope)
        self._repeated_bytes += len(msgpack.encode(value))
        return value

    def as_node(self, value: Value, kind: NodeKind, at: SgNode, name: str, inputs: Iterable[Value]) -> Value:
        """The value, as a new node of the graph that is made from these inputs."""
        if not self.follows:
            return value
        node = self.graph.add(kind, lines(at)[0], self.scope.function, name, self.graph.nodes_of(inputs))
        return replace(value, node=node)

    def as_text(self, value: Value, at: SgNode, pieces: Sequence[Value]) -> Value:
        """The value, as the node of the text that these pieces make."""
        if not self.follows:
            return value
        node = self.graph.text(lines(at)[0], self.scope.function, value.text, pieces)
        return replace(value, node=node or (0 if value.constant else CONSTANT))

    def as_member(self, value: Value, line: int, holder: Value, key: str, computed: int = 0) -> Value:
        if not self.follows:
            return value
        node = self.graph.member(line, self.scope.function, self.graph.node_of(holder), key, computed)
        return replace(value, node=node)

    def shape(self, node: SgNode) -> Shape:
        return self._roles.get(node.kind(), self._plain)[1]

    def holder(self, name: str) -> Scope | None:
        """The scope that declares the name, as seen from here."""
        if name in self.scope.variables:
            return self.scope
        scope: Scope | None = self.scope
        sigil = self.grammar.variable_sigil
        while scope:
            visible = scope.kind != "class" or self.grammar.bare_fields
            if visible and name in scope.variables:
                return scope
            if sigil and scope.name and name.startswith(sigil) and name not in scope.shared:
                return None
            scope = scope.parent
        return None

    def plain_name(self, written: str) -> str:
        """Without PHP's `$`, and with dots for its backslashes."""
        return written.removeprefix(self.grammar.variable_sigil).lstrip("\\#").replace("\\", ".")

    def type_name(self, node: SgNode | None) -> str:
        """The first name in a type, resolved through the imports: `*sql.DB` is `database/sql.DB`."""
        if node is None:
            return ""
        names = (match[0] for match in TYPE_NAME.finditer(node.text()[:200]))
        name = next((name for name in names if TYPE_WRAPPERS.isdisjoint((name, self.imported.get(name)))), "")
        head, dot, rest = name.strip("\\").replace("\\", ".").partition(".")
        return "" if name == "var" else self.imported.get(head, head) + dot + rest


def lines(node: SgNode) -> tuple[int, int]:
    span = node.range()
    return span.start.line + 1, span.end.line + 1
