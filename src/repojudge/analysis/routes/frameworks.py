"""The notation of each language's `routes.yaml`, which says how its frameworks declare routes and guards.

Names are matched by the patterns of `matching.signatures`. An argument is named by a `Key`.
"""

import functools
from typing import Literal

import msgspec

from repojudge.analysis.languages import FOLDER_OF, table_of
from repojudge.analysis.matching.signatures import compiled, dotted

Source = Literal["path", "query", "body", "header", "cookie", "message", "request"]
Filling = Source | Literal["none"]
Key = int | str
"""A position, which counts from the end if it is negative; a keyword, or an entry of a map argument; `receiver`;
or `others` for the positional arguments that are neither the path nor the handler."""


class Row(msgspec.Struct, frozen=True, forbid_unknown_fields=True, eq=False, kw_only=True):
    needs: str = ""
    """The row counts only if some file of the language imports such a module."""
    method: str = ""
    """The HTTP method, where neither an argument nor the callee's name gives one."""
    actions: str = ""
    """The table in `Frameworks.actions` that says which methods of a class handle requests."""
    public_methods: str = ""
    """Every public method of the class is a handler, with this as its method."""
    passes: tuple[Filling, ...] = ()
    """What the framework passes as the handler's first arguments."""
    rest: Filling = "path"
    """What fills a parameter that nothing marks. With `path`, only those that the path names are filled."""


class Step(Row, frozen=True, kw_only=True):
    """A call or a decorator that builds the routing. The first row that fits a call is taken."""

    call: str
    does: Literal["route", "group", "mount", "use"]
    """It adds a handler, makes a router inside its receiver, puts routers inside its receiver, or adds middleware."""
    when: Key | None = None
    """An argument that the call must have."""
    decorator: bool = False
    anywhere: bool = False
    """The callee's name is proof enough. Otherwise the receiver or the arguments must look like routing."""
    methods: tuple[Key, ...] = ()
    path: tuple[Key, ...] = ()
    name: tuple[Key, ...] = ()
    handler: tuple[Key, ...] = ()
    middleware: tuple[Key, ...] = ()
    parent: tuple[Key, ...] = ("receiver",)
    child: tuple[Key, ...] = ()
    body: tuple[Key, ...] = ()
    """A function that declares the routes inside the group."""
    exempts: tuple[Key, ...] = ()
    """Middleware of the outer routers that does not apply."""
    only: tuple[Key, ...] = ()
    omits: tuple[Key, ...] = ()
    constrains: tuple[Key, ...] = ()
    """Path parameters that are held to a pattern, or that the middleware is for."""
    except_paths: str = ""
    amends: bool = False
    """Called on the result of another step, it adds to that step."""
    is_guard: bool = False
    """The call itself says who may pass."""
    scopes_records: bool = False
    """Each record of a path is looked up among those of the record before it."""
    ordered: bool = False
    """The middleware applies only to what is added after it."""
    replaces: bool = False
    """A prefix given here takes the place of the child's own."""
    child_has_whole_path: bool = False
    """The child sees the path with its prefix, so the prefix is not added again."""


class Convention(Row, frozen=True, kw_only=True):
    """Handlers that no step declares. They are known by their class, their file or a directive."""

    base: str = ""
    name: str = ""
    unless: str = ""
    """Imports that show a framework in which every route is declared."""
    file: str = ""
    """A regular expression for the file's path. Its groups `path` and `method` give the route's."""
    exports: str = ""
    server_only: bool = False
    first_parameter: str = ""
    directive: str = ""
    script: str = ""
    """A file that reads one of these outside any function is itself a handler."""


