"""Says what the code was trying to do when an error reached a handler, and whether that involves another system."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from repojudge.analysis.core import Analysis
from repojudge.analysis.languages.profile import profile_of
from repojudge.analysis.matching.signatures import listed
from repojudge.analysis.matching.sites import Site, between
from repojudge.analysis.symbols.model import Definition
from repojudge.analysis.symbols.table import symbols
from repojudge.analysis.syntax.facts import Call, Catch, FileFacts

_CALLS_READ = 60
_LINES_TO_THE_TEST = 200
"""From where a Go call starts, so a function literal among its arguments counts."""
_CHANGES = re.compile(
    r"(?:save|put|insert|update|upsert|delete|remove|store|commit|persist|create|write|charge|pay|refund|transfer"
    r"|record|revoke|exec(?:ute)?)(?![a-z])"
)
_GUARDS = re.compile(
    r"(?:^|\.)_*(?:verify|authori[sz]e|authenticate|jwt\.decode|parse(?:ClaimsJws|SignedClaims|WithClaims|\w*Token)"
    r"|(?:check|validate|require|ensure|assert|has)_?"
    r"(?:permission|access|auth|signature|token|role|password|csrf|owner))\w*$",
    re.IGNORECASE,
)
_HARMLESS_TARGET = re.compile(r"cache|metric|stats|telemetry|analytics|temp|tmp", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Attempt:
    is_local: bool
    """It only parses, converts or computes, so a failure says something about its input and nothing else."""
    changes_data: bool
    guards: bool
    """It checks who the caller is, or what the caller may do."""


def attempted_calls(site: Site, catch: Catch) -> list[Call]:
    """Returns the calls of a handler's `try` block, or the Go call whose error the handler tests."""
    if not profile_of(site.file.language).errors_are_values:
        calls = between(site.file.calls, catch.try_line, catch.line)
        return [call for call in calls if "try" in call.within and call.function == catch.function]
    calls = between(site.file.calls, catch.line - _LINES_TO_THE_TEST, catch.line)
    return [call for call in calls if catch.variable in call.target.split(",") and call.function == catch.function][-1:]


def attempt_of(analysis: Analysis, file: FileFacts, calls: Iterable[Call]) -> Attempt:
    calls = [call for call in calls if not listed(file.language, "logs", call.callee)]
    outside = [call for call in calls if not _is_local(analysis, file, call)]
    lasting = (call for call in outside if not listed(file.language, "clean_ups", call.callee))
    return Attempt(
        is_local=not outside and bool(calls or not profile_of(file.language).errors_are_values),
        changes_data=any(map(changes_data, lasting)),
        guards=any(_GUARDS.search(call.callee) for call in calls),
    )


def changes_data(call: Call) -> bool:
    """Says whether the call's name is that of a change which must not be lost."""
    verb = call.name.lstrip("_")
    return bool(_CHANGES.match(verb[:1].lower() + verb[1:])) and not _HARMLESS_TARGET.search(call.callee)


def _is_local(analysis: Analysis, file: FileFacts, call: Call) -> bool:
    """Says whether the call stays in the process, with every function of the project that it leads to."""
    pending, seen = [(file, call)], set[Definition]()
    for home, step in pending:
        own = symbols(analysis).targets(home, step)
        if not own and not _is_known_as_local(home, step):
            return False
        for each in (each for each in own if each not in seen):
            seen.add(each)
            pending += [(each.file, inner) for inner in _calls_in(each) if _may_fail(each.file, inner)]
            if not each.function.statements or len(pending) > _CALLS_READ:
                return False
    return True


def _may_fail(file: FileFacts, call: Call) -> bool:
    """Where errors are values, only a call whose result is handed on or kept as an error can be the cause of one."""
    if not profile_of(file.language).errors_are_values or call.use == "returned":
        return True
    return "err" in call.target.lower() or call.use not in ("assigned", "statement")


def _is_known_as_local(file: FileFacts, call: Call) -> bool:
    names = (call.callee, f"{call.receiver_type}.{call.name}")
    is_on_literal = call.receiver is not None and call.receiver.kind in ("list", "map", "string", "built")
    tables = ("local_calls", "optional_features", "may_be_absent", "logs")
    return is_on_literal or any(listed(file.language, table, name) for table in tables for name in names)


def _calls_in(definition: Definition) -> Iterable[Call]:
    return between(definition.file.calls, definition.function.name_line, definition.function.end_line)
