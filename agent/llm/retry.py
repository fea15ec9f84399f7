"""The only layer that repeats a call, and the one that turns to the fallback model."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace

from repojudge.agent.llm.breaker import Breaker, wait
from repojudge.agent.llm.failures import POLICIES
from repojudge.agent.llm.port import ModelError, ModelPort, ModelReply, ModelRequest
from repojudge.limits import MODEL_ATTEMPTS

FIRST_BACKOFF_S = 0.5
LONGEST_RETRY_AFTER_S = 120


@dataclass(frozen=True, eq=False)
class Retrying:
    """One for each rule execution: the breaker tells rules apart by it."""

    port: ModelPort
    breaker_of: Callable[[str], Breaker]
    interrupt: Callable[[], None]

    def __call__(self, request: ModelRequest, /) -> ModelReply:
        breaker, call, gave_up = self.breaker_of(request.model), object(), None
        try:
            return self._attempts(request, breaker, call)
        except ModelError as error:
            gave_up = error if POLICIES[error.kind].action != "rephrase" else None
            raise
        finally:
            breaker.leave(self, call, gave_up)

    def _attempts(self, request: ModelRequest, breaker: Breaker, call: object) -> ModelReply:
        attempt = 1
        while True:
            breaker.enter(self, call, self.interrupt)
            try:
                reply = self.port(request)
            except ModelError as error:
                delay_s = _delay(error, attempt)
                if POLICIES[error.kind].action != "rephrase":
                    slows_all = error.kind == "rate_limit" or error.retry_after_s is not None
                    breaker.failed(pause_s=_asked_pause(error) if slows_all else 0)
                if delay_s is None:
                    raise
            else:
                breaker.succeeded()
                return reply
            finally:
                breaker.release()
            wait(delay_s, self.interrupt)
            attempt += 1


def _asked_pause(error: ModelError) -> float:
    """A wait that is too long to sit out must not hold up a later `resume` either."""
    pause_s = FIRST_BACKOFF_S if error.retry_after_s is None else error.retry_after_s
    return pause_s if pause_s <= LONGEST_RETRY_AFTER_S else 0


def _delay(error: ModelError, attempt: int) -> float | None:
    """How long until the next attempt; None if there is to be none."""
    asked_s = error.retry_after_s or 0
    if POLICIES[error.kind].action != "retry" or attempt == MODEL_ATTEMPTS or asked_s > LONGEST_RETRY_AFTER_S:
        return None
    return asked_s + FIRST_BACKOFF_S * 2.0 ** (attempt - 1) * random.uniform(0.5, 1.5)


@dataclass(frozen=True)
class FallingBack:
    port: ModelPort
    fallback_model: str

    def __call__(self, request: ModelRequest, /) -> ModelReply:
        try:
            return self.port(request)
        except ModelError as error:
            ours_to_fix = POLICIES[error.kind].action == "rephrase" and error.kind != "refused"
            if ours_to_fix or request.model == self.fallback_model:
                raise
        return self.port(replace(request, model=self.fallback_model))
