"""Judges what a condition proves of a value. A validator of the project is judged by its own conditions."""

import re
from collections.abc import Generator

from msgspec.structs import replace

from repojudge.analysis.flow.cases import (
    ABSENT,
    DEPTH,
    MAYBE,
    OPEN,
    SAFE,
    Case,
    Judged,
    about,
    best,
    path_within,
    worst,
)
from repojudge.analysis.flow.invocations import Invocation, callbacks
from repojudge.analysis.flow.model import Followed, Hop, Origins, Path, Query, is_partial
from repojudge.analysis.flow.operands import names_of
from repojudge.analysis.flow.predicates import contains, library_test, membership
from repojudge.analysis.solver import Question
from repojudge.analysis.symbols.arguments import position_of
from repojudge.analysis.symbols.units import Unit
from repojudge.analysis.syntax.causes import STATE_KINDS, states_of
from repojudge.analysis.syntax.graph import (
    ANY,
    EACH,
    FALSE,
    LOST,
    NEW,
    ORDERINGS,
    RECEIVER,
    RESULT_MARK,
    Exit,
    Node,
    is_outcome,
)

_EQUAL, _UNEQUAL = ("==", "===", "is"), ("!=", "!==", "is not", "<>")
_FOUND_IF = {(">", "-1"): True, (">=", "0"): True, ("<", "0"): False, ("<=", "-1"): False}
_NOT_EMPTY_IF = {(">", "0"): True, (">=", "1"): True, ("<", "1"): False, ("<=", "0"): False}


def vetted(query: Query, origins: Origins, condition: int, holds: bool) -> Followed:
    """Returns the origins that are left where the condition has this outcome."""
    case = Case(query, origins)
    levels = case.each(MAYBE) if condition == LOST else (yield from _judge(case, condition, holds))
    reason = f"{_tester(query)} tests it"
    kept = [(origin, level) for origin, level in zip(origins, levels, strict=True) if level < SAFE]
    hops = _tests_of(query, condition) if any(level for _, level in kept) else ()
    return tuple(
        replace(origin.then(*hops), doubt=reason) if level and not origin.doubt else origin for origin, level in kept
    )


def _tester(query: Query) -> str:
    function = query.unit.file.function_at(query.node.function)
    return f"`{function.label}`" if function and function.name else query.unit.file.path


def _tests_of(query: Query, condition: int) -> tuple[Hop, ...]:
    """Returns the steps that show a reader a doubtful test: its line, and the project's function that makes it."""
    unit = query.unit
    hops = [Hop(unit, unit.nodes[condition].line or query.node.line, "It is tested, but the test may not be enough.")]
    pending = [condition]
    for node in (unit.first(index) for index in pending):
        pending += node.inputs if node.kind == "operation" and len(pending) < DEPTH else ()
        for target in query.targets(node.same)[:1] if node.kind in ("call", "method") else ():
            function = target.definition.function
            hops.append(
                Hop(query.project.unit(target.definition.file), function.name_line, f"`{function.label}` tests it.")
            )
    return tuple(hops)


def _judge(case: Case, index: int, holds: bool) -> Judged:
    node = case.query.unit.first(index)
    if case.depth > DEPTH:
        return case.each(MAYBE)
    case = case._replace(depth=case.depth + 1)
    if node.kind == "operation":
        return (yield from _operator(case, node, holds))
    if node.kind == "member" and node.name == "length":
        return (yield from _judge(case, node.inputs[0], holds))
    if node.kind == "member" and _is_outcome_of_a_call(case.query.unit, node):
        return (yield from _judge(case._replace(result=node.name), node.inputs[0], holds))
    levels = yield from _causes(case, index, holds)
    if node.kind in ("call", "method"):
        levels = best([levels, (yield from _call(case, node.same if node.kind == "call" else index, holds))])
    elif node.kind == "member" and node.inputs[1:] and holds:
        levels = yield from membership(case, node.inputs[1], node.inputs[0])
    is_getter = node.kind == "method" and all(case.query.unit.first(each).kind == "literal" for each in node.inputs[1:])
    if holds or case.result or (node.kind in ("call", "method") and not is_getter):
        return levels
    return best([levels, (yield from about(case, [index], ABSENT))])


