"""Turns the outbox's start entries into flow runs, and starts again the evaluations whose run was lost."""

import logging
from datetime import UTC, datetime, timedelta

from prefect import get_client
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import FlowRunFilter, WorkPoolFilter
from prefect.client.schemas.objects import FlowRun, StateType
from prefect.client.schemas.sorting import FlowRunSort
from prefect.states import Cancelled, Crashed

from repojudge.flows.deployments import WEBHOOK, WORK_POOL
from repojudge.flows.dispatch import deliver_due
from repojudge.store import outcomes, starts
from repojudge.store.database import Database
from repojudge.store.deliveries import Entry, has_due
from repojudge.store.evaluations import Evaluation, require_evaluation
from repojudge.tracing import log_context

PAGE = 200  # the most that Prefect answers with
START_LEASE_SECONDS = 10
PATIENCE_SECONDS = 180

_UNDER_WAY = [StateType.PENDING, StateType.RUNNING, StateType.CANCELLING]

log = logging.getLogger(__name__)


def start_runs(client: SyncPrefectClient, database: Database) -> None:
    """Prefect is asked first, so that its outage, however long, uses up no entry's attempts."""
    with database.read() as connection:
        if not has_due(connection, ["start"]):
            return
    deployment = client.read_deployment_by_name(WEBHOOK)

    def start(entry: Entry) -> str:
        with database.read() as connection:
            evaluation = require_evaluation(connection, entry.evaluation_id, None)
        run = client.create_flow_run_from_deployment(
            deployment.id,
            parameters={"evaluation_id": evaluation.id},
            name=evaluation.label,
            idempotency_key=entry.id,
        )
        return str(run.id)

    deliver_due(database, ["start"], start, START_LEASE_SECONDS)


def sweep(database: Database, patience_s: float = PATIENCE_SECONDS) -> None:
    """`patience_s` is how long a worker may take from accepting a run to beginning its evaluation."""
    with get_client(sync_client=True) as client:
        _drop_missed_ticks(client)
        with database.read() as connection:
            started = starts.started_evaluations(connection)
        for first in range(0, len(started), PAGE):
            page = started[first : first + PAGE]
            runs = {str(run.id): run for run in _runs(client, id={"any_": [entry.receipt for _, entry in page]})}
            for evaluation, entry in page:
                run = runs.get(str(entry.receipt))
                if run and run.state_type == StateType.CANCELLED:
                    database.run(outcomes.cancel, evaluation.id)
                elif _is_lost(client, run, evaluation, patience_s) and database.run(starts.restart_evaluation, entry):
                    with log_context(evaluation_id=evaluation.id):
                        log.warning("The flow run was lost, so the evaluation is queued again")


def crash_runs_under_way() -> None:
    """For an embedded Prefect that has just come up: nothing that it calls running still is."""
    with get_client(sync_client=True) as client:
        for run in _runs(client, state={"type": {"any_": _UNDER_WAY}}):
            _mark_crashed(client, run)


def _is_lost(client: SyncPrefectClient, run: FlowRun | None, evaluation: Evaluation, patience_s: float) -> bool:
    if run is None or run.state is None or run.state.is_final():
        return True
    if run.state_type not in _UNDER_WAY:
        return False
    if evaluation.abandoned:
        _mark_crashed(client, run)
        return True
    # Its worker may only be slow, so the run is left alone: two runs share the rules and repeat none.
    return evaluation.state == "queued" and datetime.now(UTC) - run.state.timestamp > timedelta(seconds=patience_s)


def _drop_missed_ticks(client: SyncPrefectClient) -> None:
    """After an outage, or behind a long queue, each schedule runs once and not once for every tick that it missed."""
    waiting, overdue = {"type": {"any_": [StateType.SCHEDULED]}}, {"before_": datetime.now(UTC)}
    seen = set()
    for run in _runs(client, state=waiting, expected_start_time=overdue, tags={"all_": ["auto-scheduled"]}):
        schedule = run.deployment_id, str(run.parameters)
        if schedule in seen:
            client.set_flow_run_state(run.id, Cancelled(name="Skipped", message="A later tick is due too."))
        seen.add(schedule)


def _mark_crashed(client: SyncPrefectClient, run: FlowRun) -> None:
    cancelled = run.state_type == StateType.CANCELLING
    client.set_flow_run_state(run.id, Cancelled() if cancelled else Crashed(message="Its process ended."), force=True)


def _runs(client: SyncPrefectClient, **conditions: object) -> list[FlowRun]:
    """The runs of our work pool that meet the conditions, latest first."""
    chosen = FlowRunFilter.model_validate(conditions)
    pool = WorkPoolFilter.model_validate({"name": {"any_": [WORK_POOL]}})
    order = FlowRunSort.EXPECTED_START_TIME_DESC
    runs: list[FlowRun] = []
    while True:
        page = client.read_flow_runs(
            flow_run_filter=chosen, work_pool_filter=pool, sort=order, limit=PAGE, offset=len(runs)
        )
        runs += page
        if len(page) < PAGE:
            return runs
