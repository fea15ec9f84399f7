"""Writes what a flow read and found as bytes, and reads it back for the project as it is now.

It is pickled, since traces share most of their steps. The reader makes the types that are named here and no others.
"""

import io
import pickle
from collections.abc import Callable
from typing import Any, NamedTuple

from repojudge.analysis.core import Analysis
from repojudge.analysis.flow.destinations import Destination
from repojudge.analysis.flow.lookups import definitions, framework, members
from repojudge.analysis.flow.model import NOWHERE, Hop, Origin, Origins, Start, Step
from repojudge.analysis.flow.project import LOOKUPS, Project, Spot
from repojudge.analysis.flow.reuse.revisions import Changed, Revision
from repojudge.analysis.flow.reuse.watching import WatchedProject, WatchedUnit
from repojudge.analysis.routes.model import Input
from repojudge.analysis.symbols.model import ClassDefinition, Definition, External, Target
from repojudge.analysis.symbols.table import symbols
from repojudge.analysis.symbols.units import Unit
from repojudge.analysis.syntax.facts import FileFacts
from repojudge.analysis.syntax.index import cached_facts
from repojudge.analysis.templates.context import Context


class Followed(NamedTuple):
    start: Start
    origins: Origins


_WITHOUT_POSITIONS = (
    *(Followed, Start, Destination, Context, Target, External, Input),
    *(definitions.Named, members.Field, framework.Handled, framework.Given),
)


def recorded(followed: list[Followed], analysis: Analysis, project: WatchedProject) -> bytes:
    stream = io.BytesIO()
    pickler = pickle.Pickler(stream, protocol=5)
    pickler.dispatch_table = {
        FileFacts: lambda file: (FileFacts, (file.path, analysis.syntax.key_of(file.path))),
        WatchedUnit: lambda unit: (Unit, (unit.file,)),
        Unit: lambda nowhere: (Unit, (None,)),
    }
    pickler.dump([(unit.file, unit.nodes_read, unit.functions_read) for unit in project.opened])
    pickler.dump(project.answers)
    pickler.dump(followed)
    return stream.getvalue()


def recalled(record: bytes, analysis: Analysis, project: Project) -> list[Followed]:
    """Returns what the flow found, or nothing if anything that it read has changed."""
    reader = _Reader(record, analysis, project)
    try:
        for file, nodes, functions in reader.load():
            if revision := reader.revisions.get(file):
                for node in nodes:
                    revision.compare_node(node)
                for function in functions:
                    revision.compare_function(function)
        for (name, *arguments), answer in reader.load().items():
            if LOOKUPS[name](analysis, *arguments) != answer:
                return []
        followed: list[Followed] = reader.load()
    except Changed:
        return []
    return followed


class _Reader(pickle.Unpickler):
    """Moves each position in an edited file as it is read."""

    def __init__(self, record: bytes, analysis: Analysis, project: Project) -> None:
        super().__init__(io.BytesIO(record))
        self._analysis = analysis
        self.revisions: dict[FileFacts, Revision] = {}
        makers: dict[type, Callable[..., Any]] = {
            **{kind: kind for kind in _WITHOUT_POSITIONS},
            FileFacts: self._file,
            Unit: lambda file: project.unit(file) if file else NOWHERE,
            Spot: self._spot,
            Definition: self._definition,
            ClassDefinition: self._class,
            Hop: self._hop,
            Step: self._step,
            Origin: self._origin,
        }
        self._makers = {(kind.__module__, kind.__name__): maker for kind, maker in makers.items()}

    def find_class(self, module: str, name: str) -> Callable[..., Any]:
        if (module, name) not in self._makers:
            raise pickle.UnpicklingError(f"{module}.{name} is no part of a flow. Delete the cache folder.")
        return self._makers[module, name]

    def _file(self, path: str, key: str) -> FileFacts:
        syntax = self._analysis.syntax
        if not (file := syntax.facts(path)):
            raise Changed
        if key != syntax.key_of(path):
            if not (old := cached_facts(self._analysis.cache, key)):
                raise Changed
            self.revisions[file] = Revision(Unit(old), symbols(self._analysis).units.of(file))
        return file

    def _spot(self, file: FileFacts, node: int, line: int) -> Spot:
        revision = self.revisions.get(file)
        return Spot(file, revision.node(node), revision.line(line)) if revision else Spot(file, node, line)

    def _definition(self, file: FileFacts, index: int) -> Definition:
        revision = self.revisions.get(file)
        return Definition(file, revision.function(index) if revision else index)

    def _class(self, file: FileFacts, index: int) -> ClassDefinition:
        revision = self.revisions.get(file)
        return ClassDefinition(file, revision.kind(index) if revision else index)

    def _node(self, unit: Unit, node: int) -> int:
        revision = self.revisions.get(unit.file)
        return revision.node(node) if revision else node

    def _hop(self, unit: Unit, line: int, note: str, node: int, filled: str) -> Hop:
        if revision := self.revisions.get(unit.file):
            line, node = revision.line(line), revision.node(node)
        return Hop(unit, line, note, node, filled)

    def _step(
        self, name: str, called: bool, owner: ClassDefinition | None, parsed: bool, chosen_by: tuple[Unit, int] | None
    ) -> Step:
        return Step(name, called, owner, parsed, chosen_by and (chosen_by[0], self._node(*chosen_by)))

    def _origin(self, sort: Any, unit: Unit, node: int, *rest: Any) -> Origin:
        return Origin(sort, unit, self._node(unit, node), *rest)
