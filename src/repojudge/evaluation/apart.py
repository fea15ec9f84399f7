"""Runs the slowest rules of a large evaluation with no model in a second process, so that they use another core.

`check` forks for this. A stored evaluation has threads and cannot, so its process is new and reads the cached facts.
"""

import gc
import logging
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from repojudge.analysis.core import Analysis
from repojudge.analysis.syntax.pool import receive, send, usable_cores
from repojudge.cache import Cache
from repojudge.evaluation.plan import Plan, analyse
from repojudge.evaluation.run import PackRun
from repojudge.results import RuleResult
from repojudge.source.saved import packed_snapshot, unpacked_snapshot
from repojudge.source.snapshot import Snapshot

RULES_APART = ("output-escaping", "input-validation", "access-control")
"""They need routes and follow the most values, and take about as long as all other rules together."""
BYTES_WORTH_A_PROCESS = range(500_000, 15_000_000)
"""Of production code. Less is judged before a process has paid for itself. With more, a second copy costs gigabytes."""

log = logging.getLogger(__name__)


def is_worth_a_process(plan: Plan, analysis: Analysis) -> bool:
    size = sum(file.size for file in analysis.snapshot.select("source") if file.path in analysis.syntax.files)
    is_shared = 0 < len(_rules_apart(plan)) < len(plan.pack.rules)
    return is_shared and size in BYTES_WORTH_A_PROCESS and analysis.cache.folder is not None and usable_cores() > 1


def _rules_apart(plan: Plan) -> list[str]:
    return [rule.id for rule in plan.pack.rules if rule.id in RULES_APART]


class SecondProcess:
    """It ends when it has answered, or when its input closes, so it never outlives this process."""

    def __init__(self, plan: Plan, snapshot: Snapshot, cache: Cache) -> None:
        self._results: dict[str, RuleResult] = {}
        self._rule_ids = _rules_apart(plan)
        # -P and a folder with no modules keep the evaluated repository off its path.
        command = [sys.executable, "-P", "-c", f"import {__name__} as apart; apart.serve()"]
        pipe, folder = subprocess.PIPE, Path(sys.executable).anchor
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, cwd=folder)
        self._talk = threading.Thread(target=self._ask, args=(plan, snapshot, cache), daemon=True)
        self._talk.start()

    def _ask(self, plan: Plan, snapshot: Snapshot, cache: Cache) -> None:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies and cache.folder
        try:
            send(requests, os.fsencode(cache.folder.absolute()))
            send(requests, plan.model_dump_json().encode())
            send(requests, packed_snapshot(snapshot))
            for rule_id in self._rule_ids:
                self._results[rule_id] = RuleResult.model_validate_json(receive(replies))
        except (OSError, EOFError, UnicodeError, ValidationError) as error:
            log.debug("The second process gave no answer, so its rules run in this one", exc_info=error)

    def result(self, rule_id: str) -> RuleResult | None:
        """Waits for the rule's result. Returns None if the caller must run the rule."""
        if rule_id in self._rule_ids:
            self._talk.join()
        return self._results.get(rule_id)

    def close(self) -> None:
        self._process.kill()
        self._talk.join()
        with suppress(OSError):
            self._process.communicate()


def serve() -> None:
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    gc.disable()  # nearly all that it makes stays alive
    cache = Cache(Path(os.fsdecode(receive(requests))))
    plan = Plan.model_validate_json(receive(requests))
    snapshot = unpacked_snapshot(receive(requests))
    threading.Thread(target=_end_with_parent, daemon=True).start()
    run = PackRun(plan, analyse(plan, snapshot, cache))
    for rule_id in _rules_apart(plan):
        send(replies, run.result(rule_id).model_dump_json().encode())
    os._exit(0)


def _end_with_parent() -> None:
    sys.stdin.buffer.read()
    os._exit(0)
