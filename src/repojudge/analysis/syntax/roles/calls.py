"""Calls and constructions, and what their result is known to be."""

import re
from typing import NamedTuple

from ast_grep_py import SgNode
from msgspec.structs import replace

from repojudge.analysis.syntax.effects import forget_target, pass_to
from repojudge.analysis.syntax.facts import Call, Value
from repojudge.analysis.syntax.grammar import Shape, text_of
from repojudge.analysis.syntax.graph import ANY, DISCARDED, LOST, NEW, THIS, NodeKind
from repojudge.analysis.syntax.reader import Reader, Role, Site, lines
from repojudge.analysis.syntax.roles.bindings import absorb
from repojudge.analysis.syntax.roles.definitions import read_class_body
from repojudge.analysis.syntax.roles.expressions import (
    Items,
    as_collection,
    assuming,
    read_inner,
    read_items,
    string_pieces,
)
from repojudge.analysis.syntax.roles.indirect import record_handover
from repojudge.analysis.syntax.roles.modules import load_module
from repojudge.analysis.syntax.roles.names import look_up, member_of, node_of_name
from repojudge.analysis.syntax.values import (
    NAME_CHARS,
    PARTS,
    TEXTUAL,
    UNKNOWN,
    composed,
    filled_in,
    formatted,
    is_plain,
    joined,
    names_of,
    remembered,
    shortened,
    spelled,
    unpacked,
)
from repojudge.analysis.syntax.variables import Arm

ABSORBING = frozenset(
    {"append", "extend", "insert", "add", "addAll", "put", "push", "unshift", "update", "Write", "WriteString"}
)
DECORATOR = Site("decorator")
DEMANDS = re.compile(r"_?(?:must|check|ensure|require|expect|verify|assert|ok)(?:_?(?:that|true))?", re.IGNORECASE)
SEARCHES = {"some": "in", "find": "in", "anyMatch": "in", "noneMatch": "not in"}
COMPARES_ITEM = re.compile(
    r"""\(\s*(?:\(?(\w+)\)?\s*[=-]>\s*(?:\1\s*===?\s*([\w.]+)|([\w.]+)\s*===?\s*\1
      | \1\.equals\w*\(([\w.]+)\)|([\w.]+)\.equals\w*\(\1\))|([\w.]+)::equals\w*)\s*\)""",
    re.VERBOSE,
)


class Callee(NamedTuple):
    name: str
    receiver: Value | None = None
    """The value that it is a method of."""
    node: int = LOST
    """The node of what is called, unless it is a method."""


def callee_of(reader: Reader, node: SgNode, shape: Shape) -> Callee:
    name, left = shape.name(node), shape.left(node)
    if name is None:
        return named_callee(reader, node, shape.word or reader.type_name(shape.type(node)))
    if left is None:
        inner = reader.shape(name)
        if inner.role != "member":
            value = reader.read(name)
            return Callee(spelled(value), None, value.node or LOST)
        left, name = inner.left(name), inner.name(name)
    receiver = reader.read(left)
    return Callee(shortened(f"{spelled(receiver)}.{text_of(name)}"), receiver)


def named_callee(reader: Reader, node: SgNode, name: str) -> Callee:
    """A keyword or a type, which no variable can stand for."""
    if not reader.follows:
        return Callee(name)
    return Callee(name, None, reader.graph.add("name", lines(node)[0], reader.scope.function, name))


def arguments_of(reader: Reader, items: SgNode | None, callee: str) -> Items:
    if items is None:
        return Items([], [])
    nodes = items.named_children() if reader.shape(items).role in ("arguments", "map") else [items]
    return read_items(reader, nodes, Site("argument", "", callee))


def record(reader: Reader, node: SgNode, site: Site, callee: Callee, items: Items, new: bool, index: int = 0) -> Call:
    """Adds the call to the facts, and to the graph unless it has an `index` there already."""
    scope, span, receiver = reader.scope, node.range(), callee.receiver
    if reader.follows and not index:
        index = follow_call(reader, span.start.line + 1, callee, items, new, site)
    call = Call(
        callee.name,
        callee.name.rpartition(".")[2],
        span.start.line + 1,
        span.end.line + 1,
        scope.function,
        tuple(items.values[:PARTS]),
        tuple(items.keys[:PARTS]) if any(items.keys) else (),
        receiver,
        (receiver.type or (receiver.text if receiver.kind == "call" else "")) if receiver else "",
        new,
        site.use,
        site.target,
        scope.within,
        scope.under,
        index,
    )
    reader.found.calls.append(call)
    return call


