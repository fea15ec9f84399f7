"""Run by Alembic, on the connection that `migrate` hands it."""

from alembic import context

from repojudge.store.tables.base import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata, transactional_ddl=True)
context.run_migrations()
