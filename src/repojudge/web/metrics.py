"""`/metrics`, for Prometheus. No label names a tenant, repository or rule, so the route needs no token."""

from collections.abc import Iterator
from dataclasses import dataclass

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from repojudge.store.metrics import BUCKETS, Series
from repojudge.web.access import Db

router = APIRouter(tags=["monitoring"])

_PLAIN: tuple[tuple[type[CounterMetricFamily | GaugeMetricFamily], str, str, list[str]], ...] = (
    (CounterMetricFamily, "evaluations", "Evaluations that ended.", ["verdict", "trigger"]),
    (CounterMetricFamily, "rules", "Rules of the evaluations that ended.", ["status", "error_kind"]),
    (CounterMetricFamily, "model_calls", "Model calls: `ok`, or the kind of error.", ["outcome"]),
    (CounterMetricFamily, "tokens", "Tokens that providers reported. Cached ones are part of the input.", ["kind"]),
    (CounterMetricFamily, "cost_usd", "What model calls of known price cost.", []),
    (GaugeMetricFamily, "open_evaluations", "Evaluations that have not ended.", ["state"]),
    (GaugeMetricFamily, "queue_age_seconds", "The age of the oldest such evaluation.", ["state"]),
    (GaugeMetricFamily, "outbox_entries", "Outbox entries that are not delivered.", ["state"]),
    (GaugeMetricFamily, "outbox_age_seconds", "The age of the oldest such entry.", ["state"]),
)
_HISTOGRAMS = {
    "evaluation_duration_seconds": "From the trigger to the verdict.",
    "rule_duration_seconds": "How long a rule ran.",
    "model_latency_seconds": "How long a model call took.",
}


@dataclass(frozen=True)
class _Reading(Collector):
    values: dict[Series, float]

    def collect(self) -> Iterator[Metric]:
        for kind, name, meaning, labels in _PLAIN:
            family = kind(f"repojudge_{name}", meaning, labels=labels)
            for series, value in self.values.items():
                if series[0] == name:
                    family.add_metric(series[1:], value)
            yield family
        for name, meaning in _HISTOGRAMS.items():
            buckets = [(f"{b:.1f}".replace("inf", "+Inf"), self.values.get((name, str(b)), 0)) for b in BUCKETS]
            yield HistogramMetricFamily(f"repojudge_{name}", meaning, buckets, self.values.get((name, "sum"), 0))


@router.get("/metrics", response_class=Response)
def metrics(request: Request, database: Db) -> Response:
    """Outcomes, errors, latency, tokens, cost and queue age, over all processes that share the database."""
    with database.read() as connection:
        values = request.app.state.tally.read(connection)
    return Response(generate_latest(_Reading(values)), media_type=CONTENT_TYPE_PLAIN_0_0_4)
