"""What happened while a rule ran. These events go to traces only, never into a result."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True, slots=True)
class TraceEvent:
    """Sent when the thing has ended. `input` and `output` hold prompt text, which only opted-in traces keep."""

    kind: Literal["generation", "tool", "loop_warning", "fallback_level", "note"]
    name: str
    detail: Mapping[str, str | int | float | bool | None] = field(default_factory=dict)
    """For a generation: model, input_tokens, cached_tokens, output_tokens, cost, outcome."""
    duration_s: float = 0.0
    input: str | None = None
    output: str | None = None


Trace = Callable[[TraceEvent], None]


def no_trace(event: TraceEvent) -> None:
    """The trace of a run that nobody watches."""
