"""Answers questions about expressions from the symbol table: where a value is made, what it holds, what it calls."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from operator import attrgetter

from repojudge.analysis.core import Analysis, once
from repojudge.analysis.imports.resolver import shared_folders
from repojudge.analysis.languages import FOLDER_OF
from repojudge.analysis.matching.signatures import compiled
from repojudge.analysis.places import Place
from repojudge.analysis.routes.expressions import Expression
from repojudge.analysis.routes.words import last, says
from repojudge.analysis.symbols.arguments import arguments_for
from repojudge.analysis.symbols.inference import is_property
from repojudge.analysis.symbols.model import ClassDefinition, Declaration, Definition, Instance, Module, Target
from repojudge.analysis.symbols.modules import DEFAULT, Found
from repojudge.analysis.symbols.table import symbols
from repojudge.analysis.symbols.units import Unit
from repojudge.analysis.syntax.facts import MODULE, Block, Call, FileFacts, Parameter
from repojudge.analysis.syntax.graph import ANY, EACH, RECEIVER, RESULT_MARK

ORIGINS_READ = 400
_DEPTH = 8
_CALLERS_READ = 2_000
_HOLDS_ONE = frozenset({"variable", "address", "store", "after", "checked"})
_LIST_BUILDERS = ("append", "extend", "push", "insert")
_LINE = attrgetter("line")

Stop = Callable[[Expression], bool]


def is_call(value: Expression) -> bool:
    return value.is_call


class Program:
    """A snapshot's production code."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.symbols = symbols(analysis)
        self.files = [file for file in analysis.syntax.select("source") if file.graph]
        self.resolved = cache(self._resolved)
        self.source = cache(self._source)
        self.text = cache(self._find_text)
        self._earlier = cache(self._find_earlier)
        self._imports = cache(self._is_imported)
        self._nodes_by_function = cache(_nodes_by_function)
        self._decorated = cache(_decorated_nodes)

    def at(self, file: FileFacts, node: int) -> Expression:
        return Expression(self.symbols.units.of(file), node)

    def whole(self, file: FileFacts) -> Expression:
        return self.at(file, 0)

    def uses(self, file: FileFacts, modules: str) -> bool:
        """Returns whether any file of this one's language imports such a module. True if none is asked for."""
        return not modules or self._imports(FOLDER_OF[file.language], modules)

    def _is_imported(self, folder: str, modules: str) -> bool:
        return any(map(compiled(modules).fullmatch, self._modules[folder]))

    @cached_property
    def _modules(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = defaultdict(set)
        for file in self.files:
            found[FOLDER_OF[file.language]].update(each.module for each in file.imports)
        return found

    # Values

    def origins(self, value: Expression, stop: Stop = is_call, depth: int = 0) -> list[Expression]:
        """Returns the expressions that make a value, through variables, imports, fields and calls up to `stop`."""
        return [each for each, is_last in self._walk(value, stop, depth) if is_last]

    def calls_behind(self, value: Expression, stop: Stop) -> list[Expression]:
        """Returns the calls through which a value comes."""
        return [each for each, _ in self._walk(value, stop, 0) if each.is_call]

    def _walk(self, value: Expression, stop: Stop, depth: int) -> Iterator[tuple[Expression, bool]]:
        pending, seen = [value], {value}
        while pending and len(seen) < ORIGINS_READ:
            each = pending.pop()
            earlier = [] if each.is_call and stop(each) else self._earlier(each, depth)
            yield each, not earlier
            fresh = [one for one in dict.fromkeys(earlier) if one not in seen]
            seen.update(fresh)
            pending += reversed(fresh)

    def _find_earlier(self, value: Expression, depth: int) -> list[Expression]:
        node, unit = value.node, value.unit
        if node.kind in _HOLDS_ONE or node.kind == "either":
            if (assigned := unit.assigned[value.index]) != value.index:
                return [Expression(unit, assigned)]
            late = [Expression(unit, each) for each in unit.late.get(value.index, ())]
            given = [*(value.inputs if node.kind == "either" else value.inputs[:1]), *late]
            return [each for each in given if each.node.name != "null" and each.node.kind not in ("constant", "lost")]
        if value.is_call:
            is_made = value.is_new or any(
                each.function.name == unit.grammar.constructor for each in self.targets(value)
            )
            return [] if is_made else [each for target in self.targets(value) for each in self.returned(target)]
        if node.kind not in ("name", "module", "member") or depth > _DEPTH:
            return []
        root, members = unit.dotted(value.index)
        found = self._declared(self.symbols.modules.find(unit, unit.nodes[root].name, members), depth) if root else []
        if not found and node.kind == "member":
            found = self._member(value.inputs[0], node.name, depth)
        return [each for each in found if each != value]

    def _declared(self, found: Found, depth: int) -> list[Expression]:
        start, members = found
        if isinstance(start, Module):
            start, members = self.symbols.modules.follow(Found(start, (DEFAULT, *members)))
        if isinstance(start, ClassDefinition) and len(members) == 1:
            return self.field(start, members[0])
        values = [Expression(start.unit, start.node)] if isinstance(start, Declaration) else []
        for name in members:
            values = [each for value in values for each in self._member(value, name, depth)]
        return values

    def _member(self, holder: Expression, name: str, depth: int) -> list[Expression]:
        if name == f"{RESULT_MARK}0" and not self.targets(holder):
            return [holder]
        found = []
        for origin in self.origins(holder, lambda call: name[:1] != RESULT_MARK, depth + 1):
            if origin.node.kind in ("map", "list"):
                entries = zip(origin.node.keys, origin.inputs, strict=False)
                found += [each for key, each in entries if name in (key, ANY, EACH)]
        return found or [each for owner in self.classes(holder) for each in self.field(owner, name)]

    def given(self, parameter: Expression) -> list[tuple[Expression, Expression]]:
        """Returns each call of a parameter's function, with what it passes to the parameter."""
        if parameter.node.number == RECEIVER:
            return []
        found = []
        for site in self.symbols.callers(parameter.definition)[:_CALLERS_READ]:
            call = self.at(site.file, site.call.node)
            arguments = arguments_for(call.node, site.target, parameter.node.number) if call.is_call else []
            found += [(call, Expression(call.unit, each.node)) for each in arguments if not each.inside]
        return found

    def items(self, value: Expression, stop: Stop = is_call) -> list[Expression]:
        """Returns the items of a list, however it is put together. Any other value is its own one item."""
        found, pending, seen = [], [value], {value}
        while pending:
            parts = self._parts(each := pending.pop(), stop)
            if parts is None:
                found.append(each)
            fresh = [part for part in dict.fromkeys(parts or ()) if part not in seen]
            seen.update(fresh)
            pending += reversed(fresh)
        return found

    def _parts(self, value: Expression, stop: Stop) -> list[Expression] | None:
        """Returns what a list is written with, joined from or given later. None if it is no list."""
        parts, is_list = list[Expression](), False
        for each, is_last in self._walk(value, stop, 0):
            node = each.node
            if is_last and (node.kind == "list" or (node.kind in ("text", "operation") and not node.name.strip("+{}"))):
                parts, is_list = [*parts, *each.inputs], True
            parts += _appended(each)
        return parts if parts or is_list else None

    def _find_text(self, value: Expression, depth: int = 0, caller: Expression | None = None) -> str | None:
        """Returns the text of a value with `{}` for each unknown part, or None if it is not text.

        A parameter has the text that `caller` passes to it.
        """
        origins = self.origins(value) if depth < _DEPTH else []
        for origin in sorted(origins, key=lambda each: each.node.kind != "literal"):
            node = origin.node
            if node.kind == "literal" and node.number:
                return node.name
            if node.kind == "text":
                return self._filled(origin, depth, caller)
            if node.kind == "parameter" and caller:
                return next((self.text(each, depth + 1) for call, each in self.given(origin) if call == caller), None)
        return None

    def _filled(self, text: Expression, depth: int, caller: Expression | None) -> str:
        holes = [each for each in text.inputs if each.first.node.kind not in ("literal", "text")]
        if text.node.name == "+":
            return "".join(
                part if (part := self.text(each, depth + 1, caller)) is not None else "{}" for each in text.inputs
            )
        first, *rest = text.node.name.split("{}")
        if len(rest) != len(holes):
            return text.node.name
        parts = (part if (part := self.text(hole, depth + 1, caller)) is not None else "{}" for hole in holes)
        return first + "".join(part + after for part, after in zip(parts, rest, strict=True))

    def texts(self, value: Expression) -> list[str]:
        """Returns the text of a value, or of each item of a list."""
        items = [value] if value.first.node.kind == "text" else self.items(value)
        return [text for item in items if (text := self.text(item)) is not None]

    def top_level(self, file: FileFacts, name: str) -> Expression | None:
        node = self.symbols.units.of(file).graph.names.get(name)
        return self.at(file, node) if node else None

    def top_level_values(self, file: FileFacts) -> list[Expression]:
        return [self.at(file, node) for node in self.symbols.units.of(file).graph.names.values()]

    def named(self, beside: Expression, name: str) -> list[Expression]:
        """Returns the variable with this full dotted name, as the expression's file would find it."""
        return self._declared(self.symbols.modules.find_absolute(beside.unit, name), 0)

    # Functions

    def functions(self, value: Expression) -> list[Definition]:
        return [each.definition for each in self.symbols.of_node(value.unit, value.index) if isinstance(each, Target)]

    def _resolved(self, call: Expression) -> list[Target]:
        return self.symbols.resolved(call.file, Call("", "", 0, 0, node=call.index)) if call.is_call else []

    def targets(self, call: Expression) -> list[Definition]:
        """Returns the functions that a call runs. A guess by name counts only where there is one candidate."""
        found = self.resolved(call)
        return [each.definition for each in found if each.sure or len(found) == 1]

    def is_check(self, call: Expression) -> bool:
        """Returns whether a call tests the caller's rights, by its name or by the policy's word."""
        name = last(call.name)
        if self.analysis.declared.is_guard(call.name):
            return True
        spelled = last(call.name, 3) if says("bare_check", name) else name
        return says("check", spelled) and not says("not_guard", name)

    def returned(self, function: Definition) -> list[Expression]:
        exits = self.symbols.units.of(function.file).exits(function.index)
        return [self.at(function.file, each.value) for each in exits if each.value]

    def inside(self, function: Definition) -> list[Expression]:
        """Returns the nodes of a function and of the functions written in it, in the order that they were read."""
        unit = self.symbols.units.of(function.file)
        return [Expression(unit, index) for index in self._nodes_by_function(unit).get(function.index, ())]

    def calls(self, function: Definition) -> list[Expression]:
        return [each for each in self.inside(function) if each.is_call]

    def branches(self, function: Definition) -> list[Block]:
        blocks, facts = function.file.blocks, function.function
        within = blocks[bisect_left(blocks, facts.line, key=_LINE) : bisect_right(blocks, facts.end_line, key=_LINE)]
        return [block for block in within if block.kind == "branch"]

    def _source(self, function: Definition) -> str:
        lines = self.analysis.snapshot.lines(function.file.path)
        return "\n".join(
            lines if function.index == MODULE else lines[function.function.line - 1 : function.function.end_line]
        )

    def decorators(self, function: Definition) -> list[Expression]:
        return self._of_calls(function.file, function.function.decorators)

    def _of_calls(self, file: FileFacts, calls: Sequence[Call]) -> list[Expression]:
        return [self.at(file, call.node) for call in calls if call.node]

    def decorated(self, decorator: Expression) -> Expression | None:
        """Returns the function or class that a decorator stands on."""
        node = self._decorated(decorator.unit).get(decorator.index)
        return Expression(decorator.unit, node) if node else None

    def parameter(self, function: Definition, parameter: Parameter) -> Expression | None:
        nodes = (each for each in self.inside(function) if each.node.kind == "parameter")
        return next((each for each in nodes if each.node.number == parameter.position), None)

    def markers(self, function: Definition, parameter: Parameter) -> list[Expression]:
        """Returns a parameter's decorators and the calls in its annotation, also where an alias holds them."""
        found = self._of_calls(function.file, parameter.markers)
        for file, alias in (
            self.symbols.variables(function.file, parameter.type) if parameter.type and not found else ()
        ):
            first, end = (
                bisect_left(file.calls, alias.line, key=_LINE),
                bisect_right(file.calls, alias.end_line, key=_LINE),
            )
            found += self._of_calls(file, file.calls[first:end])
        return found

    # Classes

    def classes(self, value: Expression) -> list[ClassDefinition]:
        """Returns the project's classes that a value is, names or is an instance of."""
        node = value.first.node
        if node.kind == "member" and node.name == "class":
            value = value.first.inputs[0]
        found = (
            each.of if isinstance(each, Instance) else each for each in self.symbols.of_node(value.unit, value.index)
        )
        return list(dict.fromkeys(each for each in found if isinstance(each, ClassDefinition)))

    def classes_of(self, file: FileFacts) -> list[ClassDefinition]:
        return [ClassDefinition(file, index) for index in range(len(file.classes))]

    def classes_called(self, name: str, near: FileFacts) -> list[ClassDefinition]:
        """Returns the class of this short name that is nearest to the file, if there is one."""
        found = self._classes_by_name.get((FOLDER_OF[near.language], name), [])
        return sorted(found, key=lambda each: (each.file is not near, -shared_folders(each.file.path, near.path)))[:1]

    @cached_property
    def _classes_by_name(self) -> dict[tuple[str, str], list[ClassDefinition]]:
        found = defaultdict(list)
        for owner in (owner for file in self.files for owner in self.classes_of(file)):
            found[FOLDER_OF[owner.file.language], owner.name].append(owner)
        return found

    def properties(self, holder: Expression, name: str) -> list[Definition]:
        """Returns the method that computes a member of the value, if there is one."""
        if name not in self._property_names:
            return []
        methods = (
            method for owner in self.classes(holder)[:1] for method in self.symbols.hierarchy.methods(owner, name)
        )
        return [method for method in methods if is_property(method)][:1]

    def overriding_properties(self, owner: ClassDefinition) -> frozenset[Definition]:
        """Returns the properties of the class that take the place of one in a base class."""
        hierarchy = self.symbols.hierarchy
        return frozenset(
            method
            for method in (self.methods(owner, inherited=True) if self._property_names else ())
            if is_property(method)
            and sum(bool(hierarchy.own_methods(each, method.function.name)) for each in hierarchy.lineage(owner)) > 1
        )

    @cached_property
    def _property_names(self) -> frozenset[str]:
        found = (Definition(file, index) for file in self.files for index in range(len(file.functions)))
        return frozenset(each.function.name for each in found if is_property(each))

    def base_names(self, owner: ClassDefinition) -> list[str]:
        return [base for each in self.symbols.hierarchy.lineage(owner) for base in each.facts.bases]

    def class_decorators(self, owner: ClassDefinition) -> list[Expression]:
        return self._of_calls(owner.file, owner.facts.decorators)

    def class_place(self, owner: ClassDefinition) -> Place:
        return Place(owner.file.path, max([owner.facts.line, *(call.end_line + 1 for call in owner.facts.decorators)]))

    def methods(self, owner: ClassDefinition, inherited: bool = False) -> list[Definition]:
        found: dict[str, Definition] = {}
        for each in self.symbols.hierarchy.lineage(owner) if inherited else (owner,):
            for index, function in enumerate(each.file.functions):
                if function.owner == each.name:
                    found.setdefault(function.name, Definition(each.file, index))
        return list(found.values())

    def fields(self, owner: ClassDefinition) -> list[Expression]:
        """Returns the values of the fields that the class's own body declares."""
        declared = self.symbols.units.of(owner.file).graph.fields.get(owner.name, {})
        return [self.at(owner.file, node) for node in declared.values()]

    def field(self, owner: ClassDefinition, name: str) -> list[Expression]:
        """Returns what the nearest class that has the field puts in it, or else the field's declaration."""
        for each in self.symbols.hierarchy.lineage(owner):
            unit = self.symbols.units.of(each.file)
            stores = (unit.nodes[index] for index in unit.stores.get(name, ()))
            found = [
                store.inputs[1]
                for store in stores
                if store.keys == (name,) and Expression(unit, store.inputs[0]).is_this
            ]
            declared = unit.graph.fields.get(each.name, {}).get(name)
            if found or declared:
                return [Expression(unit, node) for node in found or [declared or 0]]
        return []


def _appended(value: Expression) -> Iterator[Expression]:
    """Yields what was added to a list between its assignment and this use."""
    while value.node.kind == "after":
        value, call = value.inputs
        if call.name.endswith(_LIST_BUILDERS):
            yield from call.positional


def _nodes_by_function(unit: Unit) -> dict[int, list[int]]:
    found = defaultdict(list)
    for index, node in enumerate(unit.nodes):
        function = node.function
        if function == MODULE and node.line:
            found[MODULE].append(index)
        while function != MODULE:
            found[function].append(index)
            function = unit.file.functions[function].parent
    return found


def _decorated_nodes(unit: Unit) -> dict[int, int]:
    classes = {(each.name, each.line): each.decorators for each in unit.file.classes}
    found: dict[int, int] = {}
    for index, node in enumerate(unit.nodes):
        if node.kind in ("function", "class"):
            is_function = node.kind == "function"
            calls = (
                unit.file.functions[node.number].decorators if is_function else classes.get((node.name, node.line), ())
            )
            found |= {call.node: index for call in calls}
    return found


@once
def program_of(analysis: Analysis) -> Program:
    return Program(analysis)
