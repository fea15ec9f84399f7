"""The result of a call of something outside the project. Tables say what it does with its operands."""

from collections.abc import Generator

from msgspec.structs import replace

from repojudge.analysis.flow.cases import SAFE
from repojudge.analysis.flow.containers import HANDLERS
from repojudge.analysis.flow.destinations import Destination, escapings_of
from repojudge.analysis.flow.fields import opaque
from repojudge.analysis.flow.invocations import Invocation, callbacks
from repojudge.analysis.flow.iteration import applied_to_items, with_callbacks
from repojudge.analysis.flow.lookups import definitions
from repojudge.analysis.flow.model import (
    ITEM,
    KEYS,
    Followed,
    Hop,
    Origins,
    Query,
    Step,
    as_parsed,
    doubted,
    tamed,
)
from repojudge.analysis.flow.operands import is_static_call, names_of, operands_of
from repojudge.analysis.flow.patterns import admits_only_words, effect_of_capturing, effect_of_replacing, literals_of
from repojudge.analysis.flow.schemas import Maybe, checked_by_library, schema_rule
from repojudge.analysis.flow.sources import is_setting, is_trusted, request_object
from repojudge.analysis.flow.state import kept_in_context
from repojudge.analysis.flow.validators import lets_through
from repojudge.analysis.matching.signatures import compiled, dotted, signatures
from repojudge.analysis.solver import Question
from repojudge.analysis.symbols.model import Target
from repojudge.analysis.syntax.graph import RESULT_MARK


def library_result(query: Query) -> Followed:
    call, names = query.node, names_of(query)
    name, language = call.name.rpartition(".")[2], query.unit.language
    if query.path and query.path[0].name.startswith(RESULT_MARK):
        has_data = query.path[0].name == f"{RESULT_MARK}0" or (
            query.path[0].name == f"{RESULT_MARK}1" and query.listed("two_results", *names)
        )
        return (yield query.about(query.at_node, query.path[1:])) if has_data else ()
    if query.path[:1] == (KEYS,) and query.listed("sequences", *names):
        return (yield query.about(query.at_node, (ITEM, *query.path[1:])))
    if query.to.kind == "schema":
        if query.listed("refinements", *names) and (yield from _is_strict_refinement(query)):
            return query.origin("closed", "")
        return (yield from schema_rule(query, names))
    if (
        query.listed("numbers", *names)
        or _validates_a_number(query)
        or (query.path[:1] == (KEYS,) and query.listed("splitters", *names))
    ):
        return () if query.to.needs_text else (yield from query.about_all(operands_of(query), ()))
    if any(query.to.is_made_safe(language, each) for each in (*names, *_filters(query))):
        return ()
    is_body = any(query.listed("request_streams", query.unit.first(node).name) for node in call.inputs[1:2])
    if is_body or (query.listed("request_calls", *names) and call.inputs[1:]):
        return query.origin("request", "the request's body" if is_body else name)
    if query.listed("file_readers", *names) and call.inputs[1:]:
        path = query.unit.first(call.inputs[1])
        if query.listed("upload_paths", path.name) and path.inputs:
            return (yield query.about(path.inputs[0], (Step("content"),)))
    if call.kind == "call" and (found := request_object(query, names)):
        return found
    return (yield from _from_operands(query, name, names))


def _from_operands(query: Query, name: str, names: list[str]) -> Followed:
    call, language = query.node, query.unit.language
    if (checked := (yield from checked_by_library(query, names))) is not None:
        return checked
    if escapings := [each for name in names for each in escapings_of(language, name)]:
        return (yield from _escaped(query, names, escapings[0]))
    for reader in (_replaced(query, names), _captured(query, names)):
        if (found := (yield from reader)) is not None:
            return found
    if query.path and not query.path[0].parsed and query.listed("decoders", *names):
        return (yield query.about(query.at_node, as_parsed(query.path)))
    if runs := list(callbacks(query, call, call.name)):
        return (yield from with_callbacks(query, name, runs))
    if query.listed("iterators", *names) and (applied := (yield from applied_to_items(query))) is not None:
        return applied
    if call.inputs[1:] and query.listed("context_readers", *names):
        return (yield from kept_in_context(query)) or query.origin("unknown", _label(query))
    if call.kind == "method" and query.listed("request", call.name) and query.listed("request_getters", name):
        return (yield from _request_method(query, name))
    if query.listed("stored", *names) and not query.listed("stream_ends", *names):
        return query.origin("stored", _label(query))
    handler = next((handler for table, handler in HANDLERS.items() if query.listed(table, *names)), _unknown)
    return (yield from handler(query, name))


