"""What every rule and worker knows about one model at one provider: its run of failures, and until when to pause."""

import hashlib
import logging
import threading
import time
from collections.abc import Callable
from typing import Any, NamedTuple

FAILURES_KEPT_S = 30
REDIS_TIMEOUT_S = 1
REDIS_REST_S = 10

log = logging.getLogger(__name__)


class Reading(NamedTuple):
    failures: int
    pause_s: float


class Health:
    """Known to this process only."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._failures = 0
        self._forget_at = 0.0
        self._resume_at = 0.0

    def read(self) -> Reading:
        with self._lock:
            now = time.monotonic()
            return Reading(self._failures if now < self._forget_at else 0, max(0.0, self._resume_at - now))

    def succeeded(self) -> None:
        with self._lock:
            self._failures = 0

    def failed(self, pause_s: float) -> None:
        with self._lock:
            now = time.monotonic()
            self._failures = 1 + (self._failures if now < self._forget_at else 0)
            self._forget_at = now + pause_s + FAILURES_KEPT_S
            self._resume_at = max(self._resume_at, now + pause_s)


class SharedHealth(Health):
    """Known to all workers through Redis. While Redis is away, each goes by what it has seen itself."""

    def __init__(self, redis_url: str, name: str) -> None:
        import redis
        from redis.backoff import NoBackoff
        from redis.retry import Retry

        super().__init__()
        self._redis = redis.Redis.from_url(
            redis_url,
            socket_timeout=REDIS_TIMEOUT_S,
            socket_connect_timeout=REDIS_TIMEOUT_S,
            retry=Retry(NoBackoff(), 0),
        )
        self._errors = (redis.RedisError, OSError)
        prefix = f"repojudge:model:{hashlib.sha256(name.encode()).hexdigest()[:16]}"
        self._failures_key, self._pause_key = f"{prefix}:failures", f"{prefix}:pause"
        self._away_until = 0.0

    def read(self) -> Reading:
        own = super().read()
        shared = self._send(lambda batch: batch.get(self._failures_key).pttl(self._pause_key))
        return Reading(int(shared[0] or 0), max(own.pause_s, shared[1] / 1000)) if shared else own

    def succeeded(self) -> None:
        super().succeeded()
        self._send(lambda batch: batch.delete(self._failures_key))

    def failed(self, pause_s: float) -> None:
        lengthens = pause_s > self.read().pause_s + 0.001
        super().failed(pause_s)
        self._send(lambda batch: batch.incr(self._failures_key).expire(self._failures_key, FAILURES_KEPT_S))
        if lengthens:
            self._send(lambda batch: batch.set(self._pause_key, 1, px=round(pause_s * 1000)))

    def _send(self, commands: Callable[[Any], Any]) -> list[Any]:
        if time.monotonic() < self._away_until:
            return []
        try:
            return list(commands(self._redis.pipeline()).execute())
        except self._errors as error:
            if not self._away_until:
                log.warning("Redis is away (%s), so workers do not share rate limits.", type(error).__name__)
            self._away_until = time.monotonic() + REDIS_REST_S
            return []
