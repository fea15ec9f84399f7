"""What agents remember between evaluations, so that finished work is not paid for again."""

from dataclasses import dataclass

from sqlalchemy import Connection, update

from repojudge.store.database import Database, upsert
from repojudge.store.tables.base import now
from repojudge.store.tables.core import memories


@dataclass(frozen=True, slots=True)
class StoredMemory:
    """One tenant's share."""

    database: Database
    tenant: str

    def get(self, key: str) -> str | None:
        return self.database.run(self._touch, key)

    def put(self, key: str, value: str) -> None:
        self.database.run(self._store, key, value)

    def _touch(self, connection: Connection, key: str) -> str | None:
        statement = update(memories).where(memories.c.tenant == self.tenant, memories.c.key == key)
        value: str | None = connection.scalar(statement.values(used_at=now()).returning(memories.c.value))
        return value

    def _store(self, connection: Connection, key: str, value: str) -> None:
        entry = {"value": value, "used_at": now()}
        statement = upsert(connection, memories).values(tenant=self.tenant, key=key, **entry)
        connection.execute(statement.on_conflict_do_update(index_elements=["tenant", "key"], set_=entry))
