"""Errors that are dropped, hidden or cut off from their cause."""

import re
from collections.abc import Iterator

from repojudge.analysis.attempts import attempt_of, attempted_calls, changes_data
from repojudge.analysis.matching.code import Code, production_code
from repojudge.analysis.matching.signatures import dotted
from repojudge.analysis.matching.sites import Site, between, walk
from repojudge.analysis.places import Place, by_file, grouped
from repojudge.analysis.symbols.table import symbols
from repojudge.analysis.syntax.facts import Call, Catch, FileFacts, Value
from repojudge.rules.builtin.reliability.handlers import Handler, concealment, handler_calls
from repojudge.rules.outcomes import conclude
from repojudge.rules.probe import Observation, ProbeContext, probe

_ENDS_IN_ERROR = re.compile(r"[eE]rror\w*\)? \{$")
_NO_HANDLERS = "No production code catches errors."


def _handlers(code: Code) -> list[tuple[Site, Catch]]:
    return [
        (Site(file, "catch", catch.line, catch.end_line, catch.function), catch)
        for file in code.files
        for catch in file.catches
    ]


def may_be_external(site: Site, catch: Catch) -> bool:
    """Whether the handler may catch the failure of another system, and not just a failed lookup or conversion."""
    local = (site.listed("local_errors", name) and not site.listed("external_errors", name) for name in catch.types)
    return _catches_all(site, catch) or not all(local)


def _catches_all(site: Site, catch: Catch) -> bool:
    return not catch.types or any(site.listed("catch_all", name) for name in catch.types)


