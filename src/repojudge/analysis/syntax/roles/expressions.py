"""Literals, operators and collections."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from types import MappingProxyType
from typing import NamedTuple

from ast_grep_py import SgNode
from msgspec.structs import replace

from repojudge.analysis.syntax.causes import note_causes, possible_stop
from repojudge.analysis.syntax.effects import assume
from repojudge.analysis.syntax.facts import Block, Entry, Text, Value
from repojudge.analysis.syntax.grammar import Shape, children, text_of
from repojudge.analysis.syntax.graph import ANY, KEY, RESULT_MARK, NodeKind
from repojudge.analysis.syntax.reader import ANYWHERE, STATEMENT, Reader, Role, Site, lines
from repojudge.analysis.syntax.values import (
    NAME_CHARS,
    NULL,
    TEXT_CHARS,
    TEXTUAL,
    UNKNOWN,
    composed,
    either,
    filled_in,
    joined,
    names_of,
    operated,
    remembered,
)
from repojudge.analysis.syntax.variables import Arm

SHORT_CIRCUITS = frozenset({"&&", "||", "and", "or", "??"})
TEXT_WORTH_LISTING = 6
CONSTANTS_KEPT = 16
SIMPLE_STRING = re.compile(r"""(["'])([^"'$]{0,999})\1""")
TRUE, FALSE = Value("boolean", "true", constant=True), Value("boolean", "false", constant=True)


def read_plain(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    parts = [part for child in node.named_children() if (part := reader.read(child)) is not UNKNOWN]
    if not parts:
        return UNKNOWN
    value = replace(composed("other", "", parts), constant=False)
    return reader.as_node(value, "call", node, "", (UNKNOWN, *parts))  # what it does with its parts is unknown


def read_nothing(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    return UNKNOWN


def string_pieces(reader: Reader, node: SgNode) -> list[Value]:
    pieces = []
    for child in node.named_children():
        role = reader.shape(child).role
        if role == "characters":
            pieces.append(Value("string", child.text()[:TEXT_CHARS], True))
        elif role == "string":
            pieces += string_pieces(reader, child)
        elif role != "skip":
            pieces.append(reader.read(child))
    return pieces


def read_string(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    if simple := SIMPLE_STRING.fullmatch(node.text()):
        value = Value("string", simple[2], True)
    else:
        pieces = string_pieces(reader, node)
        value = reader.as_text(joined(pieces), node, pieces)
    if len(value.text) >= TEXT_WORTH_LISTING and site is not STATEMENT:
        line, end_line = lines(node)
        reader.found.texts.append(Text(value.text, line, reader.scope.function, end_line))
    return value


def read_binary(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    """A chain of one operator is read in a loop, since its tree is as deep as it is long."""
    operator, kind = text_of(node.field("operator")), node.kind()
    operands = [shape.right(node)]
    left = shape.left(node)
    while left and left.kind() == kind and text_of(left.field("operator")) == operator:
        operands.append(shape.right(left))
        left = shape.left(left)
    if site is STATEMENT and operator in SHORT_CIRCUITS - {"??"} and len(operands) == 1:
        values = read_guarded(reader, left, operator, operands[0])
    else:
        values = [reader.read(operand) for operand in (left, *reversed(operands))]
    if operator in SHORT_CIRCUITS:
        reader.scope.complexity += len(operands)
    return follow_operator(reader, node, operator, values, operated(operator, values, reader.grammar.concatenation))


def read_guarded(reader: Reader, test: SgNode | None, operator: str, action: SgNode | None) -> list[Value]:
    """A statement such as `allowed(a) && run(a)` or `allowed($a) or die()` is a branch."""
    condition, runs_if, line = reader.read(test), operator in ("&&", "and"), lines(test)[0] if test else 0
    with assuming(reader, line, condition, runs_if) as taken:
        result = reader.read(action, STATEMENT if operator == "or" else ANYWHERE)
    with assuming(reader, line, condition, not runs_if) as skipped:
        pass
    reader.scope.flow.join(line, [taken, skipped])
    return [condition, result]


def follow_operator(reader: Reader, node: SgNode, operator: str, operands: list[Value], value: Value) -> Value:
    if operator == "%" and operands[0].kind != "number":
        return reader.as_text(value, node, filled_in(operands[0], operands[1:]))
    repeats = operator == "*" and any(operand.kind in (*TEXTUAL, "list") for operand in operands)
    if repeats:
        return reader.as_text(value, node, [operand for operand in operands if operand.kind in (*TEXTUAL, "list")])
    if operator == reader.grammar.concatenation or (operator == "/" and reader.grammar.docstrings):
        return reader.as_text(value, node, operands)
    return reader.as_node(value, "operation", node, operator, operands)


def read_operation(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    operator = " ".join(child.text() for child in node.children() if not child.is_named())[:NAME_CHARS]
    if operator in ("&", "*"):
        inner = reader.read(children(node)[0], site)
        if operator == "*" or not reader.follows:
            return inner
        address = reader.as_node(inner, "address", node, "", (inner,))
        reader.graph.locate(address.node, inner.node)
        return address
    operands = reader.read_all(children(node))
    if operator == "-" and operands and operands[0].kind == "number":
        return Value("number", f"-{operands[0].text}", True)
    kind: NodeKind = "either" if operator == "<-" else "operation"
    return reader.as_node(composed("other", operator, operands), kind, node, operator, operands)


def read_choice(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    condition = shape.left(node)
    tested = reader.read(condition)
    reader.scope.complexity += 1
    reader.found.blocks.append(Block("branch", *lines(node), reader.scope.function, remembered(tested, 8)))
    sides, line = [child for child in children(node) if child != condition], lines(node)[0]
    choices, arms = [] if len(sides) > 1 else [tested], []
    with reader.scope.region("branch"):
        for side in sides:
            with assuming(reader, line, tested, holds=not choices) as arm:
                choices.append(reader.read(side, site))
                reader.scope.flow.ended |= reader.shape(side).role == "raise"
            arms.append(arm)
    reader.scope.flow.join(line, arms)
    return reader.as_node(either(*choices), "either", node, "", choices)


@contextmanager
def assuming(reader: Reader, line: int, condition: Value, holds: bool) -> Iterator[Arm]:
    """An arm in which the condition is known to hold, or known not to."""
    flow = reader.scope.flow
    with flow.arm() as arm:
        if condition.node:
            assume(flow, line, condition.node, holds)
            arm.tested = flow.changed_in_arm()
        first_node = len(reader.graph.nodes)
        yield arm
        arm.stop = possible_stop(flow, first_node)
    if condition.node:
        note_causes(flow, arm, condition.node, holds)


def read_inner(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    value, cast = reader.read(shape.right(node), site), shape.type(node)
    if not cast:
        return value
    name, graph = reader.type_name(cast), reader.graph
    typed = graph.add("variable", 0, reader.scope.function, "", (graph.node_of(value),), (name,))
    return replace(value, type=name, node=typed)


def key_of(reader: Reader, node: SgNode, shape: Shape) -> tuple[str, Value | None]:
    """The key's text, and its value if it is computed."""
    name = shape.name(node)
    if name and reader.shape(name).role == "name":
        return name.text(), None
    if not (expression := name or shape.left(node)):
        return "", None
    key = reader.read(expression)
    text = key.text[:NAME_CHARS] if key.kind in ("string", "name", "number") else ""
    return text, key if key.node or not key.constant else None


class Items(NamedTuple):
    """The values of arguments or entries, and the key of each."""

    values: list[Value]
    keys: list[str]
    computed: Mapping[int, Value] = MappingProxyType({})
    """By position, the keys that are not literals."""


def read_items(reader: Reader, nodes: Iterable[SgNode], site: Site, shorthand: bool = False) -> Items:
    computed: dict[int, Value] = {}
    values, keys, _ = items = Items([], [], computed)
    for node in nodes:
        shape, key = reader.shape(node), ""
        if shape.role in ("pair", "keyword"):
            (key, expression), right = key_of(reader, node, shape), shape.right(node)
            if expression:
                computed[len(values)] = expression
            value = reader.read(right, Site(site.use, key, site.passed_to, site.title) if key else site)
            if shape.role == "pair" and key:
                reader.found.entries.append(Entry(key, remembered(value), lines(node)[0], reader.scope.function))
            elif not key and right and reader.shape(right).role == "spread":
                key = "..."
        elif shape.role == "skip":
            continue
        else:
            value = reader.read(node, site)
            if shape.role == "spread":
                key = "..."
            elif shorthand and node.kind().startswith("shorthand"):
                key = node.text()
            elif shorthand and shape.role == "function":
                key = text_of(shape.name(node))
        if not values and site.passed_to and value.kind in ("string", "built"):
            site = Site(site.use, site.target, site.passed_to, value.text[:NAME_CHARS])
        values.append(value)
        keys.append(key)
    return items


def as_collection(reader: Reader, node: SgNode, value: Value, items: Items, type_name: str = "") -> Value:
    """The value, as a new node of a list or a map."""
    if not reader.follows:
        return value
    graph, values = reader.graph, items.values
    keys = [ANY if position in items.computed else key for position, key in enumerate(items.keys)]
    if value.constant and len(values) > CONSTANTS_KEPT and not any(each.node for each in values):
        values, keys = [], []
    kind: NodeKind = (
        "map" if any(key not in ("", "...", ANY) for key in keys) or items.computed or value.kind == "map" else "list"
    )
    inputs = graph.nodes_of((*values, *items.computed.values()))
    keys += [KEY] * (len(inputs) - len(keys))
    return replace(value, node=graph.add(kind, lines(node)[0], reader.scope.function, type_name, inputs, tuple(keys)))


def read_map(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    """PHP and Go write lists and maps alike, so a collection with items but no keys is a list."""
    values, keys, _ = items = read_items(reader, node.named_children(), ANYWHERE, shorthand=True)
    value = composed("map", "", values, keys) if any(keys) or not values else composed("list", "", values)
    return as_collection(reader, node, value, items)


def read_list(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    nodes = children(node)
    values, keys = reader.read_all(nodes), ["..." if reader.shape(each).role == "spread" else "" for each in nodes]
    return as_collection(reader, node, composed("list", shape.word, values), Items(values, keys))


def read_sequence(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    values = reader.read_all(children(node), site)
    if len(values) == 1:
        return values[0]
    keys = [f"{RESULT_MARK}{position}" for position in range(len(values))]
    return as_collection(reader, node, composed("list", "", values), Items(values, keys))


def read_comprehension(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    body = shape.body(node)
    with reader.scope.flow.arm():  # its variables are its own
        for clause in (child for child in node.named_children() if child != body):
            if (test := reader.read(clause)).node:
                assume(reader.scope.flow, lines(clause)[0], test.node, holds=True)
        with reader.scope.region("loop"):
            item = reader.read(body)
    value, made = Value("list", "for", item.constant, names_of([item]), (item,)), reader.graph.nodes[item.node]
    if body and reader.shape(body).role == "pair" and len(made.inputs) == len(("callee", "key", "value")):
        entry = reader.graph.add("map", made.line, made.function, "", made.inputs[1:], (KEY, ANY))
        return replace(value, node=entry)
    return as_collection(reader, node, value, Items([item], [ANY]))


def read_filter(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    """The `if` of a comprehension, or a guard of a pattern."""
    reader.scope.complexity += 1
    with reader.scope.region("branch"):
        return reader.read(shape.right(node))


def read_attribute(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    key, right = text_of(shape.name(node)), shape.right(node)
    value = reader.read(right, Site(target=key)) if right else TRUE
    reader.found.entries.append(Entry(key, remembered(value), lines(node)[0], reader.scope.function, jsx=True))
    return UNKNOWN


ROLES: dict[str, Role] = {
    "plain": read_plain,
    **dict.fromkeys(("skip", "idle", "modifier", "bases", "characters"), read_nothing),
    **dict.fromkeys(("pair", "keyword", "parameter", "slice"), read_plain),
    "string": read_string,
    "number": lambda reader, node, shape, site: Value("number", node.text()[:NAME_CHARS], True),
    "boolean": lambda reader, node, shape, site: TRUE if node.text().lower() == "true" else FALSE,
    "null": lambda reader, node, shape, site: NULL,
    "literal": lambda reader, node, shape, site: Value("other", node.text()[:NAME_CHARS], True),
    "binary": read_binary,
    "operation": read_operation,
    "choice": read_choice,
    "inner": read_inner,
    "spread": read_inner,
    "map": read_map,
    "list": read_list,
    "arguments": read_list,
    "sequence": read_sequence,
    "filter": read_filter,
    "comprehension": read_comprehension,
    "attribute": read_attribute,
}
