"""SARIF 2.1.0 as GitHub code scanning takes it.

GitHub raises an alert for every result, whatever its `kind` or `suppressions`. So only findings are results;
unassessed checks, unconfirmed leads and waived findings are notifications.
"""

import json
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from repojudge import __version__, limits
from repojudge.plural import count
from repojudge.report import wording
from repojudge.report.plain import one_line, printable
from repojudge.results import CheckResult, Citation, EvaluationResult, Evidence, Finding, RuleResult
from repojudge.results.findings import distinct_findings
from repojudge.results.tally import pass_tallies
from repojudge.results.verdict import WEIGHTS, counted_status

Json = dict[str, Any]

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
LEVELS = {"critical": "error", "major": "warning", "minor": "note"}
SECURITY_SEVERITY = {"critical": "9.0", "major": "6.0", "minor": "3.0"}
DESCRIPTION_CHARS = 1_000
PLACES_PER_NOTIFICATION = 50
RELATED_LOCATIONS = 100

INCOMPLETE = "repojudge/incomplete"
_INCOMPLETE_RULE = {
    "id": INCOMPLETE,
    "name": "EvaluationIncomplete",
    "shortDescription": {"text": "The evaluation did not reach a verdict"},
    "fullDescription": {"text": "Some checks were not decided, so the absence of findings proves nothing."},
    "help": {"text": "Deal with the cause, then run `repojudge resume` with the evaluation's ID."},
    "defaultConfiguration": {"level": "error"},
}


