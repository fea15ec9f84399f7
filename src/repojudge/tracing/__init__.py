"""Logs, local transcripts and Langfuse traces. Nothing here may fail or stall an evaluation."""

from repojudge.tracing.logs import configure_logging, log_context
from repojudge.tracing.traces import rule_trace, trace_verdict

__all__ = ["configure_logging", "log_context", "rule_trace", "trace_verdict"]
