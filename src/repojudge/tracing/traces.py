"""Sends what a rule did to wherever the operator asked for it."""

import json
import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from repojudge.results import EvaluationResult
from repojudge.results.trace import Trace, TraceEvent
from repojudge.settings import Settings
from repojudge.tracing.logs import log_context

log = logging.getLogger(__name__)


@contextmanager
def rule_trace(settings: Settings, evaluation_id: str, rule_id: str) -> Iterator[Trace]:
    """The trace of one rule. It also tags the lines logged inside the block."""
    sinks: list[Trace] = [_log_event]
    if settings.transcript_dir:
        sinks.append(partial(_transcribe, settings.transcript_dir / evaluation_id / f"{rule_id}.jsonl"))

    def trace(event: TraceEvent) -> None:
        for sink in sinks:
            with _harmless():
                sink(event)

    with log_context(evaluation_id=evaluation_id, rule_id=rule_id), ExitStack() as stack:
        if _langfuse_is_configured():
            with _harmless():
                from repojudge.tracing.langfuse import rule_span

                sinks.append(stack.enter_context(rule_span(evaluation_id, rule_id, settings.trace_prompts)))
        yield trace


def trace_verdict(settings: Settings, result: EvaluationResult) -> None:
    """Ends the evaluation's trace, and waits a few seconds at most for it to be sent."""
    with log_context(evaluation_id=result.evaluation_id), _harmless():
        log.info("Verdict %s, score %s, coverage %s", result.verdict, result.score, result.coverage)
        if _langfuse_is_configured():
            from repojudge.tracing.langfuse import send_verdict

            send_verdict(result)


def _langfuse_is_configured() -> bool:
    return bool(os.environ.get("LANGFUSE_PUBLIC_KEY") and os.environ.get("LANGFUSE_SECRET_KEY"))


@contextmanager
def _harmless() -> Iterator[None]:
    try:
        yield
    except Exception:  # a verdict is worth more than its trace
        log.warning("Part of the trace was lost", exc_info=True)


def _log_event(event: TraceEvent) -> None:
    log.debug("%s %s took %.2f s", event.kind, event.name, event.duration_s)


def _transcribe(path: Path, event: TraceEvent) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write(json.dumps({"time": datetime.now(UTC).isoformat(), **asdict(event)}) + "\n")
