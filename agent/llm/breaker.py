"""Decides when a call may go to a provider.

After a run of failures the breaker opens: a few calls go on as trials and the rest wait, losing no attempt. Any
answer closes it. Only when several rules have used up their attempts, and nothing is still under way, is the provider
taken for dead. So neither random failures nor one rule's bad request can stop the other rules.

A rate limit also narrows how many calls go at once, and answers widen that again. Otherwise every rule would retry in
the same instant, and use up its attempts on a provider that is merely busy.
"""

import threading
import time
from collections.abc import Callable

from repojudge.agent.llm.health import Health
from repojudge.agent.llm.port import ModelError

OPEN_AFTER_FAILURES = 8
TRIAL_RULES = 3
POLL_S = 0.2
NARROWEST = 2
WIDER_PER_ANSWER = 0.25


def wait(seconds: float, interrupt: Callable[[], None]) -> None:
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        time.sleep(min(left, POLL_S))
        interrupt()


class Breaker:
    def __init__(self, health: Health, concurrency: int) -> None:
        self._health = health
        self._concurrency = concurrency
        self._width = float(concurrency)
        self._changed = threading.Condition()
        self._under_way = 0
        self._trials: dict[object, object] = {}
        self._gave_up: dict[object, ModelError] = {}

    def enter(self, rule: object, call: object, interrupt: Callable[[], None]) -> None:
        """Waits for an attempt's turn. Raises the first rule's error if the provider is dead."""
        while not self._admit(rule, call):
            interrupt()

    def succeeded(self) -> None:
        self._health.succeeded()
        with self._changed:
            self._gave_up.clear()
            self._width = min(self._concurrency, self._width + WIDER_PER_ANSWER)

    def failed(self, pause_s: float) -> None:
        self._health.failed(pause_s)
        if pause_s:
            with self._changed:
                self._width = min(self._width, max(NARROWEST, self._under_way - 1, self._width / 2))

    def release(self) -> None:
        """An attempt has ended."""
        with self._changed:
            self._under_way -= 1
            self._changed.notify()

    def leave(self, rule: object, call: object, error: ModelError | None) -> None:
        """A call has ended, with `error` if the provider made it give up."""
        with self._changed:
            if self._trials.get(rule) is call:
                del self._trials[rule]
            if error:
                self._gave_up.setdefault(rule, error)

    def _admit(self, rule: object, call: object) -> bool:
        failures, pause_s = self._health.read()
        with self._changed:
            if not pause_s and self._under_way + 1 <= self._width and self._may_go(rule, call, failures):
                self._under_way += 1
                return True
            self._changed.wait(min(pause_s or POLL_S, POLL_S))
            return False

    def _may_go(self, rule: object, call: object, failures: int) -> bool:
        if failures < OPEN_AFTER_FAILURES or self._trials.get(rule) is call:
            return True
        if len(self._gave_up) >= TRIAL_RULES and not self._under_way and not self._trials:
            first = next(iter(self._gave_up.values()))
            raise ModelError(first.kind, str(first))
        if rule in self._gave_up:
            raise ModelError(self._gave_up[rule].kind, str(self._gave_up[rule]))
        if rule in self._trials or len(self._trials) + len(self._gave_up) >= TRIAL_RULES:
            return False
        self._trials[rule] = call
        return True