@probe
def swallowed(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    handlers = _handlers(code)
    places = [
        site.place("Every error is dropped here, and nothing says why.")
        for site, catch in handlers
        if catch.empty and not catch.commented and _catches_all(site, catch) and not _explains_itself(code, site, catch)
    ]
    places += [
        site.place("Every rejection is dropped here, and nothing says why.")
        for site in code.find("empty_rejections")
        if site.function and not between(site.file.comments, site.line - 1, site.function.end_line)
        if not _rejects_by_design(site)
    ]
    return conclude(
        code,
        by_file(places),
        [site for site, _ in handlers] or code.find("rejections"),
        fault="A catch-all is empty and has no comment.",
        sound="Each catch-all in production code does something, or says why it does not.",
        absent=_NO_HANDLERS,
    )


def _explains_itself(code: Code, site: Site, catch: Catch) -> bool:
    """Says whether the code shows why the error is dropped: an optional feature, a last clean-up, or a fallback."""
    calls = attempted_calls(site, catch)
    others = [call for call in calls if not site.listed("optional_features", call.callee)]
    if len(others) < len(calls) and all(site.listed("local_calls", call.callee) for call in others):
        return True
    if calls and all(_cleans_up(site, call) for call in calls):
        return not {"catch", "finally"}.isdisjoint(calls[0].within)  # it must not hide the error on its way up
    is_parsed = any(call.use == "returned" and site.listed("parsers", call.callee) for call in calls)
    after = [jump for jump in site.later(site.file.statements) if jump.function == catch.function]
    falls_back = any(jump.kind == "return" and jump.value and jump.line > catch.end_line for jump in after)
    return is_parsed and falls_back and attempt_of(code.analysis, site.file, calls).is_local


def _cleans_up(site: Site, call: Call) -> bool:
    return site.listed("clean_ups", call.callee) or any(value.text.upper() == "ROLLBACK" for value in call.arguments)


def _promise_of(site: Site) -> str:
    """Returns the call on whose promise a handler of rejections is put."""
    return dotted(site.function.passed_to if site.function else "").removesuffix(".catch")


def _arguments_of(site: Site, chain: str) -> list[Value]:
    """Returns the arguments of the call that a handler of rejections directly follows."""
    calls = (call for call in site.earlier(site.file.calls) if call.callee == chain)
    return [value for call in calls if call.end_line >= site.line - 1 for value in call.arguments]


def _rejects_by_design(site: Site) -> bool:
    """Says whether the promise only cleans up, or rejects when a user cancels, as a dialog's or a player's does."""
    chain = _promise_of(site)
    if chain.endswith("fetch") and any("keepalive" in value.keys for value in _arguments_of(site, chain)):
        return True  # a beacon, which is sent as the page closes
    return site.listed("clean_ups", chain) or site.listed("cancellable", chain.removesuffix(".then"))


@probe
def return_from_finally(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    places = [
        Place(file.path, statement.line, statement.end_line, "An error on its way up is discarded here.")
        for file in code.files
        for statement in file.statements
        if statement.kind == "return" and "finally" in statement.within
    ]
    return conclude(
        code,
        places,
        any("finally" in call.within for file in code.files for call in file.calls),
        fault="A finally block returns.",
        sound="No finally block in production code returns.",
        absent="No production code has a finally block.",
    )


@probe
def broad_catches(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    handlers = _handlers(code)
    broad = (Handler(code.analysis, site, catch) for site, catch in handlers if _catches_all(site, catch))
    places = [place for handler in broad if (place := concealment(handler))]
    places += [site.place("Every error in this block is dropped.", 2) for site in code.find("suppressions")]
    places += [
        site.place("The promise goes on as if it had succeeded.", 1)
        for site in code.find("short_rejections")
        if _absorbs(code, site)
    ]
    unchecked = dict([*_unchecked(code), *_blanked(code)])
    return conclude(
        code,
        [*grouped(places, lambda place: (place.path, place.note)), *grouped(unchecked, unchecked.get)],
        [site for site, _ in handlers],
        fault="Some code carries on after any error.",
        sound="No catch-all in production code seems to pass a failure off as success or as emptiness.",
        absent=_NO_HANDLERS,
    )


def _absorbs(code: Code, site: Site) -> bool:
    """A promise's `.catch` that only logs, or gives a stand-in value."""
    calls = [call for call in site.later(site.file.calls) if call.function == site.function_index]
    raises = any(jump.kind == "raise" for jump in site.later(site.file.statements))
    is_expected = _rejects_by_design(site) or site.listed("may_be_absent", _promise_of(site))
    if raises or is_expected or not all(site.listed("logs", call.callee) for call in calls):
        return False
    chains = [call for call in site.earlier(site.file.calls) if call.name == "catch" and call.end_line >= site.line]
    if not calls or not chains:
        return True
    steps = [call for call in between(site.file.calls, chains[-1].line, site.line) if call.callee in chains[-1].callee]
    attempt = attempt_of(code.analysis, site.file, steps)
    return attempt.changes_data or attempt.guards


def _unchecked(code: Code) -> Iterator[tuple[Place, str]]:
    """Yields each Go call that stands alone though it returns an error, with the name of the function."""
    for site in code.find("unchecked_results"):
        if site.call and "defer" not in site.within:
            yield site.place(f"The error of `{site.call.name}` is not checked.", 1), site.call.name
    for file in (file for file in code.files if file.language == "go"):
        for call in file.calls:
            is_bare = call.use == "statement" and "defer" not in call.within and changes_data(call)
            if is_bare and _returns_error(code, file, call):
                yield (
                    Place(file.path, call.line, call.end_line, f"The error of `{call.name}` is not checked.", rank=2),
                    call.name,
                )


def _blanked(code: Code) -> Iterator[tuple[Place, str]]:
    """Yields each Go call whose error is assigned to the blank name, with the name of the function."""
    for site in code.find("discards"):
        calls = between(site.file.calls, site.line, site.line)
        call = next((call for call in calls if call.target.rpartition(",")[2] == "_"), None)
        if not call or call.new or not site.function or "defer" in call.within:
            continue
        if site.listed("may_be_ignored", call.callee) or _returns_error(code, site.file, call) is False:
            continue
        is_explained = between(site.file.comments, site.line - 1, site.line) and not changes_data(call)
        if not is_explained and not attempt_of(code.analysis, site.file, [call]).is_local:
            yield site.place(f"The last result of `{call.name}`, by convention its error, is dropped.", 1), call.name


def _returns_error(code: Code, file: FileFacts, call: Call) -> bool | None:
    """Says whether the last result of a Go function of the project is an error. None if that is not known."""
    targets = symbols(code.analysis).targets(file, call)
    headers = [code.analysis.snapshot.lines(each.file.path)[each.function.name_line - 1].rstrip() for each in targets]
    if not headers or not all(header.endswith("{") for header in headers):
        return None
    return any(_ENDS_IN_ERROR.search(header[-100:]) for header in headers)


@probe
def lost_causes(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    handlers = _handlers(code)
    places = [
        site.place("The new error does not carry the one that was caught.", _catches_all(site, catch))
        for site, catch in handlers
        if catch.raises and _replaces(site, catch) and not _is_about_input(code, site, catch)
    ]
    return conclude(
        code,
        by_file(places),
        [site for site, _ in handlers],
        fault="Some errors are replaced without their cause.",
        sound="Each handler that replaces another system's error keeps or records it.",
        absent=_NO_HANDLERS,
    )


def _is_about_input(code: Code, site: Site, catch: Catch) -> bool:
    """A failed parse or check says nothing that the new error cannot, and an error of our own was worded by us."""
    attempt = attempt_of(code.analysis, site.file, attempted_calls(site, catch))
    is_external = any(site.listed("external_errors", name) for name in catch.types)
    is_for_a_form = any(call.name == "ValidationError" for call in handler_calls(site, catch))
    is_reworded = catch.uses_error and (is_for_a_form or not is_external) and not _catches_all(site, catch)
    return is_reworded or (not is_external and (attempt.is_local or attempt.guards))


def _replaces(site: Site, catch: Catch) -> bool:
    """Whether the handler makes a new error, and neither passes on nor logs the whole of the one that it caught."""
    if not may_be_external(site, catch):
        return False
    calls = handler_calls(site, catch)
    jumps = [jump for jump in between(site.file.statements, catch.line, catch.end_line) if "catch" in jump.within]
    values = [*(value for call in calls for value in call.arguments), *(jump.value for jump in jumps if jump.value)]
    passed = catch.variable and any(
        catch.variable in (part.variable, *part.names) for value in values for part in walk(value)
    )
    if passed or any(jump.chained or not jump.value for jump in jumps):
        return False
    logged = any(call.name in ("exception", "printStackTrace") for call in calls) or (
        catch.uses_error and any(site.listed("logs", call.callee) for call in calls)
    )
    return not logged and any(site.listed("new_errors", call.callee) for call in calls)
