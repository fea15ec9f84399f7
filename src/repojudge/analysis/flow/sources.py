"""Recognises the data of a request, and values that only the operator controls."""

import re
from collections.abc import Generator, Iterable, Sequence

from msgspec.structs import replace

from repojudge.analysis.flow.fields import closure_on_path, is_closed_in_model
from repojudge.analysis.flow.lookups import definitions, framework
from repojudge.analysis.flow.model import (
    KEYS,
    Followed,
    Origin,
    Origins,
    Path,
    Query,
    doubted,
    members_on,
    read_at,
    why_unknown,
)
from repojudge.analysis.flow.schemas import under_rules, under_schema
from repojudge.analysis.flow.state import kept_on_request
from repojudge.analysis.flow.types import names_in
from repojudge.analysis.matching.signatures import dotted, prefixes
from repojudge.analysis.routes.model import Input
from repojudge.analysis.solver import Question
from repojudge.analysis.symbols.model import Definition
from repojudge.analysis.syntax.facts import Parameter
from repojudge.analysis.syntax.graph import ANY, EACH, KEY, RECEIVER

_CONSTANT = re.compile(r"[A-Z][A-Z0-9_]+|__[A-Za-z]+__")
_GETTER = re.compile(r"get[A-Z_]\w*")


def request_object(query: Query, roots: Iterable[str]) -> Origins:
    """Returns a request's origin if the path leads from one of these names to what a request holds."""
    steps = [step.name for step in query.path]
    possible: list[Origin] = []
    for root in (dotted(root) for root in roots if not query.listed("other_requests", root)):
        spelled = ".".join((root, *steps))
        match = prefixes(query.unit.language, "request").match(spelled)
        if match and "response." not in match[0]:  # a response holds the request that this program sent
            return _part_of_request(query, root, spelled, match[0])
        if not match and query.listed("maybe_request", spelled.replace(ANY, "any")):
            possible += _member_of_request(query, root)
    return tuple(sorted(possible, key=lambda origin: origin.doubt)[:1])


def _part_of_request(query: Query, root: str, spelled: str, part: str) -> Origins:
    """`part` is the start of the spelled name that the table lists, such as `request.args`."""
    if query.to.kind == "url" and query.listed("own_address", spelled):
        return ()
    if query.to.needs_text and query.listed("server_facts", spelled.replace(ANY, "any")):
        return ()
    used = max(0, part.count(".") - root.count("."))
    deeper = query.path[used + 1 :]
    if (members_on(deeper) or deeper[:1] == (KEYS,)) and query.listed("flat_request", part):
        return ()
    unknown = next((why_unknown(step) for step in query.path[used:] if step.called), "")
    return query.origin("request", _label(root, [step.name for step in query.path[:used]]), unknown)


def _member_of_request(query: Query, root: str) -> Origins:
    """Some frameworks offer each field that was sent as a member of the request, beside members of their own."""
    is_field = query.listed("open_requests", root) and query.path and members_on(query.path) <= 1
    is_sure = is_field and not any(step.called for step in query.path)
    label = _label(root, [step.name for step in query.path[:1]])
    return query.origin("request", label, "" if is_sure else "not all of that object is the sender's")


def _label(root: str, steps: list[str]) -> str:
    name = ".".join((root.rpartition("/")[2], *(step for step in steps if step != ANY)))
    return f"${name}" if name.startswith("_") else name


def request_input(query: Query) -> Generator[Question, Origins, Origins | None]:
    """Returns the origins of a parameter that a framework fills from the request, or None for any other."""
    node, unit = query.node, query.unit
    if node.number == RECEIVER:
        found = (request_object(query, ["self"]) or _path_parameter(query)) if query.path else ()
        return (yield from under_rules(query, found)) if found else None
    function = Definition(unit.file, node.function)
    declared = [each for each in unit.parameters(node) if _leads_into(query, each)]
    names = {each.name for each in declared}
    inputs = [each for each in framework.inputs(query.project, function) if each.parameter in names]
    if sent := [each for each in inputs if each.source != "request"]:
        return (yield from _filled_by_framework(query, function, declared[0], sent))
    roots = _spellings(query, declared[0]) if declared and query.path else []
    if inputs or _is_first_of_a_pair(query, function):
        roots.append("request")
    return (yield from _request_itself(query, function, roots))


def _is_first_of_a_pair(query: Query, function: Definition) -> bool:
    """Says whether the first two parameters are named as a handler's are: `req, res`."""
    first, second = ([each.name for each in function.function.parameters if each.position == place] for place in (0, 1))
    return query.node.number == 0 and query.listed("handler_pairs", ".".join((*first[:1], *second[:1])))


def _filled_by_framework(query: Query, handler: Definition, parameter: Parameter, inputs: list[Input]) -> Followed:
    handled = framework.routes_of(query.project, handler)
    if parameter.gathers and _is_typed(query, handled, query.path[:1]):
        return ()
    found = yield from under_schema(query, parameter, _bound(query, parameter, inputs))
    if found and _may_be_checked(query, handler, inputs[0]):
        found = doubted(found, "it is validated")
    is_by_convention = handled and all(route.is_by_convention for route in handled)
    return doubted(found, "the framework may not fill it in") if is_by_convention else found


