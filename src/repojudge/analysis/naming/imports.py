"""Finds where files import what a rule names: directly, through a re-export, or by a full name with no import."""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from repojudge.analysis.core import Analysis
from repojudge.analysis.imports.resolver import mentions
from repojudge.analysis.naming.patterns import JOINED, Hit, NamePatterns, Names, names, plain
from repojudge.analysis.naming.project import project_names
from repojudge.analysis.places import Place
from repojudge.analysis.symbols.model import Declaration, External
from repojudge.analysis.symbols.table import symbols
from repojudge.analysis.syntax.facts import FileFacts, Import

_QUALIFIED_CLASS = re.compile(r"(?!this\.)(?:[a-z]\w*\.)*[A-Z]")


def imports_named(
    analysis: Analysis, files: Iterable[FileFacts], written: Sequence[str], *, from_outside: bool
) -> Iterator[Place]:
    """With `from_outside`, or where a name has a `*`, a module's imports of its own parts are passed over."""
    finder = _Finder(analysis, written, from_outside)
    for file in files:
        yield from finder.places(file)


def imported_names(analysis: Analysis, file: FileFacts, imported: Import) -> Iterator[Names]:
    """Yields the names of each thing that one import takes."""
    project, table = project_names(analysis), symbols(analysis)
    unit = table.units.of(file)
    for taken in [name for name in imported.names if name != "*"] or [""]:
        paths = table.modules.files_of(unit, replace(imported, names=(taken,)) if taken else imported)
        module = imported.module if paths else _as_one_name(unit.grammar.modules, imported.module)
        dotted = f"{imported.module}{'' if imported.module.endswith('.') else '.'}{taken}" if taken else imported.module
        known = [] if module.startswith(".") else [names(f"{module}.{taken}")]
        for path in paths:
            facts = analysis.syntax.facts(path)
            known += [project.of_path(path), *([project.of_module(facts)] if facts else [])]
        if paths and unit.grammar.modules != "folders":
            known.append(project.of_steps(table.modules.steps(unit, dotted)))
        yield Names.joined(known)


def _as_one_name(style: str, module: str) -> str:
    """Go's own packages do not nest, and a dot in an npm package's name parts nothing."""
    first, slash, rest = module.partition("/")
    if style == "folders":
        return module if "." in first else module.replace("/", JOINED)
    is_package = style not in ("packages", "namespaces") and not module.startswith(".")
    return first.replace(".", JOINED) + slash + rest if is_package else module


class _Finder:
    def __init__(self, analysis: Analysis, written: Sequence[str], from_outside: bool) -> None:
        self._analysis, self._from_outside = analysis, from_outside
        self._project, self._symbols = project_names(analysis), symbols(analysis)
        self._patterns = NamePatterns(written, self._project.libraries, below=True)

    def places(self, file: FileFacts) -> Iterator[Place]:
        any_case = self._symbols.units.of(file).grammar.variable_sigil != ""
        inside = self._patterns.hits(self._project.of_module(file), any_case=any_case)
        own = {hit for hit in inside if self._from_outside or "*" in hit.pattern}
        reported: set[str] = set()

        def hits(known: Names) -> list[Hit]:
            found = self._patterns.hits(known, any_case=any_case)
            return [hit for hit in found if hit not in own]

        for imported in file.imports:
            if found := [hit for known in imported_names(self._analysis, file, imported) for hit in hits(known)]:
                reported |= {hit.pattern for hit in found}
                yield Place(file.path, imported.line, imported.end_line, f"It imports `{_shown(found[0])}`.")
        for line, known in self._used(file):
            if found := [hit for hit in hits(known) if hit.pattern not in reported]:
                reported |= {hit.pattern for hit in found}
                yield Place(file.path, line, note=f"It uses `{_shown(found[0])}`.")

    def _used(self, file: FileFacts) -> Iterator[tuple[int, Names]]:
        """Yields the first use of each name from elsewhere, which may reach further than the file's imports say."""
        unit = self._symbols.units.of(file)
        if unit.grammar.modules == "folders":
            return
        stars = [each.module for each in file.imports if each.names == ("*",)]
        lines: dict[str, int] = {}
        for name, line in sorted(mentions(self._analysis.snapshot, file), key=lambda mention: mention[1]):
            lines.setdefault(re.split(r"[(\[]", name)[0], line)
        for name, line in lines.items():
            steps = list(self._symbols.modules.steps(unit, name))
            start = steps[0].start
            is_local = isinstance(start, Declaration) and start.unit is unit
            is_whole_package = isinstance(start, External) and unit.grammar.modules not in ("packages", "namespaces")
            if start and not is_local and not is_whole_package:
                yield line, self._project.of_steps(steps)
            elif not start and unit.grammar.modules == "namespaces" and _QUALIFIED_CLASS.match(name):
                yield line, names(name, *(f"{module}.{name}" for module in stars))


def _shown(hit: Hit) -> str:
    return hit.pattern if plain(hit.pattern) == hit.text.replace(JOINED, ".") else hit.text.replace(JOINED, "/")
