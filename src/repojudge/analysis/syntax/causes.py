"""Ties a flag, or a list of errors, to the condition under which it was set. To test it is then to test that."""

import re
from collections.abc import Sequence

from repojudge.analysis.syntax.graph import DISCARDED, FALSE, GATHERERS, NEW, RECEIVER, Cause, Node
from repojudge.analysis.syntax.variables import Arm, Variables

STATE_KINDS = ("either", "variable", "after", "store", "checked")
"""The kinds of node that show an earlier state of a variable, and are no value of their own."""
_LOOK_BACK = 40
_MAKES_AN_ERROR = re.compile(r"append|New|Errorf|Join|\w*Error")
_MAY_STOP = re.compile(
    r"fail|abort|raise|throw|reject|err|die|exit|bad|invalid|deny|halt|stop|forbid|not_?found|bail|panic|fatal|redirect",
    re.IGNORECASE,
)


def note_causes(variables: Variables, arm: Arm, condition: int, holds: bool) -> None:
    """Records why the arm left each variable certainly true or certainly false."""
    nodes = variables.builder.nodes
    for index in arm.changes.values():
        if (outcome := _truth_after(nodes, nodes[index])) is not None:
            variables.builder.graph.causes.setdefault(index, Cause(condition, holds, outcome))


def nest_causes(variables: Variables, arm: Arm, other: Arm, condition: int, holds: bool) -> None:
    """What a branch inside the arm has changed also depends on the arm, unless the other arm changes it as well."""
    builder = variables.builder
    causes = builder.graph.causes
    for name, last in arm.changes.items() if causes and not other.ends else ():
        if builder.nodes[last].kind != "either" or other.changes.get(name) in causes:
            continue
        for change in (each for each in states_of(builder.nodes, last) if each > condition and each in causes):
            inner = causes[change]
            tests = _as_held(variables, condition, holds), _as_held(variables, inner.condition, inner.holds)
            both = builder.add("operation", 0, variables.function, "&&", tests)
            causes[change] = Cause(both, True, inner.makes_true)


def _as_held(variables: Variables, condition: int, holds: bool) -> int:
    return condition if holds else variables.builder.add("operation", 0, variables.function, "!", (condition,))


def _truth_after(nodes: list[Node], change: Node) -> bool | None:
    if change.kind == "store":
        return True if not change.number and len(change.keys) == 1 else None
    if change.kind == "after":
        is_added_to = change.number == RECEIVER and not change.keys and _last_name(nodes[change.inputs[1]]) in GATHERERS
        return True if is_added_to else None
    if change.kind != "variable":
        return None
    value = nodes[change.inputs[0]]
    if value.kind == "literal":
        return value.name not in FALSE
    is_error = value.kind in ("call", "method") and (value.number & NEW or _MAKES_AN_ERROR.fullmatch(_last_name(value)))
    return True if is_error or value.kind == "text" else None


def _last_name(call: Node) -> str:
    return call.name.rpartition(".")[2]


def states_of(nodes: Sequence[Node], index: int) -> list[int]:
    """Returns a variable's node, and the earlier states that it may still show."""
    found = [index]
    for each in found:
        node = nodes[each]
        earlier = node.inputs[: _LOOK_BACK if node.kind == "either" else 1]
        if node.kind in STATE_KINDS and len(found) < _LOOK_BACK:
            found += [state for state in earlier if state not in found]
    return found


def possible_stop(variables: Variables, first_node: int) -> int:
    """Returns the last call since that node if it is named like a function that never returns, or else 0."""
    nodes = variables.builder.nodes
    for index in range(len(nodes) - 1, max(first_node, len(nodes) - _LOOK_BACK) - 1, -1):
        if (node := nodes[index]).kind in ("call", "method"):
            return index if node.number & DISCARDED and _MAY_STOP.search(_last_name(node)) else 0
    return 0
