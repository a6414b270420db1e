"""A real Trino with the Hive connector, over local files and a metastore kept in files."""

import base64
import json
import shutil
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

from conformance.engine import (
    FRUGAL_JVM,
    Columns,
    EngineError,
    Row,
    Table,
    install,
    process_variables,
)
from tests.services.process import START_SECONDS, free_port

HEADERS = {
    "X-Trino-User": "recolumn",
    "X-Trino-Catalog": "hive",
    "X-Trino-Schema": "default",
    "X-Trino-Time-Zone": "UTC",
    "X-Trino-Client-Capabilities": "PARAMETRIC_DATETIME",
}
PARSERS: dict[str, Callable[[Any], Any]] = {
    "decimal": Decimal,
    "real": float,
    "double": float,
    "date": date.fromisoformat,
    "timestamp": datetime.fromisoformat,
    "varbinary": base64.b64decode,
}


def python_value(value: Any, signature: dict[str, Any]) -> Any:
    """From the JSON of Trino's protocol. Rows become dicts."""
    kind = signature["rawType"]
    inner = [argument["value"] for argument in signature["arguments"]]
    if value is None:
        return None
    if kind == "array":
        return [python_value(item, inner[0]) for item in value]
    if kind == "map":
        return {python_value(k, inner[0]): python_value(v, inner[1]) for k, v in value.items()}
    if kind == "row":
        fields = zip(inner, value, strict=True)
        return {f["fieldName"]["name"]: python_value(v, f["typeSignature"]) for f, v in fields}
    return PARSERS[kind](value) if kind in PARSERS else value


def error_text(error: dict[str, Any]) -> str:
    lines = [f"{error['errorName']}: {error.get('message', '')}"]
    cause = error.get("failureInfo", {})
    while cause := cause.get("cause"):
        lines.append(f"{cause['type']}: {cause.get('message', '')}")
    return "\n".join(lines)


def write_properties(path: Path, properties: dict[str, object]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{key}={value}\n" for key, value in properties.items()))


class Trino:
    """Use it in a `with` statement. Settings that affect reading are Trino's defaults."""

    name = "trino-434"

    def __init__(self) -> None:
        prefix = install(self.name)
        server = prefix / "opt" / "trino-server"
        self._work = tempfile.TemporaryDirectory(prefix="recolumn-trino-")
        self._home = Path(self._work.name)
        self._url = f"http://127.0.0.1:{free_port()}"
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        self._version = ""
        self._configure(server)
        options = ["-Xmx2g", "-Djdk.attach.allowAttachSelf=true", "-Dconfig=etc/config.properties"]
        main = ["-cp", f"{server}/lib/*", "io.trino.server.TrinoServer"]
        with (self._home / "log").open("wb") as log:
            self._process = subprocess.Popen(
                [prefix / "bin" / "java", *FRUGAL_JVM, *options, *main],
                cwd=self._home,
                env=process_variables(prefix),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def __enter__(self) -> "Trino":
        try:
            self._await_scans()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        self._work.cleanup()

    def sql(self, query: str) -> list[Row]:
        """Rows come as dicts, and timestamps as naive datetimes in UTC."""
        signatures, rows = self.fetch(query)
        return [tuple(map(python_value, row, signatures)) for row in rows]

    def fetch(self, query: str) -> tuple[list[dict[str, Any]], list[list[Any]]]:
        """The columns' type signatures, and the rows as the protocol's JSON has them."""
        request = urllib.request.Request(f"{self._url}/v1/statement", query.encode(), HEADERS)
        rows = []
        while True:
            with self._opener.open(request) as response:
                page = json.load(response)
            if "error" in page:
                raise EngineError(error_text(page["error"]))
            rows += page.get("data", [])
            if "nextUri" not in page:
                return [column["typeSignature"] for column in page.get("columns", [])], rows
            request = urllib.request.Request(page["nextUri"], headers=HEADERS)

    def declare(self, name: str, table: Table) -> None:
        """Defines the table anew. Its entry is written directly, as SQL cannot say all of it."""
        home = self._home / "metastore" / "default" / name
        shutil.rmtree(home, ignore_errors=True)

        def columns(pairs: Columns) -> list[dict[str, Any]]:
            return [{"name": n.lower(), "type": t, "properties": {}} for n, t in pairs.items()]

        def write(entry: Path, folder: Path, **fields: Any) -> None:
            fields |= {
                "parameters": {"EXTERNAL": "TRUE", **table.properties},
                "storageFormat": "TEXTFILE" if table.format == "text" else table.format.upper(),
                "serdeParameters": dict(table.serde),
                "externalLocation": f"file://{folder}",
                "columnStatistics": {},
            }
            entry.mkdir(parents=True)
            (entry / ".trinoSchema").write_text(json.dumps(fields))

        write(
            home,
            table.folder,
            writerVersion=self._version,
            tableType="EXTERNAL_TABLE",
            dataColumns=columns(table.columns),
            partitionColumns=columns(table.keys),
        )
        for partition in table.all_partitions():
            parts = map("=".join, zip(table.keys, partition.values, strict=True))
            own = columns(partition.columns or table.columns)
            write(home.joinpath(*parts), partition.folder, columns=own)

    def _configure(self, server: Path) -> None:
        (self._home / "plugin").mkdir()
        (self._home / "plugin" / "hive").symlink_to(server / "plugin" / "hive")
        write_properties(
            self._home / "etc" / "config.properties",
            {
                "node.environment": "test",
                "node.bind-ip": "127.0.0.1",
                "node.internal-address": "127.0.0.1",
                "http-server.http.port": self._url.rpartition(":")[2],
                "http-server.log.enabled": "false",
                "discovery.uri": self._url,
                "web-ui.enabled": "false",
                "query.min-expire-age": "10s",
                "task.concurrency": 1,
            },
        )
        write_properties(
            self._home / "etc" / "catalog" / "hive.properties",
            {
                "connector.name": "hive",
                "hive.metastore": "file",
                "hive.metastore.catalog.dir": f"file://{self._home}/metastore",
            },
        )

    def _await_scans(self) -> None:
        """The server answers some time before it can scan."""
        deadline = time.monotonic() + START_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                [(self._version,)] = self.sql("SELECT version()")
                self.sql("CREATE SCHEMA IF NOT EXISTS default")
                self.sql("CREATE TABLE IF NOT EXISTS started AS SELECT 1 AS one")
                if self.sql("SELECT one FROM started"):
                    return
            except (EngineError, OSError):
                time.sleep(1)
        raise RuntimeError(f"Trino did not start:\n{(self._home / 'log').read_text()[-4000:]}")
