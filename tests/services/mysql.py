"""A real MySQL, which asks for a password."""

import getpass
import subprocess

from tests.services.process import LOOPBACK, ServerProcess, free_port, install

USER, PASSWORD = "tester", "open-sesame"


class MySql(ServerProcess):
    def __init__(self) -> None:
        self._programs = install("mysql") / "bin"
        super().__init__("mysql")
        self.port = free_port()
        server = [str(self._programs / "mysqld"), "--no-defaults", f"--user={getpass.getuser()}"]
        server += [f"--datadir={self.home}/data", "--innodb-flush-method=nosync"]
        subprocess.run([*server, "--initialize-insecure"], check=True, capture_output=True)
        server += [
            f"--bind-address={LOOPBACK}",
            f"--port={self.port}",
            f"--socket={self.home}/socket",
        ]
        # Not UTC, so that a value which depends on it shows.
        server += ["--mysqlx=OFF", "--skip-log-bin", "--default-time-zone=+05:30"]
        self.start(server, {}, lambda: self.sql("SELECT 1"))
        self.sql(f"CREATE USER {USER} IDENTIFIED BY '{PASSWORD}'; GRANT ALL ON *.* TO {USER}")

    def sql(self, statements: str, database: str = "mysql") -> list[tuple[str, ...]]:
        """Through MySQL's own client, as text."""
        options = "--no-defaults --user=root --batch --skip-column-names --binary-as-hex"
        command = [str(self._programs / "mysql"), *options.split(), f"--socket={self.home}/socket"]
        command += ["--default-character-set=utf8mb4", database]
        done = subprocess.run(command, input=statements, capture_output=True, text=True)
        if done.returncode:
            raise OSError(done.stderr)
        return [tuple(line.split("\t")) for line in done.stdout.splitlines()]

    def url(self, database: str) -> str:
        return f"jdbc:mysql://{LOOPBACK}:{self.port}/{database}?user={USER}&password={PASSWORD}"
