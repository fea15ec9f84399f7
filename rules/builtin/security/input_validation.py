"""Where request data enters, and where it picks a file, a host or a redirect."""

import re
from dataclasses import replace

from msgspec import structs

from repojudge.analysis.access.verdicts import Access, access
from repojudge.analysis.core import Analysis
from repojudge.analysis.flow.destinations import Destination
from repojudge.analysis.flow.reuse.cached import cached_flow
from repojudge.analysis.matching.code import Code, production_code
from repojudge.analysis.matching.sites import Site
from repojudge.analysis.places import Place
from repojudge.analysis.routes.program import program_of
from repojudge.analysis.routes.table import routes
from repojudge.rules.builtin.security.flows import Reach, Sink, is_named_like_a_number, judged, reaches, same_source
from repojudge.rules.outcomes import conclude, report
from repojudge.rules.probe import Observation, ProbeContext, probe

_NO_REQUESTS = "No production code reads a request."
_VALIDATES = re.compile(r"valid|schema|serializer|Form\(|\.(?:safe)?parse\(", re.IGNORECASE)
_FETCHED = "becomes the address of an outbound call"
_QUESTIONS = 2_000
"""For one path or address. Programs are full of these, and what is found here is only ever a lead."""
_TARGETS = (
    ("paths", "path", "becomes part of a file's path"),
    ("urls", "url", _FETCHED),
    ("redirects", "url", "becomes the target of a redirect"),
)


@probe
def targets(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    return conclude(
        code,
        _steered(code),
        code.reads("request") or bool(routes(context.analysis).all),
        fault="Request data reaches a path, a URL or a redirect.",
        sound="No function uses request data in a file's path, an outbound host or a redirect's host.",
        absent=_NO_REQUESTS,
    )


@probe
def entry_points(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    places = [_start_at(context.analysis, visit) for visit in access(context.analysis)]
    places = places or [site.place("Reads a request.") for site in code.reads("request")]
    return report(code, places, fault="These handlers read requests.", absent=_NO_REQUESTS)


def _start_at(analysis: Analysis, visit: Access) -> Place:
    """Ranks first the handlers that read a body, change state and show no sign of checking it."""
    route = visit.route
    if route.handler is None:
        return replace(route.place, note=f"{route.label} is handled here.", rank=visit.changes)
    is_unchecked = visit.reads_body and not _VALIDATES.search(program_of(analysis).source(route.handler))
    return replace(
        route.handler.place(f"It handles {route.label}."), rank=visit.changes + visit.reads_body + is_unchecked
    )


def _steered(code: Code) -> list[Place]:
    sinks = (
        Sink(_without_options(site), Destination(kind), does)
        for table, kind, does in _TARGETS
        for site in code.calls(table)
    )
    unpacked = [
        site.place("An archive's entries may be written outside its folder.") for site in code.find("extractions")
    ]
    with cached_flow(code.analysis, "addresses", _QUESTIONS) as flow:
        found = list(filter(_is_chosen_by_a_user, reaches(flow, sinks)))
    return [*judged(found, _cause).leads, *unpacked]


def _without_options(site: Site) -> Site:
    """Of a map of options, only the entry that the table names is the target."""
    return structs.replace(site, values=tuple(value for value in site.values if value.kind != "map"))


def _is_chosen_by_a_user(reach: Reach) -> bool:
    """Stored data counts where it is fetched, or is joined to a folder, which it could leave."""
    origin, site = reach.origin, reach.sink.site
    is_joined = bool(origin.join) or (len(site.values) > 1 and site.listed("path_joiners", site.name))
    is_under_a_folder = reach.sink.to.kind == "path" and is_joined
    is_risky = (is_under_a_folder or reach.sink.does == _FETCHED) and not is_named_like_a_number(reach)
    return origin.sort == "request" or (origin.sort == "stored" and is_risky)


def _cause(reach: Reach) -> object:
    """One rule for outbound hosts covers every stored address."""
    if reach.origin.sort == "stored":
        return _FETCHED if reach.sink.does == _FETCHED else reach.sink.site.file.path
    return same_source(reach)
