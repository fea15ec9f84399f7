"""Makes the model port for each rule execution. All rules of an evaluation in one process share a factory."""

import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from repojudge.agent.llm.breaker import Breaker
from repojudge.agent.llm.health import Health, SharedHealth
from repojudge.agent.llm.port import ModelPort, ModelReply, ModelRequest, OutputLevel
from repojudge.agent.llm.retry import FallingBack, Retrying
from repojudge.settings import Settings
from repojudge.settings.options import Price, RunOptions

if TYPE_CHECKING:
    from repojudge.agent.llm.adapter import LitellmAdapter


class ModelFactory:
    def __init__(self, settings: Settings, options: RunOptions) -> None:
        self._redis_url = settings.redis_url
        self._options = options
        self._lock = threading.Lock()
        self._breakers: dict[str, Breaker] = {}

    def port(
        self,
        meter: Callable[[ModelPort], ModelPort] = lambda port: port,
        interrupt: Callable[[], None] = lambda: None,
    ) -> ModelPort:
        """`meter` wraps each single attempt. `interrupt` is called during waits, and raises Halted to end them."""
        port = Retrying(meter(self._complete), self._breaker, interrupt)
        return FallingBack(port, self._options.fallback_model) if self._options.fallback_model else port

    def check(self, model: str) -> None:
        """Raises UsageError for a name that cannot be routed, or a missing key."""
        self._adapter().check(model)

    def price(self, model: str) -> Price | None:
        return self._options.prices.get(model) or self._adapter().price(model)

    def best_level(self, model: str) -> OutputLevel:
        return self._adapter().best_level(model)

    def embed(self, model: str, texts: Sequence[str]) -> list[list[float]]:
        """One vector a text. Raises ModelError."""
        return self._adapter().embed(model, texts)

    def _complete(self, request: ModelRequest, /) -> ModelReply:
        return self._adapter()(request)

    def _adapter(self) -> "LitellmAdapter":
        with self._lock:  # litellm takes seconds to import, and is not safe to import from two threads
            from repojudge.agent.llm.adapter import LitellmAdapter

        return LitellmAdapter(self._options.api_base, self._options.model_timeout_s)

    def _breaker(self, model: str) -> Breaker:
        """Providers limit and retire each model on its own, and a fallback often lives at the same address."""
        with self._lock:
            if model not in self._breakers:
                name = f"{model} {self._options.api_base}"
                health = SharedHealth(self._redis_url.get_secret_value(), name) if self._redis_url else Health()
                self._breakers[model] = Breaker(health, self._options.concurrency)
            return self._breakers[model]
