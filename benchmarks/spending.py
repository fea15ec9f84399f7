"""Runs against the scripted provider. They measure our overhead, and nothing about any real model."""

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

import yaml

from benchmarks.measure import Row, evaluate_cold
from tests.support.evaluations import independent_rules
from tests.support.provider import Provider, Reply, Request, answer, call

CALL_SECONDS = 5
CALLS_A_RULE = 4


def latency(corpus: Path, rounds: int) -> Iterator[Row]:
    seconds = statistics.median(_seconds_of_forty_rules(corpus / "starlette") for _ in range(rounds))
    ratio = seconds / (CALL_SECONDS * CALLS_A_RULE)
    measured = f"{ratio:.3f} times the ideal ({seconds:.1f} s)"
    yield Row("Forty rules, each 4 model calls of 5 s", measured, "at most 1.08", ratio <= 1.08)


def _seconds_of_forty_rules(tree: Path) -> float:
    """From the first request to the last answer."""

    def script(request: Request) -> Reply:
        reads = [
            call("get_file", path="README.md"),
            call("search_code", query=f"middleware {request.rule}"),
            call("get_file", path="starlette/routing.py"),
        ]
        reply = reads[request.turn] if request.exploring and request.turn < len(reads) else answer(request)
        return reply.after(CALL_SECONDS)

    with tempfile.TemporaryDirectory() as pack, Provider(script) as provider:
        for rule in independent_rules(40):
            Path(pack, f"{rule['id']}.yaml").write_text(yaml.safe_dump(rule))
        evaluate_cold(tree, "--rules", pack, *provider.flags)
    assert len(provider.requests) == 40 * CALLS_A_RULE
    return max(request.answered for request in provider.requests) - provider.requests[0].arrived
