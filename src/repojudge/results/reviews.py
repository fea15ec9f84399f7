"""What a reviewer's decisions make of a result. The proposal itself is never changed."""

from collections.abc import Collection, Mapping, Sequence

from pydantic import Field, JsonValue

from repojudge.results.findings import findings_of
from repojudge.results.model import (
    CheckResult,
    Comparison,
    EvaluationResult,
    Evidence,
    Lead,
    Record,
    Review,
    RuleResult,
    Status,
)
from repojudge.results.proposals import Proposal, check_subject, field_subject, finding_keys, findings_if_failed
from repojudge.results.verdict import conclude, with_checks

# To reject a verdict is to hold its opposite. To reject "does not apply" leaves the question open.
WHEN_REJECTED: dict[Status | None, Status] = {"fail": "pass", "pass": "fail"}


class Recheck(Record):
    """What the code checks that read a rule's fields say of these corrected values."""

    snapshot: str
    fields: dict[str, JsonValue]
    checks: tuple[CheckResult, ...]


class Ruling(Record):
    """The effect of review on one proposal. With no `review`, it only drops findings that were dismissed before."""

    review: Review | None = None
    status: Status | None = None
    value: JsonValue = None
    dismissed: dict[str, str] = Field(default_factory=dict)
    """Who dismissed a finding and why, by its key."""
    recheck: Recheck | None = None


class Precedent(Record):
    evaluation_id: str
    proposal: Proposal
    ruling: Ruling


def carry_over(evaluation_id: str, proposal: Proposal, earlier: Mapping[str, Sequence[Precedent]]) -> Ruling | None:
    """What the decisions made so far, by subject and newest first, say of this proposal."""
    precedents = [p for p in earlier.get(proposal.subject, ()) if p.proposal.rule_digest == proposal.rule_digest]
    # An evaluation that is resumed or checked again keeps its own decisions.
    if own := [p for p in precedents if (p.evaluation_id, p.proposal.basis) == (evaluation_id, proposal.basis)]:
        return own[0].ruling
    precedents = [precedent for precedent in precedents if precedent.evaluation_id != evaluation_id]
    if same := next((p for p in precedents if proposal.repeats(p.proposal)), None):
        key_now = _moved_keys(same.proposal.findings, proposal.findings)
        dismissed = {key_now[key]: why for key, why in same.ruling.dismissed.items() if key in key_now}
        return same.ruling.model_copy(update={"review": _carried(same), "dismissed": dismissed})
    if proposal.status != "fail" or proposal.needs_approval:
        return None
    latest = {key: p for p in reversed(precedents) for key in p.proposal.findings if key in proposal.findings}
    dismissed = {key: by.ruling.dismissed[key] for key, by in latest.items() if key in by.ruling.dismissed}
    if not dismissed:
        return None
    if len(dismissed) < len(proposal.findings):
        return Ruling(dismissed=dismissed)
    return Ruling(review=_carried(latest[min(dismissed)]), status="pass", dismissed=dismissed)


def _carried(precedent: Precedent) -> Review | None:
    review = precedent.ruling.review
    return review and review.model_copy(update={"carried_from": precedent.evaluation_id})


def _moved_keys(before: Collection[str], now: Collection[str]) -> dict[str, str]:
    """Pairs the keys of the same findings, some in renamed files. Keys sort by the cited text, so those line up."""
    moved = zip(sorted(set(before) - set(now)), sorted(set(now) - set(before)), strict=False)
    return {key: key for key in now} | dict(moved)


def corrected_fields(rule: RuleResult, rulings: Mapping[str, Ruling]) -> dict[str, JsonValue]:
    subjects = {name: field_subject(rule, name) for name in rule.fields}
    return rule.fields | {name: rulings[subject].value for name, subject in subjects.items() if subject in rulings}


def with_rechecks(result: EvaluationResult, rulings: Mapping[str, Ruling]) -> EvaluationResult:
    """The result with what code says of the fields as they now stand. That is then what a reviewer decides."""
    rules = []
    for rule in result.rules:
        now = result.snapshot, corrected_fields(rule, rulings)
        rechecks = (ruling.recheck for name in rule.fields if (ruling := rulings.get(field_subject(rule, name))))
        again = {c.id: c for done in rechecks if done and (done.snapshot, done.fields) == now for c in done.checks}
        checks = (_aged(rule.id, again[c.id], result.comparison) if c.id in again else c for c in rule.checks)
        rules.append(with_checks(rule, checks) if again else rule)
    return result.model_copy(update={"rules": tuple(rules)})


