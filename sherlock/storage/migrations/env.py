"""Runs migrations on the connection, and in the transaction, that `Database.migrate` supplies."""

from alembic import context

from sherlock.storage.tables import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()
