"""Records a decision, with the checks that guard it and the events that follow it, in one transaction."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime

from repojudge.errors import UsageError
from repojudge.results import EvaluationResult, Review, RuleResult
from repojudge.results.proposals import Proposal, check_subject
from repojudge.results.reviews import Ruling
from repojudge.review.answers import Answer, rule_on_check, rule_on_field
from repojudge.rules.model import Pack, Rule
from repojudge.source.secrets import mask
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


def decide(database: Database, principal: Principal, evaluation_id: str, answer: Answer) -> EvaluationResult:
    """The evaluation's result as the decision leaves it."""
    rule_id = answer.subject.partition("/")[0]
    with database.write() as connection:
        if not principal.may("reviewer") or not tokens.still_valid(connection, principal):
            raise Forbidden("Deciding needs an active token with the reviewer or admin role.")
        # Reviewers of one evaluation take turns on its row, so each sees what the one before decided.
        evaluation = evaluations.get_evaluation(connection, evaluation_id, principal.tenant, lock=True)
        if evaluation is None:
            raise NotFound(
                f"There is no evaluation {evaluation_id}. `repojudge review list` shows what can be decided."
            )
        if evaluation.state != "finished":
            raise Conflict("The evaluation is still running. Decide when it has ended.")
        rule = _rule(outcomes.proposed_result(connection, evaluation), rule_id)
        proposals = _undecided(answer, rule, reviews.standings(connection, evaluation, rule_id))
        plan = evaluations.load_plan(connection, evaluation.id)
        for proposal in proposals:
            ruling = _ruling(answer, principal, proposal, rule, plan)
            decision_id = reviews.record_decision(connection, evaluation, proposal, ruling, principal.token_id)
            event = {"subject": proposal.subject, **ruling.model_dump(mode="json", exclude={"dismissed"})}
            outbox.announce_review(connection, evaluation, decision_id, event.pop("review") | event)
        result = outcomes.refresh_verdict(connection, evaluation.id)
        changed = (result.verdict, result.score) != (evaluation.verdict, evaluation.score)
        if changed or any(proposal.waiting for proposal in proposals):
            outbox.announce(connection, evaluation, result)
    return result


def planned_rule(plan: str | None, rule_id: str) -> Rule:
    """The rule as it was when the evaluation ran."""
    return Pack.model_validate(json.loads(plan or "{}").get("pack")).rule(rule_id)


def _rule(result: EvaluationResult, rule_id: str) -> RuleResult:
    rule = next((rule for rule in result.rules if rule.id == rule_id), None)
    if rule is None:
        raise NotFound(
            f"The evaluation has no rule {rule_id}. `repojudge review list --all` shows what can be decided."
        )
    return rule


def _undecided(answer: Answer, rule: RuleResult, standings: Mapping[str, Standing]) -> list[Proposal]:
    if answer.subject == rule.id and standings:
        chosen = [standing for standing in standings.values() if standing.review is None] or list(standings.values())
    elif answer.subject in standings:
        chosen = [standings[answer.subject]]
    else:
        others = f"Proposals in this rule: {', '.join(standings) or 'none'}."
        raise NotFound(f"{answer.subject} is not a model's proposal. To set aside what code found, waive it. {others}")
    for standing in chosen:
        subject, review = standing.proposal.subject, standing.review
        if review and (standing.is_decided or answer.subject == rule.id):
            raise Conflict(f"{subject} was already {review.decision} by {review.reviewer}. A decision is final.")
        if standing.replaced_by:
            raise Conflict(f"{subject} is stale: evaluation {standing.replaced_by} has replaced it. Decide there.")
        if answer.basis not in (None, standing.proposal.basis):
            raise Conflict(f"{subject} has changed since you read it. Read it again.")
    return [standing.proposal for standing in chosen]


def _ruling(answer: Answer, principal: Principal, proposal: Proposal, rule: RuleResult, plan: str | None) -> Ruling:
    review = Review(
        decision=answer.decision,
        reviewer=principal.name,
        reason=mask(answer.reason),
        decided_at=datetime.now(UTC),
        proposed_status=proposal.status,
    )
    if proposal.status is None:
        spec = planned_rule(plan, rule.id).fields[proposal.subject.rpartition("/")[2]]
        return rule_on_field(answer, review, proposal, spec)
    return rule_on_check(answer, review, next(c for c in rule.checks if check_subject(rule, c) == proposal.subject))
