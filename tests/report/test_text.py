from repojudge.report import text
from repojudge.results import CheckResult, EvaluationResult, Evidence, Lead, RuleResult
from repojudge.results.verdict import conclude

ODD = "</script> `x` @name [red] \x1b[2J\u202e"


def result(*checks):
    rules = tuple(RuleResult(id=f"rule-{n}", status=check.status, checks=(check,)) for n, check in enumerate(checks))
    return conclude(EvaluationResult(evaluation_id="e1", repository="shop", rules=rules))


def failed(severity="major", places=1, quote="eval(text)"):
    evidence = tuple(Evidence(path="a.py", start_line=n + 1, end_line=n + 1, quote=quote) for n in range(places))
    return CheckResult(id="c", status="fail", decided_by="code", severity=severity, evidence=evidence, fix="Parse it.")


def test_it_gives_the_verdict_then_the_worst_finding_then_what_was_not_assessed():
    lead = Lead(path="b.py", start_line=4, end_line=4, quote="run(command)")
    page = text.render(
        result(failed("minor"), failed("critical"), CheckResult(id="c", status="not_assessed", leads=(lead,)))
    )
    expected = ["FAIL  shop  score 0, coverage 67%", "critical rule-1/c", "a.py:1  eval(text)", "Fix: Parse it.",
                "minor    rule-0/c", "1 check not assessed", "--model", "b.py:4"]  # fmt: skip
    positions = [page.index(part) for part in expected]
    assert positions == sorted(positions)


def test_it_fits_two_screens_and_says_what_it_folds():
    many = result(*[failed(places=200)] * 60)
    assert len(text.render(many).splitlines()) <= 70
    assert "and 198 more" in text.render(many)
    assert text.render(many, full=True).count("eval(text)") == 200 * 60


def test_odd_text_stays_text():
    page = text.render(result(failed(quote=ODD).model_copy(update={"reasoning": ODD})))
    assert page.count("</script> `x` @name [red] \\x1b[2J\\u202e") == 2