def _is_outcome_of_a_call(unit: Unit, member: Node) -> bool:
    is_of_a_call = unit.first(member.inputs[0]).kind in ("call", "method")
    return member.name.startswith(RESULT_MARK) or (is_outcome(member.name) and is_of_a_call)


def _causes(case: Case, index: int, holds: bool) -> Judged:
    """A flag or a list of errors tells which of the branches that change it were taken."""
    unit = case.query.unit
    states = states_of(unit.nodes, index)
    not_taken, taken = [case.each(OPEN)], []
    for cause in filter(None, map(unit.causes.get, states)):
        if cause.makes_true == holds:
            taken.append((yield from _judge(case, cause.condition, cause.holds)))
        else:
            not_taken.append((yield from _judge(case, cause.condition, not cause.holds)))
    values = [unit.nodes[each] for each in states if unit.nodes[each].kind not in STATE_KINDS]
    is_flag = all(each.kind == "literal" for each in values)
    was_so_before = any(each not in unit.causes and _is_literal_so(unit, each, holds) for each in states)
    return best([*not_taken, *([worst(taken)] if taken and is_flag and not was_so_before else [])])


def _is_literal_so(unit: Unit, state: int, holds: bool) -> bool:
    """Says whether the state assigns a literal that counts as true, or as false."""
    node = unit.nodes[state]
    value = unit.nodes[node.inputs[0]] if node.kind == "variable" else node
    return value is not node and value.kind == "literal" and (value.name not in FALSE) == holds


def _ordering(case: Case, name: str, operands: tuple[int, ...], holds: bool) -> Judged:
    """Judges a comparison with a literal, which stands on the right."""
    query = case.query
    subject, bound = (query.unit.first(each) for each in operands)
    callee = subject.name if subject.kind in ("call", "method") else ""
    if query.listed("positions", callee) and (is_found := _FOUND_IF.get((name, bound.name))) is not None:
        return (yield from _judge(case, operands[0], holds == is_found))
    is_size = query.listed("sizes", callee) or (subject.kind, subject.name) == ("member", "length")
    if is_size and (has_items := _NOT_EMPTY_IF.get((name, bound.name))) is not None:
        return (yield from _judge(case, operands[0], holds == has_items))
    if subject.kind == "member" and subject.name in (ANY, EACH) and not bound.name.isdigit():
        return (yield from about(case, operands[:1], MAYBE))  # a range of characters
    if holds and query.to.needs_text and not bound.number and query.listed("number_orderings", name):
        return (yield from about(case, operands[:1], SAFE))
    return (yield from _either_way(case, operands[0]))


def _operator(case: Case, node: Node, holds: bool) -> Judged:
    name, operands = node.name, node.inputs
    if name in ("!", "not"):
        return (yield from _judge(case, operands[0], not holds))
    if name in ("&&", "and", "||", "or"):
        judged = []
        for operand in operands:
            judged.append((yield from _judge(case, operand, holds)))
        return best(judged) if holds == (name in ("&&", "and")) else worst(judged)
    if name in ("found", "~"):
        return (yield from _judge(case, operands[0], True)) if holds else case.each(OPEN)
    if len(operands) != len(("left", "right")):
        return case.each(OPEN)
    if name in ("in", "not in"):
        return (yield from contains(case, operands[1], operands[0], holds == (name == "in")))
    if name in _EQUAL or name in _UNEQUAL:
        return (yield from _equality(case, operands, holds == (name in _EQUAL)))
    if name in ORDERINGS and case.query.unit.first(operands[1]).kind == "literal":
        return (yield from _ordering(case, name, operands, holds))
    if name in ("<=", "-") and holds == (name == "<=") and _is_set(case.query.unit.first(operands[0])):
        return (yield from membership(case, operands[0], operands[1]))
    judged = []
    for operand in operands:  # an ordering, or a difference of sets: which way it goes is not worked out
        first = case.query.unit.first(operand)
        judged.append(
            (yield from about(case, first.inputs[1:], MAYBE) if _is_set(first) else _either_way(case, operand))
        )
    return best(judged)


