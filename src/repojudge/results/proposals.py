"""What a reviewer can decide, and what tells whether a later evaluation proposes the same thing."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from pydantic import Field, JsonValue

from repojudge.results.model import CheckResult, EvaluationResult, Evidence, Record, RuleResult, Severity, Status


class Proposal(Record):
    """A check or field that a model decided, or a check that needs approval."""

    subject: str
    """`rule/check` or `rule/fields/name`."""
    rule_id: str
    rule_digest: str
    severity: Severity
    status: Status | None = None
    """Null for a field."""
    value: JsonValue = None
    reasoning: str = ""
    by_model: bool = True
    waiting: bool = False
    needs_approval: bool = False
    """It waits because its rule says so, and not because a second opinion disputes it."""
    basis: str
    """A digest of the rule, the answer and the cited code; of the whole source, where nothing is cited."""
    wording: str
    """A digest of the rule, the answer and its reasoning."""
    reused: bool = False
    findings: dict[str, str] = Field(default_factory=dict)
    """Where each of `findings_if_failed` starts, as `path:line`, by its key."""

    def repeats(self, earlier: "Proposal") -> bool:
        """A reused result read nothing that changed, so it repeats itself even if it cites nothing."""
        return self.basis == earlier.basis or (self.reused and self.wording == earlier.wording)


def check_subject(rule: RuleResult, check: CheckResult) -> str:
    return f"{rule.id}/{check.id}"


def field_subject(rule: RuleResult, name: str) -> str:
    return f"{rule.id}/fields/{name}"


def is_proposal(check: CheckResult) -> bool:
    return check.awaiting_review or (check.decided_by == "model" and check.status != "error")


def proposals_of(result: EvaluationResult) -> Iterator[Proposal]:
    source = result.snapshot or result.evaluation_id
    for rule in result.rules:
        yield from (_of_check(rule, check, source) for check in rule.checks if is_proposal(check))
        yield from (
            _of_field(rule, name, source) for name, detail in rule.field_details.items() if detail.decided_by == "model"
        )


def findings_if_failed(check: CheckResult) -> Sequence[Evidence]:
    """The places that the check holds against the code if it fails. Overruling a pass revives its dismissed leads."""
    dismissed = [lead for lead in check.leads if lead.outcome == "dismissed"]
    return check.evidence if check.status == "fail" or not dismissed else dismissed


def finding_keys(places: Iterable[Evidence]) -> list[str]:
    """Each survives moved lines. The same text in another file, or once more in this one, has another key."""
    seen: Counter[str] = Counter()
    keys = []
    for place in places:
        name = f"{_digest(_cited([place]))}:{_digest(place.path)}"
        seen[name] += 1
        keys.append(f"{name}:{seen[name]}")
    return keys


def _of_check(rule: RuleResult, check: CheckResult, source: str) -> Proposal:
    disputed = check.second_opinion is not None and not check.second_opinion.agrees
    # An approval releases the rule's fields too, so it covers these values and no others.
    approval = check.awaiting_review and not disputed
    answer = check.status, rule.fields if approval else None
    cited = _cited(check.evidence if check.status == "fail" else (*check.evidence, *check.leads))
    places = findings_if_failed(check)
    return Proposal(
        subject=check_subject(rule, check),
        rule_id=rule.id,
        rule_digest=rule.digest,
        severity=check.severity,
        status=check.status,
        reasoning=check.reasoning,
        by_model=check.decided_by == "model",
        waiting=check.awaiting_review,
        needs_approval=approval,
        basis=_digest(rule.digest, answer, cited or source),
        wording=_digest(rule.digest, answer, cited, check.reasoning),
        reused=rule.reused,
        findings={key: f"{e.path}:{e.start_line}" for key, e in zip(finding_keys(places), places, strict=True)},
    )


def _of_field(rule: RuleResult, name: str, source: str) -> Proposal:
    value, detail = rule.fields.get(name), rule.field_details[name]
    cited = _cited(detail.evidence)
    return Proposal(
        subject=field_subject(rule, name),
        rule_id=rule.id,
        rule_digest=rule.digest,
        severity=rule.severity,
        value=value,
        reasoning=detail.note,
        basis=_digest(rule.digest, value, cited or source),
        wording=_digest(rule.digest, rule.fields, cited, [check.reasoning for check in rule.checks]),
        reused=rule.reused,
    )


def _cited(places: Sequence[Evidence]) -> list[str]:
    return sorted(" ".join(place.quote.split()) or place.path for place in places)


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:24]
