"""Access tokens and the dashboard's sessions. Both are long random secrets, of which only a hash is stored."""

import hashlib
import secrets
from datetime import datetime, timedelta
from typing import Literal, get_args

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from repojudge import limits
from repojudge.errors import UsageError
from repojudge.results import Record
from repojudge.store.tables.access import sessions, tokens
from repojudge.store.tables.base import now

Role = Literal["viewer", "reviewer", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)


class Principal(Record):
    """Whoever is acting, as their credentials name them."""

    name: str
    role: Role
    tenant: str
    token_id: str | None = None
    """Null for the operator at the command line."""

    def may(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)


class Token(Record):
    id: str
    name: str
    role: Role
    tenant: str
    created_at: datetime
    revoked_at: datetime | None


def create_token(connection: Connection, tenant: str, name: str, role: Role) -> str:
    """The secret, which cannot be read back."""
    secret = f"rjt_{secrets.token_hex(24)}"
    row = {"id": secrets.token_hex(4), "tenant": tenant, "name": name, "role": role, "digest": _digest(secret)}
    connection.execute(insert(tokens).values(**row, created_at=now()))
    return secret


def first_token(connection: Connection, tenant: str) -> str | None:
    """An admin's token, if no token was ever made."""
    if connection.scalar(select(tokens.c.id).limit(1)):
        return None
    return create_token(connection, tenant, "admin", "admin")


def list_tokens(connection: Connection, tenant: str) -> list[Token]:
    query = select(tokens).where(tokens.c.tenant == tenant).order_by(tokens.c.created_at)
    return [Token.model_validate(row) for row in connection.execute(query).mappings()]


def revoke_token(connection: Connection, tenant: str, id_or_name: str) -> Token:
    """Its sessions end with it."""
    active = [token for token in list_tokens(connection, tenant) if token.revoked_at is None]
    named = [token for token in active if id_or_name in (token.id, token.name)]
    if len(named) != 1:
        problem = "has several active tokens named" if named else "has no active token"
        raise UsageError(f"The tenant {tenant} {problem} {id_or_name}. Give an ID from `repojudge token list`.")
    connection.execute(update(tokens).where(tokens.c.id == named[0].id).values(revoked_at=now()))
    return named[0]


def authenticate(connection: Connection, secret: str) -> Principal | None:
    return _holder(connection, tokens.c.digest == _digest(secret.strip()))


def still_valid(connection: Connection, principal: Principal) -> bool:
    """Holds off a revocation until the transaction ends."""
    if principal.token_id is None:
        return True
    query = select(tokens.c.id).where(tokens.c.id == principal.token_id, tokens.c.revoked_at.is_(None))
    return connection.scalar(query.with_for_update(read=True)) is not None


def open_session(connection: Connection, principal: Principal) -> str:
    secret = secrets.token_urlsafe(32)
    expiry = now() + timedelta(hours=limits.SESSION_HOURS)
    connection.execute(delete(sessions).where(sessions.c.expires_at < now()))
    connection.execute(insert(sessions).values(digest=_digest(secret), token_id=principal.token_id, expires_at=expiry))
    return secret


def session_holder(connection: Connection, secret: str) -> Principal | None:
    token_id = select(sessions.c.token_id).where(sessions.c.digest == _digest(secret), sessions.c.expires_at > now())
    return _holder(connection, tokens.c.id.in_(token_id))


def close_session(connection: Connection, secret: str) -> None:
    connection.execute(delete(sessions).where(sessions.c.digest == _digest(secret)))


def _holder(connection: Connection, condition: ColumnElement[bool]) -> Principal | None:
    row = connection.execute(select(tokens).where(condition, tokens.c.revoked_at.is_(None))).first()
    return Principal(name=row.name, role=row.role, tenant=row.tenant, token_id=row.id) if row else None


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
