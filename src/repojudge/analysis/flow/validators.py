"""Judges what a condition proves of a value. A validator of the project is judged by its own conditions."""

import re
from collections.abc import Generator, Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from repojudge.analysis.flow.invocations import Invocation, callbacks
from repojudge.analysis.flow.lookups import definitions
from repojudge.analysis.flow.model import Followed, Hop, Origin, Origins, Path, Query, is_partial
from repojudge.analysis.flow.patterns import admits_only_words, literals_of
from repojudge.analysis.solver import Question
from repojudge.analysis.symbols.arguments import position_of
from repojudge.analysis.symbols.model import External
from repojudge.analysis.symbols.units import Unit
from repojudge.analysis.syntax.graph import ANY, EACH, LOST, NEW, RECEIVER, RESULT_MARK, Exit, Node

OPEN, MAYBE, SAFE, ABSENT = 0, 1, 2, 3
"""How much a condition proves: nothing; something; that the value is harmless; that there is no value."""
_DEPTH = 24
_FALSE = frozenset({"null", "undefined", "false", "0", ""})
_EQUAL, _UNEQUAL = ("==", "===", "is"), ("!=", "!==", "is not", "<>")
_WORD = re.compile(r"[\w-]+")

Levels = list[int]
"""One for each origin that is being judged."""
Judged = Generator[Question, Origins, Levels]


class Case(NamedTuple):
    query: Query
    """The question about the value that is tested."""
    origins: Origins
    depth: int = 0
    result: str = ""
    """Which of a call's several results the condition is on."""

    def each(self, level: int) -> Levels:
        return [level] * len(self.origins)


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
        pending += node.inputs if node.kind == "operation" and len(pending) < _DEPTH else ()
        for target in query.targets(node.same)[:1] if node.kind in ("call", "method") else ():
            function = target.definition.function
            hops.append(
                Hop(query.project.unit(target.definition.file), function.name_line, f"`{function.label}` tests it.")
            )
    return tuple(hops)


def _judge(case: Case, index: int, holds: bool) -> Judged:
    node = case.query.unit.first(index)
    if case.depth > _DEPTH:
        return case.each(MAYBE)
    case = case._replace(depth=case.depth + 1)
    if node.kind == "operation":
        return (yield from _operator(case, node, holds))
    if node.kind == "member" and (node.name.startswith(RESULT_MARK) or node.name == "success"):
        return (yield from _judge(case._replace(result=node.name), node.inputs[0], holds))
    levels = case.each(OPEN)
    if node.kind in ("call", "method"):
        levels = yield from _call(case, node.same if node.kind == "call" else index, holds)
    elif node.kind == "member" and node.inputs[1:] and holds:
        levels = yield from _membership(case, node.inputs[1], node.inputs[0])
    is_getter = node.kind == "method" and all(case.query.unit.first(each).kind == "literal" for each in node.inputs[1:])
    if holds or case.result or (node.kind in ("call", "method") and not is_getter):
        return levels
    return _best([levels, (yield from _about(case, [index], ABSENT))])


def _operator(case: Case, node: Node, holds: bool) -> Judged:
    name, operands = node.name, node.inputs
    if name in ("!", "not"):
        return (yield from _judge(case, operands[0], not holds))
    if name in ("&&", "and", "||", "or"):
        judged = []
        for operand in operands:
            judged.append((yield from _judge(case, operand, holds)))
        return _best(judged) if holds == (name in ("&&", "and")) else _worst(judged)
    if name == "found":
        return (yield from _judge(case, operands[0], True)) if holds else case.each(OPEN)
    if len(operands) != len(("left", "right")):
        return case.each(OPEN)
    if name in ("in", "not in"):
        return (yield from _contains(case, operands[1], operands[0], holds == (name == "in")))
    if name in _EQUAL or name in _UNEQUAL:
        return (yield from _equality(case, operands, holds == (name in _EQUAL)))
    judged = []
    for operand in operands:  # an ordering, or a difference of sets: which way it goes is not worked out
        first = case.query.unit.first(operand)
        is_set = first.kind == "call" and first.name in ("set", "frozenset")
        judged.append((yield from _about(case, first.inputs[1:], MAYBE) if is_set else _either_way(case, operand)))
    return _best(judged)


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
        return (yield from _about(case, subject.inputs, SAFE if is_number else OPEN))
    if other.kind == "literal" and (not other.number or not other.name):
        if subject.kind in ("call", "method") and case.query.listed("positions", subject.name):
            is_found = are_equal if other.name == "0" else not are_equal
            return (yield from _judge(case, left, is_found))
        if (
            subject.kind in ("call", "method", "operation")
            or subject.name.startswith(RESULT_MARK)
            or other.name in _FALSE
        ):
            return (yield from _judge(case, left, are_equal != (other.name in _FALSE)))
    if not are_equal:
        return case.each(OPEN)
    judged = []
    for one, another in ((left, right), (right, left)):
        levels = yield from _about(case, [one], SAFE)
        is_fixed = not any(levels) or (yield from _is_fixed(case.query, another))
        judged.append(levels if is_fixed else [min(level, MAYBE) for level in levels])
    return _best(judged)


