from datetime import timedelta

import pytest
from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import delete, update

from repojudge.results import CheckResult, RuleResult
from repojudge.store import calls, rule_runs
from repojudge.store.tables.base import now
from repojudge.store.tables.core import evaluations, model_calls
from repojudge.web.app import create_app
from tests.support.registered import end, register, start


def scrape(client):
    samples = [s for family in text_string_to_metric_families(client.get("/metrics").text) for s in family.samples]
    return {" ".join([s.name.removeprefix("repojudge_"), *s.labels.values()]): s.value for s in samples}


def evaluate_with_an_outage(database, repository):
    evaluation = start(database, repository)
    check = CheckResult(id="holds", status="error", error_kind="outage")
    rule = RuleResult(id="standard", status="error", duration_s=3, checks=(check,))
    budgets = [calls.Budget("all", "all", None, None)]
    call = calls.CallStart(evaluation.id, "default", evaluation.id, rule.id, "1", "explore", "1", "1", "m")
    answered = calls.CallEnd("ok", 1.5, "p", input_tokens=100, output_tokens=20, cost=0.25)
    with database.write() as connection:
        rule_runs.add_rule_runs(connection, evaluation.id, [rule])
        claim = rule_runs.claim(connection, evaluation.id, rule.id, "key", "owner", 60)
        rule_runs.save_result(connection, claim, "retryable_failure", rule)
        calls.reserve(connection, call, calls.Charge(), budgets)
        calls.settle(connection, call.id, answered, calls.Charge(), budgets)
    end(database, evaluation, "error")


def test_metrics_show_the_work_that_the_database_holds(settings, any_database):
    client, shop = TestClient(create_app(settings, any_database)), register(any_database)
    assert scrape(client)["open_evaluations queued"] == 0
    evaluate_with_an_outage(any_database, shop)
    waiting = start(any_database, shop)
    with any_database.write() as connection:
        earlier = now() - timedelta(hours=1)
        connection.execute(update(evaluations).where(evaluations.c.id == waiting.id).values(created_at=earlier))

    seen = scrape(client)

    expected = {
        "evaluations_total push incomplete": 1,
        "rules_total outage error": 1,
        "model_calls_total ok": 1,
        "tokens_total input": 100,
        "tokens_total output": 20,
        "cost_usd_total": 0.25,
        "model_latency_seconds_bucket 1.0": 0,
        "model_latency_seconds_bucket 2.0": 1,
        "model_latency_seconds_bucket +Inf": 1,
        "rule_duration_seconds_sum": 3,
        "evaluation_duration_seconds_count": 1,
        "open_evaluations queued": 1,
        "outbox_entries pending": 1,
    }
    assert {name: seen[name] for name in expected} == expected
    assert seen["queue_age_seconds queued"] >= 3600
    assert not any(word in name for name in seen for word in ("shop", "default", "standard"))


@pytest.mark.parametrize("pruned", [False, True])
def test_old_work_is_counted_once_and_outlasts_pruning(settings, database, pruned):
    client, shop = TestClient(create_app(settings, database)), register(database)
    evaluate_with_an_outage(database, shop)
    with database.write() as connection:
        connection.execute(update(evaluations).values(finished_at=now() - timedelta(days=1)))
        connection.execute(update(model_calls).values(created_at=now() - timedelta(days=1)))
    scrape(client)
    if pruned:
        with database.write() as connection:
            connection.execute(delete(evaluations))
            connection.execute(delete(model_calls))
    evaluate_with_an_outage(database, shop)

    seen = scrape(client)

    assert (seen["evaluations_total push incomplete"], seen["tokens_total input"]) == (2, 200)
