"""Functions and classes."""

import re
from collections.abc import Iterator
from typing import Literal, cast

from ast_grep_py import SgNode
from msgspec.structs import replace

from repojudge.analysis.syntax.effects import store
from repojudge.analysis.syntax.facts import MODULE, Class, Function, Parameter, Value
from repojudge.analysis.syntax.grammar import Shape, children, text_of
from repojudge.analysis.syntax.graph import CONSTANT, RECEIVER, THIS
from repojudge.analysis.syntax.reader import BODY, RESULT, Reader, Role, Site, lines
from repojudge.analysis.syntax.roles.assignments import assign, modifiers_of, take_decorators
from repojudge.analysis.syntax.roles.bindings import Declared
from repojudge.analysis.syntax.roles.targets import pattern_names
from repojudge.analysis.syntax.scopes import Scope
from repojudge.analysis.syntax.values import NAME_CHARS, NULL, TEXT_CHARS, remembered
from repojudge.analysis.syntax.variables import Variables

NAMED_NUMBER = re.compile(r"u?int\d*")
"""Go writes an enum as a name for one of these types."""
GATHERS = re.compile(r"\*\w|[^={]*\.\.\.")


def read_parameters(reader: Reader, items: SgNode | None, scope: Scope) -> list[Parameter]:
    listed = [] if items is None else [items] if reader.shape(items).role == "name" else items.named_children()
    parameters: list[Parameter] = []
    for item in listed:
        if reader.shape(item).role != "skip":
            parameters += read_parameter(reader, item, scope, parameters[-1].position + 1 if parameters else 0)
    return parameters


def read_parameter(reader: Reader, node: SgNode, scope: Scope, first_position: int) -> Iterator[Parameter]:
    """One declaration may name several parameters, or take one apart."""
    shape, line = reader.shape(node), lines(node)[0]
    common, modifiers = Parameter("", line=line), cast("tuple[str, ...]", ())
    if shape.role == "parameter":
        calls = len(reader.found.calls)
        modifiers = modifiers_of(reader, node)
        decorators, annotation, right = take_decorators(reader), shape.type(node), shape.right(node)
        read_markers(reader, annotation)
        common = Parameter(
            "",
            reader.type_name(annotation),
            remembered(reader.read(right)) if right else None,
            line,
            tuple(call.callee for call in decorators),
            tuple(reader.found.calls[calls:]),
            text_of(annotation).strip(": ")[:TEXT_CHARS],
        )
    for position, pattern in enumerate(node.field_children("name") or [node], first_position):
        inputs = (reader.graph.node_of(common.default),) if common.default else ()
        whole = reader.graph.add("parameter", line, scope.flow.function, "", inputs, number=position)
        for part, value in pattern_names(reader, pattern, Value("name", node=whole)):
            written = part.text()[:NAME_CHARS]
            name = reader.plain_name(written)
            scope.variables[written] = Value("name", name, False, (name,), type=common.type, scope="local")
            scope.flow.nodes[written] = value.node or whole
            if scope.flow.nodes[written] == whole:
                scope.flow.parameters[written] = position, whole
            if scope.owner and {"public", "protected", "private", "readonly"}.intersection(modifiers):
                scope.owner.variables[name] = Value("name", name, False, (name,), type=common.type, scope="instance")
                store(scope.flow, line, scope.flow.read(THIS, line), name, whole)
                scope.flow.promoted |= {written: name} if written in scope.flow.parameters else {}
            member = value.text.removeprefix(".")
            yield replace(common, name=name, position=position, member=member, gathers=gathering(node))


def read_markers(reader: Reader, annotation: SgNode | None) -> None:
    """Python's annotations may hold calls: `Annotated[str, Query(max_length=9)]`."""
    if annotation and reader.grammar.docstrings and "(" in annotation.text():
        for call in annotation.find_all({"rule": {"kind": "call", "not": {"inside": {"kind": "argument_list"}}}}):
            reader.read(call)


def gathering(parameter: SgNode) -> Literal["", "positions", "keywords"]:
    text = parameter.text()[:NAME_CHARS]
    if text.startswith("**"):
        return "keywords"
    return "positions" if GATHERS.match(text) else ""


def function_scope(reader: Reader, node: SgNode, shape: Shape, site: Site, index: int) -> Scope:
    outer = around = reader.scope
    while around.kind == "class" and around.parent:
        around = around.parent
    flow = Variables(reader.graph, index, around.flow)
    scope = Scope("function", flow, outer, index, outer.owner, text_of(shape.name(node))[:NAME_CHARS], outer.receiver)
    if not scope.name or site.passed_to:
        scope.under = (*outer.under, site.passed_to)[-8:] if site.passed_to else outer.under
        scope.within = tuple(region for region in outer.within if region == "defer")
    if site.use == "argument" and outer.kind == "function":
        flow.seen_outside = dict(outer.flow.nodes)
    line, receiver = lines(node)[0], shape.left(node)
    if receiver or outer.kind == "class":
        flow.nodes[THIS] = reader.graph.add("parameter", line, index, number=RECEIVER)
        flow.parameters[THIS] = RECEIVER, flow.nodes[THIS]
    for result in children(results) if (results := shape.right(node)) else ():
        for name in result.field_children("name"):
            scope.variables[name.text()] = Value("null", "null", True, variable=name.text(), scope="local")
            flow.nodes[name.text()] = reader.graph.add("variable", line, index, name.text(), (CONSTANT,))
            scope.results.append(name.text())
    if receiver:
        owner, name_node = reader.type_name(reader.shape(receiver).type(receiver)), receiver.field("name")
        scope.receiver = text_of(name_node)
        scope.variables[scope.receiver] = Value(
            "name", scope.receiver, False, (scope.receiver,), type=owner, scope="local"
        )
        scope.owner = reader.class_scopes.setdefault(owner, Scope("class", Variables(reader.graph, MODULE), name=owner))
    return scope


