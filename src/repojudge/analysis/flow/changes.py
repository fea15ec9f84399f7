"""The state of a value after something was stored in it, or after it was given to a call."""

from collections.abc import Generator

from repojudge.analysis.flow.calls import printed_form
from repojudge.analysis.flow.effects import followed, is_filled_in, is_one_of_several, makes_an_enum
from repojudge.analysis.flow.fields import field_of, last_field
from repojudge.analysis.flow.invocations import Invocation, callbacks, exit_states
from repojudge.analysis.flow.lookups import definitions
from repojudge.analysis.flow.model import (
    KEYS,
    Followed,
    Origin,
    Origins,
    Path,
    Query,
    Step,
    as_parsed,
    continued,
    doubted,
    members_on,
    through,
    why_unknown,
)
from repojudge.analysis.flow.operands import names_of
from repojudge.analysis.flow.schemas import Maybe, settled
from repojudge.analysis.solver import Question
from repojudge.analysis.symbols.arguments import position_of
from repojudge.analysis.symbols.model import Target
from repojudge.analysis.syntax.graph import ANY, CHAINED, EACH, GATHERERS, KEY, RECEIVER, Node

_SKIPPED = 64
_KEYED = frozenset({"put", "set", "setdefault"})
_MERGING = frozenset({"extend", "addAll", "putAll", "update"})


def _beyond(path: Path, written: tuple[str, ...]) -> Path | None:
    """Returns what is left of the path past the place that was written to, or None if the two part ways."""
    for step, key in zip(path, written, strict=False):
        is_item = step.name in (ANY, EACH) or key == ANY
        if step.name == KEY or (step.name != key and not is_item):
            return None
    return path[len(written) :]


def last_change(query: Query) -> int:
    """Returns the latest state of a variable that can matter to the part that is asked about."""
    unit, index = query.unit, query.at_node
    for _ in range(_SKIPPED):
        node = unit.nodes[index]
        if node.kind not in ("after", "store") or index in unit.late or _matters(query, index, node):
            break
        index = node.inputs[0]
    return index


def _matters(query: Query, index: int, node: Node) -> bool:
    rest = _beyond(query.path, tuple(key for key in node.keys if key != CHAINED))
    if node.kind == "store":
        return rest is not None or len(node.inputs) > len(("old", "new"))
    if rest is None:
        return False
    call = query.moved(node.inputs[1])
    member = rest[0].name if rest and not (rest[0].is_item or rest[0].called or rest[0].name == KEY) else ANY
    return query.world.effects.of_call(query.unit, index).touches(member) or call.is_declared_safe([call.node.name])


def after_store(query: Query) -> Followed:
    node, path = query.node, query.path
    old, value, *computed = node.inputs
    rest = _beyond(path, node.keys)
    is_exact = tuple(step.name for step in path[: len(node.keys)]) == node.keys
    if node.number:
        return (yield query.about(value, rest) if is_exact else query.about(old))
    kinds = query.classes(old) if not path and query.to.needs_text else []
    if kinds and (printed := (yield from printed_form(query, kinds[0]))) is not None:
        return printed
    found = () if is_exact and ANY not in node.keys else (yield query.about(old))
    step = path[len(node.keys) - 1] if len(path) >= len(node.keys) else None
    if computed and _shows_keys(query, step) and _beyond(path, node.keys[:-1]) is not None:
        found += doubted((yield query.about(computed[0], ())), "it is used as a key")
    if rest is None:
        return found
    stored = yield from _stored_value(query, step, rest)
    if kinds:
        stored = doubted(stored, f"it is only a field of a `{kinds[0].name}`")
    name = next((key for key in reversed(node.keys) if key.isidentifier()), "")
    return (*found, *through(stored, query.hop(f"It is stored in `{name}`." if name else "It is stored as an item.")))


def _shows_keys(query: Query, step: Step | None) -> bool:
    """Says whether the part that is asked about includes the keys. A list's positions are never text."""
    if step:
        return step.name in (KEY, EACH)
    holder = query.unit.first(query.node.inputs[0])
    return holder.kind != "list" and not query.listed("list_makers", holder.name)


