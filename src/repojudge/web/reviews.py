"""The API for human review."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request

from repojudge.errors import UsageError
from repojudge.results import EvaluationResult
from repojudge.review.answers import Answer
from repojudge.review.decide import Conflict, Forbidden, NotFound, decide
from repojudge.store import reviews
from repojudge.web.access import Db, Reviewer, Viewer

router = APIRouter(prefix="/api", tags=["reviews"])


def status_of(error: UsageError) -> int:
    return {Forbidden: 403, NotFound: 404, Conflict: 409}.get(type(error), 422)


@router.get("/reviews")
def list_proposals(
    principal: Viewer,
    database: Db,
    repository: str | None = None,
    everything: Annotated[bool, Query(alias="all", description="Also passes and fields that hold nothing up.")] = False,
    limit: Annotated[int, Query(ge=1, le=500)] = 100,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
) -> list[reviews.QueueEntry]:
    """Proposals that can be decided: those that hold up a verdict, then a model's failures."""
    with database.read() as connection:
        return reviews.queue(
            connection, principal.tenant, everything=everything, repository=repository, limit=limit, offset=offset
        )


@router.post(
    "/evaluations/{evaluation_id}/reviews",
    status_code=201,
    responses={
        404: {"description": "Your tenant has no such evaluation or proposal."},
        409: {"description": "The proposal is already decided, or stale."},
    },
)
def decide_proposal(
    request: Request, principal: Reviewer, database: Db, evaluation_id: str, answer: Answer
) -> EvaluationResult:
    """Records one final decision, and gives the result as it now stands."""
    try:
        return decide(request.app.state.settings, database, principal, evaluation_id, answer)
    except UsageError as error:
        raise HTTPException(status_of(error), str(error)) from None
