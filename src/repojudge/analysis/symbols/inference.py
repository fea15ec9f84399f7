"""Works out what a value can be, from declared types, constructions, returns, fields and callers."""

import re
from collections.abc import Iterable

from repojudge.analysis.solver import Question, Work
from repojudge.analysis.symbols.arguments import SPREAD, accepts, arguments_for, names_its_object
from repojudge.analysis.symbols.calls import CallIndex
from repojudge.analysis.symbols.classes import Classes
from repojudge.analysis.symbols.guesses import guessed_methods, receiver_label, scoped_methods
from repojudge.analysis.symbols.model import (
    ClassDefinition,
    Declaration,
    Definition,
    External,
    Instance,
    Meaning,
    Meanings,
    Module,
    Target,
)
from repojudge.analysis.symbols.modules import DEFAULT, Found, Modules
from repojudge.analysis.symbols.units import Unit, Units
from repojudge.analysis.syntax.facts import MODULE
from repojudge.analysis.syntax.graph import ANY, EACH, KEY, NEW, PARENT, RECEIVER, RESULT_MARK, THIS, Node

MEANINGS = 48
"""The most that are kept for one value."""
_CALLERS_READ = 40
_NAME_SEGMENTS = 8
_ITEM = (ANY, EACH, f"{RESULT_MARK}0")
_SAYS_NOTHING = re.compile(r"(typing\.)?(any|unknown|mixed|object|interface|callable|func|function|[A-Z]|)", re.I)
_CONTAINER = re.compile(
    r"(?:(?:typing|collections\.abc|java\.util)\.)?(?:list|tuple|set|dict|map|array|sequence|iterable|collection)", re.I
)
_GETTER = re.compile(r"get([A-Z])(\w*)")
_RUNS_ITSELF = ("apply", "accept", "test")
"""The methods through which Java calls a lambda."""
_OWN_TYPE = ("self", "static", "this", "Self", "typing.Self")
_TYPE_WRAPPERS = ("Annotated", "Optional")
_PROPERTIES = ("property", "cached_property")
_CLASS_PARSERS = ("model_validate", "parse_obj", "parse_raw")
_PROVIDERS = ("Depends", "Security")


def distinct(meanings: Iterable[Meaning]) -> Meanings:
    return tuple(dict.fromkeys(meanings))[:MEANINGS]


def is_property(definition: Definition) -> bool:
    function = definition.function
    return "get" in function.modifiers or any(call.name in _PROPERTIES for call in function.decorators)


def _object_around(unit: Unit, function: int) -> Meanings:
    """Returns the object literal whose method this function is, or stands in."""
    while function != MODULE and function not in unit.objects:
        function = unit.file.functions[function].parent
    return () if function == MODULE else (Declaration(unit, unit.objects[function]),)


