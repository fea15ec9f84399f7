"""Declarations and assignments."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ast_grep_py import SgNode
from msgspec.structs import replace

from repojudge.source.syntax.facts import Assignment, Lifetime, Value
from repojudge.source.syntax.grammar import Shape, children, text_of
from repojudge.source.syntax.reader import Reader, Role, Site, lines
from repojudge.source.syntax.roles.names import fields_of, look_up, member_of, plain_name
from repojudge.source.syntax.scopes import Scope, merged
from repojudge.source.syntax.values import (
    NAME_CHARS,
    NULL,
    PARTS,
    TEXTUAL,
    UNKNOWN,
    derived,
    joined,
    names_of,
    operated,
    remembered,
    shortened,
    spelled,
)

MODIFIERS = frozenset(
    {
        "async",
        "static",
        "const",
        "final",
        "readonly",
        "public",
        "protected",
        "private",
        "abstract",
        "synchronized",
        "volatile",
        "let",
        "var",
        "using",
        "get",
        "set",
    }
)
PATTERN_DEPTH = 8
SUBSCRIPT = re.compile(r"(?<=[\w\]])\[[^\]]*\]")
ONE = Value("number", "1", constant=True)


class Declared(NamedTuple):
    """What a statement says of all the variables that it assigns."""

    declares: bool = False
    type: str = ""
    modifiers: tuple[str, ...] = ()
    operator: str = ""
    """`+` for `+=`."""


def modifiers_of(reader: Reader, node: SgNode) -> tuple[str, ...]:
    """The node's modifiers. Its decorators are read on the way, and wait in `reader.decorators`."""
    found: list[str] = []
    for child in node.children():
        kind, role = child.kind(), reader.shape(child).role
        if kind in MODIFIERS:
            found.append(kind)
        elif role == "modifier":
            found += modifiers_of(reader, child)
        elif role == "decorator":
            reader.read(child)
    return tuple(found)


def lifetime(reader: Reader, scope: Scope, modifiers: tuple[str, ...]) -> Lifetime:
    static = "static" in modifiers or (scope.kind == "class" and "const" in modifiers)
    if scope.kind == "class":
        return "class" if static or reader.grammar.shared_fields else "instance"
    return "module" if scope.kind == "module" or static else "local"


def bind(reader: Reader, written: str, value: Value, line: int, declared: Declared) -> Lifetime:
    scope, name = reader.scope, plain_name(written)
    if written in scope.shared:
        scope = reader.holder(written) or reader.module
    elif not declared.declares:
        scope = reader.holder(written) or scope
    key = name if scope.kind == "class" else written
    old = scope.variables.get(key)
    keeps = old is not None and not (declared.type or declared.modifiers)
    where = old.scope if old and keeps and old.scope != "unknown" else lifetime(reader, scope, declared.modifiers)
    type_name = declared.type or value.type or (old.type if old and keeps else "")
    if value is NULL and type_name in reader.grammar.builders:
        value = joined(())
    value = replace(remembered(value), variable=name, line=line, type=type_name, scope=where)
    if scope is reader.scope:
        scope.bind(key, value)
        constant = name.isupper() or not {"const", "final"}.isdisjoint(declared.modifiers)
        if constant or (reader.grammar.shared_fields and scope.kind != "class"):
            scope.fixed.add(key)
    else:
        scope.variables[key] = merged(old, value) if old else value
        scope.fixed.discard(key)
    return where


def absorb(reader: Reader, variable: str, added: Sequence[Value]) -> None:
    """A list, a map or a text builder takes these values in."""
    written = reader.grammar.variable_sigil + variable
    scope = reader.holder(written)
    if scope is None:
        return
    old = scope.variables[written]
    if old.kind in TEXTUAL:
        new = joined([old, *added])
    elif old.kind in ("list", "map"):
        parts = (*old.parts, *added)[:PARTS]
        keys = (*old.keys, *[""] * (len(parts) - len(old.keys))) if old.kind == "map" else ()
        constant = old.constant and all(value.constant for value in added)
        new = Value(old.kind, old.text, constant, names_of(added, old.names), parts, keys)
    else:
        return
    scope.variables[written] = replace(
        remembered(new), variable=old.variable, line=old.line, type=old.type, scope=old.scope
    )


def pattern_names(reader: Reader, node: SgNode, value: Value, depth: int = 0) -> Iterator[tuple[SgNode, Value]]:
    """Each target in a destructuring pattern, with the part of the value that it gets."""
    shape = reader.shape(node)
    if shape.role in ("name", "member", "subscript") or depth == PATTERN_DEPTH:
        yield node, value
    elif shape.role == "map":
        for item in children(node):
            inner = reader.shape(item)
            key = text_of(inner.name(item) or item)[:NAME_CHARS]
            yield from pattern_names(reader, item, member_of(reader, value, key), depth + 1)
    elif shape.role in ("list", "sequence"):
        items = children(node)
        for item, part in zip(items, shares(value, len(items), shape.role == "sequence"), strict=True):
            yield from pattern_names(reader, item, part, depth + 1)
    else:
        inner_node = (
            shape.name(node) if shape.role == "parameter" else shape.right(node) or next(iter(children(node)), None)
        )
        if inner_node:
            yield from pattern_names(reader, inner_node, value, depth + 1)


