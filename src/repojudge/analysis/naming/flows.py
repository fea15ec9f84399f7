"""Finds the values that get from a rule's sources to its sinks, past none of its sanitisers."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from repojudge.analysis.core import Analysis
from repojudge.analysis.flow.destinations import Destination
from repojudge.analysis.flow.engine import Flow
from repojudge.analysis.flow.model import Origin
from repojudge.analysis.flow.traces import describe, trace_of
from repojudge.analysis.naming.calls import CallFinder, call_place
from repojudge.analysis.places import Place
from repojudge.analysis.syntax.facts import FileFacts
from repojudge.analysis.syntax.graph import LOST

REQUEST = "request"
"""The source that stands for all that a request holds, in any framework."""
_AS_DATA = Destination("data")


class Flows(NamedTuple):
    proven: list[Place]
    doubtful: list[Place]
    """Something on the way may have changed the value, or the trail was lost."""


def flows_named(
    analysis: Analysis, files: Iterable[FileFacts], sources: Sequence[str], sinks: Sequence[str], unless: Sequence[str]
) -> Flows:
    """Follows each argument of each call of a sink in these files back, through the whole project."""
    named = [name for name in sources if name != REQUEST]
    source, sink, sanitiser = (CallFinder(analysis, names) for names in (named, sinks, unless))
    flow, found = Flow(analysis, source.is_at, sanitiser.is_at), Flows([], [])
    sorts = ("marked", "request") if REQUEST in sources else ("marked",)
    for file in files:
        for call in file.calls:
            if hit := sink.hit(file, call):
                origins = [origin for value in call.arguments for origin in flow.origins(file, value, _AS_DATA)]
                reaching = [origin for origin in origins if origin.sort in sorts or _is_lost(origin)]
                if best := min(reaching, key=_weakness, default=None):
                    place = _traced(call_place(file, call, hit), best, hit.shown)
                    (found.doubtful if best.doubt or _is_lost(best) else found.proven).append(place)
    return found


def _is_lost(origin: Origin) -> bool:
    """An unknown origin that has a name is a real one: a library's result, say, or a field that nothing sets."""
    return origin.sort == "unknown" and origin.node == LOST and " " in origin.label


def _weakness(origin: Origin) -> tuple[bool, bool, int]:
    return _is_lost(origin), bool(origin.doubt), len(origin.trace)


def _traced(place: Place, origin: Origin, sink: str) -> Place:
    if _is_lost(origin):
        note = f"What reaches `{sink}` could not be followed to its end."
    elif origin.doubt:
        note = f"{describe(origin)} may reach `{sink}`, but {origin.doubt}."
    else:
        note = f"{describe(origin)} reaches `{sink}`."
    place = replace(place, note=note, from_request=origin.sort == "request")
    return replace(place, trace=trace_of(origin, place))
