"""Says, without following any value, what a function may do to a parameter. Most do nothing, and need no summary."""

import re
from typing import NamedTuple

from repojudge.analysis.flow.lookups import definitions
from repojudge.analysis.flow.project import Project, Spot
from repojudge.analysis.matching.signatures import listed
from repojudge.analysis.solver import Solver, Work
from repojudge.analysis.symbols.arguments import position_of
from repojudge.analysis.symbols.model import Definition, Target
from repojudge.analysis.symbols.units import Unit
from repojudge.analysis.syntax.graph import ANY, CHAINED, DISCARDED, EACH, GATHERERS, RECEIVER, Node

_TARGETS = 8
"""A call with more possible targets counts as unresolved."""
_QUESTIONS = 5_000
_NAMES_A_CLASS = re.compile(r"\b[A-Z]\w*(?:\.(?:valueOf|from))?\Z")


class Effect(NamedTuple):
    changed: frozenset[str] = frozenset()
    """The members that it may write to. ANY stands for all of them."""
    rejects: bool = False
    """It may refuse to return, depending on the value."""

    def touches(self, member: str) -> bool:
        return self.rejects or ANY in self.changed or member in self.changed or (member == ANY and bool(self.changed))

    def __or__(self, other: "Effect") -> "Effect":
        return Effect(self.changed | other.changed, self.rejects or other.rejects)


_ANYTHING = Effect(frozenset({ANY}), rejects=True)


class Effects:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._solver = Solver(Effect(), Effect.__eq__, _ANYTHING, _QUESTIONS)

    def of_call(self, unit: Unit, after: int) -> Effect:
        """Returns what the call of an `after` node may do to the argument that the node is about."""
        return self._solver.solve((self._of_call, unit, after))

    def _of_call(self, unit: Unit, after: int) -> Work[Effect]:
        node = unit.nodes[after]
        call = unit.nodes[node.inputs[1]]
        resolved = definitions.targets(self._project, Spot(unit.file, node.inputs[1]))
        if not (targets := followed(resolved, call, node.number)):
            is_conversion = makes_an_enum(self._project, unit, node.inputs[1])
            return _of_library_call(unit, node, call) | Effect(rejects=is_conversion)
        effect = Effect()
        for target in targets:
            if (position := position_of(call, target, node.number)) is not None:
                effect |= yield self._of_function, target.definition, position
        return effect

    def _of_function(self, definition: Definition, position: int) -> Work[Effect]:
        unit = self._project.unit(definition.file)
        exits = unit.exits(definition.index)
        pending = list(dict.fromkeys(filter(None, (each.parameters.get(position) for each in exits))))
        effect, seen, may_stop = Effect(), set(pending), unit.may_stop(definition.index)
        is_tested = position != RECEIVER or listed(unit.language, "checks", definition.function.name)
        for index in pending:
            node = unit.nodes[index]
            member = next((key for key in node.keys if key != CHAINED), "")
            if node.kind == "after":
                inner = yield self._of_call, unit, index
                effect |= Effect(frozenset({member}), inner.rejects) if member and inner.changed else inner
            elif node.kind == "store" and not node.number:
                effect |= Effect(frozenset({member}))
            elif node.kind in ("checked", "store") and (may_stop or node.inputs[2:]) and is_tested:
                effect |= Effect(rejects=True)
            earlier = node.inputs if node.kind == "either" else node.inputs[: node.kind != "parameter"]
            fresh = [each for each in (*earlier, *unit.late.get(index, ())) if each not in seen]
            seen.update(fresh)
            pending += fresh
        return effect


def followed(resolved: list[Target], call: Node, argument: int) -> list[Target]:
    """Returns the functions whose bodies say what becomes of an argument. With none, only the call's name does."""
    targets = [each for each in resolved if each.definition.function.statements]
    is_gathered = any(position_of(call, each, argument) is None for each in targets)
    return [] if is_gathered or len(targets) > _TARGETS or not all(each.sure for each in targets) else targets


def _of_library_call(unit: Unit, node: Node, call: Node) -> Effect:
    name = call.name.rpartition(".")[2]
    if node.number == RECEIVER:
        is_setter = name.startswith("set") and name not in GATHERERS
        is_sifted = any(listed(unit.language, table, call.name) for table in ("sifters", "visitors", "rewriters"))
        return Effect(frozenset({ANY} if name in GATHERERS or is_setter else ()), is_sifted)
    fills = any(listed(unit.language, table, call.name) for table in ("fillers", "copiers"))
    is_filled = fills or is_filled_in(unit, call, node.number)
    is_check = bool(call.number) and listed(unit.language, "checks", call.name)
    return Effect(
        frozenset({ANY} if is_filled or is_one_of_several(unit, call) else ()),
        is_check or any(listed(unit.language, table, call.name) for table in ("strict_parsers", "raising_parsers")),
    )


def makes_an_enum(project: Project, unit: Unit, index: int) -> bool:
    """Says whether a statement turns text into a member of an enum, and so raises for any other text."""
    call = unit.nodes[index]
    if not call.number & DISCARDED or not _NAMES_A_CLASS.search(call.name):
        return False
    kinds = definitions.classes(project, Spot(unit.file, call.inputs[0]))
    return any(definitions.is_enum(project, kind) for kind in kinds)


def is_filled_in(unit: Unit, call: Node, argument: int) -> bool:
    """Says whether a library's call writes its result to this argument."""
    given = call.inputs[argument + 1]
    is_target = given == call.inputs[-1] and listed(unit.language, "unmarshallers", call.name)
    return is_target or unit.nodes[given].kind == "address" or listed(unit.language, "binders", call.name)


def is_one_of_several(unit: Unit, call: Node) -> bool:
    """Says whether the callee is an item of a list, such as an option that sets a field of its argument."""
    callee = unit.first(call.inputs[0])
    return call.kind == "call" and callee.kind == "member" and callee.name in (ANY, EACH)
