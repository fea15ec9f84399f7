"""The dashboard's queries. They read evaluation rows only, never a stored result."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, func, or_, select, union

from repojudge.results import Verdict
from repojudge.store.tables.core import evaluations
from repojudge.store.tables.service import repositories


class Summary(NamedTuple):
    id: str
    repository: str
    commit: str | None
    ref: str | None
    trigger: str
    state: str
    created_at: datetime
    verdict: Verdict | None
    score: float | None
    coverage: float | None
    cost: float | None
    pass_scores: dict[str, float | None]


_SUMMARIES = (
    select(*evaluations.c[Summary._fields])
    .where(evaluations.c.tenant == bindparam("tenant"), evaluations.c.parent_id.is_(None))
    .order_by(evaluations.c.created_at.desc())
)


def repository_names(connection: Connection, tenant: str, containing: str, limit: int, offset: int) -> list[str]:
    """Those registered and those evaluated, in order."""
    evaluated = select(evaluations.c.repository.label("name")).where(evaluations.c.tenant == tenant).distinct()
    names = union(evaluated, select(repositories.c.name).where(repositories.c.tenant == tenant)).subquery()
    query = select(names).where(names.c.name.icontains(containing, autoescape=True))
    return list(connection.scalars(query.order_by(func.lower(names.c.name), names.c.name).limit(limit).offset(offset)))


def history(connection: Connection, tenant: str, repository: str, length: int) -> list[Summary]:
    """The latest ended evaluations, oldest first. A pull request's is not the repository's own state."""
    own = evaluations.c.repository == repository, evaluations.c.trigger != "pull_request"
    query = _SUMMARIES.where(*own, evaluations.c.verdict.is_not(None)).limit(length)
    return [Summary(*row) for row in connection.execute(query, {"tenant": tenant})][::-1]


def unfinished_repositories(connection: Connection, tenant: str) -> set[str]:
    unfinished = evaluations.c.state.in_(["queued", "running"])
    return set(connection.scalars(select(evaluations.c.repository).where(unfinished, evaluations.c.tenant == tenant)))


def find_evaluations(
    connection: Connection,
    tenant: str,
    *,
    repository: str = "",
    containing: str = "",
    outcome: str = "",
    limit: int,
    offset: int,
) -> list[Summary]:
    """Newest first. `outcome` is a verdict or `running`; an empty filter lets all through."""
    conditions: list[ColumnElement[bool]] = []
    if repository:
        conditions.append(evaluations.c.repository == repository)
    if containing:
        searched = evaluations.c["repository", "ref", "commit", "id"]
        conditions.append(or_(*(column.icontains(containing, autoescape=True) for column in searched)))
    if outcome:
        conditions.append(evaluations.c.verdict.is_(None) if outcome == "running" else evaluations.c.verdict == outcome)
    query = _SUMMARIES.where(*conditions).limit(limit).offset(offset)
    return [Summary(*row) for row in connection.execute(query, {"tenant": tenant})]
