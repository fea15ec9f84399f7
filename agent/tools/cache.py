"""Remembers one evaluation's tool answers, so that forty rules asking the same thing work it out once."""

import logging
import time
from collections.abc import Callable
from typing import Protocol

_EXPIRY_SECONDS = 24 * 3600
_SOCKET_SECONDS = 1.0
_RETRY_SECONDS = 30.0

log = logging.getLogger(__name__)


class ToolCache(Protocol):
    def get(self, key: str) -> str | None: ...

    def put(self, key: str, value: str) -> None: ...


class LocalCache:
    def __init__(self) -> None:
        self._answers: dict[str, str] = {}

    def get(self, key: str) -> str | None:
        return self._answers.get(key)

    def put(self, key: str, value: str) -> None:
        self._answers[key] = value


class RedisCache:
    """Shared between workers. While Redis is away, answers are kept in this process alone."""

    def __init__(self, url: str, tenant: str, evaluation_id: str) -> None:
        import redis

        self._redis = redis.Redis.from_url(
            url, socket_timeout=_SOCKET_SECONDS, socket_connect_timeout=_SOCKET_SECONDS, retry=None
        )
        self._failures = (redis.RedisError, OSError)
        self._prefix = f"repojudge:tools:{tenant}:{evaluation_id}:"
        self._local = LocalCache()
        self._retry_at = 0.0

    def get(self, key: str) -> str | None:
        if (value := self._local.get(key)) is not None:
            return value
        stored = self._run(lambda: self._redis.get(self._prefix + key))
        return stored.decode(errors="replace") if isinstance(stored, bytes) else None

    def put(self, key: str, value: str) -> None:
        self._local.put(key, value)
        self._run(lambda: self._redis.set(self._prefix + key, value, ex=_EXPIRY_SECONDS))

    def _run(self, command: Callable[[], object]) -> object:
        if time.monotonic() < self._retry_at:
            return None
        try:
            return command()
        except self._failures as error:
            if not self._retry_at:
                log.warning(
                    "Redis is not answering (%s); tool answers are cached in this process.", type(error).__name__
                )
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            return None
