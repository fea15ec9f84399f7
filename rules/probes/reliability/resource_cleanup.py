"""Files, connections and locks that no scope releases."""

from collections.abc import Sequence

from repojudge.rules.probe import Observation, Place, ProbeContext, probe
from repojudge.rules.probes.matching.code import Fact, Site, between, production_code
from repojudge.rules.probes.matching.outcomes import conclude
from repojudge.source.syntax.facts import Call, Value

_LINES_FOLLOWED = 300


@probe
def unscoped(context: ProbeContext) -> Observation:
    code = production_code(context)
    opened = [place for site in code.find("resources") if site.call and (place := _leak(site, site.call))]
    held = [place for site in code.find("locks") if site.call and (place := _held(site, site.call))]
    return conclude(
        context,
        [*opened, *held],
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
        outer = [
            other for other in between(site.file.calls, site.line - 3, site.line) if other.new and other is not call
        ]
        wrapper = next((other for other in outer if other.end_line >= call.end_line and other.use != "argument"), None)
        if wrapper:
            return _leak(site, wrapper)
        scoped = any(block.kind == "with" for block in between(site.file.blocks, site.line - 2, site.line))
        entered = any(
            site.listed("owners", other.callee) for other in between(site.file.calls, site.line - 1, site.line)
        )
        return None if scoped or entered else site.place("It is opened and never named, so nothing can close it.", 2)
    releases = _releases(site, name)
    if any(map(_always_runs, releases)) or _is_handed_over(site, name):
        return None
    if releases:
        return site.place(f"`{name}` is closed only if nothing fails first.", 1)
    return site.place(f"`{name}` is not closed here.", 2) if site.function else None


def _held(site: Site, call: Call) -> Place | None:
    if call.use == "resource" or not site.function or site.listed("locks", f"its.{site.function.name}"):
        return None
    name = call.callee.rpartition(".")[0]
    releases = _releases(site, name) + (_releases(site, call.target) if call.target else [])
    if any(map(_always_runs, releases)):
        return None
    if (
        len(releases) == 1
        and not between(site.file.calls, call.end_line + 1, releases[0].line - 1)
        and not between(site.file.statements, call.line, releases[0].line)
    ):
        return None  # nothing between the two can fail or return
    return site.place(f"`{name}` stays locked if the code after it fails or returns early.", 2 - bool(releases))


def _later(site: Site, facts: Sequence[Fact]) -> Sequence[Fact]:
    last = site.line + _LINES_FOLLOWED
    return between(facts, site.line, min(last, site.function.end_line) if site.function else last)


def _releases(site: Site, name: str) -> list[Call]:
    def concerns(call: Call) -> bool:
        subjects = (call.receiver, *call.arguments[:1])
        return f"{call.callee}.".startswith(f"{name}.") or any(value and value.variable == name for value in subjects)

    return [
        call
        for call in _later(site, site.file.calls)
        if concerns(call) and (site.listed("releases", call.callee) or call.callee == name or _always_runs(call))
    ]


def _always_runs(call: Call) -> bool:
    return "finally" in call.within or "defer" in call.within


def _is_handed_over(site: Site, name: str) -> bool:
    """To a `with` block, to the caller, or to a field."""
    holders = [block.condition for block in _later(site, site.file.blocks) if block.kind == "with"]
    holders += [item.value for item in _later(site, site.file.assignments) if "." in item.target]
    holders += [item.value for item in _later(site, site.file.statements) if item.kind == "return"]
    return any(value and _holds(value, name) for value in holders)


def _holds(value: Value, name: str) -> bool:
    wraps = value.kind in ("list", "map") or (
        value.kind == "call" and (value.text.rpartition(".")[2][:1].isupper() or value.text.endswith("closing"))
    )
    return value.variable == name or (wraps and any(_holds(part, name) for part in value.parts))


@probe
def racy_temporary_files(context: ProbeContext) -> Observation:
    code = production_code(context)
    return conclude(
        context,
        [site.place("Another process can create this name first.") for site in code.find("racy_temporary_files")],
        code.find("temporary_files"),
        fault="A temporary file is named before it is created.",
        sound="Temporary files are named and created in one step.",
        absent="No production code uses Python's temporary files.",
    )
