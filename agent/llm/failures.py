"""The kinds of failure that a model call can have, and the one policy for each."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Literal

from repojudge.agent.llm.port import ErrorKind, ModelError, ModelRequest
from repojudge.source.secrets import mask

DETAIL_CHARS = 300


@dataclass(frozen=True, slots=True)
class Policy:
    action: Literal["retry", "give_up", "rephrase"]
    """`retry` and `give_up` are the provider's faults: they count for the breaker and turn to the fallback model.
    On `rephrase` the agent asks in another way."""
    cause: str
    advice: str


POLICIES: Mapping[ErrorKind, Policy] = {
    "outage": Policy("retry", "cannot be reached", "Check the provider and --api-base, then resume."),
    "timeout": Policy("retry", "did not answer in time", "Raise model_timeout_s or lower --concurrency."),
    "rate_limit": Policy("retry", "is rate limited", "Resume later, or lower --concurrency."),
    "quota": Policy("give_up", "has a spent quota", "Add credit or wait for the quota to renew, then resume."),
    "authentication": Policy("give_up", "failed authentication", "Check the provider's key variable, then resume."),
    "unknown_model": Policy("give_up", "is unknown or retired", "Check --model and --api-base."),
    "bad_request": Policy("give_up", "rejected the request", "Check --model and --api-base."),
    "unsupported": Policy("rephrase", "rejected tools or JSON mode", "Choose another model."),
    "context_overflow": Policy("rephrase", "overflowed its context", "Choose a model with a longer context."),
    "truncated": Policy("rephrase", "had its answer truncated", "Raise max_output_tokens."),
    "malformed": Policy("rephrase", "gave no usable answer", "Resume to ask again, or choose a stronger model."),
    "refused": Policy("rephrase", "refused to answer", "Choose another model."),
}

# Providers disagree on statuses: a bad key is a 400 at Google, no credit a 400 at Anthropic and a 429 at OpenAI.
_BY_WORDS: Mapping[ErrorKind, str] = {
    "quota": r"insufficient[_ ](quota|credit|funds|balance)|credit balance|billing_hard_limit|PerDay|usage limits",
    "authentication": r"api[_ ]key[_ ](not valid|invalid|expired)",
    "context_overflow": r"ContextWindowExceeded|context[_ ](length|window|size)|prompt is too long|input token count",
    "refused": r"ContentPolicyViolation|content[_ ](filter|policy)",
    "unknown_model": r"model_not_found|model_decommissioned",
}
_BY_STATUS: Mapping[int, ErrorKind] = {
    401: "authentication",
    402: "quota",
    403: "authentication",
    404: "unknown_model",
    408: "timeout",
    409: "outage",
    410: "unknown_model",
    413: "context_overflow",
    429: "rate_limit",
    504: "timeout",
}
_SPENT = re.compile(r"quota|billing", re.IGNORECASE)
_PER_MINUTE = re.compile(r"per[ _-]?min|retry(Delay| in| after)", re.IGNORECASE)
_FEATURE = re.compile(r"\btools?\b|tool[_ ](choice|use|call)|function[_ ]call|response_format", re.IGNORECASE)
_RETRY_DELAY = re.compile(r"retryDelay\W{1,8}(\d{1,6}(?:\.\d{1,9})?)s")
_LIBRARY_PREFIX = re.compile(r"^(?:(?:litellm\.)?\w+(?:Error|Exception|Timeout)\w*(?::| -) )+")


def describe(kind: ErrorKind, model: str, detail: str = "") -> str:
    policy = POLICIES[kind]
    detail = " ".join(mask(detail.replace("\0", "")).split())[:DETAIL_CHARS].rstrip(".")
    return f"The model {model} {policy.cause}{': ' if detail else ''}{detail}. {policy.advice}"


def failure_of(request: ModelRequest, status: int, text: str, code: str, headers: Mapping[str, str]) -> ModelError:
    """The error for an HTTP status and the text that came with it."""
    retry_after_s = _retry_after(headers, text)
    kind = _kind(request, status, f"{text} {code}", retry_after_s)
    detail = _LIBRARY_PREFIX.sub("", text.partition("\nTraceback")[0])
    if status < 500 and kind != "timeout":  # litellm gives a status to failures that had none
        detail = f"HTTP {status}, {detail}"
    return ModelError(kind, describe(kind, request.model, detail), retry_after_s=retry_after_s)


def _kind(request: ModelRequest, status: int, text: str, retry_after_s: float | None) -> ErrorKind:
    for kind, words in _BY_WORDS.items():
        if re.search(words, text, re.IGNORECASE):
            return kind
    if status == 429 and retry_after_s is None and _SPENT.search(text) and not _PER_MINUTE.search(text):
        return "quota"
    uses_features = bool(request.tools or request.json_schema)
    if uses_features and status in (404, 500, 501) and _FEATURE.search(text):
        return "unsupported"
    if status in _BY_STATUS:
        return _BY_STATUS[status]
    if 400 <= status < 500:
        return "unsupported" if uses_features else "bad_request"
    return "outage"


def _retry_after(headers: Mapping[str, str], text: str) -> float | None:
    value = headers.get("retry-after", "").strip()
    if re.fullmatch(r"\d{1,9}(\.\d+)?", value):
        return float(value)
    if in_body := _RETRY_DELAY.search(text):
        return float(in_body[1])
    try:
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    except ValueError:
        return None
