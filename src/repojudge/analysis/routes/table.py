"""Puts the route table together from declared routes, conventions, guards and inputs."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import NamedTuple

from repojudge.analysis.core import Analysis, once
from repojudge.analysis.languages import FOLDER_OF
from repojudge.analysis.matching.code import production_code
from repojudge.analysis.places import Place
from repojudge.analysis.routes import paths
from repojudge.analysis.routes.conventions import Implied, implied_routes
from repojudge.analysis.routes.expressions import Expression
from repojudge.analysis.routes.frameworks import Convention, Row, frameworks, named
from repojudge.analysis.routes.guards import Guards, is_public
from repojudge.analysis.routes.handlers import Handler, actions, handler_of, of_function
from repojudge.analysis.routes.inputs import dependency_inputs, inputs_of
from repojudge.analysis.routes.model import Guard, Route, RouteTable
from repojudge.analysis.routes.perimeter import Perimeter
from repojudge.analysis.routes.program import Program, program_of
from repojudge.analysis.routes.routers import Routers, Setting
from repojudge.analysis.routes.steps import Declaration, Layer, add_paths, method_named, methods_in
from repojudge.analysis.routes.words import last
from repojudge.analysis.symbols.model import Definition


@dataclass(frozen=True, slots=True)
class _Draft:
    """A route before its guards and inputs are read."""

    row: Row
    language: str
    handler: Handler
    setting: Setting
    place: Place
    constrained: list[str] = field(default_factory=list)
    declaration: Expression | None = None


class _Declared(NamedTuple):
    routers: Routers
    implied: list[Implied]
    routes: list[tuple[Route, _Draft]]
    """With no guards yet."""


@once
def routes(analysis: Analysis) -> RouteTable:
    """Returns every route that the production code declares."""
    program, (routers, implied, unguarded) = program_of(analysis), _all_declared(analysis)
    if not unguarded:
        return RouteTable(())
    guards = Guards(program, (call for call, each in routers.declared.items() if not each.step.is_guard))
    by_name = {each.handler.controller.name for each in implied if each.row.name and each.handler.controller}
    perimeter = Perimeter(program, guards, by_name)
    return _each_once(_guarded(program, guards, perimeter, route, draft) for route, draft in unguarded)


@once
def endpoints(analysis: Analysis) -> RouteTable:
    """Returns the routes without their guards and middleware, which take most of the time to find."""
    return _each_once(route for route, _ in _all_declared(analysis).routes)


@once
def _all_declared(analysis: Analysis) -> _Declared:
    program = program_of(analysis)
    routers = Routers(program)
    prefixes = _global_prefixes(program)
    declared = [each for found in routers.routes() for each in _through_helper(program, found)]
    drafts = [draft for found in declared for draft in _declared(routers, found, prefixes)]
    implied = list(implied_routes(program, [draft.handler for draft in drafts]))
    found = ((_unguarded(program, draft), draft) for draft in (*drafts, *map(_of_convention, implied)))
    return _Declared(routers, implied, [(route, draft) for route, draft in found if _is_known(route)])


def _is_known(route: Route) -> bool:
    return bool(route.handler or route.controller or route.path.strip("/{}") or route.path == "/")


def _each_once(found: Iterable[Route]) -> RouteTable:
    """A router that is mounted with and without an unknown prefix has each route once."""
    ways = {
        (each.place, each.methods, each.path.removeprefix("/{}"), each.handler, each.guards): each
        for each in sorted(found, key=_is_exact)
    }
    return RouteTable(ways.values())


def _is_exact(route: Route) -> bool:
    return not route.path.startswith("/{}")


def _global_prefixes(program: Program) -> dict[str, str]:
    found = {}
    for file in program.files:
        if wanted := frameworks(file.language).global_prefix:
            for call in (call for call in file.calls if call.node and call.arguments and named(wanted, call.callee)):
                found[FOLDER_OF[file.language]] = program.text(program.at(file, call.node).positional[0]) or "{}"
    return found


@once
def _constrained_everywhere(analysis: Analysis) -> set[str]:
    """Returns the parameters that are held to a pattern in every path."""
    values = (value for site in production_code(analysis).find("path_patterns") for value in site.values)
    return {name for value in values for name in value.keys or (value.text,)}


def _of_convention(implied: Implied) -> _Draft:
    setting = Setting(implied.path, router=implied.family)
    return _Draft(implied.row, implied.file.language, replace(implied.handler, path=""), setting, implied.place)


def _through_helper(program: Program, found: Declaration) -> Iterator[Declaration]:
    """Where a function declares a route for the handler that it is given, yields one for each of its callers."""
    handler = handler_of(program, found.layer.handler) if found.layer.handler else Handler()
    if handler.parameter is None:
        yield found
        return
    for call, value in program.given(handler.parameter):
        given = [each for key in found.step.methods for each in found.given([key])]
        methods = [method for each in given if (method := method_named(program.text(each, caller=call) or each.name))]
        middleware = [
            *handler.wrappers,
            *(each for each in call.positional if each != value and program.text(each) is None),
        ]
        layer = replace(found.layer, paths=[], methods=methods, handler=value, middleware=middleware)
        add_paths(layer, [program.text(found.path, caller=call) or "{}"] if found.path else [])
        yield replace(found, layer=layer, caller=call)


def _declared(routers: Routers, found: Declaration, prefixes: dict[str, str]) -> Iterator[_Draft]:
    program, step, call, layer = routers.program, found.step, found.call, found.layer
    language = call.file.language
    handler, outer = _decorated(routers, found) if step.decorator else (Handler(), Layer())
    if handler is None:
        return
    own = [
        f"{start}/{path}" if start and path else start or path
        for start in outer.paths or [""]
        for path in layer.paths or [""]
    ]
    for path in own:
        if step.except_paths and named(step.except_paths, path):
            continue
        for setting in routers.settings(found, path):
            if found.caller:
                setting.methods, setting.middleware = layer.methods, [*layer.middleware, *setting.middleware]
            given = handler_of(program, layer.handler, setting.controller) if layer.handler else handler
            if step.decorator and given.controller and FOLDER_OF[language] in prefixes:
                setting.path = f"{prefixes[FOLDER_OF[language]]}/{setting.path}"
            for action in actions(program, given, step, language):
                if (not layer.only or action.action in layer.only) and action.action not in layer.omits:
                    yield _Draft(
                        step,
                        language,
                        action,
                        _for_action(found, setting, action, outer),
                        (found.caller or call).place,
                        layer.constrained,
                        found.caller or call,
                    )


def _decorated(routers: Routers, found: Declaration) -> tuple[Handler | None, Layer]:
    """Returns the handler under a decorator, or None if there is none, and what its other decorators add."""
    program, call, outer = routers.program, found.call, Layer()
    target = program.decorated(call)
    if target and target.node.kind == "class" and found.step.actions:
        return Handler(controller=program.classes(target)[0]), outer
    if not target or target.node.kind != "function":
        return None, outer
    function = program.functions(target)[0]
    handler, clients = of_function(program, function), frameworks(call.file.language).clients
    around = program.class_decorators(handler.controller) if handler.controller else []
    if clients and any(named(clients, name) for name in (call.name, *(each.name for each in around))):
        return None, outer
    own = [
        each
        for each in program.decorators(function)
        if each in routers.declared and routers.declared[each].step.does == "group"
    ]
    layers = [routers.declared[each].layer for each in (*around, *own) if each in routers.declared]
    for layer in layers:
        outer.paths = [f"{start}/{path}" for start in outer.paths or [""] for path in layer.paths] or outer.paths
        outer.name += layer.name
    if frameworks(call.file.language).decorators_wrap:
        handler = replace(handler, bypassed=tuple(takewhile(call.__ne__, program.decorators(function))))
    if not function.function.statements:
        handler = next((of_function(program, each) for each in _implementations(program, handler)), handler)
        handler = replace(handler, wrappers=tuple(program.decorators(function)))
    return handler, outer


def _implementations(program: Program, declared: Handler) -> list[Definition]:
    owner = declared.controller
    return program.symbols.hierarchy.overrides(owner, declared.action) if owner else []


def _for_action(found: Declaration, setting: Setting, action: Handler, outer: Layer) -> Setting:
    """Adds the ending of the path and the name that a resource gives to one of its actions."""
    step, layer, tables = found.step, found.layer, frameworks(found.call.file.language)
    path, name = setting.path, layer.name and outer.name + layer.name
    if action.path:
        nested = re.sub(r"([\w-]+)\.", lambda match: f"{match[1]}/{{{_singular(match[1])}}}/", path)
        path = nested + action.path.replace("{}", f"{{{_singular(re.split('[./]', path)[-1])}}}")
        path = path if tables.module_routers else path.rstrip("/")
    if step.method == "RPC" and not layer.paths:
        path = next((call.target for call in found.call.file.calls if call.node == found.call.index), "")
    if action.name:
        name = f"{name or _singular(''.join(layer.paths))}{'-' if tables.module_routers else '.'}{action.name}"
    elif not name and step.decorator and action.function and tables.names_after_handlers:
        name = action.function.function.name
    separator = tables.name_separator
    names = [separator.join([*(each.removesuffix(separator) for each in setting.names), name])] if name else []
    methods = setting.methods or [method_named(found.call.name) or step.method]
    return replace(setting, path=path, names=names, methods=[method for method in methods if method])


def _singular(name: str) -> str:
    return re.sub(r"ies\Z", "y", name).removesuffix("s").replace("-", "_")


def _unguarded(program: Program, draft: _Draft) -> Route:
    handler, setting, row = draft.handler, draft.setting, draft.row
    function = handler.function
    methods = handler.methods or _limited_methods(program, handler, draft.language) or setting.methods or ["ANY"]
    if row.actions and methods[0] == "MESSAGE":  # a socket's class is routed like a view, but is given messages
        row = Row(rest="message")
    has_url = methods[0] not in ("RPC", "MESSAGE") and (setting.path.startswith("/") or not isinstance(row, Convention))
    in_path = paths.parameters(setting.path) | dict.fromkeys(draft.constrained, False)
    in_path |= dict.fromkeys(in_path.keys() & _constrained_everywhere(program.analysis), False)
    if function and isinstance(row, Convention) and row.first_parameter:
        in_path = {each.name: True for each in function.function.parameters}
    owner = handler.controller
    is_class_family = owner is not None and not frameworks(draft.language).wrapped_routers
    return Route(
        tuple(dict.fromkeys(methods)),
        paths.joined(setting.path) if has_url else setting.path or handler.action,
        draft.place,
        handler.function,
        inputs=tuple(inputs_of(program, function, row, in_path)) if function else (),
        dependency_inputs=tuple(dependency_inputs(program, function, row, in_path)) if function else (),
        typed_parameters=frozenset(name for name, is_text in in_path.items() if not is_text),
        name="".join(setting.names),
        controller=owner,
        declaration=draft.declaration,
        before=tuple((each, setting.parameters.get(each, "")) for each in setting.middleware),
        scopes_records=setting.scopes_records,
        is_script=isinstance(row, Convention) and bool(row.script),
        family=f"{owner.file.path}#{owner.name}" if owner and is_class_family else setting.router or draft.place.path,
    )


def _guarded(program: Program, guards: Guards, perimeter: Perimeter, route: Route, draft: _Draft) -> Route:
    handler, setting = draft.handler, draft.setting
    before = [item for value in reversed(setting.middleware) for item in program.items(value)]
    middleware = ((each, setting.parameters.get(value, "")) for value in before for each in guards.code_of(value))
    route = replace(route, middleware=tuple(middleware))
    outer = [guard for guard in guards.among(setting.middleware) if not _is_exempt(guard, setting.exempts)]
    script = program.analysis.syntax.facts(draft.place.path) if route.is_script else None
    own = guards.of_script(script) if script else guards.of_handler(handler)
    found = [*own, *outer, *perimeter.around(route, draft.language)]
    opened = next((position for position, guard in enumerate(found) if is_public(guard)), len(found))
    kept = [
        guard for position, guard in enumerate(found) if (position < opened or guard.inside) and not is_public(guard)
    ]
    return replace(route, guards=tuple({guard.name: guard for guard in kept}.values()), public=opened < len(found))


def _is_exempt(guard: Guard, exempts: list[str]) -> bool:
    return any(guard.name == name or last(guard.name) == last(name.removesuffix(".class")) for name in exempts)


def _limited_methods(program: Program, handler: Handler, language: str) -> list[str]:
    """Reads decorators such as `@require_POST`."""
    limits = frameworks(language).method_limits
    decorators: list[Expression] = program.decorators(handler.function) if handler.function and limits else []
    for call in (call for call in (*decorators, *handler.wrappers) if limits and named(limits, call.name)):
        return methods_in(program, call.positional) or [method_named(call.name) or "GET"]
    return []
