"""Shares the rules of a large evaluation with no model with a second process, so that they use another core.

`check` forks for this. A stored evaluation has threads and cannot, so its process is new and reads the cached facts.
"""

import gc
import logging
import mmap
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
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
"""They share the routes and follow the most values, so the second process always runs them."""
_SHARED_PASSES = ("security", "reliability")
"""Their rules read the same production code. The others would have the second process unpack the tests too."""
BYTES_WORTH_A_PROCESS = range(500_000, 15_000_000)
"""Of production code. Less is judged before a process has paid for itself. With more, a second copy costs gigabytes."""
_FREE, _HERE, _THERE = range(3)

log = logging.getLogger(__name__)


def is_worth_a_process(plan: Plan, analysis: Analysis) -> bool:
    size = sum(file.size for file in analysis.snapshot.select("source") if file.path in analysis.syntax.files)
    is_shared = 0 < len(_rules_apart(plan)) < len(plan.pack.rules)
    return is_shared and size in BYTES_WORTH_A_PROCESS and analysis.cache.folder is not None and usable_cores() > 1


def _rules_apart(plan: Plan) -> list[str]:
    return [rule.id for rule in plan.pack.rules if rule.id in RULES_APART]


def _queue(plan: Plan) -> list[str]:
    others = (rule.id for rule in plan.pack.rules if rule.pass_id in _SHARED_PASSES)
    return list(dict.fromkeys([*_rules_apart(plan), *others]))


class SecondProcess:
    """It runs its own rules, and then others that this process has not begun. It ends when its input closes."""

    def __init__(self, plan: Plan, snapshot: Snapshot, cache: Cache) -> None:
        self._results: dict[str, RuleResult] = {}
        self._positions = {rule_id: position for position, rule_id in enumerate(_queue(plan))}
        self._is_answering, self._answered, self._turn = True, threading.Condition(), threading.Lock()
        with tempfile.TemporaryFile() as file:
            file.write(bytes(_THERE if rule_id in RULES_APART else _FREE for rule_id in self._positions))
            file.flush()
            self._claims = mmap.mmap(file.fileno(), 0)
            # -P and a folder with no modules keep the evaluated repository off its path.
            command = [sys.executable, "-P", "-c", f"import {__name__} as apart; apart.serve({file.fileno()})"]
            pipe, folder = subprocess.PIPE, Path(sys.executable).anchor
            self._process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, cwd=folder, pass_fds=[file.fileno()]
            )
        self._talk = threading.Thread(target=self._ask, args=(plan, snapshot, cache), daemon=True)
        self._talk.start()

    def _ask(self, plan: Plan, snapshot: Snapshot, cache: Cache) -> None:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies and cache.folder
        try:
            send(requests, os.fsencode(cache.folder.absolute()))
            send(requests, plan.model_dump_json().encode())
            send(requests, packed_snapshot(snapshot))
            while True:
                result = RuleResult.model_validate_json(receive(replies))
                with self._answered:
                    self._results[result.id] = result
                    self._answered.notify_all()
        except (OSError, EOFError, UnicodeError, ValidationError) as error:
            log.debug("The second process has ended, and any rules that are left run in this one: %r", error)
        finally:
            with self._answered:
                self._is_answering = False
                self._answered.notify_all()

    def result(self, rule_id: str, run_here: Callable[[], RuleResult]) -> RuleResult:
        """Rules run here one at a time, so that the other process can still take those that wait."""
        if not self._is_taken(rule_id):
            with self._turn:
                if not self._is_taken(rule_id):
                    if rule_id in self._positions:
                        self._claims[self._positions[rule_id]] = _HERE
                    return run_here()
        with self._answered:
            self._answered.wait_for(lambda: rule_id in self._results or not self._is_answering)
        return self._results.get(rule_id) or run_here()

    def _is_taken(self, rule_id: str) -> bool:
        return rule_id in self._positions and self._claims[self._positions[rule_id]] == _THERE

    def close(self) -> None:
        self._process.kill()
        self._talk.join()
        with suppress(OSError):
            self._process.communicate()


def serve(claims_file: int) -> None:
    requests, replies, claims = sys.stdin.buffer, sys.stdout.buffer, mmap.mmap(claims_file, 0)
    gc.disable()  # nearly all that it makes stays alive
    cache = Cache(Path(os.fsdecode(receive(requests))))
    plan = Plan.model_validate_json(receive(requests))
    snapshot = unpacked_snapshot(receive(requests))
    threading.Thread(target=_end_with_parent, daemon=True).start()
    run = PackRun(plan, analyse(plan, snapshot, cache))
    for position, rule_id in enumerate(_queue(plan)):
        if claims[position] != _HERE:  # with no lock, both may run one rule, which does no harm
            claims[position] = _THERE
            send(replies, run.result(rule_id).model_dump_json().encode())
    os._exit(0)


def _end_with_parent() -> None:
    sys.stdin.buffer.read()
    os._exit(0)
