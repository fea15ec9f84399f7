"""The last task: adds the rules' results up to one verdict."""

from prefect import task
from prefect.cache_policies import NO_CACHE

from repojudge.results import EvaluationResult
from repojudge.results.compare import compared
from repojudge.rules.waivers import policy_report
from repojudge.store import outcomes
from repojudge.store.evaluations import require_evaluation
from repojudge.tasks.workspace import Workspace, open_workspace


@task(name="aggregate", task_run_name="aggregate", cache_policy=NO_CACHE, persist_result=False)
def aggregate(evaluation_id: str, baseline_id: str | None = None) -> None:
    with open_workspace(evaluation_id) as workspace:
        plan, result = workspace.plan, _proposed(workspace, evaluation_id)
        report = policy_report(plan.policy, workspace.material.snapshot, result.rules, plan.changes)
        result = result.model_copy(update={"policy": report})
        if plan.baseline and plan.baseline.result:
            result = compared(result, plan.baseline.result, plan.baseline.name)
        elif plan.baseline and baseline_id:
            result = _against_commit(result, _proposed(workspace, baseline_id), plan.baseline.name)
        workspace.database.run(outcomes.finish, result)


def _proposed(workspace: Workspace, evaluation_id: str) -> EvaluationResult:
    evaluation = workspace.database.run(require_evaluation, evaluation_id, None)
    return workspace.database.run(outcomes.proposed_result, evaluation)


def _against_commit(result: EvaluationResult, baseline: EvaluationResult, name: str) -> EvaluationResult:
    """Old findings would look new against half a baseline, so then there is no verdict on them."""
    errors = (check.reasoning for rule in baseline.rules for check in rule.checks if check.status == "error")
    if cause := baseline.interruption or next(errors, None):
        return result.model_copy(update={"interruption": f"The baseline {name} could not be evaluated. {cause}"})
    return compared(result, baseline, name)
