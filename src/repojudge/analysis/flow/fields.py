"""Where an object cannot be followed, a field may hold anything that the project ever puts in that field."""

import re
from typing import Literal

from repojudge.analysis.flow.lookups import definitions, members
from repojudge.analysis.flow.model import Followed, Hop, Origin, Query, Step, continued, doubted, merged, read_at
from repojudge.analysis.flow.patterns import admits_only_words
from repojudge.analysis.flow.project import Spot
from repojudge.analysis.flow.types import holds_no_text, names_in
from repojudge.analysis.matching.signatures import listed
from repojudge.analysis.symbols.model import ClassDefinition
from repojudge.analysis.syntax.facts import FileFacts
from repojudge.analysis.syntax.graph import EACH, KEY, LOST

OTHER_OBJECT = "it may be another object's field"
_WRITERS = 60
_CLOSING_TAG = re.compile(r'(?:binding|validate):"[^"]*\b(?:oneof|alpha|alphanum|numeric|number|uuid\d?|hexadecimal)\b')
_PATTERN = re.compile(r"""(?:pattern|regex)=r?(["'])(.*?)\1""")
_LOOSE_TAG = r"(?:required\w*|omitempty|dive|min|max|len|[gl]te?|-)(?:=[^,\"]*)?"
_NARROWING = re.compile(rf'pattern=|regex=|Validator\(|(?:binding|validate):"(?!(?:{_LOOSE_TAG},?)*+")')


def step_to(query: Query, kind: ClassDefinition, name: str) -> Step:
    """Returns the step to a member of the class. It names the class if that has such a field."""
    return Step(name, owner=kind if members.has_field(query.project, kind, name) else None)


def is_closed_field(query: Query, step: Step) -> Literal["closed", "narrowed", ""]:
    """Says whether a field's type or its validators keep free text out, or may."""
    field = step.owner and members.field(query.project, step.owner, step.name)
    if not field or not field.is_in_body or not query.to.needs_text:
        return ""
    written, makers = field.annotation or field.type, (*field.decorators, field.maker)
    if is_closed_type(query, field.owner.file, written) or query.listed("closed_fields", *makers):
        return "closed"
    aliases = (
        definitions.alias(query.project, field.owner.file, name) for name in names_in(query.unit.language, written)
    )
    written = " ".join((written, *aliases))
    patterns = (*field.patterns, *(("", found[1]) for found in _PATTERN.findall(written)))
    if any(admits_only_words(query, callee, text) for callee, text in patterns):
        return "closed"
    is_narrowed = field.is_validated or query.listed("narrowed_fields", *makers) or _NARROWING.search(written)
    return "narrowed" if is_narrowed else ""


def is_closed_type(query: Query, file: FileFacts, written: str) -> bool:
    """`written` is a field's type, with its tag."""
    return bool(written) and (holds_no_text(query, file, written) or bool(_CLOSING_TAG.search(written)))


def closure_on_path(query: Query, kind: ClassDefinition) -> Literal["closed", "narrowed", ""]:
    """Says the same of the fields that the path leads through, from an object of this class."""
    current = kind
    for step in (step for step in query.path if not step.is_item):
        if closure := is_closed_field(query.moved(query.at_node, ()), step_to(query, current, step.name)):
            return closure
        if not (inner := members.class_of_field(query.project, current, step.name)):
            break
        current = inner
    return ""


def is_closed_in_model(query: Query, kind: ClassDefinition) -> bool:
    """A model that checks its data has only the keys that it declares, and only values of their types."""
    if not query.path or not query.listed("closed_models", *definitions.foreign_bases(query.project, kind)):
        return False
    return [step.name for step in query.path] in ([KEY], [EACH]) or closure_on_path(query, kind) == "closed"


def is_constant(query: Query, field: str) -> bool:
    """Where a capital makes a name public, `ID` and `URL` are fields like any other."""
    return field.isupper() and query.unit.grammar.modules != "folders"


def is_record(query: Query, kind: ClassDefinition) -> bool:
    """Says whether the class is mapped to a database's table."""
    names = [*definitions.foreign_bases(query.project, kind), *(call.callee for call in kind.facts.decorators)]
    return any(listed(kind.file.language, "record_classes_by_base", name) for name in names)


def last_field(query: Query) -> Query | None:
    """Returns the question about the last field on the path whose class is known."""
    starts = [position for position, step in enumerate(query.path) if step.owner]
    return query.moved(query.at_node, query.path[starts[-1] :]) if starts else None


def opaque(query: Query, label: str, is_made_here: bool = False) -> Followed:
    """Returns the origins of a value that cannot be followed further. `is_made_here` if the project built it."""
    field = last_field(query)
    if not field:
        return query.origin("unknown", label)
    found = yield field_of, field
    is_stored = any(each.sort == "stored" for each in found)
    return found if is_made_here or is_stored else (*found, *query.origin("unknown", label))


def name_of_field(query: Query) -> str:
    step = query.path[0]
    return f"{step.owner.name}.{step.name}" if step.owner else step.name


def field_of(query: Query) -> Followed:
    """Returns all that the field at the start of the path can hold, in any object of its class."""
    kind, name = query.path[0].owner, query.path[0].name
    assert kind is not None
    home = query.at(Spot(kind.file, LOST))
    if home != query:
        return (yield field_of, home)
    label = name_of_field(query)
    if query.listed("settings_classes", *definitions.foreign_bases(query.project, kind)):
        return ()
    if is_record(query, kind) and not is_constant(query, name):
        return query.origin("stored", label)
    if _is_set_by_the_browser(query, kind, name):
        return read_at(
            query.origin("request", name, "its component may check it"), Hop(query.unit, kind.facts.line, "")
        )
    values, writers = members.initial_values(query.project, kind, name), members.writers(query.project, kind, name)
    if not (values or writers) or len(writers) > _WRITERS:
        setting = members.field(query.project, kind, name)
        is_setting = setting and query.listed("trusted", *setting.decorators)
        return () if is_setting else query.origin("unknown", label)
    found: list[Origin] = []
    for value in values:
        found += yield query.world.complete, query.at(value, query.path[1:])
    for writer in writers:
        found += yield from _written(query.at(writer))
    return merged(found)


def _is_set_by_the_browser(query: Query, kind: ClassDefinition, name: str) -> bool:
    """The page of a live component can set any public field that is not locked."""
    if not query.listed("live_components", *definitions.foreign_bases(query.project, kind)):
        return False
    field = members.field(query.project, kind, name)
    is_open = field and field.is_public and not query.listed("locks", *field.decorators)
    return bool(field and is_open and field.type in ("", "string", "array"))


def _written(query: Query) -> Followed:
    """What one place puts in the field. What it was given may have gone into another object of the class."""
    found: list[Origin] = []
    node = query.node
    for origin in (yield query.about(query.at_node)):
        is_old_value = origin.unit is query.unit and origin.node == node.same and node.kind in ("store", "after")
        if origin.sort != "parameter" and not is_old_value:
            found.append(origin)
        elif not is_old_value or [step.name for step in origin.path[:1]] != [query.path[0].name]:
            given = yield (
                query.world.complete,
                Query(query.world, origin.unit, origin.node, origin.path, origin.to or query.to),
            )
            found += doubted(continued(given, origin), OTHER_OBJECT)
    return tuple(found)