def follow_call(reader: Reader, line: int, callee: Callee, items: Items, new: bool, site: Site) -> int:
    graph, flow = reader.graph, reader.scope.flow
    kind: NodeKind = "method" if callee.receiver else "call"
    first = graph.node_of(callee.receiver) if callee.receiver else callee.node
    is_own_method = (
        reader.grammar.bare_fields and not new and reader.scope.kind == "function" and "." not in callee.name
    )
    if is_own_method and callee.name not in (THIS, *reader.grammar.parent_names) and site is not DECORATOR:
        kind, first = "method", flow.read(THIS, line)
    keys = tuple(items.keys) if any(items.keys) else ()
    flags = (NEW if new else 0) | (DISCARDED if site.use == "statement" else 0)
    index = graph.add(kind, line, flow.function, callee.name, (first, *graph.nodes_of(items.values)), keys, flags)
    pass_to(flow, index)
    if callee.name.rpartition(".")[2] in reader.grammar.exits and site.use == "statement":
        flow.ended = True
    return index


def text_result(reader: Reader, call: Call) -> Value | None:
    """What the call returns, if it only builds text or hands a value on."""
    grammar, receiver, arguments = reader.grammar, call.receiver, call.arguments
    if call.callee in grammar.builders:
        return replace(joined(arguments), type=call.callee)
    if arguments and call.callee in grammar.formatters:
        return formatted(arguments[0], arguments[1:])
    if call.callee in grammar.joiners:
        return joined(unpacked(arguments))
    if arguments and call.callee in grammar.wrappers:
        return arguments[0]
    if receiver is None:
        return None
    method = f".{call.name}"
    if arguments and method in grammar.formatters:
        return formatted(receiver, arguments, in_order=not call.keys)
    if method in grammar.joiners and (receiver.kind in TEXTUAL or (receiver.kind == "list" and call.name == "join")):
        return replace(joined(unpacked([receiver, *arguments])), type=receiver.type, variable=receiver.variable)
    return receiver if method in grammar.wrappers and receiver.kind in TEXTUAL else None


def result_of(reader: Reader, node: SgNode, call: Call) -> Value:
    receiver = call.receiver
    if call.callee in reader.grammar.loaders and (module := load_module(reader, node, call)):
        return module
    if receiver and receiver.variable and call.name in ABSORBING:
        absorb(reader, receiver.variable, call.arguments)
    if value := text_result(reader, call):
        return follow_text(reader, node, call, value)
    names: tuple[str, ...] = (f"{call.callee}()",)
    if receiver is None or is_plain(receiver):
        names, receiver = names_of(call.arguments, names), None
    else:
        names, receiver = names_of((receiver, *call.arguments), names), remembered(receiver, 8)
    return Value("call", call.callee, False, names, call.arguments, call.keys, receiver=receiver, node=call.node)


def follow_text(reader: Reader, node: SgNode, call: Call, value: Value) -> Value:
    """A filled template becomes a node of text. What other calls do to text is for the tables to say."""
    formatters, arguments = reader.grammar.formatters, call.arguments
    if len(arguments) == PARTS or not arguments:
        return replace(value, node=call.node)
    in_order = not call.keys
    if call.callee in formatters:
        return reader.as_text(value, node, filled_in(arguments[0], arguments[1:], in_order))
    if call.receiver and f".{call.name}" in formatters:
        return reader.as_text(value, node, filled_in(call.receiver, arguments, in_order))
    return replace(value, node=call.node)


