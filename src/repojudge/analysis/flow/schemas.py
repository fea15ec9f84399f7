"""What a schema, a form or a list of rules allows in a field.

A schema is followed like any other value, to the destination `schema`. Its origins are then `open` for a field that
takes any text, and `closed` for one that does not.
"""

import re
from collections.abc import Generator, Iterable, Iterator

from msgspec.structs import replace

from repojudge.analysis.flow.destinations import Destination
from repojudge.analysis.flow.lookups import definitions, framework, members
from repojudge.analysis.flow.model import Followed, Origin, Origins, Query, Step, doubted, members_on, read_at
from repojudge.analysis.flow.patterns import admits_only_words, literals_of
from repojudge.analysis.solver import Question
from repojudge.analysis.symbols.model import ClassDefinition, Definition
from repojudge.analysis.syntax.facts import Parameter
from repojudge.analysis.syntax.graph import ANY

SCHEMA = Destination("schema")
Maybe = Generator[Question, Origins, Origins | None]
_CHECKED = "a schema checks it"
_CLOSING_RULE = re.compile(r"(?:^|\|)(?:in:|integer|numeric|boolean|uuid|ulid|alpha|date|digits|exists:)")
_NARROWING_KEYS = frozenset({"validators", "validate", "regex", "pattern", "choices"})
_RESULTS = ("cleaned_data", "validated_data", "data")


def literal_rule(query: Query) -> Origins:
    """A rule that is written as text: `required|in:asc,desc`."""
    if _CLOSING_RULE.search(query.node.name):
        return query.origin("closed", "")
    return query.origin("unknown", "") if "regex:" in query.node.name else ()


def schema_rule(query: Query, names: list[str]) -> Followed:
    call = query.node
    if query.listed("closed_fields", *names):
        return query.origin("closed", "")
    if query.listed("open_fields", *names):
        if call.name.endswith("string") and members_on(query.path):
            return query.origin("closed", "")  # text has no members
        if any(admits_only_words(query, "", text) for text in _patterns_among(query, call.inputs[1:])):
            return query.origin("closed", "")
        return query.origin("open", "", "" if _NARROWING_KEYS.isdisjoint(call.keys) else _CHECKED)
    is_static = call.kind == "call" or query.listed("schema_libraries", query.unit.first(call.inputs[0]).name)
    receiver = () if is_static else (yield query.about(call.inputs[0]))
    if query.listed("narrowed_fields", *names):
        return doubted(receiver, _CHECKED) if not is_static else query.origin("unknown", "")
    if query.listed("schema_parts", *names):
        is_list = call.name.endswith("array") and query.path[:1] and query.path[0].is_item
        parts = [query.unit.first(node) for node in call.inputs[1:]]
        options = [each for part in parts for each in (part.inputs if part.kind == "list" else (part.same,))]
        return (*receiver, *(yield from query.about_all(options, query.path[1:] if is_list else None)))
    return query.origin("unknown", "") if is_static else receiver


def _patterns_among(query: Query, nodes: Iterable[int]) -> Iterator[str]:
    """Yields the expressions in a field's list of validators: `validators=[RegexValidator("^[a-z]+$")]`."""
    unit = query.unit
    for item in (
        each for node in map(unit.first, nodes) if node.kind == "list" for each in map(unit.first, node.inputs)
    ):
        if query.listed("pattern_validators", item.name) and item.inputs[1:]:
            yield from literals_of(query, item.inputs[1])


def settled(origins: Iterable[Origin], schemas: list[Query], is_strict: bool = True) -> Followed:
    """Returns what is left of the origins once these schemas are applied. A strict one drops unknown fields."""
    origins = [replace(each, schema=None) for each in origins]
    allowed: list[Origin] = []
    schemas = [query for query in schemas if query.to.needs_text]
    for query in schemas if origins else ():
        allowed += yield query.world.follow, query.towards(SCHEMA)
    is_given = any(query.unit.first(query.at_node).kind != "literal" for query in schemas)
    if not is_given or any(each.sort == "open" and not each.doubt for each in allowed):
        return tuple(origins)
    if pending := next((each for each in allowed if each.sort == "parameter"), None):
        return tuple(replace(each, schema=pending) for each in origins)
    if not is_strict and any(each.sort == "closed" for each in allowed):
        return ()
    if any(each.sort != "closed" for each in allowed):
        return doubted(origins, _CHECKED)
    return () if is_strict else tuple(origins)


