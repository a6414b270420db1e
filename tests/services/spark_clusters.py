"""Real clusters for Spark: its own standalone one, and YARN."""

import socket
from contextlib import ExitStack, closing
from pathlib import Path

from conformance.engine import FRUGAL_JVM, install, process_variables
from tests.services.java import Java, built, write_site
from tests.services.process import LOOPBACK, ServerProcess, free_port

QUICK_JVM = " ".join(FRUGAL_JVM)
SETTINGS = {
    "spark.driver.host": LOOPBACK,
    "spark.driver.bindAddress": LOOPBACK,
    "spark.driver.extraJavaOptions": QUICK_JVM,
    "spark.executor.extraJavaOptions": QUICK_JVM,
    "spark.ui.enabled": "false",
}


def spark_home(version: str) -> Path:
    return next(install(f"spark-{version}").glob("lib/python3.??/site-packages/pyspark"))


def spark_variables(version: str) -> dict[str, str]:
    """For a process that finds this Spark as the pyspark of the python3 on its PATH."""
    return process_variables(install(f"spark-{version}"))


def options_for(master: str, settings: dict[str, str] | None = None) -> list[str]:
    pairs = (SETTINGS | (settings or {})).items()
    return [f"--spark={master}", *(f"--spark-conf={key}={value}" for key, value in pairs)]


class Standalone:
    """A master, and two workers of one core each."""

    def __init__(self, version: str) -> None:
        self._version, self._servers = version, ExitStack()
        port = free_port()
        self.url = f"spark://{LOOPBACK}:{port}"
        self._start("master.Master", port)
        self.workers = [
            self._start("worker.Worker", free_port(), "--cores", "1", "--work-dir", ".", self.url)
            for _ in range(2)
        ]

    def _start(self, main: str, port: int, *arguments: str) -> ServerProcess:
        server, home = ServerProcess("spark"), spark_home(self._version)
        command = [str(home / "bin" / "spark-class"), f"org.apache.spark.deploy.{main}"]
        command += ["--host", LOOPBACK, "--port", str(port), "--webui-port", "0", *arguments]
        options = f"{QUICK_JVM} -Dspark.master.rest.enabled=false"
        variables = spark_variables(self._version) | {
            "SPARK_HOME": str(home),
            "SPARK_DAEMON_JAVA_OPTS": options,
        }
        server.start(command, variables, lambda: socket.create_connection((LOOPBACK, port)).close())
        return self._servers.enter_context(closing(server))

    def close(self) -> None:
        self._servers.close()


class Yarn(ServerProcess):
    """Over the local file system."""

    def __init__(self) -> None:
        java = Java("hdfs", "hadoop", "yarn")
        classes = built("yarn", lambda folder: java.compile(folder, "OnLoopback", "MiniYarn"))
        super().__init__("yarn")
        queue = "yarn.scheduler.capacity.root"
        write_site(
            self.home / "capacity-scheduler.xml",
            {f"{queue}.queues": "etl", f"{queue}.etl.capacity": 100},
        )
        settings = {
            "yarn.nodemanager.vmem-check-enabled": "false",
            "yarn.nodemanager.disk-health-checker.enable": "false",
        }
        write_site(self.home / "yarn-site.xml", settings)
        options = [f"-Djava.io.tmpdir={self.home}", "OnLoopback", "MiniYarn"]
        self.start(
            [*java.command(self.home, classes), *options],
            java.variables,
            (self.home / "ready").stat,
        )
        self.configuration = self.home / "client"
