"""What conditions, calls and stores do to the variables that they mention."""

import re
from collections.abc import Iterator

from repojudge.analysis.syntax.causes import states_of
from repojudge.analysis.syntax.facts import MODULE
from repojudge.analysis.syntax.graph import (
    ANY,
    CHAINED,
    EACH,
    GATHERERS,
    LOST,
    ORDERINGS,
    RECEIVER,
    SIFTED,
    Graph,
    Node,
    is_outcome,
)
from repojudge.analysis.syntax.variables import Arm, Variables

_TESTS = frozenset(
    {
        *("==", "!=", "===", "!==", "is", "is not", "in", "not in", "typeof", "found"),
        *("!", "not", "~", "&&", "and", "||", "or"),
    }
)
_NODES_OF_A_CONDITION = 40
_REMOVAL = re.compile(r"(?:del |delete |unset\()(\$?\w+)\[[$a-z]")
_BY_REFERENCE = re.compile(r"foreach[^{\n]*&(\$\w+)")


def store(variables: Variables, line: int, holder: int, key: str, value: int, computed: int = 0) -> None:
    """Puts a value in the object of the node `holder`, if that was read from a variable."""
    builder = variables.builder
    if (location := builder.locations.get(holder)) and (old := variables.holding(location)):
        path = (*(step for step in location.path if step != CHAINED), key)
        inputs = (old, value, computed) if computed else (old, value)
        variables.change(location.variable, builder.add("store", line, variables.function, "", inputs, path))


def forget_target(variables: Variables, line: int, address: int) -> None:
    """Once an address is in a list, whatever is given the list may write there."""
    builder = variables.builder
    location = builder.locations.get(address) if builder.nodes[address].kind == "address" else None
    if location and (old := variables.holding(location)):
        keys = location.path or (ANY,)
        variables.change(location.variable, builder.add("store", line, variables.function, "", (old, LOST), keys))


def pass_to(variables: Variables, call: int) -> None:
    """Notes that a call may change or test its receiver and its arguments."""
    builder = variables.builder
    node = builder.nodes[call]
    gathers = node.kind == "method" and node.name.rpartition(".")[2] in GATHERERS
    first = RECEIVER if node.kind == "method" else 0
    for position, given in enumerate(node.inputs[first + 1 :], first):
        location = builder.locations.get(given)
        if not location or not (old := variables.holding(location)):
            continue
        changes_it = gathers and position == RECEIVER
        root = builder.nodes[location.root]
        if changes_it or root.kind not in ("name", "class", "function", "module") or location.path:
            after = builder.add("after", node.line, variables.function, "", (old, call), location.path, position)
            variables.change(location.variable, after, shared=changes_it or root.function != MODULE)
    if node.kind == "method":
        builder.locate(call, node.inputs[0], _key_asked_for(builder.nodes, node) or CHAINED)


def _key_asked_for(nodes: list[Node], call: Node) -> str:
    """`a` for `x.get("a")`."""
    is_getter = call.name.rpartition(".")[2].lower() == "get" and len(call.inputs) > 1
    if not is_getter:
        return ""
    key = nodes[nodes[call.inputs[1]].same]
    return key.name if key.kind == "literal" else ANY


def assume(variables: Variables, line: int, condition: int, holds: bool, stop: int = 0) -> None:
    """Marks each variable that the condition examines. With `stop`, it holds only if that call never returns."""
    for subject in dict.fromkeys(_examined(variables.builder.graph, condition)):
        _mark(variables, line, subject, (condition, stop) if stop else (condition,), holds)


def _mark(variables: Variables, line: int, subject: int, test: tuple[int, ...], holds: bool) -> None:
    builder = variables.builder
    location = builder.locations.get(subject)
    if not location or CHAINED in location.path or not (old := variables.holding(location)):
        return
    if location.path and builder.nodes[subject].kind == "address":
        return  # the call may have written there since
    if location.path:
        checked = builder.add("checked", line, variables.function, "", (subject, *test), number=int(holds))
        node = builder.add("store", line, variables.function, "", (old, checked), location.path, number=1)
    else:
        node = builder.add("checked", line, variables.function, "", (old, *test), number=int(holds))
    variables.set(location.variable, node)


def _examined(graph: Graph, condition: int) -> Iterator[int]:
    """The values whose content or presence the condition depends on."""
    nodes, pending = graph.nodes, [condition]
    for index in pending:
        node = nodes[nodes[index].same]
        if graph.causes and node.kind != "parameter" and len(pending) <= _NODES_OF_A_CONDITION:
            pending += [graph.causes[each].condition for each in states_of(nodes, index) if each in graph.causes]
        if node.kind in ("literal", "constant", "function", "class", "lost"):
            continue
        yield index
        if len(pending) > _NODES_OF_A_CONDITION:
            continue
        if node.kind in ("call", "method", "either", "text", "list") or (
            node.kind == "operation" and node.name in _TESTS
        ):
            pending += node.inputs[node.kind == "call" :]
        elif node.kind == "operation" and node.name in ORDERINGS:
            pending += node.inputs
        elif node.kind == "operation":
            pending += [each for each in node.inputs if nodes[nodes[each].same].kind in ("call", "method", "operation")]
        elif node.kind == "member":
            tells_of_holder = node.name in (ANY, EACH, "length") or is_outcome(node.name)
            pending += node.inputs[not tells_of_holder :]


def assume_of_items(variables: Variables, line: int, collection: int, item: int) -> None:
    """A loop that leaves its function unless each item passes a test has tested the collection."""
    nodes = variables.builder.nodes
    tests = []
    while (state := nodes[item]).kind in ("checked", "after"):
        tests += [state] if state.kind == "checked" and not state.inputs[2:] else []
        item = state.inputs[0]
    written = nodes[collection]
    for test in tests:
        for subject in written.inputs if written.kind == "list" else (collection,):
            location = variables.builder.locations.get(subject)
            if location and (subject != collection or not location.path):
                _mark(variables, line, subject, test.inputs[1:], bool(test.number))


def after_cleaning(variables: Variables, line: int, collection: int, body: Arm, loop: str) -> None:
    """A loop that removes items may have cleaned their collection, and so may one that replaces each."""
    builder = variables.builder
    for name in dict.fromkeys(_REMOVAL.findall(loop)):
        if old := variables.current(name):
            variables.set(name, builder.add("checked", line, variables.function, SIFTED, (old, LOST)))
    visited = builder.locations.get(collection)
    if visited and not visited.path and (item := _new_item(builder.nodes, body, visited.variable, loop)):
        old = builder.add("checked", line, variables.function, "", (collection, LOST))
        variables.set(visited.variable, builder.add("store", line, variables.function, "", (old, item), (ANY,)))


def _new_item(nodes: list[Node], body: Arm, collection: str, loop: str) -> int:
    """Returns what each round puts in the place of its item, or 0."""
    if reference := _BY_REFERENCE.match(loop):
        return body.changes.get(reference[1], 0)
    change = nodes[body.changes.get(collection, 0)]
    is_replaced = change.kind == "store" and change.keys == (ANY,) and not change.number and change.inputs[2:]
    return change.inputs[1] if is_replaced else 0