def _filters(query: Query) -> list[str]:
    """Returns the flags that say what a call does to its value, as in `filter_var($a, FILTER_SANITIZE_ENCODED)`."""
    flags = (query.unit.first(node).name for node in query.node.inputs[2:])
    return [flag for flag in flags if flag.startswith("FILTER_")]


def _validates_a_number(query: Query) -> bool:
    given = [query.unit.first(node).name for node in query.node.inputs[1:]]
    is_hex = query.node.name.endswith(".toString") and given == ["hex"]
    return is_hex or query.listed("strict_filters", *given[1:])


def _is_strict_refinement(query: Query) -> Generator[Question, Origins, bool]:
    """Says whether the function or the expression that a schema's field must satisfy admits only harmless text."""
    call = query.node
    for node in call.inputs[1:2]:
        if any(admits_only_words(query, call.name, text) for text in literals_of(query, node)):
            return True
        for definition in definitions.functions(query.project, query.spot(node))[:1]:
            run = Invocation(query.towards(Destination("code")), call, Target(definition))
            return (yield from lets_through(run, 0, (), True)) == SAFE
    return False


def _built(query: Query) -> Generator[Question, Origins, Origins | None]:
    """Returns the origins of a field in a chain such as `Job.builder().name(a).build()`, or None for anything else."""
    call, name = query.node, query.node.name.rpartition(".")[2]
    if not query.path or not query.path[0].name.isidentifier() or not query.listed("builder_chains", call.name):
        return None
    if name.lower().removeprefix("with") == query.path[0].name.lower():
        return (yield from query.about_all(call.inputs[1:], query.path[1:]))
    return () if name == "builder" else (yield query.about(call.inputs[0]))


def _label(query: Query) -> str:
    return f"{'.'.join(dotted(query.node.name).rpartition('/')[2].split('.')[-2:])}()"


def _unknown(query: Query, name: str) -> Followed:
    """The result may hold anything. What becomes of the operands is in doubt."""
    call, path = query.node, query.path
    if (built := (yield from _built(query))) is not None:
        return built
    if any(query.listed("channels", query.unit.first(node).name) for node in call.inputs[1:2]):
        return query.origin("unknown", "what a channel delivers")
    names = names_of(query)
    if not is_static_call(query):
        found = yield from _unknown_method(query, name)
    elif found := request_object(query, names):
        return found
    elif any(is_setting(query, each) for each in names):
        return ()
    elif any(is_trusted(query.moved(query.at_node, ()), each) for each in names):
        found = ()  # a method of a constant holds nothing but what it is given
    else:
        found = yield from opaque(query, _label(query))
    if path and name.lower() in (path[0].name.lower(), f"with{path[0].name.lower()}"):  # a builder's setter
        return (*found, *(yield from query.about_all(call.inputs[1:], ())))
    is_read = any(each.sort == "request" and not each.doubt for each in found)
    is_lost = path and not query.listed("converters", *names)
    given = () if is_read or is_lost else (yield from query.about_all(call.inputs[1:], ()))
    return (*found, *doubted(given, f"it passes through `{name}`"))


def _request_method(query: Query, name: str) -> Followed:
    call = query.node
    key = query.unit.first(call.inputs[1]) if call.inputs[1:] else None
    steps = (Step(name, called=True), *([Step(key.name)] if key and key.kind == "literal" and key.number else ()))
    return (yield query.about(call.inputs[0], (*steps, *query.path)))


