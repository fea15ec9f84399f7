"""Files, connections and locks that no scope releases."""

from repojudge.analysis.attempts import attempted_calls
from repojudge.analysis.branches import arms_at
from repojudge.analysis.languages.profile import profile_of
from repojudge.analysis.matching.code import production_code
from repojudge.analysis.matching.sites import Site, between, walk
from repojudge.analysis.places import Place, grouped
from repojudge.analysis.syntax.facts import Call, Value
from repojudge.analysis.syntax.values import UNKNOWN
from repojudge.rules.outcomes import conclude
from repojudge.rules.probe import Observation, ProbeContext, probe

_LINES_OF_WRAPPERS = 3


@probe
def unscoped(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    opened = [place for site in code.find("resources") if site.call and (place := _leak(site, site.call))]
    held = [place for site in code.find("locks") if site.call and (place := _held(site, site.call))]
    return conclude(
        code,
        grouped([*opened, *held], lambda place: (place.path, place.note)),
        code.find("resources", "locks"),
        fault="Some resources are acquired outside any scope that releases them.",
        sound="Each file, connection and lock is released by a scope, or handed to the caller.",
        absent="No production code opens a file or a connection, or takes a lock.",
    )


def _leak(site: Site, call: Call) -> Place | None:
    name = call.target.partition(",")[0]
    if call.use in ("resource", "returned") or "." in name:
        return None  # a field lives as long as its object
    if not name:
        return _unnamed(site, call)
    releases = _releases(site, name)
    if "loop" in site.within and releases and all("defer" in release.within for release in releases):
        return site.place(f"`{name}` stays open until the function returns, however many rounds the loop makes.", 1)
    if releases and "defer" in releases[0].within and _may_return_before(site, releases[0], name):
        return site.place(f"`{name}` stays open if the function returns before its `defer`.", 1)
    if any(map(_always_runs, releases)) or _is_handed_over(site, name) or _is_closed_on_each_path(site, releases):
        return None
    if releases and site.file.language == "php":
        return None  # PHP closes a handle when its variable goes out of scope, after an error too
    if releases:
        return site.place(f"`{name}` is closed only if nothing fails first.", 1)
    return site.place(f"`{name}` is not closed here.", 2) if site.function else None


def _is_closed_on_each_path(site: Site, releases: list[Call]) -> bool:
    """In Go only a `return` can skip the release, and the one for the opening's own error has nothing to release."""
    if not profile_of(site.file.language).errors_are_values or not releases:
        return False
    tests = between(site.file.catches, site.line, site.end_line + 2)
    own_error = [catch for catch in tests if site.call in attempted_calls(site, catch)]
    start = own_error[0].end_line if own_error else site.end_line
    arms = [(release.line, arms_at(site, release.line)) for release in releases]
    for jump in between(site.file.statements, start + 1, releases[-1].line):
        around = arms_at(site, jump.line)
        is_covered = any(line <= jump.end_line and own == around[: len(own)] for line, own in arms)
        if jump.function == site.function_index and not is_covered:
            return False
    return len(arms[-1][1]) <= len(arms_at(site, site.line))


def _may_return_before(site: Site, deferred: Call, name: str) -> bool:
    """Says whether a branch that looks at what was opened returns before the release is arranged."""
    for block in between(site.file.blocks, site.end_line + 1, deferred.line):
        values = walk(block.condition) if block.condition and block.end_line < deferred.line else ()
        reads_it = any(value.receiver and value.receiver.variable == name for value in values)
        jumps = between(site.file.statements, block.line, block.end_line)
        if reads_it and any(jump.kind == "return" and not _holds(jump.value or UNKNOWN, name) for jump in jumps):
            return True
    return False


def _unnamed(site: Site, call: Call) -> Place | None:
    """What is opened inside another call belongs to that call, if it is a wrapper or takes care of closing."""
    around = [
        other
        for other in between(site.file.calls, site.line - _LINES_OF_WRAPPERS, site.line)
        if other is not call and other.end_line >= call.end_line
    ]
    if any(other.use == "resource" or site.listed("owners", other.callee) or other.name == "close" for other in around):
        return None
    wrapper = next(
        (other for other in around if other.name[:1].isupper() and other.use in ("assigned", "returned")), None
    )
    return _leak(site, wrapper) if wrapper else site.place("It is opened and never named, so nothing can close it.", 2)


def _held(site: Site, call: Call) -> Place | None:
    is_wrapper = site.listed("locks", f"{call.callee}.{site.label}")
    if call.use in ("resource", "returned") or not site.function or is_wrapper:
        return None
    name = call.callee.rpartition(".")[0]
    releases = _releases(site, name) + (_releases(site, call.target) if call.target else [])
    if any(map(_always_runs, releases)) or (releases and _runs_straight(site, releases[0])):
        return None
    return site.place(f"`{name}` stays locked if the code after it fails or returns early.", 2 - bool(releases))


def _runs_straight(site: Site, release: Call) -> bool:
    """Nothing between the site and the release can fail or return."""
    line = release.line
    calls = [
        call for call in between(site.file.calls, site.line, line) if call is not site.call and call is not release
    ]
    jumps = between(site.file.statements, site.line, line)
    branches = [block for block in between(site.file.blocks, site.line + 1, line) if block.end_line >= line]
    return not (jumps or branches) and all(site.listed("cannot_fail", call.callee) for call in calls)


def _releases(site: Site, name: str) -> list[Call]:
    def concerns(call: Call) -> bool:
        subjects = (call.receiver, *call.arguments[:1])
        return f"{call.callee}.".startswith(f"{name}.") or any(value and value.variable == name for value in subjects)

    return [
        call
        for call in site.later(site.file.calls)
        if concerns(call) and (site.listed("releases", call.callee) or call.callee == name or _always_runs(call))
    ]


def _always_runs(call: Call) -> bool:
    return "finally" in call.within or "defer" in call.within


def _is_handed_over(site: Site, name: str) -> bool:
    """To a `with` block, to the caller, or to a field."""
    holders = [block.condition for block in site.later(site.file.blocks) if block.kind == "with"]
    holders += [item.value for item in site.later(site.file.assignments) if "." in item.target]
    holders += [item.value for item in site.later(site.file.statements) if item.kind == "return"]
    return any(value and (_holds(value, name) or _is_body_of(value, name)) for value in holders)


def _is_body_of(value: Value, name: str) -> bool:
    """Whoever is given a Go response's body closes it."""
    results = value.parts if value.kind == "list" else (value,)
    return any(part.text.endswith(".Body") and part.receiver and part.receiver.variable == name for part in results)


def _holds(value: Value, name: str) -> bool:
    wraps = value.kind in ("list", "map") or (
        value.kind == "call" and (value.text.rpartition(".")[2][:1].isupper() or value.text.endswith("closing"))
    )
    return value.variable == name or (wraps and any(_holds(part, name) for part in value.parts))


@probe
def racy_temporary_files(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    return conclude(
        code,
        [site.place("Another process can create this name first.") for site in code.find("racy_temporary_files")],
        code.find("temporary_files"),
        fault="A temporary file is named before it is created.",
        sound="Temporary files are named and created in one step.",
        absent="No production code uses Python's temporary files.",
    )
