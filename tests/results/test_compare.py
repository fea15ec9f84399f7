from hypothesis import given
from hypothesis import strategies as st

from repojudge.results import CheckResult, EvaluationResult, Evidence, Excerpt, Lead, RuleResult, SkippedFile, Waived
from repojudge.results.compare import compared
from repojudge.results.findings import findings_of
from repojudge.results.verdict import conclude


def place(quote, path="a.py", line=1, around=None, kind=Evidence):
    context = Excerpt(start_line=line, text=around) if around else None
    return kind(path=path, start_line=line, end_line=line, quote=quote, context=context)


def result(*evidence, status="fail", skipped=(), **more):
    check = CheckResult(id="check", status=status, evidence=evidence, **{"decided_by": "code"} | more)
    rule = RuleResult(id="rule", status=status, checks=(check,))
    return EvaluationResult(evaluation_id="e", rules=(rule,), skipped_files=skipped)


def counts(now, before):
    found = compared(now, before, "main").comparison
    return {name: len(findings) for name, findings in found if name != "baseline" and findings}


places = st.builds(place, st.sampled_from(["x = 1", "y = 2", "z = 3"]), st.sampled_from("abc"), st.integers(1, 99))


@given(st.lists(places, min_size=1), st.data())
def test_moved_and_reindented_findings_are_unchanged_and_one_more_is_new(old, data):
    moved = [place(f"\t{p.quote}", data.draw(st.sampled_from("cde")), data.draw(st.integers(1, 99))) for p in old]
    assert counts(result(*moved), result(*old)) == {"unchanged": len(old)}
    assert counts(result(*moved, data.draw(places)), result(*old)) == {"unchanged": len(old), "new": 1}
    assert len({finding.fingerprint for finding in findings_of(result(*old))}) == len(old)


def test_among_equal_findings_the_one_that_was_added_is_new():
    old = [place("except: pass", line=10, around="def load():"), place("except: pass", line=20, around="def save():")]
    now = [place("except: pass", line=5, around="def send():"), *(p.model_copy(update={"path": "b.py"}) for p in old)]
    outcome = conclude(compared(result(*now), result(*old), "main"))
    assert outcome.verdict == "fail"
    assert [(f.evidence.path, f.evidence.start_line) for f in outcome.comparison.new] == [("a.py", 5)]


def test_only_a_fault_that_was_looked_for_again_is_fixed():
    fault, before = place("eval(text)"), result(place("eval(text)"))
    assert counts(result(status="pass"), before) == {"fixed": 1}
    for now in (
        result(status="not_assessed"),
        result(status="error"),
        EvaluationResult(evaluation_id="e"),
        result(status="pass", waived=(Waived(evidence=fault, reason="Later.", origin="a.py:1"),)),
        result(status="pass", skipped=(SkippedFile(path="a.py", reason="too large"),)),
    ):
        assert counts(now, before) == {"no_longer_assessed": 1}


def test_a_model_that_rewords_and_cites_other_lines_finds_nothing_new():
    body, judged = (
        "def pay(order):\n    total = order.price * 1.2\n    charge(total)",
        {"kind": "judged", "decided_by": "model"},
    )
    before = result(place("total = order.price * 1.2", around=body), reasoning="Tax is worked out here.", **judged)
    reworded = result(place(body, around=body), reasoning="The handler holds business logic.", **judged)
    assert counts(reworded, before) == {"unchanged": 1}
    assert counts(result(place("discount = order.price / 10"), **judged), before) == {"new": 1, "fixed": 1}


def test_a_lead_that_the_baseline_had_not_judged_is_not_new():
    before = result(status="not_assessed", kind="lead", leads=(place("run(command)", kind=Lead),))
    now = result(place("run(command)"), place("run(other)"), kind="lead", decided_by="model")
    assert counts(now, before) == {"unchanged": 1, "new": 1}
