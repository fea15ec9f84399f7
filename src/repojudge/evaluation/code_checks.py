"""Runs a plan's rules with no model, in two processes, or recalls what they said of the same files before."""

import mmap
import os
import signal
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import IO

from pydantic import ValidationError

from repojudge.analysis.core import Analysis
from repojudge.analysis.syntax.pool import STOPPED, usable_cores
from repojudge.cache import Cache, key_of
from repojudge.evaluation.plan import Plan, analyse, baseline_plan, with_heading
from repojudge.evaluation.run import PackRun
from repojudge.results import EvaluationResult, RuleResult
from repojudge.rules.graph import predecessors
from repojudge.rules.model import Pack
from repojudge.source.fetch import History
from repojudge.source.snapshot import Snapshot

_SHELF = "results"
_SLOW = (
    "output-escaping",
    "sql-injection",
    "input-validation",
    "command-injection",
    "unsafe-deserialisation",
    "llm-output-handling",
    "shared-state",
    "tests-present",
)
"""They share the table of routes and resolved calls, so one process runs as many of them as it can."""
_FILES_WORTH_A_PROCESS = range(50, 15_000)
"""Fewer are judged before a process has paid for itself. With more, a second copy of the facts costs gigabytes."""


def code_results(plan: Plan, snapshot: Snapshot, cache: Cache) -> EvaluationResult:
    """Returns the heading and the rules of a result, with no identity and no verdict."""
    if known := recalled_results(plan, plan.view_of(snapshot), cache):
        return known
    analysis = analyse(plan, snapshot, cache)
    return kept_results(plan, analysis, _run_side_by_side(PackRun(plan, analysis)))


def recalled_results(plan: Plan, view: Snapshot, cache: Cache) -> EvaluationResult | None:
    """Returns the same if it is in the cache. `view` holds the files as the plan's rules see them."""
    if not (known := cache.shelf(_SHELF, bytes).get(_key(plan, view))):
        return None
    result = EvaluationResult.model_validate_json(known)
    scope = plan.scope.model_copy(update={"unread": result.scope.unread if result.scope else ()})
    return result.model_copy(update={"scope": scope, "commit": view.commit})


def kept_results(plan: Plan, analysis: Analysis, rules: Sequence[RuleResult]) -> EvaluationResult:
    """Puts a heading on what the rules said with no model, and caches that unless something went wrong."""
    result = with_heading(EvaluationResult(evaluation_id="", rules=tuple(rules)), plan, analysis)
    failed = any(check.status == "error" for rule in rules for check in rule.checks)
    if analysis.cache.folder and not failed and all(entry.reason != STOPPED for entry in result.skipped_files):
        shelf = analysis.cache.shelf(_SHELF, bytes)
        shelf.put(_key(plan, analysis.snapshot), result.model_dump_json(exclude_defaults=True).encode())
        shelf.save()
    return result


def _key(plan: Plan, view: Snapshot) -> str:
    skipped = [(entry.path, entry.reason) for entry in view.skipped]
    today = str(datetime.now(UTC).date()) if any(waiver.expires for waiver in plan.policy.waivers) else ""
    return key_of(plan.inputs_digest, plan.pack.model_dump_json(), skipped, today)


def baseline_results(plan: Plan, history: History) -> EvaluationResult | None:
    """Returns the same for the commit of the plan's baseline, if it has one."""
    if not (plan.baseline and plan.baseline.commit):
        return None
    snapshot = history.base(plan.baseline.commit)
    return code_results(baseline_plan(plan, snapshot), snapshot, history.cache)


def _run_side_by_side(run: PackRun) -> tuple[RuleResult, ...]:
    """Shares the rules with a copy of this process. Any that it does not answer for run here."""
    queue = _queue(run.plan.pack)
    if len(queue) > 1 and len(run.analysis.syntax.files) in _FILES_WORTH_A_PROCESS and _can_fork():
        with (
            suppress(OSError, ValidationError),
            mmap.mmap(-1, len(queue)) as taken,
            _forked(run, _take(queue, taken, range(len(queue)))) as answers,
        ):
            for rule_id in _take(queue, taken, reversed(range(len(queue)))):
                run.result(rule_id)
            run.adopt(map(RuleResult.model_validate_json, answers))
    return tuple(run.result(rule.id) for rule in run.plan.pack.rules)


def _queue(pack: Pack) -> list[str]:
    """Returns the rules that the processes take from opposite ends. Those that may read slow ones' results wait."""
    earlier = predecessors(pack)
    slow = [rule_id for rule_id in _SLOW if rule_id in earlier]
    others = (rule.id for rule in reversed(pack.rules) if {rule.id, *earlier[rule.id]}.isdisjoint(slow))
    return [*slow, *others]


def _take(queue: Sequence[str], taken: mmap.mmap, positions: Iterable[int]) -> Iterator[str]:
    """Yields rules until it meets the other process. With no lock, both may run that one rule, which does no harm."""
    for position in positions:
        if taken[position]:
            return
        taken[position] = True
        yield queue[position]


def _can_fork() -> bool:
    """A copy of a process with several threads could inherit a lock that nobody will release."""
    return hasattr(os, "fork") and threading.active_count() == 1 and usable_cores() > 1


@contextmanager
def _forked(run: PackRun, rule_ids: Iterable[str]) -> Iterator[IO[bytes]]:
    """Runs the rules in a child process, and gives their results as lines of JSON."""
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as answers:
        with os.fdopen(writing, "wb") as output:
            if (child := os.fork()) == 0:
                try:
                    answers.close()
                    results = [run.result(rule_id).model_dump_json(exclude_defaults=True) for rule_id in rule_ids]
                    output.write("\n".join(results).encode())
                    output.flush()
                finally:
                    os._exit(0)
        try:
            yield answers
        finally:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
