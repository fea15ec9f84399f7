"""A result as a flat list of findings, each with a fingerprint that names the fault and not its place."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from repojudge.results.groups import ungrouped
from repojudge.results.model import CheckResult, EvaluationResult, Evidence, Finding, RuleResult
from repojudge.results.verdict import counted_status, without_proven

Cited = TypeVar("Cited", bound=Evidence)


def identity(rule_id: str, check_id: str, evidence: Evidence | None) -> str:
    """No path, line number, spacing or reasoning goes into it, so it survives moves, renames and rewording."""
    text = f"{rule_id}\0{check_id}\0{identifying_text(evidence)}"
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]


def identifying_text(evidence: Evidence | None) -> str:
    return (evidence.subject or "".join(evidence.quote.split()) or evidence.path) if evidence else ""


def with_fingerprints(rule: RuleResult) -> RuleResult:
    checks = [
        check.model_copy(
            update={
                "evidence": _fingerprinted(rule.id, check.id, check.evidence),
                "leads": _fingerprinted(rule.id, check.id, check.leads),
            }
        )
        for check in rule.checks
    ]
    return rule.model_copy(update={"checks": tuple(checks)})


def _fingerprinted(rule_id: str, check_id: str, places: Iterable[Cited]) -> tuple[Cited, ...]:
    """Places with the same text are numbered, so that a fingerprint is unique in its evaluation."""
    seen: Counter[str] = Counter()
    marked = []
    for place in places:
        name = identity(rule_id, check_id, place)
        seen[name] += 1
        marked.append(place.model_copy(update={"fingerprint": f"{name}:{seen[name]}"}))
    return tuple(marked)


def findings_of(result: EvaluationResult) -> list[Finding]:
    """Those of failed checks, in the pack's order. A proposal that waits for review has none yet."""
    return [
        finding
        for rule in result.rules
        for check in rule.checks
        if counted_status(check) == "fail"
        for finding in findings_in(rule.id, check)
    ]


def distinct_findings(result: EvaluationResult) -> list[Finding]:
    """The same, without a model's confirmations of what a code check of the same rule has proved."""
    leads = {(rule.id, check.id): rule for rule in result.rules for check in rule.checks if check.kind == "lead"}

    def is_echo(finding: Finding) -> bool:
        rule = leads.get((finding.rule_id, finding.check_id))
        return bool(rule and finding.evidence and not unproven(rule, [finding.evidence]))

    return [finding for finding in findings_of(result) if not is_echo(finding)]


def unproven(rule: RuleResult, places: Iterable[Evidence]) -> list[Evidence]:
    """Returns the places that no code check of the rule has as a finding."""
    return without_proven(places, (check for check in rule.checks if check.kind == "code"), old_too=True)


def findings_in(rule_id: str, check: CheckResult) -> list[Finding]:
    """One for each piece of evidence, or one with no place where the fault is an absence."""
    return [
        Finding(
            rule_id=rule_id,
            check_id=check.id,
            severity=check.severity,
            decided_by=check.decided_by,
            message=(place and place.note) or check.reasoning or check.expect,
            fingerprint=place.fingerprint if place else f"{identity(rule_id, check.id, None)}:1",
            evidence=place,
            new=place.new if place else check.new,
        )
        for place in _fingerprinted(rule_id, check.id, check.evidence) or (None,)
    ]


def without_contradictions(rules: Sequence[RuleResult]) -> list[RuleResult]:
    """Takes from each check that code passed the quotes of lines that another check holds to be at fault.

    That other check is one of the same rule, or a critical one of any rule.
    """
    checks = [check for rule in rules for check in rule.checks]
    critical = {line for check in checks if check.severity == "critical" for line in _reported_lines(check)}
    cleaned = []
    for rule in rules:
        reported = critical.union(*map(_reported_lines, rule.checks))
        cleaned.append(rule.model_copy(update={"checks": tuple(_not_quoting(c, reported) for c in rule.checks)}))
    return cleaned


def _reported_lines(check: CheckResult) -> Iterator[tuple[str, int]]:
    findings = check.evidence if check.status == "fail" else ()
    leads = (lead for lead in check.leads if lead.outcome != "dismissed")
    for place in ungrouped([*findings, *leads]):
        if place.subject != place.path:  # a remark on a whole file is none on its first line
            yield from _lines(place)


def _lines(place: Evidence) -> Iterator[tuple[str, int]]:
    return ((place.path, line) for line in range(place.start_line, place.end_line + 1))


def _not_quoting(check: CheckResult, lines: set[tuple[str, int]]) -> CheckResult:
    if check.status != "pass" or check.decided_by != "code":
        return check
    return check.model_copy(update={"evidence": tuple(p for p in check.evidence if lines.isdisjoint(_lines(p)))})
