"""Which production files the tests lead to. This is read from imports, names and URLs, and is not coverage."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from repojudge.analysis.core import Analysis, once
from repojudge.analysis.imports.graph import Edge, import_graph
from repojudge.analysis.routes.clients import Addresses, addresses_in
from repojudge.analysis.routes.table import endpoints
from repojudge.analysis.symbols.model import Declaration, Module
from repojudge.analysis.symbols.table import symbols
from repojudge.analysis.syntax.facts import FileFacts

TEST_AFFIX = re.compile(r"\Atests?_|(_tests?|_spec|Tests?|TestCase|IT|Spec)\Z")
_DOTTED = re.compile(r"[a-z_]\w*(?:\.\w+){2,8}")
ENTRY_STEMS = ("__init__", "index")

Links = Mapping[str, Iterable[str]]


@dataclass(frozen=True, slots=True)
class Reach:
    direct: frozenset[str]
    """The production files that a test imports (through re-exports too), is named after, or calls a route of."""
    reached: frozenset[str]
    """Those files, and all that they lead to."""
    leads_here: Links
    """For a file, the tests and the re-exporting files that lead straight to it."""
    tests: frozenset[str]

    def tests_of(self, path: str) -> list[str]:
        """Returns the tests that make the file one of `direct`, nearest first."""
        return [each for each in _closure([path], self.leads_here) if each in self.tests]


def stem_of(path: str) -> str:
    folder, name = posixpath.split(path)
    stem = name.partition(".")[0]
    return posixpath.basename(folder) if stem in ENTRY_STEMS else stem


def _closure(start: Iterable[str], links: Links) -> list[str]:
    found = list(dict.fromkeys(start))
    seen = set(found)
    for path in found:
        fresh = [each for each in dict.fromkeys(links.get(path, ())) if each not in seen]
        seen.update(fresh)
        found += fresh
    return found


def _through_exports(imports: list[Edge], outgoing: Mapping[str, list[Edge]]) -> Iterator[Edge]:
    """Yields the re-exports that pass on a name which some test imports. Each file is read at most twice."""
    wanted = {name for edge in imports if edge.imported for name in edge.imported.names}
    pending = list(dict.fromkeys((edge.target, _takes_everything(edge)) for edge in imports))
    seen = set(pending)
    for path, everything in pending:
        is_entry = posixpath.basename(path).partition(".")[0] in ENTRY_STEMS
        for edge in outgoing.get(path, ()):
            item = edge.imported
            if item is None or not (is_entry or item.form == "export"):
                continue
            if everything or "*" in item.names or not wanted.isdisjoint(item.names + item.aliases):
                yield edge
                if (edge.target, everything) not in seen:
                    seen.add((edge.target, everything))
                    pending.append((edge.target, everything))


def _takes_everything(edge: Edge) -> bool:
    names = edge.imported.names if edge.imported else ()
    return not names or "*" in names or "default" in names


def _without_imports(analysis: Analysis) -> Iterator[tuple[str, str]]:
    """Yields each test with the file that it is named after, and with those that handle the routes it calls."""
    by_stem = defaultdict(list)
    for file in analysis.syntax.select("source"):
        by_stem[stem_of(file.path).lower()].append(file.path)
    table, tests = endpoints(analysis), analysis.syntax.select("test")
    addresses, written = Addresses(table), addresses_in(analysis, (test.path for test in tests if table.all))
    for test in tests:
        namesakes = by_stem.get(TEST_AFFIX.sub("", stem_of(test.path)).lower(), [])
        if len(namesakes) == 1:
            yield test.path, namesakes[0]
        for route in (route for address in written.get(test.path, ()) for route in addresses.called(address)):
            code = route.handler or route.controller
            yield test.path, code.file.path if code else route.place.path


def _named_in_text(analysis: Analysis, file: FileFacts) -> Iterator[str]:
    """Yields the modules that a file loads by a dotted name in a string, as settings and registries do."""
    table = symbols(analysis)
    unit = table.units.of(file)
    for text in file.texts if unit.grammar.modules == "packages" else ():
        if _DOTTED.fullmatch(text.text):
            start = table.modules.find_absolute(unit, text.text).start
            if isinstance(start, Module | Declaration):
                yield start.unit.file.path


@once
def reach_of_tests(analysis: Analysis) -> Reach:
    files = analysis.snapshot.files
    outgoing: dict[str, list[Edge]] = defaultdict(list)
    for edge in import_graph(analysis).edges:
        outgoing[edge.source].append(edge)
    tests = [test.path for test in analysis.syntax.select("test")]
    imports = [edge for test in tests for edge in outgoing.get(test, ())]
    links = [(edge.source, edge.target) for edge in (*imports, *_through_exports(imports, outgoing))]
    leads_here = defaultdict(list)
    for source, target in (*links, *_without_imports(analysis)):
        leads_here[target].append(source)
    direct = [path for path in leads_here if files[path].kind == "source"]
    onward = {
        file.path: [*(edge.target for edge in outgoing.get(file.path, ())), *_named_in_text(analysis, file)]
        for file in analysis.syntax.select()
    }
    reached = _closure(direct, onward)
    return Reach(frozenset(direct), frozenset(reached), dict(leads_here), frozenset(tests))
