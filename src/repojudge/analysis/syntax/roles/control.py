"""Statements: branches, loops, handlers and jumps."""

import re
from collections.abc import Sequence
from typing import Literal, cast

from ast_grep_py import SgNode

from repojudge.analysis.syntax.causes import nest_causes
from repojudge.analysis.syntax.effects import after_cleaning, assume, assume_of_items
from repojudge.analysis.syntax.facts import Block, Catch, Comment, Region, Statement, Value
from repojudge.analysis.syntax.grammar import Shape, children, text_of
from repojudge.analysis.syntax.graph import ANY, CONSTANT, KEY, RESULT_MARK
from repojudge.analysis.syntax.reader import ANYWHERE, STATEMENT, Reader, Role, Site, lines
from repojudge.analysis.syntax.roles.assignments import assign
from repojudge.analysis.syntax.roles.bindings import Declared
from repojudge.analysis.syntax.roles.expressions import TRUE, assuming
from repojudge.analysis.syntax.roles.handlers import is_empty, read_catch, read_handler, tested_error
from repojudge.analysis.syntax.values import NAME_CHARS, UNKNOWN, composed, derived, remembered, spelled
from repojudge.analysis.syntax.variables import Arm

RETURNED = Site("returned")
NESTED_ALTERNATIVES = 40
SHORT_LOOP_CHARS = 1_000
LITERAL_PATTERN = re.compile(r"""(?:(?:"[^"]*"|'[^']*'|\d+|\w+\.\w+|None)[\s|]*)+""")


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


