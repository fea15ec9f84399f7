"""Follows a handler through the functions that it calls, and notes each query and each comparison on the way."""

from dataclasses import replace
from functools import cache, partial

from repojudge import limits
from repojudge.analysis.access import requests
from repojudge.analysis.access.operators import refuses_all_but_operators
from repojudge.analysis.access.queries import Argument, Query, action_named, query_of
from repojudge.analysis.access.values import (
    CALLER,
    ID_IN_BODY,
    NOTHING,
    OWNER,
    THE_CALLER,
    VIEWER,
    Effects,
    Known,
    Sent,
    Tie,
    Use,
    flattened,
    mapped,
    merged,
    sent,
    stored,
)
from repojudge.analysis.browser import browser_scripts
from repojudge.analysis.routes.expressions import Expression
from repojudge.analysis.routes.program import Program
from repojudge.analysis.routes.words import last, pattern, says
from repojudge.analysis.symbols.arguments import arguments_for
from repojudge.analysis.symbols.model import ClassDefinition, Definition, Target
from repojudge.analysis.syntax.facts import MODULE
from repojudge.analysis.syntax.graph import RECEIVER

TARGETS_OF_A_CALL = 3
USES_OF_A_FUNCTION = 200
_NEAR, _FAR = 1, 4
"""How many calls deep a function is still followed for less than an ID."""
_LINKS_OF_A_QUERY = 16
_EQUALITY = frozenset({"==", "!=", "===", "!==", "<>", "in", "not in", "is", "is not"})
_PASSING = frozenset({"||", "&&", "??", "and", "or", "+", "|", "&", "!", "not", "~"})

Bindings = tuple[tuple[int, Known], ...]
"""The known arguments of a function, by the position of the parameter."""


class Follower:
    """Each function is followed once for each distinct set of known arguments."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._allowed = 0
        self.raising = cache(self._raising)
        self.is_for_operators = cache(partial(refuses_all_but_operators, program))
        self._done: dict[tuple[Definition, Bindings, frozenset[Definition]], Effects] = {}
        self._overriding = cache(program.overriding_properties)
        self._overrides: frozenset[Definition] = frozenset()

    def start_request(self, controller: ClassDefinition | None) -> None:
        self._allowed = len(self._done) + limits.ACCESS_FUNCTIONS
        self._overrides = self._overriding(controller) if controller else frozenset()

    def getters(self, holder: Expression, name: str) -> list[Definition]:
        """Returns the method that computes a member. The route's controller may have replaced its base's."""
        own = [each for each in self._overrides if each.function.name == name] if holder.is_this else []
        found = self.program.properties(holder, name)
        hierarchy = self.program.symbols.hierarchy
        bases = [
            base for each in own if (owner := self.program.symbols.owner(each)) for base in hierarchy.lineage(owner)
        ]
        return own if any(self.program.symbols.owner(each) in bases for each in found) else found

    def may_enter(self, depth: int) -> bool:
        """Past these limits a call is judged by its name, as one into a library is."""
        return depth < limits.ACCESS_CALL_DEPTH and len(self._done) < self._allowed

    def _raising(self, path: str) -> set[int]:
        """Returns the indexes of the file's functions that can raise."""
        return {each.function for each in self.program.analysis.syntax.files[path].statements if each.kind == "raise"}

    def effects(self, function: Definition, bindings: Bindings = (), depth: int = 0) -> Effects:
        key = function, bindings, self._overrides
        if key not in self._done:
            self._done[key] = Effects()  # what a recursive call sees
            self._done[key] = _Frame(self, function, dict(bindings), depth).run()
        return self._done[key]