def _contains(case: Case, holder: int, item: int, holds: bool) -> Judged:
    if holds:
        return (yield from _membership(case, item, holder))
    wanted = case.query.unit.first(item)
    is_key = wanted.kind == "literal" and _WORD.fullmatch(wanted.name)
    return (yield from _about(case, [holder], OPEN if is_key else MAYBE))


def _membership(case: Case, item: int, holder: int) -> Judged:
    """A value is safe if it is one of a collection that the sender does not choose."""
    levels = yield from _about(case, [item], SAFE)
    is_table = not any(levels) or case.query.unit.first(holder).kind in ("list", "map", "literal")
    if not is_table and any(each.sort == "request" and not each.doubt for each in (yield case.query.about(holder, ()))):
        return [min(level, MAYBE) for level in levels]
    return levels


def _is_fixed(query: Query, index: int) -> Generator[Question, Origins, bool]:
    node = query.unit.first(index)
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
        return (yield from _about(case, call.inputs[1:], SAFE))
    if not targets or not all(each.sure for each in targets):
        callees = definitions.callees(query.project, query.spot(index))
        names = [call.name, *(each.name for each in callees if isinstance(each, External))]
        return (yield from _library_test(case, call, names, holds))
    judged = []
    for target in targets:
        judged.append((yield from _validator(case, Invocation(query.moved(index), call, target), holds)))
    return _worst(judged)


def _library_test(case: Case, call: Node, names: list[str], holds: bool) -> Judged:
    query, operands = case.query, call.inputs[call.kind == "call" :]
    if not query.to.needs_text and not query.listed("membership_tests", *names):
        return case.each(OPEN)
    if query.listed("numbers", *names) and case.result:  # a conversion that reported no error
        return (yield from _about(case, operands, OPEN if holds else SAFE))
    if query.listed("absence_tests", *names) or query.listed("presence_tests", *names):
        return (yield from _judge(case, operands[-1], holds != query.listed("absence_tests", *names)))
    holds = holds != query.listed("non_number_tests", *names)
    is_strict = query.listed("non_number_tests", *names) or any(
        query.listed("strict_filters", query.unit.first(each).name) for each in operands[1:]
    )
    if is_strict or query.listed("word_tests", *names) or query.listed(f"{query.to.kind}_tests", *names):
        return (yield from _about(case, operands, SAFE if holds else OPEN))
    if query.listed("signature_tests", *names):
        return case.each(MAYBE if any(_mentions(case, each) for each in operands) else OPEN)
    if query.listed("equality_tests", *names) and operands[1:]:
        return (yield from _equality(case, operands[-2:], holds))
    if query.listed("item_first_tests", *names) and operands[1:]:
        return (yield from _contains(case, call.inputs[2], call.inputs[1], holds))
    if query.listed("membership_tests", *names) and operands[1:]:
        return (yield from _contains(case, operands[-2], operands[-1], holds))
    if query.listed("pattern_tests", *names):
        return (yield from _pattern_test(case, call, holds))
    if query.listed("quantifiers", *names):
        return (yield from _quantifier(case, call, holds))
    if query.listed("prefix_tests", *names) and holds and query.to.kind == "path":
        is_resolved = any(query.listed("path_resolvers", query.unit.first(each).name) for each in operands)
        return (yield from _about(case, operands, SAFE if is_resolved else MAYBE, through_doubt=True))
    leaves_rest_free = query.listed("affix_tests", *names) and query.to.kind in ("sql", "shell", "code", "loader")
    is_check = query.listed("checks", *names) and not query.listed("schema_tests", *names) and not leaves_rest_free
    return (yield from _about(case, operands, MAYBE if is_check else OPEN))


def _pattern_test(case: Case, call: Node, holds: bool) -> Judged:
    unit, operands = case.query.unit, call.inputs[call.kind == "call" :]
    if (matcher := unit.first(operands[0])).name.endswith(".matcher"):
        operands = matcher.inputs
    patterns = [text for operand in operands for text in literals_of(case.query, operand)]
    is_strict = holds and bool(patterns) and admits_only_words(case.query, call.name, patterns[0])
    return (yield from _about(case, operands, SAFE if is_strict else MAYBE))


def _quantifier(case: Case, call: Node, holds: bool) -> Judged:
    """`all`, `every` and their opposites."""
    if holds != call.name.lower().endswith(("all", "every", "allmatch")):
        return case.each(OPEN)
    if call.kind == "call" and (items := case.query.unit.first(call.inputs[-1])).kind == "list" and items.inputs:
        return (yield from _judge(case, items.inputs[0], holds))
    level = MAYBE
    for run in callbacks(case.query, call, call.name):
        level = yield from lets_through(run, 0, (), holds)
    return (yield from _about(case, call.inputs[:1], level))


