"""Tests that cannot fail."""

import re
from collections import defaultdict
from collections.abc import Iterator

from repojudge.results.verdict import count
from repojudge.rules.imports import import_graph
from repojudge.rules.probe import Observation, Place, ProbeContext, found, probe
from repojudge.rules.probes.reading import nothing_found
from repojudge.rules.probes.tests.suite import NO_TESTS, Case, between, files_with_tests, meaning, size_of, suite
from repojudge.source.syntax.facts import Call, FileFacts, Function, Value

LITERALS = ("string", "number", "boolean", "null")
FLUENT_SUBJECT = re.compile(r"(.*\.)?(expect|assertThat)")
FLUENT_EQUALITY = re.compile(r"\(\)\.(toBe|toEqual|toStrictEqual|isEqualTo|to(\.be|\.deep)?\.(equal|eql))")
FLUENT_TRUTH = re.compile(r"\(\)\.(toBeTruthy|toBeTrue|isTrue|toBeDefined)")
IMPORT_DEPTH = 2
DECLARED_SMOKE_TEST = re.compile(
    r"(?i)(not?|never|without|n't)[ _]?(\w+[ _])?(raise|throw|crash|panic|error|exception)|smoke"
)


def is_literal(value: Value) -> bool:
    return value.kind in LITERALS and not value.variable


def same_literal(one: Value, other: Value) -> bool:
    return is_literal(one) and is_literal(other) and (one.kind, one.text) == (other.kind, other.text)


def is_always_true(value: Value) -> bool:
    if is_literal(value):
        return value.text not in ("", "0", "0.0", "false", "null")
    if value.text == "tuple":
        return bool(value.parts) and not value.variable
    if value.kind != "other" or value.variable:
        return False
    if value.text in ("or", "||"):
        return any(map(is_always_true, value.parts))
    return value.text in ("==", "===", "is") and len(value.parts) == 2 and same_literal(*value.parts)


def cannot_fail(file: FileFacts, call: Call) -> bool:
    language = file.language
    # Go's assertions take the test first.
    values = call.positional[1:] if language == "go" else call.positional
    # JUnit 4 takes a message first, and the others take it last.
    subject = (
        next((value for value in values if value.kind != "string"), None)
        if language == "java"
        else next(iter(values), None)
    )
    if subject and meaning(language, "truth")(call.callee):
        return is_always_true(subject)
    if subject and meaning(language, "falsehood")(call.callee):
        return is_literal(subject) and subject.text == "false"
    if len(values) >= 2 and meaning(language, "equality")(call.callee):
        return same_literal(*values[:2]) and all(map(is_literal, values))
    if len(values) != 1 or not is_literal(values[0]) or not FLUENT_SUBJECT.fullmatch(call.callee):
        return False
    nearby = [other for other in between(file.calls, call.line, call.line) if other.callee.startswith(call.callee)]
    if len(nearby) != 2:
        return False
    rest, expected = nearby[1].callee.removeprefix(call.callee), nearby[1].positional
    if FLUENT_TRUTH.fullmatch(rest):
        return is_always_true(values[0])
    return bool(FLUENT_EQUALITY.fullmatch(rest) and expected) and same_literal(values[0], expected[0])


def always_true_in(file: FileFacts) -> Iterator[Place]:
    for statement in file.statements:
        if statement.kind == "assert" and statement.value and is_always_true(statement.value):
            note = (
                "A tuple is true whatever it holds."
                if statement.value.text == "tuple"
                else "It is true whatever the code does."
            )
            yield Place(file.path, statement.line, statement.end_line, note)
    for call in file.calls:
        # In a callback it records that the callback ran, for a runner that counts assertions.
        function = file.function_at(call.function)
        if (
            function
            and function.passed_to
            and not meaning(file.language, "test_call")(function.passed_to)
            and call.name in ("ok", "assert")
        ):
            continue
        if any(value.constant or value.kind == "other" for value in call.arguments[:2]) and cannot_fail(file, call):
            yield Place(file.path, call.line, call.end_line, "It is true whatever the code does.")


@probe
def always_true(context: ProbeContext) -> Observation:
    files = files_with_tests(context)
    if places := [place for file in files for place in always_true_in(file)]:
        return found(f"Found {count(len(places), 'assertion')} that cannot fail.", places)
    return nothing_found(
        context, bool(files), f"No always-true assertion in {count(size_of(context), 'test')}.", NO_TESTS
    )


def asserts_itself(file: FileFacts, function: Function) -> bool:
    is_assertion = meaning(file.language, "assertion")
    calls = between(file.calls, function.line, function.end_line)
    return any(
        is_assertion(call.callee) or call.option("expected") or call.option("expectedExceptions") for call in calls
    ) or any(statement.kind != "return" for statement in between(file.statements, function.line, function.end_line))


def names_used(file: FileFacts, function: Function) -> set[str]:
    calls = between(file.calls, function.line, function.end_line)
    return {call.name for call in calls}


class Helpers:
    """Follows a test's calls, by name, into its own file and the test files that it imports."""

    def __init__(self, context: ProbeContext) -> None:
        self.files = {file.path: file for file in context.syntax.select("test")}
        self.imports: dict[str, set[str]] = defaultdict(set)
        for edge in import_graph(context).edges:
            if edge.target in self.files:
                self.imports[edge.source].add(edge.target)

    def visible_from(self, path: str) -> dict[str, list[tuple[FileFacts, Function]]]:
        paths = {path}
        for _ in range(IMPORT_DEPTH):
            paths |= {target for source in paths for target in self.imports.get(source, ())}
        functions = defaultdict(list)
        for file in map(self.files.__getitem__, paths):
            for function in file.functions:
                functions[function.name].append((file, function))
        return functions

    def without_assertion(self, cases: list[Case]) -> Iterator[Case]:
        bare = [case for case in cases if not asserts_itself(case.file, case.function)]
        visible = self.visible_from(cases[0].file.path) if bare else {}
        for case in bare:
            seen = names_used(case.file, case.function)
            pending = [helper for name in seen for helper in visible.get(name, ())]
            while pending and not asserts_itself(*pending[-1]):
                fresh = names_used(*pending.pop()) - seen
                seen |= fresh
                pending += [helper for name in fresh for helper in visible.get(name, ())]
            if not pending:
                yield case


def bare_test_lead(context: ProbeContext, case: Case) -> Place | None:
    function, is_skip = case.function, meaning(case.file.language, "skip")
    calls = between(case.file.calls, function.line, function.end_line)
    if is_skip(function.passed_to) or any(is_skip(call.callee) and not call.within for call in calls):
        return None
    # Chai asserts by reading a property, with no call.
    if any(
        ".should." in line for line in context.snapshot.lines(case.file.path)[function.line - 1 : function.end_line]
    ):
        return None
    comments = [comment.text[:200] for comment in between(case.file.comments, function.line, function.end_line)]
    if function.statements and any(map(DECLARED_SMOKE_TEST.search, (case.label, *comments))):
        return None
    rank = 2 * (not comments) + (not function.statements)
    return case.place("No assertion in this test or in the helpers that it calls.", rank)


@probe
def without_assertion(context: ProbeContext) -> Observation:
    helpers = Helpers(context)
    bare = (case for cases in suite(context).values() for case in helpers.without_assertion(cases))
    if places := [place for case in bare if (place := bare_test_lead(context, case))]:
        return found("These tests seem to assert nothing.", places)
    sound = f"Each of {count(size_of(context), 'test')} asserts something, itself or through a helper."
    return nothing_found(context, bool(suite(context)), sound, NO_TESTS)
