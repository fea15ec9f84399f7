"""The flows that a schedule, or a person in the Prefect UI, starts."""

from typing import Annotated

from prefect import flow, get_client
from prefect.context import FlowRunContext
from pydantic import Field

from repojudge.errors import UsageError
from repojudge.flows.deployments import sync_schedules, wanted_schedules
from repojudge.flows.evaluate import run_evaluation
from repojudge.flows.notifications import send_notifications
from repojudge.flows.recover import recover_flow
from repojudge.flows.sweep import start_runs, sweep
from repojudge.settings import load_settings
from repojudge.store.database import open_database
from repojudge.store.repositories import find_repository, plain_ref
from repojudge.store.starts import start_evaluation


@flow(name="evaluate-repository", persist_result=False)
def repository_flow(
    repository: Annotated[str, Field(description="The name or URL of a registered repository.")],
    ref: Annotated[str, Field(description="A branch, tag or commit. Empty means the registered branch.")] = "",
    tenant: Annotated[str, Field(description="Whose repository it is. Empty means the worker's tenant.")] = "",
) -> str:
    """Evaluates a registered repository with its own pack, models and budget, and returns the verdict."""
    settings, context = load_settings(), FlowRunContext.get()
    assert context and context.flow_run
    run = context.flow_run
    with open_database(settings) as database, database.write() as connection:
        registered = find_repository(connection, tenant.strip() or settings.tenant, repository.strip())
        if registered is None:
            raise UsageError("No such repository is registered. `repojudge repo list` shows those that are.")
        evaluation = start_evaluation(
            connection,
            settings,
            registered,
            "schedule" if run.auto_scheduled else "prefect",
            ref=plain_ref(ref.strip()) if ref.strip() else None,
            key=str(run.id),
            flow_run_id=str(run.id),
        )
    return run_evaluation(evaluation.id)


@flow(name="sweep", persist_result=False)
def sweep_flow() -> None:
    """Recovers lost evaluations, updates the schedules and empties the outbox, whether or not `serve` is running."""
    settings = load_settings()
    with open_database(settings) as database, get_client(sync_client=True) as client:
        sync_schedules(client, wanted_schedules(database))
        sweep(database)
        start_runs(client, database)
        recover_flow()
        send_notifications(settings, database)
