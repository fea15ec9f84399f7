"""How models have done in use: what reviewers made of their proposals, their errors, latency and cost."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Any

from sqlalchemy import Connection, Select, Text, cast, exists, func, select

from repojudge.results import Record
from repojudge.store.tables.access import proposals
from repojudge.store.tables.core import evaluations, model_calls, rule_runs


class Figures(Record):
    """A rate is a share of the reviewed proposals. What cannot be worked out is null."""

    name: str
    proposals: int
    reviewed: int
    acceptance_rate: float | None
    correction_rate: float | None
    rejection_rate: float | None
    calls: int
    call_errors: dict[str, int]
    rule_errors: dict[str, int]
    """Rules that ended in error after calling a model, by kind."""
    latency_p50_s: float | None
    latency_p95_s: float | None
    cost: float | None
    cost_per_accepted: float | None
    """All cost, over the proposals accepted with or without changes."""


class Stats(Record):
    evaluations: int
    total: Figures
    by_rule: tuple[Figures, ...]
    by_prompt_version: tuple[Figures, ...]
    by_model: tuple[Figures, ...]


@dataclass(slots=True)
class _Tally:
    decisions: Counter[str | None] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)
    rule_errors: Counter[str] = field(default_factory=Counter)
    latencies: list[float] = field(default_factory=list)
    costs: list[float | None] = field(default_factory=list)


_Tallies = defaultdict[tuple[str | None, ...], _Tally]


def read_stats(connection: Connection, tenant: str, last: int, repository: str | None = None) -> Stats:
    """Of the `last` evaluations that called a model or reused its answers."""
    called = exists().where(model_calls.c.evaluation_id == evaluations.c.id)
    answered = exists().where(proposals.c.evaluation_id == evaluations.c.id, proposals.c.model.is_not(None))
    query = select(evaluations.c.id).where(
        evaluations.c.tenant == tenant, evaluations.c.parent_id.is_(None), called | answered
    )
    if repository is not None:
        query = query.where(evaluations.c.repository == repository)
    chosen = list(connection.scalars(query.order_by(evaluations.c.created_at.desc()).limit(last)))
    tallies = _tallies(connection, chosen)
    return Stats(
        evaluations=len(chosen),
        total=_figures("all", list(tallies.values())),
        by_rule=_grouped(tallies, 0),
        by_prompt_version=_grouped(tallies, 1),
        by_model=_grouped(tallies, 2),
    )


def _tallies(connection: Connection, chosen: Sequence[str]) -> _Tallies:
    """By rule, prompt version and model."""
    tallies: _Tallies = defaultdict(_Tally)
    for *key, decision, number in connection.execute(_decisions(chosen)):
        tallies[tuple(key)].decisions[decision] = number
    for *key, outcome, number, unpriced, cost, latencies in connection.execute(_calls(chosen)):
        tally = tallies[tuple(key)]
        tally.outcomes[outcome] = number
        tally.costs.append(None if unpriced else cost or 0)
        tally.latencies.extend(map(float, (latencies or "").split()))
    for *key, kind, number in connection.execute(_rule_errors(chosen)):
        tallies[tuple(key)].rule_errors[kind] = number
    return tallies


def _decisions(chosen: Sequence[str]) -> Select[*tuple[Any, ...]]:
    group = proposals.c["rule_id", "prompt_version", "model", "decision"]
    counted = proposals.c.evaluation_id.in_(chosen), proposals.c.model.is_not(None)
    return select(*group, func.count()).where(*counted).group_by(*group)


def _calls(chosen: Sequence[str]) -> Select[*tuple[Any, ...]]:
    group = model_calls.c["rule_id", "prompt_version", "model", "outcome"]
    answered = model_calls.c.provider.is_not(None)  # only such a call took its full time and has a price
    unpriced = func.count().filter(answered, model_calls.c.cost.is_(None))
    # SQLite has no percentiles, and a row for each call takes longer to fetch than a page may.
    latencies = func.aggregate_strings(cast(model_calls.c.latency_s, Text), " ").filter(answered)
    counted = model_calls.c.evaluation_id.in_(chosen), model_calls.c.outcome != "reserved"
    totals = func.count(), unpriced, func.sum(model_calls.c.cost), latencies
    return select(*group, *totals).where(*counted).group_by(*group)


def _rule_errors(chosen: Sequence[str]) -> Select[*tuple[Any, ...]]:
    """Each is put down to the model that the rule called last."""
    its_calls = model_calls.c.evaluation_id == rule_runs.c.evaluation_id, model_calls.c.rule_id == rule_runs.c.rule_id
    last = select(model_calls.c.id).where(*its_calls).order_by(model_calls.c.created_at.desc()).limit(1)
    call = model_calls.alias()
    group = *call.c["rule_id", "prompt_version", "model"], rule_runs.c.error_kind
    query = select(*group, func.count()).join_from(
        rule_runs, call, call.c.id == last.correlate(rule_runs).scalar_subquery()
    )
    return query.where(rule_runs.c.evaluation_id.in_(chosen), rule_runs.c.error_kind.is_not(None)).group_by(*group)


def _grouped(tallies: _Tallies, position: int) -> tuple[Figures, ...]:
    groups = defaultdict(list)
    for key, tally in tallies.items():
        groups[key[position] or "unknown"].append(tally)
    return tuple(_figures(name, groups[name]) for name in sorted(groups))


def _figures(name: str, tallies: Sequence[_Tally]) -> Figures:
    decisions = sum((tally.decisions for tally in tallies), Counter())
    outcomes = sum((tally.outcomes for tally in tallies), Counter())
    latencies = sorted(latency for tally in tallies for latency in tally.latencies)
    costs = [cost for tally in tallies for cost in tally.costs]
    cost = None if None in costs else sum(filter(None, costs))
    reviewed = decisions.total() - decisions[None]
    return Figures(
        name=name,
        proposals=decisions.total(),
        reviewed=reviewed,
        acceptance_rate=_ratio(decisions["accepted"], reviewed),
        correction_rate=_ratio(decisions["changed"], reviewed),
        rejection_rate=_ratio(decisions["rejected"], reviewed),
        calls=outcomes.total(),
        call_errors={kind: number for kind, number in outcomes.most_common() if kind != "ok"},
        rule_errors=dict(sum((tally.rule_errors for tally in tallies), Counter()).most_common()),
        latency_p50_s=_percentile(latencies, 0.5),
        latency_p95_s=_percentile(latencies, 0.95),
        cost=_ratio(cost, 1),
        cost_per_accepted=_ratio(cost, decisions["accepted"] + decisions["changed"]),
    )


def _ratio(part: float | None, whole: int) -> float | None:
    return round(part / whole, 6) if part is not None and whole else None


def _percentile(ordered: Sequence[float], share: float) -> float | None:
    """By nearest rank."""
    return round(ordered[ceil(share * len(ordered)) - 1], 3) if ordered else None
