"""Values that become HTML without being escaped, in code and in templates."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from repojudge.analysis.core import Analysis, once
from repojudge.analysis.flow.destinations import Destination
from repojudge.analysis.flow.reuse.cached import cached_flow
from repojudge.analysis.matching.code import Code, production_code
from repojudge.analysis.matching.sites import Site, between, walk
from repojudge.analysis.routes.table import endpoints
from repojudge.analysis.symbols.model import Definition
from repojudge.analysis.syntax.facts import FileFacts
from repojudge.analysis.templates.inline import echo_contexts
from repojudge.rules.builtin.security.flows import (
    Reach,
    Reached,
    Sink,
    field_name,
    is_named_like_a_number,
    judged,
    reaches,
    same_source,
)
from repojudge.rules.builtin.security.template_escaping import template_places
from repojudge.rules.outcomes import conclude
from repojudge.rules.probe import Observation, ProbeContext, probe

_MARKUP = re.compile(r"</?(?:[a-z][a-z0-9]*)(?:\s+[\w-]+=|\s*/?>)", re.IGNORECASE)
_OTHER_TYPE = re.compile(r"(?:text|application)[/_](?!html)|\A(?:te?xt|json)\Z", re.IGNORECASE)
_CONTENT_TYPE = re.compile(r"(?i:content-type: *)?(?:text|application|image)/[\w.+-]+(?:;|\Z)")
_WORD = re.compile(r"[^\W\d]")
_MARKUP_NAME = re.compile(r"html|content|markup", re.IGNORECASE)
_HTML = Destination("html")
_DOES = "is written as HTML"
_NO_HTML = "No production code or template writes HTML."


@probe
def raw_html(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    pages, reached = template_places(context.analysis), _reached(context.analysis)
    unescaped = [site.place("Templates are not escaped by default.") for site in code.find("escaping_off")]
    has_jsx = any(entry.jsx for file in code.files for entry in file.entries)
    return conclude(
        code,
        [*pages.leads, *unescaped, *reached.leads],
        [sink.site for sink in _writes(context.analysis)] or pages.looked or has_jsx,
        fault="Some values are written as HTML with no escaping.",
        sound="Code and templates write only constant or escaped text as raw HTML.",
        absent=_NO_HTML,
    )


@probe
def request_text(context: ProbeContext) -> Observation:
    in_templates = template_places(context.analysis)
    return conclude(
        production_code(context.analysis),
        [*_reached(context.analysis).findings, *in_templates.findings],
        [sink.site for sink in _writes(context.analysis)] or in_templates.looked,
        fault="Text from a request is written into HTML unescaped.",
        sound="No request's text was traced into raw HTML unescaped.",
        absent="No production code writes raw HTML.",
    )


@once
def _reached(analysis: Analysis) -> Reached:
    written = {id(sink.site.call) for sink in _writes(analysis) if sink.site.call}
    with cached_flow(analysis, "html") as flow:
        found = list(reaches(flow, _writes(analysis)))
        sent = list(reaches(flow, (sink for sink in _responses(analysis) if id(sink.site.call) not in written)))
    for reach in sent:
        if _holds_markup(reach) or (_is_plain_text(reach) and _is_a_page(analysis, reach.sink.site)):
            found.append(reach)
        elif reach.is_proven and reach.sink.site.call and not _is_whole_body(reach):  # most responses are not HTML
            found.append(reach._replace(sink=reach.sink._replace(is_certain=False)))
    return judged((reach for reach in found if not is_named_like_a_number(reach)), _cause)


@once
def _writes(analysis: Analysis) -> list[Sink]:
    """Returns the places that are known to write HTML."""
    code = production_code(analysis)
    responses = (site for site in code.find("responses") if not _sets_another_type(site))
    pages = list(filter(_shows_markup, responses))
    echoes = echo_contexts(analysis.snapshot, code.find("echoes"))
    in_pages = {id(site.call) for site, _ in echoes}
    return [
        *(Sink(site, _HTML, _DOES) for site in (*code.find("raw_html"), *pages) if id(site.call) not in in_pages),
        *(Sink(site, _HTML, _DOES) for site in _marked_results(code)),
        *(Sink(site, Destination("html", context=context), f"is written in {context}") for site, context in echoes),
    ]


def _marked_results(code: Code) -> Iterator[Site]:
    """Yields what a function returns under a decorator such as `@mark_safe`."""
    for site in (site for site in code.find("raw_html") if site.call and site.call.use == "decorator"):
        for index, function in enumerate(site.file.functions):
            yield from _results(site.file, index) if site.call in function.decorators else ()


def _results(file: FileFacts, function: int) -> Iterator[Site]:
    """Yields what a function returns. Of text and a status, as in `return text, 404`, that is the text."""
    for jump in file.statements:
        if jump.kind == "return" and jump.function == function and (value := jump.value):
            has_status = value.kind == "list" and [part.kind for part in value.parts[1:]] == ["number"]
            value = value.parts[0] if has_status else value
            if value.kind not in ("map", "list"):
                yield Site(file, "", jump.line, jump.end_line, function, values=(value,))


def _responses(analysis: Analysis) -> Iterator[Sink]:
    """Yields what may be sent as a page: the body of a response, and what a handler returns."""
    code = production_code(analysis)
    for site in (site for site in code.calls("responses") if not _sets_another_type(site)):
        texts = tuple(value for value in site.values if value.kind not in ("map", "list"))
        yield Sink(replace(site, values=texts), _HTML, _DOES)
    for handler in dict.fromkeys(route.handler for route in endpoints(analysis).all):
        if handler and handler.function.decorators:
            is_page = _returns_a_page(code, handler)
            results = (site for site in _results(handler.file, handler.index) if not _sets_another_type(site))
            yield from (Sink(site, _HTML, _DOES, is_page) for site in results)


def _returns_a_page(code: Code, handler: Definition) -> bool:
    decorators = handler.function.decorators
    given = [part.text for call in decorators for value in call.arguments for part in walk(value)]
    if any(map(_OTHER_TYPE.search, given)):
        return False
    return handler.file.path in code.paths("text_is_a_page") or any(text.endswith("HTMLResponse") for text in given)


def _sets_another_type(site: Site) -> bool:
    """As `res.type("text").send(...)` does, or a function that names other types of content and not HTML."""
    given = walk(site.call.receiver) if site.call and site.call.receiver else ()
    if any(part.kind == "string" and _OTHER_TYPE.search(part.text) for part in given):
        return True
    function = site.function
    texts = between(site.file.texts, function.line, function.end_line) if function else site.earlier(site.file.texts)
    types = [each.text for each in texts if _CONTENT_TYPE.match(each.text)]
    return bool(types) and not any("html" in text or "svg" in text for text in types) and not _shows_markup(site)


def _shows_markup(site: Site) -> bool:
    return any(_MARKUP.search(value.text) for value in site.values)


def _is_a_page(analysis: Analysis, site: Site) -> bool:
    """Says whether the framework sends this text as HTML, and nothing near it could say otherwise."""
    if any(_CONTENT_TYPE.match(each.text) and "html" not in each.text for each in site.file.texts):
        return False
    if site.scope in (scopes := _scopes_of_other_types(analysis)) or None in scopes:
        return False
    if site.call:
        has_options = len(site.call.arguments) > 1 + ("status" in site.call.keys)
        return site.listed("echoes", site.name) or (site.listed("html_by_default", site.name) and not has_options)
    return site.file.path in production_code(analysis).paths("returns_html")


@once
def _scopes_of_other_types(analysis: Analysis) -> set[tuple[str, int] | None]:
    """Returns the functions that set another type of content. None is a file's top level, which any may include."""
    return {site.scope if site.function else None for site in production_code(analysis).find("type_setters")}


