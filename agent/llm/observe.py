"""Keeps one agent's replies, for their tokens, and tells the trace of each call."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from repojudge.agent.llm.port import Message, ModelError, ModelPort, ModelReply, ModelRequest, Usage
from repojudge.results.trace import Trace, TraceEvent
from repojudge.settings import Price

PriceOf = Callable[[str], Price | None]


def cost_of(usage: Usage, price: Price | None) -> float | None:
    if price is None or usage.input_tokens is None or usage.output_tokens is None:
        return None
    cached = usage.cached_tokens or 0
    cached_price = price.input if price.cached_input is None else price.cached_input
    fresh = usage.input_tokens - cached
    return (fresh * price.input + cached * cached_price + usage.output_tokens * price.output) / 1e6


@dataclass(frozen=True)
class Observed:
    port: ModelPort
    trace: Trace
    price: PriceOf
    replies: list[ModelReply] = field(default_factory=list)

    def __call__(self, request: ModelRequest, /) -> ModelReply:
        started = time.monotonic()
        try:
            reply = self.port(request)
        except ModelError as error:
            self._note(request, error.reply, error.kind, started)
            raise
        self._note(request, reply, "ok", started)
        return reply

    def _note(self, request: ModelRequest, reply: ModelReply | None, outcome: str, started: float) -> None:
        if reply:
            self.replies.append(reply)
            if reply.reused:
                return self.trace(TraceEvent("note", "reused_answer", {"purpose": request.purpose}))
        usage, model = (reply.usage, reply.model) if reply else (Usage(), request.model)
        detail = {
            "model": model,
            "input_tokens": usage.input_tokens,
            "cached_tokens": usage.cached_tokens,
            "output_tokens": usage.output_tokens,
            "cost": cost_of(usage, self.price(model)),
            "outcome": outcome,
        }
        shown, said = "\n\n".join(map(_text, request.messages)), _text(reply.message) if reply else None
        return self.trace(TraceEvent("generation", request.purpose, detail, time.monotonic() - started, shown, said))


def _text(message: Message) -> str:
    return "\n".join([f"[{message.role}]", message.content, *(f"{c.name} {c.arguments}" for c in message.tool_calls)])