def _unknown_method(query: Query, name: str) -> Followed:
    call, unit = query.node, query.unit
    if query.listed("request_methods", name):  # only the receiver's origin can tell
        return (yield from _request_method(query, name))
    if query.path and query.listed("builder_steps", name):
        return (yield query.about(call.inputs[0]))
    if query.listed("field_getters", name) and not call.inputs[1:]:
        field = yield query.about(call.inputs[0], (Step(name[len("Get") :]), *query.path))
        if any(each.sort == "request" for each in field):
            return field
    held = yield query.about(call.inputs[0], ())
    root, members = unit.dotted(call.inputs[0])
    is_fixed = unit.first(call.inputs[0]).kind in ("literal", "text", "list") or (
        root and is_trusted(query.moved(query.at_node, ()), ".".join((unit.nodes[root].name, *members)))
    )
    known = doubted((each for each in held if is_fixed or each.sort != "unknown"), f"`{name}` is called on it")
    return known if is_fixed else (*known, *(yield from opaque(query, _label(query))))


def _escaped(query: Query, names: list[str], escaping: str) -> Followed:
    """The escaper is not enough for this destination."""
    subject = query.node.inputs[1:2] or query.node.inputs[:1]
    if query.to.kind != "html":
        found = yield from query.about_all(subject, ())
        is_for_sql = escaping == "html" and query.to.kind != "sql" and query.listed("sql_safe", *names)
        is_useless = is_for_sql or (query.listed("only_for_html", *names) and not query.to.is_quoted)
        return found if is_useless else doubted(found, f"it passes through `{names[0].rpartition('.')[2]}`")
    flags = (
        query.unit.nodes[each] for node in query.node.inputs[2:] for each in (node, *query.unit.first(node).inputs)
    )
    to = query.to.escaped("json" if any(flag.name.startswith("JSON_HEX") for flag in flags) else escaping)
    found = (yield from query.towards(to).about_all(subject, ())) if to else ()
    if to and to.context and to.context.kind == "tag":  # the markup around it may not all be known
        found = doubted(found, "it is escaped")
    return tamed(found) if escaping == "html" else found


def _filled_in(query: Query, template: int, placeholder: int, value: int) -> Followed:
    """A value that replaces a placeholder of a constant template stands where the placeholder stood."""
    text, mark = "".join(literals_of(query, template)[:1]), "".join(literals_of(query, placeholder)[:1])
    if not mark or mark not in text:
        return (yield query.about(value, ()))
    to = query.to.after_text(text.partition(mark)[0])
    found = (yield query.towards(to).about(value, ())) if to else ()
    hop = Hop(query.unit, query.node.line, "It is put in a template.", query.at_node, text.replace(mark, "{}"))
    return tuple(replace(origin.then(hop), join=origin.join or hop) for origin in found)


def _operands_by_row(query: Query, table: str, names: list[str]) -> list[int]:
    """Returns the subject, the pattern and any further operand that the table names for this call."""
    call, rows = query.node, signatures(query.unit.language, table)
    row = next((row for row in rows if any(compiled(row.call).fullmatch(dotted(name)) for name in names)), None)
    positions = [0 if key == "receiver" else int(key) + 1 for key in row.value] if row else []
    if not positions or max(positions[:2]) >= len(call.inputs):
        return []
    return [call.inputs[each] for each in positions if each < len(call.inputs)]


def _captured(query: Query, names: list[str]) -> Maybe:
    """Returns the origins of what a regular expression picks out of a text, or None for any other call."""
    if not (operands := _operands_by_row(query, "capturers", names)):
        return None
    effect = effect_of_capturing(query, literals_of(query, operands[1]))
    found = () if effect == "safe" and query.to.needs_text else (yield query.about(operands[0], ()))
    return doubted(found, "a regular expression picks a part of it") if effect else found


def _replaced(query: Query, names: list[str]) -> Maybe:
    call = query.node
    if not (operands := _operands_by_row(query, "replacers", names)):
        return None
    subject, pattern, *replacements = operands
    new = [text for node in replacements for text in literals_of(query, node)]
    effect = effect_of_replacing(query, call.name, literals_of(query, pattern), new)
    found = () if effect == "safe" else (yield query.about(subject, ()))
    found = doubted(found, "characters are replaced in it") if effect else found
    for node in replacements:
        found += yield from _filled_in(query, subject, pattern, node)
        for definition in definitions.functions(query.project, query.spot(node)):
            unit = query.project.unit(definition.file)
            exits = unit.exits(definition.index)
            made = yield from query.moved(0, (), unit).about_all(each.value for each in exits if each.value)
            found += tuple(each for each in made if each.unit.nodes[each.node].function != definition.index)
    return found
