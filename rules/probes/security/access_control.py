"""Routes that change state, identities that callers claim, and settings that give access away."""

import re

from repojudge.rules.probe import Observation, ProbeContext, probe
from repojudge.rules.probes.matching.code import Site, production_code
from repojudge.rules.probes.matching.outcomes import conclude, is_wired_in
from repojudge.rules.probes.matching.requests import request_reads

_IDENTITY = re.compile(
    r"(?:.*[._-])?(?:(?:user|account|tenant|customer|owner|org)[_-]?id|uid|roles?|(?:is[_-]?)?admin|x-(?:forwarded-|remote-)?user)",
    re.IGNORECASE,
)
_WORLD_WRITABLE = re.compile(r"0o?[0-7]?[0-7]{2}[2367]|[rwx-]{7}w[x-]", re.IGNORECASE)


@probe
def changing_routes(context: ProbeContext) -> Observation:
    code = production_code(context)
    routes = {
        (
            site.scope
            if site.call and site.call.use != "decorator" and site.listed("request", site.name.rpartition(".")[0])
            else id(site)
        ): site
        for site in reversed(code.find("changing_routes"))
    }
    places = [
        site.place("A guard is named here; see what it covers.")
        if _is_guarded(site)
        else site.place("No guard is visible here.", 1)
        for site in routes.values()
    ]
    scripts = {site.file.path: site for site in reversed(request_reads(code)) if site.listed("posted", site.name)}
    places += [site.place("This script acts on a posted form.", 1) for site in scripts.values()]
    return conclude(
        context,
        places,
        code.find("reading_routes"),
        fault="These routes can change state.",
        sound="The routes in production code accept no POST, PUT, PATCH or DELETE.",
        absent="No production code declares a route.",
    )


def _is_guarded(site: Site) -> bool:
    names = [name for value in site.arguments.values for name in value.names]
    if function := site.function or site.file.enclosing(site.line):
        names += [call.callee for call in function.decorators]
        names += [name for parameter in function.parameters if parameter.default for name in parameter.default.names]
    return any(site.listed("guards", name) for name in names)


@probe
def claimed_identity(context: ProbeContext) -> Observation:
    code = production_code(context)
    reads = request_reads(code)
    claims = {
        (site.scope, site.name): site.place(
            f"`{site.name}` is whatever the caller sends.",
            "header" in site.name.lower() or "cookie" in site.name.lower(),
        )
        for site in reversed(reads)
        if _IDENTITY.fullmatch(site.name) and not site.listed("path_parameters", site.name)
    }
    tokens = [site.place("The token's signature is not verified here.", 2) for site in code.find("unverified_tokens")]
    return conclude(
        context,
        [*claims.values(), *tokens],
        reads,
        fault="Some code reads an identity that the caller states.",
        sound="No function reads a user, tenant or role from a request, or decodes a token without verifying it.",
        absent="No production code reads a request.",
    )


@probe
def open_cors(context: ProbeContext) -> Observation:
    code = production_code(context)
    return conclude(
        context,
        [
            site.place("Any site can make requests as the signed-in user.")
            for site in code.find("cors")
            if is_wired_in(site)
        ],
        code.find("cors_settings"),
        fault="Every origin may send credentials.",
        sound="No cross-origin setting combines every origin with credentials.",
        absent="No production code configures cross-origin requests.",
    )


@probe
def readable_cookies(context: ProbeContext) -> Observation:
    code = production_code(context)
    return conclude(
        context,
        [site.place("Scripts can read this cookie.") for site in code.find("readable_cookies") if is_wired_in(site)],
        code.find("cookies"),
        fault="HttpOnly is switched off for a session cookie.",
        sound="No code that sets a session cookie switches HttpOnly off.",
        absent="No production code sets a cookie.",
    )


@probe
def world_writable(context: ProbeContext) -> Observation:
    changes = production_code(context).find("modes")
    places = [
        site.place(f"Mode {value.text} lets every account write.")
        for site in changes
        for value in site.values
        if _WORLD_WRITABLE.fullmatch(value.text) and not re.fullmatch(r"0o?1777", value.text)
    ]
    return conclude(
        context,
        places,
        changes,
        fault="A file or folder is made writable by everyone.",
        sound="No change of mode grants everyone the right to write.",
        absent="No production code changes a file's mode.",
    )