def read_region(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    with reader.scope.region(cast("Region", shape.word if shape.role == "region" else "branch")):
        return read_block(reader, node, shape, site)


def read_switch(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    flow, subject, line = reader.scope.flow, shape.left(node), lines(node)[0]
    tested, condition, cases = TRUE, None, []
    for child in node.named_children():
        role = reader.shape(child).role
        if role == "case":
            cases.append(child)
        elif child == shape.body(node):
            cases += children(child)
        elif child != subject:
            reader.read(child)
        else:
            tested = reader.read(child)
            condition = remembered(tested, 8)
    starts = tuple(lines(case)[0] for case in cases)
    reader.found.blocks.append(Block("branch", *lines(node), reader.scope.function, condition, arms=starts))
    if alias := shape.name(node):
        assign(reader, alias, alias, tested, Declared(True))
    with flow.target(is_loop=False) as target:
        arms, results = read_cases(reader, cases, tested, site)
    flow.join(line, [*arms, *target.left_early])
    if site.use == "statement" or not results:
        return UNKNOWN
    return reader.as_node(UNKNOWN, "either", node, "", results)


def read_cases(reader: Reader, cases: list[SgNode], subject: Value, site: Site) -> tuple[list[Arm], list[Value]]:
    """The arms of a switch, and the result of each."""
    flow, arms, results = reader.scope.flow, [], []
    fallen: Arm | None = None
    has_default = site.use != "statement"
    for case in cases:
        shape, line = reader.shape(case), lines(case)[0]
        label, result = shape.left(case), shape.right(case)
        is_default = label is None or label.text() in ("_", "default")
        has_default |= is_default
        reader.scope.complexity += shape.declares
        condition = UNKNOWN if label is None or is_default else case_condition(reader, label, subject)
        with reader.scope.region("branch"), assuming(reader, line, condition, holds=True) as arm:
            if fallen:
                flow.join(line, [Arm(), fallen])
            for child in case.named_children():
                if result and site.use != "statement" and child in (result, result.parent()):
                    results.append(reader.read(result, site))
                elif child != label:
                    reader.read(child, STATEMENT)
        if site.use != "statement" and not result and not arm.ends:
            results.append(UNKNOWN)
        fallen = arm if shape.word == "falls" and not arm.ends and case != cases[-1] else None
        if not fallen:
            arms.append(arm)
    return arms if has_default else [*arms, Arm()], results


def case_condition(reader: Reader, label: SgNode, subject: Value) -> Value:
    """That the subject is one of the case's values. A switch with no subject has whole conditions for cases."""
    if reader.shape(label).role == "skip":
        is_literal = LITERAL_PATTERN.fullmatch(label.text()[:NAME_CHARS])
        values = [TRUE if is_literal else UNKNOWN]
    elif reader.shape(label).role in ("sequence", "plain"):
        values = reader.read_all(children(label))
    else:
        values = [reader.read(label)]
    if subject.constant and subject.text == "true" and not subject.node:
        return reader.as_node(UNKNOWN, "operation", label, "||", values)
    return reader.as_node(
        UNKNOWN, "operation", label, "in", (subject, reader.as_node(UNKNOWN, "list", label, "", values))
    )


def region_under(condition: Value) -> Region:
    if "TYPE_CHECKING" in (condition.variable, condition.text.rpartition(".")[2]):
        return "typing"
    return "script" if condition.text == "==" and any(part.text == "__name__" for part in condition.parts) else "branch"


def read_branch(reader: Reader, node: SgNode, shape: Shape, site: Site, later: Sequence[SgNode] = ()) -> Value:
    """`later` are the `elif` and `else` clauses after this one, where the grammar lists them side by side."""
    scope, setup, test, body = reader.scope, shape.items(node), shape.left(node), shape.body(node)
    reader.read(setup)
    condition = reader.read(test)
    scope.complexity += 1
    line, end_line = lines(node)
    alternatives = node.field_children("alternative")
    starts = tuple(lines(alternative)[0] for alternative in alternatives)
    reader.found.blocks.append(
        Block("branch", line, end_line, scope.function, condition, is_empty(reader, body), starts)
    )
    with assuming(reader, line, condition, holds=True) as taken:
        if body and (error := tested_error(reader, test)):
            read_handler(reader, body, Catch((), line, line, line, variable=error), "return")
        else:
            with scope.region(region_under(condition)):
                reader.read(body, STATEMENT)
    with assuming(reader, line, condition, holds=False) as otherwise:
        read_alternatives(reader, alternatives or later)
    if condition.node:
        nest_causes(scope.flow, taken, otherwise, condition.node, holds=True)
        nest_causes(scope.flow, otherwise, taken, condition.node, holds=False)
    scope.flow.join(line, [taken, otherwise])
    for arm in (taken, otherwise) if condition.node and not (taken.ends or otherwise.ends) else ():
        if arm.stop:
            assume(scope.flow, line, condition.node, holds=arm is otherwise, stop=arm.stop)
    return UNKNOWN


def read_alternatives(reader: Reader, alternatives: Sequence[SgNode]) -> None:
    for position, alternative in enumerate(alternatives):
        shape = reader.shape(alternative)
        later = alternatives[position + 1 :]
        if shape.role == "branch" and 0 < len(later) < NESTED_ALTERNATIVES:
            read_branch(reader, alternative, shape, STATEMENT, later)
            return
        if shape.role in ("branch", "region"):
            reader.read(alternative)
        else:
            with reader.scope.region("branch"):
                reader.read(alternative, STATEMENT)


def read_loop(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    scope, left, right, body = reader.scope, shape.left(node), shape.right(node), shape.body(node)
    reader.read(shape.items(node) or node.field("initializer"))
    subject = None if is_empty(reader, right) and not left else reader.read(right)
    scope.complexity += 1
    line, end_line = lines(node)
    reader.found.blocks.append(
        Block("loop", line, end_line, scope.function, subject and remembered(subject, 8), is_empty(reader, body))
    )
    if left and subject:
        item = loop_item(reader, node, shape, left, subject)
        assign(reader, left, left, item, Declared(True, reader.type_name(shape.type(node))))
    with scope.flow.target(is_loop=True) as target, scope.flow.arm() as arm, scope.region("loop"):
        reader.read(body, STATEMENT)
    scope.flow.end_loop(line, target, arm)
    if left and subject and subject.node and not target.left_early:
        for name in (left, *children(left)):
            assume_of_items(scope.flow, line, subject.node, arm.changes.get(name.text(), 0))
    if left and subject and subject.node:
        after_cleaning(scope.flow, line, subject.node, arm, node.text()[:SHORT_LOOP_CHARS])
    with scope.flow.arm() as otherwise:
        reader.read(node.field("alternative"))
    is_left_by_break = otherwise.ends and bool(target.left_early)
    scope.flow.join(line, target.left_early if is_left_by_break else [Arm(), otherwise])
    return UNKNOWN


def loop_item(reader: Reader, node: SgNode, shape: Shape, left: SgNode, subject: Value) -> Value:
    """What the loop's variables get in each round. Go and PHP give a key and a value where there are two."""
    item, line = derived(f"{spelled(subject)}[]", subject), lines(node)[0]
    step = KEY if text_of(node.field("operator")) == "in" else shape.word or ANY
    if left.kind() in ("pair", "expression_list"):
        pair = [reader.as_member(item, line, subject, each) for each in (KEY, ANY)][: len(children(left))]
        return pair[0] if len(pair) == 1 else composed("list", "", pair)
    return reader.as_member(item, line, subject, step)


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
    flow, line = reader.scope.flow, lines(node)[0]
    clauses = [(clause, reader.shape(clause)) for clause in node.named_children()]
    with flow.arm() as tried, reader.scope.region("try"):
        if shape.items(node):
            read_with(reader, node, shape, site)
        else:
            reader.read(shape.body(node))
    arms = [tried]
    for clause, inner in clauses:
        if inner.role == "catch":
            with flow.arm() as caught:
                flow.join(line, [Arm(), Arm(tried.changes)])  # the error may come before or after each assignment
                read_catch(reader, clause, inner, line)
            arms.append(caught)
        elif inner.role == "region" and inner.word != "finally":
            with flow.arm() as succeeded:
                flow.join(line, [tried])
                reader.read(clause)
            arms[0] = succeeded
    flow.join(line, arms)
    reader.read_all(clause for clause, inner in clauses if inner.word == "finally")
    return UNKNOWN


def read_jump(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    kind = cast("Literal['assert', 'raise', 'return']", shape.role)
    subject, scope, (line, end_line) = shape.right(node), reader.scope, lines(node)
    value = reader.read(subject, RETURNED if kind == "return" else ANYWHERE) if subject else None
    if kind == "assert":
        reader.read_all(children(node)[1:])
        with assuming(reader, line, value or UNKNOWN, holds=True) as arm:
            pass
        scope.flow.join(line, [arm, Arm(ends=True)])
    elif kind == "return":
        scope.flow.leave(line, reader.graph.node_of(value) if value else named_results(reader, line))
    else:
        scope.flow.ended |= site.use == "statement"
    reader.found.statements.append(
        Statement(kind, line, end_line, value, scope.function, scope.within, bool(shape.left(node)))
    )
    return UNKNOWN if kind != "raise" or site.use == "statement" else Value("other", node=CONSTANT)


def named_results(reader: Reader, line: int) -> int:
    scope = reader.scope
    nodes = tuple(scope.flow.current(name) for name in scope.results)
    if len(nodes) < len(("value", "error")):
        return nodes[0] if nodes else 0
    keys = tuple(f"{RESULT_MARK}{position}" for position in range(len(nodes)))
    return reader.graph.add("map", line, scope.function, "", nodes, keys)


def read_yield(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    """A generator returns a list of all that it yields."""
    flow = reader.scope.flow
    items, ended = reader.read_all(children(node)), flow.ended
    flow.leave(lines(node)[0], reader.as_node(UNKNOWN, "list", node, "", items).node)
    flow.ended = ended
    return UNKNOWN


def read_break(reader: Reader, node: SgNode, shape: Shape, site: Site) -> Value:
    reader.scope.flow.jump(to_loop=shape.word == "continue")
    return UNKNOWN


ROLES: dict[str, Role] = {
    "block": read_block,
    "statement": read_statement,
    "region": read_region,
    "case": read_region,
    "break": read_break,
    "yield": read_yield,
    "switch": read_switch,
    "branch": read_branch,
    "loop": read_loop,
    "with": read_with,
    "try": read_try,
    "catch": read_block,
    **dict.fromkeys(("assert", "raise", "return"), read_jump),
}
