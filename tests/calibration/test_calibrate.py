"""Scripted models show that the figures are worked out rightly. They say nothing of any real model."""

import json
import math
import random
import re

import pytest

from repojudge.rules.examples import ExampleEntry, examples_yaml
from tests.support.provider import Reply, answer, cite, error

pytestmark = pytest.mark.usefixtures("prefect_api")

LABELS = ["fail"] * 5 + ["pass"] * 7
RULE = "id: {}\ntitle: t\nchecks: [{{id: sound, expect: It is sound., leads: {{regex: suspect}}}}]"


@pytest.fixture
def calibrate(cli, provider, make_repo):
    """Examples 0 to 11, of which the even ones belong to one rule and the odd ones to another."""
    files = {"pack.yaml": "passes: [{id: main, max_turns: 0, model: openai/not-this-one}]"}
    for start, rule in enumerate(("even", "odd")):
        examples = [
            ExampleEntry(name=f"secret name {n}", files={"app.py": f"suspect({n})\n"}, expect={"sound": LABELS[n]})
            for n in range(start, len(LABELS), 2)
        ]
        cleared = ExampleEntry(name="code clears it", files={"app.py": "x = 1\n"}, expect={"sound": "pass"})
        files |= {f"{rule}.yaml": RULE.format(rule), f"{rule}.examples.yaml": examples_yaml(rule, [*examples, cleared])}
    folder = make_repo(files)

    def run(*flags, style="json"):
        outcome = cli("calibrate", "--rules", folder, *provider.flags, "--format", style, *flags)
        return outcome._replace(out=json.loads(outcome.out)) if style == "json" and outcome.out else outcome

    return run


def number(request):
    return int(re.search(r"suspect\((\d+)\)", request.text)[1])


def saying(answers):
    return lambda request: answer(request, answers[number(request)])


def wilson(hits, trials):
    """The roots of (p - observed)^2 = z^2 p (1 - p) / trials, which is the interval's definition."""
    k, observed = 1.959964**2 / trials, hits / trials
    a, b, c = 1 + k, -(2 * observed + k), observed**2
    return pytest.approx([(-b + sign * math.sqrt(b * b - 4 * a * c)) / (2 * a) for sign in (-1, 1)], abs=1e-5)


@pytest.mark.parametrize(
    "answers",
    [["pass"] * 12, ["fail"] * 12, random.Random(7).choices(["pass", "fail"], k=12)],
    ids=["always pass", "always fail", "at random"],
)
def test_a_model_that_knows_nothing_is_no_better_than_the_baseline(calibrate, provider, answers):
    provider.script = saying(answers)
    code, result, _ = calibrate()

    right = [said == label for said, label in zip(answers, LABELS, strict=True)]
    caught = answers[:5].count("fail")
    assert (code, result["examples"], result["better_than_baseline"]) == (0, 12, False)
    assert (result["agreement"], result["baseline_agreement"]) == (sum(right) / 12, 7 / 12)
    assert (result["precision"], result["recall"]) == (caught / max(answers.count("fail"), 1), caught / 5)
    assert result["intervals"]["agreement"] == wilson(sum(right), 12)
    assert result["intervals"]["recall"] == wilson(caught, 5)
    assert result["intervals"]["precision"] == (wilson(caught, answers.count("fail")) if "fail" in answers else [0, 1])
    assert result["rules"]["odd"]["agreement"] == sum(right[1::2]) / 6
    assert result["input_tokens"] + result["output_tokens"] == provider.tokens
    assert {request.model for request in provider.requests} == {"scripted"}
    assert not any("secret name" in request.raw for request in provider.requests)
    assert "No better than chance" in calibrate(style="text").out


def test_abstentions_errors_and_invented_citations_are_counted_apart(calibrate, provider):
    def script(request):
        match number(request):
            case 0:
                return answer(request, "not_assessed")
            case 1:
                return answer(request, "fail", evidence=[cite("app.py", 99, "never written")])
            case 5:
                return Reply("I would rather talk about the weather.")
        return answer(request, LABELS[number(request)])

    provider.script = script
    code, result, _ = calibrate()
    assert (code, result["correct"], result["wrong"], result["abstentions"], result["errors"]) == (0, 9, 0, 1, 2)
    assert (result["agreement"], result["precision"], result["recall"]) == (9 / 12, 1, 3 / 5)
    assert result["error_kinds"] == {"unproven": 1, "malformed": 1}
    assert (result["rules"]["odd"]["invented_citations"], result["rules"]["even"]["invented_citations"]) == (1, 0)


