"""One Langfuse trace for each evaluation: a root, a span for each rule, and the rule's events below that.

The IDs of the trace and its root follow from the evaluation ID, so rules in other processes nest correctly
with nothing passed between them.
"""

import atexit
import hashlib
import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache, partial
from typing import Any

import langfuse
from opentelemetry import baggage
from opentelemetry.context import Context
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.id_generator import RandomIdGenerator
from opentelemetry.sdk.trace.sampling import ALWAYS_ON
from opentelemetry.trace import NonRecordingSpan, Span, SpanContext, TraceFlags, Tracer, set_span_in_context

from repojudge import __version__
from repojudge.results import EvaluationResult
from repojudge.results.trace import Trace, TraceEvent

FLUSH_SECONDS = 3

log = logging.getLogger(__name__)
_connecting = threading.Lock()
_root: ContextVar[SpanContext] = ContextVar("repojudge_root_span")


@contextmanager
def rule_span(evaluation_id: str, rule_id: str, with_text: bool) -> Iterator[Trace]:
    client, tracer = _connection()
    root = _root_of(evaluation_id)
    # The baggage tells the SDK that the trace has its root elsewhere; without it, every rule is marked as one.
    claimed = baggage.set_baggage("langfuse_trace_id", f"{root.trace_id:032x}", Context())
    span = tracer.start_span(rule_id, set_span_in_context(NonRecordingSpan(root), claimed))
    rule = langfuse.LangfuseAgent(otel_span=span, langfuse_client=client, metadata={"evaluation_id": evaluation_id})
    try:
        yield partial(_send_event, set_span_in_context(span, claimed), with_text)
    except BaseException as error:
        rule.update(level="ERROR", status_message=type(error).__name__)
        raise
    finally:
        rule.end()


def send_verdict(result: EvaluationResult) -> None:
    client, tracer = _connection()
    span = copy_context().run(_start_root, tracer, result)
    span.set_attribute(langfuse.LangfuseOtelSpanAttributes.TRACE_NAME, f"evaluate {result.repository}")
    root = langfuse.LangfuseSpan(
        otel_span=span,
        langfuse_client=client,
        input=result.model_dump(include={"repository", "commit", "pack", "model"}),
        output=result.model_dump(include={"verdict", "score", "coverage"}) | {r.id: r.status for r in result.rules},
        metadata={"evaluation_id": result.evaluation_id},
        level="ERROR" if result.verdict == "incomplete" else None,
    )
    root.end()
    for name, value in {"verdict": result.verdict, "score": result.score, "coverage": result.coverage}.items():
        if value is not None:
            client.create_score(
                trace_id=root.trace_id,
                score_id=f"{result.evaluation_id}-{name}",  # a resumed evaluation replaces its scores
                name=name,
                value=value,
                data_type="CATEGORICAL" if name == "verdict" else "NUMERIC",
            )
    flush = threading.Thread(target=client.flush, daemon=True)
    flush.start()
    flush.join(FLUSH_SECONDS)
    if flush.is_alive():
        log.warning("Langfuse did not take the trace within %s s. Check LANGFUSE_BASE_URL.", FLUSH_SECONDS)


def _send_event(rule: Context, with_text: bool, event: TraceEvent) -> None:
    client, tracer = _connection()
    span = tracer.start_span(event.name, rule, start_time=time.time_ns() - int(event.duration_s * 1e9))
    shared: dict[str, Any] = {"otel_span": span, "langfuse_client": client}
    shared["metadata"] = {"kind": event.kind, **event.detail}
    if with_text:
        shared |= {"input": event.input, "output": event.output}
    if event.kind == "generation":
        langfuse.LangfuseGeneration(**shared, **_generation(event)).end()
    elif event.kind == "tool":
        langfuse.LangfuseTool(**shared).end()
    else:
        langfuse.LangfuseEvent(**shared, level="WARNING" if event.kind == "loop_warning" else None).end()


def _generation(event: TraceEvent) -> dict[str, object]:
    """Langfuse adds up the kinds of usage, so cached tokens are taken out of the input."""
    fresh, cached, output, cost = map(event.detail.get, ("input_tokens", "cached_tokens", "output_tokens", "cost"))
    if isinstance(fresh, int) and isinstance(cached, int):
        fresh -= cached
    usage = {"input": fresh, "input_cached_tokens": cached, "output": output}
    return {
        "model": event.detail.get("model"),
        "usage_details": {name: tokens for name, tokens in usage.items() if tokens is not None} or None,
        "cost_details": None if cost is None else {"total": cost},
    }


def _root_of(evaluation_id: str) -> SpanContext:
    digest = hashlib.sha256(evaluation_id.encode()).digest()  # the trace ID equals the SDK's create_trace_id(seed=...)
    return SpanContext(int.from_bytes(digest[:16]), int.from_bytes(digest[16:24]), True, TraceFlags(TraceFlags.SAMPLED))


def _start_root(tracer: Tracer, result: EvaluationResult) -> Span:
    _root.set(_root_of(result.evaluation_id))
    started = int(result.created_at.timestamp() * 1e9) if result.created_at else None
    return tracer.start_span("evaluation", Context(), start_time=started)


class _Ids(RandomIdGenerator):
    """Random IDs, except for the root."""

    def generate_span_id(self) -> int:
        return root.span_id if (root := _root.get(None)) else super().generate_span_id()

    def generate_trace_id(self) -> int:
        return root.trace_id if (root := _root.get(None)) else super().generate_trace_id()


def _connection() -> tuple[Any, Tracer]:
    with _connecting:
        return _connect(os.environ["LANGFUSE_PUBLIC_KEY"])


@cache
def _connect(public_key: str) -> tuple[Any, Tracer]:
    """With a provider of its own: the global one would send Prefect's spans too, and its exit hook can block."""
    provider = TracerProvider(sampler=ALWAYS_ON, id_generator=_Ids(), shutdown_on_exit=False)
    client = langfuse.Langfuse(
        public_key=public_key, release=__version__, tracer_provider=provider, should_export_span=lambda span: True
    )
    atexit.unregister(client._resources.shutdown)  # it would wait for a dead server with no time limit
    return client, provider.get_tracer("repojudge", __version__)
