"""The library calls that give each item to a function, such as `map` and `filter`."""

from collections.abc import Generator

from repojudge.analysis.flow.cases import SAFE
from repojudge.analysis.flow.invocations import Invocation
from repojudge.analysis.flow.model import (
    ITEM,
    Followed,
    Origin,
    Origins,
    Query,
    doubted,
)
from repojudge.analysis.flow.validators import lets_through
from repojudge.analysis.solver import Question


def applied_to_items(query: Query) -> Generator[Question, Origins, Origins | None]:
    """Each item goes through a library's function: `ids.map(Number)`, `array_map('trim', $names)`."""
    call, unit = query.node, query.unit
    if not call.inputs[1:]:
        return (yield query.about(call.inputs[0])) if query.listed("selectors", call.name) else None
    function, *subjects = call.inputs[1:] if call.kind == "call" else (call.inputs[1], call.inputs[0])
    if query.listed("function_last", call.name) and subjects:
        function, subjects = subjects[0], [function]
    root, members = unit.dotted(function)
    name = ".".join((unit.nodes[root].name, *members)) if root else unit.first(function).name
    if query.listed("selectors", call.name):
        is_safe = any(query.listed(table, name) for table in ("membership_tests", "word_tests"))
        keeps = query.listed("presence_tests", name) or name in ("null", "strlen")
    else:
        is_safe = query.listed("numbers", name) or query.to.is_made_safe(unit.language, name)
        keeps = query.listed("unchanged", name)
    if is_safe and query.to.needs_text:
        return ()
    return (yield from query.about_all(subjects)) if keeps or is_safe else None


def with_callbacks(query: Query, name: str, runs: list[Invocation]) -> Followed:
    found: list[Origin] = []
    for run in runs:
        path = query.path[1:] if run.within and "reduce" not in name else query.path
        if query.listed("selectors", name):
            in_item = query.path if "find" in name else query.path[1:]
            level = yield from lets_through(run, 0, in_item, True)
            kept = yield query.about(run.call.inputs[1], (ITEM, *query.path) if "find" in name else None)
            found += () if level == SAFE else doubted(kept, f"`{name}` tests it") if level else kept
            continue
        exits = run.unit.exits(run.target.definition.index)
        summary = yield from query.moved(0, path, run.unit).about_all(each.value for each in exits if each.value)
        found += yield from run.filled_in(summary)
    return tuple(found)