def render(result: EvaluationResult) -> str:
    findings = sorted(distinct_findings(result), key=lambda finding: (not finding.new, -WEIGHTS[finding.severity]))
    shown = findings[: limits.SARIF_RESULTS - 1]  # one place is kept for the incomplete verdict
    rules = [_descriptor(name, rule, check) for name, rule, check in wording.checks_of(result)]
    checks = {(rule.id, check.id): check for _, rule, check in wording.checks_of(result)}
    results = [_result(finding, checks[finding.rule_id, finding.check_id], result) for finding in shown]
    notifications = list(_notifications(result))
    if left_out := len(findings) - len(shown):
        text = f"GitHub's limit on results leaves out {count(left_out, 'finding')}. The JSON format has them all."
        notifications.append(_notification("warning", text))
    if not wording.is_finished(result):
        rules.append(_INCOMPLETE_RULE)
        results.insert(0, _incomplete(result))
    run = {
        "tool": {"driver": {"name": "repojudge", "version": __version__, "rules": rules}},
        "invocations": [
            {"executionSuccessful": wording.is_finished(result), "toolExecutionNotifications": notifications}
        ],
        "columnKind": "unicodeCodePoints",
        "results": results,
        "properties": result.model_dump(mode="json", include={"evaluation_id", "verdict", "score", "coverage"})
        | {"passes": {name: str(counts) for name, counts in pass_tallies(result.rules).items()}},
    }
    return json.dumps({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def _message(text: str) -> Json:
    """In a SARIF message, braces are placeholders and `[text](target)` is a link."""
    return {"text": printable(text).replace("{", "{{").replace("}", "}}").replace("](", "\\]\\(")}


def _descriptor(name: str, rule: RuleResult, check: CheckResult) -> Json:
    expect = check.expect or rule.title or name
    security = {"security-severity": SECURITY_SEVERITY[check.severity]} if rule.pass_id == "security" else {}
    return {
        "id": name,
        "name": "".join(filter(str.isalnum, name.title())),
        "shortDescription": _message(one_line(rule.title or name, DESCRIPTION_CHARS // 2)),
        "fullDescription": _message(one_line(expect, DESCRIPTION_CHARS // 2)),
        "help": _message("\n\n".join(filter(None, [expect, rule.why, check.fix, wording.reference(rule.id)]))),
        "defaultConfiguration": {"level": LEVELS[check.severity]},
        "properties": {"tags": [rule.pass_id], **security},
    }


def _location(evidence: Citation | None, result: EvaluationResult) -> Json:
    path, first, last = wording.anchor(result, evidence)
    region: Json = {"startLine": first, "endLine": last}
    if evidence:
        region["snippet"] = {"text": printable(evidence.quote)}
    uri = quote(path, errors="surrogateescape")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _noted_location(place: Citation, default_note: str, result: EvaluationResult) -> Json:
    return _location(place, result) | {"message": _message(place.note or default_note)}


def _result(finding: Finding, check: CheckResult, result: EvaluationResult) -> Json:
    place = finding.evidence
    said = [wording.sentence(finding.message), *wording.advice(check, place), f"(Decided by {finding.decided_by}.)"]
    entry: Json = {
        "ruleId": f"{finding.rule_id}/{finding.check_id}",
        "level": LEVELS[finding.severity],
        "message": _message(" ".join(said)),
        "locations": [_location(place, result)],
        "partialFingerprints": {"repojudge/v1": finding.fingerprint},
        "properties": {"decidedBy": finding.decided_by, "severity": finding.severity},
    }
    if finding.new is not None:
        entry["baselineState"] = "new" if finding.new else "unchanged"
    if place and place.trace:
        steps = [{"location": _noted_location(step, wording.place(step), result)} for step in place.trace]
        entry["codeFlows"] = [{"threadFlows": [{"locations": steps}]}]
    if place and place.also:
        entry["relatedLocations"] = [
            {"id": number, **_noted_location(other, "The same cause.", result)}
            for number, other in enumerate(place.also[:RELATED_LOCATIONS], 1)
        ]
    if fix := _fix(place, check):
        entry["fixes"] = [fix]
    return entry


def _fix(place: Evidence | None, check: CheckResult) -> Json | None:
    """Joins the fixes of a finding's places, since SARIF takes several fixes for alternatives."""
    places = {f"{each.path}:{each.start_line}" for each in (place, *place.also)} if place else set()
    own = [fix for fix in check.fixes if places.intersection(fix.places) or not (places or fix.places)]
    files: dict[str, list[Json]] = {}
    # SARIF applies replacements in order, each at its place in the file as it was.
    edits = dict.fromkeys(edit for fix in own for edit in fix.replacements)
    for edit in sorted(edits, key=lambda edit: (edit.path, edit.start_line, edit.start_column)):
        region = {"startLine": edit.start_line, "startColumn": edit.start_column}
        region |= {"endLine": edit.end_line, "endColumn": edit.end_column}
        files.setdefault(edit.path, []).append({"deletedRegion": region, "insertedContent": {"text": edit.text}})
    if not own:
        return None
    return {
        "description": _message(" ".join(dict.fromkeys(fix.description for fix in own))),
        "artifactChanges": [
            {"artifactLocation": {"uri": quote(path)}, "replacements": listed} for path, listed in files.items()
        ],
        "properties": {"changesBehaviour": any(fix.changes_behaviour for fix in own)},
    }


def _incomplete(result: EvaluationResult) -> Json:
    return {
        "ruleId": INCOMPLETE,
        "level": "error",
        "message": _message(" ".join(wording.opening(result))),
        "locations": [_location(None, result)],
        "partialFingerprints": {"repojudge/v1": "incomplete"},
        **({"baselineState": "new"} if result.comparison else {}),
    }


def _notification(level: str, text: str, **more: object) -> Json:
    return {"level": level, "message": _message(text), **more}


def _notifications(result: EvaluationResult) -> Iterator[Json]:
    level = "note" if wording.is_finished(result) else "error"
    yield _notification(level, " ".join(wording.opening(result)))
    yield from (_notification("note", note) for note in wording.all_notes(result))
    for name, _, check in wording.checks_of(result):
        for level, text, evidence in _about(check):
            places = [_location(entry, result) for entry in evidence[:PLACES_PER_NOTIFICATION]]
            yield _notification(level, f"{name}: {text}", associatedRule={"id": name}, locations=places)


def _about(check: CheckResult) -> Iterator[tuple[str, str, list[Evidence]]]:
    """The level, text and places of all that a check says beside its findings."""
    if counted_status(check) in ("error", "not_assessed"):
        label = wording.LABELS[wording.shown_status(check)]
        yield "error" if check.status == "error" else "warning", f"{label}. {check.reasoning}", list(check.evidence)
    if leads := wording.unconfirmed(check):
        listed = f" The first {PLACES_PER_NOTIFICATION} are listed." if len(leads) > PLACES_PER_NOTIFICATION else ""
        new = f", {fresh:,} new" if (fresh := sum(bool(lead.new) for lead in leads)) else ""
        yield "warning", f"{count(len(leads), 'unconfirmed lead')}{new}.{listed}", list(leads)
    for remark in wording.remarks(check):
        yield "note", remark, []
    for waived in check.waived:
        yield "note", wording.waiver_note(waived), [waived.evidence] if waived.evidence else []