def shares(value: Value, count: int, first_is_result: bool) -> list[Value]:
    if value.kind == "list" and len(value.parts) == count and count > 1:
        return list(value.parts)
    item = derived(f"{spelled(value)}[]", value)
    return [value if first_is_result else item, *[item] * (count - 1)][:count]


def written_path(reader: Reader, node: SgNode) -> tuple[str, str, str]:
    """A target's first name, its dotted text, and its last subscript if that is a string."""
    suffix, key = "", ""
    while (shape := reader.shape(node)).role in ("member", "subscript", "inner") and len(suffix) < NAME_CHARS:
        if shape.role == "member":
            suffix = f".{text_of(shape.name(node)).lstrip('$')}{suffix}"
        elif shape.role == "subscript":
            index = reader.read(shape.right(node))
            key = index.text if index.kind == "string" and not suffix else key
            suffix = f"[]{suffix}"
        node = (shape.right(node) if shape.role == "inner" else shape.left(node)) or node
    root = node.text() if shape.role == "name" else spelled(reader.read(node))
    return root, shortened(plain_name(root) + suffix), key


def assign_inside(reader: Reader, root: str, target: str, value: Value, line: int) -> Lifetime:
    """An assignment to a member or an item."""
    name, _, rest = target.partition(".")
    owner = fields_of(reader, name)
    if owner is None:
        absorb(reader, plain_name(root), [value])
        return look_up(reader, root).scope
    field = rest.replace("[", ".").partition(".")[0]
    old = owner.variables.get(field)
    where: Lifetime = "class" if name in reader.grammar.class_names else "instance"
    if field != rest:
        return old.scope if old else where
    value = replace(
        remembered(value), variable=target, line=line, type=value.type or (old.type if old else ""), scope=where
    )
    owner.variables[field] = merged(old, value) if old else value
    owner.fixed.discard(field)
    return where


def assign(reader: Reader, node: SgNode, left: SgNode, whole: Value, declared: Declared) -> None:
    line, end_line = lines(node)
    scope = reader.scope
    for part, value in pattern_names(reader, left, whole):
        root, target, key = written_path(reader, part)
        if target != plain_name(root):
            where = assign_inside(reader, root, target, value, line)
        elif declared.operator:
            result = operated(declared.operator, [look_up(reader, root), value], reader.grammar.concatenation)
            where = bind(reader, root, result, line, declared)
        else:
            where = bind(reader, root, value, line, declared)
        owner = scope.owner.name if scope.owner else ""
        reader.found.assignments.append(
            Assignment(
                target,
                remembered(value, PARTS),
                line,
                end_line,
                scope.function,
                owner,
                key,
                bool(declared.operator),
                where,
                declared.type,
                declared.modifiers,
                scope.within,
            )
        )


def target_text(reader: Reader, left: SgNode) -> str:
    text = left.text()[:NAME_CHARS]
    if text.isidentifier():
        return text
    plain = "".join(SUBSCRIPT.sub("[]", text).replace("->", ".").replace("::", ".").replace("$", "").split())
    return plain[1:-1] if plain.startswith(("(", "[", "{")) else plain


def read_assignment(reader: Reader, node: SgNode, shape: Shape, site: Site, shared: Declared | None = None) -> Value:
    left, right = shape.left(node), shape.right(node)
    if left is None:
        return reader.read(right, site)
    modifiers = shared.modifiers if shared else ()
    resource = (
        shape.role == "resource"
        or "using" in modifiers
        or any(part.kind() == "using" for part in node.children()[:1] if not shape.declares)
    )
    value = (
        reader.read(right, Site("resource" if resource else "assigned", target_text(reader, left))) if right else NULL
    )
    operator = text_of(node.field("operator")).removesuffix("=")
    type_name = reader.type_name(shape.type(node)) or (shared.type if shared else "")
    declared = Declared(shape.declares, type_name, modifiers, operator)
    names = node.field_children("name") if shape.declares else []
    if len(names) > 1:
        for name, part in zip(names, shares(value, len(names), True) if right else [NULL] * len(names), strict=True):
            assign(reader, node, name, part, declared)
    else:
        assign(reader, node, left, value, declared)
    return value


def read_resource(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    return read_assignment(reader, node, shape, Site("resource"))


def read_field(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    shared = Declared(modifiers=modifiers_of(reader, node))
    reader.decorators = []
    read_assignment(reader, node, shape, site, shared)
    return UNKNOWN


def read_declaration(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    """Modifiers and a type that several variables share."""
    shared = Declared(type=reader.type_name(shape.type(node)), modifiers=modifiers_of(reader, node))
    reader.decorators = []
    for child in node.named_children():
        inner = reader.shape(child)
        if inner.role == "assignment":
            read_assignment(reader, child, inner, site, shared)
        elif inner.role != "modifier":
            reader.read(child)
    return UNKNOWN


def read_increment(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    if left := shape.left(node):
        assign(reader, node, left, ONE, Declared(operator="++"))
    return UNKNOWN


def read_global(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    reader.scope.shared += [name.text() for name in children(node)]
    return UNKNOWN


ROLES: dict[str, Role] = {
    "assignment": read_assignment,
    "resource": read_resource,
    "field": read_field,
    "declaration": read_declaration,
    "increment": read_increment,
    "global": read_global,
}
