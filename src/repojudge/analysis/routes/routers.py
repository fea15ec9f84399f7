"""Works out which router holds each route, which routers hold that one, and what each of them adds."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from repojudge import limits
from repojudge.analysis.routes import paths
from repojudge.analysis.routes.expressions import Expression
from repojudge.analysis.routes.frameworks import frameworks, named
from repojudge.analysis.routes.program import Program
from repojudge.analysis.routes.steps import Declaration, Layer, declarations, declared
from repojudge.analysis.routes.words import last, says
from repojudge.analysis.symbols.model import Definition
from repojudge.analysis.syntax.facts import MODULE, Call, FileFacts

_WRAPPER_DEPTH = 12


@dataclass(frozen=True, slots=True)
class Link:
    """A step or a router is put inside `router` by the call `position`."""

    router: Expression
    position: Expression


@dataclass(frozen=True, slots=True)
class Use:
    """Middleware that is added to a router."""

    middleware: Expression
    prefix: str = ""
    after: Expression | None = None
    """If set, it applies only to what is added after this call."""
    parameter: str = ""
    """If set, it runs for paths with this parameter, and is given its value."""


@dataclass(slots=True)
class Setting:
    """What a route and the routers around it come to, for one way in which it is mounted."""

    path: str
    names: list[str] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)
    middleware: list[Expression] = field(default_factory=list)
    """Innermost first."""
    parameters: dict[Expression, str] = field(default_factory=dict)
    """The parameter of the path that each piece of middleware is given, if any."""
    exempts: list[str] = field(default_factory=list)
    controller: Expression | None = None
    scopes_records: bool = False
    router: str = ""
    """Identifies the innermost router that holds more than this route."""


class Routers:
    """A router is named by the expression that makes it. A file stands for a router that has no variable."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.declared = declarations(program)
        self._outer: dict[Expression, list[Link]] = defaultdict(list)
        self._uses: dict[tuple[Expression, str], list[Use]] = defaultdict(list)
        """By router, and by the first segment of the paths that they are for."""
        self._layers = {call: found.layer for call, found in self.declared.items()}
        self._groups: dict[Definition, Expression] = {
            function: call
            for call, found in self.declared.items()
            for body in found.bodies
            for function in program.functions(body)
        }
        self._sizes: dict[Expression, int] = defaultdict(int)
        self._mounts: set[Expression] = set()
        parents = {call: self._parents(found) for call, found in self.declared.items()}
        self._known = {link.router for links in parents.values() for link in links} | set(self.declared)
        for call, found in self.declared.items():
            self._connect(found, parents[call])
        for file in program.files:
            self._connect_file(file)

    def routes(self) -> Iterator[Declaration]:
        return (
            found for call, found in self.declared.items() if found.step.does == "route" and call not in self._mounts
        )

    def settings(self, route: Declaration, path: str) -> Iterator[Setting]:
        """Yields one setting for each way in which the route is mounted."""
        for way in islice(self._ways([Link(route.call, route.call)]), limits.MOUNTS_OF_A_ROUTE):
            yield self._along(way, path)

    def _ways(self, way: list[Link]) -> Iterator[list[Link]]:
        onward = [link for link in self._outer.get(way[-1].router, ()) if all(link.router != old.router for old in way)]
        if not onward or len(way) > limits.NESTED_ROUTERS:
            yield way
            return
        for link in onward:
            yield from self._ways([*way, link])

    def _along(self, way: list[Link], path: str) -> Setting:
        setting, parts = Setting(path), [path]
        for depth, link in enumerate(way):
            layer, step = self._layer(link.router), found.step if (found := self.declared.get(link.router)) else None
            inside = paths.joined(*parts)
            starts = dict.fromkeys((paths.first_segment(inside), ""))
            uses = [
                use
                for start in starts
                for use in self._uses.get((link.router, start), ())
                if _applies(use, link, inside)
            ]
            setting.middleware += [use.middleware for use in uses]
            setting.parameters |= {use.middleware: use.parameter for use in uses if use.parameter}
            setting.middleware += layer.middleware
            setting.exempts += layer.exempts
            setting.scopes_records |= layer.scopes_records
            setting.methods = setting.methods or layer.methods
            if self._sizes.get(link.router, 0) > 1 and not setting.router:
                setting.router = f"{link.router.path}#{link.router.index}"
            if not depth:
                continue
            setting.controller = setting.controller or (layer.handler if step and step.does == "group" else None)
            setting.names = [layer.name, *setting.names] if layer.name else setting.names
            if layer.paths and not (step and step.child_has_whole_path):
                replaced = step and step.replaces and self._layer(way[depth - 1].router).paths
                parts[: bool(replaced)] = layer.paths[:1]
        prefixes = frameworks(way[0].router.file.language).file_prefixes if way[-1].router.is_file else {}
        parts[:0] = [prefix for pattern, prefix in prefixes.items() if re.fullmatch(pattern, way[-1].router.path)]
        setting.path = "/".join(part for part in parts if part)
        return setting

    def _layer(self, router: Expression) -> Layer:
        if router not in self._layers:
            self._layers[router] = self._inherited(router)
        return self._layers[router]

    def _inherited(self, router: Expression) -> Layer:
        """Reads a router that is made by the project's own subclass of a framework's."""
        layer = Layer()
        for owner in self.program.classes(router) if router.is_call else ():
            bases = self.program.base_names(owner)
            for step in frameworks(router.file.language).steps:
                if step.does == "group" and step.anywhere and any(named(step.call, base) for base in bases):
                    setup = [
                        call
                        for method in self.program.symbols.hierarchy.constructors(owner)
                        for call in self.program.calls(method)
                    ]
                    for call in (*(call for call in setup if last(call.name) == "__init__"), router):
                        layer.amend(declared(self.program, call, step).layer)
        return layer

    def _parents(self, found: Declaration) -> list[Link]:
        call = found.call
        holders = found.given(found.step.parent)
        if frameworks(call.file.language).lexical_groups and not any(holder.is_call for holder in holders):
            if group := self._group_around(call):
                return [Link(group, call)]
            if all(holder.first.node.kind == "name" for holder in holders):
                return [Link(self.program.whole(call.file), call)]
        if found.step.anywhere and found.step.does != "use" and not found.step.call.startswith("*."):
            holders = [holder for holder in holders if holder != call.receiver]  # the receiver is a module
        return [link for holder in holders for link in self._held(holder, call, 0)]

    def _group_around(self, call: Expression) -> Expression | None:
        index = call.node.function
        while index != MODULE:
            if group := self._groups.get(Definition(call.file, index)):
                return group
            index = call.file.functions[index].parent
        return None

    def _held(self, value: Expression, position: Expression, depth: int) -> Iterator[Link]:
        """Yields the routers that a value may be. A variable may be assigned the result of its own method."""
        origins = self.program.origins(value, stop=self._is_named_router)
        for origin in origins:
            found = self.declared.get(origin)
            if origin.node.kind == "parameter" and origin.definition in self._groups:
                yield Link(self._groups[origin.definition], position)
            elif origin.node.kind == "parameter" and depth < _WRAPPER_DEPTH and (given := self.program.given(origin)):
                yield from (link for call, each in given for link in self._held(each, call, depth + 1))
            elif found and origin.receiver and self._returns_receiver(found):
                earlier = self.program.origins(self._start_of_chain(origin), stop=self._is_named_router)
                origins += [each for each in earlier if each not in origins]
            else:
                yield Link(origin, position)

    def _start_of_chain(self, call: Expression) -> Expression:
        while (found := self.declared.get(call.first)) and self._returns_receiver(found) and call.first.receiver:
            call = call.first.receiver
        return call

    def _is_named_router(self, value: Expression) -> bool:
        return value in self.declared

    def _returns_receiver(self, found: Declaration) -> bool:
        return self._amends(found) or (found.step.does != "group" and not found.step.anywhere)

    def _amends(self, found: Declaration) -> bool:
        receiver = found.call.receiver
        return found.step.amends and receiver is not None and (receiver in self.declared or found.call.is_discarded)

    def _connect(self, found: Declaration, parents: list[Link]) -> None:
        call, step = found.call, found.step
        if self._amends(found):
            target = call.receiver
            while target in self.declared and self._amends(self.declared[target]):
                target = target.receiver
            for router in [target] if target in self.declared else [link.router for link in parents]:
                self._layer(router).amend(found.layer)
            return
        children = {value: list(self._children(value, 0)) for value in found.given(step.child)}
        inside = [child for routers in children.values() for child in routers if child != call]
        inside += [file for body in found.bodies for file in self._files_named(body)]
        for child in dict.fromkeys(inside):
            self._put(child, Link(call, call))
        if inside:
            self._mounts.add(call)
            found.layer.middleware = [value for value in found.layer.middleware if not children.get(value)]
            found.layer.name = found.layer.name or self._module_name(inside[0].file)
        if step.does == "use":
            decorated = self.program.decorated(call)
            for link in parents:
                for value in [decorated] if decorated else found.layer.middleware:
                    use = Use(
                        value,
                        "".join(found.layer.paths[:1]),
                        link.position if step.ordered else None,
                        "".join(found.layer.constrained[:1]),
                    )
                    self._uses[link.router, paths.first_segment(use.prefix)].append(use)
        if inside or step.does != "use":
            for link in dict.fromkeys(parents):
                self._put(call, link)

    def _put(self, inner: Expression, link: Link) -> None:
        self._outer[inner].append(link)
        self._sizes[link.router] += 1

    def _children(self, value: Expression, depth: int) -> Iterator[Expression]:
        """Yields the routers and routes that an argument holds: itself, in a list, in a module or in middleware."""
        tables, program = frameworks(value.file.language), self.program
        if depth > _WRAPPER_DEPTH:
            return
        for item in program.items(value, stop=self._is_named_router):
            inner: list[Expression] = []
            for link in self._held(item, item, 0):
                origin = link.router
                if origin in self._known:
                    yield origin
                elif tables.module_routers and origin.node.kind in ("literal", "name"):
                    inner += program.named(origin, f"{origin.node.name}.{tables.module_routers}")
                if origin not in self._known and named(tables.router_members, last(origin.name)):
                    inner += origin.inputs[:1]
            if tables.wrapped_routers:
                calls = (call for call in program.calls_behind(item, self._is_named_router) if call not in self._known)
                inner += [argument for call in calls for argument in call.positional]
            yield from (
                child for each in inner for child in self._children(each, depth + 1 + bool(tables.wrapped_routers))
            )

    def _module_name(self, file: FileFacts) -> str:
        variable = frameworks(file.language).module_names
        value = self.program.top_level(file, variable) if variable else None
        return (self.program.text(value) or "") if value else ""

    def _files_named(self, body: Expression) -> Iterator[Expression]:
        """Yields the file of routes in `->group(base_path('routes/admin.php'))`."""
        texts = [self.program.text(value) or "" for value in (body, *body.positional)]
        for ending in (posixpath.normpath(text).removeprefix("{}").lstrip("./") for text in texts if "." in text):
            yield from (router for router in self._known if router.is_file and f"/{router.path}".endswith(f"/{ending}"))

    def _connect_file(self, file: FileFacts) -> None:
        tables, whole = frameworks(file.language), self.program.whole
        if tables.lexical_groups and whole(file) in self._known:
            for call in (call for call in file.calls if call.name in ("require", "include") and call.node):
                loader = self.program.at(file, call.node)
                for inner in self._files_named(loader):
                    self._put(inner, Link(self._group_around(loader) or whole(file), loader))
        if tables.wrapped_routers and self.declared:
            for call in (call for call in file.calls if call.node and call.use != "statement" and self._may_wrap(call)):
                wrapper = self.program.at(file, call.node)
                given = wrapper.positional if wrapper not in self.declared else []
                for router in {child for value in given for child in self._children(value, 0)}:
                    self._uses[router, ""].append(Use(wrapper))

    def _may_wrap(self, call: Call) -> bool:
        return last(call.callee) in self._wrappers or call.name == "Then" or says("guard", last(call.callee, 2))

    @cached_property
    def _wrappers(self) -> set[str]:
        """The names of the functions that take a handler, or return a function that does."""
        found = set()
        for file in self.program.files:
            types = frameworks(file.language).wrapped_routers
            for function in file.functions if types else ():
                if any(named(types, each.type) for each in function.parameters):
                    around = file.function_at(function.parent)
                    found.add(function.name or (around.name if around else ""))
        return found


def _applies(use: Use, link: Link, path: str) -> bool:
    after, added = use.after, link.position
    is_later = (
        after and (after.path, after.node.function) == (added.path, added.node.function) and after.index >= added.index
    )
    if use.parameter:
        return f"{{{use.parameter}}}" in path
    return not is_later and (not use.prefix or paths.is_under(use.prefix, path))
