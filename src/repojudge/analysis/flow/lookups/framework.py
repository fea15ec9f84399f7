"""What a framework does around the project's functions: routes, dependencies, validation and templates."""

from collections.abc import Iterable
from typing import NamedTuple

from repojudge.analysis.core import Analysis
from repojudge.analysis.flow.project import Spot, lookup
from repojudge.analysis.matching.code import production_code
from repojudge.analysis.matching.signatures import listed
from repojudge.analysis.matching.sites import between
from repojudge.analysis.routes.inputs import providers
from repojudge.analysis.routes.model import Input, Route
from repojudge.analysis.routes.paths import parameters
from repojudge.analysis.routes.program import program_of
from repojudge.analysis.routes.steps import HTTP_METHODS
from repojudge.analysis.routes.table import endpoints
from repojudge.analysis.routes.validation import Rule, input_schemas, middleware_reads, rules_for
from repojudge.analysis.symbols.model import ClassDefinition, Definition
from repojudge.analysis.symbols.table import symbols
from repojudge.analysis.syntax.facts import FileFacts
from repojudge.analysis.syntax.graph import LOST
from repojudge.analysis.templates.feeds import passed_to
from repojudge.analysis.templates.renders import render_lines
from repojudge.analysis.tree import named

_MANIFESTS = r"pyproject\.toml|setup\.(py|cfg)|package\.json|go\.mod|composer\.json|pom\.xml|build\.gradle(\.kts)?"


class Handled(NamedTuple):
    """What value flow needs of a route."""

    parameters: frozenset[str]
    typed_parameters: frozenset[str]
    has_inputs: bool
    is_by_convention: bool
    """Only the name of its class or file makes it a route."""
    lacks_path: bool
    """It handles an HTTP method, and the table that gives its path was not found."""


class Given(NamedTuple):
    """A value, such as one that a render gives to a template, and the steps from there to a part of it."""

    value: Spot
    path: tuple[str, ...]
    is_sure: bool


def _handled(routes: Iterable[Route]) -> list[Handled]:
    return [
        Handled(
            frozenset(parameters(route.path)),
            route.typed_parameters,
            bool(route.inputs),
            "/" not in route.path and route.methods == ("ANY",),
            "/" not in route.path and route.methods[0] in HTTP_METHODS,
        )
        for route in routes
    ]


@lookup
def routes_of(analysis: Analysis, handler: Definition) -> list[Handled]:
    return _handled(endpoints(analysis).of(handler))


@lookup
def routes_of_class(analysis: Analysis, view: ClassDefinition) -> list[Handled]:
    """Returns the routes that the class, or a subclass of it, handles."""
    kinds = (view, *symbols(analysis).hierarchy.descendants(view))
    return _handled(route for kind in kinds for route in endpoints(analysis).of_class(kind))


@lookup
def inputs(analysis: Analysis, function: Definition) -> tuple[Input, ...]:
    return endpoints(analysis).inputs(function)


@lookup
def is_library(analysis: Analysis) -> bool:
    """A package that serves no requests is called by code that is not here."""
    return not endpoints(analysis).all and bool(named(analysis, _MANIFESTS))


@lookup
def has_resolvers(analysis: Analysis) -> bool:
    return bool(production_code(analysis).paths("graphql_servers"))


@lookup
def has_marked_parameters(analysis: Analysis, function: Definition) -> bool:
    return any(program_of(analysis).markers(function, each) for each in function.function.parameters)


@lookup
def provider(analysis: Analysis, function: Definition, position: int) -> Definition | None:
    """Returns the function or the constructor that the framework runs for a parameter, as in `Depends(tenant)`."""
    parameter = next(each for each in function.function.parameters if each.position == position)
    return next(iter(providers(program_of(analysis), function, parameter)), None)


@lookup
def kept_in_contexts(analysis: Analysis, key: str) -> list[tuple[Spot, str]]:
    """Returns each value that is put in a request's context under this key, with the key as it is written."""
    found = []
    for site in production_code(analysis).find("context_writers"):
        name, value = site.values[0], site.values[-1]
        if value.node and name.text.rpartition(".")[2] == key:
            found.append((Spot(site.file, value.node, site.line), name.text))
    return found


@lookup
def schemas(analysis: Analysis, value: Spot) -> list[Spot]:
    """Returns the schemas that a parameter's pipe or class is made from. The spot's line is the parameter's."""
    table = symbols(analysis)
    function = value.file.functions[table.units.of(value.file).nodes[value.node].function]
    spans = [(value.file, function.line, function.name_line - 1), (value.file, value.line, value.line)]
    for kind in table.classes(value.file, value.node)[:1]:
        spans += [(each.file, each.facts.line, each.facts.line + 1) for each in table.hierarchy.lineage(kind)]
    return [
        Spot(file, call.arguments[0].node)
        for file, first, last in spans
        for call in between(file.calls, first, last)
        if listed(file.language, "schema_holders", call.callee) and call.arguments and call.arguments[0].node
    ]


@lookup
def rules_in(analysis: Analysis, handler: Definition) -> list[Spot]:
    """Returns the lists of rules that a handler validates its request by."""
    file = handler.file
    calls = (call for call in file.calls if call.function == handler.index)
    takers = (call for call in calls if listed(file.language, "rule_takers", call.callee))
    return [Spot(file, value.node) for call in takers for value in call.arguments[-1:]]


@lookup
def route_rules(analysis: Analysis, handler: Definition, part: str, field: tuple[str, ...]) -> list[Given]:
    """Returns the schemas that a handler's routes apply to a field. One that cannot be read is a lost value."""
    routes = endpoints(analysis).of(handler)
    decorators = (call.callee for call in handler.function.decorators if call.arguments)
    is_wrapped = any(listed(handler.file.language, "validating_decorators", name) for name in decorators)
    rules = [rule for route in routes for rule in rules_for(program_of(analysis), route, part, field)]
    return [
        Given(Spot(schema.file, schema.index) if schema else Spot(handler.file, LOST), path, is_sure=True)
        for schema, path in (*rules, *([Rule(None)] if is_wrapped else ()))
    ]


@lookup
def is_read_by_middleware(analysis: Analysis, handler: Definition, field: str) -> bool:
    return any(middleware_reads(program_of(analysis), route, field) for route in endpoints(analysis).of(handler))


@lookup
def procedure_schemas(analysis: Analysis, handler: Definition) -> list[Spot]:
    calls = filter(None, (route.declaration for route in endpoints(analysis).of(handler)))
    return [Spot(schema.file, schema.index) for call in calls for schema in input_schemas(call)]


@lookup
def renders_a_template(analysis: Analysis, call: Spot) -> bool:
    return (call.file.path, call.line) in render_lines(analysis)


@lookup
def given_to(analysis: Analysis, template: FileFacts, variable: str) -> list[Given]:
    return [
        Given(Spot(feed.render.file, feed.node, feed.render.line), feed.path, feed.render.sure and not feed.path)
        for feed in passed_to(analysis, template.path, variable)
    ]
