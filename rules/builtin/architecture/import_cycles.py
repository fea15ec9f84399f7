"""Modules that need each other."""

import posixpath
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

from repojudge.analysis.imports.graph import Edge, import_graph
from repojudge.analysis.languages.profile import profile_of
from repojudge.analysis.places import Place, by_file, grouped
from repojudge.plural import count
from repojudge.rules.outcomes import nothing_found
from repojudge.rules.probe import Observation, ProbeContext, found, probe

Links = Mapping[str, dict[str, Edge]]
"""For each module, the first import of each module that it needs."""

CYCLES_PER_TANGLE = 10
SEARCHES_PER_CYCLE = 50
STEPS_SHOWN = 8
RECORD_MARKS = re.compile(r"Entity|ChildEntity|ViewEntity|Table|ObjectType|Schema")
CARRIES_NO_LOGIC = re.compile(r"(Exception|Error|Constants?)\Z")


def production_edges(context: ProbeContext) -> list[Edge]:
    files = context.snapshot.files
    return [e for e in import_graph(context.analysis).edges if files[e.source].kind == files[e.target].kind == "source"]


def loads(context: ProbeContext, path: str) -> str:
    """Says what an import loads in the file's language."""
    file = context.syntax.facts(path)
    return profile_of(file.language).loads if file else "modules"


def maps_records(context: ProbeContext, path: str) -> bool:
    file = context.syntax.facts(path)
    classes = file.classes if file else ()
    return any(RECORD_MARKS.fullmatch(call.name) for item in classes for call in item.decorators)


def holds_logic(context: ProbeContext, path: str) -> bool:
    """False for an interface, an enum, an exception or a list of constants, which any layer may use."""
    file = context.syntax.facts(path)
    classes = [item for item in file.classes if item.sort == "class"] if file else []
    return any(not any(map(CARRIES_NO_LOGIC.search, (item.name, *item.bases))) for item in classes)


def runs_on_load(context: ProbeContext, edge: Edge) -> bool:
    if not edge.imported or edge.kind != "load":
        return False
    if loads(context, edge.source) == "classes":
        return edge.imported.form == "include"
    if maps_records(context, edge.source) and maps_records(context, edge.target):
        return False  # a relation names the other record inside a function, which the mapper calls later
    if is_planned_for(context, edge):
        return False
    # Python has started a package before any module in it, so a bare `import package` there waits for nothing.
    return bool(edge.imported.names) or not is_own_package(edge)


def is_planned_for(context: ProbeContext, edge: Edge) -> bool:
    """Recognises the two ways in which frameworks tell their users to close a cycle safely.

    NestJS reads the name later, through `forwardRef`. A package of Flask's imports its own modules last, after all
    that they take from it.
    """
    file, imported = context.syntax.facts(edge.source), edge.imported
    if not file or not imported:
        return False
    if edge.source.endswith("__init__.py"):
        made = [item.line for items in (file.assignments, file.functions, file.classes) for item in items]
        is_inside = edge.target.startswith(edge.source.removesuffix("__init__.py"))
        return is_inside and bool(made) and max(made) < imported.line
    lines = context.snapshot.lines(edge.source)
    later = (" ".join(lines[call.line - 1 : call.end_line]) for call in file.calls if call.name == "forwardRef")
    return any(not set(imported.aliases).isdisjoint(re.findall(r"=>\s*(\w+)", text)) for text in later)


def is_own_package(edge: Edge) -> bool:
    """Says whether a Python module imports a package that it lies in, whose job is to offer that module's names."""
    return edge.target.endswith("/__init__.py") and edge.source.startswith(edge.target.removesuffix("__init__.py"))


def module_of(context: ProbeContext, path: str) -> str:
    return f"{posixpath.dirname(path) or '.'}/" if loads(context, path) == "folders" else path


def linked(edges: Iterable[Edge], module: Callable[[str], str]) -> Links:
    links: dict[str, dict[str, Edge]] = defaultdict(dict)
    for edge in edges:
        if (source := module(edge.source)) != (target := module(edge.target)):
            links[source].setdefault(target, edge)
    return links


def tangles(links: Links) -> list[set[str]]:
    with suppress(CycleError):
        TopologicalSorter(links).prepare()
        return []

    import networkx as nx  # slow to import, and most projects have no cycle

    graph: nx.DiGraph[str] = nx.DiGraph((source, target) for source in links for target in links[source])
    return sorted((group for group in nx.strongly_connected_components(graph) if len(group) > 1), key=min)


def tangle_numbers(links: Links) -> dict[str, int]:
    return {name: index for index, tangle in enumerate(tangles(links)) for name in tangle}