class Frameworks(msgspec.Struct, frozen=True, forbid_unknown_fields=True, eq=False):
    routers: str = ""
    """Names and types of routers."""
    steps: tuple[Step, ...] = ()
    conventions: tuple[Convention, ...] = ()
    actions: dict[str, dict[str, str]] = {}
    """For each method of a class: the HTTP method, then the end of the path and of the route's name."""
    extra_actions: Step | None = None
    """A decorator that adds an action to a class."""
    inherited: dict[str, tuple[str, ...]] = {}
    """The actions that a framework's base classes implement."""
    clients: str = ""
    """Decorators of classes that use the notation of routes to call another service."""
    method_limits: str = ""
    """Decorators that limit a handler to some HTTP methods."""
    handler_method: str = ""
    """The method that handles a request when an object is given as the handler."""
    module_routers: str = ""
    """The variable that holds a module's routes."""
    module_names: str = ""
    router_members: str = ""
    """Members through which a router is mounted."""
    path_givers: str = ""
    """Calls that take the path for the routes that are chained to them."""
    decorators_wrap: bool = False
    """A route's decorator registers the function as it is then, so the decorators above it never run."""
    name_separator: str = "."
    lexical_groups: bool = False
    """A route belongs to the group in whose function it is written."""
    wrapped_routers: str = ""
    """Where middleware is a function that takes a router and returns a handler, the types of that argument."""
    file_prefixes: dict[str, str] = {}
    global_prefix: str = ""
    path_noise: str = ""
    """A regular expression for the folders that are no part of a path."""

    holders: str = ""
    """Calls whose arguments are the middleware."""
    guard_fields: str = ""
    guard_methods: str = ""
    """Methods of a class that run before each of its handlers, or list its middleware."""
    guard_choosers: str = ""
    """Methods of a class that return the guards for the request in hand."""
    global_guards: str = ""
    global_middleware: str = ""
    global_filters: str = ""
    """Base classes of the filters that run before every handler."""
    filter_marks: str = ""
    """The annotations of such a filter. Any other binds it to the handlers that have it too."""
    interceptors: str = ""
    """Calls that add middleware for all paths, or for those that the calls chained to them list."""
    middleware_for: str = ""
    """Calls that give middleware to the controllers or paths that they name."""
    convention_middleware: str = ""
    """Classes that run before the handlers which are found by convention."""
    middleware_files: str = ""
    path_rules: str = ""
    """Calls that pick paths, for the call after them to say who may pass."""
    path_rule_scope: str = ""
    access_files: str = ""

    sources: dict[Source, str] = {}
    """The markers and types of parameters."""
    request_names: str = ""
    injected: str = ""
    neutral_markers: str = ""
    """Where any parameter is filled from the request, the markers that leave it so."""
    checking_markers: str = ""
    """Markers, and arguments of markers, that run a validator."""
    marker_keys: tuple[Key, ...] = (0, "name", "value")
    """The arguments of a parameter's marker that say what the request calls it."""
    erases_types: bool = False
    """A parameter's type says nothing of what arrives."""
    converting_markers: str = ""
    """Markers under which it does all the same, as GraphQL checks each argument."""
    exports_by_case: bool = False
    """A capital letter makes a name public, and is no sign of a class."""
    names_after_handlers: bool = False
    """A decorated route that is given no name has its function's."""
    dependencies_read_path: bool = False
    """A dependency's parameters are filled from the path, as a handler's are."""
    request_has_fields: bool = False
    """An unknown member of the request is one of its inputs. Elsewhere, middleware has put it there."""
    state_getters: str = ""
    """Methods of the request that return what middleware has put in it."""
    contexts: str = ""
    """Types that are handed along with a request, and hold what middleware has found out."""
    data_names: dict[Literal["url", "body", "caller"], str] = {}
    """Names that hold a part of the request wherever they are read."""
    fills_in_order: bool = False
    """The path's parameters fill the handler's in order, whatever their names."""
    record_fields: str = ""
    """Fields from which a framework's own view looks up the record."""
    record_methods: str = ""
    """Methods in which such a view can limit the records, or test the one that it found."""
    default_scopes: str = ""
    """A regular expression for the code that limits all of a model's queries to the caller's records."""
    record_filters: str = ""
    """Fields that list the classes through which such a view limits its records."""
    record_test: str = ""
    """A guard's method that runs only for a record which the handler gets or tests through the view."""
    asks_record_test: str = ""
    """A regular expression for the code that does so."""

    def is_request(self, name: str, declared_type: str) -> bool:
        if declared_type and named(self.sources.get("request", ""), declared_type):
            return True
        return named(self.request_names, name)


@functools.lru_cache(maxsize=1 << 16)
def named(pattern: str, name: str) -> bool:
    return bool(name) and compiled(pattern).fullmatch(dotted(name)) is not None


@functools.cache
def frameworks(language: str) -> Frameworks:
    return msgspec.convert(table_of(FOLDER_OF[language], "routes.yaml"), Frameworks)
