"""The model port on litellm. It makes one request for each call and never retries."""

import gc
import logging
import os
import re
import warnings
from collections.abc import Sequence
from functools import cache
from typing import Any

import httpx
import litellm

from repojudge.agent.llm import wire
from repojudge.agent.llm.failures import describe, failure_of
from repojudge.agent.llm.port import ModelError, ModelReply, ModelRequest, OutputLevel
from repojudge.errors import UsageError
from repojudge.settings.options import Price

CONNECT_SECONDS = 10
NO_KEY = "none"
_COSTS = ("input_cost_per_token", "output_cost_per_token", "cache_read_input_token_cost")

litellm.suppress_debug_info = True
litellm.telemetry = False
litellm.client_session = httpx.Client(
    limits=httpx.Limits(max_connections=None, max_keepalive_connections=100), follow_redirects=True
)
logging.getLogger("LiteLLM").disabled = True
warnings.filterwarnings("ignore", message="Pydantic serializer warnings|Items? .* on TypedDict class")
# A call that goes nowhere. It has litellm load the rest of itself now, and not while forty rules wait on its locks.
litellm.completion("openai/gpt-4o", [{"role": "user", "content": "-"}], mock_response="-").model_dump(warnings=False)
gc.freeze()  # or each full collection would stop every rule while it walks all that litellm has loaded


class LitellmAdapter:
    def __init__(self, api_base: str | None, timeout_s: float) -> None:
        self._api_base = api_base
        self._timeout_s = timeout_s

    def __call__(self, request: ModelRequest, /) -> ModelReply:
        model = _for_chat(request.model)
        route, provider = _route(model, self._api_base)
        declared = _declared(route)
        if self._api_base and not declared:
            _list_as_free(route, provider)
        arguments = wire.arguments(request, declared, mark_cache="claude" in route and provider != "openai")
        try:
            response = litellm.completion(**self._connection(model), **arguments)
        except Exception as error:  # litellm raises classes of its own, of openai and of Python
            raise _failure(request, error) from None
        return wire.reply(request, provider, response.model_dump(warnings=False))

    def embed(self, model: str, texts: Sequence[str]) -> list[list[float]]:
        try:
            response = litellm.embedding(**self._connection(model), input=list(texts))
        except Exception as error:
            raise _failure(ModelRequest(model, (), 0), error) from None
        return [entry["embedding"] for entry in sorted(response.data, key=lambda entry: entry["index"])]

    def check(self, model: str) -> None:
        route, provider = _route(model, self._api_base)
        addressed = self._api_base or any(os.environ.get(provider.upper() + end) for end in ("_API_BASE", "_BASE_URL"))
        if not addressed and (missing := _missing_keys(route)):
            raise UsageError(f"The model {model} needs a key: set {' or '.join(missing)}, or give --api-base.")

    def best_level(self, model: str) -> OutputLevel:
        declared = _declared(_route(_for_chat(model), self._api_base)[0])
        if not declared or declared.get("supports_function_calling"):
            return "function"
        return "json" if declared.get("supports_response_schema") else "text"

    def price(self, model: str) -> Price | None:
        declared = _declared(_route(model, self._api_base)[0])
        costs = [declared.get(name) for name in _COSTS]
        fresh, output, cached = (None if cost is None else cost * 1e6 for cost in costs)
        return None if fresh is None or output is None else Price(input=fresh, output=output, cached_input=cached)

    def _connection(self, model: str) -> dict[str, Any]:
        route, provider = _route(model, self._api_base)
        # A local server needs no key, but client libraries refuse to start without one.
        keyless = (self._api_base or provider == "openai") and _missing_keys(route)
        # Only the OpenAI route takes a separate limit on connecting.
        timeout = httpx.Timeout(self._timeout_s, connect=min(CONNECT_SECONDS, self._timeout_s))
        return {
            "model": route,
            "api_base": self._api_base,
            "api_key": NO_KEY if keyless else None,
            "timeout": timeout if provider == "openai" else self._timeout_s,
            "max_retries": 0,
        }


def _for_chat(model: str) -> str:
    """litellm's `ollama/` goes to an endpoint that has no tools."""
    return re.sub(r"^ollama/", "ollama_chat/", model)


@cache
def _route(model: str, api_base: str | None) -> tuple[str, str]:
    """The name that litellm routes, and its provider. A bare name at an address is an OpenAI-compatible server's."""
    try:
        return model, litellm.get_llm_provider(model)[1]
    except litellm.BadRequestError:
        if api_base:
            return f"openai/{model}", "openai"
        raise UsageError(
            f"No provider is known for the model {model}. Write it as PROVIDER/NAME, such as openai/gpt-5 or "
            "ollama_chat/qwen3, or give --api-base."
        ) from None


@cache
def _declared(route: str) -> dict[str, Any]:
    """What litellm's bundled table says of a model. Its look-up functions would call some providers to ask."""
    provider, _, name = route.partition("/")
    bare = litellm.model_cost.get(name, {})
    declared = dict(litellm.model_cost.get(route) or (bare if bare.get("litellm_provider") == provider else {}))
    if provider.startswith("ollama") and not declared:
        # Of a model that is not in the table, litellm asks an Ollama server on each call, not always the named one.
        litellm.model_cost[route] = {"litellm_provider": provider, "mode": "chat", "supports_function_calling": True}
    return declared


@cache
def _list_as_free(route: str, provider: str) -> None:
    """Or litellm spends a third of each call failing to price it. We price calls ourselves, by `_declared`."""
    litellm.model_cost.setdefault(route, {"litellm_provider": provider, "mode": "chat"}).update(
        dict.fromkeys(_COSTS, 0)
    )


def _missing_keys(route: str) -> list[str]:
    return [name for name in litellm.validate_environment(route)["missing_keys"] if name.endswith("_API_KEY")]


def _failure(request: ModelRequest, error: Exception) -> ModelError:
    response = getattr(error, "response", None)
    headers = getattr(error, "litellm_response_headers", None) or getattr(response, "headers", None) or {}
    if isinstance(error, litellm.Timeout):
        return ModelError("timeout", describe("timeout", request.model))
    status = getattr(error, "status_code", None) or 500
    return failure_of(request, int(status), str(getattr(error, "message", error)), _code(error), httpx.Headers(headers))


def _code(error: BaseException) -> str:
    """The provider's own name for the error, which litellm leaves on the exception that it wraps."""
    body = getattr(error, "body", None)
    if isinstance(body, dict):
        return f"{body.get('code')} {body.get('type')}"
    return _code(error.__context__) if error.__context__ else ""
