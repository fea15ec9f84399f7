"""The JSON API for evaluations. Every route works within the tenant of the caller's token."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Header, HTTPException, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from repojudge.errors import UsageError
from repojudge.results import EvaluationResult, Verdict
from repojudge.settings.options import Dollars, Tokens
from repojudge.store.database import Database
from repojudge.store.evaluations import Evaluation, get_evaluation, list_evaluations
from repojudge.store.outcomes import load_result
from repojudge.store.repositories import Commit, Ref, find_repository, list_repositories
from repojudge.store.starts import cancel_evaluation, resume_evaluation, start_evaluation
from repojudge.web.access import Admin, Db, Viewer

router = APIRouter(prefix="/api", tags=["evaluations"])


class EvaluationRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    repository: str = Field(max_length=2000, description="The name or URL of a registered repository.")
    ref: Ref | None = Field(default=None, description="A branch or tag. The default is the registered branch.")
    commit: Commit | None = Field(default=None, description="A commit's full hash. It outranks `ref`.")


class NewBudget(BaseModel):
    """New totals, for an evaluation that ran out."""

    model_config = ConfigDict(extra="forbid")

    max_tokens: Tokens | None = None
    max_cost: Dollars | None = None


class EvaluationSummary(BaseModel):
    evaluation_id: str
    repository: str
    commit: str | None
    ref: str | None
    trigger: str
    state: str
    verdict: Verdict | None
    score: float | None
    coverage: float | None
    created_at: datetime


class RepositorySummary(BaseModel):
    name: str
    source: str
    branch: str | None
    cron: str | None
    timezone: str


@router.post("/evaluations", status_code=202)
def start(
    asked: EvaluationRequest,
    request: Request,
    response: Response,
    caller: Admin,
    database: Db,
    idempotency_key: Annotated[str | None, Header(max_length=200)] = None,
) -> EvaluationSummary:
    """Queues an evaluation. For one repository, a repeated `Idempotency-Key` gives the earlier evaluation."""
    with database.write() as connection:
        repository = find_repository(connection, caller.tenant, asked.repository)
        if repository is None:
            raise HTTPException(404, "No such repository is registered. Add it with `repojudge repo add`.")
        settings = request.app.state.settings
        evaluation = start_evaluation(
            connection, settings, repository, "api", ref=asked.ref, commit=asked.commit, key=idempotency_key
        )
    response.headers["Location"] = f"/api/evaluations/{evaluation.id}"
    return _summary(evaluation)


@router.get("/evaluations")
def evaluations(
    caller: Viewer,
    database: Db,
    repository: str | None = None,
    limit: Annotated[int, Query(ge=1, le=500)] = 50,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
) -> list[EvaluationSummary]:
    """Newest first."""
    with database.read() as connection:
        found = list_evaluations(connection, caller.tenant, repository=repository, limit=limit, offset=offset)
    return [_summary(evaluation) for evaluation in found]


@router.get("/evaluations/{evaluation_id}")
def result(evaluation_id: str, caller: Viewer, database: Db) -> EvaluationResult:
    """What `repojudge show --format json` prints. `verdict` is null until the evaluation ends."""
    evaluation = _own(database, caller.tenant, evaluation_id)
    with database.read() as connection:
        return load_result(connection, evaluation)


@router.post("/evaluations/{evaluation_id}/resume", status_code=202)
def resume(evaluation_id: str, caller: Admin, database: Db, budget: NewBudget | None = None) -> EvaluationSummary:
    """Goes on with an incomplete evaluation. Rules that have completed are not paid for again."""
    evaluation = _own(database, caller.tenant, evaluation_id)
    with _conflicts(), database.write() as connection:
        return _summary(resume_evaluation(connection, evaluation, **dict(budget or NewBudget())))


@router.post("/evaluations/{evaluation_id}/cancel")
def cancel(evaluation_id: str, caller: Admin, database: Db) -> EvaluationSummary:
    """Ends the evaluation as incomplete."""
    evaluation = _own(database, caller.tenant, evaluation_id)
    with _conflicts(), database.write() as connection:
        return _summary(cancel_evaluation(connection, evaluation))


@router.get("/repositories")
def repositories(caller: Viewer, database: Db) -> list[RepositorySummary]:
    with database.read() as connection:
        return [RepositorySummary(**dict(repository)) for repository in list_repositories(connection, caller.tenant)]


def _own(database: Database, tenant: str, evaluation_id: str) -> Evaluation:
    with database.read() as connection:
        evaluation = get_evaluation(connection, evaluation_id, tenant)
    if evaluation is None:
        raise HTTPException(404, "There is no such evaluation.")
    return evaluation


def _summary(evaluation: Evaluation) -> EvaluationSummary:
    return EvaluationSummary(evaluation_id=evaluation.id, **dict(evaluation))


@contextmanager
def _conflicts() -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise HTTPException(409, str(error)) from None
