"""Follows a parameter up to the arguments of every caller."""

from collections.abc import Iterator

from msgspec.structs import replace

from repojudge.analysis.flow.fields import OTHER_OBJECT, field_of, last_field, name_of_field, opaque
from repojudge.analysis.flow.invocations import Invocation, runs_as_callback
from repojudge.analysis.flow.lookups import definitions, framework
from repojudge.analysis.flow.model import Followed, Origin, Query, continued, doubted, merged, read_at
from repojudge.analysis.symbols.arguments import position_of
from repojudge.analysis.symbols.model import Definition, Target
from repojudge.analysis.syntax.facts import MODULE
from repojudge.analysis.syntax.graph import INDIRECT, RECEIVER


def complete(query: Query) -> Followed:
    found: list[Origin] = []
    for origin in (yield query.world.follow, query):
        if origin.sort == "parameter":
            asked = Query(query.world, origin.unit, origin.node, origin.path, origin.to or query.to)
            found += continued((yield arguments, asked), origin)
        else:
            found.append(origin)
    return merged(found)


def arguments(query: Query) -> Followed:
    """Returns the origins of what the callers give to a parameter."""
    node, unit = query.node, query.unit
    definition = Definition(unit.file, node.function)
    if node.number == RECEIVER and (field := last_field(query)):
        # Which object it is matters only if a request can fill the field, or if nothing here is seen to.
        anywhere = yield field_of, field
        if not any(each.sort in ("request", "marked") or each.label == name_of_field(field) for each in anywhere):
            return anywhere
    declared = unit.parameters(node)
    name = declared[0].name if len(declared) == 1 else ""
    parameter = Origin("parameter", unit, query.at_node, query.path, name, query.to)
    invocations = _invocations(query, definition)
    found: list[Origin] = []
    for invocation in invocations:
        for given in invocation.given(parameter):
            origins = continued((yield complete, given), parameter, *invocation.hops(parameter))
            found += origins if invocation.target.sure else doubted(origins, invocation.doubt)
    if not any(each.target.sure for each in invocations) or _has_unseen_callers(query, definition, invocations):
        found += yield from _from_outside(query, definition, name)
    return merged(found)


def _invocations(query: Query, definition: Definition) -> list[Invocation]:
    found = []
    for call, target in definitions.callers(query.project, definition):
        in_caller = query.at(call)
        found.append(Invocation(in_caller, in_caller.node, target))
    unnamed = () if definition.function.name else _runs_of_unnamed(query, definition)
    return [*found, *runs_as_callback(query, query.unit, definition.index), *unnamed]


def _runs_of_unnamed(query: Query, definition: Definition) -> Iterator[Invocation]:
    """Yields the calls of a function where it is written, and in the project's functions that are given it."""
    project, unit = query.project, query.unit

    def is_it(index: int) -> bool:
        return unit.first(index).kind == "function" and unit.first(index).number == definition.index

    for index in unit.calls_of(definition.index):
        yield Invocation(query.moved(index), unit.nodes[index], Target(definition))
    for index in unit.takers(definition.index):
        call = unit.nodes[index]
        argument = next(place for place, node in enumerate(call.inputs[1:]) if is_it(node))
        for taker in query.targets(index):
            home, position = project.unit(taker.definition.file), position_of(call, taker, argument)
            # With other callers, what the taker hands over may be meant for another function.
            run = Target(definition, sure=taker.sure and len(definitions.callers(project, taker.definition)) == 1)
            for inner in () if position is None else home.calls_of(taker.definition.index, position):
                yield Invocation(query.moved(inner, unit=home), home.nodes[inner], run)


def _has_unseen_callers(query: Query, definition: Definition, seen: list[Invocation]) -> bool:
    function = definition.function
    if not function.name or any(each.within is not None or each.call.number & INDIRECT for each in seen):
        return False
    if not function.owner and definitions.is_passed(query.project, definition):
        return True
    if any(not query.listed("plain_decorators", call.callee) for call in function.decorators):
        return True
    is_private = "private" in function.modifiers or function.parent != MODULE
    is_private |= function.name[0] in "_#" and not function.name.endswith("__")
    is_private |= query.unit.grammar.modules == "folders" and function.name[0].islower()
    return not is_private and framework.is_library(query.project)


def _looks_like_a_handler(query: Query, definition: Definition) -> bool:
    """Says whether a function is marked as a handler, for a framework that was not recognised."""
    is_marked = any(query.listed("route_decorators", call.callee) for call in definition.function.decorators)
    if not is_marked or any(route.has_inputs for route in framework.routes_of(query.project, definition)):
        return False
    return not framework.has_marked_parameters(query.project, definition)


def _why_a_request(query: Query, definition: Definition, name: str) -> str:
    """Returns what keeps a parameter that a framework seems to fill from being proven so, or else empty text."""
    parameters = definition.function.parameters
    if _looks_like_a_handler(query, definition) and name != "request":
        return "its framework is not known"
    by_position = {each.position: "any" if each.member else each.name for each in parameters}
    names = ".".join(name for position, name in by_position.items() if position <= query.node.number)
    is_resolver = query.listed("resolver_arguments", names) and framework.has_resolvers(query.project)
    if is_resolver or query.listed("filter_values", names):
        return "its type is declared elsewhere"
    is_text = any(each.name == name and each.type in ("", "str") for each in parameters)
    is_plain = is_text and not query.path and name != "request"
    if is_plain and any(route.lacks_path for route in framework.routes_of(query.project, definition)):
        return "the pattern of its route was not found"
    return ""


def _from_outside(query: Query, definition: Definition, name: str) -> Followed:
    function, node = definition.function, query.node
    is_constructor = function.name in (query.unit.grammar.constructor, function.owner)
    if node.number == RECEIVER:
        label = ".".join(step.name for step in query.path[:1]) or function.owner
        held = yield from opaque(query, label, is_made_here=True)
        is_job = query.listed("job_methods", function.name)  # a queue runs it on every object of its class
        return tuple(replace(each, doubt="") if is_job and each.doubt == OTHER_OBJECT else each for each in held)
    if query.listed("own_text_givers", function.passed_to):
        return ()
    if doubt := _why_a_request(query, definition, name):
        return read_at(query.origin("request", name or "args", doubt), query.hop(""))
    found = yield from opaque(query, name or "an argument", is_made_here=is_constructor)
    own = [origin for origin in found if origin.node == query.at_node and origin.unit is query.unit]
    return (*(origin for origin in found if origin not in own), *read_at(own, query.hop("")))
