"""The sweep that picks up after workers that died."""

from prefect import flow

from repojudge import limits
from repojudge.flows.evaluate import evaluate_flow
from repojudge.settings import load_settings
from repojudge.store import evaluations, outcomes, rule_runs
from repojudge.store.database import open_database

ABANDONED = "The process that ran the evaluation died."


@flow(name="recover", persist_result=False)
def recover_flow() -> int:
    """Frees expired leases and goes on with abandoned evaluations. Returns how many it took over."""
    settings, adopted = load_settings(), 0
    with open_database(settings) as database:
        database.run(rule_runs.release_lost_runs)
        for abandoned in database.run(evaluations.abandoned_evaluations):
            if evaluation := database.run(evaluations.adopt, abandoned.id, settings.lease_s):
                adopted += 1
                # Whoever killed a command may not want it to spend more, and some work kills every worker.
                if evaluation.trigger == "cli" or evaluation.recoveries > limits.RECOVERIES:
                    database.run(outcomes.interrupt, evaluation.id, ABANDONED)
                else:
                    evaluate_flow(evaluation.id, return_state=True)
    return adopted
