"""Calls and servers with no time limit, blocked event loops, and loops that retry."""

import re
from collections.abc import Iterator

from repojudge.rules.probe import Observation, Place, ProbeContext, probe
from repojudge.rules.probes.matching.code import Site, between, production_code
from repojudge.rules.probes.matching.outcomes import conclude
from repojudge.rules.probes.matching.signatures import signatures
from repojudge.source.syntax.facts import Block, FileFacts

_RETRY = re.compile(r"retr(?:y|ies)|attempt|(?<![a-z])tries|reconnect", re.IGNORECASE)


@probe
def unlimited_calls(context: ProbeContext) -> Observation:
    code = production_code(context)
    return conclude(
        context,
        [site.place(f"`{site.name}` has no timeout unless it is given one.") for site in code.find("unlimited_calls")],
        code.find("outbound"),
        fault="An outbound call can wait for ever.",
        sound="Each outbound call through a client that is known to have no default timeout sets one.",
        absent="No production code calls a known network client.",
    )


@probe
def unlimited_servers(context: ProbeContext) -> Observation:
    code = production_code(context)
    return conclude(
        context,
        [
            site.place("A client that sends slowly keeps its connection for ever.")
            for site in code.find("unlimited_servers")
        ],
        code.find("servers"),
        fault="An HTTP server has no read timeout.",
        sound="Each HTTP server sets a read timeout.",
        absent="No production code starts a Go HTTP server.",
    )


@probe
def blocking_calls(context: ProbeContext) -> Observation:
    code = production_code(context)
    places = [
        site.place(f"`{site.name}` stops every other task on the event loop.")
        for site in code.find("blocking")
        if site.function and "async" in site.function.modifiers
    ]
    files = (file for file in code.files if signatures(file.language, "blocking"))
    return conclude(
        context,
        places,
        any("async" in function.modifiers for file in files for function in file.functions),
        fault="A coroutine blocks its event loop.",
        sound="No coroutine calls time.sleep or a blocking HTTP client.",
        absent="No production code has a Python coroutine.",
    )


@probe
def retries(context: ProbeContext) -> Observation:
    code = production_code(context)
    places = [site.place("This retry policy has no limit or no delay.", 2) for site in code.find("endless_retries")]
    for file in code.files:
        if file.catches:
            places += [*_retry_loops(file), *_recursions(file)]
    return conclude(
        context,
        places,
        code.find("retry_policies"),
        fault="Some code may repeat an operation that failed.",
        sound="Retries go through a library's policy that has a limit and a delay.",
        absent="No production code retries.",
    )


def _retry_loops(file: FileFacts) -> Iterator[Place]:
    for loop in (block for block in file.blocks if block.kind == "loop"):
        catches = [
            catch for catch in between(file.catches, loop.line + 1, loop.end_line) if catch.function == loop.function
        ]
        if not catches:
            continue
        site = Site(file, "loop", loop.line, loop.end_line, loop.function)
        pauses = any(site.listed("pauses", call.callee) for call in between(file.calls, loop.line, loop.end_line))
        counters = [item.target for item in between(file.assignments, loop.line, loop.end_line)]
        named = _RETRY.search(" ".join([site.label, *counters, *(loop.condition.names if loop.condition else ())]))
        endless = (
            not loop.condition or loop.condition.kind in ("boolean", "number") or loop.condition.text in ("not", "!")
        )
        goes_on = any(
            not catch.raises and not all(site.listed("self_evident", name) for name in catch.types or [""])
            for catch in catches
        )
        if named or (goes_on and (endless or pauses or _counts(loop))):
            faults = ["no limit in its header"] * endless + ["no pause"] * (not pauses)
            yield site.place(
                f"This loop goes on after an error, with {' and '.join(faults) or 'a pause'}.",
                len(faults) + bool(named),
            )


def _counts(loop: Block) -> bool:
    """A loop over a small fixed range, such as `for _ in range(3)`."""
    condition = loop.condition
    return (
        condition is not None
        and condition.text in ("range", "<", "<=")
        and condition.parts[-1:] != ()
        and condition.parts[-1].kind == "number"
    )


def _recursions(file: FileFacts) -> Iterator[Place]:
    for catch in file.catches:
        function = file.function_at(catch.function)
        for call in between(file.calls, catch.line, catch.end_line) if function else ():
            own = function and call.callee in (function.name, f"self.{function.name}", f"this.{function.name}")
            if own and "catch" in call.within:
                yield Place(file.path, call.line, call.end_line, "The function calls itself after an error.", rank=1)
