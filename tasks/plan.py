"""Settles what an evaluation will judge, and by which rules. Every mistake of a user shows here, before any work."""

from pathlib import Path

from repojudge.errors import UsageError
from repojudge.results import EvaluationResult, Record
from repojudge.rules.loader import load_pack, select
from repojudge.rules.model import Pack
from repojudge.rules.policy import Policy, apply_policy, read_policy
from repojudge.settings import Settings
from repojudge.source.fetch import locate, merge_base, open_snapshot
from repojudge.source.snapshot import Snapshot
from repojudge.store.baselines import result_in_file, stored_result
from repojudge.store.database import Database
from repojudge.store.evaluations import EvaluationSpec


class Baseline(Record):
    """A copy of an earlier result, or a commit that is yet to be evaluated."""

    name: str
    result: EvaluationResult | None = None
    commit: str | None = None


class Plan(Record):
    """Stored with the evaluation, so that a resumed run or another worker needs none of the files that it came from."""

    pack: Pack
    policy: Policy
    changes: tuple[str, ...] = ()
    snapshot_digest: str
    baseline: Baseline | None = None


def command_line_spec(settings: Settings, source: str, ref: str | None) -> EvaluationSpec:
    origin = locate(source, ref, settings.mirrors(settings.tenant))
    return EvaluationSpec(
        tenant=settings.tenant, repository=origin.name, source=origin.location, commit=origin.commit, ref=ref,
        options=settings.run_options(),
    )  # fmt: skip


def make_plan(settings: Settings, database: Database, spec: EvaluationSpec) -> tuple[Plan, Snapshot]:
    options = spec.options
    pack = select(load_pack(options.rules), options.only, options.skip)
    baseline = _baseline(settings, database, spec, options.baseline) if options.baseline else None
    snapshot = snapshot_at(settings, spec, spec.commit)
    policy, notes = _policy(settings, spec, snapshot)
    pack, changes = apply_policy(pack, policy)
    plan = Plan(pack=pack, policy=policy, changes=changes + notes, snapshot_digest=snapshot.digest, baseline=baseline)
    return plan, snapshot


def snapshot_at(settings: Settings, spec: EvaluationSpec, commit: str | None) -> Snapshot:
    return open_snapshot(spec.source, commit, settings.mirrors(spec.tenant))


def commit_of(settings: Settings, spec: EvaluationSpec, ref: str) -> str:
    commit = locate(spec.source, ref, settings.mirrors(spec.tenant)).commit
    if commit is None:
        raise UsageError(f"{spec.source} has no commit at {ref}.")
    return commit


def _policy(settings: Settings, spec: EvaluationSpec, snapshot: Snapshot) -> tuple[Policy, tuple[str, ...]]:
    if spec.options.ignore_repo_policy:
        return Policy(), ()
    own = read_policy(snapshot)
    if not (ref := spec.options.policy_ref):
        return own, ()
    # Waivers in comments belong to the code beside them, so they still come from the evaluated commit.
    trusted = read_policy(snapshot_at(settings, spec, commit_of(settings, spec, ref)))
    waivers = (*(w for w in trusted.waivers if not w.place), *(w for w in own.waivers if w.place))
    policy = trusted.model_copy(update={"waivers": waivers})
    notes = [] if policy == own else [f"The policy of {ref} applies, and not this commit's changes to it."]
    known = {(w.place[0], w.target, w.reason) for w in trusted.waivers if w.place}
    added = [w for w in own.waivers if w.place and (w.place[0], w.target, w.reason) not in known]
    return policy, (*notes, *(f"{w.origin} waives {w.target}, which {ref} does not." for w in added))


def _baseline(settings: Settings, database: Database, spec: EvaluationSpec, name: str) -> Baseline:
    with database.read() as connection:
        result = stored_result(connection, spec.tenant, name)
    if result is None and spec.trigger == "cli" and Path(name).is_file():
        result, name = result_in_file(Path(name)), Path(name).name
    if result is not None:
        return Baseline(name=name, result=result)
    try:
        commit = commit_of(settings, spec, name)
    except UsageError as error:
        raise UsageError(f"The baseline {name} is no evaluation ID, result file or git ref. {error}") from None
    # From where the two parted, or a fault that was since fixed on the baseline's branch would look new here.
    parted = merge_base(spec.source, commit, spec.commit, settings.mirrors(spec.tenant))
    return Baseline(name=name, commit=parted or commit)
