"""A rule's checks and fields as plain text, for a reviewer at the command line."""

import json
from collections.abc import Iterable, Iterator

from repojudge.errors import UsageError
from repojudge.report import wording
from repojudge.report.plain import one_line
from repojudge.results import CheckResult, EvaluationResult, Evidence, Lead, RuleResult
from repojudge.results.proposals import check_subject, field_subject


def describe(result: EvaluationResult, subject: str) -> list[list[str]]:
    """The lines of each check and field that `subject` names. The first of each says how it stands."""
    described = []
    for rule in result.rules:
        described += [list(_check(rule, c)) for c in rule.checks if subject in (rule.id, check_subject(rule, c))]
        described += [list(_field(rule, n)) for n in rule.fields if subject in (rule.id, field_subject(rule, n))]
    if not described:
        raise UsageError(f"The evaluation has no {subject}. `repojudge review list --all` shows what can be decided.")
    return described


def _check(rule: RuleResult, check: CheckResult) -> Iterator[str]:
    status = wording.LABELS[wording.shown_status(check)].lower()
    yield f"{check_subject(rule, check)}: {status} ({wording.decider(check)})"
    said = [f"Expected: {check.expect}", f"Found: {check.reasoning}", *wording.remarks(check)]
    yield from (f"  {one_line(line)}" for line in said)
    yield from _places([*check.evidence, *(lead for lead in check.leads if lead.outcome != "confirmed")])


def _field(rule: RuleResult, name: str) -> Iterator[str]:
    detail = rule.field_details.get(name)
    by = f" (decided by {detail.decided_by})" if detail else ""
    yield f"{field_subject(rule, name)}: {json.dumps(rule.fields[name], ensure_ascii=False)}{by}"
    if detail:
        said = [detail.note, detail.review and wording.review_note(detail.review)]
        yield from (f"  {one_line(line)}" for line in said if line)
        yield from _places(detail.evidence)


def _places(places: Iterable[Evidence]) -> Iterator[str]:
    for place in places:
        about = f"({place.outcome} lead) {place.reasoning}" if isinstance(place, Lead) else place.note
        yield "  " + one_line(f"{wording.place(place)} {about}")
        yield from (f"    | {line}" for line in place.quote.split("\n"))
