"""Judges a change with the code checks, in this process, by the gate of `evaluate --baseline`."""

import os
import time
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from pathlib import Path

from repojudge.cache import Cache
from repojudge.errors import UsageError
from repojudge.evaluation.code_checks import baseline_results, code_results
from repojudge.evaluation.conclude import concluded
from repojudge.evaluation.plan import Baseline, Plan, make_plan
from repojudge.results import EvaluationResult, Scope
from repojudge.results.narrowing import new_to_both, within
from repojudge.rules.policy import POLICY_FILES
from repojudge.settings import RunOptions, Settings
from repojudge.source.fetch import History
from repojudge.source.git import ask_git, resolve_commit
from repojudge.source.snapshot import existing

_NOTHING = Baseline(name="an empty tree", result=EvaluationResult(evaluation_id="", scope=Scope()))


def check_change(
    settings: Settings,
    folder: Path,
    paths: Sequence[str | Path] = (),
    *,
    staged: bool = False,
    since: str | None = None,
    cache: Cache | None = None,
    brief: bool = False,
    fixes: bool = False,
) -> EvaluationResult:
    """Judges the working tree, or git's index, against HEAD or the merge base with `since`.

    `paths` are relative to `folder`, and limit the result to what was changed there. With `brief`, the result
    lacks the checks that can give neither a finding nor a lead that holds up a change. With `fixes`, new findings
    have those that code can make. Raises UsageError for bad input.
    """
    started = time.monotonic()
    named = [Path(os.path.normpath(existing(folder) / path)) for path in paths]
    root = project_root(existing(folder), named)
    if staged and ask_git(root, "rev-parse", "--is-inside-work-tree") != "true":
        raise UsageError(f"{root} is not in a git repository, so nothing is staged. Leave out --staged.")
    base = since or ("HEAD" if resolve_commit(root, "HEAD") else None)
    options = RunOptions(
        **{
            name: getattr(settings, name)
            for name in ("rules", "sarif", "only", "skip", "ignore_repo_policy", "policy_ref")
        },
        baseline=base,
    )
    cache = cache or settings.cache_of(settings.tenant, str(root))
    history = History(str(root), settings.mirrors(settings.tenant), cache, staged=staged)
    if since:
        history.commit_of(since)  # for a message that speaks of refs alone
    plan, snapshot = make_plan(history, None, options, None if base else _NOTHING)
    if not options.sarif:
        plan = plan.model_copy(update={"reports": None})
    plan = _without_idle_checks(plan) if brief and not settings.only else plan
    identity = {"repository": root.name, "source": str(root), "created_at": datetime.now(UTC)}
    earlier = baseline_results(plan, history)  # first, or a full cache could drop it to make room for the new result
    result = code_results(plan, snapshot, cache).model_copy(update=identity)
    result = concluded(result, plan, plan.view_of(snapshot), earlier)
    if base and not since and resolve_commit(root, "MERGE_HEAD"):
        theirs = check_change(settings, root, staged=staged, since="MERGE_HEAD", cache=cache, brief=brief)
        result = new_to_both(result, theirs)
    if named and root not in (inside := [_real(path) for path in named]):
        changed = plan.change.paths if base else snapshot.files
        result = within(result, [_relative(path, root, changed) for path in inside], changed)
    if fixes:
        from repojudge.evaluation.fixing.attaching import with_fixes

        result = with_fixes(result, plan, plan.view_of(snapshot), only_new=True)
    return result.model_copy(update={"duration_s": round(time.monotonic() - started, 2)})


def _without_idle_checks(plan: Plan) -> Plan:
    """Drops the checks that only find work for a model, and whose leads cannot hold up a change."""
    rules = []
    for rule in plan.pack.rules:
        is_whole = rule.requires_human_approval or "critical" in map(rule.severity_of, rule.checks)
        if checks := tuple(check for check in rule.checks if is_whole or check.kind == "code"):
            rules.append(rule.model_copy(update={"checks": checks}))
    return plan.model_copy(update={"pack": plan.pack.model_copy(update={"rules": tuple(rules)})}) if rules else plan


def project_root(folder: Path, paths: Sequence[Path] = ()) -> Path:
    """Returns the top of the repository that holds the paths, or a folder inside it that has a policy of its own."""
    start = Path(os.path.commonpath([_real(path) for path in paths])) if paths else folder
    start = next(place for place in (start, *start.parents) if place.is_dir())
    top = ask_git(start, "rev-parse", "--show-toplevel")
    # A folder that git ignores merely lies in that repository's tree.
    if top and (start == Path(top) or ask_git(start, "check-ignore", ".") is None):
        inside = (place for place in (start, *start.parents) if place.is_relative_to(top))
        return next((place for place in inside if any((place / name).exists() for name in POLICY_FILES)), Path(top))
    if len(paths) > 1 and not start.is_relative_to(folder) and len({project_root(folder, [p]) for p in paths}) > 1:
        raise UsageError("The paths are not in one repository. Check each repository on its own.")
    return folder if start.is_relative_to(folder) and list(map(_real, paths)) != [start] else start


def _real(path: Path) -> Path:
    """Resolves the links that lead to a path. A file may itself be a link, which git tracks by its own name."""
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _relative(path: Path, root: Path, changed: Collection[str]) -> str:
    name = path.relative_to(root).as_posix()
    if not os.path.lexists(path) and not any(f"{other}/".startswith(f"{name}/") for other in changed):
        raise UsageError(f"{path} does not exist. Name a file or a folder of the repository.")
    return name
