"""The task for one rule: it claims the rule, runs it and saves its result."""

import hashlib
import logging
import time
from collections.abc import Mapping
from functools import partial

from prefect import State, task
from prefect.cache_policies import NO_CACHE
from prefect.states import Completed, Failed

from repojudge.evaluation.models import main_model
from repojudge.evaluation.run import Judge, run_rule
from repojudge.results import RuleResult
from repojudge.results.trace import Trace
from repojudge.rules.graph import predecessors
from repojudge.rules.model import Rule
from repojudge.store import rule_runs
from repojudge.store.owners import new_owner
from repojudge.store.rule_runs import Claim, RunState
from repojudge.tracing import rule_trace
from repojudge.workspace.current import Workspace, is_open, open_workspace
from repojudge.workspace.dask_worker import worker_workspace

NO_VERDICT = "NoVerdict"
_CLAIM_RETRY_SECONDS = 0.3
# Time alone, or a larger budget, may cure these. `resume` runs the others again too, since a person may have acted.
_PASSING_ERRORS = {"outage", "timeout", "rate_limit", "quota", "budget", "switched_off", "time_limit"}

log = logging.getLogger(__name__)


@task(name="rule", task_run_name="{rule_id}", cache_policy=NO_CACHE, persist_result=False)
def evaluate_rule(evaluation_id: str, rule_id: str) -> State[None]:
    """Ends when the rule has a result, from this worker or another. A rule in error is a failed task."""
    with (open_workspace if is_open(evaluation_id) else worker_workspace)(evaluation_id) as workspace:
        _run_until_saved(workspace, workspace.plan.pack.rule(rule_id))
        state = workspace.database.run(rule_runs.run_states, evaluation_id)[rule_id]
    return Completed() if state == "completed" else Failed(name=NO_VERDICT, message=f"The rule run's state is {state}.")


def _run_until_saved(workspace: Workspace, rule: Rule) -> None:
    database, evaluation_id, owner = workspace.database, workspace.evaluation.id, new_owner()
    earlier = database.run(rule_runs.rule_results, evaluation_id, predecessors(workspace.plan.pack)[rule.id])
    key = _work_key(workspace, rule, earlier)
    while not workspace.heartbeat.ended:
        claim = database.run(rule_runs.claim, evaluation_id, rule.id, key, owner, workspace.settings.lease_s)
        if claim == "done":
            return
        if claim == "busy":
            time.sleep(_CLAIM_RETRY_SECONDS)
            continue
        with workspace.heartbeat.holding(claim), rule_trace(workspace.settings, evaluation_id, rule.id) as trace:
            judge = _judge(workspace, rule, claim, trace)
            result = workspace.result_of(rule.id, partial(_run, workspace, rule, earlier, judge))
            if database.run(rule_runs.save_result, claim, _state_of(result), result):
                workspace.results[rule.id] = result
                log.info("The rule ended: %s", result.status)
                return


def _run(workspace: Workspace, rule: Rule, earlier: Mapping[str, RuleResult], judge: Judge | None) -> RuleResult:
    return run_rule(rule, workspace.plan, workspace.analysis, earlier, judge).result


def _judge(workspace: Workspace, rule: Rule, claim: Claim, trace: Trace) -> Judge | None:
    pass_ = workspace.plan.pack.pass_of(rule)
    if not main_model(workspace.evaluation.options, pass_):
        return None

    from repojudge.agent.judge import ModelJudge  # litellm takes seconds to import

    return ModelJudge(pass_, workspace.tools, workspace.gateway, trace, partial(workspace.heartbeat.check, claim))


def _work_key(workspace: Workspace, rule: Rule, earlier: Mapping[str, RuleResult]) -> str:
    """Returns a key that is equal for equal work. Where there is nothing to share, it is the evaluation's own."""
    evaluation, plan, pass_ = workspace.evaluation, workspace.plan, workspace.plan.pack.pass_of(rule)
    shared = main_model(evaluation.options, pass_) and not evaluation.options.no_reuse
    parts = [
        evaluation.tenant,
        "" if shared else evaluation.id,
        plan.inputs_digest,
        rule.digest,
        pass_.model_dump_json(),
        evaluation.options.shaping_answers(),
        *(f"{other.id} {other.fields} {[check.status for check in other.checks]}" for other in earlier.values()),
    ]
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()


def _state_of(result: RuleResult) -> RunState:
    kinds = {check.error_kind for check in result.checks if check.status == "error"}
    if not kinds:
        return "completed"
    return (
        "cancelled"
        if "cancelled" in kinds
        else "retryable_failure"
        if kinds <= _PASSING_ERRORS
        else "permanent_failure"
    )
