"""Puts a function's routes, callers and callees into words, for `analyze_ast` and for the prompts of leads."""

from collections.abc import Iterator

from repojudge.agent.tools.output import shortened
from repojudge.analysis.core import Analysis
from repojudge.analysis.routes.table import routes
from repojudge.analysis.symbols.model import CallSite, Definition
from repojudge.analysis.symbols.table import symbols

ROUTES_SHOWN = 3
NO_CALLER = "  no call to {} was found in production code; a framework, a library's user or dynamic code may call it"


def definition_at(analysis: Analysis, path: str, line: int) -> Definition | None:
    """Returns the function around a line. An anonymous one gives way to the next around it, unless it has a route."""
    file = analysis.syntax.facts(path)
    if not (file and file.graph and file.enclosing(line)):
        return None
    found = Definition(file, file.function_by_line[line])
    while not found.function.name and file.function_at(found.function.parent) and not routes(analysis).of(found):
        found = Definition(file, found.function.parent)
    return found


def callers_of(analysis: Analysis, definition: Definition) -> list[CallSite]:
    """Returns one call for each calling line. Certain calls come first, and among them those in a route's handler."""

    def order(site: CallSite) -> tuple[bool, bool, str, int]:
        caller = definition_at(analysis, site.file.path, site.call.line)
        return not site.target.sure, not (caller and routes(analysis).of(caller)), site.file.path, site.call.line

    sites = {(site.file.path, site.call.line): site for site in symbols(analysis).callers(definition)}
    return sorted(sites.values(), key=order)


def callees_of(analysis: Analysis, path: str, first: int, last: int) -> list[Definition]:
    """Returns the project's functions that these lines certainly call."""
    file = analysis.syntax.facts(path)
    if not (file and file.graph):
        return []
    calls = (call for call in file.calls if first <= call.line <= last)
    targets = (target for call in calls for target in symbols(analysis).resolved(file, call))
    return list(dict.fromkeys(target.definition for target in targets if target.sure))


def route_rows(analysis: Analysis, definition: Definition | None) -> Iterator[str]:
    handled = routes(analysis).of(definition) if definition else ()
    for route in handled[:ROUTES_SHOWN]:
        guards = ", ".join(dict.fromkeys(guard.name for guard in route.guards))
        said = (
            f"guarded by {guards}"
            if guards
            else "declared public"
            if route.public
            else "no check of the caller was found"
        )
        yield shortened(f"  route {route.place.path}:{route.place.start_line} {route.label}: {said}")
    if len(handled) > ROUTES_SHOWN:
        yield "  [More routes were left out.]"


def caller_rows(analysis: Analysis, definition: Definition, most: int) -> Iterator[str]:
    """Yields the function's routes, then its callers, each with its own routes."""
    sites, own_routes = callers_of(analysis, definition), list(route_rows(analysis, definition))
    yield from own_routes
    for site in sites[:most]:
        path, line = site.file.path, site.call.line
        caller = definition_at(analysis, path, line)
        notes = f"in {caller.function.label}" if caller else "at the top level"
        doubt = "" if site.target.sure else ", matched by name only"
        text = shortened(analysis.snapshot.lines(path)[line - 1].strip())
        yield f"  called from {path}:{line} ({notes}{doubt}): {text}"
        yield from (f"  {row}" for row in route_rows(analysis, caller))
    if len(sites) > most:
        yield "  [More callers were left out.]"
    elif not sites and not own_routes and definition.function.name:
        yield NO_CALLER.format(definition.function.label)


def callee_row(callee: Definition) -> str:
    return f"  calls {callee.file.path}:{callee.function.name_line} {callee.function.label}"
