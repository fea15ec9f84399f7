"""All that value flow knows of a project: the nodes of its files, and the answers of lookups.

Flow reads nothing else, not even a file's other facts. So its work still holds after an edit that leaves those nodes
and answers as they were, which is how `reuse/` decides.
"""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from msgspec import Struct

from repojudge.analysis.core import Analysis
from repojudge.analysis.symbols.table import symbols
from repojudge.analysis.symbols.units import Unit
from repojudge.analysis.syntax.facts import FileFacts

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

LOOKUPS: dict[str, Callable[..., Any]] = {}


class Spot(Struct, frozen=True, gc=False):
    """A node of a file's graph and, where it matters, the line on which it is used."""

    file: FileFacts
    node: int
    line: int = 0


class Project:
    def __init__(self, analysis: Analysis, unit_of: Callable[[FileFacts], Unit] | None = None) -> None:
        self._analysis = analysis
        self.unit = unit_of or symbols(analysis).units.of
        self.declared = analysis.declared
        self.answers: dict[tuple[Hashable, ...], Any] = {}
        """By the name and the arguments of each lookup, in the order in which they were first made."""


def lookup(
    question: Callable[Concatenate[Analysis, Arguments], Answer],
) -> Callable[Concatenate[Project, Arguments], Answer]:
    """Lets flow ask a function about the whole analysis, by way of a project, which keeps the answer.

    A position in its arguments or its answer must be a `Spot`, a `Definition` or a `ClassDefinition`, never a bare
    number, so that it can be moved along with an edit.
    """
    name = f"{question.__module__.rpartition('.')[2]}.{question.__name__}"
    LOOKUPS[name] = question

    @wraps(question)
    def asked(project: Project, /, *arguments: Arguments.args, **_: Arguments.kwargs) -> Answer:
        key: Any = name, *arguments
        try:
            answer: Answer = project.answers[key]
        except KeyError:
            answer = project.answers[key] = LOOKUPS[name](project._analysis, *arguments)
        return answer

    return asked