def test_repeats_measure_steadiness_and_do_not_narrow_the_intervals(calibrate, provider):
    provider.script = saying(["pass"] * 12)
    first = calibrate("--sample", 4).out
    provider.script = saying(LABELS)
    second = calibrate("--sample", 4, "--repeats", 2).out
    assert (first["repeat_agreement"], first["baseline_agreement"], second["repeat_agreement"]) == (None, 0.5, 0.5)
    assert (second["intervals"], len(provider.requests)) == (first["intervals"], 8)


def test_a_regression_fails_the_job_and_noise_does_not(calibrate, provider, tmp_path):
    provider.script = saying(LABELS)
    good = calibrate("--min-agreement", 0.9)
    assert (good.code, good.out["better_than_baseline"]) == (0, True)
    (tmp_path / "good.json").write_text(json.dumps(good.out), encoding="utf-16")

    provider.script = saying(["fail"] * 12)
    (tmp_path / "prompts").mkdir()
    (tmp_path / "prompts" / "system.md").write_text("Be harsh.")
    code, worse, err = calibrate("--against", "good.json", "--prompt-version", "prompts")
    assert (code, worse["comparison"]["outcome"], worse["comparison"]["p_value"]) == (1, "worse", 0.5**7)
    assert "7 examples lost" in err
    assert "Be harsh." in provider.requests[-1].text

    provider.script = saying([*LABELS[:-1], "fail"])
    noise = calibrate("--against", "good.json", "--no-reuse", style="text")
    assert (noise.code, "Not clearly different from" in noise.out, "secret name 11" in noise.out) == (0, True, True)
    assert calibrate("--min-agreement", 0.95).code == 1


def test_a_budget_stops_it_and_the_same_command_pays_only_for_the_rest(calibrate, provider):
    provider.script = saying(LABELS)
    code, partial, err = calibrate("--max-tokens", 9000)
    assert (code, "budget" in err, "budget" in partial["interruption"]) == (3, True, True)
    assert 0 < partial["correct"] < 12
    assert provider.tokens <= 9000

    code, whole, _ = calibrate()
    assert (code, whole["agreement"], len(provider.requests)) == (0, 1, 12)
    assert whole["spend"]["model_calls"] == 12 - partial["correct"]


def test_a_provider_that_refuses_the_key_measures_nothing(calibrate, provider):
    provider.script = lambda request: error(401)
    code, result, _ = calibrate()
    assert (code, result["errors"], result["correct"], result["error_kinds"]) == (3, 12, 0, {"authentication": 12})


def test_fields_are_compared_with_their_labels(cli, provider, make_repo):
    rule = "id: a\ntitle: t\nchecks: [{id: c, expect: e}]\nfields: {total: decimal, name: text, unlabelled: text}"
    example = ExampleEntry(name="n", files={"a.txt": "ACME 5.00\n"}, fields={"total": "5.00", "name": "Other"})
    folder = make_repo({"a.yaml": rule, "a.examples.yaml": examples_yaml("a", [example])})
    proof = [cite("a.txt", 1, "ACME 5.00")]
    provider.script = lambda request: answer(request, fields={"total": "5", "name": "ACME"}, evidence=proof)
    result = json.loads(cli("calibrate", "--rules", folder, *provider.flags, "--format", "json").out)
    assert (result["field_agreement"], result["cases"][0]["runs"][0]["wrong_fields"]) == (0.5, ["name"])


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--against", "absent.json"], "Cannot read absent.json"),
        (["--against", "other.json"], "is not the output of"),
        (["--min-agreement", "80"], "a rate from 0 to 1"),
        (["--only", "evn"], "Did you mean `even`"),
        (["--prompt-version", "99"], "no prompt version 99"),
        (["--model", ""], "Name the model"),
    ],
)
def test_bad_usage_is_refused_before_any_call(calibrate, provider, tmp_path, flags, message):
    (tmp_path / "other.json").write_text('{"verdict": "pass"}')
    outcome = calibrate(*flags)
    assert (outcome.code, provider.requests) == (2, [])
    assert message in outcome.err
