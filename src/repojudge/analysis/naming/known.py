"""Tells whether a name in a rule is one that the project defines, imports or calls."""

from collections.abc import Iterator

from repojudge.analysis.core import Analysis, once
from repojudge.analysis.naming.calls import GLOBALS, CallFinder
from repojudge.analysis.naming.imports import imported_names
from repojudge.analysis.naming.patterns import JOINED, NamePatterns, Names
from repojudge.analysis.naming.project import project_names
from repojudge.analysis.symbols.model import ClassDefinition, Definition
from repojudge.analysis.symbols.table import symbols


def is_known_module(analysis: Analysis, name: str) -> bool:
    patterns = NamePatterns([name], project_names(analysis).libraries, below=True)
    return bool(patterns.hits(_modules(analysis)))


def is_known_function(analysis: Analysis, name: str) -> bool:
    patterns = NamePatterns([name], project_names(analysis).libraries, below=False)
    if name in GLOBALS or patterns.hits(_functions(analysis)) or patterns.hits(_modules(analysis)):
        return True
    finder = CallFinder(analysis, [name])
    return any(finder.hit(file, call) for file in analysis.syntax.select() for call in file.calls)


def module_names(analysis: Analysis) -> set[str]:
    """Returns the names that would match something, to suggest one."""
    whole = {name.replace(JOINED, "/") for name in _modules(analysis).whole}
    return whole | {name[:at] for name in whole for at, letter in enumerate(name) if letter == "."}


def function_names(analysis: Analysis) -> set[str]:
    callees = {call.callee for file in analysis.syntax.select() for call in file.calls if "(" not in call.callee}
    known = _functions(analysis)
    callees |= {callee.rpartition("/")[2] for callee in callees}
    return callees | known.whole | {name for name in known.tails if "." in name}


def is_known_value(analysis: Analysis, name: str) -> bool:
    """Says whether a name is that of a known function, or of a variable or field that production code reads."""
    finder, units = CallFinder(analysis, [name]), map(symbols(analysis).units.of, analysis.syntax.select("source"))
    read = ((unit, index) for unit in units for index, node in enumerate(unit.nodes) if node.kind in ("name", "member"))
    return is_known_function(analysis, name) or any(finder.is_at(unit, index) for unit, index in read)


@once
def _modules(analysis: Analysis) -> Names:
    project, files = project_names(analysis), analysis.syntax.select()
    taken = (known for file in files for each in file.imports for known in imported_names(analysis, file, each))
    return Names.joined([*taken, *map(project.of_module, files)])


@once
def _functions(analysis: Analysis) -> Names:
    def definitions() -> Iterator[Definition | ClassDefinition]:
        for file in analysis.syntax.select("source"):
            yield from (Definition(file, index) for index, function in enumerate(file.functions) if function.name)
            yield from (ClassDefinition(file, index) for index in range(len(file.classes)))

    labels = {function.label for file in analysis.syntax.select("source") for function in file.functions}
    return Names.joined([Names(frozenset(labels)), *map(project_names(analysis).of_definition, definitions())])