def _may_be_checked(query: Query, handler: Definition, given: Input) -> bool:
    """Says whether a validator on the parameter, or middleware that reads its value, runs first."""
    field = next((step.name for step in query.path if step.name.isidentifier()), given.key or given.parameter)
    return given.is_checked or framework.is_read_by_middleware(query.project, handler, field)


def _request_itself(
    query: Query, handler: Definition, roots: list[str]
) -> Generator[Question, Origins, Origins | None]:
    is_in_path = query.path[1:] and query.listed("path_holders", query.path[0].name)
    if is_in_path and _is_typed(query, framework.routes_of(query.project, handler), query.path[1:2]):
        return ()
    if found := request_object(query, roots):
        return (yield from under_rules(query, found))
    return (yield from kept_on_request(query, roots)) or None


def _path_parameter(query: Query) -> Origins:
    """A view class keeps its route's parameters in `self.kwargs`."""
    owner = definitions.owner(query.project, Definition(query.unit.file, query.node.function))
    if not owner or not query.listed("path_holders", query.path[0].name):
        return ()
    handled = framework.routes_of_class(query.project, owner)
    if not handled or _is_typed(query, handled, query.path[1:2]) or members_on(query.path[2:]):
        return ()
    return query.origin("request", f"self.{query.path[0].name}")


def _is_typed(query: Query, handled: Sequence[framework.Handled], key: Path) -> bool:
    """Says whether every route keeps text out of its path's parameter of this name, or of all if there is no name."""
    named = {key[0].name} if key and key[0].name not in (ANY, EACH, KEY) else None
    asked = [(route, named or route.parameters) for route in handled]
    is_closed = all(names and names <= route.typed_parameters for route, names in asked)
    return query.to.needs_text and bool(asked) and is_closed


def _leads_into(query: Query, parameter: Parameter) -> bool:
    """Says whether the path is about this one of the names that an argument is taken apart into."""
    return not parameter.member or not query.path or parameter.member.partition(".")[0] == query.path[0].name


def _bound(query: Query, parameter: Parameter, inputs: list[Input]) -> Origins:
    kinds = query.classes()
    is_object = any(not definitions.is_enum(query.project, kind) for kind in kinds) or bool(parameter.member)
    if query.to.needs_text and not any(each.text for each in inputs) and not (is_object and query.path):
        return ()
    if members_on(query.path[bool(parameter.member) :]) > 1 and all(
        each.source in ("path", "header", "cookie") for each in inputs
    ):
        return ()  # these hold text, which has no members
    if query.path and inputs[0].source == "path" and query.listed("bound_records", parameter.type):
        return query.origin("stored", parameter.name)
    closure = closure_on_path(query, kinds[0]) if kinds and not parameter.member else ""
    if closure == "closed" or (kinds and is_closed_in_model(query, kinds[0])):
        return ()
    if query.path and query.listed("own_upload_members", f"{parameter.type}.{query.path[0].name}"):
        return ()
    found = read_at(query.origin("request", parameter.name), replace(query.hop(""), line=parameter.line))
    if closure:
        return doubted(found, "it is validated")
    types = names_in(query.unit.language, parameter.annotation)
    is_converted = query.unit.grammar.enforces_types and types and not query.listed("text_types", *types)
    if is_converted and query.to.needs_text and not query.path:
        return doubted(found, f"it is converted to a `{types[0]}`")
    unknown = [step for step in query.path if step.called and not _GETTER.fullmatch(step.name)]
    return doubted(found, why_unknown(unknown[0])) if unknown else found


def _spellings(query: Query, parameter: Parameter) -> list[str]:
    """A parameter goes by its name and its type. One of the project's own classes goes by that class's bases."""
    kinds = definitions.classes_named(query.project, query.unit.file, parameter.type) if parameter.type else []
    if kinds and kinds[0].facts.sort == "class":
        bases = definitions.foreign_bases(query.project, kinds[0])
        is_request = any(base.endswith("Request") for base in bases)
        is_alias = kinds[0].name.endswith("Request") and not query.path[0].owner
        return [parameter.name, *bases] if is_request or is_alias else bases
    is_own_type = bool(kinds) and not definitions.foreign_bases(query.project, kinds[0])
    is_other = query.listed("other_requests", parameter.type, f"{parameter.name}:{parameter.type}") or (
        is_own_type and not query.listed("own_request_types", kinds[0].name)
    )
    return [] if is_other else [name for name in ("" if parameter.member else parameter.name, parameter.type) if name]


def is_trusted(query: Query, name: str) -> bool:
    """Says whether a name outside the project is a constant, a setting or a part of the environment."""
    parts = [*name.split("."), *(step.name for step in query.path[:1])]
    is_constant = any(_CONSTANT.fullmatch(part) for part in parts) and not query.listed("capital_classes", parts[0])
    return is_constant or is_setting(query, ".".join(parts))


def is_setting(query: Query, name: str) -> bool:
    return bool(prefixes(query.unit.language, "trusted").match(dotted(name)))
