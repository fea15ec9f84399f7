"""What a condition proves of each origin of the value that it tests."""

from collections.abc import Generator, Iterable, Iterator
from typing import NamedTuple

from repojudge.analysis.flow.model import Origin, Origins, Path, Query, is_partial
from repojudge.analysis.solver import Question
from repojudge.analysis.syntax.graph import ANY, EACH, KEY, Node

OPEN, MAYBE, SAFE, ABSENT = 0, 1, 2, 3
"""How much a condition proves: nothing; something; that the value is harmless; that there is no value."""
DEPTH = 24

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


def about(case: Case, operands: Iterable[int], level: int, through_doubt: bool = False) -> Judged:
    """Gives the level to each origin that these operands hold."""
    levels = case.each(OPEN)
    for operand in (each for each in operands if level and mentions(case, each)):
        node = case.query.unit.first(operand)
        is_each = node.kind == "member" and node.name in (ANY, EACH) and not node.inputs[1:]
        is_cut = any(case.query.listed("cutters", each.name) for each in _steps_to(case, operand) if each.name)
        holds = yield case.query.about(operand, path_within(case, operand))
        levels = best([levels, case.each(MAYBE)]) if is_partial(holds) else levels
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
    if held.path[-1:] and held.path[-1].name == EACH and asked[: len(tested)] == [*tested[:-1], KEY]:
        return True  # to go through a map is to go through its keys
    return asked[: len(tested)] == tested or (is_each and tested[:-1] == asked)


def mentions(case: Case, operand: int) -> bool:
    """Says whether the operand is made from the tested value, in a few steps."""
    unit = case.query.unit
    subject, pending = unit.nodes[case.query.at_node].same, [operand]
    for index in pending:
        if unit.nodes[index].same == subject:
            return True
        pending += unit.first(index).inputs if len(pending) < DEPTH else ()
    return False


def _steps_to(case: Case, operand: int) -> Iterator[Node]:
    """Yields the calls that stand between the operand and the tested value."""
    unit = case.query.unit
    for _ in range(DEPTH):
        node = unit.first(operand)
        if node is unit.first(case.query.at_node) or node.kind not in ("call", "method", "member"):
            return
        if node.kind != "member":
            yield node
        operand = node.inputs[min(node.kind == "call", len(node.inputs) - 1)]


def path_within(case: Case, operand: int) -> Path:
    """An operand is the tested value itself, or the object that holds it."""
    nodes = case.query.unit.nodes
    is_holder = nodes[operand].same == nodes[case.query.at_node].same
    return case.query.path if is_holder else ()


def best(judged: list[Levels]) -> Levels:
    return [max(levels) for levels in zip(*judged, strict=True)]


def worst(judged: list[Levels]) -> Levels:
    """Only one of several conditions is known. That one of them is a real test still leaves a doubt."""
    return [
        min(levels) or (MAYBE if MAYBE in levels or SAFE in levels else OPEN) for levels in zip(*judged, strict=True)
    ]
