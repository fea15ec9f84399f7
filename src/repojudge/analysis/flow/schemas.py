"""What a schema, a form or a list of rules allows in a field.

A schema is followed like any other value, to the destination `schema`. Its origins are then `open` for a field that
takes any text, and `closed` for one that does not.
"""

import re
from collections.abc import Generator, Iterable, Iterator

from msgspec.structs import replace

from repojudge.analysis.flow.destinations import Destination
from repojudge.analysis.flow.lookups import definitions, framework, members
from repojudge.analysis.flow.model import Followed, Origin, Origins, Path, Query, Step, doubted, members_on, read_at
from repojudge.analysis.flow.patterns import admits_only_words, literals_of
from repojudge.analysis.routes.validation import names_of_part
from repojudge.analysis.solver import Question
from repojudge.analysis.symbols.model import ClassDefinition, Definition
from repojudge.analysis.syntax.facts import MODULE, Parameter
from repojudge.analysis.syntax.graph import ANY

SCHEMA = Destination("schema")
Maybe = Generator[Question, Origins, Origins | None]
_CHECKED = "a schema checks it"
_CLOSING_RULE = re.compile(r"(?:^|\|)(?:in:|integer|numeric|boolean|uuid|ulid|alpha|date|digits|exists:)")
_NARROWING_KEYS = frozenset({"validators", "validate", "regex", "pattern", "choices"})
_CLOSED_JSON_TYPES = frozenset({"integer", "number", "boolean"})
_JSON_TYPES = _CLOSED_JSON_TYPES | {"string", "object", "array"}
_CLOSED_FORMATS = frozenset({"uuid", "date", "date-time", "ipv4"})
_FORM_FIELDS = ("form_class", "serializer_class")
_RESULTS = ("cleaned_data", "validated_data", "data")


def literal_rule(query: Query) -> Origins:
    """A rule that is written as text: `required|in:asc,desc`."""
    if _CLOSING_RULE.search(query.node.name):
        return query.origin("closed", "")
    return query.origin("unknown", "") if "regex:" in query.node.name else ()


def json_schema_rule(query: Query) -> Maybe:
    """Returns what a map in the notation of JSON Schema allows, or None for any other map."""
    entries = dict(zip(query.node.keys, query.node.inputs, strict=False))
    written = query.unit.first(entries["type"]) if "type" in entries else None
    kind = written.name if written and written.kind == "literal" else ""
    if kind not in _JSON_TYPES and not (entries.keys() & {"enum", "properties"} and "type" not in entries):
        return None
    if query.path:
        inner, path = (entries.get("items"), query.path[1:]) if kind == "array" else (entries.get("properties"), None)
        return (yield query.about(inner, path)) if inner else ()
    if "items" in entries:
        return (yield query.about(entries["items"]))
    form = literals_of(query, entries["format"]) if "format" in entries else []
    patterns = literals_of(query, entries["pattern"]) if "pattern" in entries else []
    is_closed = kind in _CLOSED_JSON_TYPES or "enum" in entries or "const" in entries or _CLOSED_FORMATS & {*form}
    if is_closed or any(admits_only_words(query, "", text) for text in patterns):
        return query.origin("closed", "")
    return query.origin("open", "", _CHECKED if "format" in entries or "pattern" in entries else "")


def schema_rule(query: Query, names: list[str]) -> Followed:
    call = query.node
    if query.listed("closed_fields", *names):
        return query.origin("closed", "")
    if query.listed("open_fields", *names):
        if call.name.endswith("string") and members_on(query.path):
            return query.origin("closed", "")  # text has no members
        if any(admits_only_words(query, "", text) for text in _patterns_among(query, call.inputs[1:])):
            return query.origin("closed", "")
        if query.listed("choice_validators", *(query.unit.first(node).name for node in call.inputs[1:])):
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


def checked_by_library(query: Query, names: list[str]) -> Maybe:
    """Returns the origins of what a schema, a form or a list of rules has let through, or None for any other call."""
    if query.listed("checked_requests", *names):
        return query.origin("request", query.node.name.rpartition(".")[2], _CHECKED)
    if query.listed("form_makers", query.node.name) and (form := form_of_view(query)):
        return (yield from form_field(query, form))
    for reader in (_parsed_by_schema(query, names), _validated_request(query), _loaded_by_schema(query)):
        if (found := (yield from reader)) is not None:
            return found
    return None


def _parsed_by_schema(query: Query, names: list[str]) -> Maybe:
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


