"""Which models a tenant may use, which budgets a call is charged to, and how much it can cost at most."""

import json
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from fnmatch import fnmatchcase

from repojudge.agent.llm.observe import cost_of
from repojudge.agent.llm.port import ModelRequest, Usage
from repojudge.settings import Price, RunOptions, Settings, TenantPolicy
from repojudge.store.calls import Budget, Charge

_CHARS_PER_TOKEN = 3.5
_FRAMING_TOKENS = 8  # what a provider adds around each message
_TOOL_PREAMBLE_TOKENS = 600  # what it adds to explain tools to the model
# Finer than any provider's tokenizer cuts code or prose: each piece is at most three letters or one other byte.
_PIECE = re.compile(rb"[a-z]{1,3}|[^a-z ]| {2,4}")


def budgets_of(settings: Settings, options: RunOptions, tenant: str, evaluation_id: str) -> tuple[Budget, ...]:
    """Spend is tallied in all four even where no limit is set, so that a limit set later counts it."""
    policy, today = settings.tenants.get(tenant, TenantPolicy()), datetime.now(UTC).date()
    return (
        Budget(f"evaluation {evaluation_id}", "The evaluation's budget", options.max_tokens, options.max_cost),
        Budget(f"tenant {tenant}", f"The budget of tenant {tenant}", policy.max_tokens, policy.max_cost),
        Budget(
            f"day {today} {tenant}",
            f"Today's budget of tenant {tenant}",
            policy.daily_max_tokens,
            policy.daily_max_cost,
        ),
        Budget(f"day {today}", "Today's budget", settings.daily_max_tokens, settings.daily_max_cost),
    )


def refusal(settings: Settings, tenant: str, model: str, price: Price | None, budgets: Iterable[Budget]) -> str | None:
    """Why the model may not be called at all."""
    allowed = settings.tenants.get(tenant, TenantPolicy()).allowed_models
    if allowed is not None and not any(fnmatchcase(model, pattern) for pattern in allowed):
        return (
            f"Tenant {tenant} may not use the model {model}. Its `allowed_models` are: {', '.join(allowed) or 'none'}."
        )
    if price is None and any(budget.max_cost is not None for budget in budgets):
        example = json.dumps({model: {"input": 1.0, "output": 4.0}})
        return (
            f"The price of {model} is unknown, so a limit on cost cannot be kept. Use --max-tokens, "
            f"or give its price in dollars per million tokens: REPOJUDGE_PRICES='{example}'."
        )
    return None


def shortfall(budget: Budget) -> str:
    limits = [f"{budget.max_tokens:,} tokens"] * bool(budget.max_tokens) + [f"${budget.max_cost}"] * bool(
        budget.max_cost
    )
    return f"{budget.name} of {' and '.join(limits)} has no room for another model call. Raise it, then resume."


def likely_tokens(text: str) -> int:
    return round(len(text) / _CHARS_PER_TOKEN)


def most_input_tokens(request: ModelRequest) -> int:
    """An upper bound that needs no provider's tokenizer."""
    framing = _FRAMING_TOKENS * len(request.messages) + _TOOL_PREAMBLE_TOKENS * bool(request.tools)
    return framing + len(_PIECE.findall(request_text(request).encode(errors="replace")))


def request_text(request: ModelRequest) -> str:
    parts = [f"{tool.name} {tool.description} {json.dumps(tool.parameters)}" for tool in request.tools]
    parts.append(json.dumps(request.json_schema) if request.json_schema else "")
    for message in request.messages:
        parts += [message.content, message.provider_state]
        parts += [f"{call.id} {call.name} {call.arguments} {call.provider_state}" for call in message.tool_calls]
    return "\n".join(parts)


def charge_of(price: Price | None, input_tokens: int, output_tokens: int, cached_tokens: int | None = None) -> Charge:
    return Charge(
        input_tokens + output_tokens, cost_of(Usage(input_tokens, output_tokens, cached_tokens), price) or 0.0
    )
