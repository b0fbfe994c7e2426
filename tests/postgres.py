"""A throwaway PostgreSQL server on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path


def find_programs():
    """The folder that holds initdb and pg_ctl, or None. Debian keeps them off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).resolve().parent if found else None


@contextmanager
def throwaway_server(programs):
    """Yield the URL of a database, for a role that is not a superuser."""
    import psycopg

    account = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        if account:
            shutil.chown(folder, account)

        def run(program, *arguments):
            command = [programs / program, "--pgdata", f"{folder}/data", *arguments]
            done = subprocess.run(command, user=account, cwd=folder, capture_output=True, text=True)
            assert done.returncode == 0, done.stdout + done.stderr

        run("initdb", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--no-locale", "--no-sync")
        options = f"-p {port} -h 127.0.0.1 -k {folder} -c max_connections=200"
        run("pg_ctl", "--wait", "--log", f"{folder}/log", "--options", options, "start")
        try:
            with psycopg.connect(f"postgresql://postgres@127.0.0.1:{port}", autocommit=True) as admin:
                admin.execute("CREATE ROLE wellkept LOGIN")
                admin.execute("CREATE DATABASE wellkept OWNER wellkept")
            yield f"postgresql://wellkept@127.0.0.1:{port}/wellkept"
        finally:
            run("pg_ctl", "--mode=immediate", "stop")
