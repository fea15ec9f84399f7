"""The forms: run now, resume, cancel, and decide a proposal."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends, Form, HTTPException, Request, Response
from pydantic import BaseModel

from repojudge.errors import UsageError
from repojudge.review.answers import read_answer
from repojudge.review.decide import decide
from repojudge.store import repositories, starts
from repojudge.web.access import Db, check_role
from repojudge.web.dashboard.pages import own_evaluation, render_rule
from repojudge.web.dashboard.rendering import PageRoute, redirect
from repojudge.web.dashboard.sessions import OWN_FORM, Visitor, visitor
from repojudge.web.reviews import status_of

router = APIRouter(route_class=PageRoute, dependencies=[Depends(visitor), OWN_FORM])


class ReviewForm(BaseModel):
    subject: str = ""
    decision: str = ""
    reason: str = ""
    basis: str | None = None
    status: str | None = None
    dismiss: list[str] = []
    value: str | None = None


@router.post("/evaluations")
def run_now(request: Request, principal: Visitor, database: Db, repository: Annotated[str, Form()] = "") -> Response:
    check_role(principal, "admin")
    with database.write() as connection:
        registered = repositories.get_repository(connection, principal.tenant, repository)
        if registered is None:
            raise HTTPException(404, "No repository is registered by that name. See `repojudge repo add`.")
        evaluation = starts.start_evaluation(connection, request.app.state.settings, registered, "dashboard")
    return redirect(f"/evaluations/{evaluation.id}")


@router.post("/evaluations/{evaluation_id}/resume")
def resume(principal: Visitor, database: Db, evaluation_id: str) -> Response:
    evaluation = own_evaluation(database, check_role(principal, "admin"), evaluation_id)
    with database.write() as connection:
        starts.resume_evaluation(connection, evaluation)
    return redirect(f"/evaluations/{evaluation.id}")


@router.post("/evaluations/{evaluation_id}/cancel")
def cancel(principal: Visitor, database: Db, evaluation_id: str) -> Response:
    evaluation = own_evaluation(database, check_role(principal, "admin"), evaluation_id)
    with database.write() as connection:
        starts.cancel_evaluation(connection, evaluation)
    return redirect(f"/evaluations/{evaluation.id}")


@router.post("/evaluations/{evaluation_id}/rules/{rule_id}")
def review(
    request: Request,
    principal: Visitor,
    database: Db,
    evaluation_id: str,
    rule_id: str,
    form: Annotated[ReviewForm, Form()],
) -> Response:
    evaluation = own_evaluation(database, check_role(principal, "reviewer"), evaluation_id)
    # A browser sends the inputs for changes whichever button was pressed.
    unused = set() if form.decision == "changed" else {"status", "dismiss", "value"}
    try:
        decide(
            request.app.state.settings,
            database,
            principal,
            evaluation.id,
            read_answer(**form.model_dump(exclude=unused)),
        )
    except UsageError as error:
        refused = form.model_dump() | {"message": str(error)}
        return render_rule(request, database, evaluation, rule_id, status_of(error), refused)
    return redirect(f"/evaluations/{evaluation.id}/rules/{quote(rule_id)}")
