"""Statements: branches, loops, handlers and jumps."""

import re
from typing import Literal, cast

from ast_grep_py import SgNode

from repojudge.source.syntax.facts import Block, Catch, Comment, Region, Statement, Value
from repojudge.source.syntax.grammar import Shape, children, text_of
from repojudge.source.syntax.reader import ANYWHERE, STATEMENT, Reader, Role, Site, lines
from repojudge.source.syntax.roles.assignments import assign
from repojudge.source.syntax.roles.bindings import Declared, bind
from repojudge.source.syntax.values import UNKNOWN, derived, remembered, spelled

RETURNED = Site("returned")


def read_block(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    for child in node.named_children():
        reader.read(child, STATEMENT)
    return UNKNOWN


def read_statement(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    for child in node.named_children():
        value = reader.read(child, STATEMENT)
        if value.kind == "string" and reader.grammar.docstrings and reader.shape(child).role == "string":
            reader.found.comments.append(Comment(value.text, *lines(node), doc=True))
    return UNKNOWN


def is_empty(reader: Reader, node: SgNode | None) -> bool:
    pending = [node] if node else []
    while pending:
        role = reader.shape(current := pending.pop()).role
        if role in ("block", "statement"):
            pending += current.named_children()
        elif role not in ("idle", "skip", "string"):
            return False
    return True


def read_region(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    with reader.scope.region(cast("Region", shape.word or "branch")):
        return read_block(reader, node, shape, site)


def read_case(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    reader.scope.complexity += 1
    return read_region(reader, node, shape, site)


def read_switch(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    subject = shape.left(node)
    for child in node.named_children():
        value = reader.read(child)
        if child == subject:
            reader.found.blocks.append(Block("branch", *lines(node), reader.scope.function, remembered(value, 8)))
    return UNKNOWN


def region_under(condition: Value) -> Region:
    if "TYPE_CHECKING" in (condition.variable, condition.text.rpartition(".")[2]):
        return "typing"
    return "script" if condition.text == "==" and any(part.text == "__name__" for part in condition.parts) else "branch"


def tested_error(reader: Reader, condition: SgNode | None) -> str:
    """The variable in Go's `err != nil`."""
    pattern = reader.grammar.error_name
    if pattern is None or condition is None or text_of(condition.field("operator")) != "!=":
        return ""
    name = text_of(condition.field("left"))
    return name if pattern.fullmatch(name[:100]) and text_of(condition.field("right")) == "nil" else ""


def read_branch(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    scope, setup, test, body = reader.scope, shape.items(node), shape.left(node), shape.body(node)
    reader.read(setup)
    condition = reader.read(test)
    scope.complexity += 1
    line, end_line = lines(node)
    reader.found.blocks.append(Block("branch", line, end_line, scope.function, condition, is_empty(reader, body)))
    if body and (error := tested_error(reader, test)):
        read_handler(reader, body, (), error, (line, line), "return")
    else:
        with scope.region(region_under(condition)):
            reader.read(body, STATEMENT)
    for alternative in node.field_children("alternative"):
        if reader.shape(alternative).role in ("branch", "region"):
            reader.read(alternative)
        else:
            with scope.region("branch"):
                reader.read(alternative, STATEMENT)
    return UNKNOWN


def read_loop(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    scope, left, right, body = reader.scope, shape.left(node), shape.right(node), shape.body(node)
    reader.read(shape.items(node) or node.field("initializer"))
    subject = None if is_empty(reader, right) and not left else reader.read(right)
    scope.complexity += 1
    reader.found.blocks.append(
        Block("loop", *lines(node), scope.function, subject and remembered(subject, 8), is_empty(reader, body))
    )
    if left and subject:
        item = derived(f"{spelled(subject)}[]", subject)
        assign(reader, left, left, item, Declared(True, reader.type_name(shape.type(node))))
    with scope.region("loop"):
        reader.read(body, STATEMENT)
    reader.read(node.field("alternative"))
    return UNKNOWN


def read_with(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    scope, items = reader.scope, shape.items(node)
    held = reader.read_all(children(items)) if items else []
    under = scope.under
    for value in held:
        reader.found.blocks.append(Block("with", *lines(node), scope.function, remembered(value, 8)))
        scope.under = (*scope.under, value.text if value.kind == "call" else spelled(value))[-8:]
    with scope.region("with"):
        reader.read(shape.body(node))
    scope.under = under
    return UNKNOWN


def read_try(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    with reader.scope.region("try"):
        if shape.items(node):
            read_with(reader, node, shape, site)
        else:
            reader.read(shape.body(node))
    for clause in node.named_children():
        inner = reader.shape(clause)
        if inner.role == "catch":
            read_catch(reader, clause, inner, lines(node)[0])
        elif inner.role == "region":
            reader.read(clause)
    return UNKNOWN


def read_catch(reader: Reader, node: SgNode, shape: Shape, try_line: int) -> None:
    caught, written, line = shape.type(node), text_of(shape.name(node))[:100], lines(node)[0]
    listed = [] if caught is None else children(caught) if reader.shape(caught).role == "list" else [caught]
    types = tuple(reader.type_name(item) for item in listed)
    name = reader.plain_name(written)
    if written:
        bind(reader, written, Value("name", name, False, (name,)), line, Declared(True, types[0] if types else ""))
    reader.scope.complexity += 1
    if body := shape.body(node):
        read_handler(reader, body, types, name, (try_line, line), "raise")


def read_handler(
    reader: Reader, body: SgNode, types: tuple[str, ...], error: str, start: tuple[int, int], jump: str
) -> None:
    before = len(reader.found.statements)
    with reader.scope.region("catch"):
        reader.read(body)
    text, (first_line, end_line) = body.text(), lines(body)
    mention = re.compile(rf"\b{re.escape(error)}\b" if error else r"(?!)")
    jumps = [statement for statement in reader.found.statements[before:] if statement.kind == jump]
    rows = text.split("\n")
    keeps_cause = bool(jumps) and all(
        statement.value is None
        or statement.chained
        or mention.search("\n".join(rows[statement.line - first_line : statement.end_line - first_line + 1]))
        or error in statement.value.names
        for statement in jumps
    )
    raises = bool(jumps) or (jump == "return" and "panic(" in text)
    reader.found.catches.append(
        Catch(
            types,
            start[1],
            end_line,
            start[0],
            reader.scope.function,
            error,
            is_empty(reader, body),
            False,
            raises,
            keeps_cause,
            bool(mention.search(text)),
        )
    )


def read_jump(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    kind = cast("Literal['assert', 'raise', 'return']", shape.role)
    subject = shape.right(node)
    value = reader.read(subject, RETURNED if kind == "return" else ANYWHERE) if subject else None
    if kind == "assert":
        reader.read_all(children(node)[1:])
    scope = reader.scope
    reader.found.statements.append(
        Statement(kind, *lines(node), value, scope.function, scope.within, bool(shape.left(node)))
    )
    return UNKNOWN


ROLES: dict[str, Role] = {
    "block": read_block,
    "statement": read_statement,
    "region": read_region,
    "case": read_case,
    "switch": read_switch,
    "branch": read_branch,
    "loop": read_loop,
    "with": read_with,
    "try": read_try,
    "catch": read_block,
    **dict.fromkeys(("assert", "raise", "return"), read_jump),
}
