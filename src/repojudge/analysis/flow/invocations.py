"""One run of a function, and what its parameters are given there."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from repojudge.analysis.flow.fields import field_of, last_field
from repojudge.analysis.flow.lookups import definitions, framework
from repojudge.analysis.flow.model import ITEM, Followed, Hop, Origin, Path, Query, Step, continued, doubted, is_partial
from repojudge.analysis.flow.schemas import settled
from repojudge.analysis.symbols.arguments import Argument, arguments_for
from repojudge.analysis.symbols.model import Definition, Target
from repojudge.analysis.symbols.units import Unit
from repojudge.analysis.syntax.facts import MODULE
from repojudge.analysis.syntax.graph import ANY, EACH, KEY, LOST, RECEIVER, Node


class Invocation(NamedTuple):
    query: Query
    """The question in the caller."""
    call: Node
    target: Target
    within: Path | None = None
    """For a callback, the part of the call's one argument that it is given."""

    @property
    def unit(self) -> Unit:
        return self.query.project.unit(self.target.definition.file)

    def owns(self, origin: Origin) -> bool:
        """Says whether the origin is a parameter of the function that is run."""
        is_here = origin.sort == "parameter" and origin.unit is self.unit
        return is_here and origin.unit.nodes[origin.node].function == self.target.definition.index

    def given(self, parameter: Origin) -> Iterator[Query]:
        """Yields a question for each value that may fill that part of the parameter."""
        node, path = parameter.unit.nodes[parameter.node], self._with_keys(parameter.path)
        query = self.query.towards(parameter.to)
        arguments = arguments_for(self.call, self.target, node.number)
        for argument in arguments:
            if (inside := _path_into(argument, path)) is not None:
                yield query.moved(argument.node, (*(self.within or ()), *inside))
        if not arguments and node.inputs:
            yield query.moved(node.inputs[0], path, parameter.unit)

    def _with_keys(self, path: Path) -> Path:
        """Fills in the keys that this call's arguments choose."""
        return tuple([self._key(step) if step.chosen_by else step for step in path])

    def _key(self, step: Step) -> Step:
        unit, index = step.chosen_by or (self.unit, 0)
        if unit is not self.unit or unit.nodes[index].function != self.target.definition.index:
            return step
        given = arguments_for(self.call, self.target, unit.nodes[index].number)
        is_plain = len(given) == 1 and not (given[0].inside or given[0].under or self.within is not None)
        return replace(key_step(self.query, given[0].node) if is_plain else ITEM, parsed=step.parsed)

    def hops(self, parameter: Origin) -> tuple[Hop, ...]:
        node, label = parameter.unit.nodes[parameter.node], self.target.definition.function.label
        if self.within is not None:
            return ()
        if node.number == RECEIVER:
            return (Hop(self.query.unit, self.call.line, f"`{label}` is called on the object that holds it."),)
        name = f" as `{parameter.label}`" if parameter.label else ""
        return (
            Hop(self.query.unit, self.call.line, f"It is passed to `{label}`."),
            Hop(parameter.unit, node.line, f"`{label}` receives it{name}."),
        )

    def filled_in(self, summary: Iterable[Origin]) -> Followed:
        """Returns a function's summary with this call's arguments in place of its parameters."""
        found: list[Origin] = []
        summary = yield from self._without_callbacks(summary)
        if is_partial(summary):  # the part that is missing may hold a check
            summary = doubted(summary, f"not all of `{self.target.definition.function.label}` could be followed")
        schemas = {each.source: each.schema for each in summary if each.schema and self.owns(each.schema)}
        for inner in summary:
            origins: tuple[Origin, ...] = (replace(inner, path=self._with_keys(inner.path)),)
            if inner.sort == "request" and not inner.entry and self._is_made_by_a_handler():
                origins = (replace(origins[0], entry=Hop(self.query.unit, self.call.line, "")),)
            if self.owns(inner):
                origins = ()
                for query in self.given(inner):
                    field = last_field(query) if self._is_shared_object(inner) else None
                    given = yield (field_of, field) if field else (query.world.follow, query)
                    origins += continued(given, inner, *(() if field else self.hops(inner)))
            # A function that takes a schema is taken to apply it on every path.
            if schema := schemas.get(inner.source):
                given_schemas = list(self.given(schema))
                is_unused = bool(inner.schema) and not given_schemas
                origins = () if is_unused else (yield from settled(origins, given_schemas))
            found += origins
        return tuple(found) if self.target.sure else doubted(found, self.doubt)

    def _without_callbacks(self, summary: Iterable[Origin]) -> Followed:
        """A callback inside the function gets its items from this same run of the function."""
        pending, found, seen = list(summary), [], set()
        for origin in pending:
            is_nested = origin.sort == "parameter" and origin.unit is self.unit and not self.owns(origin)
            runs = (
                runs_as_callback(self.query, origin.unit, origin.unit.nodes[origin.node].function) if is_nested else []
            )
            if not runs:
                found.append(origin)
            elif origin.key not in seen:
                seen.add(origin.key)
                for query in (each for run in runs for each in run.given(origin)):
                    pending += continued((yield query.world.follow, query), origin)
        return tuple(found)

    def _is_made_by_a_handler(self) -> bool:
        caller = Definition(self.query.unit.file, self.call.function)
        return self.call.function != MODULE and bool(framework.routes_of(self.query.project, caller))

    def _is_shared_object(self, parameter: Origin) -> bool:
        """Says whether a method's object is a service that a field or a module holds, and any code may have changed."""
        if parameter.unit.nodes[parameter.node].number != RECEIVER or self.call.kind != "method":
            return False
        unit = self.query.unit
        root = holder = unit.first(self.call.inputs[0])
        while root.kind == "member":
            root = unit.first(root.inputs[0])
        is_this = root.kind == "parameter" and root.number == RECEIVER
        return root.kind in ("name", "module") or (is_this and holder is not root)

    @property
    def doubt(self) -> str:
        return f"only its name says that the call is of `{self.target.definition.function.label}`"