def _validator(case: Case, invocation: Invocation, holds: bool) -> Judged:
    call, judged = invocation.call, [case.each(OPEN)]
    for argument, node in enumerate(call.inputs, RECEIVER):
        position = position_of(call, invocation.target, argument)
        if position is None or (argument == RECEIVER and call.kind == "call"):
            continue
        if any(covered := (yield from _about(case, [node], SAFE))):
            level = yield from lets_through(invocation, position, _path_within(case, node), holds, case.result)
            judged.append([min(level, each) for each in covered])
    return _best(judged)


def _mentions(case: Case, operand: int) -> bool:
    """Says whether the operand is made from the tested value, in a few steps."""
    unit = case.query.unit
    subject, pending = unit.nodes[case.query.at_node].same, [operand]
    for index in pending:
        if unit.nodes[index].same == subject:
            return True
        pending += unit.first(index).inputs if len(pending) < _DEPTH else ()
    return False


def _steps_to(case: Case, operand: int) -> Iterator[Node]:
    """Yields the calls that stand between the operand and the tested value."""
    unit = case.query.unit
    for _ in range(_DEPTH):
        node = unit.first(operand)
        if node is unit.first(case.query.at_node) or node.kind not in ("call", "method", "member"):
            return
        if node.kind != "member":
            yield node
        operand = node.inputs[min(node.kind == "call", len(node.inputs) - 1)]


def _path_within(case: Case, operand: int) -> Path:
    """An operand is the tested value itself, or the object that holds it."""
    nodes = case.query.unit.nodes
    is_holder = nodes[operand].same == nodes[case.query.at_node].same
    return case.query.path if is_holder else ()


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
    return _worst(levels)[0] if levels and min(levels)[0] else OPEN


def _vetted_result(state: Query, value: int, holds: bool) -> Followed:
    """A question of its own, so that validators which call each other come to an end."""
    return (yield from vetted(state, (yield state.world.follow, state), value, holds))


def _result(unit: Unit, leaving: Exit, result: str) -> int:
    node = unit.nodes[leaving.value]
    return node.inputs[node.keys.index(result)] if result and result in node.keys else leaving.value


def _truth(query: Query, unit: Unit, value: int, is_last: bool) -> bool | None:
    """Says whether a returned value counts as true, if that is certain."""
    if not value:
        return False
    node, variable = unit.first(value), unit.nodes[unit.assigned[value]]
    if node.kind == "literal":
        return node.name not in _FALSE
    is_error = unit.grammar.error_name and (
        (not is_last and variable.kind == "variable" and unit.grammar.error_name.fullmatch(variable.name))
        or (node.kind != "variable" and re.match(r"Err|Errorf|New", node.name.rpartition(".")[2]))
    )
    is_object = (node.kind == "map" and bool(node.name)) or (node.kind == "call" and bool(node.number & NEW))
    return True if is_error or is_object else None


def _about(case: Case, operands: Iterable[int], level: int, through_doubt: bool = False) -> Judged:
    """Gives the level to each origin that these operands hold."""
    levels = case.each(OPEN)
    for operand in (each for each in operands if level and _mentions(case, each)):
        node = case.query.unit.first(operand)
        is_each = node.kind == "member" and node.name in (ANY, EACH) and not node.inputs[1:]
        is_cut = any(case.query.listed("cutters", each.name) for each in _steps_to(case, operand) if each.name)
        holds = yield case.query.about(operand, _path_within(case, operand))
        levels = _best([levels, case.each(MAYBE)]) if is_partial(holds) else levels
        for held in holds:
            for position, origin in enumerate(case.origins):
                if _covers(held, origin, is_each):
                    is_changed = is_cut or (held.doubt and not origin.doubt and not through_doubt)
                    given = (OPEN if level == ABSENT else MAYBE) if is_changed else level
                    levels[position] = max(levels[position], given)
    return levels


def _covers(held: Origin, origin: Origin, is_each: bool) -> bool:
    """Says whether a test of one origin is a test of the other. `is_each` if every item is tested in turn."""
    if (held.unit, held.node) != (origin.unit, origin.node):
        return False
    tested, asked = ([ANY if step.name == EACH else step.name for step in each.path] for each in (held, origin))
    return asked[: len(tested)] == tested or (is_each and tested[:-1] == asked)


def _best(judged: list[Levels]) -> Levels:
    return [max(levels) for levels in zip(*judged, strict=True)]


def _worst(judged: list[Levels]) -> Levels:
    """Only one of several conditions is known. That one of them is a real test still leaves a doubt."""
    return [
        min(levels) or (MAYBE if MAYBE in levels or SAFE in levels else OPEN) for levels in zip(*judged, strict=True)
    ]
