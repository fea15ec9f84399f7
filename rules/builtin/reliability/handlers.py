"""Decides whether a handler that catches every error may pass a failure off as success or as emptiness."""

import re
from functools import cached_property

from repojudge.analysis.attempts import Attempt, attempt_of, attempted_calls
from repojudge.analysis.browser import browser_scripts
from repojudge.analysis.core import Analysis
from repojudge.analysis.languages.profile import profile_of
from repojudge.analysis.matching.sites import Site, between, walk
from repojudge.analysis.places import Place
from repojudge.analysis.symbols.model import Definition
from repojudge.analysis.symbols.table import symbols
from repojudge.analysis.syntax.facts import Call, Catch, Statement, Value

_ASKS = re.compile(r"_*(?:is|can|has|try|check|valid\w*|test|supports?|ping)(?![a-z])|(?:Is|Can|Has|Try|Check|Valid)")
_TOOL_COMMENT = re.compile(r"\W*(?:noqa|nosec|pylint|pragma|type:|eslint|nolint|@ts-|phpcs|NOSONAR|TODO|FIXME)")
_FAILURE_WORD = re.compile(
    r"err(?:or)?s?(?![a-z])|fail|invalid|denied|bad_?request|not_?found|unauthori|forbidden|unprocessable|unavailable",
    re.IGNORECASE,
)
_LINES_TO_A_RETURN = 6
_ERROR_STATUS = re.compile(r"[45]\d\d|-1")


def handler_calls(site: Site, catch: Catch) -> list[Call]:
    return [call for call in between(site.file.calls, catch.line, catch.end_line) if "catch" in call.within]


class Handler:
    def __init__(self, analysis: Analysis, site: Site, catch: Catch) -> None:
        self.analysis, self.site, self.catch = analysis, site, catch
        calls = handler_calls(site, catch)
        self.logs = [call for call in calls if site.listed("logs", call.callee) or site.listed("notes", call.callee)]
        self.actions = [call for call in calls if not self._is_part_of_a_log(call)]
        jumps = between(site.file.statements, catch.line, catch.end_line)
        self.jumps = [jump for jump in jumps if "catch" in jump.within and jump.function == catch.function]

    def _is_part_of_a_log(self, call: Call) -> bool:
        is_inside = call.use not in ("statement", "assigned", "returned")
        return any(call is log or (is_inside and log.line <= call.line <= log.end_line) for log in self.logs)

    @cached_property
    def attempt(self) -> Attempt:
        return attempt_of(self.analysis, self.site.file, attempted_calls(self.site, self.catch))

    @property
    def ending(self) -> Statement | None:
        """The handler's own `return`, or the `return` of a constant that comes straight after it."""
        if self.jumps:
            return self.jumps[-1]
        file, last = self.site.file, self.catch.end_line
        for jump in between(file.statements, last + 1, last + _LINES_TO_A_RETURN)[:1]:
            is_next = jump.function == self.catch.function and not between(file.calls, last + 1, jump.line - 1)
            is_fixed = jump.kind == "return" and jump.value and not jump.value.variable and not jump.within
            if is_next and is_fixed and _stand_in(jump) != "other" and not profile_of(file.language).errors_are_values:
                return None if "loop" in _regions(self) else jump
        return None

    @property
    def is_explained(self) -> bool:
        comments = between(self.site.file.comments, self.catch.line, self.catch.end_line)
        return any(not _TOOL_COMMENT.match(comment.text) for comment in comments)

    @property
    def reports_failure(self) -> bool:
        """Whether it raises, ends the program, tells the user, or hands the error to other code."""
        site, catch = self.site, self.catch
        if any(jump.kind == "raise" for jump in self.jumps) or (catch.raises and not self.jumps):
            return True
        if any(site.listed(table, call.callee) for call in self.actions for table in ("exits", "failure_reports")):
            return True
        if (catch.uses_error and not self.logs) or self._returns_named_error:
            return True
        if self.actions and site.file.path in browser_scripts(self.analysis):
            return True
        assigned = [i for i in between(site.file.assignments, catch.line, catch.end_line) if "catch" in i.within]
        values = [*(value for call in self.actions for value in call.arguments), *(item.value for item in assigned)]
        values += [jump.value for jump in self.jumps if jump.value]
        return any(_FAILURE_WORD.search(item.target) for item in assigned) or any(map(self._shows_failure, values))

    @property
    def _returns_named_error(self) -> bool:
        """A bare `return` in Go hands on the error if that is one of the function's named results."""
        function = self.site.function
        if not function or not any(jump.value is None for jump in self.jumps):
            return False
        signature = self.analysis.snapshot.lines(self.site.file.path)[function.name_line - 1]
        return f"{self.catch.variable} error" in signature

    def _shows_failure(self, value: Value) -> bool:
        for part in walk(value):
            roots = {part.variable, *(name.partition(".")[0] for name in part.names)} - {""}
            is_status = part.kind == "number" and _ERROR_STATUS.fullmatch(part.text)
            if self.catch.variable in roots or is_status or _FAILURE_WORD.search(" ".join([part.text, *part.keys])):
                return True
        return False


