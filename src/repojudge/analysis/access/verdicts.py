"""Decides, for each route, which of the IDs that it is sent are never tied to the caller."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Literal

from repojudge.analysis.access import requests
from repojudge.analysis.access.following import Bindings, Follower
from repojudge.analysis.access.scopes import with_default_scope
from repojudge.analysis.access.values import (
    CALLER,
    CONTEXT,
    HEADERS,
    ID_IN_BODY,
    NOTHING,
    OWNER,
    REQUEST,
    THE_CALLER,
    VIEWER,
    Action,
    Effects,
    Known,
    Sent,
    Tie,
    Use,
    sent,
)
from repojudge.analysis.core import Analysis, once
from repojudge.analysis.routes.expressions import Expression
from repojudge.analysis.routes.frameworks import frameworks, named
from repojudge.analysis.routes.model import Guard, Input, Route
from repojudge.analysis.routes.program import Program, program_of
from repojudge.analysis.routes.table import routes
from repojudge.analysis.routes.words import last, pattern, says, words
from repojudge.analysis.symbols.model import Definition
from repojudge.analysis.syntax.facts import MODULE, Parameter
from repojudge.analysis.syntax.graph import RECEIVER

_PATH_PARAMETER = re.compile(r"\{(\w+)\}")
_SAVES = re.compile(r"\.save\([^()]*\)")
"""Writing the caller into a record ties nothing."""
_DEPENDENCY_DEPTH = 4
_VALUE_OF_PARAMETER = 3
"""Where Express passes it, after the request, the response and `next`."""


@dataclass(frozen=True, slots=True)
class Access:
    route: Route
    unchecked: tuple[Use, ...]
    """For each ID that is never tied to the caller, its gravest use."""
    checked: frozenset[Sent]
    """The sent values that are tied to the caller."""
    checked_uses: tuple[Use, ...]
    """The first use of each ID that is tied to the caller, or whose query is limited."""
    queries: bool
    """It reads or writes a store."""
    reads_body: bool
    changes: bool
    """It writes, or its method or its body says that it may."""
    for_operators: bool
    """Only an administrator gets in."""
    needs_right: bool
    """It takes a named right or role to get in."""
    knows_caller: bool
    """It looks at the caller or at a credential."""


@once
def access(analysis: Analysis) -> tuple[Access, ...]:
    """Returns what each route does with the IDs that it is sent."""
    follower = Follower(program_of(analysis))
    return tuple(_Visit(follower, route).result() for route in routes(analysis).all)


class _Visit:
    """One request to a route: its guards, then its dependencies, then its handler."""

    def __init__(self, follower: Follower, route: Route) -> None:
        self.follower, self.program, self.route = follower, follower.program, route
        self.in_path = {words(name): name for name in _PATH_PARAMETER.findall(route.path)}
        self.total = Effects()

    def result(self) -> Access:
        route, total = self.route, self.total
        for guard in route.guards:
            self._add_guard(guard)
        guarding = {function for guard in route.guards for function in guard.code}
        for function, key in route.middleware:
            if key or function not in guarding:
                self._run(function, ((_VALUE_OF_PARAMETER, sent("url", key).as_id()),) if key else ())
        self._add_generic_view()
        script = self.program.analysis.syntax.facts(route.place.path) if route.is_script else None
        handler = Definition(script, MODULE) if script else route.handler
        own = self._run(handler, self._bindings(handler)) if handler else Effects()
        uses = [with_default_scope(self.program.analysis, use) for use in total.uses if self._names_record(use)]
        ids = {use.key for use in uses if use.is_direct}
        first_uses = {use.key: use for use in reversed(uses) if use.is_direct}
        checked = _tied_to_caller(total.ties, uses, ids, {CALLER, VIEWER})
        unchecked = [use for key in sorted(ids - checked) for use in _gravest(key, uses, checked)]
        if route.methods != ("GET",):
            unchecked += _removed_unowned(uses, ids, _tied_to_caller(total.ties, uses, ids, {CALLER}))
        is_posted_to = (
            handler
            and route.methods[0] == "ANY"
            and (own.reads_body or pattern("changing_method").search(self.program.source(handler)))
        )
        may_change = bool(is_posted_to) or (own.changes and route.methods[0] in ("ANY", "RPC", "MESSAGE"))
        consulted = [*(tie.left | tie.right for tie in own.ties), *(use.beside for use in own.uses)]
        return Access(
            route,
            tuple(unchecked),
            frozenset(checked - {CALLER, OWNER, VIEWER}),
            tuple(use for use in first_uses.values() if use.key in checked or not checked.isdisjoint(use.beside)),
            own.queries or route.handler is None,
            own.reads_body,
            route.accepts_changes or may_change,
            total.for_operators,
            total.needs_right,
            any({CALLER, VIEWER} & marks for marks in consulted),
        )

    def _run(self, function: Definition, bindings: Bindings, keeps_uses: bool = True) -> Effects:
        self.follower.start_request(self.route.controller)
        effects = self.follower.effects(function, bindings)
        self.total.uses += [
            use for use in effects.uses if keeps_uses or {CALLER, VIEWER} & use.beside or not use.is_direct
        ]
        self.total.ties |= effects.ties
        self.total.left_on_request |= effects.left_on_request
        self.total.needs_right |= effects.needs_right
        self.total.for_operators |= effects.for_operators
        return effects

    def _add_guard(self, guard: Guard) -> None:
        if self._is_never_asked(guard):
            return
        if not guard.inside:
            head, arguments = (*re.split(r"[(:]", guard.name, maxsplit=1), "")[:2]
            is_on_record = says("ownership", head) and (head != "can" or "," in arguments)
            is_for_all = says("ordinary", arguments) or is_on_record or "_or_" in words(head)
            roles = re.findall(r"\w+", arguments) if says("lists_roles", last(head)) else []
            is_shared = any(not says("privileged", role) for role in roles) and not says("privileged", head)
            self.total.for_operators |= says("privileged", guard.name) and not (is_for_all or is_shared)
            self.total.needs_right |= says("right", f"{last(head)} {arguments}") and not is_for_all
            mentioned = words(arguments)
            keys = {*self.in_path, *(words(each.key or each.parameter) for each in self.route.inputs)}
            decided = (
                self._decided_by(guard)
                if any(says("ownership", name) for name in (guard.name, *(each.function.name for each in guard.code)))
                else [key for key in keys if key in mentioned]
            )
            sources: tuple[Literal["url", "body"], ...] = ("url", "body")
            self.total.ties.add(
                Tie(frozenset(Sent(source, key) for key in decided for source in sources), frozenset({CALLER}))
            )
        for function in guard.code:
            self._run(function, self._dependency_bindings(function, 0), keeps_uses=False)

    def _decided_by(self, guard: Guard) -> list[str]:
        """Returns the parameters that a guard of ownership covers. `ProjectMember` covers no task in the project."""
        keys = list(self.in_path)
        stems = [pattern("id").sub("_", key) for key in keys]
        named_at = [index for index, stem in enumerate(stems) if stem != "_" and stem in words(guard.name)]
        return keys[: named_at[-1] + 1] if named_at else keys

    def _is_never_asked(self, guard: Guard) -> bool:
        """Returns whether the guard only tests records, and the handler looks its record up past the view."""
        handler = self.route.handler
        if handler is None:
            return False
        tables = frameworks(handler.file.language)
        tests = [each.function.name for each in guard.code if says("guard_method", each.function.name)]
        return tests == [tables.record_test] and not re.search(tables.asks_record_test, self.program.source(handler))

    def _limits_records(self, backend: Expression) -> bool:
        methods = (method for owner in self.program.classes(backend) for method in self.program.methods(owner))
        is_named_so = says("ownership", last(backend.name)) or says("guard", last(backend.name))
        return is_named_so or any(pattern("mentions_caller").search(self.program.source(each)) for each in methods)

    def _add_generic_view(self) -> None:
        """Adds the look-up that a framework's own view makes, for a class that only names a model or a query."""
        owner, program = self.route.controller, self.program
        if owner is None or not self.in_path:
            return
        tables = frameworks(owner.file.language)
        tables_named = [value for name in tables.record_fields.split() for value in program.field(owner, name)]
        hooks = [method for name in tables.record_methods.split() if (method := program.symbols.method(owner, name))]
        tables_named += [
            value for hook in hooks if "queryset" in hook.function.name for value in program.returned(hook)
        ]
        lists = (value for name in tables.record_filters.split() for value in program.field(owner, name))
        if any(self._limits_records(backend) for value in lists for backend in program.items(value)):
            return
        is_used = self.route.handler is None or "get_object" in program.source(self.route.handler)
        if (
            is_used
            and tables_named
            and not any(pattern("mentions_caller").search(_SAVES.sub("", program.source(hook))) for hook in hooks)
        ):
            key, name = list(self.in_path.items())[-1]
            action: Action = "changes" if self.route.accepts_changes else "reads"
            self.total.uses.append(Use(Sent("url", key, name, True), action, owner.name, (tables_named[0],)))

    def _bindings(self, handler: Definition) -> Bindings:
        if handler.index == MODULE:
            return ()
        inputs = {each.parameter: each for each in self.route.inputs}
        bound: dict[int, Known] = {}
        for parameter in handler.function.parameters:
            given = inputs.get(parameter.name)
            value = self._input(handler, parameter, given) if given else self._injected(handler, parameter, 0)
            whole = bound.get(parameter.position, NOTHING)
            for key in reversed(parameter.member.split(".")[1:]):
                value = NOTHING.with_field(key, value)
            bound[parameter.position] = (
                whole.with_field(parameter.member.partition(".")[0], value) if parameter.member else value
            )
        return tuple((position, value) for position, value in bound.items() if value != NOTHING)

    def _input(self, handler: Definition, parameter: Parameter, given: Input) -> Known:
        name = given.key or given.parameter
        if given.source == "request":
            return REQUEST._replace(fields=tuple(self.total.left_on_request.items()))
        if given.source in ("header", "cookie"):
            return (
                THE_CALLER
                if given.source == "cookie"
                else requests.of_request(HEADERS, name, "", handler.file.language, False)
            )
        value = sent(
            "url" if given.source in ("path", "query") else "body", "" if _is_whole(parameter, given) else name
        )
        is_model = given.source == "path" and any(
            not self.program.symbols.hierarchy.is_enum(each)
            for each in self.program.classes_called(last(parameter.type), handler.file)
        )
        if is_model and words(name) in self.in_path and (loaded := self.program.parameter(handler, parameter)):
            before = takewhile(lambda key: key != words(name), self.in_path) if self.route.scopes_records else ()
            parents = frozenset(Sent("url", key) for key in before)
            table = last(parameter.type).lower()
            self.total.uses += [Use(key, "reads", table, (loaded,), parents) for key in value.sent]
            return Known(chosen_by=value.marks)
        return value

    def _injected(self, function: Definition, parameter: Parameter, depth: int) -> Known:
        """Returns what the framework passes to a parameter that the request does not fill."""
        program, tables = self.program, frameworks(function.file.language)
        if named(tables.contexts, parameter.type):
            return CONTEXT
        markers = program.markers(function, parameter)
        names = [parameter.name, last(parameter.type), *(last(each.name) for each in markers)]
        for dependency in _dependencies(program, markers, tables.holders) if depth < _DEPENDENCY_DEPTH else ():
            if not says("caller", dependency.function.name):
                result = self._run(dependency, self._dependency_bindings(dependency, depth + 1)).result
                if result.marks - {CALLER}:
                    return result
            names.append(dependency.function.name)
        # The project's own decorator on a parameter hands over what its guards have found.
        is_own = any(
            program.origins(each.inputs[0])[0].path != each.path for each in markers if each.node.kind == "call"
        )
        if is_own or any(says("caller", name) or says("signed_in", name) for name in names):
            return THE_CALLER
        if self.in_path and tables.fills_in_order and program.classes_called(last(parameter.type), function.file):
            return self._bound_model(function, parameter)
        return NOTHING

    def _bound_model(self, function: Definition, parameter: Parameter) -> Known:
        """Symfony loads an entity by the path's `id` for a parameter of that entity's type."""
        loaded = self.program.parameter(function, parameter)
        key = next((key for key, name in self.in_path.items() if says("bare_id", name)), "")
        is_guarded = any(
            words(parameter.name) in words(each.name.partition("(")[2]) for each in self.route.guards if not each.inside
        )
        if not (loaded and key and says("entity", parameter.type)) or is_guarded:
            return NOTHING
        self.total.uses.append(
            Use(Sent("url", key, self.in_path[key]), "reads", last(parameter.type).lower(), (loaded,))
        )
        return Known(chosen_by=frozenset({Sent("url", key, self.in_path[key])}))

    def _dependency_bindings(self, function: Definition, depth: int) -> Bindings:
        bound = (
            {RECEIVER: REQUEST} if frameworks(function.file.language).is_request("", function.function.owner) else {}
        )
        for parameter in function.function.parameters:
            is_sent = (
                words(parameter.name) in self.in_path and frameworks(function.file.language).dependencies_read_path
            )
            bound[parameter.position] = (
                sent("url", parameter.name) if is_sent else self._injected(function, parameter, depth)
            )
        return tuple((position, value) for position, value in bound.items() if value != NOTHING)

    def _names_record(self, use: Use) -> bool:
        key = use.key
        is_in_path = key.source == "url" and key.key in self.in_path and use.action != "refers"
        replaces = key == ID_IN_BODY and not self.in_path and not {"PUT", "PATCH"}.isdisjoint(self.route.methods)
        return key.is_id or is_in_path or replaces or not use.is_direct


