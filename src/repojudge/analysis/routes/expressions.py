"""A node of a file's graph of values, with what routing asks of it: its name, its receiver and its arguments."""

from msgspec import Struct

from repojudge.analysis.matching.signatures import dotted
from repojudge.analysis.places import Place
from repojudge.analysis.routes.frameworks import Key
from repojudge.analysis.routes.words import last
from repojudge.analysis.symbols.model import Definition
from repojudge.analysis.symbols.units import Unit
from repojudge.analysis.syntax.facts import FileFacts
from repojudge.analysis.syntax.graph import DISCARDED, NEW, RECEIVER, THIS, Node

_NAME_SEGMENTS = 6


class Expression(Struct, frozen=True, gc=False):
    unit: Unit
    index: int
    """0 stands for the whole file."""

    @property
    def file(self) -> FileFacts:
        return self.unit.file

    @property
    def path(self) -> str:
        return self.unit.file.path

    @property
    def node(self) -> Node:
        return self.unit.nodes[self.index]

    @property
    def inputs(self) -> list["Expression"]:
        return [Expression(self.unit, index) for index in self.node.inputs]

    @property
    def first(self) -> "Expression":
        """The expression that made the value, past the variables that have held it."""
        nodes = self.unit.nodes
        index = self.index
        while nodes[index].kind not in ("member", "method") and nodes[index].same != index:
            index = self.unit.assigned[nodes[index].inputs[0]]
        node = nodes[index]
        is_declared = node.kind == "variable" and nodes[node.inputs[0]].kind not in ("literal", "constant", "lost")
        is_declared |= node.kind == "variable" and bool(nodes[node.inputs[0]].number)
        return Expression(self.unit, node.inputs[0]).first if is_declared else Expression(self.unit, index)

    @property
    def root(self) -> "Expression":
        """The value of which this is a member, however deep."""
        value = self
        while value.node.kind == "member":
            value = value.inputs[0]
        return value

    @property
    def name(self) -> str:
        """The dotted name as it is written. For a call, that of the callee."""
        names = self.unit.written_names
        if self.index not in names:
            names[self.index] = self._written_name()
        return names[self.index]

    def _written_name(self) -> str:
        unit, parts = self.unit, list[str]()
        node = unit.nodes[unit.assigned[self.index]]
        while node.kind == "member" or (node.kind == "variable" and not node.name):
            if len(parts) == _NAME_SEGMENTS:
                break
            if node.name[:1].isalpha() or node.name[:1] == "_":
                parts.append(node.name)
            node = unit.nodes[unit.assigned[node.inputs[0]]]
        if node.kind == "parameter":
            declared = unit.parameters(node)
            parts.append(THIS if node.number == RECEIVER else declared[0].name if len(declared) == 1 else "")
        elif node.kind not in ("literal", "text", "operation"):
            parts.append(dotted(node.name))
        return ".".join(part for part in reversed(parts) if part)

    @property
    def short_name(self) -> str:
        """The name as the line spells it, with at most its holder: `login_required`, `auth.required`."""
        callee = self.inputs[0] if self.node.kind == "call" else self
        is_imported = self.unit.nodes[self.unit.assigned[callee.index]].kind == "name"
        return last(self.name, 1 if is_imported else 2)

    @property
    def type(self) -> str:
        """The declared type of a variable or a parameter."""
        node = self.unit.nodes[self.node.same]
        if node.kind == "parameter":
            return next((each.type for each in self.unit.parameters(node)), "")
        return node.keys[0] if node.kind == "variable" and node.keys else ""

    @property
    def place(self) -> Place:
        return Place(self.path, self.node.line or self.first.node.line or 1)

    @property
    def definition(self) -> Definition:
        """The function in which it stands. Outside functions, its index is MODULE."""
        return Definition(self.file, self.node.function)

    @property
    def may_be_text(self) -> bool:
        return self.first.node.kind in ("literal", "text", "name", "member", "either")

    @property
    def is_file(self) -> bool:
        return self.index == 0

    @property
    def is_this(self) -> bool:
        node = self.unit.first(self.index)
        return node.kind == "parameter" and node.number == RECEIVER

    @property
    def is_call(self) -> bool:
        return self.node.kind in ("call", "method")

    @property
    def is_new(self) -> bool:
        return self.is_call and bool(self.node.number & NEW)

    @property
    def is_discarded(self) -> bool:
        return self.is_call and bool(self.node.number & DISCARDED)

    @property
    def receiver(self) -> "Expression | None":
        return Expression(self.unit, self.node.inputs[0]) if self.node.kind == "method" else None

    @property
    def keyed(self) -> list[tuple[str, "Expression"]]:
        """A call's arguments or a map's values, each with its keyword or key."""
        if not self.is_call and self.node.kind != "map":
            return []
        values = self.inputs[self.is_call :]
        return list(zip(self.node.keys or [""] * len(values), values, strict=False))

    @property
    def positional(self) -> list["Expression"]:
        return [value for key, value in self.keyed if key in ("", "...")] if self.is_call else []

    def at(self, key: Key) -> list["Expression"]:
        """Returns the call's argument, if it has it. A keyword is also looked for in the maps among the arguments."""
        if isinstance(key, int):
            return self.positional[key:][:1] if -len(self.positional) <= key else []
        if key == "receiver":
            return [self.receiver] if self.receiver else []
        pairs = self.keyed
        pairs += [pair for value in self.positional if value.first.node.kind == "map" for pair in value.first.keyed]
        return [value for name, value in pairs if name == key][:1]