def parsed_by_schema(query: Query, names: list[str]) -> Maybe:
    """Returns the origins of what `schema.parse(value)` and its kin return, or None for any other call."""
    call, path = query.node, query.path
    if call.kind != "method" or not call.inputs[1:] or not query.listed("schema_parsers", *names):
        return None
    if query.listed("wrapping_parsers", *names):
        if path[:1] and path[0].name not in ("data", "value"):
            return ()
        path = path[1:]
    found = yield query.about(call.inputs[1], path)
    return (yield from settled(found, [query.moved(call.inputs[0], path)]))


def validated_request(query: Query) -> Maybe:
    """Returns the origins of `validate(request, rules)`, or None for any other call."""
    call, path = query.node, query.path
    if not query.listed("request_validators", call.name) or not call.inputs[2:]:
        return None
    found = yield query.about(call.inputs[1], (Step("all", called=False), *path))
    return (yield from settled(found, [query.moved(call.inputs[2], path[:1])], is_strict=False))


def form_field(query: Query, kind: ClassDefinition) -> Maybe:
    """Returns the origins of a field of a form or a serialiser that is made from data, or None for anything else."""
    project, path = query.project, query.path
    if not path or not query.listed("form_classes", *definitions.foreign_bases(project, kind)):
        return None
    is_by_field = path[1:2] and path[1].name == "data"  # `form.name.data`
    if not is_by_field and (path[0].name not in _RESULTS or not path[1:]):
        return None
    name = path[0 if is_by_field else 1].name
    if name.isdigit():
        return ()
    found = yield from query.about_all(query.node.inputs[1:][:1], (Step(name), *path[2:]))
    if query.node.kind == "parameter" or (is_by_field and not query.node.inputs[1:]):
        found = read_at(query.origin("request", name), query.hop(""))
    hooks = (f"clean_{name}", f"validate_{name}", "clean", "validate")
    is_hooked = any(definitions.methods(project, kind, hook) for hook in hooks)
    if declared := members.inherited_values(project, kind, name):
        found = yield from settled(found, [query.at(declared[0], ())])
        return doubted(found, _CHECKED) if is_hooked else found
    return doubted(found, _CHECKED)


def under_schema(query: Query, parameter: Parameter, found: Origins) -> Followed:
    """Applies the schema that a parameter's pipe or class is made from, as in `extends createZodDto(schema)`."""
    if schemas := framework.schemas(query.project, replace(query.spot(), line=parameter.line)):
        return (yield from settled(found, [query.at(schema) for schema in schemas]))
    bases = [base for kind in query.classes()[:1] for base in definitions.foreign_bases(query.project, kind)]
    is_derived = query.listed("derived_classes", *bases) and query.path and not query.path[0].owner
    return doubted(found, _CHECKED) if is_derived else found


def under_rules(query: Query, found: Origins) -> Followed:
    """Applies the rules that a handler, its route or its request's class declares for the field that is read."""
    field = next((step for step in reversed(query.path) if not step.called and step.name != ANY), None)
    if not field:
        return found
    project, handler, path = query.project, Definition(query.unit.file, query.node.function), (Step(field.name),)
    rules = [query.at(spot, path) for spot in framework.rules_in(project, handler)]
    for method in (each for kind in query.classes() for each in definitions.methods(project, kind, "rules")):
        home = project.unit(method.file)
        rules += [query.moved(each.value, path, home) for each in home.exits(method.index)]
    if rules:
        return (yield from settled(found, rules, is_strict=False))
    is_validated = f":{field.name}(" in handler.function.title or framework.is_validated_by_middleware(
        project, handler, field.name
    )
    return doubted(found, "the route validates it") if is_validated else found
