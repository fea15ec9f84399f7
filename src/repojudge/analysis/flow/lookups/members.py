"""The fields of classes: how each is declared, and who writes to it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from repojudge.analysis.core import Analysis, once
from repojudge.analysis.flow.project import Spot, lookup
from repojudge.analysis.matching.signatures import listed
from repojudge.analysis.symbols.model import ClassDefinition
from repojudge.analysis.symbols.table import symbols
from repojudge.analysis.syntax.facts import MODULE, Assignment, FileFacts
from repojudge.analysis.syntax.graph import GATHERERS, RECEIVER

_HEIRS_SEARCHED = 60
_LINES_OF_A_STRUCT = 100
_MARKS_A_VALIDATOR = re.compile(r"valid|AssertTrue")
_NARROWING_KEYS = frozenset({"pattern", "regex", "regexp", "choices", "validators"})


class Field(NamedTuple):
    owner: ClassDefinition
    """The class that declares it, which may be a base of the one that was asked about."""
    is_in_body: bool
    """The class's body declares it, and not a method."""
    type: str
    annotation: str
    decorators: tuple[str, ...]
    maker: str
    """The callee that makes its value, such as `models.CharField`."""
    patterns: tuple[tuple[str, str], ...]
    """The regular expressions that it must match, each with the name of what declares it."""
    is_validated: bool
    """It has choices or a validator."""
    is_public: bool


@once
def _declared(analysis: Analysis) -> dict[tuple[str, str, str], Assignment]:
    """By file, class and name, the first assignment of each field."""
    found: dict[tuple[str, str, str], Assignment] = {}
    for file in analysis.syntax.select("source"):
        for item in file.assignments if file.classes else ():
            if item.owner and (item.function == MODULE or item.scope == "instance"):
                found.setdefault((file.path, item.owner, item.target.rpartition(".")[2]), item)
    return found


@once
def _assigning(analysis: Analysis) -> dict[str, list[FileFacts]]:
    """By name, the files that assign a member of that name."""
    found = defaultdict(list)
    for file in analysis.syntax.select("source"):
        targets = (item.target for item in file.assignments if "." in item.target)
        for name in {target.replace("[]", "").rpartition(".")[2] for target in targets}:
            found[name].append(file)
    return dict(found)


def _declaration(analysis: Analysis, kind: ClassDefinition, name: str) -> tuple[ClassDefinition, Assignment] | None:
    declared, lineage = _declared(analysis), symbols(analysis).hierarchy.lineage(kind)
    return next(((each, item) for each in lineage if (item := declared.get((each.file.path, each.name, name)))), None)


@lookup
def field(analysis: Analysis, kind: ClassDefinition, name: str) -> Field | None:
    if not (found := _declaration(analysis, kind, name)):
        return None
    owner, item = found
    return Field(
        owner,
        item.function == MODULE,
        item.type,
        item.annotation,
        tuple(call.callee for call in item.decorators),
        item.value.text if item.value.kind == "call" else "",
        tuple(_patterns_of(owner.file.language, item)),
        _has_validator(analysis, owner, name) or not _NARROWING_KEYS.isdisjoint(item.value.keys),
        "public" in item.modifiers,
    )


def _has_validator(analysis: Analysis, owner: ClassDefinition, name: str) -> bool:
    """Says whether a method that is marked as a validator is declared for the field, or reads it."""
    lines, mention = analysis.snapshot.lines(owner.file.path), re.compile(rf"""[."']{re.escape(name)}\b|["']\*["']""")
    return any(
        any(map(mention.search, lines[each.line - 1 : each.end_line]))
        for each in owner.file.functions
        if each.owner == owner.name
        and ("post_init" in each.name or any(_MARKS_A_VALIDATOR.search(call.name) for call in each.decorators))
    )


def _patterns_of(language: str, item: Assignment) -> Iterator[tuple[str, str]]:
    declarers = [(call.callee, call.arguments[:1]) for call in item.decorators]
    declarers.append((item.value.text, tuple(filter(None, map(item.value.get, ("pattern", "regex"))))))
    for name, values in declarers:
        if name == item.value.text or listed(language, "narrowed_fields", name):
            yield from ((name, value.text) for value in values if value.constant)


