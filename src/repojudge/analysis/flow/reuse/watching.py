"""Notes which nodes and functions of each file a flow reads."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import Generic, NoReturn, TypeVar, cast

from repojudge.analysis.core import Analysis
from repojudge.analysis.flow.project import Project
from repojudge.analysis.symbols.table import symbols
from repojudge.analysis.symbols.units import Unit
from repojudge.analysis.syntax.facts import FileFacts
from repojudge.analysis.syntax.graph import Exit, Node

Item = TypeVar("Item")


class _Watched(dict[int, Item], Generic[Item]):
    """Stands for a list, and holds the items that were read. Only the first read of each runs any Python."""

    def __init__(self, items: list[Item]) -> None:
        self._items = items

    def __missing__(self, index: int) -> Item:
        item = self[index] = self._items[index]
        return item

    def __iter__(self) -> Iterator[int]:
        raise TypeError("Value flow searches a file only in a lookup.")


class WatchedUnit(Unit):
    def __init__(self, whole: Unit) -> None:
        super().__init__(whole.file)
        self._whole = whole
        self._nodes, self._assigned = _Watched(whole.nodes), _Watched(whole.assigned)
        self.nodes, self.assigned = cast(list[Node], self._nodes), cast(list[int], self._assigned)
        self.late, self.causes = whole.late, whole.causes  # each is read with its node, and compared with it
        self.functions_read: set[int] = set()

    @property
    def nodes_read(self) -> list[int]:
        return [*self._nodes.keys(), *self._assigned.keys()]

    @cached_property
    def graph(self) -> NoReturn:
        raise TypeError("Value flow searches a file only in a lookup.")

    def exits(self, function: int) -> Sequence[Exit]:
        self.functions_read.add(function)
        return self._whole.exits(function)

    def parameter_node(self, function: int, position: int | None) -> int:
        self.functions_read.add(function)
        return self._whole.parameter_node(function, position)

    def may_stop(self, function: int) -> bool:
        self.functions_read.add(function)
        return self._whole.may_stop(function)

    def takers(self, function: int) -> Sequence[int]:
        self.functions_read.add(function)
        return self._whole.takers(function)

    def calls_of(self, function: int, position: int | None = None) -> Sequence[int]:
        self.functions_read.add(function)
        return self._whole.calls_of(function, position)


class WatchedProject(Project):
    def __init__(self, analysis: Analysis) -> None:
        whole = symbols(analysis).units
        self.opened: list[WatchedUnit] = []

        @cache
        def unit_of(file: FileFacts) -> WatchedUnit:
            self.opened.append(WatchedUnit(whole.of(file)))
            return self.opened[-1]

        super().__init__(analysis, unit_of)