class _Frame:
    """One function, with the functions written inside it. A node's inputs come before it, so one pass is enough."""

    def __init__(self, follower: Follower, function: Definition, bindings: dict[int, Known], depth: int) -> None:
        self.follower, self.program, self.function = follower, follower.program, function
        self.bindings, self.depth, self.language = bindings, depth, function.file.language
        self.effects = Effects()
        self._values: dict[int, Known] = {}
        self._callbacks: dict[int, Known] = {}
        """By the index of a function literal, what the call that takes it is likely to hand to it."""
        self._queries: dict[int, list[int]] = {}
        """By the node of a query, the positions of its uses. A later call on it may still limit them."""

    def run(self) -> Effects:
        for expression in self.program.inside(self.function):
            self._values[expression.index] = value = self._evaluate(expression)
            if value.sent:
                self.effects.reads_body |= any(each.source == "body" for each in value.sent)
        effects = self.effects
        effects.result = merged(map(self.value, self.program.returned(self.function)))
        effects.uses = list(dict.fromkeys(effects.uses))[:USES_OF_A_FUNCTION]
        effects.for_operators |= self.follower.is_for_operators(self.function)
        return effects

    def value(self, expression: Expression) -> Known:
        """Returns what is known of a node. One from outside the function is known by its name."""
        if expression.index not in self._values:
            is_unpacked = expression.node.kind == "member" and expression.root.node.kind == "parameter"
            named = requests.by_name(expression.name, self.language, expression.type)
            self._values[expression.index] = self._evaluate(expression) if is_unpacked else named
        return self._values[expression.index]

    def _evaluate(self, expression: Expression) -> Known:
        node = expression.node
        inputs = [self.value(each) for each in expression.inputs]
        match node.kind:
            case "call" | "method":
                return self._call(expression)
            case "parameter":
                return self._parameter(expression)
            case "variable":
                return THE_CALLER if inputs[0] == NOTHING and says("caller", node.name) else inputs[0]
            case "address" | "checked":
                return inputs[0]
            case "member":
                return self._member(expression, inputs)
            case "store":
                return inputs[0] if node.number else self._store(inputs[0], node.keys, inputs[1])
            case "after":
                return self._after(expression, inputs[0])
            case "map":
                return mapped(node.keys, inputs)
            case "list" | "either" | "text":
                return merged(inputs)
            case "operation" if node.name in _EQUALITY:
                self._compare(inputs)
                return flattened(inputs)
            case "operation" if node.name in _PASSING:
                return merged(inputs)
        return requests.by_name(node.name, self.language) if node.kind == "name" else NOTHING

    def _store(self, holder: Known, path: tuple[str, ...], value: Known) -> Known:
        if holder.is_request and value.chosen_by - {CALLER}:
            self.effects.left_on_request[path[0]] = left = stored(NOTHING, path[1:], value)
            return holder.with_field(path[0], left)
        return stored(holder, path, value)

    def _parameter(self, expression: Expression) -> Known:
        node = expression.node
        if node.function == self.function.index and node.number in self.bindings:
            return self.bindings[node.number]
        if node.number == RECEIVER:
            return NOTHING
        given = self._callbacks.get(node.function, NOTHING)
        return given if given != NOTHING else requests.by_name(expression.name, self.language, expression.type)

    def _member(self, expression: Expression, inputs: list[Known]) -> Known:
        holder, key = inputs[0], expression.node.name
        if len(inputs) > 1 and inputs[1].sent and holder == NOTHING and _is_shared(expression.inputs[0]):
            table = last(expression.inputs[0].name)
            return self._record(expression, Query("reads", table, [("", inputs[1])], []), NOTHING)
        if not holder.sent and (holder.marks or expression.inputs[0].is_this) and self.follower.may_enter(self.depth):
            bound = ((RECEIVER, holder),) if holder != NOTHING else ()
            for getter in self.follower.getters(expression.inputs[0], key):
                if (result := self.follower.effects(getter, bound, self.depth + 1).result) != NOTHING:
                    return result
        is_handed_in = holder == NOTHING and not self.depth and self._is_own_parameter(expression.inputs[0])
        if is_handed_in and says("signed_in", key):
            return THE_CALLER  # a wrapper passes the handler what it has found out
        found = requests.member(holder, key, self.language)
        return found if found != NOTHING or holder.is_request else requests.by_name(expression.name, self.language)

    def _is_own_parameter(self, value: Expression) -> bool:
        node = value.first.node
        return node.kind == "parameter" and node.function == self.function.index and not value.is_this

    def _after(self, expression: Expression, old: Known) -> Known:
        """Returns a value as a call leaves it: a struct that was decoded into, or a builder with one more condition."""
        call, node = expression.inputs[1], expression.node
        if old.is_request or not any(self.value(each) != NOTHING for each in (call, *call.inputs)):
            return old
        name, whole = last(call.name), self.value(call)
        if node.number != RECEIVER:
            if says("binds", name) and not old.marks and any(not each.key for each in whole.sent):
                return sent("body")
            is_destination = any(each.node.kind == "address" for _, each in call.keyed[node.number :][:1])
            return stored(old, node.keys, Known(chosen_by=whole.chosen_by), adds=True) if is_destination else old
        given = [self.value(each) for _, each in call.keyed]
        if says("setter", name) and len(given) == 1:
            return stored(old, (*node.keys, name[3:4].lower() + name[4:]), given[0])
        is_builder = says("gathers", name) and not says("connection", last(call.name, 2).partition(".")[0])
        return (
            stored(old, node.keys, merged(self._gathered(call)), adds=True) if is_builder and call.is_discarded else old
        )

    def _gathered(self, call: Expression) -> list[Known]:
        """Returns the arguments of a builder's call, and of those that come before it in the same chain."""
        chain = [call]
        for link in chain:
            before = link.receiver.first if link.receiver else None
            if before and before.is_call and says("gathers", last(before.name)) and len(chain) < _LINKS_OF_A_QUERY:
                chain.append(before)
        return [self.value(each) for link in chain for _, each in link.keyed]

    def _compare(self, sides: list[Known]) -> None:
        marked = [marks for side in sides if (marks := side.marks)]
        if len(marked) > 1 and marked[0] != marked[1]:
            can_refuse = self.function.index in self.follower.raising(self.function.file.path)
            self.effects.ties.add(Tie(marked[0], marked[1], can_refuse or CALLER in marked[0] | marked[1]))

    def _call(self, call: Expression) -> Known:
        receiver = self.value(call.receiver) if call.receiver else NOTHING
        arguments = [Argument(key, self.value(each), each) for key, each in call.keyed]
        for callback in (each.expression.first for each in arguments if not receiver.is_request):
            if callback.node.kind == "function":
                given = self._named_id(arguments) or merged([receiver, *(each.value for each in arguments)])
                self._hand_to(callback, given)
        if self._goes_to_a_page(call):
            return NOTHING
        if (answer := self._by_name(call, receiver, arguments)) is not None:
            return answer
        self._heed_guards(call, arguments)
        targets = self._worth_following(call, receiver, arguments)
        before = len(self.effects.uses), len(self.effects.ties)
        result = merged(self._follow(call, target, receiver) for target in targets)
        is_explained = before != (len(self.effects.uses), len(self.effects.ties)) or result.sent or result.is_request
        if not is_explained and (query := query_of(self.program, call, receiver, arguments)):
            return merged([result, self._record(call, query, receiver)])
        if not targets:
            return requests.of_unknown_call(call, receiver, arguments, is_own=bool(self.program.targets(call)))
        if result != NOTHING:
            return result
        given = flattened([receiver, *(each.value for each in arguments)])
        return Known(chosen_by=frozenset(each for each in given.marks if each.may_be_id))  # its result was lost

    def _goes_to_a_page(self, call: Expression) -> bool:
        """Returns whether server code renders a component that runs in the browser, and so must ask another route."""
        if not call.path.endswith((".jsx", ".tsx")):
            return False
        scripts = browser_scripts(self.program.analysis)
        return call.path not in scripts and any(each.file.path in scripts for each in self.program.targets(call))

    def _by_name(self, call: Expression, receiver: Known, arguments: list[Argument]) -> Known | None:
        """Returns the result of a call whose name or receiver says what it does, or None."""
        name, values = last(call.name), [argument.value for argument in arguments]
        texts = (
            self.program.text(each.expression)
            for each in arguments[:2]
            if each.value == NOTHING and each.expression.may_be_text
        )
        key, everything = next(filter(None, texts), ""), flattened([receiver, *values])
        if self.program.is_check(call):
            self.effects.ties.add(Tie(everything.marks, frozenset({CALLER})))
            self.effects.for_operators |= call.is_discarded and says("privileged", f"{name} {key}")
            self.effects.needs_right |= bool(key) and not everything.marks - {CALLER}
            return THE_CALLER
        if says("scoped", name) or (says("scoped", key) and says("scope", name)):
            if says("may_see", f"{name} {key}") and action_named(name) in (None, "reads"):
                return self._seen(call, receiver, everything)
            self.effects.ties.add(Tie(everything.marks, frozenset({CALLER})))
            return THE_CALLER
        if receiver.is_request:
            return requests.of_request(receiver, name, key, self.language, is_call=True)
        if says("compares", name):
            self._compare([receiver, *values])
            if not action_named(name) or call.receiver is None:
                return everything
        if self._is_of_data(call, receiver, values, key):
            return requests.of_data(receiver, name, key, self.language)
        if everything.marks - {CALLER}:
            return THE_CALLER if says("verifies", name) else None
        is_inherited = key and call.receiver and call.receiver.is_this and not self.program.targets(call)
        has_request = is_inherited or any(value.is_request for value in values)
        if has_request and (read := requests.of_accessor(call, key)) is not None:
            return read
        return THE_CALLER if says("caller", last(call.name, 2)) and not self._is_own_helper(call) else None

    def _seen(self, call: Expression, receiver: Known, given: Known) -> Known:
        """Returns the records of a look-up that is limited to what the caller may see."""
        marks = given.marks - {CALLER}
        self.effects.ties.add(Tie(marks, frozenset({VIEWER})))
        beside = frozenset({VIEWER, *receiver.chosen_by})
        self.effects.uses += [Use(key, "reads", "", (call,), beside) for key in sorted(given.sent) if key.is_id]
        return Known(chosen_by=marks | beside)

    def _is_of_data(self, call: Expression, receiver: Known, values: list[Known], key: str) -> bool:
        """Returns whether this is a method that takes a part of request data, or tidies it."""
        name = last(call.name)
        if not receiver.sent or any(value.marks for value in values[:1]) or name.lower().startswith("exec"):
            return False
        is_getter = bool(key) or not (values or receiver.fields)
        return action_named(name) in (None, "reads") and (is_getter or not self.program.targets(call))

    def _named_id(self, arguments: list[Argument]) -> Known | None:
        """Returns what a helper such as `withID(request, "id", callback)` takes from the request."""
        if not any(each.value.carrier == "request" for each in arguments):
            return None
        texts = (self.program.text(each.expression) or "" for each in arguments if each.expression.may_be_text)
        return next((sent("url", text) for text in texts if says("plain_id", text)), None)

    def _hand_to(self, callback: Expression, given: Known) -> None:
        """Fills the parameters of a function literal. They stand just before it, and its body comes later."""
        self._callbacks[callback.node.number] = given
        first = callback.index
        while (
            root := Expression(callback.unit, first - 1).root.node
        ).kind == "parameter" and root.function == callback.node.number:
            first -= 1
        for index in range(first, callback.index):
            self._values[index] = self._evaluate(Expression(callback.unit, index))

    def _heed_guards(self, call: Expression, arguments: list[Argument]) -> None:
        """Reads the annotations of a service's or a repository's method, such as `@PreAuthorize`."""
        marks = flattened(argument.value for argument in arguments).marks
        for target in self.program.targets(call) if marks else ():
            for decorator in self.program.decorators(target):
                text = " ".join(text for _, value in decorator.keyed for text in self.program.texts(value))
                is_guard = says("guard", last(decorator.name)) and (says("privileged", text) or "#" in text)
                if is_guard or says("caller", text):
                    self.effects.ties.add(Tie(marks, frozenset({CALLER})))

    def _is_own_helper(self, call: Expression) -> bool:
        return call.receiver is not None and call.receiver.is_this and bool(self.program.targets(call))

    def _worth_following(self, call: Expression, receiver: Known, arguments: list[Argument]) -> list[Target]:
        """A function matters if it is given an ID or the request, can compare two things, or can read the request."""
        is_output = call.receiver is not None and says("output", last(call.receiver.name))
        found = self.program.resolved(call) if self.follower.may_enter(self.depth) and not is_output else []
        targets = [each for each in found if each.definition.function.statements and (each.sure or len(found) == 1)]
        parts = [part for value in (receiver, *(each.value for each in arguments)) for _, part in value.parts()]
        given = flattened(parts)
        is_handed_on = self.depth <= _NEAR and given.sent
        has_whole = self.depth <= _FAR and any(not each.key for each in given.sent)
        has_request = self.depth <= _NEAR + 1 and any(part.carrier == "request" for part in parts)
        if is_handed_on or has_whole or has_request or any(each.may_be_id for each in given.sent):
            return targets[:TARGETS_OF_A_CALL]
        is_near = self.depth <= _NEAR and (self._is_own_helper(call) or not call.receiver or bool(given.chosen_by))
        is_near |= any(part.is_request for part in parts)

        def matters(function: Definition) -> bool:
            takes_id = given.sent and any(says("id", each.name) for each in function.function.parameters)
            if takes_id or len(given.chosen_by) > 1 or (is_near and self._is_own_helper(call)):
                return True
            return is_near and pattern("ambient").search(self.program.source(function)) is not None

        return [each for each in targets if matters(each.definition)][:TARGETS_OF_A_CALL]

    def _follow(self, call: Expression, target: Target, receiver: Known) -> Known:
        function = target.definition.function
        bound = {RECEIVER: receiver}
        for position, name in {each.position: each.name for each in function.parameters}.items():
            given = [
                (each, self.value(Expression(call.unit, each.node)))
                for each in arguments_for(call.node, target, position)
            ]
            value = merged(
                requests.member(value, each.inside, self.language) if each.inside else mapped([each.under], [value])
                for each, value in given
            )
            bound[position] = value.as_id() if says("id", name) else value
        known = tuple((position, value) for position, value in bound.items() if value != NOTHING)
        effects = self.follower.effects(target.definition, known, self.depth + 1)
        if _is_check_off(call, target):
            ties = {tie for tie in effects.ties if CALLER not in tie.left | tie.right}
            effects = replace(effects, ties=ties, for_operators=False, needs_right=False)
        passed = flattened(bound.values()).marks
        self.effects.include(effects, call, passed, makes_change=action_named(call.name) in ("changes", "refers"))
        if call.is_new or function.name in (call.unit.grammar.constructor, function.owner):
            made = mapped(
                [each.name for each in function.parameters], [bound[each.position] for each in function.parameters]
            )
            # A service that is made for the caller is taken to limit its own queries.
            is_for_caller = CALLER in made.marks and says("store", function.owner)
            return merged([made, THE_CALLER]) if is_for_caller else made
        is_builder = says("gathers", function.name) and any(
            each.is_this for each in self.program.returned(target.definition)
        )
        return flattened(bound.values()) if is_builder else effects.result

    def _record(self, call: Expression, query: Query, receiver: Known) -> Known:
        """Notes the uses of a query, and returns what it loads."""
        uses, earlier = self.effects.uses, self._earlier(call)
        conditions = [value.as_id() if says("id", name) else value for name, value in query.conditions]
        receiver = receiver._replace(fields=())  # what was put in a record does not limit it
        bounds = frozenset(each for each in flattened([receiver, *conditions]).marks if each.may_be_id)
        beside = bounds | {OWNER} if query.has_owner else bounds
        for position in earlier:
            action = "changes" if query.action == "changes" else uses[position].action
            limits_too = frozenset[Sent]() if says("saves", last(call.name)) else beside
            uses[position] = replace(uses[position], beside=uses[position].beside | limits_too, action=action)
        beside, first = frozenset[Sent]() if query.stands_alone else beside, len(uses)
        picked, written = flattened(conditions), flattened(value for _, value in query.payload)
        uses += [Use(key, query.action, query.table, (call,), beside) for key in sorted(picked.sent) if key.may_be_id]
        is_whole_body = any(Sent("body") in value.sent for value in conditions)
        if is_whole_body and says("saves", last(call.name)) and not picked.chosen_by:
            uses.append(Use(ID_IN_BODY, "changes", query.table, (call,), beside))
        self._queries[call.index] = [*earlier, *range(first, len(uses))]
        if call.is_discarded and call.receiver and says("gathers", last(call.name)):
            self._queries[call.receiver.first.index] = self._queries[call.index]
        links = merged(value._replace(fields=()) for name, value in query.payload if not says("label", name))
        uses += [Use(key, "refers", query.table, (call,)) for key in sorted(links.sent) if key.may_be_id]
        if query.action == "changes" or (CALLER in beside and picked != NOTHING):
            is_saved = query.action == "changes" and not query.conditions
            records = flattened([receiver, picked, written if is_saved else NOTHING]).chosen_by - {CALLER}
            uses += [Use(key, query.action, query.table, (call,), beside, is_direct=False) for key in sorted(records)]
        self.effects.changes |= query.action != "reads"
        self.effects.queries = True
        return Known(chosen_by=bounds if query.action != "refers" else written.chosen_by)

    def _earlier(self, call: Expression) -> list[int]:
        """Returns the uses of the queries that this call goes on with."""
        pending, found = [call.receiver] if call.receiver else [], list[int]()
        for value in pending:
            first = value.first
            found += self._queries.get(first.index, ())
            if first.index not in self._queries and len(pending) < _LINKS_OF_A_QUERY:
                pending += first.inputs if first.node.kind == "either" else first.inputs[: first.node.kind == "method"]
        return list(dict.fromkeys(found))


def _is_check_off(call: Expression, target: Target) -> bool:
    """Returns whether the call, or a default that it leaves, tells the function not to check the caller."""
    for parameter in target.definition.function.parameters:
        if says("check_on", parameter.name) or says("check_off", parameter.name):
            off = "false" if says("check_on", parameter.name) else "true"
            given = [Expression(call.unit, each.node) for each in arguments_for(call.node, target, parameter.position)]
            defaults = [parameter.default.text] if parameter.default else []
            if [text.lower() for text in [each.first.node.name for each in given] or defaults] == [off]:
                return True
    return False


def _is_shared(table: Expression) -> bool:
    """Returns whether a map that is subscripted holds records for the whole process."""
    made = table.first.node
    return made.function == MODULE and made.kind in ("map", "name", "call") and not last(table.name).isupper()