def _stored_value(query: Query, step: Step | None, rest: Path) -> Followed:
    """`step` is the one of the path that the store's last key stands for."""
    unit, (_, value, *computed) = query.unit, query.node.inputs
    if step is None:
        return (yield query.about(value, rest))
    read = unit.first(value)
    is_copy = computed and read.kind == "member" and unit.first(read.inputs[-1]) is unit.first(computed[0])
    stored = yield query.about(read.inputs[0], (step, *rest)) if is_copy else query.about(value, rest)
    if step.called:
        return doubted(stored, why_unknown(step))
    is_filtered = query.node.keys[-1] == ANY and not step.is_item and _is_tested(query, computed)
    return doubted(stored, "only some keys are copied") if is_filtered else stored


def _is_tested(query: Query, nodes: list[int]) -> bool:
    return any(query.unit.nodes[node].kind in ("checked", "after") for node in nodes)


def after_call(query: Query) -> Followed:
    node = query.node
    old, index = node.inputs
    written = tuple(key for key in node.keys if key != CHAINED)
    rest = _beyond(query.path, written)
    if rest is None:
        return (yield query.about(old))
    at_call = query.moved(index, rest)
    if at_call.node.number and node.number != RECEIVER and at_call.is_declared_safe([at_call.node.name]):
        if query.to.needs_text or (raises := _raises(at_call)):
            return ()
        if raises is None:
            return doubted((yield query.about(old)), f"`{at_call.node.name}` is given it, and may refuse it")
    if not (targets := followed(query.targets(index), at_call.node, node.number)):
        return (yield from _after_library_call(query, at_call))
    found: list[Origin] = []
    for target in targets:
        found += yield from _after_function(query, at_call, target, written)
    is_part = len(query.path) < len(written) or ANY in written
    return (*found, *((yield query.about(old)) if is_part else ()))


def _raises(at_call: Query) -> bool | None:
    """Says whether a sanitiser whose result is dropped can refuse a value. Returns None for one that is not here."""
    refusals = [definitions.can_refuse(at_call.project, each.definition) for each in at_call.targets()]
    return any(refusals) if refusals else None


def _after_function(query: Query, at_call: Query, target: Target, written: tuple[str, ...]) -> Followed:
    """The function may change the value, or return only if the value is acceptable."""
    old = query.node.inputs[0]
    invocation = Invocation(at_call, at_call.node, target)
    position = position_of(at_call.node, target, query.node.number)
    states = exit_states(invocation.unit, target.definition, position) if position is not None else []
    found: list[Origin] = [] if states and all(states) else list((yield query.about(old)))
    summary = yield from at_call.moved(0, unit=invocation.unit).about_all(filter(None, states))
    kept = [each for each in summary if invocation.owns(each) and each.unit.nodes[each.node].number == position]
    outer = query.path[: len(written)] if len(query.path) >= len(written) else tuple(map(Step, written))
    for inner in kept:
        before = yield query.towards(inner.to).about(old, (*outer, *inner.path))
        found += continued(before, inner)
    return (*found, *(yield from invocation.filled_in(each for each in summary if each not in kept)))


def _after_library_call(query: Query, at_call: Query) -> Followed:
    node, call, names = query.node, at_call.node, names_of(at_call)
    name = call.name.rpartition(".")[2]
    found = yield query.about(node.inputs[0])
    if node.number == RECEIVER and found and query.to.needs_text and (yield from _keeps_only_safe_items(at_call)):
        return ()
    if node.number == RECEIVER and query.listed("rewriters", call.name):
        return doubted(found, f"`{name}` may replace it")
    if node.number == RECEIVER:
        found = () if _is_setter(name, at_call.path) and not node.keys else found
        added = yield from _added(at_call, name)
        return (*found, *through(added, at_call.hop(f"It is added with `{name}`.")))
    if (checked := (yield from _after_check(query, at_call, names, found))) is not None:
        return checked
    others = [each for place, each in enumerate(call.inputs, -1) if place != node.number and place >= 0]
    is_copied = query.listed("copiers", *names)
    if is_copied or (node.number == 0 and query.listed("fillers", *names)):
        added = yield from at_call.about_all(others, None if is_copied or name == "assign" else at_call.path[1:])
        return (*found, *through(added, at_call.hop(f"`{name}` adds it.")))
    if is_filled_in(query.unit, call, node.number):
        return (*found, *(yield from _filled(at_call, names, others)))
    if is_one_of_several(query.unit, call) and (field := last_field(at_call)):
        return (*found, *(yield field_of, field))
    return found