def count_statements(reader: Reader, body: SgNode) -> int:
    if reader.shape(body).role != "block":
        return 1
    inside = [(child, reader.shape(child).role) for child in body.named_children()]
    return sum(len(children(child)) if role == "block" else role not in ("idle", "skip") for child, role in inside)


def read_function(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    modifiers = modifiers_of(reader, node)
    decorators = take_decorators(reader)
    index, (line, end_line) = len(reader.found.functions), lines(node)
    outer, scope = reader.scope, function_scope(reader, node, shape, site, index)
    body, name_node = shape.body(node), shape.name(node)
    name = scope.name or site.target.rpartition(".")[2]
    method = outer.kind == "class" or shape.left(node) is not None
    function = Function(
        name,
        min(line, decorators[0].line) if decorators else line,
        end_line,
        lines(name_node)[0] if name_node else line,
        scope.owner.name if scope.owner and method else "",
        outer.function,
        (),
        decorators,
        modifiers,
        statements=count_statements(reader, body) if body else 0,
        passed_to=site.passed_to,
        title=site.title,
        returns=reader.type_name(shape.type(node)),
    )
    # A default value may itself hold a function, so this one takes its place before its parameters are read.
    reader.function_scopes.append(scope)
    reader.found.functions.append(function)
    parameters = tuple(read_parameters(reader, shape.items(node), scope))
    reader.found.functions[index] = replace(function, parameters=parameters)
    if body:
        reader.read_later(body, scope, BODY if reader.shape(body).role == "block" else RESULT)
    defined = reader.graph.add("function", line, outer.function, name, number=index)
    if scope.name and not method and site.use != "argument" and shape.word != "member":
        outer.flow.set(scope.name, defined)
    return Value("function", name, line=line, node=defined)


def bases_of(reader: Reader, node: SgNode) -> Iterator[str]:
    for child in children(node):
        role = reader.shape(child).role
        if role == "bases":
            yield from bases_of(reader, child)
        elif role != "keyword" and child.kind() != "type_arguments":
            reader.read(child)
            yield reader.type_name(child)


def mixed_in(reader: Reader, body: SgNode | None) -> Iterator[str]:
    """The traits that a class body uses, and the types that it embeds."""
    for child in body.named_children() if body else ():
        shape = reader.shape(child)
        if shape.role == "bases":
            yield from (reader.type_name(name) for name in children(child) if reader.shape(name).role == "name")
        elif shape.role == "assignment" and shape.left(child) is None:
            yield reader.type_name(shape.type(child))


def read_class_body(reader: Reader, body: SgNode | None, name: str, components: SgNode | None = None) -> None:
    outer = reader.scope
    flow = Variables(reader.graph, outer.function, outer.flow)
    scope = Scope("class", flow, outer, outer.function, name=name, within=outer.within)
    if earlier := reader.class_scopes.get(name):
        scope = earlier if earlier.parent is None else scope
    scope.parent, scope.owner = outer, scope
    reader.scope = reader.class_scopes[name] = scope
    for component in children(components) if components else ():
        read_component(reader, component)
    reader.read(body)
    reader.scope = outer


def read_component(reader: Reader, node: SgNode) -> None:
    """A record lists its fields as parameters."""
    shape = reader.shape(node)
    modifiers, type_node = modifiers_of(reader, node), shape.type(node)
    declared = Declared(True, reader.type_name(type_node), modifiers, "", take_decorators(reader), text_of(type_node))
    if name := shape.name(node):
        assign(reader, node, name, NULL, declared)


def read_class(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    modifiers_of(reader, node)
    decorators = take_decorators(reader)
    name = text_of(shape.name(node))[:NAME_CHARS] or site.target
    items, body = shape.items(node), shape.body(node)
    clauses = [items] if items else [child for child in node.named_children() if reader.shape(child).role == "bases"]
    bases = (*(base for clause in clauses for base in bases_of(reader, clause)), *mixed_in(reader, body))
    line, end_line = lines(node)
    line = min(line, decorators[0].line) if decorators else line
    kinds = f"{node.kind()} {kind.kind() if (kind := node.field('type')) else ''}"
    is_enum = "enum" in kinds or bool(kind and NAMED_NUMBER.fullmatch(kind.text()[:NAME_CHARS]))
    sort: Literal["class", "interface", "enum"] = (
        "enum" if is_enum else "interface" if "interface" in kinds else "class"
    )
    reader.found.classes.append(Class(name, line, end_line, bases, decorators, reader.scope.function, sort))
    defined = reader.graph.add("class", line, reader.scope.function, name)
    reader.scope.flow.set(name, defined)
    if reader.scope.kind == "module" and name not in reader.imported:
        reader.scope.variables[name] = Value("name", name, False, (name,), scope="module")
    read_class_body(reader, body, name, shape.left(node))
    return Value("other", node=defined)


ROLES: dict[str, Role] = {"function": read_function, "class": read_class}
