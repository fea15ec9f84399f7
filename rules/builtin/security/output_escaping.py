"""Values that become HTML without being escaped, in code and in templates."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from repojudge.analysis.core import Analysis, once
from repojudge.analysis.flow.destinations import Destination
from repojudge.analysis.flow.reuse.cached import cached_flow
from repojudge.analysis.matching.code import Code, production_code
from repojudge.analysis.matching.sites import Site, walk
from repojudge.analysis.routes.table import endpoints
from repojudge.analysis.syntax.facts import FileFacts, Function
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
        if _holds_markup(reach):
            found.append(reach)
        elif reach.is_proven and reach.sink.site.call and not _is_whole_body(reach):  # most responses are not HTML
            found.append(reach._replace(sink=reach.sink._replace(is_certain=False)))
    return judged((reach for reach in found if not is_named_like_a_number(reach)), _cause)


@once
def _writes(analysis: Analysis) -> list[Sink]:
    """Returns the places that are known to write HTML."""
    code = production_code(analysis)
    responses = (site for site in code.find("responses") if not _sets_another_type(site))
    pages = [site for site in responses if any(_MARKUP.search(value.text) for value in site.values)]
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
    for jump in file.statements:
        if (
            jump.kind == "return"
            and jump.function == function
            and jump.value
            and jump.value.kind not in ("map", "list")
        ):
            yield Site(file, "", jump.line, jump.end_line, function, values=(jump.value,))


def _responses(analysis: Analysis) -> Iterator[Sink]:
    """Yields what may be sent as a page: the body of a response, and what a handler returns."""
    code = production_code(analysis)
    for site in (site for site in code.calls("responses") if not _sets_another_type(site)):
        texts = tuple(value for value in site.values if value.kind not in ("map", "list"))
        yield Sink(replace(site, values=texts), _HTML, _DOES)
    for handler in dict.fromkeys(route.handler for route in endpoints(analysis).all):
        if handler and handler.function.decorators:
            is_page = handler.file.path in code.paths("text_is_a_page") and not _names_another_type(handler.function)
            yield from (Sink(site, _HTML, _DOES, is_page) for site in _results(handler.file, handler.index))


def _sets_another_type(site: Site) -> bool:
    """`res.type("text/plain").send(...)`."""
    given = walk(site.call.receiver) if site.call and site.call.receiver else ()
    return any(part.kind == "string" and _OTHER_TYPE.search(part.text) for part in given)


def _names_another_type(handler: Function) -> bool:
    given = (part for call in handler.decorators for value in call.arguments for part in walk(value))
    return any(_OTHER_TYPE.search(part.text) for part in given)


def _holds_markup(reach: Reach) -> bool:
    join = reach.origin.join
    return bool(join and _MARKUP.search(join.template))


def _is_whole_body(reach: Reach) -> bool:
    """An object that is sent back becomes JSON."""
    if reach.sink.site.listed("object_responses", reach.sink.site.name):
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