def _after_check(query: Query, at_call: Query, names: list[str], found: Origins) -> Maybe:
    """Returns what is left of an argument once a call that can refuse it has returned, or None for any other call."""
    call, is_first = at_call.node, query.node.number == 0
    is_converted = query.listed("strict_parsers", *names) or makes_an_enum(query.project, query.unit, at_call.at_node)
    if is_converted and is_first and query.to.needs_text and not at_call.path:
        return ()
    is_parsed = query.listed("raising_parsers", call.name) and query.listed("schema_parsers", *names)
    if is_parsed and is_first and call.kind == "method":
        return (yield from settled(found, [at_call.moved(call.inputs[0])], is_strict=False))
    if query.listed("checks", *names) and not query.listed("rule_takers", *names) and call.number:
        return doubted(found, f"`{call.name.rpartition('.')[2]}` is given it")
    return None


def _keeps_only_safe_items(query: Query) -> Generator[Question, Origins, bool]:
    """As `retainAll(allowed)` does, or a `forEach` whose function raises for any item that is not allowed."""
    call = query.node
    if query.listed("sifters", call.name):
        return bool(call.inputs[1:]) and not (yield query.about(call.inputs[1], ()))
    for run in callbacks(query, call, call.name) if query.listed("visitors", call.name) else ():
        states = exit_states(run.unit, run.target.definition, 0)
        return bool(states) and all(states) and not (yield from query.moved(0, (), run.unit).about_all(states))
    return False


def _is_setter(name: str, path: Path) -> bool:
    return bool(path) and name.lower() == f"set{path[0].name.lower()}"


def _added(query: Query, name: str) -> Followed:
    """What a method of a collection, or a setter that a code generator provides, puts in its receiver."""
    call, path = query.node, query.path
    arguments = call.inputs[1:]
    if _is_setter(name, path):
        return (yield from query.about_all(arguments[:1], path[1:]))
    if name not in GATHERERS or not arguments:
        return ()
    if path and path[0].called:
        return doubted((yield from query.about_all(arguments, ())), why_unknown(path[0]))
    if name.lower().startswith("write") and members_on(path[:1]):
        return ()  # what is written to a file is not its name
    if name in _MERGING:
        keys = call.keys or ("",) * len(arguments)
        by_key = [node for key, node in zip(keys, arguments, strict=True) if key and _beyond(path, (key,)) is not None]
        whole = [node for key, node in zip(keys, arguments, strict=True) if not key]
        return (*(yield from query.about_all(whole)), *(yield from query.about_all(by_key, path[1:])))
    if name not in _KEYED or not arguments[1:]:
        added = arguments[-1:] if name == "insert" else arguments
        return () if path[:1] == (KEYS,) else (yield from query.about_all(added, path[1:]))
    key = query.unit.first(arguments[0])
    rest = _beyond(path, (key.name if key.kind == "literal" else ANY,))
    keys_found = (yield query.about(arguments[0], ())) if not path or path[0].name in (KEY, EACH) else ()
    return (*keys_found, *(() if rest is None else (yield query.about(arguments[1], rest))))


def _filled(query: Query, names: list[str], others: list[int]) -> Followed:
    """A call that is given an address writes its result there."""
    call = query.node
    name = call.name.rpartition(".")[2]
    hop = query.hop(f"`{name}` fills it in.")
    if query.listed("stored", *names):
        return through(query.origin("stored", f"{name}()"), hop)
    if query.listed("unmarshallers", *names):
        is_static = query.unit.first(call.inputs[0]).kind == "name"
        return through((yield from query.about_all(others or call.inputs[is_static:1], as_parsed(query.path))), hop)
    if query.listed("binders", *names):
        return through((yield query.about(call.inputs[0], (Step(name), *query.path))), hop)
    given = doubted((yield from query.about_all(others, ())), f"it passes through `{name}`")
    return through((*given, *query.origin("unknown", f"{name}()")), hop)
