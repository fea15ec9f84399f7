import json
import logging
import os
import socket
import subprocess
import sys
import uuid
from collections import Counter

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from repojudge.results import EvaluationResult
from repojudge.results.trace import TraceEvent
from repojudge.settings import load_settings
from repojudge.tracing import configure_logging, rule_trace, trace_verdict
from tests.support.evaluations import independent_rules, reads_then_decides
from tests.support.receiver import Receiver
from tests.support.services import wait_until

USAGE = {"model": "m", "input_tokens": 100, "cached_tokens": 30, "output_tokens": None, "cost": 0.5}
GENERATION = TraceEvent("generation", "explore", USAGE, duration_s=2, input="the prompt", output="the answer")


def point_at(monkeypatch, url):
    monkeypatch.setenv("LANGFUSE_BASE_URL", url)
    monkeypatch.setenv("LANGFUSE_PUBLIC_KEY", uuid.uuid4().hex)  # the SDK keeps one client for each key
    monkeypatch.setenv("LANGFUSE_SECRET_KEY", uuid.uuid4().hex)


@pytest.fixture
def langfuse(monkeypatch):
    with Receiver() as receiver:
        receiver.answer = lambda post: (200, {}, "" if "otel" in post.path else '{"id": "1"}')
        point_at(monkeypatch, receiver.url)
        yield receiver


def spans_at(receiver):
    """Once the root, which is sent last, has come."""

    def received():
        posts = [post for post in receiver.posts if post.path == "/api/public/otel/v1/traces"]
        resources = [r for post in posts for r in ExportTraceServiceRequest.FromString(post.body).resource_spans]
        spans = [span for resource in resources for scope in resource.scope_spans for span in scope.spans]
        return spans if any(not span.parent_span_id for span in spans) else None

    return wait_until(received, "the trace")


def attribute(span, name):
    return next(
        (a.value.string_value or a.value.bool_value for a in span.attributes if a.key == f"langfuse.{name}"), None
    )


def test_forty_rules_give_forty_spans_each_with_its_own_work(langfuse, run_json, provider, repository, make_pack):
    provider.script = reads_then_decides

    _, result = run_json("evaluate", repository, "--rules", make_pack(independent_rules(40)), *provider.flags)

    spans = spans_at(langfuse)
    (root,) = [span for span in spans if not span.parent_span_id]
    rules = {span.span_id: span.name for span in spans if span.parent_span_id == root.span_id}
    assert sorted(rules.values()) == [rule["id"] for rule in result["rules"]]
    assert (len(rules), {span.trace_id for span in spans}) == (40, {root.trace_id})
    assert [span for span in spans if attribute(span, "internal.is_app_root")] == [root]
    below = [span for span in spans if span is not root and span.span_id not in rules]
    work = Counter((rules[span.parent_span_id], attribute(span, "observation.type")) for span in below)
    for rule in result["rules"]:
        assert work[rule["id"], "generation"] == len(provider.requests_for(rule["id"])) > 0
        assert work[rule["id"], "tool"] == rule["tool_calls"] > 0
    assert not any(b"sum(prices)" in post.body for post in langfuse.posts)
    wait_until(lambda: any(b'"verdict"' in post.body and "score" in post.path for post in langfuse.posts), "the score")
    scores = b"".join(post.body for post in langfuse.posts if "score" in post.path).decode()
    assert f'"{result["verdict"]}"' in scores
    assert root.trace_id.hex() in scores


@pytest.mark.parametrize("opted_in", [False, True])
def test_a_generation_has_model_tokens_cost_and_time_but_text_only_on_request(langfuse, opted_in):
    settings = load_settings(trace_prompts=opted_in)
    with rule_trace(settings, "e1", "readme") as trace:
        trace(GENERATION)
        trace(TraceEvent("loop_warning", "same_call"))
    trace_verdict(settings, EvaluationResult(evaluation_id="e1", verdict="pass"))

    spans = {span.name: span for span in spans_at(langfuse)}
    generation = spans["explore"]
    assert attribute(generation, "observation.model.name") == "m"
    assert json.loads(attribute(generation, "observation.usage_details")) == {"input": 70, "input_cached_tokens": 30}
    assert json.loads(attribute(generation, "observation.cost_details")) == {"total": 0.5}
    assert generation.end_time_unix_nano - generation.start_time_unix_nano >= 2e9
    assert attribute(spans["same_call"], "observation.level") == "WARNING"
    assert any(b"the prompt" in post.body for post in langfuse.posts) == opted_in


def test_a_langfuse_that_never_answers_does_not_keep_the_process(monkeypatch):
    program = """
from repojudge.results import EvaluationResult
from repojudge.settings import load_settings
from repojudge.tracing import rule_trace, trace_verdict
with rule_trace(load_settings(), "e1", "readme"):
    trace_verdict(load_settings(), EvaluationResult(evaluation_id="e1", verdict="pass"))
"""
    with socket.create_server(("127.0.0.1", 0)) as silent:
        point_at(monkeypatch, f"http://127.0.0.1:{silent.getsockname()[1]}")
        patient = os.environ | {"LANGFUSE_TIMEOUT": "3600"}
        ended = subprocess.run(
            [sys.executable, "-c", program], env=patient, capture_output=True, text=True, timeout=180
        )

    assert (ended.returncode, "Langfuse did not take the trace" in ended.stderr) == (0, True)


def test_a_transcript_holds_the_text_and_its_failure_is_only_a_warning(tmp_path, capsys):
    settings = load_settings(transcript_dir=tmp_path)
    configure_logging(settings)
    (tmp_path / "blocked").write_text("a file, where a folder is needed")
    for evaluation_id in ("e1", "blocked"):
        with rule_trace(settings, evaluation_id, "readme") as trace:
            trace(GENERATION)

    assert json.loads((tmp_path / "e1" / "readme.jsonl").read_text())["input"] == "the prompt"
    assert "warning evaluation_id=blocked rule_id=readme" in capsys.readouterr().err


@pytest.mark.parametrize("style", ["text", "json"])
def test_log_lines_are_tagged_masked_single_and_free_of_prompts(capsys, style):
    settings = load_settings(log_format=style, log_level="debug", trace_prompts=True)
    configure_logging(settings, lambda text: text.replace("hush", "MASKED"))
    with rule_trace(settings, "e1", "readme") as trace:
        trace(GENERATION)
        logging.getLogger("repojudge.any").warning("%s\nforged \x1b[2J", "hush")
    configure_logging(load_settings())

    lines = capsys.readouterr().err.splitlines()
    assert len(lines) == 2
    assert not any(word in line for line in lines for word in ("the prompt", "hush", "\x1b"))
    if style == "json":
        assert {(json.loads(line)["evaluation_id"], json.loads(line)["rule_id"]) for line in lines} == {
            ("e1", "readme")
        }
    else:
        assert all("evaluation_id=e1 rule_id=readme" in line for line in lines)
