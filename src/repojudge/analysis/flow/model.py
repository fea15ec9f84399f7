"""The question that value flow asks, and the origins that answer it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from repojudge.analysis.flow.destinations import Destination
from repojudge.analysis.flow.effects import Effects
from repojudge.analysis.flow.lookups import definitions
from repojudge.analysis.flow.project import Project, Spot
from repojudge.analysis.matching.signatures import listed
from repojudge.analysis.solver import Question, Work
from repojudge.analysis.symbols.model import ClassDefinition, Target
from repojudge.analysis.symbols.units import Unit
from repojudge.analysis.syntax.facts import FileFacts
from repojudge.analysis.syntax.graph import ANY, EACH, KEY, RESULT_MARK, Node

PATH_STEPS = 6
TRACE_STEPS = 30
ORIGINS = 1_000
"""The most that are kept for one value. Those that matter least give way to one that is unknown."""
CUT = "a value that was not followed to its end"
"""The label of the origin that stands for what a limit left out."""
NOWHERE = Unit(FileFacts("", "python", "source"))
"""The file of that origin."""
_VAGUE = 3
_NESTED_ITEMS = 2

Sort = Literal["request", "marked", "open", "parameter", "stored", "unknown", "closed"]
"""`marked` is a source that the asker named. `open` and `closed` are what a schema says of a field."""
_IMPORTANCE = {"request": 0, "marked": 0, "open": 0, "parameter": 1}


class Step(Struct, frozen=True, gc=False, cache_hash=True):
    """One step from a value to a part of it."""

    name: str
    called: bool = False
    """It is a method that could not be resolved."""
    owner: ClassDefinition | None = None
    """The class that has it as a field."""
    parsed: bool = False
    """It leads into what a parser made of text."""
    chosen_by: tuple[Unit, int] | None = None
    """The node of the parameter that holds its key. A caller's argument may say which key that is."""

    @property
    def is_item(self) -> bool:
        return self.name in (ANY, EACH) or self.name.lstrip("-").isdigit()


Path = tuple[Step, ...]
ITEM, KEYS = Step(ANY), Step(KEY)


DEEPER = Step(ANY, called=True)
"""Stands for the rest of a path that was cut."""


def bounded(path: Path) -> Path:
    """Cuts a path that is long or goes round in circles, as those through recursive data would for ever."""
    if not path[1:]:
        return path
    names, items = set(), 0
    for position, step in enumerate(path):
        items = items + 1 if step.is_item else 0
        if position == PATH_STEPS or items > _NESTED_ITEMS or step.name in names or step == DEEPER:
            return (*path[:position], DEEPER)
        if not items:
            names.add(step.name)
    return path


def why_unknown(step: Step) -> str:
    return "it lies too deep in its object to follow" if step == DEEPER else f"`{step.name}` is called on it"


def as_parsed(path: Path) -> Path:
    return (replace(path[0], parsed=True), *path[1:]) if path else ()


def members_on(path: Path) -> int:
    """Counts the steps, before any parser, that plain text could not have."""
    steps = takewhile(lambda step: not (step.parsed or step.called), path)
    return sum(not step.is_item and step.name != KEY and not step.name.startswith(RESULT_MARK) for step in steps)


class Hop(Struct, frozen=True, gc=False):
    """One step of a trace."""

    unit: Unit
    line: int
    note: str
    node: int = 0
    filled: str = ""
    """The constant template that a call fills in."""

    @property
    def template(self) -> str:
        """The text that the value is joined into at this step, with `{}` for each value."""
        node = self.unit.nodes[self.node]
        return self.filled or (node.name if node.kind == "text" else "")

    @property
    def place(self) -> tuple[Unit, int]:
        return self.unit, self.line


class Origin(Struct, frozen=True, gc=False):
    sort: Sort
    unit: Unit
    node: int
    path: Path = ()
    label: str = ""
    """What the code calls it."""
    to: Destination | None = None
    """For a parameter, where its value is headed."""
    trace: tuple[Hop, ...] = ()
    doubt: str = ""
    """Something on the way that could have made it safe."""
    join: Hop | None = None
    """Where it became part of a statement, a command or markup."""
    schema: "Origin | None" = None
    """A parameter that holds the schema which it passed."""
    entry: Hop | None = None
    """Where a route's handler got it from a helper. Routes that share the helper are told apart by this."""
    is_tame: bool = False
    """It passed something that is enough for all but a request's data, such as a type that nothing enforces."""

    @property
    def source(self) -> tuple[Unit, int, tuple[str, ...]]:
        return self.unit, self.node, tuple([step.name for step in self.path])

    @property
    def key(self) -> tuple[object, ...]:
        join, schema = self.join and (self.join.unit, self.join.node), self.schema and self.schema.source
        entry = None if self.doubt else self.entry and (self.entry.unit, self.entry.line)
        return self.sort, self.unit, self.node, self.path, self.to, join, not self.doubt, schema, self.is_tame, entry

    def then(self, *hops: Hop) -> "Origin":
        return replace(self, trace=_shortened(self.trace + hops))


