"""Records a decision, with the checks that guard it and the events that follow it, in one transaction."""

from collections.abc import Mapping
from datetime import UTC, datetime

from repojudge.errors import UsageError
from repojudge.results import EvaluationResult, Review
from repojudge.results.proposals import Proposal
from repojudge.results.reviews import Ruling, corrected_fields
from repojudge.review.answers import Answer, rule_on_check, rule_on_field
from repojudge.review.recheck import evaluated_source, planned_rule, recheck
from repojudge.settings import Settings
from repojudge.source.secrets import mask
from repojudge.source.snapshot import Snapshot
from repojudge.store import evaluations, outbox, outcomes, reviews, tokens
from repojudge.store.database import Database
from repojudge.store.reviews import Standing
from repojudge.store.tokens import Principal


class Forbidden(UsageError):
    """The reviewer's credentials do not allow it."""


class NotFound(UsageError):
    """The reviewer's tenant has no such evaluation or proposal."""


class Conflict(UsageError):
    """The proposal is decided, replaced, or not final yet."""


def decide(
    settings: Settings, database: Database, principal: Principal, evaluation_id: str, answer: Answer
) -> EvaluationResult:
    """The evaluation's result as the decision leaves it."""
    rechecks, source = _source_to_recheck(settings, database, principal, evaluation_id, answer)
    with database.write() as connection:
        if not principal.may("reviewer") or not tokens.still_valid(connection, principal):
            raise Forbidden("Deciding needs an active token with the reviewer or admin role.")
        # Reviewers of one evaluation take turns on its row, so each sees what the one before decided.
        evaluation = evaluations.get_evaluation(connection, evaluation_id, principal.tenant, lock=True)
        if evaluation is None:
            raise NotFound(f"There is no evaluation {evaluation_id}. `repojudge review list` shows the IDs.")
        if evaluation.state != "finished":
            raise Conflict("The evaluation is still running. Decide when it has ended.")
        proposals = _undecided(answer, reviews.standings(connection, evaluation, answer.rule_id))
        plan, proposed = (
            evaluations.load_plan(connection, evaluation.id),
            outcomes.proposed_result(connection, evaluation),
        )
        for proposal in proposals:
            ruling = _ruling(answer, principal, proposal, plan)
            if rechecks:
                rule = next(rule for rule in proposed.rules if rule.id == answer.rule_id)
                rulings = reviews.rulings(connection, principal.tenant, evaluation.id) | {proposal.subject: ruling}
                again = recheck(plan, proposed, rule, corrected_fields(rule, rulings), source)
                ruling = ruling.model_copy(update={"recheck": again})
            decision_id = reviews.record_decision(connection, evaluation, proposal, ruling, principal.token_id)
            event = ruling.model_dump(mode="json", include={"review", "status", "value"})
            outbox.announce_review(
                connection, evaluation, decision_id, event.pop("review") | event | {"subject": proposal.subject}
            )
        if rechecks:
            reviews.record_proposals(connection, evaluation, proposed)
        result = outcomes.refresh_verdict(connection, evaluation.id)
        changed = (result.verdict, result.score) != (evaluation.verdict, evaluation.score)
        if changed or any(proposal.waiting for proposal in proposals):
            outbox.announce(connection, evaluation, result)
    return result


def _source_to_recheck(
    settings: Settings, database: Database, principal: Principal, evaluation_id: str, answer: Answer
) -> tuple[bool, Snapshot | None]:
    """Whether the answer alters a field that code checks, and the source for that. Reading it holds no lock."""
    if answer.decision == "accepted" or not answer.subject.startswith(f"{answer.rule_id}/fields/"):
        return False, None
    with database.read() as connection:
        evaluation = evaluations.get_evaluation(connection, evaluation_id, principal.tenant)
        if evaluation is None or answer.subject not in reviews.standings(connection, evaluation, answer.rule_id):
            return False, None
        rule = planned_rule(evaluations.load_plan(connection, evaluation.id), answer.rule_id)
        result = outcomes.proposed_result(connection, evaluation)
    if not any(check.reads_fields for check in rule.checks):
        return False, None
    return True, evaluated_source(result, settings.mirrors(principal.tenant))


def _undecided(answer: Answer, standings: Mapping[str, Standing]) -> list[Proposal]:
    whole_rule = answer.subject == answer.rule_id
    if whole_rule and standings:
        chosen = [standing for standing in standings.values() if standing.review is None] or list(standings.values())
    elif answer.subject in standings:
        chosen = [standings[answer.subject]]
    else:
        others = f"The rule has: {', '.join(standings)}" if standings else "See `repojudge review list --all`"
        raise NotFound(f"{answer.subject} is no proposal here. {others}. To set aside what code found, waive it.")
    for standing in chosen:
        subject, review = standing.proposal.subject, standing.review
        if review and (standing.is_decided or whole_rule):
            raise Conflict(f"{subject} was already {review.decision} by {review.reviewer}. A decision is final.")
        if standing.replaced_by:
            raise Conflict(f"{subject} is stale: evaluation {standing.replaced_by} has replaced it. Decide there.")
        if answer.basis not in (None, standing.proposal.basis):
            raise Conflict(f"{subject} has changed since you read it. Read it again.")
    return [standing.proposal for standing in chosen]


def _ruling(answer: Answer, principal: Principal, proposal: Proposal, plan: str | None) -> Ruling:
    review = Review(
        decision=answer.decision,
        reviewer=principal.name,
        reason=mask(answer.reason),
        decided_at=datetime.now(UTC),
        proposed_status=proposal.status,
    )
    if proposal.status:
        return rule_on_check(answer, review, proposal)
    spec = planned_rule(plan, proposal.rule_id).fields[proposal.subject.rpartition("/")[2]]
    return rule_on_field(answer, review, proposal, spec)
