"""Routes that the wrong caller may use, identities that callers claim, and settings that give access away."""

import re
from collections.abc import Iterator
from dataclasses import replace

from repojudge.analysis.access.verdicts import Access, access
from repojudge.analysis.core import Analysis
from repojudge.analysis.manifests.settings import certain_settings, listed_settings, open_origins
from repojudge.analysis.matching.code import production_code
from repojudge.analysis.matching.sites import Site
from repojudge.analysis.places import Place, grouped
from repojudge.analysis.routes.words import last, words
from repojudge.analysis.symbols.model import Definition
from repojudge.analysis.symbols.table import symbols
from repojudge.rules.builtin.security.route_leads import leads_for
from repojudge.rules.outcomes import conclude, nothing_found, wired_in
from repojudge.rules.probe import Observation, ProbeContext, found, probe

_IDENTITY = re.compile(
    r"(?:.*[._-])?(?:(?:user|account|tenant|customer|owner|org)[_-]?id|uid|(?:user)?roles?|(?:is[_-]?)?admin"
    r"|x[_-](?:\w+[_-])?user(?:name)?)",
    re.IGNORECASE,
)
_CREDENTIAL_CARRIER = re.compile(r"header|cookie", re.IGNORECASE)
_CLAIMING_SOURCES = ("query", "body", "header", "cookie")
_PROOFS = 3
_WORLD_WRITABLE = re.compile(r"0o?[0-7]?[0-7]{2}[2367]|[rwx-]{7}w[x-]", re.IGNORECASE)


@probe
def changing_routes(context: ProbeContext) -> Observation:
    return _of_routes(
        context.analysis,
        changes=True,
        fault="Some routes may let the wrong caller change something.",
        sound="Each route that changes state is guarded or meant to be open, and checks the IDs that it is sent.",
    )


@probe
def reading_routes(context: ProbeContext) -> Observation:
    return _of_routes(
        context.analysis,
        changes=False,
        fault="Some routes may show a record to the wrong caller.",
        sound="No route reads a record by an ID that it does not check, or lacks the guard of those beside it.",
    )


def _of_routes(analysis: Analysis, *, changes: bool, fault: str, sound: str) -> Observation:
    if leads := leads_for(analysis, changes):
        return replace(found(fault, leads), from_syntax=True)
    visits = sorted(access(analysis), key=lambda each: (each.changes != changes, not each.route.guards))
    proof = [replace(each.route.place, note=each.route.summary) for each in visits[:_PROOFS]]
    return nothing_found(analysis, bool(visits), sound, "No production code declares a route.", proof)


@probe
def claimed_identity(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    reads = code.reads("request")
    visits = {each.route.handler: each for each in access(context.analysis)}
    claims = [
        site.place(f"`{site.name}` is whatever the caller sends.", bool(_CREDENTIAL_CARRIER.search(site.name)))
        for site in {(site.scope, site.name): site for site in reversed(reads)}.values()
        if _IDENTITY.fullmatch(site.name)
        and not site.listed("path_parameters", site.name)
        and not all(_is_settled(site.name, visit) for visit in _visits_of(context.analysis, site, visits))
    ]
    claims += [place for visit in visits.values() for place in _claimed_inputs(visit)]
    tokens = [site.place("The token's signature is not verified here.", 2) for site in code.find("unverified_tokens")]
    return conclude(
        code,
        [*grouped(claims, lambda place: (place.path, place.note)), *tokens],
        reads or any(visit.route.inputs for visit in visits.values()),
        fault="Some code reads an identity that the caller states.",
        sound="No function reads a user, tenant or role from a request, or decodes a token without verifying it.",
        absent="No production code reads a request.",
    )


def _visits_of(analysis: Analysis, site: Site, visits: dict[Definition | None, Access]) -> list[Access | None]:
    """Returns the route of the site's function, or those of its callers. None stands for a function with no route."""
    function = Definition(site.file, site.function_index)
    callers = symbols(analysis).callers(function) if site.function and function not in visits else []
    return [visits.get(Definition(each.file, each.call.function)) for each in callers] or [visits.get(function)]


def _claimed_inputs(visit: Access) -> Iterator[Place]:
    """Yields the parameters that the framework fills with a user, a tenant or a role that the caller states."""
    handler = visit.route.handler
    lines = {each.name: each.line for each in handler.function.parameters} if handler else {}
    for given in visit.route.inputs:
        name = given.key or given.parameter
        is_claim = given.source in _CLAIMING_SOURCES and _IDENTITY.fullmatch(name)
        if handler and is_claim and not _is_settled(f"{given.source}.{name}", visit):
            note = f"`{name}` is whatever the caller sends in the {given.source}."
            yield Place(handler.file.path, lines[given.parameter], note=note, rank=given.source in ("header", "cookie"))


def _is_settled(name: str, visit: Access | None) -> bool:
    """Returns whether a route shows that the value names the object of an action, and is not taken for the caller."""
    if visit is None or _CREDENTIAL_CARRIER.search(name):
        return False
    return visit.for_operators or words(last(name)) in {each.key for each in visit.checked}


@probe
def open_cors(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    return conclude(
        code,
        [
            *wired_in(code.find("cors"), "Any site can make requests as the signed-in user."),
            *open_origins(code.analysis),
        ],
        code.find("cors_settings") or bool(listed_settings(code.analysis, "any_origin")),
        fault="Every origin may send credentials.",
        sound="No cross-origin setting combines every origin with credentials.",
        absent="No production code configures cross-origin requests.",
    )


@probe
def readable_cookies(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    return conclude(
        code,
        [
            *wired_in(code.find("readable_cookies"), "Scripts can read this cookie."),
            *certain_settings(code.analysis, "readable_cookies"),
        ],
        code.find("cookies"),
        fault="HttpOnly is switched off for a session cookie.",
        sound="No code that sets a session cookie switches HttpOnly off.",
        absent="No production code sets a cookie.",
    )


@probe
def world_writable(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    changes = code.find("modes")
    places = [
        site.place(f"Mode {value.text} lets every account write.")
        for site in changes
        for value in site.values
        if _WORLD_WRITABLE.fullmatch(value.text) and not re.fullmatch(r"0o?1777", value.text)
    ]
    return conclude(
        code,
        places,
        changes,
        fault="A file or folder is made writable by everyone.",
        sound="No change of mode grants everyone the right to write.",
        absent="No production code changes a file's mode.",
    )
