"""What the tasks of one evaluation share in a process. Tasks are given only IDs, so any worker can run them."""

import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from functools import cached_property
from typing import TYPE_CHECKING

from repojudge.analysis.core import Analysis
from repojudge.evaluation.apart import SecondProcess, is_worth_a_process
from repojudge.evaluation.code_checks import kept_results, recalled_results
from repojudge.evaluation.models import models_of
from repojudge.evaluation.plan import Plan, analyse
from repojudge.results import RuleResult
from repojudge.settings import Settings, load_settings
from repojudge.source.secrets import mask
from repojudge.source.snapshot import Snapshot
from repojudge.store.calls import StoredCalls
from repojudge.store.database import Database, open_database
from repojudge.store.evaluations import Evaluation, load_plan, require_evaluation
from repojudge.tracing import configure_logging
from repojudge.workspace.heartbeat import Heartbeat
from repojudge.workspace.snapshots import same_snapshot

if TYPE_CHECKING:
    from repojudge.agent.llm.gateway import Gateway
    from repojudge.agent.tools.registry import ToolContext


class Workspace:
    """Builds each of its parts once, for whichever thread asks first."""

    def __init__(self, settings: Settings, database: Database, evaluation: Evaluation, heartbeat: Heartbeat) -> None:
        self.settings, self.database, self.evaluation, self.heartbeat = settings, database, evaluation, heartbeat
        self.snapshot: Snapshot | None = None
        """The files, where planning has just read them. Otherwise they are read again."""
        self.parsed: Analysis | None = None
        self._second_process: SecondProcess | None = None
        self.results: dict[str, RuleResult] = {}
        """Of the rules that ran in this process. Those that it found stored may be the work of another release."""
        self._agents: tuple[Gateway, ToolContext] | None = None
        self._lock = threading.RLock()

    @cached_property
    def plan(self) -> Plan:
        return Plan.model_validate_json(self.database.run(load_plan, self.evaluation.id) or "")

    @property
    def analysis(self) -> Analysis:
        with self._lock:
            if self.parsed is None:
                snapshot = self.snapshot or same_snapshot(self.settings, self.evaluation, self.plan)
                cache = self.settings.cache_of(self.evaluation.tenant, self.evaluation.source)
                self.parsed = analyse(self.plan, snapshot, cache)
            return self.parsed

    def work_ahead(self) -> None:
        """Parses the snapshot. If all rules will run here and with no model, a second process starts on the slowest."""
        with self._lock:
            analysis = self.analysis
            is_all_to_do = not (self.settings.dask_address or self._has_models or self._recalled)
            if is_all_to_do and self.snapshot and is_worth_a_process(self.plan, analysis):
                self._second_process = SecondProcess(self.plan, self.snapshot, analysis.cache)

    @property
    def _has_models(self) -> bool:
        return bool(models_of(self.evaluation.options, self.plan.pack))

    def result_of(self, rule_id: str, run_here: Callable[[], RuleResult]) -> RuleResult:
        """Runs the rule, unless an earlier run of the same work or the second process has its result."""
        with self._lock:
            known = self._recalled.get(rule_id)
        return known or (self._second_process.result(rule_id, run_here) if self._second_process else run_here())

    @cached_property
    def _recalled(self) -> dict[str, RuleResult]:
        if self._has_models or self.evaluation.options.no_reuse:
            return {}
        known = recalled_results(self.plan, self.analysis.snapshot, self.analysis.cache)
        return {rule.id: rule for rule in known.rules} if known else {}

    def cache_results(self) -> None:
        """Keeps a run with no model for the next one, and as the baseline of a change that builds on it."""
        rules = [self.results.get(rule.id) for rule in self.plan.pack.rules]
        if all(rules) and not (self._has_models or self._recalled):
            kept_results(self.plan, self.analysis, list(filter(None, rules)))

    def close(self) -> None:
        if self._second_process:
            self._second_process.close()

    @property
    def gateway(self) -> "Gateway":
        return self._for_agents()[0]

    @property
    def tools(self) -> "ToolContext":
        return self._for_agents()[1]

    def _for_agents(self) -> tuple["Gateway", "ToolContext"]:
        from repojudge.agent.judge import tools_for  # litellm takes seconds to import
        from repojudge.agent.llm.gateway import Gateway

        with self._lock:
            if self._agents is None:
                own, store = self.evaluation, StoredCalls(self.database, self.evaluation.tenant)
                gateway = Gateway(self.settings, own.options, store, own.tenant, own.id, own.parent_id)
                self._agents = gateway, tools_for(self.analysis, gateway)
            return self._agents


# Prefect runs a task in a copy of its flow's context, so each flow's tasks see their own workspace and no other.
_current: ContextVar[Workspace | None] = ContextVar("workspace", default=None)


def is_open(evaluation_id: str) -> bool:
    current = _current.get()
    return current is not None and current.evaluation.id == evaluation_id


@contextmanager
def open_workspace(evaluation_id: str, settings: Settings | None = None) -> Iterator[Workspace]:
    """Gives the workspace that a caller has open, or opens one for this block and the tasks that it starts."""
    if (current := _current.get()) and is_open(evaluation_id):
        yield current
        return
    with connected_workspace(evaluation_id, settings or load_settings()) as workspace:
        token = _current.set(workspace)
        try:
            yield workspace
        finally:
            _current.reset(token)


@contextmanager
def connected_workspace(evaluation_id: str, settings: Settings) -> Iterator[Workspace]:
    configure_logging(settings, mask)
    with open_database(settings) as database:
        evaluation = database.run(require_evaluation, evaluation_id, None)
        with (
            closing(Heartbeat(database, evaluation.id, settings.lease_s)) as heartbeat,
            closing(Workspace(settings, database, evaluation, heartbeat)) as workspace,
        ):
            yield workspace
