"""Follows a value one step back, by the kind of its node."""

from collections.abc import Callable, Generator

from msgspec.structs import replace

from repojudge.analysis.flow.calls import result_of, returned_by, summary_of
from repojudge.analysis.flow.changes import after_call, after_store, last_change
from repojudge.analysis.flow.conditions import after_test
from repojudge.analysis.flow.fields import (
    field_of,
    is_closed_field,
    is_closed_type,
    is_constant,
    is_record,
    opaque,
    step_to,
)
from repojudge.analysis.flow.invocations import Invocation, key_step
from repojudge.analysis.flow.lookups import definitions, framework, members
from repojudge.analysis.flow.model import (
    Followed,
    Hop,
    Origin,
    Origins,
    Query,
    Step,
    doubted,
    members_on,
    merged,
    read_at,
    tamed,
    through,
    why_unknown,
)
from repojudge.analysis.flow.project import Spot
from repojudge.analysis.flow.schemas import form_field, form_of_view, json_schema_rule, literal_rule
from repojudge.analysis.flow.sources import is_trusted, request_input, request_object
from repojudge.analysis.flow.state import kept_on_request
from repojudge.analysis.flow.types import as_typed
from repojudge.analysis.solver import Question
from repojudge.analysis.symbols.arguments import SPREAD, names_its_object
from repojudge.analysis.symbols.inference import is_property
from repojudge.analysis.symbols.model import ClassDefinition, Definition, External, Target
from repojudge.analysis.syntax.facts import MODULE, Parameter
from repojudge.analysis.syntax.graph import ANY, EACH, KEY, RECEIVER, RESULT_MARK, Node

_CHOICES = frozenset({"||", "or", "??", "|"})


def follow(query: Query) -> Followed:
    node, path = query.node, query.path
    if node.kind in ("after", "store") and (earlier := last_change(query)) != query.at_node:
        return (yield query.about(earlier))
    if path and path[0].called and node.kind in ("text", "list", "map"):
        return doubted((yield query.about(query.at_node, ())), why_unknown(path[0]))
    found = yield from _BY_KIND.get(node.kind, _harmless)(query)
    if later := query.unit.late.get(query.at_node):
        found += yield from query.about_all(later)
    return merged(found) if found[1:] else found


def _harmless(query: Query) -> Followed:
    yield from ()
    return literal_rule(query) if query.to.kind == "schema" else ()


def _lost(query: Query) -> Followed:
    yield from ()
    return query.origin("unknown", "a computed value")


def _inputs(query: Query) -> Followed:
    return (yield from query.about_all(query.node.inputs))


def _operation(query: Query) -> Followed:
    node = query.node
    is_bitwise = node.name == "|" and any(query.unit.first(each).kind == "literal" for each in node.inputs)
    is_choice = (node.name in _CHOICES and not is_bitwise) or (node.name == "+" and bool(query.path))
    carried = node.inputs if is_choice else node.inputs[-1:] if node.name in ("&&", "and") else ()
    return (yield from query.about_all(carried if query.to.needs_text else node.inputs))


def _variable(query: Query) -> Followed:
    node = query.node
    found = yield from as_typed(query, node.keys[0] if node.keys else "", _inputs(query))
    return through(found, query.hop(f"It is assigned to `{node.name}`.")) if node.line and node.name else found


def _parameter(query: Query) -> Followed:
    node = query.node
    if (given := (yield from request_input(query))) is not None:
        return given
    if node.number == RECEIVER and query.unit.grammar.modules != "folders":
        if not query.path:
            return ()
        if not query.path[0].owner and not query.listed(
            "form_results", query.path[0].name
        ):  # a library or a magic method provides it
            return () if is_trusted(query, "this") else (yield from opaque(query, query.path[0].name))
    declared = query.unit.parameters(node)
    if declared and (provided := (yield from _provided(query, declared[0]))) is not None:
        return provided
    name = declared[0].name if declared else "this"
    is_whole = len(declared) == 1 and not declared[0].member
    is_own_object = node.number == 0 and names_its_object(Definition(query.unit.file, node.function))
    own = Origin("parameter", query.unit, query.at_node, query.path, name if is_whole else "", query.to)
    return (yield from as_typed(query, declared[0].annotation if is_whole and not is_own_object else "", _just(own)))


def _provided(query: Query, parameter: Parameter) -> Generator[Question, Origins, Origins | None]:
    """Returns the origins of a dependency's result or of a view's form, or None for any other parameter."""
    project, function = query.project, Definition(query.unit.file, query.node.function)
    if query.listed("form_methods", function.function.name) and (form := form_of_view(query)):
        return (yield from form_field(query, form))
    if query.listed("form_results", parameter.name) and (form := definitions.owner(project, function)):
        return (yield from form_field(query.moved(query.at_node, (Step(parameter.name), *query.path)), form))
    if not (provider := framework.provider(project, function, parameter.position)):
        return None
    if provider.function.owner:
        return (yield from opaque(query, parameter.name, is_made_here=True))
    unit = project.unit(provider.file)
    if any(unit.nodes[each.value].kind == "list" for each in unit.exits(provider.index)):
        return None  # it yields a resource
    found = yield summary_of, query.moved(provider.index, unit=unit)
    hop = query.hop(f"It is given to `{function.function.label}` as `{parameter.name}`.")
    return through(found, replace(hop, line=parameter.line))


