"""Decides which middleware, decorators, dependencies, base classes and calls say who may call a route."""

import posixpath
from collections.abc import Iterable, Iterator

from repojudge.analysis.imports.graph import Edge, links_by_file
from repojudge.analysis.places import Place
from repojudge.analysis.routes.expressions import Expression
from repojudge.analysis.routes.frameworks import frameworks, named
from repojudge.analysis.routes.handlers import Handler
from repojudge.analysis.routes.model import Guard
from repojudge.analysis.routes.program import Program
from repojudge.analysis.routes.words import last, pattern, says
from repojudge.analysis.symbols.model import ClassDefinition, Definition
from repojudge.analysis.syntax.facts import MODULE, FileFacts

_DEPTH = 5
_HELPER_DEPTH = 2
_NAME_CHARS = 80


def is_public(guard: Guard) -> bool:
    """Returns whether it is a mark that lets anyone in."""
    head, _, arguments = guard.name.partition("(")
    return says("public", last(head)) or says("public", arguments)


class Guards:
    """Marks that let anyone in are found with the guards, since they stand in the same places."""

    def __init__(self, program: Program, steps: Iterable[Expression]) -> None:
        self.program = program
        self._steps = frozenset(steps)
        self._middleware: dict[Expression, list[Guard]] = {}
        self._inside: dict[tuple[Definition, int], list[Guard]] = {}

    def among(self, middleware: Iterable[Expression], depth: int = 0) -> list[Guard]:
        found: list[Guard] = []
        for value in middleware:
            if value not in self._middleware and depth < _DEPTH:
                self._middleware[value] = [
                    guard for item in self.program.items(value) for guard in self._of(item, depth)
                ]
            found += self._middleware.get(value, ())
        return found

    def _of(self, value: Expression, depth: int) -> Iterator[Guard]:
        program, tables, first = self.program, frameworks(value.file.language), value.first
        if first.node.kind == "operation":
            yield from self.among(first.inputs, depth + 1)
        elif first.is_call and named(tables.holders, first.name):
            yield from self.among([each for key, each in first.keyed if key in ("", "dependency")], depth + 1)
        elif first.node.kind != "map" and first not in self._steps:
            code = self.code_of(value)
            is_chained = first.receiver is not None and first.receiver.first in self._steps
            name = (
                _listed_name(program.text(value) or "")
                or (last(value.name) if is_chained else value.short_name)
                or next((each.function.name for each in code), "")
            )
            guard = Guard(self._with_arguments(name or "middleware", first), value.place, tuple(code))
            if says("public", last(name)) or self.is_guard(value.name, name, code):
                yield guard
            if first.receiver and first.receiver.first.is_call and not is_chained:
                yield from self.among([first.receiver, *first.receiver.first.positional], depth + 1)
            for function in code:
                yield from self.among(self.dependencies(function), depth + 1)
                bundles = [each.first for each in program.returned(function)]
                yield from self.among([each for each in bundles if named(tables.holders, each.name)], depth + 1)

    def is_guard(self, whole_name: str, name: str, code: list[Definition]) -> bool:
        if any(each and self.program.analysis.declared.is_guard(each) for each in (whole_name, name)):
            return True
        if says("not_guard", last(name)):
            return False
        return (
            says("guard", name)
            or says("check", name)
            or any(self.refuses(each) or says("guard_method", each.function.name) for each in code)
        )

    def _with_arguments(self, name: str, call: Expression) -> str:
        values = [item for _, value in call.keyed for item in self.program.items(value)] if call.is_call else []
        texts = [text for item in values if (text := self.program.text(item) or _constant_name(item))]
        options = [
            *call.keyed,
            *(pair for each in values if each.first.node.kind == "map" for pair in each.first.keyed),
        ]
        texts += [key for key, value in options if call.is_call and key and value.node.name == "true"]
        return f"{name}({', '.join(texts)[:_NAME_CHARS]})" if texts else name

    def code_of(self, value: Expression) -> list[Definition]:
        """Returns the project's functions that run when the value is used as middleware."""
        program, first = self.program, value.first
        functions = program.targets(first) if first.is_call else program.functions(value)
        methods = [method for owner in program.classes(value) for method in program.methods(owner, inherited=True)]
        is_constructor = any(function in methods for function in functions) and not first.receiver
        return methods if is_constructor or not functions else functions

    def refuses(self, function: Definition) -> bool:
        return pattern("refusal").search(self.program.source(function)) is not None

    def dependencies(self, function: Definition) -> list[Expression]:
        """Returns what the framework runs to fill the function's parameters."""
        holders = frameworks(function.file.language).holders
        markers = (marker for each in function.function.parameters for marker in self.program.markers(function, each))
        return [marker for marker in markers if named(holders, marker.name)]

    def of_handler(self, handler: Handler) -> Iterator[Guard]:
        """Yields the guards on the handler and on its class, innermost first."""
        if function := handler.function:
            yield from self.inside(function)
            yield from self.among(self.dependencies(function))
            yield from self._of_request_classes(function)
            for decorator in reversed(self.program.decorators(function)):
                found = self.among([decorator])
                yield from filter(is_public, found) if decorator in handler.bypassed else found
        yield from self.among(handler.wrappers)
        if handler.controller:
            yield from self._of_class(handler.controller, handler.action)

    def of_script(self, script: FileFacts) -> Iterator[Guard]:
        """Yields the checks in a script, and each file that it includes whose top level refuses callers."""
        yield from self.inside(Definition(script, MODULE))
        for link in links_by_file(self.program.analysis)(script.path):
            if isinstance(link, Edge) and link.imported and link.imported.form == "include":
                included = self.program.analysis.syntax.facts(link.target)
                checks = self.inside(Definition(included, MODULE)) if included and included.graph else []
                if included and any(not included.enclosing(check.place.start_line) for check in checks):
                    yield Guard(posixpath.basename(link.target), Place(script.path, link.line))

    def inside(self, function: Definition, depth: int = 0) -> list[Guard]:
        """Returns the checks of the caller in a function's body, and in the helpers to which it hands the request."""
        if (function, depth) not in self._inside:
            self._inside[function, depth] = list(dict.fromkeys(self._checks(function, depth)))
        return self._inside[function, depth]

    def _checks(self, function: Definition, depth: int) -> Iterator[Guard]:
        program, tables = self.program, frameworks(function.file.language)
        for call in program.calls(function):
            name = last(call.name, 3)
            options = [key for _, value in call.keyed for key, each in value.keyed if each.node.name == "true"]
            if skipped := next((key for key in options if says("public", key)), ""):
                yield Guard(f"{last(name)}({skipped})", call.place, inside=True)
            elif program.is_check(call):
                yield Guard(self._with_arguments(call.short_name.removeprefix("this."), call), call.place, inside=True)
            elif depth < _HELPER_DEPTH and not says("not_guard", last(name)):
                is_own = call.receiver is not None and call.receiver.is_this
                if is_own or any(tables.is_request(last(each.name), each.type) for each in call.positional):
                    for helper in program.targets(call):
                        if found := [*self.among(program.decorators(helper)), *self.inside(helper, depth + 1)]:
                            code = tuple(each for guard in found for each in guard.code)
                            yield Guard(found[0].name if code else last(name), call.place, code, inside=True)
        source = program.source(function)
        if (refusal := pattern("refusal").search(source)) and pattern("credentials").search(source):
            line = (function.function.line if function.index != MODULE else 1) + source.count("\n", 0, refusal.start())
            yield Guard("a check in the handler", Place(function.file.path, line), inside=True)

    def _of_request_classes(self, function: Definition) -> Iterator[Guard]:
        """Yields the `authorize` method of a form request, unless it lets everyone in."""
        for parameter in function.function.parameters:
            for owner in self.program.classes_called(last(parameter.type), function.file):
                method = self.program.symbols.method(owner, "authorize")
                if method and any(each.node.name != "true" for each in self.program.returned(method)):
                    place = Place(method.file.path, method.function.name_line)
                    yield Guard(f"{owner.name}.authorize", place, (method,))

    def _of_class(self, owner: ClassDefinition, action: str) -> Iterator[Guard]:
        program, tables = self.program, frameworks(owner.file.language)
        for name in tables.guard_fields.split():
            yield from self.among(program.field(owner, name)[:1])
        for name in tables.guard_methods.split():
            if method := program.symbols.method(owner, name):
                yield from self._of_setup(method, action)
        for name in tables.guard_choosers.split():
            if method := program.symbols.method(owner, name):
                code = (function for guard in self.among(program.returned(method)) for function in guard.code)
                yield Guard(name, Place(method.file.path, method.function.name_line), tuple(code))
        for each in program.symbols.hierarchy.lineage(owner):
            decorators = program.class_decorators(each)
            yield from self.among(call for call in decorators if self._is_for(call, action))
            fields = (value.first for value in program.fields(each))
            yield from self.among(value for value in fields if value.is_call and named(tables.holders, value.name))
        for base in program.base_names(owner):
            if program.analysis.declared.is_guard(base) or (
                says("guard", last(base)) and says("guard_class", last(base))
            ):
                yield Guard(last(base), program.class_place(owner))

    def _of_setup(self, method: Definition, action: str) -> Iterator[Guard]:
        """Reads a method that runs before each handler of its class, or that lists the class's middleware."""
        program = self.program
        calls = program.calls(method)
        limits = {call.receiver: call for call in calls if last(call.name) in ("only", "except")}
        for call in calls:
            if last(call.name).lower() == "middleware" and self._is_for(limits.get(call, call), action):
                yield from self.among(call.positional[:1])
        for value in program.returned(method):
            yield from self.among(item for item in program.items(value) if not item.is_call)
        yield from self.among(program.decorators(method))
        yield from (Guard(guard.name, guard.place, (method,)) for guard in self.inside(method))

    def _is_for(self, call: Expression, action: str) -> bool:
        """Reads `only`, `except` and `name`, which limit a class's middleware to some of its methods."""
        limits = {key: call.at(key) for key in ("only", "except", "name")} | {last(call.name): call.positional}
        texts = {
            key: [text for value in values for text in self.program.texts(value)] for key, values in limits.items()
        }
        only = texts["only"] or [
            name for name in texts["name"] if name != "dispatch" and named("~method_decorator", call.name)
        ]
        return (not only or action in only) and action not in texts["except"]


def _listed_name(text: str) -> str:
    """Shortens a class that is named by its path. A name with arguments, as `can:edit,post`, stays whole."""
    return text if ":" in text else last(text)


def _constant_name(value: Expression) -> str:
    """Returns the name of a role or a right that is given as a constant: `Role.ADMIN`."""
    name = last(value.name)
    is_constant = name[:1].isupper() or (last(value.name, 2)[:1].isupper() and name != "class")
    return name if value.first.node.kind in ("name", "member") and is_constant else ""
