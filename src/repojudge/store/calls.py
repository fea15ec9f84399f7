"""The record of each model call, and the budgets that it is charged to."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import ColumnElement, Connection, case, func, insert, select, update

from repojudge.results import Spend
from repojudge.store.database import upsert
from repojudge.store.tables.base import now
from repojudge.store.tables.core import evaluations, ledgers, model_calls, switches


@dataclass(frozen=True, slots=True, order=True)
class Charge:
    tokens: int = 0
    cost: float = 0.0

    def __add__(self, other: "Charge") -> "Charge":
        return Charge(self.tokens + other.tokens, self.cost + other.cost)


@dataclass(frozen=True, slots=True)
class Budget:
    scope: str
    name: str
    """How a message names it."""
    max_tokens: int | None
    max_cost: float | None

    def allows(self, spent: Charge, more: Charge) -> bool:
        tokens_fit = self.max_tokens is None or spent.tokens + more.tokens <= self.max_tokens
        return tokens_fit and (self.max_cost is None or spent.cost + more.cost <= self.max_cost)


@dataclass(frozen=True, slots=True)
class CallStart:
    id: str
    tenant: str
    evaluation_id: str
    rule_id: str
    rule_version: str
    purpose: str
    prompt_version: str
    schema_version: str
    model: str


@dataclass(frozen=True, slots=True)
class CallEnd:
    outcome: str
    latency_s: float
    provider: str | None = None
    reported_model: str | None = None
    request_id: str | None = None
    input_tokens: int | None = None
    cached_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None


def spent(connection: Connection, budgets: Sequence[Budget]) -> list[Charge]:
    """Settled and reserved together. It locks the ledgers until the transaction ends."""
    scopes = sorted(budget.scope for budget in budgets)
    query = select(ledgers).where(ledgers.c.scope.in_(scopes)).order_by(ledgers.c.scope).with_for_update()
    totals = {row.scope: Charge(row.tokens, row.cost) for row in connection.execute(query)}
    if missing := [{"scope": scope} for scope in scopes if scope not in totals]:
        connection.execute(upsert(connection, ledgers).values(tokens=0, cost=0).on_conflict_do_nothing(), missing)
        return spent(connection, budgets)
    return [totals[budget.scope] for budget in budgets]


def reserve(connection: Connection, call: CallStart, charge: Charge, budgets: Sequence[Budget]) -> Budget | None:
    """Charges every budget and opens the call's record, or changes nothing and returns the budget that is short."""
    totals = spent(connection, budgets)
    if connection.scalar(select(model_calls.c.id).where(model_calls.c.id == call.id)):
        return None
    if short := next((b for b, total in zip(budgets, totals, strict=True) if not b.allows(total, charge)), None):
        return short
    _add(connection, budgets, charge)
    charged = {"charged_tokens": charge.tokens, "charged_cost": charge.cost}
    connection.execute(insert(model_calls), asdict(call) | charged | {"outcome": "reserved", "created_at": now()})
    return None


def settle(
    connection: Connection, call_id: str, end: CallEnd, charge: Charge, budgets: Sequence[Budget]
) -> list[Charge]:
    """Swaps the reservation for the real charge, and returns the totals. A dead process's reservation stands."""
    totals = spent(connection, budgets)
    this = model_calls.c.id == call_id
    before = connection.execute(select(*model_calls.c["charged_tokens", "charged_cost"]).where(this)).one()
    difference = Charge(charge.tokens - before.charged_tokens, charge.cost - before.charged_cost)
    _add(connection, budgets, difference)
    charged = {"charged_tokens": charge.tokens, "charged_cost": charge.cost}
    connection.execute(update(model_calls).where(this), asdict(end) | charged)
    return [total + difference for total in totals]


def _add(connection: Connection, budgets: Sequence[Budget], charge: Charge) -> None:
    connection.execute(
        update(ledgers)
        .where(ledgers.c.scope.in_([budget.scope for budget in budgets]))
        .values(tokens=ledgers.c.tokens + charge.tokens, cost=ledgers.c.cost + charge.cost)
    )


def spend_of(connection: Connection, evaluation_id: str, rule_id: str | None = None) -> Spend:
    """Of one rule, or of the evaluation with its git baseline. A total is null if an answered call lacks its part."""
    mine: ColumnElement[bool] = model_calls.c.evaluation_id == evaluation_id
    if rule_id is None:
        baseline = select(evaluations.c.id).where(evaluations.c.parent_id == evaluation_id)
        mine = model_calls.c.evaluation_id.in_([evaluation_id, *connection.scalars(baseline)])
    else:
        mine &= model_calls.c.rule_id == rule_id
    answered = model_calls.c.provider.is_not(None)
    totals = [
        case((func.count().filter(answered, column.is_(None)) == 0, func.coalesce(func.sum(column), 0))).label(
            column.name
        )
        for column in model_calls.c["input_tokens", "cached_tokens", "output_tokens", "cost"]
    ]
    query = select(func.count().label("model_calls"), *totals).where(mine)
    return Spend.model_validate(connection.execute(query).mappings().one())


def models_enabled(connection: Connection) -> bool:
    return connection.scalar(select(switches.c.enabled).where(switches.c.name == "models")) is not False


def switch_models(connection: Connection, *, enabled: bool) -> None:
    statement = upsert(connection, switches).values(name="models", enabled=enabled)
    connection.execute(statement.on_conflict_do_update(index_elements=["name"], set_={"enabled": enabled}))
