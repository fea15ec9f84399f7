"""The gate before every model call."""

import json
import threading
from dataclasses import replace

import pytest

from repojudge.store import calls
from tests.support.evaluations import independent_rules, reads_then_decides, statuses
from tests.support.provider import answer


@pytest.fixture
def evaluate(provider, make_pack, repository):
    """The arguments that evaluate so many independent rules."""
    provider.script = reads_then_decides
    return lambda rules: ("evaluate", repository, "--rules", make_pack(independent_rules(rules)), *provider.flags)


@pytest.mark.parametrize("reports_usage", [True, False])
def test_a_small_budget_is_kept_and_finishes_some_of_forty_rules(run_json, evaluate, provider, reports_usage):
    provider.script = lambda request: replace(reads_then_decides(request), usage=reports_usage)
    code, result = run_json(*evaluate(40), "--max-tokens", 60_000)
    finished = [rule for rule, status in statuses(result).items() if status != "error"]
    assert code == 3
    assert 30_000 < provider.tokens <= 60_000
    assert len({request.rule for request in provider.requests}) - 3 <= len(finished) < 40
    assert "budget of 60,000 tokens" in result["reasons"][0]
    assert (result["spend"]["input_tokens"] is not None) == reports_usage

    provider.requests = []
    assert run_json("resume", result["evaluation_id"], "--max-tokens", 10**7)[0] in (0, 1)
    assert not {request.rule for request in provider.requests} & set(finished)


def test_answers_of_the_greatest_length_cannot_overshoot(run_json, evaluate, provider):
    provider.script = lambda request: replace(answer(request), content="word " * 10_000)
    run_json(*evaluate(40), "--max-tokens", 100_000)
    assert 0 < provider.tokens <= 100_000


def test_a_cost_limit_needs_a_price_and_is_then_kept(cli, run_json, evaluate, provider, monkeypatch):
    refused = cli(*evaluate(10), "--max-cost", 0.2)
    assert (refused.code, provider.requests) == (2, [])
    assert "REPOJUDGE_PRICES" in refused.err
    monkeypatch.setenv("REPOJUDGE_PRICES", json.dumps({provider.model: {"input": 10, "output": 10}}))
    code, result = run_json(*evaluate(10), "--max-cost", 0.2)
    assert code == 3
    assert 0 < result["spend"]["cost"] <= 0.2


@pytest.mark.parametrize(
    ("settings_file", "named"),
    [
        ("daily_max_tokens: 20000", "Today's budget of 20,000"),
        ("tenants: {default: {max_tokens: 20000}}", "The budget of tenant default"),
        ("tenants: {default: {daily_max_tokens: 20000}}", "Today's budget of tenant default"),
    ],
)
def test_shared_budgets_span_evaluations(run_json, evaluate, provider, home, settings_file, named):
    (home / "config.yaml").write_text(settings_file)
    results = [run_json(*evaluate(3), "--no-reuse")[1] for _ in range(2)]
    assert provider.tokens <= 20_000
    assert results[0]["verdict"] != "incomplete"
    assert named in results[1]["reasons"][0]


def test_a_tenant_may_use_only_its_models(cli, evaluate, home, provider):
    (home / "config.yaml").write_text("tenants: {default: {allowed_models: ['anthropic/*']}}")
    outcome = cli(*evaluate(1))
    assert (outcome.code, provider.requests) == (2, [])
    assert "may not use the model openai/scripted" in outcome.err


def test_the_off_switch_stops_a_run_in_progress(cli, run_json, evaluate, provider, database):
    released = threading.Event()

    def switch_off_and_hang(request):
        database.run(calls.switch_models, enabled=False)
        released.wait(120)
        return answer(request)

    provider.script = switch_off_and_hang
    code, result = run_json(*evaluate(2))
    released.set()
    assert code == 3
    assert "switched off" in result["reasons"][0]
    assert cli("models").out == "Model calls are off.\n"
    cli("models", "on")
    provider.script = answer
    assert run_json("resume", result["evaluation_id"])[0] == 0


def test_concurrency_is_a_limit(run_json, evaluate, provider):
    provider.script = lambda request: answer(request).after(0.05)
    assert run_json(*evaluate(8), "--concurrency", 2)[0] == 0
    assert provider.most_at_once <= 2


@pytest.mark.parametrize(
    ("limit", "kind"), [("RULE_TIMEOUT_S=0.3", "time_limit"), ("MAX_INPUT_TOKENS=50", "context_overflow")]
)
def test_limits_on_time_and_input(run_json, evaluate, provider, monkeypatch, limit, kind):
    monkeypatch.setenv(*f"REPOJUDGE_{limit}".split("="))
    provider.script = lambda request: answer(request).after(60)
    code, result = run_json(*evaluate(1))
    assert (code, result["rules"][0]["checks"][0]["error_kind"]) == (3, kind)


def test_a_dry_run_calls_nothing_and_stores_nothing(cli, evaluate, provider):
    plan = json.loads(cli(*evaluate(3), "--dry-run", "--format", "json").out)
    assert plan["input_tokens"] == sum(rule["input_tokens"] for rule in plan["rules"]) > 0
    assert "rule-02" in cli(*evaluate(3), "--dry-run").out
    assert (provider.requests, cli("list", "--format", "json").out) == ([], "[]\n")


def test_a_dry_run_prices_a_hosted_model_without_its_key(cli, repository):
    outcome = cli(
        "evaluate", repository, "--only", "readme", "--model", "openai/gpt-4o", "--dry-run", "--format", "json"
    )
    assert json.loads(outcome.out)["cost"] > 0
