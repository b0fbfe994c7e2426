"""All SQL. One schema serves SQLite and PostgreSQL, and `dialects` holds what differs between them."""