def _validated_request(query: Query) -> Maybe:
    """Returns the origins of `validate(request, rules)`, or None for any other call."""
    call, path = query.node, query.path
    if not query.listed("request_validators", call.name) or not call.inputs[2:]:
        return None
    found = yield query.about(call.inputs[1], (Step("all", called=False), *path))
    rules = [query.moved(call.inputs[2], (Step(key),)) for key in _keys_of_rules(path)]
    return (yield from settled(found, rules, is_strict=False))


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
    call = query.node
    by_keyword = [node for key, node in zip(call.keys, call.inputs[1:], strict=False) if key == "data"]
    found = yield from query.about_all(by_keyword or call.inputs[1:2], (Step(name), *path[2:]))
    if call.kind == "parameter" or (not call.inputs[1:] and (is_by_field or query.listed("form_makers", call.name))):
        found = read_at(query.origin("request", name), query.hop(""))
    return (yield from _under_field(query, kind, name, found))


def _loaded_by_schema(query: Query) -> Maybe:
    """Returns the origins of a field of what an object of a schema's class loads, or None for any other call."""
    call, path = query.node, query.path
    is_load = call.kind == "method" and call.inputs[1:] and path and query.listed("schema_loaders", call.name)
    for kind in query.classes(call.inputs[0])[:1] if is_load else ():
        if query.listed("form_classes", *definitions.foreign_bases(query.project, kind)):
            name = next((step.name for step in path if not step.is_item), ANY)
            return (yield from _under_field(query, kind, name, (yield query.about(call.inputs[1]))))
    return None


def form_of_view(query: Query) -> ClassDefinition | None:
    """Returns the form or the serialiser that the class around this node declares."""
    project, function = query.project, query.node.function
    if function == MODULE or not (view := definitions.owner(project, Definition(query.unit.file, function))):
        return None
    declared = (value for name in _FORM_FIELDS for value in members.inherited_values(project, view, name))
    return next((kind for value in declared for kind in definitions.classes(project, value)), None)


def _under_field(query: Query, kind: ClassDefinition, name: str, found: Origins) -> Followed:
    project = query.project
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
    if schemas := framework.procedure_schemas(query.project, Definition(query.unit.file, query.node.function)):
        if query.path and query.path[0].name != "input":
            return query.origin("unknown", query.path[0].name)
        return (yield from settled(found, [query.at(schema, query.path[1:]) for schema in schemas]))
    bases = [base for kind in query.classes()[:1] for base in definitions.foreign_bases(query.project, kind)]
    is_derived = query.listed("derived_classes", *bases) and query.path and not query.path[0].owner
    return doubted(found, _CHECKED) if is_derived else found


def under_rules(query: Query, found: Origins) -> Followed:
    """Applies the rules that a handler, its route or its request's class declares for the field that is read."""
    field = next((step for step in reversed(query.path) if not step.called and step.name != ANY), None)
    if not field:
        return found
    project, handler = query.project, Definition(query.unit.file, query.node.function)
    lists = [query.at(spot) for spot in framework.rules_in(project, handler)]
    for method in (each for kind in query.classes() for each in definitions.methods(project, kind, "rules")):
        home = project.unit(method.file)
        lists += [query.moved(each.value, unit=home) for each in home.exits(method.index)]
    rules = [each.moved(each.at_node, (Step(key),)) for each in lists for key in _keys_of_rules(query.path)]
    names = [step.name for step in query.path if step.name not in (ANY, "get")]
    start = max((place for place, name in enumerate(names[:-1]) if names_of_part(name)), default=-1)
    part, inside = (names[start], tuple(names[start + 1 :])) if start >= 0 else ("", (field.name,))
    for rule in framework.route_rules(project, handler, part, inside):
        rules.append(query.at(rule.value, tuple(map(Step, rule.path))))
    if rules:
        return (yield from settled(found, rules, is_strict=False))
    is_checked = f":{field.name}(" in handler.function.title or framework.is_read_by_middleware(
        project, handler, field.name
    )
    return doubted(found, "the route may check it") if is_checked else found


def _keys_of_rules(path: Path) -> list[str]:
    """Returns the keys under which a list of rules may describe a field: `sort`, `filter.sort` or `ids.*`."""
    names = ["*" if step.is_item else step.name for step in path if not step.called]
    keys = [".".join(names[start:]) for start, name in enumerate(names) if name != "*"]
    return list(dict.fromkeys(each for key in keys for each in (key, f"{key}.*", key.removesuffix(".*"))))