def apply_rulings(result: EvaluationResult, rulings: Mapping[str, Ruling]) -> EvaluationResult:
    if rulings:
        rules = tuple(_ruled_rule(rule, rulings, result.comparison) for rule in with_rechecks(result, rulings).rules)
        result = result.model_copy(update={"rules": rules})
        result = result.model_copy(update={"comparison": result.comparison and _compared(result, result.comparison)})
    return conclude(result)


def _ruled_rule(rule: RuleResult, rulings: Mapping[str, Ruling], comparison: Comparison | None) -> RuleResult:
    fields, details = corrected_fields(rule, rulings), dict(rule.field_details)
    for name, detail in rule.field_details.items():
        if ruling := rulings.get(field_subject(rule, name)):
            details[name] = detail.model_copy(update={"decided_by": "reviewer", "review": ruling.review})
    checks = []
    for check in rule.checks:
        if ruling := rulings.get(check_subject(rule, check)):
            check = _aged(rule.id, _ruled_check(check, ruling), comparison)
        checks.append(check)
    return with_checks(rule.model_copy(update={"fields": fields, "field_details": details}), checks)


def _ruled_check(check: CheckResult, ruling: Ruling) -> CheckResult:
    status, review = ruling.status or check.status, ruling.review
    if "fail" in (status, check.status):
        check = _with_findings(check, ruling, failed=status == "fail")
    if review is None:
        return check
    reasoning = check.reasoning
    if status != check.status:
        reasoning = f"A reviewer overruled the proposal, which said: {reasoning}"
    if status == "pass" and any(lead.outcome == "unjudged" for lead in check.leads):
        status = "not_assessed"
    decided = {"decided_by": "reviewer", "review": review, "awaiting_review": False, "confidence": None}
    absence = check.absence if status == "fail" else None
    return check.model_copy(update={"status": status, "reasoning": reasoning, "absence": absence, **decided})


def _with_findings(check: CheckResult, ruling: Ruling, *, failed: bool) -> CheckResult:
    """The findings that stand are the check's evidence. The others stay in sight, as dismissed leads."""
    places = findings_if_failed(check)
    leads = {(lead.path, lead.start_line): lead for lead in check.leads}
    evidence = []
    for key, place in zip(finding_keys(places), places, strict=True):
        where, plain = (place.path, place.start_line), place.model_dump(include=set(Evidence.model_fields))
        if failed and key not in ruling.dismissed:
            evidence.append(Evidence(**plain))
            if where in leads:
                leads[where] = leads[where].model_copy(update={"outcome": "confirmed"})
        else:
            reasoning = ruling.dismissed.get(key) or "Dismissed by a reviewer."
            leads[where] = Lead(**plain | {"new": None}, outcome="dismissed", reasoning=reasoning)
    kept = [lead for lead in leads.values() if failed or lead.outcome != "confirmed"]
    return check.model_copy(update={"evidence": tuple(evidence), "leads": tuple(kept)})


def _aged(rule_id: str, check: CheckResult, comparison: Comparison | None) -> CheckResult:
    """Under a baseline, a failure that only review made count is new unless the baseline had it."""
    if comparison is None or check.status != "fail":
        return check.model_copy(update={"new": None})
    known = (*comparison.fixed, *comparison.no_longer_assessed)
    new = not any((finding.rule_id, finding.check_id) == (rule_id, check.id) for finding in known)
    evidence = tuple(e if e.new is not None else e.model_copy(update={"new": new}) for e in check.evidence)
    new = any(place.new for place in evidence) if evidence else new if check.new is None else check.new
    return check.model_copy(update={"evidence": evidence, "new": new})


def _compared(result: EvaluationResult, comparison: Comparison) -> Comparison:
    findings = findings_of(result)
    standing = {finding.fingerprint for finding in findings}
    return Comparison(
        baseline=comparison.baseline,
        new=tuple(finding for finding in findings if finding.new),
        unchanged=tuple(finding for finding in findings if not finding.new),
        fixed=tuple(finding for finding in comparison.fixed if finding.fingerprint not in standing),
        no_longer_assessed=tuple(f for f in comparison.no_longer_assessed if f.fingerprint not in standing),
    )