def key_step(query: Query, node: int) -> Step:
    """Returns the step that a computed key takes."""
    key = query.unit.first(node)
    if key.kind == "literal" and key.name:
        return Step(key.name)
    return Step(ANY, chosen_by=(query.unit, key.same) if key.kind == "parameter" and key.number != RECEIVER else None)


def _path_into(argument: Argument, path: Path) -> Path | None:
    if argument.inside:
        return (Step(argument.inside), *path)
    if not argument.under or not path:
        return path
    if path[0].name == KEY or (path[0].name == EACH and argument.under.isidentifier()):
        return None
    if path[0].name != argument.under and path[0].name.isalnum() and not path[0].called:
        return None
    return path[1:]


def callbacks(query: Query, call: Node, name: str) -> Iterator[Invocation]:
    """Yields the runs of the functions that a library's call is given, where it hands them items or a result."""
    takes_items = query.listed("iterators", name)
    if not takes_items and not query.listed("continuations", name):
        return
    functions = {
        node: found for node in call.inputs[1:] if (found := definitions.functions(query.project, query.spot(node)))
    }
    others = [node for node in call.inputs[call.kind == "call" :] if node not in functions]
    is_static = call.kind == "method" and len(others) > 1 and query.unit.first(others[0]).kind == "name"
    for subject in others[is_static:][:1]:
        given = (LOST, *((1, subject) if "reduce" in name else (subject,)))
        if query.unit.grammar.bare_fields:
            given = (*given, subject)  # a map hands over a key and a value
        run = Node("call", call.line, call.function, 0, name, given)
        for definition in (each for found in functions.values() for each in found):
            yield Invocation(query, run, Target(definition), (ITEM,) if takes_items else ())


def runs_as_callback(query: Query, unit: Unit, function: int) -> list[Invocation]:
    """Returns the runs of a function by the library calls in its own file that are given it."""
    definition, runs = Definition(unit.file, function), []
    for index in unit.takers(function):
        asked, call = query.moved(index, unit=unit), unit.nodes[index]
        runs += [run for run in callbacks(asked, call, call.name) if run.target.definition == definition]
        if call.kind == "method" and asked.listed("conditionals", call.name):
            run = Node("call", call.line, call.function, 0, call.name, (LOST, *call.inputs[:2]))
            runs.append(Invocation(asked, run, Target(definition), ()))
    return runs


def exit_states(unit: Unit, definition: Definition, position: int) -> list[int]:
    """Returns the node of a parameter at each of the function's exits, or 0 where it is unchanged."""
    return list(dict.fromkeys(each.parameters.get(position, 0) for each in unit.exits(definition.index)))
