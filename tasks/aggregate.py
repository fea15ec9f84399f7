"""The last task: adds the rules' results up to one verdict."""

from prefect import task
from prefect.cache_policies import NO_CACHE

from repojudge.evaluation.code_checks import baseline_results
from repojudge.evaluation.conclude import concluded
from repojudge.evaluation.fixing.attaching import with_fixes
from repojudge.results import EvaluationResult
from repojudge.store import outcomes
from repojudge.store.evaluations import require_evaluation
from repojudge.workspace.current import Workspace, open_workspace
from repojudge.workspace.planning import history_of


@task(name="aggregate", task_run_name="aggregate", cache_policy=NO_CACHE, persist_result=False)
def aggregate(evaluation_id: str, baseline_id: str | None = None) -> None:
    with open_workspace(evaluation_id) as workspace:
        history = history_of(workspace.settings, workspace.evaluation)
        base = _proposed(workspace, baseline_id) if baseline_id else baseline_results(workspace.plan, history)
        workspace.cache_results()
        result = concluded(_proposed(workspace, evaluation_id), workspace.plan, workspace.analysis.snapshot, base)
        if workspace.evaluation.parent_id is None:
            result = with_fixes(result, workspace.plan, workspace.analysis.snapshot)
        workspace.database.run(outcomes.finish, result)


def _proposed(workspace: Workspace, evaluation_id: str) -> EvaluationResult:
    evaluation = workspace.database.run(require_evaluation, evaluation_id, None)
    return workspace.database.run(outcomes.proposed_result, evaluation)