def _is_plain_text(reach: Reach) -> bool:
    """Says whether a request's value is sent as it is or among words, and not in an object that becomes JSON."""
    site = reach.sink.site
    if not reach.is_proven or not all(value.constant or value.kind in ("built", "name") for value in site.values):
        return False
    if any(value.kind == "built" and _WORD.search(value.text) for value in site.values):
        return True
    is_own = all(hop.unit.file.enclosing(hop.line) is site.function for hop in reach.origin.trace)
    return is_own and site.listed("echoes", site.name)


def _holds_markup(reach: Reach) -> bool:
    join = reach.origin.join
    return bool(join and _MARKUP.search(join.template))


def _is_whole_body(reach: Reach) -> bool:
    """An object that is sent back becomes JSON."""
    site = reach.sink.site
    if site.listed("object_responses", site.name) or any(site.listed("serialisers", each.text) for each in site.values):
        return True
    return not reach.origin.join and [step.name for step in reach.origin.path] in (["body"], ["query"], ["params"])


def _cause(reach: Reach) -> object:
    """One field, parameter or function's result is judged once, wherever it is printed."""
    if reach.origin.sort == "request":
        return same_source(reach)
    origin, name = reach.origin, field_name(reach)
    if origin.sort != "unknown":
        return name
    if name.endswith("()") or _MARKUP_NAME.search(name):
        return "markup that is made elsewhere"
    return name if origin.join or reach.sink.to.context else "what a script is handed"
