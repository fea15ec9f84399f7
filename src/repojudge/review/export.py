"""Turns reviewers' decisions into labelled examples, on which `calibrate` can measure a model."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from repojudge import limits
from repojudge.errors import RepojudgeError, UsageError
from repojudge.results import EvaluationResult, Evidence, Review, RuleResult
from repojudge.rules.examples import ExampleEntry, Expected
from repojudge.source.fetch import open_snapshot
from repojudge.source.snapshot import Snapshot
from repojudge.store import outcomes, reviews
from repojudge.store.database import Database
from repojudge.store.evaluations import require_evaluation

WHOLE_SOURCE_FILES = 20
# Half of what a YAML file may hold: indenting and escaping the text takes room too.
BYTES_PER_RULE = limits.YAML_BYTES // 2


@dataclass(frozen=True, slots=True)
class Export:
    examples: defaultdict[str, list[ExampleEntry]] = field(default_factory=lambda: defaultdict(list))
    """By rule ID."""
    left_out: list[str] = field(default_factory=list)


def export_examples(database: Database, tenant: str, repository: str | None, mirrors: Path) -> Export:
    """One example for each reviewed rule of an evaluation. Of two with the same files, the newer stands."""
    export = Export()
    for result in _reviewed_results(database, tenant, repository):
        try:
            snapshot = open_snapshot(result.source, result.commit, mirrors)
        except RepojudgeError as error:
            export.left_out.append(f"evaluation {result.evaluation_id}: {error}")
            continue
        for rule in result.rules:
            try:
                if example := _example(result, rule, snapshot):
                    _add(export, rule.id, example)
            except UsageError as error:
                export.left_out.append(f"{rule.id} in evaluation {result.evaluation_id}: {error}")
    return export


def _reviewed_results(database: Database, tenant: str, repository: str | None) -> Iterator[EvaluationResult]:
    with database.read() as connection:
        evaluation_ids = reviews.reviewed_evaluations(connection, tenant, repository)
    for evaluation_id in evaluation_ids:
        with database.read() as connection:
            result = outcomes.load_result(connection, require_evaluation(connection, evaluation_id, tenant))
        yield result


def _is_label(review: Review | None) -> bool:
    return review is not None and review.carried_from is None


def _example(result: EvaluationResult, rule: RuleResult, snapshot: Snapshot) -> ExampleEntry | None:
    checks = [c for c in rule.checks if _is_label(c.review) and c.kind != "code" and c.status != "not_assessed"]
    details = {name: detail for name, detail in rule.field_details.items() if _is_label(detail.review)}
    # A rejected field was wrong, which does not say what is right.
    details = {name: d for name, d in details.items() if d.review and d.review.decision != "rejected"}
    if not checks and not details:
        return None
    cited = [place for check in checks for place in (*check.evidence, *check.leads)]
    cited += [place for detail in details.values() for place in detail.evidence]
    unchanged = snapshot.digest == result.snapshot
    if not unchanged and not (cited and all(_still_stands(place, snapshot) for place in cited)):
        raise UsageError("the source has changed since it was evaluated.")
    readable = [file.path for file in snapshot.files.values() if file.kind != "binary"]
    paths = readable if unchanged and len(readable) <= WHOLE_SOURCE_FILES else {place.path for place in cited}
    if not paths:
        raise UsageError("it cites no file, and the whole source is too large for an example.")
    return ExampleEntry(
        name=f"{result.repository}, evaluation {result.evaluation_id}",
        files={path: snapshot.text(path) for path in sorted(paths)},
        expect={check.id: Expected.model_validate({"status": check.status}) for check in checks},
        fields={name: rule.fields[name] for name in details},
    )


def _still_stands(place: Evidence, snapshot: Snapshot) -> bool:
    text = snapshot.text(place.path) if place.path in snapshot.files else None
    return text is not None and "".join(place.quote.split()) in "".join(text.split())


def _add(export: Export, rule_id: str, example: ExampleEntry) -> None:
    kept = export.examples.get(rule_id, [])
    for index, newer in enumerate(kept):
        if newer.files == example.files:
            labels = {"expect": example.expect | newer.expect, "fields": example.fields | newer.fields}
            kept[index] = newer.model_copy(update=labels)
            return
    if sum(len(text.encode()) for entry in (*kept, example) for text in entry.files.values()) > BYTES_PER_RULE:
        raise UsageError(f"a rule's examples may hold {BYTES_PER_RULE:,} bytes of source.")
    export.examples[rule_id].append(example)