def _is_set(node: Node) -> bool:
    return node.kind == "call" and node.name in ("set", "frozenset")


def _either_way(case: Case, index: int) -> Judged:
    node = case.query.unit.first(index)
    if node.kind in ("call", "method") and case.query.listed("sizes", node.name) and node.inputs[-1:]:
        node = case.query.unit.first(index := node.inputs[-1])
    if node.kind not in ("call", "method", "operation"):
        return case.each(OPEN)
    return [min(level, MAYBE) for level in (yield from _judge(case, index, True))]


def _equality(case: Case, operands: tuple[int, ...], are_equal: bool) -> Judged:
    unit = case.query.unit
    left, right = sorted(operands, key=lambda operand: unit.first(operand).kind == "literal")
    subject, other = unit.first(left), unit.first(right)
    if subject.kind == "operation" and subject.name == "typeof":
        is_number = are_equal and other.name in ("number", "boolean", "undefined")
        return (yield from about(case, subject.inputs, SAFE if is_number else OPEN))
    if other.kind == "literal" and (not other.number or not other.name):
        if subject.kind in ("call", "method") and case.query.listed("positions", subject.name):
            is_found = are_equal if other.name == "0" else not are_equal
            return (yield from _judge(case, left, is_found))
        if (
            subject.kind in ("call", "method", "operation")
            or subject.name.startswith(RESULT_MARK)
            or other.name in FALSE
        ):
            return (yield from _judge(case, left, are_equal != (other.name in FALSE)))
    if not are_equal:
        return case.each(OPEN)
    judged = []
    for one, another in ((left, right), (right, left)):
        levels = yield from about(case, [one], SAFE)
        is_fixed = not any(levels) or (yield from _is_fixed(case.query, another))
        judged.append(levels if is_fixed else [min(level, MAYBE) for level in levels])
    return best(judged)


def _is_fixed(query: Query, index: int) -> Generator[Question, Origins, bool]:
    """Says whether the value is a constant, or an item of a collection that the sender does not choose."""
    node = query.unit.first(index)
    node = query.unit.first(node.inputs[0]) if node.kind == "variable" else node
    if node.kind == "member" and node.name in (ANY, EACH):
        return all(each.sort != "request" for each in (yield query.about(index, ())))
    is_constant = node.kind in ("literal", "name") or (node.kind == "member" and node.name[:1].isupper())
    return is_constant and not (yield query.about(index, ()))


def _call(case: Case, index: int, holds: bool) -> Judged:
    query = case.query
    index = query.unit.assigned[index]
    while query.unit.nodes[index].kind not in ("call", "method"):
        index = query.unit.nodes[index].inputs[0]
    call = query.unit.nodes[index]
    targets = [each for each in query.targets(index) if each.definition.function.statements]
    if query.moved(index).is_declared_safe((call.name, *(each.definition.function.label for each in targets))):
        return (yield from about(case, call.inputs[1:], SAFE))
    if not targets or not all(each.sure for each in targets):
        return (yield from _known_call(case, call, names_of(query.moved(index)), holds))
    judged = []
    for target in targets:
        judged.append((yield from _validator(case, Invocation(query.moved(index), call, target), holds)))
    return worst(judged)


def _known_call(case: Case, call: Node, names: list[str], holds: bool) -> Judged:
    query, operands = case.query, call.inputs[call.kind == "call" :]
    if not query.to.needs_text and not query.listed("membership_tests", *names):
        return case.each(OPEN)
    if query.listed("numbers", *names) and case.result:  # a conversion that reported no error
        return (yield from about(case, operands, OPEN if holds else SAFE))
    if operands and any(
        query.listed(table, *names) for table in ("absence_tests", "presence_tests", "sizes", "key_takers")
    ):
        return (yield from _judge(case, operands[-1], holds != query.listed("absence_tests", *names)))
    if query.listed("selectors", *names) and not holds:  # no item satisfies the function
        for run in callbacks(query, call, call.name):
            return (yield from about(case, run.call.inputs[1:2], (yield from lets_through(run, 0, (), False))))
    if query.listed("equality_tests", *names) and operands[1:]:
        return (yield from _equality(case, operands[-2:], holds))
    if query.listed("quantifiers", *names):
        return (yield from _quantifier(case, call, holds))
    return (yield from library_test(case, call, names, holds))


