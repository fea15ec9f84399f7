"""Values that template files print unescaped, or with the wrong escaping for their place."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

from repojudge.analysis.core import Analysis, once
from repojudge.analysis.flow.destinations import Destination
from repojudge.analysis.flow.engine import Flow
from repojudge.analysis.flow.model import Origin
from repojudge.analysis.flow.reuse.cached import cached_flow
from repojudge.analysis.flow.traces import trace_of
from repojudge.analysis.places import Place, grouped
from repojudge.analysis.templates.exposures import Exposure, exposures
from repojudge.analysis.templates.files import templates

_NUMBER = re.compile(r"(?:\A|_)(?:id|pk|uuid|count|total|index|page|number)\Z|[a-z](?:Id|Count)\Z|\A(?:num|is)_")
_FIXES = {
    "url": "Allow only addresses that start with `https:` or a single `/`. Escaping lets `javascript:` through.",
    "script": "Write it as JSON that is safe in HTML (`tojson`, `json_script`, `@json`), or use a `data-` attribute.",
    "handler": "Pass the value in a `data-` attribute, and read it from a script.",
    "tag": "Print the value inside a quoted attribute, or choose it from a fixed set.",
}


@dataclass(frozen=True, slots=True)
class TemplatePlaces:
    findings: list[Place]
    leads: list[Place]
    """Each finding is among them too, so that a model can say more of it."""
    looked: bool
    """Some template prints a value."""


@dataclass(frozen=True, slots=True)
class _Judged:
    place: Place
    cause: Hashable
    is_proven: bool = False


@once
def template_places(analysis: Analysis) -> TemplatePlaces:
    best: dict[tuple[str, int], _Judged] = {}
    with cached_flow(analysis, "templates") as flow:
        judged = [each for exposure in exposures(analysis) for each in _judge(analysis, flow, exposure)]
    for each in sorted(judged, key=lambda each: (not each.is_proven, -each.place.rank, len(each.place.trace))):
        best.setdefault((each.place.path, each.place.start_line), each)
    causes = {each.place: each.cause for each in best.values()}
    return TemplatePlaces(
        [each.place for each in best.values() if each.is_proven],
        grouped(causes, causes.__getitem__),
        looked=any(template.printed for template in templates(analysis).values()),
    )


def _judge(analysis: Analysis, flow: Flow, exposure: Exposure) -> Iterator[_Judged]:
    supply = exposure.supply
    if supply.is_request:
        yield _from_request(exposure, None)
    elif supply.feed is None or (supply.feed.path and not supply.feed.render.sure):  # it may be any page's data
        yield from _unproven(analysis, exposure, None)
    elif not (
        _is_mostly_own(exposure) and (supply.use.through or supply.feed.path)
    ):  # those are slow, and prove little
        to = Destination("html", context=exposure.printed.context, escapings=exposure.escapings)
        origins = flow.origins(supply.feed.render.file, supply.feed.node, to, supply.members)
        for origin in origins:
            if origin.sort == "request":
                yield _from_request(exposure, origin)
        others = sorted((each for each in origins if each.sort != "request"), key=lambda each: each.sort != "stored")
        for origin in others[:1]:
            yield from _unproven(analysis, exposure, origin)


def _is_mostly_own(exposure: Exposure) -> bool:
    """Says whether it is an escaped link or attribute name, which is nearly always the application's own."""
    return "html" in exposure.escapings and exposure.printed.context.kind in ("url", "tag")


def _from_request(exposure: Exposure, origin: Origin | None) -> _Judged:
    supply = exposure.supply
    is_proven = supply.sure and not supply.use.through and not (origin and origin.doubt)
    place = _place(exposure, "comes from the request" if is_proven else "may come from the request", origin)
    return _Judged(replace(place, rank=6 + 3 * is_proven, from_request=True), (place.path, place.start_line), is_proven)


def _unproven(analysis: Analysis, exposure: Exposure, origin: Origin | None) -> Iterator[_Judged]:
    template, use, context = exposure.template, exposure.supply.use, exposure.printed.context
    member = next((step for step in reversed(use.path) if not step.startswith("<")), "")
    is_stored = origin is not None and origin.sort == "stored"
    is_field = is_stored and not use.through and member not in _function_names(analysis)
    if (_is_mostly_own(exposure) and not is_field) or ("html" in exposure.escapings and _NUMBER.search(member)):
        return
    cause: Hashable
    if not template.has_tags:
        cause = "it may be plain text"
    elif exposure.is_unescaped_engine:
        cause = "its engine does not escape"
    elif use.through.isidentifier() and use.path:
        cause = context.kind, use.through
    else:
        cause = context.kind, use.through or member, template.path if len(use.path) < 2 or use.through else ""
    place = _place(exposure, "is stored data" if is_stored else "", origin)
    yield _Judged(replace(place, rank=template.has_tags * (1 + 3 * is_stored)), cause)


def _place(exposure: Exposure, said: str, origin: Origin | None) -> Place:
    printed, supply = exposure.printed, exposure.supply
    how = "with escaping that does not protect it there" if exposure.escapings else "unescaped"
    note = f"`{printed.expression[:80]}` {f'{said} and ' if said else ''}is printed in {printed.context} {how}."
    sink = Place(exposure.template.path, printed.line, printed.end_line, note, focus=printed.expression[:80])
    steps = supply.includes
    if supply.feed and origin:
        render = Place(supply.feed.render.file.path, supply.feed.render.line, note="It is given to the template.")
        source, *later = trace_of(origin, render)
        steps = (
            source,
            *(step for step in later if (step.path, step.start_line) != (source.path, source.start_line)),
            *steps,
        )
    return replace(sink, trace=(*steps, sink) if steps or supply.is_request else (), fix=_fix(exposure))


@once
def _function_names(analysis: Analysis) -> frozenset[str]:
    return frozenset(function.name for file in analysis.syntax.select("source") for function in file.functions)


def _fix(exposure: Exposure) -> str:
    context = exposure.printed.context
    if exposure.is_unescaped_engine:
        return "Render it with escaping on: name it `.html` under Flask, and use `html/template` in Go."
    if context.kind in _FIXES:
        return _FIXES[context.kind]
    if context.quote == "":
        return "Put quotes around the attribute's value."
    return "Let the template escape the value. If it must hold markup, clean it with an HTML sanitiser first."
