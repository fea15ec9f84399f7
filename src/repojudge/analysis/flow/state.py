"""Request data that reaches a handler by way of its framework, as state that is kept on the request."""

from collections.abc import Iterable

from repojudge.analysis.flow.lookups import framework, members
from repojudge.analysis.flow.model import Followed, Hop, Origin, Query, Step, through
from repojudge.analysis.matching.signatures import dotted


def kept_on_request(query: Query, roots: Iterable[str]) -> Followed:
    """Returns the request data that any middleware puts in `g.name`, `req.name` or their kin."""
    steps = [step.name for step in query.path]
    for root in map(dotted, roots):
        for used in range(min(len(steps), len(("state", "name")))):
            is_state = query.listed("request_state", ".".join((root, *steps[:used])))
            if is_state and (found := (yield from _stored_under(query, steps[used], query.path[used + 1 :]))):
                return found
    return ()


def kept_in_context(query: Query) -> Followed:
    """Returns the request data that is put in a context under the key that this call reads: `c.Get("tenant")`."""
    key = query.unit.first(query.node.inputs[-1])
    if key.kind not in ("literal", "name", "member"):
        return ()
    found: list[Origin] = []
    for value, name in framework.kept_in_contexts(query.project, key.name.rpartition(".")[2]):
        found += yield from _request_data(query.at(value), value.line, f"It is kept under `{name}`.")
    return tuple(found)


def _stored_under(query: Query, name: str, rest: tuple[Step, ...]) -> Followed:
    found: list[Origin] = []
    for value, target in members.kept_on_requests(query.project, query.unit.language, name):
        found += yield from _request_data(query.at(value, rest), value.line, f"It is kept in `{target}`.")
    return tuple(found)


def _request_data(kept: Query, line: int, note: str) -> Followed:
    """Returns the origins of a kept value that are a request's, each with the step that keeps it."""
    origins = yield kept.world.complete, kept
    return through((each for each in origins if each.sort == "request"), Hop(kept.unit, line, note))
