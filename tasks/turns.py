"""Which rules may call a model now. When a budget is tight, the rules that began first get to finish."""

import threading
from collections.abc import Callable
from itertools import takewhile

from repojudge.store.calls import Charge

POLL_SECONDS = 0.25


class Turns:
    def __init__(self, concurrency: int, affordable: Callable[[Charge], bool]) -> None:
        self._concurrency = concurrency
        self._affordable = affordable
        self._needs: dict[object, Charge] = {}  # oldest rule first
        self._changed = threading.Condition()

    def wait(self, rule: object, need: Charge, interrupt: Callable[[], None]) -> None:
        """Returns once the budgets have room for what this rule and all older ones may still need."""
        with self._changed:
            self._needs[rule] = need
        while not self._has_turn(rule):
            interrupt()

    def leave(self, rule: object) -> None:
        with self._changed:
            self._needs.pop(rule, None)
            self._changed.notify_all()

    def _has_turn(self, rule: object) -> bool:
        def ready() -> bool:
            older = [self._needs[other] for other in takewhile(lambda other: other is not rule, self._needs)]
            return not older or (len(older) < self._concurrency and self._affordable(sum(older, self._needs[rule])))

        with self._changed:
            return self._changed.wait_for(ready, POLL_SECONDS)