def _quantifier(case: Case, call: Node, holds: bool) -> Judged:
    """`all`, `every` and their opposites."""
    if holds != call.name.lower().endswith(("all", "every", "allmatch")):
        return case.each(OPEN)
    if call.kind == "call" and (items := case.query.unit.first(call.inputs[-1])).kind == "list" and items.inputs:
        return (yield from _judge(case, items.inputs[0], holds))
    level = MAYBE
    for run in callbacks(case.query, call, call.name):
        level = yield from lets_through(run, 0, (), holds)
    return (yield from about(case, call.inputs[:1], level))


def _validator(case: Case, invocation: Invocation, holds: bool) -> Judged:
    call, judged = invocation.call, [case.each(OPEN)]
    for argument, node in enumerate(call.inputs, RECEIVER):
        position = position_of(call, invocation.target, argument)
        if position is None or (argument == RECEIVER and call.kind == "call"):
            continue
        if any(covered := (yield from about(case, [node], SAFE))):
            level = yield from lets_through(invocation, position, path_within(case, node), holds, case.result)
            judged.append([min(level, each) for each in covered])
    return best(judged)


def lets_through(
    run: Invocation, position: int, path: Path, holds: bool, result: str = ""
) -> Generator[Question, Origins, int]:
    """Returns how much a function's result proves of a part of one of its parameters."""
    unit, index = run.unit, run.target.definition.index
    first = unit.parameter_node(index, position)
    exits = unit.exits(index)
    levels = []
    for leaving in exits if first else ():
        value = _result(unit, leaving, result)
        truth = _truth(run.query, unit, value, is_last=leaving is exits[-1])
        if truth in (None, holds):
            state = run.query.moved(leaving.parameters.get(position, first or 0), path, unit)
            if is_partial(origins := (yield run.query.world.follow, state)):
                return MAYBE
            left = tuple(each for each in origins if each.node == first)
            if truth is None and left:
                left = yield _vetted_result, state, value, holds
                left = tuple(each for each in left if each.node == first)
            levels.append([min((MAYBE if each.doubt else OPEN for each in left), default=SAFE)])
    return worst(levels)[0] if levels and min(levels)[0] else OPEN


def _vetted_result(state: Query, value: int, holds: bool) -> Followed:
    """A question of its own, so that validators which call each other come to an end."""
    return (yield from vetted(state, (yield state.world.follow, state), value, holds))


def _result(unit: Unit, leaving: Exit, result: str) -> int:
    node = unit.nodes[leaving.value]
    if result and node.kind == "map" and result not in node.keys and all(map(str.isidentifier, node.keys)):
        return 0
    if result.isdigit() and node.kind == "list" and node.inputs[int(result) :]:
        return node.inputs[int(result)]
    return node.inputs[node.keys.index(result)] if result and result in node.keys else leaving.value


def _truth(query: Query, unit: Unit, value: int, is_last: bool) -> bool | None:
    """Says whether a returned value counts as true, if that is certain."""
    if not value:
        return False
    node, variable = unit.first(value), unit.nodes[unit.assigned[value]]
    if node.kind == "literal":
        return node.name not in FALSE
    is_error = unit.grammar.error_name and (
        (not is_last and variable.kind == "variable" and unit.grammar.error_name.fullmatch(variable.name))
        or (node.kind != "variable" and re.match(r"Err|Errorf|New", node.name.rpartition(".")[2]))
    )
    is_object = (node.kind == "map" and bool(node.name)) or (node.kind == "call" and bool(node.number & NEW))
    return True if is_error or is_object else None
