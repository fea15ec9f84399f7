"""Framework settings that leave a deployment open unless its operator knows to change them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from repojudge.analysis.core import Analysis
from repojudge.analysis.manifests.packages.reading import manifests
from repojudge.analysis.manifests.settings import deployed_settings, listed_settings
from repojudge.analysis.matching.code import Code, production_code
from repojudge.analysis.matching.signatures import listed
from repojudge.analysis.matching.sites import Site, operands, walk
from repojudge.analysis.places import Place, by_file
from repojudge.analysis.syntax.facts import Value
from repojudge.analysis.tree import is_for_production
from repojudge.rules.builtin.reliability.configuration import is_overridden_elsewhere, is_settings_field
from repojudge.rules.outcomes import conclude, wired_in
from repojudge.rules.probe import Observation, ProbeContext, clear, found, not_applicable, probe

_NOTES = {
    "csrf_off": "Requests from other sites are not checked for a CSRF token.",
    "plain_cookies": "The session cookie is also sent over plain HTTP.",
    "open_by_default": "A route is open to anyone unless it says otherwise.",
    "never_expires": "A token is still accepted after it has expired.",
    "plain_passwords": "Passwords are stored as they are, or under a fast hash.",
    "profilers": "The profiler's pages are added to the default server, with no guard.",
    "any_host": "Any Host header is accepted, so links in mail can be made to point elsewhere.",
    "trusted_proxies": "Any caller can choose the address and scheme that the application sees.",
}
_GUARDS_ENDPOINTS = re.compile(r"security|oauth2|shiro|keycloak|okta")
_NARROWS_ENDPOINTS = ("managementserver", "managementendpointswebexposureexclude", "managementendpointsaccessdefault")
_ON = re.compile(r"true|1|on|yes", re.IGNORECASE)
_OFF = re.compile(r"false|0|off|no", re.IGNORECASE)


def _may_guard_endpoints(analysis: Analysis) -> bool:
    """Says whether a security library, a port of their own or another setting may keep strangers from them."""
    libraries = (each.name for manifest in manifests(analysis) for each in manifest.dependencies if each.runtime)
    narrowed = any(setting.key.startswith(_NARROWS_ENDPOINTS) for setting in deployed_settings(analysis))
    return narrowed or any(map(_GUARDS_ENDPOINTS.search, libraries))


@probe
def open_management(context: ProbeContext) -> Observation:
    analysis = context.analysis
    exposed = [place for setting, place in listed_settings(analysis, "management").items() if setting.is_certain]
    if exposed and not _may_guard_endpoints(analysis):
        return found("Management endpoints are served, and nothing guards them.", exposed)
    if any(setting.key.startswith(("management", "springh2")) for setting in deployed_settings(analysis)):
        return clear("No revealing management endpoint is certain to be served with no guard.")
    return not_applicable("No settings mention management endpoints.")


@probe
def doubtful(context: ProbeContext) -> Observation:
    analysis, code = context.analysis, production_code(context.analysis)
    places = [place for table, note in _NOTES.items() for place in wired_in(code.find(table), note)]
    places += [
        site.place("Debug mode is on unless the deployment turns it off.", 2)
        for site in (*code.find("debug_defaults"), *_on_unless_set(code))
        if is_for_production(site.file.path)
    ]
    places += [
        site.place("Unless the deployment sets its own, this key is the one in the source.", 3)
        for site in _keys_with_fallbacks(code)
        if is_for_production(site.file.path)
    ]
    places += by_file(_exempt_from_csrf(code))
    places += listed_settings(analysis, "doubtful").values()
    for table in ("debug", "management", "unverified_tls", "readable_cookies"):
        is_left_open = table == "management" and _may_guard_endpoints(analysis)
        settings = listed_settings(analysis, table).items()
        places += [replace(place, rank=1) for setting, place in settings if is_left_open or not setting.is_certain]
    return conclude(
        code,
        places,
        bool(code.find("frameworks") or deployed_settings(analysis)),
        fault="Some settings are unsafe unless something else makes up for them.",
        sound="No framework setting or fallback that this check knows is unsafe.",
        absent="No production code or settings file sets up a web framework.",
    )


def _exempt_from_csrf(code: Code) -> Iterator[Place]:
    """Yields the views that take their caller from the session's cookie, and yet accept requests from other sites."""
    for file in code.files:
        for function in (function for function in file.functions if len(function.decorators) > 1):
            if any(listed(file.language, "session_guards", call.callee) for call in function.decorators):
                exempting = (call for call in function.decorators if listed(file.language, "csrf_exempt", call.callee))
                yield from (Place(file.path, call.line, note=_NOTES["csrf_off"]) for call in exempting)


def _keys_with_fallbacks(code: Code) -> Iterator[Site]:
    for site in code.find("fallback_keys"):
        if any(value.kind == "string" and value.text for value in site.values):
            yield site
    for site in code.find("signing_keys", "keys"):
        if any(_falls_back_to_text(site, value) for value in site.values):
            yield site


def _falls_back_to_text(site: Site, value: Value) -> bool:
    """Recognises `getenv("KEY", "text")` and `env.KEY || "text"`, also inside a conversion."""
    if value.kind == "other" and value.text in ("or", "||", "??", "either"):
        is_fallback = not value.constant
    elif value.kind == "call" and site.listed("reads_with_default", value.text):
        is_fallback = len(value.parts) > 1
    else:
        is_conversion = value.kind == "call" and site.listed("unchanged", value.text)
        return is_conversion and any(_falls_back_to_text(site, part) for part in operands(value))
    return is_fallback and value.parts[-1].kind == "string" and bool(value.parts[-1].text)


def _on_unless_set(code: Code) -> Iterator[Site]:
    yield from (site for site in code.find("debug") if is_overridden_elsewhere(code, site))
    for site in code.find("debug_flags"):
        is_field = is_settings_field(site.file, site.line) and site.values[0].text == "true"
        if is_field or any(map(_is_on_when_unset, walk(site.values[0]))):
            yield site


def _is_on_when_unset(value: Value) -> bool:
    """Recognises `read() or True` and `read() != "false"`, where `read` has no fallback of its own."""
    if value.kind != "other" or len(value.parts) != 2 or value.parts[0].constant or len(value.parts[0].parts) > 1:
        return False
    if value.text in ("or", "||", "??"):
        return bool(_ON.fullmatch(value.parts[1].text))
    return value.text in ("!=", "!==") and bool(_OFF.fullmatch(value.parts[1].text))
