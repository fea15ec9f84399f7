"""Proposals, the queue of those that wait, and the decisions on them."""

import json
import secrets
from collections import defaultdict
from datetime import datetime
from typing import Any

from pydantic import JsonValue
from sqlalchemy import ColumnElement, Connection, Select, and_, delete, exists, func, insert, or_, select, update

from repojudge.results import EvaluationResult, Record, Review, RuleResult, Severity, Status
from repojudge.results.proposals import Proposal, proposals_of
from repojudge.results.reviews import Precedent, Ruling, apply_rulings, carry_over, with_rechecks
from repojudge.store.evaluations import Evaluation
from repojudge.store.tables.access import decisions, proposals
from repojudge.store.tables.core import evaluations

_newer = evaluations.alias("newer")
_later = proposals.alias("later")

# Another branch is another line of work: its evaluations replace nothing here.
_REPLACES = and_(
    _newer.c.tenant == evaluations.c.tenant,
    _newer.c.repository == evaluations.c.repository,
    _newer.c.created_at > evaluations.c.created_at,
    _newer.c.source == evaluations.c.source,
    _newer.c.ref.is_not_distinct_from(evaluations.c.ref),
    _newer.c.parent_id.is_(None),
    or_(
        _newer.c.commit != evaluations.c.commit,
        _newer.c.snapshot != evaluations.c.snapshot,
        exists()
        .where(_later.c.evaluation_id == _newer.c.id, _later.c.subject == proposals.c.subject)
        .correlate(_newer, proposals),
    ),
)
_REPLACED = exists().where(_REPLACES).correlate(evaluations, proposals)


class Standing(Record):
    """A proposal, and whether it can still be decided."""

    proposal: Proposal
    review: Review | None
    replaced_by: str | None

    @property
    def is_decided(self) -> bool:
        """A decision that was carried over does not bar a new one."""
        return self.review is not None and self.review.carried_from is None


class QueueEntry(Record):
    evaluation_id: str
    repository: str
    created_at: datetime
    subject: str
    rule_id: str
    severity: Severity
    status: Status | None
    value: JsonValue
    reasoning: str
    waiting: bool
    basis: str


def reviewed(connection: Connection, tenant: str, result: EvaluationResult) -> EvaluationResult:
    """The result with its decisions applied, carried-over ones too, and the verdict that follows."""
    return apply_rulings(result, rulings(connection, tenant, result.evaluation_id))


def rulings(connection: Connection, tenant: str, evaluation_id: str) -> dict[str, Ruling]:
    """By subject."""
    query = _proposals(proposals.c.subject, proposals.c.ruling).where(
        evaluations.c.id == evaluation_id, evaluations.c.tenant == tenant, proposals.c.ruling.is_not(None)
    )
    return {row.subject: Ruling.model_validate_json(row.ruling) for row in connection.execute(query)}


def record_proposals(connection: Connection, evaluation: Evaluation, result: EvaluationResult) -> None:
    """Stores the proposals of an ended evaluation with what carries over to them, and closes those they replace."""
    connection.execute(delete(proposals).where(proposals.c.evaluation_id == evaluation.id))
    if found := list(proposals_of(result)):
        earlier = _precedents(connection, evaluation)
        # Decisions on fields come first, since they can change what the checks on those fields propose.
        on_fields = {p.subject: r for p in found if not p.status and (r := carry_over(evaluation.id, p, earlier))}
        rules = {rule.id: rule for rule in result.rules}
        rows = [
            _row(rules[proposal.rule_id], proposal, carry_over(evaluation.id, proposal, earlier))
            for proposal in proposals_of(with_rechecks(result, on_fields))
        ]
        connection.execute(insert(proposals).values(evaluation_id=evaluation.id), rows)
    line = select(evaluations.c.id).where(
        evaluations.c.tenant == evaluation.tenant, evaluations.c.repository == evaluation.repository
    )
    stale = _proposals(proposals.c.evaluation_id, proposals.c.subject).where(
        proposals.c.open, proposals.c.evaluation_id.in_(line.correlate(None)), _REPLACED
    )
    # Rows that another transaction holds are left to the next evaluation: waiting for them could deadlock.
    for row in connection.execute(stale.with_for_update(of=proposals, skip_locked=True)).all():
        connection.execute(update(proposals).where(_this(row.evaluation_id, row.subject)).values(open=False))


def _row(rule: RuleResult, proposal: Proposal, ruling: Ruling | None) -> dict[str, object]:
    review = ruling.review if ruling else None
    return proposal.model_dump(include={"subject", "rule_id", "status", "waiting"}) | {
        "open": review is None,
        "prompt_version": rule.prompt_version,
        "model": rule.models[0] if rule.models and proposal.by_model else None,
        "decision": review.decision if review and not review.carried_from else None,
        "proposal": proposal.model_dump_json(),
        "ruling": ruling and ruling.model_dump_json(),
    }


