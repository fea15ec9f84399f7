"""Imports that point outward, from business rules to the machinery around them."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from repojudge.analysis import imports
from repojudge.analysis.imports.graph import Edge
from repojudge.analysis.manifests.values import table
from repojudge.analysis.places import Place, grouped
from repojudge.analysis.syntax.facts import FileFacts, Import
from repojudge.documents import read_yaml_file
from repojudge.rules.builtin.architecture.import_cycles import production_edges
from repojudge.rules.outcomes import nothing_found
from repojudge.rules.probe import Observation, ProbeContext, found, probe

OFF_LIMITS = {
    "domain": ("a web framework", "a database", "the network or a vendor", "delivery", "adapter"),
    "service": ("a web framework", "delivery"),
}
RANKS = {"domain": 2, "service": 0}
LAST_WORD = re.compile(r"[A-Z]?[a-z]+\Z")
FOLDERS_ONLY = ("application", "core", "store", "storage")
ENTITIES = re.compile(r"(?:^|[/.])entit(?:y|ies)[/.]", re.IGNORECASE)
HELPERS = re.compile(r"werkzeug\.(?:security|utils)|fastapi\.encoders")
PAIRS_SHOWN = 16


@cache
def meanings(section: str) -> dict[str, str]:
    lists = table(read_yaml_file(Path(imports.__file__).with_name("layers.yaml")).data, section)
    return {word: meaning for meaning, words in lists.items() for word in str(words).split()}


def layer_of(path: str) -> str | None:
    """The innermost name decides, except that all of a domain folder is domain: `domain/model/Order.java`."""
    folder, name = posixpath.split(path)
    ending = LAST_WORD.search(posixpath.splitext(name)[0][-40:])
    by_folder = [layer for part in folder.lower().split("/") if (layer := meanings("layers").get(part))]
    by_name = meanings("layers").get(ending[0].lower()) if ending and ending[0].lower() not in FOLDERS_ONLY else None
    innermost = by_folder[-1] if by_folder else by_name
    if innermost == "delivery" and by_name in RANKS:
        return by_name  # `api/models.py` holds the models of an application that is named `api`
    if innermost in RANKS and by_name == "delivery" and "domain" not in by_folder:
        return by_name
    return "domain" if innermost == "service" and "domain" in by_folder else innermost


def tie_of(name: str) -> str | None:
    prefixes = [name[: match.start()] for match in re.finditer(r"[./]|\Z", name)]
    return next(filter(None, map(meanings("packages").get, reversed(prefixes))), None)


def _is_harmless(file: FileFacts, item: Import) -> bool:
    """A framework's helper ties nothing to HTTP, and a folder of entities is where a mapper's classes are kept."""
    is_mapping = bool(ENTITIES.search(file.path)) and "domain" not in file.path.lower()
    return bool(HELPERS.match(item.module)) or (is_mapping and tie_of(item.module) == "a database")


def package_leads(file: FileFacts, layer: str, own: set[tuple[str, int]]) -> Iterator[Place]:
    for item in (item for item in file.imports if not _is_harmless(file, item)):
        if (tie := tie_of(".".join((item.module, *item.names[:1])))) in OFF_LIMITS[layer] and (
            file.path,
            item.line,
        ) not in own:
            note = f"{layer.capitalize()} code imports {item.module}, which ties it to {tie}."
            yield Place(file.path, item.line, item.end_line, note, rank=RANKS[layer] + (item.kind != "type"))


def outward_lead(edge: Edge, layer: str) -> Place | None:
    outer = layer_of(edge.target)
    within_layer = same_folder(edge) and layer_of(f"{posixpath.dirname(edge.source)}/")
    if edge.imported is None or outer not in OFF_LIMITS[layer] or within_layer:
        return None
    note = f"{layer.capitalize()} code imports {edge.target}, which looks like {outer} code."
    return Place(edge.source, edge.line, edge.imported.end_line, note, rank=RANKS[layer] + (edge.kind != "type"))


def same_folder(edge: Edge) -> bool:
    return posixpath.dirname(edge.source) == posixpath.dirname(edge.target)


@probe
def outward_imports(context: ProbeContext) -> Observation:
    inner = {
        f.path: layer for f in context.syntax.select("source") if (layer := layer_of(f.path)) in OFF_LIMITS and layer
    }
    edges = production_edges(context)
    own = {(edge.source, edge.line) for edge in edges}
    places = [
        *(p for f in context.syntax.select("source") if f.path in inner for p in package_leads(f, inner[f.path], own)),
        *filter(None, (outward_lead(edge, inner[edge.source]) for edge in edges if edge.source in inner)),
    ]
    # One import stands for its file: the model reads the file either way.
    best = {place.path: place for place in sorted(places, key=lambda place: (place.rank, -place.start_line))}
    if best:
        in_order = sorted(best.values(), key=lambda place: place.path)
        by_tie = grouped(in_order, lambda place: (inner[place.path], place.note.rpartition(", which ")[2]))
        return found("Code that is named as an inner layer imports an outer one.", by_tie)
    return nothing_found(
        context.analysis,
        bool(inner),
        f"No outward import in the {len(inner):,} domain and service files.",
        "No folder or file is named as a domain or service layer.",
    )


@probe
def folder_dependencies(context: ProbeContext) -> Observation:
    """One import for each pair of folders, those that run against the larger flow first."""
    pairs: dict[tuple[str, str], Edge] = {}
    weights: Counter[tuple[str, str]] = Counter()
    for edge in production_edges(context):
        if not same_folder(edge) and edge.imported:
            pair = (posixpath.dirname(edge.source) or ".", posixpath.dirname(edge.target) or ".")
            pairs.setdefault(pair, edge)
            weights[pair] += 1
    if not pairs:
        return nothing_found(context.analysis, False, "", "No folder of production code imports another.")

    def interest(pair: tuple[str, str]) -> tuple[bool, bool, int]:
        nested = f"{max(pair, key=len)}/".startswith(f"{min(pair, key=len)}/")
        return not nested, weights[pair[::-1]] >= weights[pair], weights[pair[::-1]] + weights[pair]

    ranked = sorted(pairs, key=interest, reverse=True)
    places = [
        Place(pairs[pair].source, pairs[pair].line, note=" imports ".join(pair))
        for pair in sorted(ranked[:PAIRS_SHOWN])
    ]
    return found("Each place is one import from a folder to another.", places)
