"""What an assignment does to the variables in scope."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from repojudge.source.syntax.facts import Lifetime, Value
from repojudge.source.syntax.reader import Reader
from repojudge.source.syntax.roles.names import fields_of, look_up
from repojudge.source.syntax.scopes import Scope, merged
from repojudge.source.syntax.values import (
    NULL,
    PARTS,
    TEXTUAL,
    joined,
    names_of,
    remembered,
)


class Declared(NamedTuple):
    """What a statement says of all the variables that it assigns."""

    declares: bool = False
    type: str = ""
    modifiers: tuple[str, ...] = ()
    operator: str = ""
    """`+` for `+=`."""


def lifetime(reader: Reader, scope: Scope, modifiers: tuple[str, ...]) -> Lifetime:
    static = "static" in modifiers or (scope.kind == "class" and "const" in modifiers)
    if scope.kind == "class":
        return "class" if static or reader.grammar.shared_fields else "instance"
    return "module" if scope.kind == "module" or static else "local"


def bind(reader: Reader, written: str, value: Value, line: int, declared: Declared) -> Lifetime:
    scope, name = reader.scope, reader.plain_name(written)
    if written in scope.shared:
        scope = reader.holder(written) or reader.module
    elif not declared.declares:
        scope = reader.holder(written) or scope
    key = name if scope.kind == "class" else written
    old = scope.variables.get(key)
    keeps = old is not None and not (declared.type or declared.modifiers)
    where = old.scope if old and keeps else lifetime(reader, scope, declared.modifiers)
    if old is None and not declared.declares and scope.kind == "function":
        where = "unknown"  # another file of the package declares it, or a base class does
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


def assign_inside(reader: Reader, root: str, target: str, value: Value, line: int) -> Lifetime:
    """An assignment to a member or an item."""
    name, _, rest = target.partition(".")
    owner = fields_of(reader, name)
    if owner is None:
        absorb(reader, reader.plain_name(root), [value])
        return look_up(reader, root).scope
    field = rest.replace("[", ".").partition(".")[0]
    old = owner.variables.get(field)
    where: Lifetime = "class" if name in reader.grammar.class_names else "instance"
    if field != rest:
        return old.scope if old and old.kind in ("list", "map", "call") else where
    value = replace(
        remembered(value), variable=target, line=line, type=value.type or (old.type if old else ""), scope=where
    )
    owner.variables[field] = merged(old, value) if old else value
    owner.fixed.discard(field)
    return where