def _just(origin: Origin) -> Followed:
    yield from ()
    return (origin,)


def _name(query: Query) -> Followed:
    """A name that this file imports or does not declare."""
    node, unit, world = query.node, query.unit, query.world
    if world.is_marked(unit, query.at_node):
        return query.origin("marked", node.name)
    start, rest = definitions.named(query.project, unit.file, node.name, tuple(step.name for step in query.path))
    kept = min(len(rest), len(query.path))
    path = (*map(Step, rest[: len(rest) - kept]), *query.path[len(query.path) - kept :])
    if isinstance(start, Spot):
        return (yield world.follow, query.at(start, path))
    if isinstance(start, ClassDefinition):
        return (yield from _class_member(query.moved(query.at_node, path), start))
    spelled = ".".join((start.name, *rest[: len(rest) - kept])) if isinstance(start, External) else node.name
    if found := request_object(query.moved(query.at_node, path) if start else query, [spelled]):
        return found
    if found := (yield from kept_on_request(query.moved(query.at_node, path) if start else query, [spelled])):
        return found
    if is_trusted(query, node.name) or is_trusted(query.moved(query.at_node, path), spelled):
        return ()
    if unit.grammar.bare_fields and node.function != MODULE and not start:
        owner = definitions.owner(query.project, Definition(unit.file, node.function))
        if owner and step_to(query, owner, node.name).owner:
            return (yield field_of, query.moved(query.at_node, (Step(node.name, owner=owner), *query.path)))
    is_free = bool(unit.grammar.variable_sigil) and node.function == MODULE and not start
    if is_free and (feeds := framework.given_to(query.project, unit.file, node.name)):
        return (yield from _rendered(query, feeds))
    return (yield from opaque(query, node.name.rpartition("/")[2]))


def _rendered(query: Query, feeds: list[framework.Given]) -> Followed:
    """A template that is code gets its variables from the calls that render it."""
    found: list[Origin] = []
    for feed in feeds:
        given = query.at(feed.value, (*map(Step, feed.path), *query.path))
        hop = Hop(given.unit, feed.value.line, f"A template is rendered with it as `{query.node.name}`.")
        origins = through((yield query.world.follow, given), hop)
        found += origins if feed.is_sure else doubted(origins, "the template may not get it")
    return tuple(found)


def _class(query: Query) -> Followed:
    kind = definitions.class_at(query.project, query.spot())
    return (yield from _class_member(query, kind)) if kind else ()


def _class_member(query: Query, kind: ClassDefinition) -> Followed:
    if not query.path or query.path[0].name == "class" or definitions.is_enum(query.project, kind):
        return ()
    path = (replace(query.path[0], owner=kind), *query.path[1:])
    return (yield field_of, query.moved(query.at_node, path))


def _member(query: Query) -> Followed:
    node = query.node
    if query.world.is_marked(query.unit, query.at_node):
        return read_at(query.origin("marked", node.name), query.hop(""))
    return (yield from _member_of(query, node.inputs[0], node.name))


def _member_of(query: Query, holder: int, name: str) -> Followed:
    if query.listed("harmless_members", name) or (name.startswith(RESULT_MARK) and query.to.kind == "schema"):
        return ()
    if query.unit.first(holder).keys == ("struct",) and query.to.needs_text:
        written = members.in_unnamed_struct(query.project, query.spot(query.unit.nodes[holder].same), name)
        if is_closed_type(query, query.unit.file, written):
            return ()
    step = key_step(query, query.node.inputs[1]) if query.node.inputs[1:] else Step(name)
    for kind in query.classes(holder)[:1] if name.isidentifier() else ():
        if getters := [each for each in definitions.methods(query.project, kind, name) if is_property(each)]:
            if getters[0] == Definition(query.unit.file, query.node.function):
                break  # it reads the private field that has its name
            call = Node("method", query.node.line, query.node.function, 0, name, (holder,))
            return (yield from returned_by(Invocation(query, call, Target(getters[0]))))
        step = step_to(query, kind, name)
    declared = members.field(query.project, step.owner, name) if step.owner and query.path else None
    if declared and "." in declared.type and (sent := request_object(query, [declared.type])):
        return read_at(sent, query.hop(""))
    path = (step, *query.path)
    closure = is_closed_field(query, step)
    if closure == "closed":
        return ()
    if step.owner and is_constant(query, name):
        found = yield field_of, query.moved(query.at_node, path)
    else:
        found = yield query.about(holder, path)
    if step.owner and not is_constant(query, name) and is_record(query, step.owner) and not _is_new(query, holder):
        # Wherever the record was loaded, this is where its data is picked up. A request may have filled it in too.
        found = (*tamed(found), *query.moved(query.at_node, path).origin("stored", f"{step.owner.name}.{name}"))
    if closure:
        found = doubted(found, f"`{name}` is validated")
    return read_at(found, query.hop(f"`{name}` is read." if name.isidentifier() else "An item is read."))