@lookup
def in_unnamed_struct(analysis: Analysis, variable: Spot, name: str) -> str:
    """Returns a field's type and tag, where the variable is declared as `struct { ... }`."""
    line = symbols(analysis).units.of(variable.file).nodes[variable.node].line
    lines = analysis.snapshot.lines(variable.file.path)[line - 1 : line + _LINES_OF_A_STRUCT]
    body = "\n".join(lines).partition("}")[0]
    found = re.search(rf"(?:^|[{{;,])\s*{re.escape(name)}(?:, \w+)*\s+([^;\n]+)", body, re.MULTILINE)
    return found[1] if found else ""


@lookup
def has_field(analysis: Analysis, kind: ClassDefinition, name: str) -> bool:
    """Says whether the class, one of its bases or one of its subclasses seems to have such a field."""
    table = symbols(analysis)
    family = (*table.hierarchy.lineage(kind), *table.hierarchy.descendants(kind)[:_HEIRS_SEARCHED])
    return _declaration(analysis, kind, name) is not None or any(
        name in (unit := table.units.of(each.file)).stores or name in unit.graph.fields.get(each.name, ())
        for each in family
    )


@lookup
def class_of_field(analysis: Analysis, kind: ClassDefinition, name: str) -> ClassDefinition | None:
    """Returns the project's class that the field, or each of its items, is declared to be of."""
    table, found = symbols(analysis), _declaration(analysis, kind, name)
    inner = found and table.hierarchy.named(table.units.of(found[0].file), found[1].type.rpartition("]")[2])
    return inner if isinstance(inner, ClassDefinition) else None


@lookup
def field_names(analysis: Analysis, kind: ClassDefinition) -> list[str]:
    """Returns what the class's own body declares, in order."""
    return list(symbols(analysis).units.of(kind.file).graph.fields.get(kind.name, ()))


def _in_bodies(analysis: Analysis, kinds: tuple[ClassDefinition, ...], name: str) -> Iterator[Spot]:
    for each in kinds:
        if node := symbols(analysis).units.of(each.file).graph.fields.get(each.name, {}).get(name):
            yield Spot(each.file, node)


@lookup
def inherited_values(analysis: Analysis, kind: ClassDefinition, name: str) -> list[Spot]:
    """Returns the field as the class's body and those of its bases declare it, nearest first."""
    return list(_in_bodies(analysis, symbols(analysis).hierarchy.lineage(kind), name))


@lookup
def initial_values(analysis: Analysis, kind: ClassDefinition, name: str) -> list[Spot]:
    """Returns the same for subclasses too, unless the value is null."""
    table, found = symbols(analysis), []
    for spot in _in_bodies(analysis, (*table.hierarchy.lineage(kind), *table.hierarchy.descendants(kind)), name):
        unit = table.units.of(spot.file)
        value = unit.first(next(iter(unit.nodes[spot.node].inputs), spot.node))
        if (value.kind, value.name, value.number) != ("literal", "null", 0):
            found.append(spot)
    return found


@lookup
def writers(analysis: Analysis, kind: ClassDefinition, name: str) -> list[Spot]:
    """Returns the nodes that store in the field, add to it, or make an object of a class that has no constructor."""
    table, found = symbols(analysis), []
    family = {*table.hierarchy.lineage(kind), *table.hierarchy.descendants(kind)}
    files = {*(each.file for each in family), *_assigning(analysis).get(name, ())}
    for unit in map(table.units.of, sorted(files, key=lambda file: file.path)):
        for index in unit.changes.get(name, ()):
            node = unit.nodes[index]
            is_change = node.kind == "store" or (
                node.number == RECEIVER and unit.nodes[node.inputs[1]].name.rpartition(".")[2] in GATHERERS
            )
            if is_change and not family.isdisjoint(table.classes(unit.file, node.inputs[0])):
                found.append(Spot(unit.file, index))
    if not table.hierarchy.constructors(kind):
        for unit, call in table.calls.named(table.units.of(kind.file).grammar.family, kind.name):
            if call.arguments and kind in table.classes(unit.file, call.node):
                found.append(Spot(unit.file, call.node))
    return found


@lookup
def kept_on_requests(analysis: Analysis, language: str, name: str) -> list[tuple[Spot, str]]:
    """Returns each value that is put in `g.name`, `req.name` or their kin, with that target as it is written."""
    found = []
    for file in _assigning(analysis).get(name, ()):
        for item in file.assignments if file.language == language else ():
            holder, _, member = item.target.rpartition(".")
            if member == name and item.value.node and listed(language, "request_state", holder):
                found.append((Spot(file, item.value.node, item.line), item.target))
    return found
