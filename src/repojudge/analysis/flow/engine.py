"""The entry to value flow."""

from collections.abc import Callable, Iterable

from repojudge.analysis.core import Analysis
from repojudge.analysis.flow.callers import arguments, complete
from repojudge.analysis.flow.destinations import Destination
from repojudge.analysis.flow.effects import Effects
from repojudge.analysis.flow.model import CUT, NOWHERE, Origin, Origins, Query, Start, Step, World, doubted, merged
from repojudge.analysis.flow.project import Project, Spot, lookup
from repojudge.analysis.flow.values import follow
from repojudge.analysis.solver import Solver
from repojudge.analysis.symbols.units import Unit
from repojudge.analysis.syntax.facts import FileFacts, Value
from repojudge.analysis.syntax.graph import LOST

QUESTIONS = 8_000
"""The most new questions that one value may raise. After that, each further caller gets only a short look."""
_FEWEST_QUESTIONS = 2_000
"""A value that uses up its limit halves it for the next, down to half of this. Such values tend to come in crowds."""
_QUESTIONS_PER_FILE = 30
_QUESTIONS_WHEN_SPENT = 300
"""Once a flow has raised its share for the size of the project, each further value may raise only so many."""


class Flow:
    """One for each rule that follows values, so that no rule's answers depend on what another has asked."""

    def __init__(
        self,
        analysis: Analysis,
        is_marked: Callable[[Unit, int], bool] = lambda unit, node: False,
        is_sanitiser: Callable[[Unit, int], bool] = lambda unit, node: False,
        questions: int | None = None,
        project: Project | None = None,
    ) -> None:
        """`is_marked` picks further sources among calls and names. `is_sanitiser` picks further sanitisers."""
        project = project or Project(analysis)
        self._world = World(project, Effects(project), follow, complete, is_marked, is_sanitiser)
        cut = (Origin("unknown", NOWHERE, LOST, label=CUT),)
        self._solver = Solver[Origins]((), _agree, cut, questions or QUESTIONS, (complete, arguments))
        self._least_share = 4 * self._solver.limit

    def origins(self, file: FileFacts, value: Value | int, to: Destination, path: Iterable[str] = ()) -> Origins:
        """Returns where a value, or the part of it at `path`, can come from. With no origins it is safe there."""
        node = value if isinstance(value, int) else value.node or (0 if value.constant else LOST)
        return self._follow(Start(Spot(file, node), tuple(path), to)) if node else ()

    def _follow(self, start: Start) -> Origins:
        solver, project = self._solver, self._world.project
        query = Query(
            self._world, project.unit(start.value.file), start.value.node, tuple(map(Step, start.path)), start.to
        )
        if self._is_spent():
            solver.limit = _QUESTIONS_WHEN_SPENT
        before, found = solver.started, solver.solve((complete, query))
        if solver.started - before >= 2 * solver.limit > _FEWEST_QUESTIONS:
            solver.limit //= 2
        unsettled = doubted((each for each in found if each.schema), "a schema checks it")
        return merged((*(each for each in found if not each.schema), *unsettled))

    def _is_spent(self) -> bool:
        """Asks for the project's size only when it matters, so that most records survive a new file."""
        beyond = self._solver.started - self._least_share
        return beyond > 0 and beyond > _QUESTIONS_PER_FILE * _size(self._world.project)


@lookup
def _size(analysis: Analysis) -> int:
    return len(analysis.snapshot.select("source"))


def _agree(old: Origins, new: Origins) -> bool:
    return {origin.key for origin in old} == {origin.key for origin in new}
