"""Which node each variable holds at the point that the reader has reached, through branches, loops and closures."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from repojudge.analysis.syntax.building import GraphBuilder, Location
from repojudge.analysis.syntax.graph import LOST, THIS, Exit


@dataclass(slots=True)
class Arm:
    """One way through a branching statement."""

    changes: dict[str, int] = field(default_factory=dict)
    tested: dict[str, int] = field(default_factory=dict)
    """The variables as its condition left them."""
    ends: bool = False
    """It returns, raises or jumps, so the code after the statement does not see its changes."""
    stop: int = 0
    """Its last call, if that may be one that never returns."""


@dataclass(slots=True)
class Target:
    """A loop or a switch, which `break` leaves."""

    is_loop: bool
    depth: int
    first_node: int
    left_early: list[Arm] = field(default_factory=list)
    carried: dict[str, int] = field(default_factory=dict)
    """For each variable from before a loop that is read in it, the node that stands for all its rounds."""


class Variables:
    """Those of one function, one class body or the module."""

    def __init__(self, builder: GraphBuilder, function: int, outer: "Variables | None" = None) -> None:
        self.builder = builder
        self.function = function
        self.outer = outer
        self.nodes: dict[str, int] = {}
        self.ended = False
        self.parameters: dict[str, tuple[int, int]] = {}
        """The position and the first node of each."""
        self.promoted: dict[str, str] = {}
        """The parameters that are also fields of the new object, each with its field's name."""
        self.seen_outside: dict[str, int] = {}
        """For a callback, the variables around it at the place where it is written."""
        self._captured: dict[str, int] = {}
        self._reassigned: set[str] = set()
        self._before: list[dict[str, int | None]] = []
        self._targets: list[Target] = []

    def read(self, name: str, line: int, sees_outside: bool = True) -> int:
        node = self.current(name) or self._bring_in(name, line, sees_outside)
        self.builder.locations[node] = Location(name, (), self.builder.nodes[node].same)
        return node

    def current(self, name: str) -> int:
        """0 if the variable has no value here yet."""
        node = self.nodes.get(name, 0)
        for target in self._targets if node else ():
            if target.is_loop and node < target.first_node:
                if name not in target.carried:
                    target.carried[name] = self.builder.add("variable", 0, self.function, name, (node,))
                return target.carried[name]
        return node

    def _bring_in(self, name: str, line: int, sees_outside: bool) -> int:
        if node := sees_outside and self._from_outside(name):
            self._captured[name] = node
        else:
            node = self.builder.add("name", line, self.function, name.lstrip("$\\").replace("\\", ".") or name)
        self.nodes[name] = node
        return self.current(name)

    def _from_outside(self, name: str) -> int:
        if self.outer is None:
            return 0
        last = self.outer.nodes.get(name) or self.outer._from_outside(name)
        then, nodes = self.seen_outside.get(name), self.builder.nodes
        return then if then and nodes[then].same == nodes[last].same else self._either_time(then, last)

    def _either_time(self, then: int | None, last: int) -> int:
        return self.builder.either(0, self.function, (then, last)) if then else last

    def set(self, name: str, node: int) -> None:
        if self._before:
            self._before[-1].setdefault(name, self.nodes.get(name))
        self.nodes[name] = node

    def assign(self, name: str, node: int, is_own: bool = True) -> None:
        """Gives the variable another value. Unless `is_own`, it belongs to something around this function."""
        if is_own:
            self._captured.pop(name, None)
            self._reassigned.add(name)
        elif outside := self._captured.get(name) or self._from_outside(name):
            self.builder.graph.late.setdefault(outside, []).append(node)
        self.set(name, node)

    def change(self, name: str, node: int, shared: bool = True) -> None:
        """Records a change to the variable's object. If `shared`, other functions that hold the object see it."""
        if shared and (outside := self._captured.get(name)):
            self.builder.graph.late.setdefault(outside, []).append(node)
        self.set(name, node)

    def holding(self, location: Location) -> int:
        """The variable's node, if it still holds the object that the location was read from, or else 0."""
        node = self.current(location.variable)
        return node if node and self.builder.nodes[node].same == location.root else 0

    def leave(self, line: int, value: int) -> None:
        """Records a return."""
        for name, member in self.promoted.items():  # no object is made of an argument that its constructor refuses
            if name not in self._reassigned and self.nodes[name] != self.parameters[name][1]:
                inputs = self.nodes[THIS], self.nodes[name]
                self.set(THIS, self.builder.add("store", line, self.function, "", inputs, (member,)))
        states = {}
        for name, (position, first) in self.parameters.items():
            if name in self._reassigned and self._was_tested(name):
                states[position] = self.builder.add("checked", line, self.function, "", (first, LOST))
            elif name not in self._reassigned and self.nodes[name] != first:
                states[position] = self.nodes[name]
        self.builder.graph.exits.setdefault(self.function, []).append(Exit(line, value, states))
        self.ended = True

    def _was_tested(self, name: str) -> bool:
        """A parameter that is tidied and then tested says something, though nothing certain, of its argument."""
        return self.builder.nodes[self.nodes[name]].kind == "checked"

    def jump(self, to_loop: bool) -> None:
        """Records a `break`, or a `continue` if `to_loop`."""
        if target := next((each for each in reversed(self._targets) if each.is_loop or not to_loop), None):
            changed = (name for before in self._before[target.depth :] for name in before)
            target.left_early.append(Arm({name: self.nodes[name] for name in changed}, ends=self.ended))
        self.ended = True

    @contextmanager
    def arm(self) -> Iterator[Arm]:
        """Gathers what the code inside assigns, and undoes it. `join` then says what holds after all the arms."""
        arm, ended = Arm(), self.ended
        self._before.append({})
        self.ended = False
        yield arm
        arm.ends, self.ended = self.ended, ended
        for name, old in self._before.pop().items():
            arm.changes[name] = self.nodes[name]
            if old is None:
                del self.nodes[name]
            else:
                self.nodes[name] = old

    def changed_in_arm(self) -> dict[str, int]:
        return {name: self.nodes[name] for name in self._before[-1]}

    def join(self, line: int, arms: Sequence[Arm]) -> None:
        live = [arm for arm in arms if not arm.ends]
        for name in dict.fromkeys(name for arm in arms for name in arm.changes):
            only_tested = all(not arm.ends and arm.changes.get(name) == arm.tested.get(name) for arm in arms)
            if only_tested:
                continue
            old = self.current(name)
            choices = [node for arm in live if (node := arm.changes.get(name, old))]
            # A variable that only an ended arm declares is still seen by the closures in that arm.
            choices = choices or [arm.changes[name] for arm in arms if name in arm.changes and not old]
            if choices:
                self.set(name, self.builder.either(line, self.function, choices))
        self.ended |= not live

    @contextmanager
    def target(self, is_loop: bool) -> Iterator[Target]:
        target = Target(is_loop, len(self._before), len(self.builder.nodes))
        self._targets.append(target)
        yield target
        self._targets.pop()

    def end_loop(self, line: int, target: Target, body: Arm) -> None:
        rounds = [arm for arm in (body, *target.left_early) if not arm.ends]
        for name, node in target.carried.items():
            if later := [arm.changes[name] for arm in rounds if name in arm.changes]:
                self.builder.graph.late.setdefault(node, []).extend(later)
        self.join(line, [Arm(), body, *target.left_early])
