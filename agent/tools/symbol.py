"""What `analyze_ast` says of a symbol: its definition, callers and callees."""

import re
from collections.abc import Callable, Iterator

from repojudge.agent.tools.call_graph import callee_row, callees_of, caller_rows, definition_at
from repojudge.agent.tools.output import labelled, numbered
from repojudge.analysis.core import Analysis
from repojudge.analysis.symbols.model import Definition
from repojudge.analysis.syntax.facts import FileFacts

_LINES_QUOTED = 40
_CALLERS = 15
_CALLEES = 15


def symbol_entries(analysis: Analysis, symbol: str, inside: Callable[[str], bool]) -> Iterator[str]:
    """Yields each function, class or variable of that name, production code first. `Class.method` narrows them.

    `path:line` stands for the function at that place.
    """
    path, _, line = symbol.strip().rpartition(":")
    if line.isdecimal() and (definition := definition_at(analysis, path, int(line[:9]))):
        yield "\n".join(_function_rows(analysis, definition))
        return
    *qualifiers, name = re.split(r"\.|::|->|#", symbol.strip().removesuffix("()"))
    files = sorted((file for file in analysis.syntax.select() if inside(file.path)), key=lambda f: f.kind != "source")
    functions = [Definition(file, i) for file in files for i, each in enumerate(file.functions) if each.name == name]
    for definition in [each for each in functions if [each.function.owner] == qualifiers[-1:]] or functions:
        yield "\n".join(_function_rows(analysis, definition))
    for file in files:
        spans = [(each.line, each.end_line) for each in file.classes if each.name == name]
        variables = (each for each in file.assignments if each.target == name and not file.function_at(each.function))
        spans += [(each.line, each.end_line) for each in variables if not file.enclosing(each.line)]
        yield from ("\n".join(_quoted(analysis, file, *span)) for span in spans)


def _function_rows(analysis: Analysis, definition: Definition) -> Iterator[str]:
    file, function = definition.file, definition.function
    yield from _quoted(analysis, file, function.line, function.end_line)
    if file.graph:
        yield from caller_rows(analysis, definition, _CALLERS)
        callees = callees_of(analysis, file.path, function.line, function.end_line)
        yield from map(callee_row, callees[:_CALLEES])
        if len(callees) > _CALLEES:
            yield "  [More callees were left out.]"


def _quoted(analysis: Analysis, file: FileFacts, first: int, last: int) -> Iterator[str]:
    lines, rest = analysis.snapshot.lines(file.path), first + _LINES_QUOTED
    yield labelled(analysis.snapshot.files[file.path])
    yield from (numbered(number, lines[number - 1]) for number in range(first, min(last + 1, rest)))
    if last >= rest:
        yield f"[Lines {rest}-{last} were left out. Call get_file with start_line={rest}.]"