def concealment(handler: Handler) -> Place | None:
    """Returns a lead if the failure may go unnoticed where it matters. An empty handler is `swallowed`'s."""
    site, catch = handler.site, handler.catch
    if (catch.empty and not catch.commented) or handler.reports_failure:
        return None
    ending = handler.ending
    result = _stand_in(ending) if ending else "goes on"
    attempt = handler.attempt
    if attempt.guards:
        lets_through = result == "success" or (result == "goes on" and "loop" not in _regions(handler))
        return site.place("A check fails with an error, and the code carries on.", 4) if lets_through else None
    if attempt.is_local or (handler.is_explained and not attempt.changes_data):
        return None
    if result == "success":
        return site.place("After any error, the function reports success.", 3)
    if result == "empty" and (not handler.logs or _is_collection_or_number(ending)):
        return site.place("After any error, the result reads as ordinary emptiness.", 2)
    if result in ("false", "empty"):
        return _unheeded(handler)
    if profile_of(site.file.language).errors_are_values and result == "other":
        return None  # another error, or a value that the caller tells from a real one
    if not handler.logs:
        return site.place("The error is neither raised nor recorded.", 1 + attempt.changes_data)
    if result == "goes on" and attempt.changes_data and "loop" not in _regions(handler):
        return site.place("A change fails, and after logging it the code carries on as if it had been made.", 1)
    return None


def _regions(handler: Handler) -> set[str]:
    return {region for call in attempted_calls(handler.site, handler.catch) for region in call.within}


def _unheeded(handler: Handler) -> Place | None:
    """`false` and null do report a failure, but only to a caller that looks, and a question's `false` is an answer."""
    site, name = handler.site, handler.site.function.name if handler.site.function else ""
    if handler.attempt.changes_data and _is_result_dropped(handler):
        return site.place("The result reports the failure, but a caller does not look at it.", 2)
    if handler.logs or _ASKS.match(name):
        return None
    return site.place("The error is neither raised nor recorded.", 1)


def _is_result_dropped(handler: Handler) -> bool:
    site = handler.site
    callers = symbols(handler.analysis).callers(Definition(site.file, site.function_index)) if site.function else []
    return any(caller.call.use == "statement" for caller in callers)


def _stand_in(jump: Statement) -> str:
    """Says what a handler's `return` gives in place of a result."""
    value = jump.value
    if value is None:
        return "nothing"
    if value.kind == "boolean":
        return "success" if value.text == "true" else "false"
    is_empty = value.kind in ("list", "map") and all(part.constant for part in value.parts)
    makes_empty = value.kind == "call" and not value.parts and re.search(r"(?i:empty\w*|list|dict|set|of)$", value.text)
    return "empty" if value.constant or is_empty or makes_empty or value.text == "undefined" else "other"


def _is_collection_or_number(jump: Statement | None) -> bool:
    return bool(jump and jump.value and jump.value.text not in ("null", "undefined"))
