"""Finds the calls of what a rule names, through aliases, variables, re-exports and the types of receivers."""

import builtins
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial

from repojudge.analysis.core import Analysis
from repojudge.analysis.extent import widened
from repojudge.analysis.naming.patterns import Hit, NamePatterns, Names, names
from repojudge.analysis.naming.project import project_names
from repojudge.analysis.places import Place
from repojudge.analysis.symbols.model import ClassDefinition, Definition, External, Target
from repojudge.analysis.symbols.table import symbols
from repojudge.analysis.symbols.units import Unit
from repojudge.analysis.syntax import index_syntax
from repojudge.analysis.syntax.facts import Call, FileFacts

GLOBALS = frozenset({*dir(builtins), "alert", "confirm", "fetch", "prompt", "setInterval", "setTimeout"})
"""Alone, each of these names means the language's own function, and no namesake."""


def calls_named(analysis: Analysis, files: Iterable[FileFacts], written: Sequence[str]) -> Iterator[Place]:
    finder, files = CallFinder(analysis, written), list(files)
    # The facts of a test file leave nested calls out, so those that may have such a call are read again in full.
    tests = [file.path for file in files if file.kind == "test" and finder.may_be_in(file)]
    if tests:
        parse = partial(index_syntax, cache=analysis.cache, patterns=analysis.syntax.pattern_matches)
        analysis = widened(analysis, tests, parse)
        finder = CallFinder(analysis, written)
    for file in (analysis.syntax.files[file.path] for file in files):
        places = {}
        for call in file.calls if file.kind != "test" else ():
            if call.line not in places and (hit := finder.hit(file, call)):
                places[call.line] = call_place(file, call, hit)
        yield from places.values()


def call_place(file: FileFacts, call: Call, hit: Hit) -> Place:
    return Place(file.path, call.line, call.end_line, f"It calls `{hit.shown}`.", focus=call.name)


class CallFinder:
    def __init__(self, analysis: Analysis, written: Sequence[str]) -> None:
        self._snapshot, self._project, self._symbols = analysis.snapshot, project_names(analysis), symbols(analysis)
        self._patterns = NamePatterns(written, self._project.libraries, below=False)
        aliases = self._symbols.calls.aliases(self._patterns.may_end_with)
        self._is_likely = cache(lambda name: name in aliases or self._patterns.may_end_with(name))
        self._calls_by_node = cache(lambda unit: {call.node: call for call in unit.file.calls})

    def may_be_in(self, file: FileFacts) -> bool:
        return any(map(self._is_likely, set(re.findall(r"[\w$]+", self._snapshot.text(file.path)))))

    def hit(self, file: FileFacts, call: Call) -> Hit | None:
        is_default_export = "/" in call.name or any(call.callee == each.module for each in file.imports)
        if not (self._is_likely(call.name) or is_default_export):
            return None
        unit = self._symbols.units.of(file)
        hits = self._patterns.hits(self._names(unit, call), any_case=bool(unit.grammar.variable_sigil))
        return hits[0] if hits else None

    def is_at(self, unit: Unit, index: int) -> bool:
        """Says whether a node of a file's graph calls one of the names, or reads it as a variable or a field."""
        node = unit.nodes[index]
        if node.kind in ("call", "method"):
            call = self._calls_by_node(unit).get(index)
            return bool(call and self.hit(unit.file, call))
        if not self._is_likely(node.name.rpartition(".")[2]):
            return False
        root, members = unit.dotted(index)
        holder = unit.nodes[root or node.inputs[0]].name if root or node.inputs else ""
        name = ".".join((holder, *members)) if root else f"{holder or 'value'}.{node.name}"
        steps = self._symbols.modules.steps(unit, name) if root else ()
        return bool(self._patterns.hits(Names.joined([names(name), self._project.of_steps(steps)])))

    def _names(self, unit: Unit, call: Call) -> Names:
        file = unit.file
        meanings = self._symbols.callees(file, call)
        own: list[Definition | ClassDefinition] = [m.definition for m in meanings if isinstance(m, Target) and m.sure]
        own += [m for m in meanings if isinstance(m, ClassDefinition)]
        foreign = [m.name for m in meanings if isinstance(m, External) and _is_its_name(m, call)]
        spelt = [call.callee, *([f"{call.receiver_type}.{call.name}"] if call.receiver_type else [])]
        if call.callee == call.name and (own or _starts_at_parameter(unit, call)):
            spelt = []
        elif call.callee.partition(".")[0] in self._project.libraries and _starts_at_parameter(unit, call):
            spelt = spelt[1:]  # the parameter only has a library's name
        elif not own:
            stars = [each.module for each in file.imports if each.names == ("*",) and not each.aliases]
            foreign += [f"{module}.{name}" for module in stars for name in spelt]
        whole = [*(name for name in spelt if not name.startswith(".")), *foreign]
        whole += [short for name in (foreign if own else whole) for short in _short_forms(unit.grammar.modules, name)]
        bare = [m.name if isinstance(m, ClassDefinition) else m.function.label for m in own]
        bare += [call.name for each in file.imports if call.callee in each.targets]
        whole += [name for name in bare if name not in GLOBALS]
        steps = (
            self._symbols.modules.steps(unit, call.callee) if call.callee in spelt and "(" not in call.callee else ()
        )
        return Names.joined([names(*whole), *map(self._project.of_definition, own), self._project.of_steps(steps)])


def _is_its_name(meaning: External, call: Call) -> bool:
    """What a library's function returned is known by that function's name, but to call it is not to call that."""
    return not meaning.is_result or meaning.name.endswith(f".{call.name}")


def _starts_at_parameter(unit: Unit, call: Call) -> bool:
    node = unit.nodes[call.node]
    return node.kind in ("call", "method") and unit.first(node.inputs[0]).kind == "parameter"


def _short_forms(style: str, name: str) -> list[str]:
    """Returns a full name as code spells it: `http.Get` for `net/http.Get`, `Files.copy` for Java's."""
    if style == "folders":
        return [name.rpartition("/")[2]]
    return [name[dot.end() :] for dot in re.finditer(r"\.(?=[A-Z])", name)] if style == "namespaces" else []
