"""Turns what each route does into leads: a record that is not tied to the caller, or a guard that is missing."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import NamedTuple

from repojudge.analysis.access.values import Use
from repojudge.analysis.access.verdicts import Access, access
from repojudge.analysis.core import Analysis, once
from repojudge.analysis.places import Place, grouped
from repojudge.analysis.routes import paths
from repojudge.analysis.routes.expressions import Expression
from repojudge.analysis.routes.model import Route
from repojudge.analysis.routes.words import pattern, says, words
from repojudge.plural import count

_VERBS = {"changes": "changes the record", "reads": "looks up the record", "refers": "stores a link to the record"}
_GRAVITY = {"changes": 4, "reads": 3, "refers": 1}
_MOST = 0.75
"""The share of a route's siblings that must have a role's guard for its absence to stand out."""
_FEWEST_SIBLINGS = 3


class RouteLead(NamedTuple):
    place: Place
    changes: bool
    cause: Hashable


def leads_for(analysis: Analysis, changes: bool) -> list[Place]:
    """Returns one lead for each cause, on the routes that change state or on those that only read."""
    leads = _all_leads(analysis)
    changing = {(lead.place.path, lead.place.start_line) for lead in leads if lead.changes}
    wanted = (lead for lead in leads if changes == ((lead.place.path, lead.place.start_line) in changing))
    causes = {lead.place: lead.cause for lead in wanted}
    best: dict[tuple[str, int], Place] = {}
    for place in sorted(causes, key=lambda place: (-place.rank, place.path, place.start_line, place.note)):
        best.setdefault((place.path, place.start_line), place)
    return grouped(best.values(), causes.__getitem__)


@once
def _all_leads(analysis: Analysis) -> list[RouteLead]:
    found = access(analysis)
    families = defaultdict(list)
    for each in found:
        families[each.route.family].append(each)
    distinct = {each.route.handler or each.route.place: each for each in found}.values()
    owned = Counter(kind for each in distinct for kind in _checked_kinds(each))
    leads = [lead for each in found for lead in _records(each, owned)]
    leads += [lead for family in families.values() for lead in _missing_guards(family)]
    if any(each.route.guards or each.knows_caller for each in found):
        return leads
    note = "No route of this application has a guard that we can see."
    return [lead._replace(place=replace(lead.place, note=f"{note} {lead.place.note}"), cause=None) for lead in leads]


def _kinds(use: Use) -> tuple[str, ...]:
    """Names the kind of record by its table and by its key, which is `_task_id_` for `parentTaskId`."""
    ending = "_".join(use.key.key.strip("_").split("_")[-2:]).removesuffix("s")
    by_key = (f"_{ending}_",) if says("foreign_id", use.key.name) else ()
    return by_key if use.action == "refers" else (use.table, *by_key)


def _checked_kinds(found: Access) -> set[str]:
    return {kind for use in found.checked_uses for kind in _kinds(use)}


def _records(found: Access, owned: Counter[str]) -> Iterator[RouteLead]:
    """`owned` counts the routes that check each kind of record."""
    route, checked_here = found.route, _checked_kinds(found)
    if found.for_operators:
        return
    causes: dict[Expression, Hashable] = {}
    for use in found.unchecked:
        kinds = _kinds(use)
        elsewhere = owned[kinds[0]] - (kinds[0] in checked_here) if kinds else 0
        if not _stands_out(found, use, [owned[kind] for kind in kinds]):
            continue
        changes = use.action != "reads" or found.changes
        note = f"`{use.key.name}` comes from the request, and {route.label} {_VERBS[use.action]} that it names."
        note += " We see nothing that ties that record to the caller."
        if elsewhere:
            note += f" Records of this kind are checked on {count(elsewhere, 'other route')}."
        is_second = use.action == "refers" and not checked_here.isdisjoint(kinds)
        rank = _GRAVITY[use.action] + 2 * bool(elsewhere) + 3 * is_second + (not route.guards and changes)
        # Where no route checks this kind of record, one decision about that kind is the cause of all in the file.
        origin = use.calls[use.origin]
        cause = causes.setdefault(use.calls[0], (origin.path, origin.node.function if elsewhere else use.table))
        yield from _at_use(route, use, replace(origin.place, note=note, rank=rank), changes, cause)
    is_lost = route.handler is None and not route.controller
    if is_lost and route.guards and any(says("id", name) for name in paths.parameters(route.path)):
        note = f"{route.label} names a record, and its handler could not be followed."
        yield RouteLead(replace(route.place, note=note), found.changes, ("unfollowed", route.family))


def _stands_out(found: Access, use: Use, examples: list[int]) -> bool:
    """Some unchecked IDs are mostly harmless. They count only where other routes check that kind of record."""
    route = found.route
    if use.action != "changes" and (route.public or (not route.guards and _is_open_by_nature(route))):
        return False
    if use.action == "refers" or (use.action == "reads" and found.checked_uses and use.key.source == "body"):
        return any(examples[:1]) and not says("person", use.key.name)  # a link, or a look-up of a shared record
    if found.needs_right and not found.checked_uses:
        return any(examples)  # a right to a whole kind of record
    return True


def _at_use(route: Route, use: Use, place: Place, changes: bool, cause: Hashable) -> Iterator[RouteLead]:
    """The lead stands where the ID is taken from the request and handed on. `also` has each handler that gets there."""
    start, end = use.calls[0], use.calls[-1]
    steps = [replace(route.place, note=f"{route.label} is declared here.")]
    steps += [replace(call.place, note=f"It calls `{call.short_name}`.") for call in use.calls[:-1]]
    steps.append(
        replace(end.place, note=f"`{use.key.name}` {'is stored' if use.action == 'refers' else 'picks the record'}.")
    )
    yield RouteLead(replace(place, trace=tuple(steps), from_request=True), changes, cause)
    if use.origin:
        yield RouteLead(
            replace(start.place, note=f"{route.label} gets there from here.", rank=place.rank - 1), changes, cause
        )


def _is_open_by_nature(route: Route) -> bool:
    name = f"{route.path} {route.handler.function.name if route.handler else ''}"
    if any(says("plain_id", parameter) for parameter in paths.parameters(route.path)):
        name = pattern("also_a_record").sub("", words(name))
    return says("open_by_nature", name) and not says("privileged", route.path)


def _needs_no_guard(found: Access) -> bool:
    route = found.route
    return route.public or _is_open_by_nature(route) or (not found.queries and says("works_out", route.path))


def _missing_guards(family: list[Access]) -> Iterator[RouteLead]:
    """Compares the routes of one router or one class."""
    members = list({(each.route.handler or each.route.place, each.route.methods): each for each in family}.values())
    guarded = [each for each in members if each.route.guards]
    usual = Counter(name for each in guarded for name in dict.fromkeys(guard.name for guard in each.route.guards))
    closed = [each for each in members if each.route.guards or not _needs_no_guard(each)]
    for_operators = sum(each.for_operators for each in members)
    for each in closed:
        route, others = each.route, len(closed) - 1
        if route.guards:
            stands_out = for_operators >= max(_FEWEST_SIBLINGS, _MOST * others) and not each.for_operators
            if stands_out and each.changes and not each.knows_caller:
                note = f"{route.label} is not limited to administrators. {for_operators} routes beside it are."
                yield RouteLead(replace(route.place, note=note, rank=6), True, ("role", route.family))
        elif each.knows_caller or any(use.action == "changes" or not each.changes for use in each.unchecked):
            continue
        elif guarded and (each.changes or (each.queries and len(guarded) >= max(2, _MOST * others))):
            name, times = usual.most_common(1)[0]
            note = f"{route.label} has no guard that we can see. `{name}` guards {count(times, 'route')} beside it."
            rank = 2 * each.queries + 3 * each.changes + 3 * len(guarded) / others
            yield RouteLead(replace(route.place, note=note, rank=rank), each.changes, ("guard", route.family))
        elif each.changes:
            note = f"{route.label} can change state, and has no guard that we can see."
            yield RouteLead(replace(route.place, note=note, rank=2), True, ("guard", route.family))