def _shortened(trace: tuple[Hop, ...]) -> tuple[Hop, ...]:
    return trace if len(trace) <= TRACE_STEPS else trace[: TRACE_STEPS // 2] + trace[-TRACE_STEPS // 2 :]


Origins = tuple[Origin, ...]
Followed = Work[Origins]


class Start(NamedTuple):
    """A value that a rule asks about, the steps to a part of it, and where it is headed."""

    value: Spot
    path: tuple[str, ...]
    to: Destination


@dataclass(frozen=True, slots=True, eq=False)
class World:
    """What all the questions of one flow share."""

    project: Project
    effects: Effects
    follow: Callable[["Query"], Followed]
    complete: Callable[["Query"], Followed]
    """The same, but with the arguments of every caller in place of parameters."""
    is_marked: Callable[[Unit, int], bool]
    is_sanitiser: Callable[[Unit, int], bool]


class Query(Struct, frozen=True, gc=False, cache_hash=True):
    """Where does this part of this value come from, on its way to this destination?"""

    world: World
    unit: Unit
    at_node: int
    path: Path
    to: Destination

    @property
    def node(self) -> Node:
        return self.unit.nodes[self.at_node]

    @property
    def project(self) -> Project:
        return self.world.project

    def spot(self, node: int | None = None) -> Spot:
        """Returns a node of this file, by default the one in question, as a lookup takes it."""
        return Spot(self.unit.file, self.at_node if node is None else node)

    def at(self, spot: Spot, path: Path | None = None) -> "Query":
        """Returns the same question about a node that a lookup gave."""
        return self.moved(spot.node, path, self.project.unit(spot.file))

    def classes(self, node: int | None = None) -> list[ClassDefinition]:
        """Returns the classes that a value of this file is, or is an instance of."""
        return definitions.classes(self.project, self.spot(node))

    def targets(self, call: int | None = None) -> list[Target]:
        """Returns the functions that a call in this file may run."""
        return definitions.targets(self.project, self.spot(call))

    def moved(self, node: int, path: Path | None = None, unit: Unit | None = None) -> "Query":
        return Query(self.world, unit or self.unit, node, self.path if path is None else bounded(path), self.to)

    def towards(self, to: Destination | None) -> "Query":
        """Returns the same question for another destination, if one is given."""
        return replace(self, to=to) if to else self

    def about(self, node: int, path: Path | None = None, unit: Unit | None = None) -> Question:
        """Returns the same question about another node."""
        return self.world.follow, self.moved(node, path, unit)

    def about_all(self, nodes: Iterable[int], path: Path | None = None) -> Followed:
        found: list[Origin] = []
        for node in nodes:
            found += yield self.about(node, path)
        return tuple(found)

    def listed(self, table: str, *names: str) -> bool:
        return _any_listed(self.unit.language, table, names)

    def is_declared_safe(self, names: Iterable[str]) -> bool:
        """Says whether the policy, or whoever asks, names this call as a sanitiser."""
        declared = self.project.declared
        is_declared = bool(declared.sanitisers) and any(declared.sanitises(name, self.to.kind) for name in names)
        return is_declared or self.world.is_sanitiser(self.unit, self.at_node)

    def hop(self, note: str) -> Hop:
        return Hop(self.unit, self.node.line, note, self.at_node)

    def origin(self, sort: Sort, label: str, doubt: str = "") -> Origins:
        return (Origin(sort, self.unit, self.at_node, self.path, label, doubt=doubt),)


@lru_cache(maxsize=1 << 16)
def _any_listed(language: str, table: str, names: tuple[str, ...]) -> bool:
    return any(listed(language, table, name) for name in names)


def merged(origins: Iterable[Origin]) -> Origins:
    """Keeps one of each, with the shortest trace. Of those that only make a lead, a few stand for the rest."""
    best: dict[tuple[object, ...], Origin] = {}
    vague: dict[tuple[object, ...], int] = {}
    for origin in origins:
        key = (CUT,) if origin.label == CUT else origin.key
        if known := best.get(key):
            if len(origin.trace) < len(known.trace):
                best[key] = origin
        elif origin.label == CUT or (origin.sort in _IMPORTANCE and (not origin.doubt or origin.sort == "parameter")):
            best[key] = origin
        elif (count := vague.get(kind := _kind_of_lead(origin), 0)) < _VAGUE:
            best[key], vague[kind] = origin, count + 1
    if len(best) <= ORIGINS:
        return tuple(best.values())
    kept = sorted(best.values(), key=lambda origin: _IMPORTANCE.get(origin.sort, len(_IMPORTANCE)))[:ORIGINS]
    return (*kept[:-1], replace(kept[-1], sort="unknown", to=None))


def _kind_of_lead(origin: Origin) -> tuple[object, ...]:
    """Each function that reads a record's field gets its own lead."""
    node = origin.unit.nodes[origin.node] if origin.sort == "stored" else None
    reader = (origin.unit, node.function) if node and node.kind == "member" else None
    return origin.sort, origin.join and origin.join.place, reader


def is_partial(origins: Iterable[Origin]) -> bool:
    return any(origin.label == CUT for origin in origins)


def doubted(origins: Iterable[Origin], reason: str) -> Origins:
    return tuple([origin if origin.doubt else replace(origin, doubt=reason) for origin in origins])


def tamed(origins: Iterable[Origin]) -> Origins:
    return tuple([replace(origin, is_tame=True) for origin in origins if origin.sort in _IMPORTANCE])


def through(origins: Iterable[Origin], hop: Hop) -> Origins:
    return tuple([origin.then(hop) for origin in origins])


def read_at(origins: Iterable[Origin], hop: Hop) -> Origins:
    """Starts the trace of each origin that has none yet."""
    return tuple([origin if origin.trace else origin.then(hop) for origin in origins])


def continued(outer: Iterable[Origin], inner: Origin, *hops: Hop) -> Origins:
    """Puts the origins of an argument in the place of a parameter's."""
    onward = hops + inner.trace
    return tuple(
        [
            replace(
                origin,
                trace=_shortened(origin.trace + onward),
                doubt=origin.doubt or inner.doubt,
                join=origin.join or inner.join,
                schema=origin.schema or inner.schema,
            )
            for origin in (tamed(outer) if inner.is_tame else outer)
        ]
    )