class Inference:
    """Each method that returns `Work` is a question for the solver."""

    def __init__(self, units: Units, modules: Modules, classes: Classes, calls: CallIndex) -> None:
        self._units, self._modules, self._classes, self._calls = units, modules, classes, calls

    def value(self, unit: Unit, index: int) -> Question:
        return self._of_node, unit, unit.assigned[index]

    def _of_node(self, unit: Unit, index: int) -> Work[Meanings]:
        node = unit.nodes[index]
        if node.kind == "variable" and node.keys and (typed := (yield self.of_type, unit, node.keys[0])):
            made = yield self.value(unit, node.inputs[0])
            return distinct([each for each in made if isinstance(each, Instance | Declaration | Target)] or typed)
        found = list((yield from self._by_kind(unit, index, node)))
        for later in unit.late.get(index, ()):
            if unit.nodes[later].same != node.same:
                found += yield self.value(unit, later)
        return distinct(found)

    def _by_kind(self, unit: Unit, index: int, node: Node) -> Work[Meanings]:
        found: Meanings = ()
        match node.kind:
            case "name" | "module" | "member":
                found = yield from self._named(unit, index, node)
            case "call" | "method":
                found = yield from self._result(unit, index, node)
            case "parameter":
                found = yield from self._parameter(unit, node)
            case "function":
                found = (Target(Definition(unit.file, node.number)),)
            case "class" if kind := self._classes.in_file(unit.file, node.name, node.line):
                found = (kind,)
            case "map" if node.name:
                found = yield self.of_type, unit, node.name
            case "map" | "list":
                found = (Declaration(unit, index),)
            case "address" if node.name == PARENT:
                found = self._parents(unit, node)
            case "variable" | "either" | "store" | "after" | "checked" | "address" | "operation":
                is_choice = node.kind == "either" or node.name in ("||", "or", "??")
                for each in node.inputs[: None if is_choice else node.kind != "operation"]:
                    found += yield self.value(unit, each)
        return found

    def _named(self, unit: Unit, index: int, node: Node) -> Work[Meanings]:
        root, members = unit.dotted(index)
        if root and (found := self._modules.find(unit, unit.nodes[root].name, members)).start:
            return (yield from self.of_found(found))
        if node.kind != "member":
            return (yield from self._undeclared(unit, node))
        holders = yield self.value(unit, node.inputs[0])
        if node.inputs[1:] and any(
            isinstance(each, External) and each.name.endswith(_TYPE_WRAPPERS) for each in holders
        ):
            return (yield self.value(unit, node.inputs[1]))
        return (yield from self._members(holders, node.name))

    def _undeclared(self, unit: Unit, node: Node) -> Work[Meanings]:
        """A name may be of a function that is written further down, or of an inherited field."""
        if node.function == MODULE:
            return ()
        if node.name == THIS:
            return _object_around(unit, node.function)
        for index, function in enumerate(unit.file.functions) if unit.grammar.export_objects else ():
            if function.name == node.name and function.parent == node.function:
                return (Target(Definition(unit.file, index)),)
        if unit.grammar.bare_fields and (owner := self._classes.owner(Definition(unit.file, node.function))):
            return (yield self._field, owner, node.name)
        return ()

    def of_found(self, found: Found) -> Work[Meanings]:
        start = found.start
        meanings: Meanings = (start,) if start else ()
        if isinstance(start, Declaration):
            meanings = yield self.value(start.unit, start.node)
        elif isinstance(start, Module):
            default = self._modules.follow(Found(start, (DEFAULT,)))
            exported = () if isinstance(default.start, Module) else (yield self.of_found, default)
            meanings = exported if found.members else (start, *exported)
        for member in found.members:
            meanings = yield from self._members(meanings, member)
        return meanings

    def of_type(self, unit: Unit, written: str) -> Work[Meanings]:
        name = written.rpartition("]")[2]
        kind = self._classes.named(unit, name)
        if isinstance(kind, ClassDefinition):
            return (Instance(kind),)
        if _SAYS_NOTHING.fullmatch(name):
            return ()
        aliased = () if kind else (yield self.of_found, self._modules.find(unit, name))
        instances = tuple(Instance(each) for each in aliased if isinstance(each, ClassDefinition))
        return instances or tuple(each for each in aliased if isinstance(each, External)) or (kind or External(name),)

    def _parents(self, unit: Unit, node: Node) -> Meanings:
        owner = self._classes.owner(Definition(unit.file, node.function)) if node.function != MODULE else None
        bases = self._classes.bases(owner) if owner else ()
        return tuple(Instance(base, exact=True) if isinstance(base, ClassDefinition) else base for base in bases)

    def _parameter(self, unit: Unit, node: Node) -> Work[Meanings]:
        definition = Definition(unit.file, node.function)
        if node.number == RECEIVER:
            owner = self._classes.owner(definition)
            return (Instance(owner),) if owner else ()
        declared = unit.parameters(node)
        if declared and (typed := (yield self.of_type, unit, declared[0].type)):
            return typed
        found: list[Meaning] = []
        for default in node.inputs:
            found += yield self.value(unit, default)
        family = unit.grammar.family
        sites = [site for name in self._calls.names_of(definition) for site in self._calls.named(family, name)]
        for caller, call in sites if len(sites) <= _CALLERS_READ else ():
            for target in (yield self.targets, caller, call.node):
                if isinstance(target, Target) and target.definition == definition and target.sure:
                    for argument in arguments_for(caller.nodes[call.node], target, node.number):
                        found += () if argument.inside or argument.under else (yield self.value(caller, argument.node))
        return distinct(found)

    def _members(self, holders: Meanings, name: str) -> Work[Meanings]:
        found: list[Meaning] = []
        for holder in holders:
            found += yield self.member, holder, name
        return distinct(found)

    def member(self, holder: Meaning, name: str) -> Work[Meanings]:
        if isinstance(holder, Declaration):
            return (yield from self._entry(holder, name))
        if name in _ITEM or name.isdigit():
            is_container = isinstance(holder, External) and _CONTAINER.fullmatch(holder.name)
            return (holder,) if isinstance(holder, Instance | External | Target) and not is_container else ()
        if isinstance(holder, Module):
            found = self._modules.follow(Found(holder, (name,)))
            return () if found == (holder, (name,)) else (yield self.of_found, found)
        if isinstance(holder, Target):
            return (yield from self._function_member(holder.definition, name))
        if isinstance(holder, External):
            own = (
                (yield from self._class_member(Instance(holder.model), name))
                if holder.model and holder.is_result
                else ()
            )
            is_long = holder.name.count(".") > _NAME_SEGMENTS or holder.name.endswith(f".{name}")
            return own or (holder if is_long else External(f"{holder.name}.{name}", holder.is_result, holder.model),)
        kind = holder.of if isinstance(holder, Instance) else holder
        own = yield from self._class_member(holder, name)
        model = None if isinstance(holder, Instance) else kind
        return own or tuple(External(f"{base}.{name}", model=model) for base in self._classes.foreign_bases(kind))

    def _function_member(self, definition: Definition, name: str) -> Work[Meanings]:
        """Where functions are objects, one may stand for a class: `User.find = () => ...`."""
        unit, found = self._units.of(definition.file), list[Meaning]()
        if name in _RUNS_ITSELF and unit.grammar.bare_fields:
            return (Target(definition),)
        for store in (unit.nodes[index] for index in unit.stores.get(name, ())):
            holder = unit.nodes[store.same]
            if holder.kind == "function" and holder.number == definition.index and store.keys == (name,):
                found += yield self.value(unit, store.inputs[1])
        return distinct(found)

    def _class_member(self, holder: Instance | ClassDefinition, name: str) -> Work[Meanings]:
        kind = holder.of if isinstance(holder, Instance) else holder
        methods = self._classes.methods(kind, name)
        if isinstance(holder, Instance) and not holder.exact:
            # A library may join an interface to an implementation of the one that it extends.
            declaring = methods and not methods[0].function.statements and self._classes.owner(methods[0])
            overrides = self._classes.overrides(kind, name) or self._classes.overrides(declaring or kind, name)
            methods = [*methods, *overrides]
        found: list[Meaning] = []
        for method in methods:
            if is_property(method):
                found += yield self._returned, method
            else:
                on_class = isinstance(holder, ClassDefinition) and names_its_object(method)
                found.append(Target(method, unbound=on_class and method.function.parameters[0].name == "self"))
        has_both = self._units.of(kind.file).grammar.modules == "namespaces"  # a field may have a method's name
        return distinct([*found, *((yield self._field, kind, name) if has_both or not methods else ())])

    def _field(self, kind: ClassDefinition, name: str) -> Work[Meanings]:
        found: list[Meaning] = []
        for each in self._classes.lineage(kind):
            unit = self._units.of(each.file)
            if declared := unit.graph.fields.get(each.name, {}).get(name):
                found += yield self.value(unit, declared)
            for store in () if found else (unit.nodes[index] for index in unit.stores.get(name, ())):
                is_own = unit.first(store.inputs[0]).number == RECEIVER and store.keys == (name,)
                if is_own and self._classes.owner(Definition(each.file, store.function)) == each:
                    found += yield self.value(unit, store.inputs[1])
            found += [Instance(each)] if each.name == name else []  # an embedded type is a field too
            if found:
                break
        return distinct(found)

    def _entry(self, holder: Declaration, name: str) -> Work[Meanings]:
        unit, node = holder.unit, holder.unit.nodes[holder.node]
        found: list[Meaning] = []
        for position, (key, item) in enumerate(zip(node.keys, node.inputs, strict=False)):
            if key == SPREAD:
                found += yield from self._members((yield self.value(unit, item)), name)
            elif key != KEY and (name in (ANY, EACH, key or str(position)) or key == ANY):
                found += yield self.value(unit, item)
        for store in (unit.nodes[index] for index in unit.stores.get(name, ())):
            if store.same == holder.node and store.keys == (name,):
                found += yield self.value(unit, store.inputs[1])
        return distinct(found)

    def callee(self, unit: Unit, index: int) -> Work[Meanings]:
        """What a call calls: functions, classes or externals."""
        call = unit.nodes[index]
        first = yield self.value(unit, call.inputs[0])
        if call.kind == "call":
            is_own_class = call.name in (*unit.grammar.class_names, *unit.grammar.parent_names, "this")
            if (is_own_class and unit.grammar.constructor != "__init__") or call.name == "cls":
                return tuple(each.of if isinstance(each, Instance) else each for each in first)
            return first
        found = yield from self._members(first, call.name.rpartition(".")[2])
        methods = [each for each in found if isinstance(each, Target)]
        if methods:
            fitting = [each for each in methods if accepts(call, each)]
            return tuple(fitting or methods) if unit.grammar.bare_fields else tuple(methods)
        if scopes := scoped_methods(self._classes, unit, call):
            return tuple(scopes)
        is_library = any(isinstance(each, External) and not each.is_result for each in first)
        is_item = call.name.rpartition(".")[0].endswith("[]")  # a library's container may hold the project's services
        if (is_library and not is_item) or any(isinstance(each, ClassDefinition) for each in found):
            return found
        is_foreign = bool(first) and all(isinstance(each, External) and "." in each.name for each in first)
        if is_foreign and unit.grammar.modules == "folders" and not is_item:
            return found  # in Go, what a library returns has the library's type
        guesses = guessed_methods(self._classes, unit, call)
        if any(isinstance(each, External) and each.model for each in found):
            # A model's manager returns records. Any other method here is the library's.
            receiver = receiver_label(unit, call)
            guesses = [each for each in guesses if each.definition.function.owner.lower() == receiver]
        return tuple(guesses) or found

    def targets(self, unit: Unit, index: int) -> Work[Meanings]:
        """The functions that a call runs, constructors too."""
        found: list[Meaning] = []
        for each in (yield self.callee, unit, index):
            if isinstance(each, ClassDefinition):
                made = [Target(method) for method in self._classes.constructors(each)]
                found += [target for target in made if len(made) == 1 or accepts(unit.nodes[index], target)]
            elif isinstance(each, Target):
                found.append(each)
        return distinct(found)

    def _result(self, unit: Unit, index: int, call: Node) -> Work[Meanings]:
        name = call.name.rpartition(".")[2]
        if unit.nodes[call.inputs[0]].name == PARENT and call.kind == "call":
            return (yield self.value(unit, call.inputs[0]))
        if name == "bind" or (call.name in unit.grammar.wrappers and call.inputs[1:]):
            return (yield self.value(unit, call.inputs[name != "bind"]))
        found: list[Meaning] = []
        callees = yield self.callee, unit, index
        for each in callees:
            if isinstance(each, ClassDefinition):
                found.append(Instance(each, exact=call.name not in unit.grammar.class_names))
            elif isinstance(each, Target) and each.sure:
                found += yield self._returned, each.definition
            elif isinstance(each, External) and each.model and name.startswith(_CLASS_PARSERS):
                found.append(Instance(each.model))
            elif isinstance(each, External):
                found.append(External(each.name, not call.number & NEW, each.model))
        if call.kind == "method" and not any(isinstance(each, Target) for each in callees):
            found += yield from self._got(unit, call, name)
        if not callees and call.number & NEW:
            found.append(External(call.name))
        if all(isinstance(each, External) for each in found) and call.inputs[1:]:
            found += yield from self._made_from(unit, call)
        return distinct(found)

    def _got(self, unit: Unit, call: Node, name: str) -> Work[Meanings]:
        """`get` reads an entry of a table. A getter that a code generator provides reads its field."""
        getter = _GETTER.fullmatch(name) if unit.grammar.bare_fields and not call.inputs[1:] else None
        found: list[Meaning] = []
        for holder in (yield self.value(unit, call.inputs[0])) if getter or name == "get" else ():
            if getter and isinstance(holder, Instance):
                found += yield self._field, holder.of, getter[1].lower() + getter[2]
            elif not getter and isinstance(holder, Declaration):
                found += yield self.member, holder, ANY
        return tuple(found)

    def _made_from(self, unit: Unit, call: Node) -> Work[Meanings]:
        """A library makes an instance of the class that it is given, or wraps the function."""
        found: list[Meaning] = []
        given = unit.first(call.inputs[1])
        if given.kind == "literal" and given.name.endswith(".class") and not given.number:
            return (yield self.of_type, unit, given.name.removesuffix(".class"))
        is_reference = given.kind == "member" and given.name == "class"
        if given.kind in ("name", "class", "function") or is_reference:
            for each in (yield self.value(unit, given.inputs[0] if is_reference else call.inputs[1])):
                if isinstance(each, ClassDefinition):
                    found.append(Instance(each))
                elif isinstance(each, Target) and call.name.endswith(_PROVIDERS):
                    found += yield self._returned, each.definition
                elif isinstance(each, Target) and call.kind == "call" and not call.inputs[2:]:
                    found.append(each)
        return tuple(found)

    def _returned(self, definition: Definition) -> Work[Meanings]:
        unit, returns = self._units.of(definition.file), definition.function.returns
        typed = () if returns in _OWN_TYPE else (yield self.of_type, unit, returns)
        if any(isinstance(each, Instance) and each.of.facts.sort == "class" for each in typed):
            return typed
        found: list[Meaning] = list(typed)
        for leaving in unit.exits(definition.index):
            found += (yield self.value(unit, leaving.value)) if leaving.value else ()
        return distinct(found)
