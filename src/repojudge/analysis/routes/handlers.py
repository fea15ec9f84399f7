"""Finds the function that handles a route, past the wrappers, classes and names through which it is given."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from repojudge.analysis.routes.expressions import Expression
from repojudge.analysis.routes.frameworks import Row, frameworks, named
from repojudge.analysis.routes.program import Program
from repojudge.analysis.routes.steps import declared
from repojudge.analysis.routes.words import last, says
from repojudge.analysis.symbols.model import ClassDefinition, Definition

_WRAPPERS = 8
_CLASS_AND_METHOD = re.compile(r"\\*([\w\\]+)(?:@|::?)(\w+)")


@dataclass(frozen=True, slots=True)
class Handler:
    function: Definition | None = None
    controller: ClassDefinition | None = None
    wrappers: tuple[Expression, ...] = ()
    """Calls that were given the handler and returned another, innermost first."""
    bypassed: tuple[Expression, ...] = ()
    """Its decorators that do not run for this route."""
    action: str = ""
    """The name of the method, which may be the framework's own."""
    methods: tuple[str, ...] = ()
    path: str = ""
    """What the action adds to the route's path."""
    name: str = ""
    parameter: Expression | None = None
    """Set if the handler is a parameter of the function that declares the route."""
    chosen: dict[str, str] = field(default_factory=dict)
    """The action for each HTTP method, where the route lists them."""


def handler_of(program: Program, value: Expression, controller: Expression | None = None, depth: int = 0) -> Handler:
    """Returns an empty handler if the value cannot be followed."""
    for origin in program.origins(value) if depth < _WRAPPERS else ():
        found = _made_by(program, origin, depth) if origin.is_call else _named_by(program, origin, controller, depth)
        if found.function or found.controller or found.parameter:
            return found
    return Handler()


def _named_by(program: Program, value: Expression, controller: Expression | None, depth: int) -> Handler:
    node = value.node
    if node.kind == "list" and value.inputs:
        action = program.text(value.inputs[-1])
        owners = program.classes(value.inputs[0]) if action else []
        if action and owners:
            return _method(program, owners[0], action)
        return handler_of(program, value.inputs[-1], controller, depth + 1)
    if node.kind == "literal":
        match = _CLASS_AND_METHOD.fullmatch(node.name)
        owners = program.classes(controller) if controller else []
        if match:
            owners = program.classes_called(re.split(r"\\+", match[1])[-1], value.file)
        return _method(program, owners[0], match[2] if match else node.name) if owners else Handler()
    if node.kind == "parameter" and not value.is_this:
        return Handler(parameter=value)
    if node.kind == "function":
        return of_function(program, Definition(value.file, node.number))
    owners = program.classes(value)
    if owners and (node.kind != "member" or last(value.name) in ("class", owners[0].name)):
        return Handler(controller=owners[0])
    functions = program.functions(value)
    return of_function(program, functions[0]) if functions else Handler(controller=next(iter(owners), None))


def of_function(program: Program, function: Definition) -> Handler:
    return Handler(function, program.symbols.owner(function), action=function.function.name)


def _method(program: Program, owner: ClassDefinition, action: str) -> Handler:
    return Handler(program.symbols.method(owner, action), owner, action=action)


def _made_by(program: Program, call: Expression, depth: int) -> Handler:
    if last(call.name) in ("as_view", "as_asgi", "bind") and call.receiver:
        table = next((each.first for each in call.positional if each.first.node.kind == "map"), None)
        chosen = {key.upper(): program.text(value) or "" for key, value in table.keyed} if table else {}
        return replace(handler_of(program, call.receiver, None, depth + 1), chosen=chosen)
    method = frameworks(call.file.language).handler_method
    for argument in reversed(call.positional):
        inner = handler_of(program, argument, None, depth + 1)
        is_class = inner.controller and (not method or program.symbols.method(inner.controller, method))
        is_handed = inner.parameter is not None and says("handler", f"{argument.name} {last(argument.type)}")
        if inner.function or is_handed or (is_class and (method or argument.is_call)):
            return replace(inner, wrappers=(*inner.wrappers, call))
    for returned in (value for target in program.targets(call) for value in program.returned(target)):
        if (inner := handler_of(program, returned, None, depth + 1)).function:
            return inner
    return Handler(controller=next(iter(program.classes(call)), None))


def actions(program: Program, handler: Handler, row: Row, language: str) -> Iterator[Handler]:
    """Yields a function as it is, and for a class each of the methods that handle requests."""
    owner, tables = handler.controller, frameworks(language)
    if handler.action or handler.function or owner is None:
        yield handler
    elif handler.chosen:
        for method, action in handler.chosen.items():
            yield replace(handler, function=program.symbols.method(owner, action), action=action, methods=(method,))
    elif listed := list(_listed_actions(program, handler, owner, row.actions)):
        yield from listed
    else:
        yield replace(
            handler, function=program.symbols.method(owner, tables.handler_method), action=tables.handler_method
        )


def _listed_actions(program: Program, handler: Handler, owner: ClassDefinition, table: str) -> Iterator[Handler]:
    tables, bases = frameworks(owner.file.language), program.base_names(owner)
    inherited = {
        action
        for pattern, names in tables.inherited.items()
        if any(named(pattern, base) for base in bases)
        for action in names
    }
    for action, text in tables.actions.get(table, {}).items():
        method, path, name = (*text.split(), "", "")[:3]
        if (function := program.symbols.method(owner, action)) or action in inherited:
            yield replace(handler, function=function, action=action, methods=(method,), path=path, name=name)
    extra = tables.extra_actions
    for function in program.methods(owner, inherited=True) if extra and table == "viewset" else ():
        for call in program.decorators(function):
            if extra and named(extra.call, call.name):
                layer, action = declared(program, call, extra).layer, function.function.name
                is_detail = "detail" in call.name or any(each.node.name == "true" for each in call.at("detail"))
                path = f"{'/{pk}' if is_detail else ''}/{next(iter(layer.paths), action)}/"
                methods, name = tuple(layer.methods or [extra.method]), layer.name or action.replace("_", "-")
                yield replace(handler, function=function, action=action, methods=methods, path=path, name=name)
