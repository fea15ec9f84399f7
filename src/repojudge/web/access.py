"""Who is calling the API, and whether their role allows it. Only a bearer token counts here, never a cookie."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from repojudge.store.database import Database
from repojudge.store.tokens import Principal, Role, authenticate

_bearer = HTTPBearer(auto_error=False, description="A token from `repojudge token create`.")


def _database(request: Request) -> Database:
    database: Database = request.app.state.database
    return database


Db = Annotated[Database, Depends(_database)]


def check_role(principal: Principal, role: Role) -> Principal:
    if not principal.may(role):
        raise HTTPException(403, f"This needs the {role} role, and your token has the {principal.role} role.")
    return principal


def _holder(role: Role) -> Callable[..., Principal]:
    def caller(database: Db, given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> Principal:
        with database.read() as connection:
            principal = authenticate(connection, given.credentials) if given else None
        if principal is None:
            advice = "Send `Authorization: Bearer TOKEN` with an active token from `repojudge token create`."
            raise HTTPException(401, advice, headers={"WWW-Authenticate": "Bearer"})
        return check_role(principal, role)

    return caller


Viewer = Annotated[Principal, Depends(_holder("viewer"))]
Reviewer = Annotated[Principal, Depends(_holder("reviewer"))]
Admin = Annotated[Principal, Depends(_holder("admin"))]
