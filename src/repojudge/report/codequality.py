"""GitLab's Code Quality report: a JSON list with one entry for each finding.

GitLab compares it with the target branch's report by fingerprint, so old findings stay in the list.
"""

import hashlib

from repojudge.report import wording
from repojudge.report.formats import json_text
from repojudge.report.plain import one_line
from repojudge.results import EvaluationResult, Evidence
from repojudge.results.findings import distinct_findings

DESCRIPTION_CHARS = 1_000


def render(result: EvaluationResult) -> str:
    checks = {name: check for name, _, check in wording.checks_of(result)}
    entries = []
    if not wording.is_finished(result):  # an empty list would read as a clean result
        said = " ".join(wording.opening(result))
        entries.append(_entry(result, "repojudge/incomplete", "blocker", said, "incomplete", None))
    for finding in distinct_findings(result):
        name = f"{finding.rule_id}/{finding.check_id}"
        said = " ".join([wording.sentence(finding.message), *wording.advice(checks[name], finding.evidence)])
        entries.append(_entry(result, name, finding.severity, said, finding.fingerprint, finding.evidence))
    return json_text(entries)


def _entry(
    result: EvaluationResult, name: str, severity: str, said: str, fingerprint: str, place: Evidence | None
) -> dict[str, object]:
    path, first, last = wording.anchor(result, place)
    return {
        "check_name": name,
        "description": one_line(said, DESCRIPTION_CHARS),
        "severity": severity,
        "fingerprint": hashlib.sha256(fingerprint.encode()).hexdigest()[:32],
        "location": {"path": path, "lines": {"begin": first, "end": last}},
    }
