"""A route, as every framework's is described."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from repojudge.analysis.places import Place
from repojudge.analysis.routes.expressions import Expression
from repojudge.analysis.routes.frameworks import Source
from repojudge.analysis.symbols.model import ClassDefinition, Definition

CHANGING = frozenset({"POST", "PUT", "PATCH", "DELETE"})


@dataclass(frozen=True, slots=True)
class Input:
    """A parameter of a handler that the framework fills from the request."""

    parameter: str
    source: Source
    """`request` is the request or context object itself."""
    text: bool
    """False where a converter, a type, an enum or a pattern keeps arbitrary text out."""
    key: str = ""
    """What the request calls it, if that is not the parameter's name."""
    is_checked: bool = False
    """It has a validator whose rules are not known."""


@dataclass(frozen=True, slots=True)
class Guard:
    """Something that decides who may call a route."""

    name: str
    """With the text that it is given: `PreAuthorize(hasRole('ADMIN'))`."""
    place: Place
    code: tuple[Definition, ...] = field(default=(), compare=False)
    """The project's functions that it runs before the handler."""
    inside: bool = False
    """It is a check in the handler's own body."""


@dataclass(frozen=True, slots=True, eq=False)
class Route:
    methods: tuple[str, ...]
    """HTTP methods, or one of `ANY`, `RPC` and `MESSAGE`."""
    path: str
    """With the prefixes of every router around it. A parameter is `{name}`, and a part that is not known is `{}`.
    For a handler that is found by its class or file and has no path, this is its own name."""
    place: Place
    """Where it is declared."""
    handler: Definition | None = None
    guards: tuple[Guard, ...] = ()
    inputs: tuple[Input, ...] = ()
    dependency_inputs: tuple[tuple[Definition, Input], ...] = ()
    """The same for the functions whose results the framework gives to the handler."""
    typed_parameters: frozenset[str] = frozenset()
    """The parameters of the path whose converter or pattern keeps arbitrary text out."""
    middleware: tuple[tuple[Definition, str], ...] = ()
    """The project's functions that run before the handler, each with the path parameter that it is given, if any."""
    name: str = ""
    """The name by which the framework builds its URL."""
    controller: ClassDefinition | None = None
    """The class that handles it, also where the method is the framework's own."""
    public: bool = False
    """The code says that anyone may call it."""
    is_script: bool = False
    """The file's top level handles the request."""
    scopes_records: bool = False
    """The framework looks each record of the path up among those of the record before it."""
    family: str = ""
    """Routes that are declared on one router or in one class have the same."""
    declaration: Expression | None = None
    """The call or the decorator that declares it."""
    before: tuple[tuple[Expression, str], ...] = ()
    """Its middleware as it is written, each with the path parameter that it is given, if any."""

    @property
    def label(self) -> str:
        return f"{'|'.join(self.methods)} {self.path}"

    @property
    def summary(self) -> str:
        """Says in one line what the route is and what guards it."""
        guards = ", ".join(guard.name for guard in self.guards)
        if guards:
            return f"{self.label} is guarded by {guards}."
        return f"{self.label} is marked as public." if self.public else f"{self.label} has no guard that we can see."

    @property
    def accepts_changes(self) -> bool:
        return not CHANGING.isdisjoint(self.methods)


class RouteTable:
    def __init__(self, found: Iterable[Route]) -> None:
        self.all = tuple(sorted(found, key=lambda route: (route.place.path, route.place.start_line, route.label)))
        self._by_handler: dict[Definition | None, list[Route]] = {}
        self._by_controller: dict[ClassDefinition | None, list[Route]] = {}
        self._inputs: dict[Definition | None, dict[Input, None]] = {}
        for route in self.all:
            self._by_handler.setdefault(route.handler, []).append(route)
            self._by_controller.setdefault(route.controller, []).append(route)
            for function, each in (*((route.handler, each) for each in route.inputs), *route.dependency_inputs):
                self._inputs.setdefault(function, {})[each] = None

    def of(self, definition: Definition) -> tuple[Route, ...]:
        """Returns the routes that this function handles."""
        return tuple(self._by_handler.get(definition, ()))

    def of_class(self, controller: ClassDefinition) -> tuple[Route, ...]:
        return tuple(self._by_controller.get(controller, ()))

    def inputs(self, definition: Definition) -> tuple[Input, ...]:
        """Returns the parameters that a request fills, of a handler or of a dependency of one."""
        return tuple(self._inputs.get(definition, ()))
