"""Starts, resumes and cancels a registered repository's evaluations. The flow run follows through the outbox."""

from sqlalchemy import Connection

from repojudge.errors import UsageError
from repojudge.settings import RunOptions, Settings
from repojudge.store import outcomes
from repojudge.store.deliveries import enqueue
from repojudge.store.evaluations import Evaluation, EvaluationSpec, create_evaluation, reopen, require_evaluation
from repojudge.store.outbox import announce_start
from repojudge.store.repositories import Repository


def start_evaluation(
    connection: Connection,
    settings: Settings,
    repository: Repository,
    trigger: str,
    *,
    ref: str | None = None,
    commit: str | None = None,
    gate: dict[str, str] | None = None,
    key: str | None = None,
    flow_run_id: str | None = None,
) -> Evaluation:
    """A `key` that was used before gives the earlier evaluation, and starts nothing.

    `gate` sets the options `baseline` and `policy_ref`. A flow run that will do the work itself gives its ID.
    """
    options = settings.run_options().model_dump() | {"baseline": None} | repository.options | (gate or {})
    spec = EvaluationSpec(
        tenant=repository.tenant,
        repository=repository.name,
        source=repository.source,
        commit=commit,
        # Without a ref, a local repository would be judged with its uncommitted files.
        ref=ref or (None if commit else repository.branch or "HEAD"),
        options=RunOptions.model_validate(options),
        trigger=trigger,
    )
    evaluation = create_evaluation(connection, spec, key and f"{trigger} {repository.name} {key}")
    if enqueue(connection, evaluation, "start", {}, key="first", receipt=flow_run_id):
        announce_start(connection, evaluation)
    return evaluation


def resume_evaluation(
    connection: Connection, evaluation: Evaluation, *, max_tokens: int | None = None, max_cost: float | None = None
) -> Evaluation:
    evaluation = require_evaluation(connection, evaluation.id, None, lock=True)
    if evaluation.trigger == "cli":
        raise UsageError(f"This evaluation began on the command line. Run `repojudge resume {evaluation.id}` there.")
    if evaluation.verdict != "incomplete":
        raise UsageError("Only an evaluation that ended incomplete can be resumed.")
    reopened = reopen(connection, evaluation.id, max_tokens=max_tokens, max_cost=max_cost)
    enqueue(connection, reopened, "start", {})
    announce_start(connection, reopened)
    return reopened


def cancel_evaluation(connection: Connection, evaluation: Evaluation) -> Evaluation:
    if require_evaluation(connection, evaluation.id, None, lock=True).state == "finished":
        raise UsageError("The evaluation has already ended.")
    outcomes.cancel(connection, evaluation.id)
    return require_evaluation(connection, evaluation.id, None)
