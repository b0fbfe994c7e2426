from contextlib import closing

import psycopg

from wellkept.storage.database import Database


def test_a_role_that_row_level_security_does_not_bind_is_noticed(cluster):
    with (
        closing(Database(cluster.url, 10)) as database,
        psycopg.connect(cluster.superuser_url, autocommit=True) as admin,
    ):
        for attributes, exempt in (("SUPERUSER", True), ("NOSUPERUSER BYPASSRLS", True), ("NOBYPASSRLS", False)):
            admin.execute(f"ALTER ROLE wellkept {attributes}")
            with database.reading() as connection:
                assert database.dialect.is_exempt(connection) is exempt