def _is_whole(parameter: Parameter, given: Input) -> bool:
    """Returns whether the parameter holds a whole query or body, and not one value of it."""
    name, kind = given.key or given.parameter, last(parameter.type)
    if says("container", name):
        return True
    is_one = given.key or given.source == "path" or says("id", name) or says("scalar", kind)
    return not is_one and (bool(kind) or given.source == "body")


def _dependencies(program: Program, markers: list[Expression], holders: str) -> Iterator[Definition]:
    for marker in markers:
        for value in marker.positional[:1] if holders and named(holders, marker.name) else ():
            yield from program.functions(value)


def _tied_to_caller(ties: set[Tie], uses: list[Use], ids: set[Sent], rights: set[Sent]) -> set[Sent]:
    """Spreads the caller's right over comparisons, and over look-ups that something already settled limits."""
    settled = {*rights, OWNER, *(use.key for use in uses if use.action == "reads" and rights & use.beside)}
    first_uses = {use.key: use for use in reversed(uses) if use.is_direct}
    links = [*ties, *(Tie(tie.right, tie.left) for tie in ties)]
    links += [Tie(use.beside - {key}, frozenset({key})) for key, use in first_uses.items() if use.action == "reads"]
    while fresh := {
        key
        for left, right, _ in links
        if not settled.isdisjoint(left)
        for key in right - settled
        if key in ids or says("id", key.key)
    }:
        settled |= fresh
    return settled


def _removed_unowned(uses: list[Use], ids: set[Sent], owned: set[Sent]) -> Iterator[Use]:
    """Yields a use for each ID whose record is deleted, though all that is known is that the caller may see it."""
    for key in sorted(ids - owned):
        own = [use for use in uses if use.key == key and owned.isdisjoint(use.beside)]
        if any(VIEWER in use.beside and says("removes", last(use.calls[-1].name)) for use in own):
            yield from [replace(use, action="changes") for use in own if use.is_direct][:1]


def _gravest(key: Sent, uses: list[Use], checked: set[Sent]) -> Iterator[Use]:
    """Yields the first use of the ID that nothing limits, as a change if the record is changed at all."""
    open_uses = [use for use in uses if use.key == key and checked.isdisjoint(use.beside)]
    direct = sorted((use for use in open_uses if use.is_direct), key=lambda use: use.action == "refers")
    if not direct:
        return
    change = next((use for use in direct if use.action == "changes"), None)
    if change is None and direct[0].action == "reads" and any(use.action == "changes" for use in open_uses):
        change = replace(direct[0], action="changes")
    yield change or direct[0]