def _is_new(query: Query, holder: int) -> bool:
    made = query.unit.nodes[holder].same
    callees = definitions.callees(query.project, query.spot(made)) if query.unit.nodes[made].kind == "call" else ()
    return any(isinstance(each, ClassDefinition) for each in callees)


def _text(query: Query) -> Followed:
    node, found = query.node, []
    if node.name == "/" and query.to.kind not in ("path", "data"):
        # Text cannot be divided, so where `/` also joins paths, a request's text comes through it.
        joined = (yield from query.about_all(node.inputs, ())) if query.listed("path_operators", "/") else ()
        return tamed(joined)
    if node.name not in ("+", "/") and members_on(query.path):
        return ()
    hop, is_join = query.hop("It is joined into text."), query.to.is_joined_by(node.name)
    for part, before in zip(node.inputs, node.keys, strict=True):
        if to := query.to.after_text(before):
            # With no literal in it, `+` may join two lists.
            path = query.path if node.name == "+" and query.path[:1] and query.path[0].is_item else ()
            for origin in (yield query.towards(to).about(part, path)):
                found.append(replace(origin.then(hop), join=origin.join or (hop if is_join else None)))
    return tuple(found)


def _collection(query: Query) -> Followed:
    node, path = query.node, query.path
    if node.keys[:1] == (f"{RESULT_MARK}0",) and not (path and path[0].name.startswith(RESULT_MARK)):
        return (yield query.about(node.inputs[0]))
    if query.to.kind == "schema" and node.kind == "map" and (rule := (yield from json_schema_rule(query))) is not None:
        return rule
    if not path:
        return (yield from query.about_all(_entries_for(query) or reversed(node.inputs)))
    asked = path[0].name
    if asked.startswith("-") or asked == EACH:
        asked = KEY if asked == EACH and node.kind == "map" else ANY
    keys = node.keys or ("",) * len(node.inputs)
    before_spread = keys.index(SPREAD) if SPREAD in keys and node.kind == "list" and ANY not in keys else 0
    if asked.isdigit() and int(asked) < before_spread:
        return (yield query.about(node.inputs[int(asked)], path[1:]))
    return (yield from _entries_under(query, asked, keys))


def _entries_under(query: Query, asked: str, keys: tuple[str, ...]) -> Followed:
    """Returns the origins of each entry that may have this key or position. A later entry replaces an earlier one."""
    node, rest = query.node, query.path[1:]
    has_no_positions = SPREAD in keys or bool(node.name)
    found: list[Origin] = []
    for position, (key, item) in reversed(list(enumerate(zip(keys, node.inputs, strict=True)))):
        if key == SPREAD:
            found += yield query.about(item)
        elif KEY in (asked, key):
            found += (yield query.about(item, rest)) if key == asked else ()
        elif asked == ANY and key.isidentifier() and rest and not rest[0].is_item:
            found += doubted((yield query.about(item, rest)), "it is one entry among others")
        elif ANY in (asked, key) or (has_no_positions and not key):
            found += yield query.about(item, rest)
        elif asked == (key or str(position)):
            return (*found, *(yield query.about(item, rest)))
    return tuple(found)


def _entries_for(query: Query) -> list[int]:
    """A map that is given in place of a statement or an address holds it under a usual key: `{sql, values}`."""
    node = query.node
    pairs = zip(node.keys, node.inputs, strict=False) if node.kind == "map" else ()
    return [item for key, item in pairs if query.listed(f"{query.to.kind}_keys", key)]


def _function(query: Query) -> Followed:
    yield from ()
    is_called = any(step.called for step in query.path)
    return query.origin("unknown", query.node.name or "a function's result") if is_called else ()


_BY_KIND: dict[str, Callable[[Query], Followed]] = {
    "lost": _lost,
    "name": _name,
    "module": _name,
    "parameter": _parameter,
    "function": _function,
    "class": _class,
    "variable": _variable,
    "address": _inputs,
    "either": _inputs,
    "operation": _operation,
    "member": _member,
    "call": result_of,
    "method": result_of,
    "text": _text,
    "list": _collection,
    "map": _collection,
    "store": after_store,
    "after": after_call,
    "checked": after_test,
}
