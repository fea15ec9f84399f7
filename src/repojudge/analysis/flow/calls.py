"""The result of a call of one of the project's functions or classes."""

from collections.abc import Generator

from msgspec.structs import replace

from repojudge.analysis.flow.fields import field_of, is_closed_field, is_closed_in_model, is_record, opaque, step_to
from repojudge.analysis.flow.invocations import Invocation, exit_states
from repojudge.analysis.flow.library import library_result
from repojudge.analysis.flow.lookups import definitions, framework, members
from repojudge.analysis.flow.model import Followed, Hop, Origin, Origins, Query, doubted, merged, read_at, through
from repojudge.analysis.flow.operands import names_of
from repojudge.analysis.flow.schemas import form_field
from repojudge.analysis.flow.sources import request_object
from repojudge.analysis.flow.types import as_typed
from repojudge.analysis.solver import Question
from repojudge.analysis.symbols.arguments import SPREAD
from repojudge.analysis.symbols.model import ClassDefinition, Target
from repojudge.analysis.syntax.facts import MODULE
from repojudge.analysis.syntax.graph import ANY, RECEIVER, Node
from repojudge.analysis.templates.renders import is_named_like_a_render

_TARGETS = 24
_AS_TEXT = ("__str__", "toString", "__toString", "String")


def result_of(query: Query) -> Followed:
    call, world = query.node, query.world
    if world.is_marked(query.unit, query.at_node):
        return read_at(query.origin("marked", call.name), query.hop(""))
    if query.to.kind == "html" and _is_render(query):
        return ()  # the template is judged on its own lines
    is_fixed = all(query.unit.first(node).kind == "literal" for node in call.inputs[1:])
    if is_fixed and call.inputs[1:] and query.listed("translators", call.name):
        return ()
    callees = definitions.callees(query.project, query.spot())
    targets = [each for each in callees if isinstance(each, Target) and each.definition.function.statements]
    names = [*names_of(query), *(each.definition.function.label for each in targets)]
    if query.is_declared_safe(names):
        return ()
    returned = (each.definition.function.returns for each in callees if isinstance(each, Target))
    if query.path and (sent := request_object(query, (name for name in returned if "." in name))):
        return read_at(sent, query.hop(""))
    if kinds := [each for each in callees if isinstance(each, ClassDefinition)]:
        return (yield from _constructed(query, kinds[0]))
    if len(targets) > _TARGETS or not any(each.sure for each in targets):
        found = yield from _field_or_library(query)
        targets = targets[: _TARGETS * (len(targets) <= _TARGETS)]
    else:
        found = ()
    for target in targets:
        found += yield from returned_by(Invocation(query, call, target))
    return read_at(found, query.hop(""))


def _is_render(query: Query) -> bool:
    is_named = is_named_like_a_render(query.unit.language, query.node.name)
    return is_named and framework.renders_a_template(query.project, replace(query.spot(), line=query.node.line))


def returned_by(invocation: Invocation) -> Followed:
    query, function = invocation.query, invocation.target.definition.function
    summary = yield summary_of, query.moved(invocation.target.definition.index, unit=invocation.unit)
    if summary and query.to.kind == "html" and definitions.may_escape(query.project, invocation.target.definition):
        summary = doubted(summary, f"`{function.label}` may escape it")
    if any(query.to.is_made_safe(query.unit.language, name) for name in (function.name, function.label)):
        # Its name says that it escapes, and its body is given the benefit of the doubt.
        summary = tuple(each for each in summary if not each.doubt and each.sort != "unknown")
    return (yield from invocation.filled_in(summary))


def summary_of(query: Query) -> Followed:
    """Returns the origins of a function's result. The query's node is the function's index."""
    function = query.unit.file.functions[query.at_node]
    returns = "" if query.unit.grammar.modules == "folders" and query.path else function.returns
    return merged((yield from as_typed(query, returns, _returned(query, function.label))))


def _returned(query: Query, label: str) -> Followed:
    found: list[Origin] = []
    for leaving in query.unit.exits(query.at_node):
        if leaving.value:
            hop = Hop(query.unit, leaving.line, f"`{label}` returns it.")
            found += through((yield query.about(leaving.value)), hop)
    return tuple(found)


