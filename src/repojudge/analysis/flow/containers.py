"""The library calls that hand on their operands, or their keys and items, in a known way."""

from collections.abc import Callable

from msgspec.structs import replace

from repojudge.analysis.flow.invocations import key_step
from repojudge.analysis.flow.model import (
    ITEM,
    KEYS,
    Followed,
    Origin,
    Query,
    Step,
    doubted,
)
from repojudge.analysis.flow.operands import is_static_call, names_of, operands_of, subject_of
from repojudge.analysis.symbols.arguments import SPREAD
from repojudge.analysis.syntax.graph import EACH, KEY


def _unchanged(query: Query, name: str) -> Followed:
    separators = (query.unit.first(node).name for node in query.node.inputs[1:])
    if query.to.is_quoted and query.listed("splitters", name) and query.to.quote in separators:
        return ()
    if query.listed("codecs", query.node.name):
        return (yield from query.about_all(query.node.inputs[1:2]))
    return (yield from subject_of(query))


def _promised(query: Query, name: str) -> Followed:
    """`new Promise(resolve => ...)` holds what its function gives to `resolve`."""
    unit = query.unit
    for function in (node for node in map(unit.first, query.node.inputs[1:2]) if node.kind == "function"):
        if calls := unit.calls_of(function.number, 0):
            return (yield from query.about_all(each for call in calls for each in unit.nodes[call].inputs[1:2]))
    return query.origin("unknown", "a promise's value")


def _combined(query: Query, name: str) -> Followed:
    """An operand may be a collection like the result, or one of its items."""
    if query.listed("item_joiners", query.node.name) and not is_static_call(query):
        separator = yield query.about(query.node.inputs[0], ())
        return (*separator, *(yield from query.about_all(query.node.inputs[1:], (Step(EACH),))))
    operands = operands_of(query)
    is_item = name in ("concat", "append")
    found = yield from query.about_all(
        each for each in operands if not (is_item and query.unit.first(each).kind == "map")
    )
    if query.path and query.path[0].is_item:
        found += yield from query.about_all(operands, query.path[1:])
    if query.to.kind != "path" or not operands[1:] or not query.listed("path_joiners", *names_of(query)):
        return found
    hop, folder = query.hop("It is joined to a folder."), (yield query.about(operands[0]))
    return tuple(each if each in folder else replace(each.then(hop), join=each.join or hop) for each in found)


def _keyword_map(query: Query, name: str) -> Followed:
    """`dict(other, key=value)`."""
    call, step = query.node, query.path[0].name if query.path else ""
    found: list[Origin] = []
    for key, node in zip(call.keys or ("",) * len(call.inputs), call.inputs[1:], strict=False):
        if key.isidentifier():
            is_asked = step in ("", key) or (query.path[0].is_item and step != EACH) or query.path[0].called
            found += (yield query.about(node, query.path[1:])) if is_asked else ()
        elif query.unit.first(node).name.rpartition(".")[2] in ("zip", "items") and step:
            side = Step("0" if step in (KEY, EACH) else "1")
            found += yield query.about(node, (ITEM, side, *query.path[1:]))
        else:
            found += yield query.about(node)
    return tuple(found)


def _zipped(query: Query, name: str) -> Followed:
    side, operands = query.path[1].name if query.path[1:] else "", operands_of(query)
    if SPREAD in query.node.keys and query.path:  # `zip(*rows)` gives the columns
        return (yield from query.about_all(operands, (ITEM, query.path[0], *query.path[2:])))
    picked = operands[int(side) : int(side) + 1] if side.isdigit() else operands
    return (yield from query.about_all(picked, (ITEM, *query.path[2:])))


def _intersected(query: Query, name: str) -> Followed:
    """What two collections share is safe if either is."""
    found: list[Origin] = []
    for operand in operands_of(query):
        if not (origins := (yield query.about(operand))):
            return ()
        found += origins
    return doubted(found, f"it passes through `{name}`")


def _picked(query: Query, name: str) -> Followed:
    """`pick(map, keys)` has no keys but those that it is given."""
    operands = operands_of(query)
    if query.path[:1] == (KEYS,) and operands[1:]:
        return (yield from query.about_all(operands[1:], ()))
    return (yield from subject_of(query))


def _reshaped(query: Query, name: str) -> Followed:
    return doubted((yield from query.about_all(operands_of(query), ())), f"it passes through `{name}`")


def _looked_up(query: Query, name: str) -> Followed:
    """`get(key, default)`. The key only picks an item."""
    call = query.node
    operands = call.inputs[call.kind == "call" or query.listed("static_lookups", *names_of(query)) :]
    converter = [node for key, node in zip(call.keys, call.inputs[1:], strict=False) if key == "type"]
    converter = converter if query.to.needs_text else []
    if not operands or any(query.listed("numbers", query.unit.first(node).name) for node in converter):
        return ()
    if not operands[1:]:
        return (yield from _first_item(query, name))
    found = yield query.about(operands[0], (key_step(query, operands[1]), *query.path))
    return (*found, *(yield from query.about_all(operands[2:])))


def _first_item(query: Query, name: str) -> Followed:
    return (yield from subject_of(query, (ITEM, *query.path)))


def _keys(query: Query, name: str) -> Followed:
    return (yield from subject_of(query, (KEYS,)))


def _values(query: Query, name: str) -> Followed:
    return (yield from subject_of(query, (ITEM, *query.path[1:])))


def _pairs(query: Query, name: str) -> Followed:
    side = query.path[1].name if query.path[1:] else ""
    keys = () if side in ("1", "getValue") or name == "enumerate" else (yield from _keys(query, name))
    return (*keys, *(() if side in ("0", "getKey") else (yield from subject_of(query, (ITEM, *query.path[2:])))))


def _from_pairs(query: Query, name: str) -> Followed:
    is_list = query.unit.first(query.node.inputs[-1]).kind in ("method", "list") and bool(query.path)
    side = Step("0" if query.path[:1] == (KEYS,) else "1")
    return (yield from subject_of(query, (ITEM, side, *query.path[1:]) if is_list else None))


HANDLERS: dict[str, Callable[[Query, str], Followed]] = {
    "promises": _promised,
    "lookups": _looked_up,
    "pickers": _picked,
    "unchanged": _unchanged,
    "combiners": _combined,
    "keyword_maps": _keyword_map,
    "zippers": _zipped,
    "intersections": _intersected,
    "reshapers": _reshaped,
    "item_takers": _first_item,
    "pair_makers": _from_pairs,
    "key_takers": _keys,
    "value_takers": _values,
    "pair_takers": _pairs,
}
"""By the table that lists the callee. The first that does is used."""
