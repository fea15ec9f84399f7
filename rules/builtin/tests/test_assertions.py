"""Tests that cannot fail."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from repojudge.analysis.core import Analysis
from repojudge.analysis.imports.graph import import_graph
from repojudge.analysis.per_file import per_file
from repojudge.analysis.places import Place, by_file
from repojudge.analysis.suites.cases import (
    NO_TESTS,
    Case,
    between,
    case_at,
    meaning,
    size_of,
    suite,
)
from repojudge.analysis.syntax.facts import Call, FileFacts, Function, Value
from repojudge.plural import count
from repojudge.rules.outcomes import nothing_found
from repojudge.rules.probe import Observation, ProbeContext, found, probe

LITERALS = ("string", "number", "boolean", "null")
FLUENT_SUBJECT = re.compile(r"(.*\.)?(expect|assertThat)")
FLUENT_EQUALITY = re.compile(r"\(\)\.(toBe|toEqual|toStrictEqual|isEqualTo|to(\.be|\.deep)?\.(equal|eql))")
FLUENT_TRUTH = re.compile(r"\(\)\.(toBeTruthy|toBeTrue|isTrue|toBeDefined)")
SELF_COMPARISON = re.compile(
    r"""\n[ \t]*+(?:[\w$]++(?:\.|->|::))?(?:
        (?:assertEquals?|assertSame|assertIs|[eE]qual|strictEqual|deepEqual)\((?:t,\ )?(\$?[a-z_]\w*),\ ?\1\)
      | assert\ ([a-z_]\w*)\ (?:==|is)\ \2$
      | expect\(([a-z_]\w*)\)\.to(?:Be|Equal|StrictEqual)\(\3\))""",
    re.MULTILINE | re.VERBOSE,
)
ABOUT_EQUALITY = re.compile(r"(?i)equa|(\b|_)(eq|ne)(\b|_)|compar|hash|identi|reflex|itself|same")
INEQUALITY = re.compile(r"!=|(?i:not_?\.?(to)?equal)")
ALWAYS_TRUE = "It is true whatever the code does."
IMPORT_DEPTH = 2
DECLARED_SMOKE_TEST = re.compile(
    r"(?i)(not?|never|without|n't)[ _]?(\w+[ _])?(raise|throw|crash|panic|error|exception|fail|block|hang)|smoke"
    r"|\bFuzz|idempotent|(accepts|tolerates|survives)[ _]|handles[ _]?(empty|missing|already|null|none|valid)"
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


def constant_assertion(language: str, call: Call) -> bool:
    """`assertTrue(true)`, `assertFalse(false)`, `assertEqual(1, 1)`."""
    values = call.positional[1:] if language == "go" else call.positional  # Go's take the test first
    if language == "java" and len(values) > 1 and values[0].kind == "string" and values[1].kind != "string":
        values = values[1:]  # JUnit 4's take a message first
    if values and meaning(language, "truth")(call.callee):
        return is_always_true(values[0])
    if values and meaning(language, "falsehood")(call.callee):
        return is_literal(values[0]) and values[0].text == "false"
    equality = len(values) > 1 and meaning(language, "equality")(call.callee)
    return equality and same_literal(*values[:2]) and all(map(is_literal, values))


def constant_expectation(file: FileFacts, call: Call) -> bool:
    """`expect(true).toBe(true)`."""
    if not FLUENT_SUBJECT.fullmatch(call.callee) or not is_literal(subject := call.arguments[0]):
        return False
    chain = [other for other in between(file.calls, call.line, call.line) if other.callee.startswith(call.callee)]
    if len(chain) != 2:
        return False
    rest, expected = chain[1].callee.removeprefix(call.callee), chain[1].positional
    if FLUENT_TRUTH.fullmatch(rest):
        return is_always_true(subject)
    return bool(FLUENT_EQUALITY.fullmatch(rest) and expected) and same_literal(subject, expected[0])


def marks_a_callback(file: FileFacts, call: Call) -> bool:
    """`assert.ok(true)` in a callback records that it ran, for a runner that counts assertions."""
    function = file.function_at(call.function)
    passed_to = function.passed_to if function and call.name == "ok" else ""
    return bool(passed_to) and not meaning(file.language, "test_call")(passed_to)


def self_comparisons(context: ProbeContext, file: FileFacts) -> Iterator[Place]:
    """A test of a type's own equality compares a value with itself on purpose."""
    text = context.snapshot.text(file.path)
    starts = {item.line for item in file.statements if item.kind == "assert"} | {call.line for call in file.calls}
    line, position = 1, 0
    for match in SELF_COMPARISON.finditer(text):
        line, position = line + text.count("\n", position, match.start() + 1), match.start() + 1
        name, case = match[match.lastindex or 0], case_at(context.analysis, file.path, line)
        if case and line in starts and not is_about_equality(case, name, context.snapshot.lines(file.path)):
            yield Place(file.path, line, note=f"It compares `{name}` with itself.")


def is_about_equality(case: Case, name: str, lines: Sequence[str]) -> bool:
    body = lines[case.function.line - 1 : case.function.end_line]
    contrasts = any(name in line and INEQUALITY.search(line) for line in body)
    return name in ("true", "false") or contrasts or bool(ABOUT_EQUALITY.search(f"{case.function.owner} {case.label}"))


def always_true_in(context: ProbeContext, file: FileFacts) -> Iterator[Place]:
    for statement in file.statements:
        if statement.kind == "assert" and statement.value and is_always_true(statement.value):
            if "catch" in statement.within and is_literal(statement.value):
                continue  # it marks the error as the outcome that the test expects
            note = "A tuple is true whatever it holds." if statement.value.text == "tuple" else ALWAYS_TRUE
            yield Place(file.path, statement.line, statement.end_line, note)
    for call in file.calls:
        constant = any(value.constant for value in call.arguments[:2]) and not marks_a_callback(file, call)
        if constant and (constant_assertion(file.language, call) or constant_expectation(file, call)):
            yield Place(file.path, call.line, call.end_line, ALWAYS_TRUE)
    yield from self_comparisons(context, file)


@per_file
def assertions_that_cannot_fail(analysis: Analysis, path: str) -> list[Place]:
    return list(always_true_in(ProbeContext(analysis), analysis.syntax.files[path]))


@probe
def always_true(context: ProbeContext) -> Observation:
    files = assertions_that_cannot_fail(context.analysis, suite(context.analysis))
    if places := [place for own in files.values() for place in own]:
        return found(f"Found {count(len(places), 'assertion')} that cannot fail.", places)
    return nothing_found(
        context.analysis,
        bool(files),
        f"No always-true assertion in {count(size_of(context.analysis), 'test')}.",
        NO_TESTS,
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
        for edge in import_graph(context.analysis).edges:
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
    is_declared = any(map(DECLARED_SMOKE_TEST.search, (case.label, *comments)))
    if (function.statements and is_declared) or function.name == "contextLoads":
        return None
    rank = 2 * (not comments) + (not function.statements)
    return case.place("No assertion in this test or in the helpers that it calls.", rank)


@probe
def without_assertion(context: ProbeContext) -> Observation:
    helpers = Helpers(context)
    bare = (case for cases in suite(context.analysis).values() for case in helpers.without_assertion(cases))
    if places := [place for case in bare if (place := bare_test_lead(context, case))]:
        return found("These tests seem to assert nothing.", by_file(places))
    sound = f"Each of {count(size_of(context.analysis), 'test')} asserts something, itself or through a helper."
    return nothing_found(context.analysis, bool(suite(context.analysis)), sound, NO_TESTS)
