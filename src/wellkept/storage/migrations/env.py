"""Alembic's entry point."""

from alembic import context

from wellkept.storage.migrations import FORMAT_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=FORMAT_TABLE)
context.run_migrations()