def _field_or_library(query: Query) -> Followed:
    """A getter that a record or a code generator provides reads its field."""
    call = query.node
    name = call.name.rpartition(".")[2]
    for kind in query.classes(call.inputs[0])[:1] if call.kind == "method" else ():
        is_parsed = query.listed("class_parsers", call.name) and is_closed_in_model(query, kind)
        if is_parsed or definitions.is_enum(query.project, kind):
            return ()
        if query.path and query.listed("generated_mappers", *(each.callee for each in kind.facts.decorators)):
            path = tuple(replace(step, owner=None) for step in query.path)
            return through((yield from query.about_all(call.inputs[1:], path)), query.hop(f"`{name}` copies it."))
        field = name[3].lower() + name[4:] if name.startswith("get") and name[3:] else name
        if not call.inputs[1:] and members.field(query.project, kind, field):
            step = step_to(query, kind, field)
            closure = is_closed_field(query, step)
            found = () if closure == "closed" else (yield query.about(call.inputs[0], (step, *query.path)))
            return doubted(found, f"`{field}` is validated") if closure else found
    return (yield from library_result(query))


def _constructed(query: Query, kind: ClassDefinition) -> Followed:
    project, call, path = query.project, query.node, query.path
    if definitions.is_enum(project, kind) or is_closed_in_model(query, kind):
        return ()
    if (validated := (yield from form_field(query, kind))) is not None:
        return validated
    if not path or path[0].called:
        return (yield from _as_text(query, kind))
    if path[0].owner and query.unit.grammar.enforces_types and definitions.are_siblings(project, path[0].owner, kind):
        return ()  # it came through a base class, and is not an object of the class that reads the field
    field = query.moved(query.at_node, (replace(path[0], owner=kind), *path[1:]))
    constructors = query.targets()
    found: tuple[Origin, ...] = ()
    is_set = bool(constructors)
    for target in constructors:
        invocation = Invocation(query, call, target)
        states = exit_states(invocation.unit, target.definition, RECEIVER)
        summary = yield from query.moved(0, unit=invocation.unit).about_all(filter(None, states))
        unset = [each for each in summary if invocation.owns(each) and each.unit.nodes[each.node].number == RECEIVER]
        is_set &= all(states) and not unset
        found += yield from invocation.filled_in(each for each in summary if each not in unset)
    if not constructors and (given := list(_arguments_for_field(query, kind))):
        return (yield from _from_arguments(query, given))
    if call.function == MODULE and path[0].owner:  # any function may change a module's object
        return (*found, *(yield field_of, field))
    return found if is_set else (*found, *(yield from _unset(query, kind)))


def _unset(query: Query, kind: ClassDefinition) -> Followed:
    """A field that the constructor leaves alone has the value that its class declares."""
    if declared := members.inherited_values(query.project, kind, query.path[0].name):
        return () if is_record(query, kind) else (yield query.world.follow, query.at(declared[0], query.path[1:]))
    if not definitions.foreign_bases(query.project, kind):
        return ()
    given = doubted((yield from query.about_all(query.node.inputs[1:], ())), f"it passes through `{kind.name}`")
    return (*given, *(yield from opaque(query, kind.name)))


def _arguments_for_field(query: Query, kind: ClassDefinition) -> list[tuple[str, int]]:
    """A class with no constructor takes its fields by name, or in the order of their declarations."""
    call, name = query.node, query.path[0].name
    fields = members.field_names(query.project, kind)
    keys = call.keys or ("",) * (len(call.inputs) - 1)
    named = [key or (fields[place] if place < len(fields) else SPREAD) for place, key in enumerate(keys)]
    fillers = (name,) if name.startswith("_") else (name, SPREAD)  # data is not spread into private fields
    return [(key, node) for key, node in zip(named, call.inputs[1:], strict=True) if key in fillers or name == ANY]


def _from_arguments(query: Query, given: list[tuple[str, int]]) -> Followed:
    found: list[Origin] = []
    for key, node in given:
        found += yield query.about(node, query.path if key == SPREAD else query.path[1:])
    return through(found, query.hop(f"It is put in a new `{query.node.name.rpartition('.')[2]}`."))


def printed_form(query: Query, kind: ClassDefinition) -> Generator[Question, Origins, Origins | None]:
    """Returns the origins of the text that an object of this class turns into, or None if the class does not say."""
    node = query.node
    for method in (method for name in _AS_TEXT for method in definitions.methods(query.project, kind, name)):
        run = Node("method", node.line, node.function, 0, "", (query.at_node,))
        return (yield from returned_by(Invocation(query, run, Target(method))))
    return None


def _as_text(query: Query, kind: ClassDefinition) -> Followed:
    call = query.node
    if not query.path and (printed := (yield from printed_form(query, kind))) is not None:
        return printed
    given = yield from query.about_all(call.inputs[1:], ())
    if query.unit.grammar.modules == "folders":  # a conversion to a named type
        return given
    given = doubted(given, f"it passes through `{kind.name}`")
    return (*given, *query.origin("unknown", kind.name)) if query.path else given
