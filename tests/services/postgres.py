"""A real PostgreSQL, which asks for a password."""

import os
import pwd
import signal
import subprocess
import uuid
from collections.abc import Mapping
from typing import Any

import psycopg
from psycopg import sql

from tests.services.process import LOOPBACK, ServerProcess, free_port, install

USER, PASSWORD = "tester", "open-sesame"
SHARED_CACHE = "/var/cache/recolumn"
QUICK = {"fsync": "off", "synchronous_commit": "off", "full_page_writes": "off"}


class Postgres(ServerProcess):
    def __init__(self, settings: Mapping[str, str] | None = None) -> None:
        # The server does not run as root, and nobody else can read root's home.
        user = pwd.getpwnam("nobody").pw_uid if os.geteuid() == 0 else None
        prefix = self.prefix = install("postgresql", SHARED_CACHE if user else None)
        super().__init__("postgresql")
        self.port = free_port()
        if user:
            os.chown(self.home, user, -1)
        (self.home / "password").write_text(PASSWORD)
        options = f"-D data -U {USER} --pwfile password -A scram-sha-256 -E UTF8 --no-locale -N"
        initdb = [str(prefix / "bin" / "initdb"), *options.split()]
        subprocess.run(initdb, cwd=self.home, user=user, env={}, check=True, capture_output=True)
        own = {"listen_addresses": LOOPBACK, "port": self.port, "unix_socket_directories": ""}
        flags = [f"--{key}={value}" for key, value in {**own, **QUICK, **(settings or {})}.items()]
        self.start([prefix / "bin" / "postgres", "-D", "data", *flags], {}, self._probe, user)

    def _probe(self) -> None:
        try:
            psycopg.connect(self.uri()).close()
        except psycopg.OperationalError as error:
            raise OSError(error) from None

    def uri(self, database: str = "postgres") -> str:
        return f"postgresql://{USER}:{PASSWORD}@{LOOPBACK}:{self.port}/{database}"

    def close(self) -> None:
        if self._process and self._process.poll() is None:
            # Unlike a kill, this ends its children too.
            self._process.send_signal(signal.SIGQUIT)
            self._process.wait()
        super().close()


class Database:
    """A new one on that server, and a client that shares nothing with recolumn's."""

    def __init__(self, server: Postgres) -> None:
        self.name = f"test{uuid.uuid4().hex[:12]}"
        with psycopg.connect(server.uri(), autocommit=True) as admin:
            admin.execute(sql.SQL("CREATE DATABASE {}").format(sql.Identifier(self.name)))
        self.uri, self.psql = server.uri(self.name), server.prefix / "bin" / "psql"
        self.connection = psycopg.connect(self.uri, autocommit=True)

    def close(self) -> None:
        self.connection.close()

    def sql(self, statement: str) -> list[Any]:
        cursor = self.connection.execute(statement.encode())
        return cursor.fetchall() if cursor.description else []