def read_call(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    callee = callee_of(reader, node, shape)
    items = arguments_of(reader, shape.items(node), callee.name)
    if callee.name in reader.grammar.printers and items.values[2:] and not any(items.keys):
        writer, template, *filling = items.values
        text = reader.as_text(formatted(template, filling), node, filled_in(template, filling))
        items = Items([writer, text], ["", ""])
    call = record(reader, node, site, callee, items, shape.role == "new")
    if reader.follows:
        record_handover(reader, call)
    if site.use == "statement" and call.arguments and (holds := asserted(reader, call)) is not None:
        with assuming(reader, call.line, call.arguments[0], holds) as arm:
            pass
        reader.scope.flow.join(call.line, [arm, Arm(ends=True)])
    if call.new and (body := shape.body(node)):
        read_class_body(reader, body, call.name)
    if reader.follows and call.callee in reader.grammar.outputs:
        fill_output(reader, call, reader.grammar.outputs[call.callee])
    result = result_of(reader, node, call)
    return as_search(reader, shape.items(node), call, result) if reader.follows and call.name in SEARCHES else result


def asserted(reader: Reader, call: Call) -> bool | None:
    """Returns what a call demands of its first argument, if that is a condition."""
    is_condition = reader.follows and reader.graph.nodes[call.arguments[0].node].kind in ("operation", "call", "method")
    return reader.grammar.assertions.get(call.name, True if is_condition and DEMANDS.fullmatch(call.name) else None)


def fill_output(reader: Reader, call: Call, position: int) -> None:
    """The variable that the call writes to is followed as the call's result is."""
    for value in call.arguments[position : position + 1]:
        if (location := reader.graph.locations.get(value.node)) and not location.path:
            filled = reader.graph.add("variable", call.line, call.function, location.variable, (call.node,))
            reader.scope.flow.assign(location.variable, filled)


def as_search(reader: Reader, arguments: SgNode | None, call: Call, result: Value) -> Value:
    """`items.some(item => item === a)` is a test of whether `a` is among the items."""
    comparison = arguments and call.receiver and COMPARES_ITEM.fullmatch(arguments.text()[:NAME_CHARS])
    if not (comparison and call.receiver):
        return result
    root, *members = next(filter(None, comparison.groups()[1:])).split(".")
    wanted = node_of_name(reader, root, call.line)
    for member in members:
        wanted = reader.graph.member(call.line, call.function, wanted, member)
    operands = wanted, reader.graph.node_of(call.receiver)
    return replace(result, node=reader.graph.add("operation", call.line, call.function, SEARCHES[call.name], operands))


def read_conversion(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    """Go's parser takes `decode[Order](r)` and `handlers[name](r)` for conversions. Nearly all such are calls."""
    name, line = shape.name(node), lines(node)[0]
    if name is None:
        return read_inner(reader, node, shape, site)
    first, *members = name.text().split(".")
    value = replace(look_up(reader, first), node=node_of_name(reader, first, line) if reader.follows else 0)
    for member in members:
        value = reader.as_member(member_of(reader, value, member), line, value, member)
    callee = Callee(f"{spelled(value)}[]", None, reader.as_member(value, line, value, ANY).node or LOST)
    items = Items([reader.read(shape.right(node), Site("argument", "", callee.name))], [])
    return result_of(reader, node, record(reader, node, site, callee, items, False))


def read_command(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    pieces = string_pieces(reader, node)
    items = Items([reader.as_text(joined(pieces), node, pieces)], [])
    return result_of(reader, node, record(reader, node, site, named_callee(reader, node, shape.word), items, False))


def read_composite(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    """Go's `T{...}`: a list or a map, and for a named type a construction too."""
    name = reader.type_name(shape.type(node))
    values, keys, _ = items = arguments_of(reader, shape.items(node), "")
    if name.startswith("["):
        for value in values if reader.follows else ():
            forget_target(reader.scope.flow, lines(node)[0], value.node)
        return as_collection(reader, node, replace(composed("list", "", values), type=name), items)
    if name in reader.grammar.builders:
        return as_collection(reader, node, replace(joined(()), type=name), items)
    is_named = not name.startswith("map[")
    value = replace(composed("map", name, values, keys), type=name)
    value = as_collection(reader, node, value, items, name if is_named else "")
    if is_named:
        record(reader, node, site, Callee(name), items, True, value.node)
    return value


def read_decorator(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    """A decorator is a call, whether or not it is written with arguments."""
    name = shape.name(node)
    waiting, reader.decorators = reader.decorators, []
    if name and (inner := reader.shape(name)).role == "call":
        callee, arguments = callee_of(reader, name, inner), inner.items(name)
    else:
        callee, arguments = callee_of(reader, node, shape), shape.items(node)
    items = arguments_of(reader, arguments, callee.name)
    reader.decorators = [*waiting, record(reader, node, DECORATOR, callee, items, False)][-PARTS:]
    return UNKNOWN


ROLES: dict[str, Role] = {
    "call": read_call,
    "new": read_call,
    "conversion": read_conversion,
    "command": read_command,
    "composite": read_composite,
    "decorator": read_decorator,
}
