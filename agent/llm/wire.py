"""Requests and replies in the chat-completions shape that litellm takes and gives for every provider."""

import json
import re
from collections.abc import Mapping
from typing import Any

from repojudge.agent.llm.failures import describe
from repojudge.agent.llm.port import ErrorKind, Message, ModelError, ModelReply, ModelRequest, ToolCall, Usage
from repojudge.source.secrets import mask

_MESSAGE_STATE = ("thinking_blocks", "reasoning_content", "reasoning_items", "provider_specific_fields")
_CALL_STATE = ("provider_specific_fields", "extra_content")
_UNUSABLE: Mapping[str, ErrorKind] = {"length": "truncated", "content_filter": "refused"}
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"')


def arguments(request: ModelRequest, declared: Mapping[str, Any], *, mark_cache: bool) -> dict[str, Any]:
    messages = [_message(message) for message in request.messages]
    if mark_cache and request.purpose == "explore":
        # Claude caches only up to marks: one after what all rules share, one after the conversation so far.
        for message in (messages[0], messages[-1]):
            message["cache_control"] = {"type": "ephemeral"}
    limit = min(request.max_output_tokens, declared.get("max_output_tokens") or request.max_output_tokens)
    given: dict[str, Any] = {"messages": messages, "max_tokens": limit}
    if request.tools:
        given["tools"] = [
            {
                "type": "function",
                "function": {"name": tool.name, "description": tool.description, "parameters": _copy(tool.parameters)},
            }
            for tool in request.tools
        ]
    if request.forced_tool and declared.get("supports_forced_tool_use") is not False:
        given["tool_choice"] = {"type": "function", "function": {"name": request.forced_tool}}
    if request.json_schema and (not declared or declared.get("supports_response_schema")):
        schema = {"name": "verdict", "schema": _copy(request.json_schema)}
        given["response_format"] = {"type": "json_schema", "json_schema": schema}
    elif request.json_schema:
        given["response_format"] = {"type": "json_object"}
    return given


def reply(request: ModelRequest, provider: str, response: Mapping[str, Any]) -> ModelReply:
    """Raises ModelError for an answer that was cut short or refused."""
    choice: Mapping[str, Any] = next(iter(response.get("choices") or ()), {})
    message = choice.get("message") or {}
    calls = tuple(
        ToolCall(
            id=call.get("id") or f"call_{len(request.messages)}_{number}",
            name=mask(call["function"].get("name") or ""),
            arguments=_masked(call["function"].get("arguments") or "{}"),
            provider_state=_state(call, _CALL_STATE),
        )
        for number, call in enumerate(message.get("tool_calls") or ())
        if call.get("function")
    )
    state = _state(message, _MESSAGE_STATE) if calls else ""
    answer = ModelReply(
        message=Message("assistant", _masked(message.get("content") or ""), calls, provider_state=state),
        usage=_usage(response.get("usage") or {}),
        provider=provider,
        reported_model=response.get("model"),
        request_id=response.get("id"),
        model=request.model,
    )
    refusal = message.get("refusal") or (message.get("provider_specific_fields") or {}).get("refusal")
    if kind := "refused" if refusal else _UNUSABLE.get(choice.get("finish_reason", "")):
        raise ModelError(kind, describe(kind, request.model, refusal or ""), reply=answer)
    return answer


def _message(message: Message) -> dict[str, Any]:
    entry: dict[str, Any] = {"role": message.role, "content": message.content}
    if message.tool_call_id:
        entry["tool_call_id"] = message.tool_call_id
    if message.tool_calls:
        entry["content"] = message.content or None
        entry["tool_calls"] = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": _object(call.arguments)}}
            | json.loads(call.provider_state or "{}")
            for call in message.tool_calls
        ]
    return {**entry, **json.loads(message.provider_state or "{}")}


def _object(arguments: str) -> str:
    """Providers reject a conversation that repeats a model's own broken arguments."""
    return arguments if isinstance(_parsed(arguments), dict) else "{}"


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _copy(schema: Mapping[str, Any]) -> Any:
    """litellm rewrites schemas in place for some providers, and ours are shared between rules."""
    return json.loads(json.dumps(schema))


def _state(source: Mapping[str, Any], names: tuple[str, ...]) -> str:
    kept = {name: value for name in names if (value := source.get(name))}
    if not any(kept.get("provider_specific_fields", {}).values()):
        kept.pop("provider_specific_fields", None)
    return json.dumps(kept) if kept else ""


def _masked(said: object) -> str:
    """JSON is masked string by string, so that it stays JSON."""
    text = (said if isinstance(said, str) else json.dumps(said)).encode(errors="replace").decode()
    masked = mask(text)
    if masked == text or _parsed(text) is None:
        return masked
    return _JSON_STRING.sub(lambda string: json.dumps(mask(json.loads(string[0]))), text)


def _usage(usage: Mapping[str, Any]) -> Usage:
    if not usage.get("prompt_tokens") and not usage.get("completion_tokens"):
        return Usage()  # litellm fills in zeros where the provider reported nothing
    cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens")
    return Usage(usage.get("prompt_tokens") or None, usage.get("completion_tokens") or None, cached)
