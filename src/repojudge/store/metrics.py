"""Counts for monitoring. They come from the tables, so they cover the work of every process."""

import math
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, case, extract, func, select

from repojudge.store.deliveries import OPEN
from repojudge.store.tables.base import now
from repojudge.store.tables.core import evaluations, model_calls, rule_runs
from repojudge.store.tables.service import outbox

BUCKETS = (1, 2, 5, 10, 30, 60, 120, 300, 900, 1800, math.inf)

Series = tuple[str, ...]
"""A metric's name, then the values of its labels."""
Samples = Iterator[tuple[Series, float]]
Query = Callable[[Connection, datetime, datetime], Samples]

_BEGINNING, _END = datetime(1970, 1, 1, tzinfo=UTC), datetime(9999, 1, 1, tzinfo=UTC)


class Tally:
    """Running totals. Rows too old to change are added up once, so reading stays quick and pruning lowers nothing."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._settled: dict[Series, float] = defaultdict(float)
        self._settled_until: dict[Query, datetime] = {}

    def read(self, connection: Connection) -> dict[Series, float]:
        recent: list[tuple[Series, float]] = []
        with self._lock:
            for query, final_after in {_ended: timedelta(minutes=1), _calls: timedelta(hours=1)}.items():
                since = self._settled_until.get(query, _BEGINNING)
                until = max(since, now() - final_after)
                for series, value in list(query(connection, since, until)):
                    self._settled[series] += value
                self._settled_until[query] = until
                recent += query(connection, until, _END)
            totals = defaultdict(float, self._settled)
        for series, value in (*recent, *_waiting(connection)):
            totals[series] += value
        return dict(totals)


def _ended(connection: Connection, since: datetime, until: datetime) -> Samples:
    ended = evaluations.c.finished_at >= since, evaluations.c.finished_at < until, evaluations.c.parent_id.is_(None)
    seconds = extract("epoch", evaluations.c.finished_at) - extract("epoch", evaluations.c.created_at)
    groups = evaluations.c.verdict, evaluations.c.trigger, _bucket(seconds)
    query = select(*groups, func.count(), func.sum(seconds)).where(*ended).group_by(*groups)
    for verdict, trigger, bucket, number, total in connection.execute(query):
        yield ("evaluations", verdict, trigger), number
        yield from _observed("evaluation_duration_seconds", bucket, number, total)

    outcomes = rule_runs.c.status, rule_runs.c.error_kind, _bucket(rule_runs.c.duration_s)
    query = select(*outcomes, func.count(), func.sum(rule_runs.c.duration_s)).group_by(*outcomes)
    query = query.where(rule_runs.c.evaluation_id.in_(select(evaluations.c.id).where(*ended)))
    for status, error_kind, bucket, number, total in connection.execute(query):
        yield ("rules", status or "error", error_kind or ("" if status else "interrupted")), number
        if status:
            yield from _observed("rule_duration_seconds", bucket, number, total)


def _calls(connection: Connection, since: datetime, until: datetime) -> Samples:
    groups = model_calls.c.outcome, _bucket(model_calls.c.latency_s)
    summed = model_calls.c["latency_s", "input_tokens", "cached_tokens", "output_tokens", "cost"]
    query = select(*groups, func.count(), *(func.coalesce(func.sum(column), 0) for column in summed)).group_by(*groups)
    query = query.where(model_calls.c.created_at >= since, model_calls.c.created_at < until)
    for outcome, bucket, number, seconds, *tokens, cost in connection.execute(query):
        if outcome != "reserved":
            yield ("model_calls", outcome), number
            yield ("cost_usd",), cost
            yield from zip(
                (("tokens", kind) for kind in ("input", "cached", "output")), map(float, tokens), strict=True
            )
            yield from _observed("model_latency_seconds", bucket, number, seconds)


def _waiting(connection: Connection) -> Samples:
    for state in ("queued", "running"):
        these = evaluations.c.state == state, evaluations.c.parent_id.is_(None)
        number, oldest = connection.execute(
            select(func.count(), func.min(evaluations.c.created_at)).where(*these)
        ).one()
        yield ("open_evaluations", state), number
        yield ("queue_age_seconds", state), _age(oldest)
    for name, states in {"pending": OPEN, "dead": ("dead",)}.items():
        query = select(func.count(), func.min(outbox.c.created_at)).where(outbox.c.state.in_(states))
        number, oldest = connection.execute(query).one()
        yield ("outbox_entries", name), number
        yield ("outbox_age_seconds", name), _age(oldest)


def _bucket(seconds: ColumnElement[Any]) -> ColumnElement[int]:
    """The place in BUCKETS of the first bound that holds the value."""
    places = [(seconds <= bound, place) for place, bound in enumerate(BUCKETS[:-1])]
    return case(*places, else_=len(places)).label("bucket")


def _observed(histogram: str, bucket: int, number: int, total: float | None) -> Samples:
    yield (histogram, "sum"), float(total or 0)
    for bound in BUCKETS[bucket:]:
        yield (histogram, str(bound)), number


def _age(moment: datetime | None) -> float:
    return (now() - moment).total_seconds() if moment else 0.0