def shortest_way(links: Links, start: str, goal: str) -> list[str]:
    """The modules from `start` up to the one that imports `goal`; empty if there is no way."""
    came_from, pending = {start: ""}, deque([start])
    while pending:
        here = pending.popleft()
        if goal in links.get(here, ()):
            way = [here]
            while way[-1] != start:
                way.append(came_from[way[-1]])
            return way[::-1]
        fresh = [target for target in links.get(here, ()) if target not in came_from]
        came_from.update(dict.fromkeys(fresh, here))
        pending += fresh
    return []


def cycles(links: Links) -> Iterator[list[str]]:
    """The shortest few of each tangle. A tangle can hold millions of cycles, most of them made by the same imports."""
    for tangle in tangles(links):
        inside = {name: {to: edge for to, edge in links[name].items() if to in tangle} for name in sorted(tangle)}
        for _ in range(CYCLES_PER_TANGLE):
            starts = sorted(name for group in tangles(inside) for name in group)[:SEARCHES_PER_CYCLE]
            if not starts:
                break
            cycle = min((shortest_way(inside, name, name) for name in starts), key=len)
            yield cycle
            del inside[cycle[-1]][cycle[0]]


def described(way: list[str]) -> str:
    steps = way if len(way) <= STEPS_SHOWN else [*way[: STEPS_SHOWN - 2], "...", way[-1]]
    return " -> ".join([*steps, way[0]])


def closing_import(links: Links, cycle: list[str], rank: float = 0) -> Place:
    edge, way = links[cycle[-1]][cycle[0]], [cycle[-1], *cycle[:-1]]
    end_line = edge.imported.end_line if edge.imported else None
    return Place(edge.source, edge.line, end_line, described(way), f"{cycle[-1]} -> {cycle[0]}", rank - len(cycle))


@probe
def at_load_time(context: ProbeContext) -> Observation:
    edges = [edge for edge in production_edges(context) if runs_on_load(context, edge)]
    links = linked(edges, lambda path: module_of(context, path))
    if places := [closing_import(links, cycle) for cycle in cycles(links)]:
        tangle_of = tangle_numbers(links)
        by_tangle = grouped(places, lambda place: tangle_of[module_of(context, place.path)])
        return found(f"Found {count(len(places), 'import cycle')} among modules as they load.", by_tangle)
    eager = [file for file in context.syntax.select("source") if loads(context, file.path) != "classes"]
    return nothing_found(
        context.analysis,
        bool(eager or edges),
        f"No cycle in {count(sum(map(len, links.values())), 'load-time import')} between production modules.",
        "No production module loads another as it starts: Java and PHP load a class when it is first used.",
    )


def deferred_in_cycles(context: ProbeContext, edges: list[Edge]) -> Iterator[Place]:
    deferred = [edge for edge in edges if edge.kind == "deferred"]
    links = linked([*deferred, *(edge for edge in edges if runs_on_load(context, edge))], str)
    tangle_of = tangle_numbers(links)
    for edge in (edge for edge in deferred if not is_own_package(edge)):
        if links[edge.source][edge.target] is edge and tangle_of.get(edge.source, -1) == tangle_of.get(edge.target):
            mutual = edge.source in links[edge.target]
            note = f"Deferred import of {edge.target}, which {'imports' if mutual else 'leads back to'} this file."
            apart = posixpath.dirname(edge.source) != posixpath.dirname(edge.target)
            yield Place(edge.source, edge.line, None, note, f"{edge.source} -> {edge.target}", 2 * mutual + apart)


def package_cycles(context: ProbeContext, edges: list[Edge]) -> list[Place]:
    """Returns one lead for each set of packages that all lead to each other, with its shortest cycles."""
    packages = {f.path: f.package for f in context.syntax.select("source") if loads(context, f.path) == "classes"}
    between = [edge for edge in edges if packages.get(edge.source) and packages.get(edge.target)]
    with_logic = {path for path in packages if holds_logic(context, path)}
    links = linked((edge for edge in between if edge.target in with_logic), packages.__getitem__)
    tangle_of = tangle_numbers(links)
    places = []
    for cycle in cycles(links):
        nested = all(name.startswith(min(cycle, key=len)) for name in cycle)
        places.append(closing_import(links, cycle, rank=2 if nested else 5))
    return grouped(places, lambda place: tangle_of[packages[place.path]])


@probe
def hidden_tangles(context: ProbeContext) -> Observation:
    edges = production_edges(context)
    if places := [*by_file(deferred_in_cycles(context, edges)), *package_cycles(context, edges)]:
        return found("These imports close a cycle that does not show when the code loads.", places)
    sound = "No deferred import closes a cycle, and no Java or PHP packages use each other's logic."
    return nothing_found(context.analysis, bool(edges), sound, "No production module imports another.")
