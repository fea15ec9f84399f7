"""The first task: makes the plan if there is none, takes the snapshot, and opens a run for each rule."""

from prefect import task
from prefect.cache_policies import NO_CACHE

from repojudge.results import CheckResult, RuleResult
from repojudge.rules.graph import predecessors
from repojudge.rules.model import Pack
from repojudge.source.snapshot import Snapshot
from repojudge.store import evaluations, outcomes
from repojudge.store.evaluations import EvaluationSpec
from repojudge.tasks.material import material_of
from repojudge.tasks.models import check_models
from repojudge.tasks.plan import commit_of, make_plan, snapshot_at
from repojudge.tasks.workspace import Workspace, open_workspace


@task(name="prepare", task_run_name="prepare", cache_policy=NO_CACHE, persist_result=False)
def prepare(evaluation_id: str) -> None:
    with open_workspace(evaluation_id) as workspace:
        database = workspace.database
        taken = None if database.run(evaluations.load_plan, evaluation_id) else _plan(workspace)
        plan = workspace.plan
        same = taken if taken and taken.digest == plan.snapshot_digest else None
        material = material_of(workspace.settings, workspace.evaluation, plan, same)
        snapshot = material.snapshot
        heading = {
            "commit": workspace.evaluation.commit or snapshot.commit,
            "snapshot": plan.snapshot_digest,
            "pack": f"{plan.pack.name} {plan.pack.version}",
            "gate": plan.pack.gate,
            "anchor_path": _anchor(snapshot),
            "skipped_files": (*snapshot.skipped, *material.syntax.unparsed),
        }
        result = outcomes.blank_result(workspace.evaluation).model_copy(update=heading)
        database.run(outcomes.begin, result, placeholders(plan.pack))


def _plan(workspace: Workspace) -> Snapshot:
    """For an evaluation that a trigger stored without touching git."""
    settings, database, evaluation = workspace.settings, workspace.database, workspace.evaluation
    if evaluation.commit is None:
        commit = commit_of(settings, evaluation, evaluation.ref or "HEAD")
        evaluation = workspace.evaluation = database.run(evaluations.pin_commit, evaluation.id, commit)
    plan, snapshot = make_plan(settings, database, evaluation)
    check_models(settings, evaluation.options, evaluation.tenant, plan.pack)
    database.run(evaluations.save_plan, evaluation.id, plan.model_dump_json())
    return snapshot


def prepare_baseline(workspace: Workspace, commit: str) -> str:
    """Stores an evaluation of the baseline's commit, by the same rules and policy, and returns its ID."""
    parent, database = workspace.evaluation, workspace.database
    spec = EvaluationSpec(
        **parent.model_dump(include={"tenant", "repository", "source", "trigger", "options"}),
        commit=commit,
        parent_id=parent.id,
    )
    baseline = database.run(evaluations.create_evaluation, spec, f"baseline of {parent.id}")
    if not database.run(evaluations.load_plan, baseline.id):
        snapshot = snapshot_at(workspace.settings, spec, commit)
        # Waivers in comments go by line, and these lines are another commit's.
        policy = workspace.plan.policy
        policy = policy.model_copy(update={"waivers": tuple(w for w in policy.waivers if not w.place)})
        plan = workspace.plan.model_copy(
            update={"snapshot_digest": snapshot.digest, "baseline": None, "policy": policy}
        )
        database.run(evaluations.save_plan, baseline.id, plan.model_dump_json())
        material_of(workspace.settings, baseline, plan, snapshot)
    return baseline.id


def placeholders(pack: Pack) -> list[RuleResult]:
    """How each rule shows until it has run."""
    earlier = predecessors(pack)
    return [
        RuleResult(
            **rule.model_dump(include={"id", "title", "why", "pass_id", "severity", "version"}),
            status="not_assessed",
            digest=rule.digest,
            predecessors=earlier[rule.id],
            checks=tuple(
                CheckResult(
                    **check.model_dump(include={"id", "expect", "fix"}),
                    status="not_assessed",
                    reasoning="The rule has not run yet.",
                    kind=check.kind,
                    severity=rule.severity_of(check),
                )
                for check in rule.checks
            ),
        )
        for rule in pack.rules
    ]


def _anchor(snapshot: Snapshot) -> str | None:
    """The README if there is one, or else a text file nearest the root."""
    texts = (path for path, file in snapshot.files.items() if file.kind != "binary")
    return min(
        texts,
        key=lambda path: (path.count("/"), not path.lower().startswith("readme"), path[0] == ".", path),
        default=None,
    )
