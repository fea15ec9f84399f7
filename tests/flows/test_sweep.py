"""Against a real Prefect server with no worker, so that each test decides what becomes of a run."""

import uuid
from datetime import UTC, datetime, timedelta

import pytest
from prefect import get_client
from prefect.client.schemas.actions import DeploymentScheduleCreate
from prefect.client.schemas.schedules import CronSchedule
from prefect.states import Cancelled, Crashed, Pending, Running, Scheduled

from repojudge.errors import UsageError
from repojudge.flows import deployments
from repojudge.flows.sweep import start_runs, sweep
from repojudge.flows.triggers import repository_flow, sweep_flow
from repojudge.limits import RECOVERIES
from repojudge.store import outcomes
from repojudge.store.evaluations import keep_alive, reopen
from repojudge.store.repositories import remove_repository
from tests.support.registered import current, entries, register, start, stored


@pytest.fixture
def client(prefect_api):
    deployments.deploy()
    with get_client(sync_client=True) as connected:
        yield connected


@pytest.fixture
def evaluation(client, database):
    started = start(database, register(database))
    start_runs(client, database)
    return started


def run_becomes(client, database, evaluation, state):
    client.set_flow_run_state(entries(database, evaluation, "start")[-1].receipt, state, force=True)


def starts_after_a_sweep(client, database, evaluation, **patience):
    sweep(database, **patience)
    start_runs(client, database)
    return [client.read_flow_run(entry.receipt).state_name for entry in entries(database, evaluation, "start")]


def test_a_start_becomes_one_run_that_holds_only_the_id(client, database, evaluation):
    run = client.read_flow_run(entries(database, evaluation, "start")[0].receipt)

    assert (run.name, run.parameters) == ("shop@c0ffee1111", {"evaluation_id": evaluation.id})
    assert starts_after_a_sweep(client, database, evaluation, patience_s=0) == ["Scheduled"]


def test_a_run_whose_worker_holds_its_lease_is_left_alone(client, database, evaluation):
    run_becomes(client, database, evaluation, Running())
    database.run(keep_alive, evaluation.id, 600)

    assert starts_after_a_sweep(client, database, evaluation, patience_s=0) == ["Running"]


def test_a_run_whose_worker_died_is_replaced(client, database, evaluation):
    run_becomes(client, database, evaluation, Running())
    database.run(keep_alive, evaluation.id, 0)

    assert starts_after_a_sweep(client, database, evaluation) == ["Crashed", "Scheduled"]


def test_a_dead_runs_lease_is_not_held_against_the_next_run(client, database, evaluation):
    database.run(keep_alive, evaluation.id, 600)
    run_becomes(client, database, evaluation, Crashed())
    starts_after_a_sweep(client, database, evaluation)
    run_becomes(client, database, evaluation, Pending())

    assert current(database, evaluation).lease_expires_at is None
    assert starts_after_a_sweep(client, database, evaluation) == ["Crashed", "Pending"]


def test_a_run_that_was_taken_and_never_began_is_replaced_in_the_end(client, database, evaluation):
    run_becomes(client, database, evaluation, Pending())

    assert starts_after_a_sweep(client, database, evaluation) == ["Pending"]
    assert starts_after_a_sweep(client, database, evaluation, patience_s=0) == ["Pending", "Scheduled"]


def test_a_run_that_prefect_has_forgotten_is_replaced(client, database):
    evaluation = start(database, register(database), flow_run_id=str(uuid.uuid4()))

    sweep(database)

    assert [entry.state for entry in entries(database, evaluation, "start")] == ["delivered", "pending"]


def test_work_that_kills_every_run_ends_incomplete(client, database, evaluation):
    for _ in range(RECOVERIES + 1):
        assert current(database, evaluation).verdict is None
        run_becomes(client, database, evaluation, Crashed())
        sweep(database)
        start_runs(client, database)

    result = database.run(outcomes.load_result, current(database, evaluation))
    assert (result.verdict, "resume" in result.interruption) == ("incomplete", True)


def test_cancelling_in_prefect_cancels_the_evaluation_but_not_a_later_resume(client, database, evaluation):
    run_becomes(client, database, evaluation, Cancelled())

    sweep(database)
    assert current(database, evaluation).verdict == "incomplete"
    database.run(reopen, evaluation.id)
    sweep(database)
    assert current(database, evaluation).state == "queued"


def test_schedules_follow_the_registrations_and_spare_the_operators_own(client, database):
    def synced():
        deployments.sync_schedules(client, deployments.wanted_schedules(database))
        schedules = client.read_deployment_by_name(deployments.SCHEDULED).schedules
        return {(s.parameters.get("repository"), s.schedule.cron, s.schedule.timezone) for s in schedules}

    own = DeploymentScheduleCreate(schedule=CronSchedule(cron="0 0 1 1 *", timezone="UTC"), active=False)
    client.create_deployment_schedules(client.read_deployment_by_name(deployments.SCHEDULED).id, [own])
    before = synced()
    register(database, "Acme/Shop.js", cron="0 6 * * mon-fri", timezone="Asia/Tokyo")
    assert synced() - before == {("Acme/Shop.js", "0 6 * * mon-fri", "Asia/Tokyo")}
    register(database, "Acme/Shop.js", cron="0 7 * * *")
    assert synced() - before == {("Acme/Shop.js", "0 7 * * *", "UTC")}
    database.run(remove_repository, "default", "Acme/Shop.js")
    assert synced() == before == {(None, "0 0 1 1 *", "UTC")}


def test_of_the_ticks_that_a_schedule_missed_only_the_last_runs(client, database):
    deployment = client.read_deployment_by_name(deployments.SCHEDULED)

    def missed(repository, hours, tags):
        due = Scheduled(scheduled_time=datetime.now(UTC) - timedelta(hours=hours))
        parameters = {"repository": repository}
        return client.create_flow_run_from_deployment(deployment.id, parameters=parameters, state=due, tags=tags).id

    older = missed("a", 2, ["auto-scheduled"])
    kept = {missed("a", 1, ["auto-scheduled"]), missed("b", 3, ["auto-scheduled"]), missed("a", 4, [])}

    sweep(database)

    assert client.read_flow_run(older).state_name == "Skipped"
    assert {client.read_flow_run(run).state_name for run in kept} == {"Scheduled"}


def test_the_recovery_deployment_empties_the_outbox_without_the_service(client, database):
    evaluation = start(database, register(database))

    sweep_flow()

    assert client.read_flow_run(entries(database, evaluation, "start")[0].receipt).state_name == "Scheduled"


def test_the_run_form_takes_no_source_that_is_not_registered(client, database, make_repo):
    local = make_repo({"README.md": "# Private\n"}, git=True)

    for source in (str(local), local.as_uri()):
        with pytest.raises(UsageError, match="registered"):
            repository_flow(source)
    assert stored(database) == []
