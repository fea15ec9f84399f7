import pytest
from hypothesis import given
from hypothesis import strategies as st

from repojudge.results import CheckResult, EvaluationResult, Gate, RuleResult
from repojudge.results.verdict import conclude, rule_status

STATUSES = ["pass", "fail", "not_applicable", "not_assessed", "error"]


def concluded(*checks, **more):
    made = tuple(
        CheckResult(id=f"c{n}", status=status, severity=severity) for n, (status, severity) in enumerate(checks)
    )
    rule = RuleResult(id="rule", status=rule_status(made), checks=made)
    return conclude(EvaluationResult(evaluation_id="e", rules=(rule,), **more))


def test_the_score_weighs_decided_checks_and_coverage_counts_applicable_ones():
    result = concluded(("pass", "critical"), ("fail", "minor"), ("not_assessed", "major"), ("not_applicable", "major"))
    assert (result.verdict, result.score, result.coverage) == ("pass", 83.3, 0.667)


@pytest.mark.parametrize(
    ("checks", "gate", "verdict"),
    [
        ([("fail", "critical"), *[("pass", "critical")] * 20], Gate(), "fail"),
        ([("fail", "major"), ("pass", "major")], Gate(), "fail"),
        ([*[("fail", "minor")] * 3, *[("pass", "minor")] * 7], Gate(), "pass"),
        ([("fail", "major"), *[("pass", "major")] * 9], Gate(fail_on="major"), "fail"),
        ([("fail", "critical")], Gate(fail_on="none", min_score=0), "pass"),
        ([("not_assessed", "major"), ("not_applicable", "major")], Gate(min_score=0), "incomplete"),
    ],
)
def test_the_gate(checks, gate, verdict):
    assert concluded(*checks, gate=gate).verdict == verdict


@given(st.lists(st.tuples(st.sampled_from(STATUSES), st.sampled_from(["critical", "major", "minor"]))))
def test_an_error_or_an_interruption_is_always_incomplete(checks):
    assert concluded(*checks, ("error", "minor")).verdict == "incomplete"
    assert concluded(*checks, interruption="Cancelled.").verdict == "incomplete"