def _precedents(connection: Connection, evaluation: Evaluation) -> dict[str, list[Precedent]]:
    """By subject, newest first."""
    query = select(decisions).where(
        decisions.c.tenant == evaluation.tenant,
        decisions.c.repository == evaluation.repository,
        decisions.c.source == evaluation.source,
    )
    found = defaultdict(list)
    for row in connection.execute(query.order_by(decisions.c.decided_at.desc())):
        proposal, ruling = Proposal.model_validate_json(row.proposal), Ruling.model_validate_json(row.ruling)
        found[row.subject].append(Precedent(evaluation_id=row.evaluation_id, proposal=proposal, ruling=ruling))
    return found


def reviewed_evaluations(connection: Connection, tenant: str, repository: str | None) -> list[str]:
    """The IDs of those in which a reviewer decided something, newest first."""
    decided = select(decisions.c.evaluation_id).where(decisions.c.tenant == tenant)
    if repository is not None:
        decided = decided.where(decisions.c.repository == repository)
    query = select(evaluations.c.id).where(evaluations.c.id.in_(decided)).order_by(evaluations.c.created_at.desc())
    return list(connection.scalars(query))


def standings(connection: Connection, evaluation: Evaluation, rule_id: str) -> dict[str, Standing]:
    """A rule's proposals, by subject."""
    newest = select(_newer.c.id).where(_REPLACES).order_by(_newer.c.created_at.desc()).limit(1)
    query = _proposals(proposals, newest.correlate(evaluations, proposals).label("replaced_by"))
    rows = connection.execute(
        query.where(evaluations.c.id == evaluation.id, proposals.c.rule_id == rule_id).order_by(proposals.c.subject)
    )
    return {
        row.subject: Standing(
            proposal=Proposal.model_validate_json(row.proposal),
            review=Ruling.model_validate_json(row.ruling).review if row.ruling else None,
            replaced_by=row.replaced_by,
        )
        for row in rows
    }


def record_decision(
    connection: Connection, evaluation: Evaluation, proposal: Proposal, ruling: Ruling, token_id: str | None
) -> str:
    """The decision's ID. The caller holds the evaluation's row; the table's unique key stands behind that."""
    assert ruling.review is not None
    decision_id = secrets.token_hex(8)
    connection.execute(
        insert(decisions).values(
            **evaluation.model_dump(include={"tenant", "repository", "source"}),
            id=decision_id,
            evaluation_id=evaluation.id,
            subject=proposal.subject,
            basis=proposal.basis,
            proposal=proposal.model_dump_json(),
            ruling=ruling.model_dump_json(),
            token_id=token_id,
            decided_at=ruling.review.decided_at,
        )
    )
    decided = {"open": False, "decision": ruling.review.decision, "ruling": ruling.model_dump_json()}
    connection.execute(update(proposals).where(_this(evaluation.id, proposal.subject)).values(decided))
    return decision_id


def queue(
    connection: Connection,
    tenant: str,
    *,
    everything: bool = False,
    repository: str | None = None,
    limit: int,
    offset: int = 0,
) -> list[QueueEntry]:
    """Proposals that can be decided: those that hold up a verdict, then failures, then with `everything` the rest."""
    query = _proposals(*proposals.c["evaluation_id", "proposal"], *evaluations.c["repository", "created_at"])
    query = query.where(_undecided(tenant))
    failed = func.coalesce(proposals.c.status, "") == "fail"
    if not everything:
        query = query.where(proposals.c.waiting | failed)
    if repository is not None:
        query = query.where(evaluations.c.repository == repository)
    order = proposals.c.waiting.desc(), failed.desc(), evaluations.c.created_at.desc(), proposals.c.subject
    return [
        QueueEntry(**row, **json.loads(row["proposal"]))
        for row in connection.execute(query.order_by(*order).limit(limit).offset(offset)).mappings()
    ]


def count_waiting(connection: Connection, tenant: str) -> int:
    return connection.scalar(_proposals(func.count()).where(_undecided(tenant), proposals.c.waiting)) or 0


def _proposals(*columns: Any) -> Select[*tuple[Any, ...]]:
    return select(*columns).select_from(proposals.join(evaluations))


def _undecided(tenant: str) -> ColumnElement[bool]:
    return and_(proposals.c.open, evaluations.c.tenant == tenant, evaluations.c.state == "finished", ~_REPLACED)


def _this(evaluation_id: str, subject: str) -> ColumnElement[bool]:
    return and_(proposals.c.evaluation_id == evaluation_id, proposals.c.subject == subject)
