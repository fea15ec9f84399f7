"""Turns the origins of what reaches a dangerous call into findings and leads, each with its trace."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from repojudge.analysis.flow.destinations import Destination
from repojudge.analysis.flow.engine import Flow
from repojudge.analysis.flow.model import Hop, Origin
from repojudge.analysis.flow.traces import describe, trace_of
from repojudge.analysis.matching.sites import Site
from repojudge.analysis.places import Place

_OTHER_SOURCES = 20
_NUMBER = re.compile(
    r"(?:\A|_)(?:id|pk|uuid|count|total|index|position|size|score|priority|limit|percentage|date|time|at|seconds|hours"
    r"|interval|start|end|modified|expiration|datetime|age|duration)\Z"
    r"|\A(?:nb|num|is|has|date|time)_",
    re.IGNORECASE,
)
_AS_VALUE = re.compile(r"""(?:[=<>]|like|in \()\s*['"]?%?\{\}|'%?\{\}%?'""", re.IGNORECASE)


class Sink(NamedTuple):
    site: Site
    to: Destination
    does: str
    """What happens to a value there: `is run by a shell`."""
    is_certain: bool = True
    """Request data that reaches it is a fault beyond doubt."""


class Reach(NamedTuple):
    sink: Sink
    origin: Origin

    @property
    def is_proven(self) -> bool:
        return self.sink.is_certain and self.origin.sort == "request" and not self.origin.doubt

    @property
    def rank(self) -> int:
        """Request data comes first, then stored data. Within each, a value that could have been bound comes first."""
        join = self.origin.join
        is_value = bool(join and _AS_VALUE.search(join.template))
        by_sort = {"request": 6, "marked": 6, "stored": 3}.get(self.origin.sort, 0)
        return by_sort + 3 * self.is_proven + bool(join) + is_value


@dataclass(frozen=True, slots=True)
class Reached:
    """Each finding is among the leads too, so that a model can say more of it."""

    findings: list[Place]
    leads: list[Place]


def reaches(flow: Flow, sinks: Iterable[Sink]) -> Iterator[Reach]:
    """Text that is built at the sink is asked about first, so that a wrapper with many callers finds its answers."""
    for sink in sorted(sinks, key=lambda sink: not any(value.kind == "built" for value in sink.site.values)):
        for value in sink.site.values:
            yield from (Reach(sink, origin) for origin in flow.origins(sink.site.file, value, sink.to))


def judged(found: Iterable[Reach], cause: Callable[[Reach], object] = lambda reach: None) -> Reached:
    """Returns a place for each sink, or for each other function that builds the text which reaches it.

    Leads for which `cause` gives the same answer, other than None, become one.
    """
    groups = defaultdict(list)
    for reach in _outermost(found):
        groups[_builder(reach) or (reach.sink.site.file.path, reach.sink.site.line)].append(reach)
    findings, leads = [], defaultdict(list)
    for key, group in groups.items():
        group.sort(key=lambda reach: (-reach.rank, len(reach.origin.trace)))
        if proven := [reach for reach in group if reach.is_proven]:
            findings.append(_finding(proven))
        leads[cause(group[0]) or key].append(_lead(group))
    ranked = (sorted(places, key=lambda place: -place.rank) for places in leads.values())
    return Reached(findings, [replace(first, also=(*first.also, *others)) for first, *others in ranked])


def field_name(reach: Reach) -> str:
    """Returns the last field on the way to the origin, or else the origin's own name."""
    names = [step.name for step in reach.origin.path if step.name.isidentifier()]
    return names[-1] if names else reach.origin.label


def is_named_like_a_number(reach: Reach) -> bool:
    """A record's ID, count or date is taken to hold no text."""
    if reach.origin.sort == "request":
        return False
    names = [field_name(reach).removesuffix("()").rpartition(".")[2]]
    for value in reach.sink.site.values[:1] if not reach.origin.join else ():
        is_item = value.text.endswith("[]") and value.parts
        names.append(value.parts[-1].text if is_item else value.text.rpartition(".")[2])
    return any(_NUMBER.search(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)) for name in names)


def same_source(reach: Reach) -> object:
    """A cause for leads: the same read of a request, with the same doubt on the way."""
    origin = reach.origin
    is_far = origin.sort == "request" and origin.trace and _is_elsewhere(reach, origin.trace[0])
    return (origin.trace[0].place, origin.doubt) if is_far and origin.doubt else None


def _outermost(found: Iterable[Reach]) -> Iterator[Reach]:
    """Text that passes a wrapper and then the library's own call is reported once, where it is first run."""
    listed = list(found)
    sinks = defaultdict(set)
    for reach in (reach for reach in listed if reach.sink.is_certain):
        sinks[reach.origin.source, bool(reach.origin.doubt)].add((reach.sink.site.file.path, reach.sink.site.line))
    for reach in listed:
        passed = {(hop.unit.file.path, hop.line) for hop in reach.origin.trace if hop.note.startswith("It is passed")}
        passed.discard((reach.sink.site.file.path, reach.sink.site.line))
        outer = sinks[reach.origin.source, False], sinks[reach.origin.source, bool(reach.origin.doubt)]
        if all(map(passed.isdisjoint, outer)):
            yield reach


def _function_at(hop: Hop) -> tuple[str, str]:
    function = hop.unit.file.enclosing(hop.line)
    return hop.unit.file.path, function.label if function else ""


def _is_elsewhere(reach: Reach, hop: Hop) -> bool:
    return _function_at(hop) != (reach.sink.site.file.path, reach.sink.site.label)


def _workplace(reach: Reach) -> Hop | None:
    """Returns the step at which a fix belongs: where the text is first built, or where a record's field is read."""
    origin = reach.origin
    if origin.join:
        texts = (
            hop for hop in origin.trace if hop.unit is origin.join.unit and hop.unit.nodes[hop.node].kind == "text"
        )
        return next(texts, origin.join)
    is_field = origin.sort == "stored" and origin.unit.nodes[origin.node].kind == "member"
    is_parsed = any(step.parsed or step.owner for step in origin.path[1:])
    return origin.trace[0] if is_field and origin.trace and not is_parsed else None


def _builder(reach: Reach) -> tuple[str, str] | None:
    """Returns the function in which a fix belongs, unless that is the sink's own."""
    hop = _workplace(reach)
    return _function_at(hop) if hop and _is_elsewhere(reach, hop) else None


def _note(reach: Reach) -> str:
    origin, does = reach.origin, reach.sink.does
    name = describe(origin)
    name = name[:1].upper() + name[1:]
    if origin.sort == "request":
        return f"{name} comes from the request and {does}{f', though {origin.doubt}' if origin.doubt else ''}."
    if origin.sort == "stored":
        return f"{name} is stored data, and {does}."
    return f"{name} {does}."


def traced(reach: Reach) -> Place:
    sink = reach.sink.site.place(f"It {reach.sink.does}.")
    is_request = reach.origin.sort == "request"
    return replace(
        sink, note=_note(reach), rank=reach.rank, trace=trace_of(reach.origin, sink), from_request=is_request
    )


def _other_sources(group: list[Reach]) -> tuple[Place, ...]:
    """Returns where else a request's data sets out for the same sink, in other functions."""
    starts: dict[tuple[str, str], Place] = {}
    for reach in group:
        if reach.origin.sort == "request" and (hop := _start(reach)) and _is_elsewhere(reach, hop):
            place = replace(traced(reach), path=hop.unit.file.path, start_line=hop.line, end_line=None)
            starts.setdefault(_function_at(hop), place)
    first = _start(group[0])
    others = (place for function, place in starts.items() if not first or function != _function_at(first))
    return tuple(others)[:_OTHER_SOURCES]


def _start(reach: Reach) -> Hop | None:
    return reach.origin.entry or next(iter(reach.origin.trace), None)


def _finding(proven: list[Reach]) -> Place:
    builder = _builder(proven[0])
    subject = f"{proven[0].sink.site.name} from {builder[1] or builder[0]}" if builder else ""
    return replace(traced(proven[0]), subject=subject, also=_other_sources(proven))


def _lead(group: list[Reach]) -> Place:
    """A lead stands where the text is built, since that is where it is judged and fixed."""
    first = group[0]
    place = replace(traced(first), also=_other_sources(group))
    if _builder(first) and (join := _workplace(first)):
        place = replace(place, path=join.unit.file.path, start_line=join.line, end_line=None)
    hops = first.origin.trace
    if (
        place.from_request
        and hops
        and _function_at(hops[0]) != (_builder(first) or (place.path, first.sink.site.label))
    ):
        # It is another matter once a request can reach it, so a baseline's lead does not cover it.
        place = replace(place, subject=f"{first.sink.site.name} from a request")
    return place
