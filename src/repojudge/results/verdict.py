"""From checks to a rule's status, and from rules to score, coverage and the verdict."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

from repojudge.plural import count
from repojudge.results.model import (
    CheckResult,
    EvaluationResult,
    Evidence,
    Lead,
    RuleResult,
    Severity,
    Status,
    Threshold,
    UnreadLanguage,
    Verdict,
)

_Place = TypeVar("_Place", bound=Evidence)

WEIGHTS: dict[Severity, int] = {"critical": 5, "major": 3, "minor": 1}

# A rule with an unassessed check is not green, whatever its other checks say.
_PRECEDENCE: tuple[Status, ...] = ("fail", "error", "not_assessed", "pass")
_NAMED = 5
_LANGUAGE_NAMES = {
    "asp": "ASP", "cpp": "C++", "csharp": "C#", "fsharp": "F#", "javascript": "JavaScript", "php": "PHP",
    "typescript": "TypeScript",
}  # fmt: skip


def counted_status(check: CheckResult) -> Status:
    """A proposal that waits for a reviewer decides nothing yet."""
    return "not_assessed" if check.awaiting_review else check.status


def rule_status(checks: Iterable[CheckResult]) -> Status:
    seen = {counted_status(check) for check in checks}
    return next((status for status in _PRECEDENCE if status in seen), "not_applicable")


def with_checks(rule: RuleResult, checks: Iterable[CheckResult]) -> RuleResult:
    """The rule with other checks, and the status that follows from them."""
    checks = tuple(checks)
    return rule.model_copy(update={"checks": checks, "status": rule_status(checks)})


def with_error(rule: RuleResult, kind: str, reason: str) -> RuleResult:
    """The rule with each check that is still undecided marked as an error."""
    error = {"status": "error", "error_kind": kind, "reasoning": reason}
    return with_checks(rule, (c.model_copy(update=error) if c.status == "not_assessed" else c for c in rule.checks))


def score(rules: Iterable[RuleResult]) -> float | None:
    """The severity-weighted share of passed checks among those decided, from 0 to 100."""
    weight: dict[Status, int] = defaultdict(int)
    for rule in rules:
        for check in rule.checks:
            weight[counted_status(check)] += WEIGHTS[check.severity]
    decided = weight["pass"] + weight["fail"]
    return round(100 * weight["pass"] / decided, 1) if decided else None


def coverage(rules: Iterable[RuleResult]) -> float:
    """The share of applicable checks that were decided, from 0 to 1."""
    statuses = [counted_status(check) for rule in rules for check in rule.checks]
    applicable = len(statuses) - statuses.count("not_applicable")
    return round((statuses.count("pass") + statuses.count("fail")) / applicable, 3) if applicable else 0.0


def conclude(result: EvaluationResult) -> EvaluationResult:
    """Returns the result with its score, coverage, verdict and reasons worked out from its rules.

    A failed check outweighs a question that is still open, since no answer could make the evaluation pass. A low score
    does not, since it leaves out what is open.
    """
    points = score(result.rules)
    grounds: list[tuple[Verdict, list[str]]] = [
        ("incomplete", _unfinished(result)),
        ("fail", _failed_checks(result)),
        ("incomplete", [*_unread_code(result), *_report_gaps(result), *_open_critical_checks(result)]),
        ("fail", _low_score(result, points)),
    ]
    if points is None and not any(reasons for _, reasons in grounds) and not _nothing_applies_to_change(result):
        grounds.append(("incomplete", ["No check was decided."]))
    verdict = next((verdict for verdict, reasons in grounds if reasons), "pass")
    return result.model_copy(
        update={
            "score": points,
            "coverage": coverage(result.rules),
            "verdict": verdict,
            "reasons": tuple(reason for _, reasons in grounds for reason in reasons),
        }
    )


def interrupted(result: EvaluationResult, reason: str, unfinished: Collection[str]) -> EvaluationResult:
    """Ends a result as incomplete. The rules named in `unfinished` end in error, and the others stay as they are."""
    rules = tuple(with_error(rule, "interrupted", reason) if rule.id in unfinished else rule for rule in result.rules)
    return conclude(result.model_copy(update={"interruption": reason, "rules": rules}))


def _unfinished(result: EvaluationResult) -> list[str]:
    checks = [check for rule in result.rules for check in rule.checks]
    reasons = [result.interruption] if result.interruption else []
    errors: dict[str, list[CheckResult]] = defaultdict(list)
    for check in checks:
        if check.status == "error":
            errors[check.error_kind or "error"].append(check)
    reasons += [
        f"{count(len(same), 'check')} ended in error ({kind}): {same[0].reasoning}"
        for kind, same in errors.items()
        if same[0].reasoning != result.interruption
    ]
    if waiting := sum(check.awaiting_review for check in checks):
        reasons.append(f"{count(waiting, 'result')} must be decided by a reviewer: see `repojudge review list`.")
    return reasons


def _nothing_applies_to_change(result: EvaluationResult) -> bool:
    return bool(result.comparison and result.rules) and all(rule.status == "not_applicable" for rule in result.rules)


def fails_gate(severity: Severity, threshold: Threshold) -> bool:
    return threshold != "none" and WEIGHTS[severity] >= WEIGHTS[threshold]


def _is_gated(result: EvaluationResult, check: CheckResult) -> bool:
    """Whether the check fails the gate."""
    threshold = result.gate.fail_on_new if result.comparison else result.gate.fail_on
    is_old = bool(result.comparison) and check.new is False
    return counted_status(check) == "fail" and not is_old and fails_gate(check.severity, threshold)


def _failed_checks(result: EvaluationResult) -> list[str]:
    failed = [(f"{r.id}/{c.id}", c) for r in result.rules for c in r.checks if _is_gated(result, c)]
    if result.comparison:
        return [f"{name} has a finding that the baseline lacks." for name, _ in failed]
    return [f"The {check.severity} check {name} failed." for name, check in failed]


def _low_score(result: EvaluationResult, points: float | None) -> list[str]:
    if result.comparison or points is None or points >= result.gate.min_score:
        return []
    return [f"The score of {points:g} is under the gate's {result.gate.min_score:g}."]


def _unread_code(result: EvaluationResult) -> list[str]:
    """Returns why code that no probe could read, and no model was given to read, keeps the evaluation from passing."""
    unjudged = (check for rule in result.rules if not had_model(result, rule) for check in rule.checks)
    if not result.scope or not any(check.unread and check.decided_by != "reviewer" for check in unjudged):
        return []
    changed = result.scope.unread_changes
    if changed:
        files = first_few([f"{file.path} ({file.reason})" for file in changed])
        return [
            f"The change has application code that could not be read: {files}. "
            "Give a model, or set that place aside in the base's policy or .gitattributes."
        ]
    if result.comparison and changed is not None:
        return []  # the change touches none of it
    return [f"Much of the production code could not be read: {shares(result.scope.unread)}. Give a model to read it."]


def _report_gaps(result: EvaluationResult) -> list[str]:
    """A gap does not matter where the check has failed anyway, unless it may hide something new."""
    return [
        f"{rule.id}/{check.id} is open. {check.report_gap}"
        for rule in result.rules
        for check in rule.checks
        if check.report_gap and (check.status != "fail" or result.comparison)
    ]


def had_model(result: EvaluationResult, rule: RuleResult) -> bool:
    return bool(result.model or rule.models)


def blocking_leads(check: CheckResult) -> list[Lead]:
    """Returns the unjudged leads that keep a verdict from passing, even with no model.

    Those are a critical check's: the new ones under a baseline, and otherwise those that request data may reach.
    """
    unjudged = (lead for lead in check.leads if lead.outcome == "unjudged" and check.severity == "critical")
    return [lead for lead in unjudged if (lead.from_request if lead.new is None else lead.new)]


def without_proven(places: Iterable[_Place], checks: Iterable[CheckResult], *, old_too: bool = False) -> list[_Place]:
    """Drops each place whose trace ends in that of a new finding of these checks. A model puts its steps in front."""
    failed = (check for check in checks if counted_status(check) == "fail")
    proven = {_way(place) for check in failed for place in check.evidence if old_too or place.new is not False}
    ways = ((place, _way(place)) for place in places)
    return [place for place, way in ways if proven.isdisjoint(way[start:] for start in range(len(way)))]


def _way(place: Evidence) -> tuple[tuple[str, int], ...]:
    return tuple((step.path, step.start_line) for step in place.trace or (place,))


def left_to_reviewer(result: EvaluationResult, rule: RuleResult, check: CheckResult) -> bool:
    """Says whether a critical check is still open although a model was given. One in error waits for `resume`."""
    is_open = bool(blocking_leads(check)) or _is_undecided(result, check)
    return is_open and had_model(result, rule) and check.status != "error"


def _open_critical_checks(result: EvaluationResult) -> list[str]:
    reasons = []
    for rule in result.rules:
        gated = [check for check in rule.checks if _is_gated(result, check)]
        for check in rule.checks:
            name, leads = f"{rule.id}/{check.id}", without_proven(blocking_leads(check), gated)
            places = first_few([f"{lead.path}:{lead.start_line}" for lead in leads])
            if left_to_reviewer(result, rule, check):
                reasons.append(
                    f"The critical check {name} is still undecided{f' at {places}' if leads else ''}, and waits for a "
                    "reviewer: see `repojudge review list`."
                )
            elif leads and check.status != "error":
                what = "Request data may reach" if all(lead.from_request for lead in leads) else "The change adds"
                reasons.append(
                    f"{what} {count(len(leads), 'unjudged lead')} of the critical check {name}: {places}. "
                    "Fix it, waive it with a reason, or give a model."
                )
    return reasons


def _is_undecided(result: EvaluationResult, check: CheckResult) -> bool:
    """Whether a critical check is open, for more than the leads and unread code that the baseline already had."""
    if check.severity != "critical" or check.status != "not_assessed":
        return False
    if check.unread:
        return not (result.comparison and result.scope and result.scope.unread_changes == ())
    ages = {lead.new for lead in check.leads if lead.outcome == "unjudged"}
    return ages != {False}


def first_few(names: Sequence[str]) -> str:
    rest = len(names) - _NAMED
    return ", ".join(names[:_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")


def shares(unread: Iterable[UnreadLanguage]) -> str:
    """Returns words such as `84% is Ruby, under 1% is C`."""
    return ", ".join(
        f"{f'{entry.share:.0%}' if entry.share >= 0.01 else 'under 1%'} is {language_name(entry.language)}"
        for entry in unread
    )


def language_name(language: str) -> str:
    return _LANGUAGE_NAMES.get(language, language.replace("-", " ").title())
