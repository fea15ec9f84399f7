"""The names of a project's own modules and definitions."""

import posixpath
import re
from collections.abc import Iterable, Sequence

from repojudge.analysis.core import Analysis, once
from repojudge.analysis.imports.graph import import_graph
from repojudge.analysis.languages import grammar_of
from repojudge.analysis.naming.patterns import Names, names, plain
from repojudge.analysis.symbols.model import ClassDefinition, Declaration, Definition, External, Module
from repojudge.analysis.symbols.modules import Found
from repojudge.analysis.syntax.facts import FileFacts
from repojudge.analysis.tree import all_paths

_MANIFESTS = ("pyproject.toml", "setup.py", "package.json", "go.mod", "composer.json")
_SUFFIX = re.compile(r"(/__init__|/index)?\.\w+\Z")


class ProjectNames:
    def __init__(self, analysis: Analysis) -> None:
        self._files = analysis.snapshot.files
        graph = import_graph(analysis)
        resolved = {id(edge.imported) for edge in graph.edges}
        own = {posixpath.basename(path) for path in all_paths(analysis)}
        unresolved = (each for file in analysis.syntax.select() for each in file.imports if id(each) not in resolved)
        self.libraries = {plain(each.package).partition(".")[0] for each in graph.external}
        """The first parts of the libraries' names that the project uses, and what Go calls their packages."""
        for each in (each for each in unresolved if not each.module.startswith(".")):
            first, _, rest = plain(each.module).partition(".")
            if not rest or first not in own:  # else it may be a part of the project that is generated
                self.libraries.add(first)
            if "/" in each.module and not each.names:
                self.libraries.add(each.module.rpartition("/")[2])

    def of_path(self, path: str, members: Sequence[str] = ()) -> Names:
        """A path is a whole name from the root of the repository, of a project in it, or of its sources."""
        steps = path.split("/") if path else []
        ends = {start: plain(".".join([*steps[start:], *members])) for start in range(len(steps) + len(members[1:2]))}
        whole = (
            name for start, name in ends.items() if self._is_root(*("/".join(steps[:n]) for n in (start, start + 1)))
        )
        return Names(frozenset(whole), frozenset(ends.values()))

    def of_module(self, file: FileFacts, members: Sequence[str] = ()) -> Names:
        """Returns the names of a file's module, or of something in it."""
        style = grammar_of(file.language).modules
        if style == "folders":
            folder = posixpath.dirname(file.path)
            known = self.of_path(folder, members)
            return known._replace(tails=known.tails | names(".".join([file.package, *members])).whole)
        path = _SUFFIX.sub("", file.path)
        if style != "namespaces":
            return self.of_path(path, members)
        inside = list(members or [posixpath.basename(path)])
        parts = [*filter(None, file.package.split(".")), *inside]
        tails = frozenset(".".join(parts[start:]) for start in range(len(parts)))
        return Names.joined([Names(names(".".join(parts)).whole, tails), self.of_path(posixpath.dirname(path), inside)])

    def of_definition(self, definition: Definition | ClassDefinition) -> Names:
        if isinstance(definition, ClassDefinition):
            return self.of_module(definition.file, [definition.name])
        function = definition.function
        return self.of_module(definition.file, [*filter(None, (function.owner, function.name))])

    def of_steps(self, steps: Iterable[Found]) -> Names:
        """Returns the name that something has at each module through which it is re-exported."""
        known = []
        for start, members in steps:
            if isinstance(start, Module):
                known.append(self.of_module(start.unit.file, members))
            elif isinstance(start, ClassDefinition):
                known.append(self.of_module(start.file, [start.name, *members]))
            elif isinstance(start, Declaration):
                known.append(self.of_module(start.unit.file, [start.unit.nodes[start.node].name, *members]))
                root, inner = start.unit.dotted(start.node)
                if root and not (aliased := start.unit.nodes[root].name).startswith("."):
                    known.append(names(".".join([aliased, *inner, *members])))
            elif isinstance(start, External):
                known.append(names(".".join([start.name, *members])))
        return Names.joined(known)

    def _is_root(self, folder: str, inner: str) -> bool:
        def has(place: str, name: str) -> bool:
            return f"{place}/{name}" in self._files

        starts_package = has(inner, "__init__.py") and not has(folder, "__init__.py")
        return posixpath.basename(folder) in ("", "src") or starts_package or any(has(folder, n) for n in _MANIFESTS)


@once
def project_names(analysis: Analysis) -> ProjectNames:
    return ProjectNames(analysis)
