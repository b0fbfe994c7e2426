from contextlib import closing

import psycopg

from benchmarks.scale.servers import serving
from wellkept.cli.diagnosis import diagnose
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


def test_the_server_and_the_doctor_warn_of_a_superuser(cluster):
    with serving(cluster.superuser_url) as server:
        assert "row-level security is off" in server.log.read_text()
    assert "row_security_bypassed" in [it.code for it in diagnose(cluster.superuser_url, None).findings]
