"""A real Hive: its query engine on local MapReduce, its compactor and its metastore."""

import base64
import json
import socket
import time
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

from conformance.engine import PACKAGE, Columns, EngineError, Row, Table
from conformance.statements import column_list, storage_clauses, string_literal
from tests.services.hive import Metastore
from tests.services.java import Java
from tests.services.process import LOOPBACK, free_port

RELEASES = {"hive-3.1": "3.1", "hive-4": "4.0"}
CLEANER_ROUNDS = 20  # It waits for transactions that may have just begun.
PARSERS: dict[str, Callable[[str], Any]] = {
    "boolean": lambda text: text == "true",
    **dict.fromkeys(("tinyint", "smallint", "int", "bigint"), int),
    **dict.fromkeys(("float", "double"), float),
    "decimal": Decimal,
    "date": date.fromisoformat,
    "timestamp": datetime.fromisoformat,
}
# None of these bears on what a value reads as.
SETTINGS = {
    "hive.execution.engine": "mr",
    "mapreduce.framework.name": "local",
    "mapreduce.client.completion.pollinterval": "50",
    "hive.exec.counters.pull.interval": "50",
    "hive.exec.submit.local.task.via.child": "false",
    "hive.exec.dynamic.partition.mode": "nonstrict",
    "hive.auto.convert.join": "false",
    "hive.fetch.task.caching": "false",
    "hive.query.results.cache.enabled": "false",
    "hive.support.concurrency": "true",
    "hive.txn.manager": "org.apache.hadoop.hive.ql.lockmgr.DbTxnManager",
    "hive.lock.numretries": "3",
    "hive.notification.event.poll.interval": "0s",
    "hive.scheduled.queries.executor.enabled": "false",
    "metastore.expression.proxy": (
        "org.apache.hadoop.hive.ql.optimizer.ppr.PartitionExpressionForMetastore"
    ),
}


def python_value(value: Any) -> Any:
    """From the JSON of HiveSession.java. Structs and maps become dicts."""
    if value is None:
        return None
    kind, content = value
    if kind == "LIST":
        return [python_value(item) for item in content]
    if kind in ("MAP", "STRUCT"):
        items = [python_value(item) for item in content]
        return dict(zip(items[::2], items[1::2], strict=True))
    raw = base64.b64decode(content)
    return raw if kind == "binary" else PARSERS.get(kind.partition("(")[0], str)(raw.decode())


class HiveEngine(Metastore):
    """Use it in a `with` statement. Settings that affect reading are Hive's defaults."""

    def __init__(self, name: str, settings: dict[str, str] | None = None) -> None:
        self._session_port = free_port()
        # Nothing listens there, and no table lies on S3.
        super().__init__(RELEASES[name], f"http://{LOOPBACK}:{free_port()}", settings)
        self.name = name
        self._socket = socket.create_connection((LOOPBACK, self._session_port))
        self._replies = self._socket.makefile("rb")

    def _settings(self) -> dict[str, str]:
        folders = {
            "hive.exec.scratchdir": "scratch",
            "hive.exec.local.scratchdir": "local",
            "hive.downloaded.resources.dir": "resources",
            "hadoop.tmp.dir": "hadoop",
            "mapreduce.jobtracker.staging.root.dir": "staging",
        }
        return SETTINGS | {key: str(self.home / folder) for key, folder in folders.items()}

    def _command(self, java: Java, prepared: Path) -> list[str]:
        engine = Java(f"hive-engine-{self.version}")
        # The prepared database needs the Derby that made it.
        engine.files = [path for path in engine.files if "derby" not in path.name]
        engine.files += [path for path in java.files if "derby" in path.name]
        engine.compile(self.home, PACKAGE / "HiveSession.java")
        options = ["-Dderby.system.durability=test", f"-Djava.io.tmpdir={self.home}"]
        main = ["OnLoopback", "HiveSession", str(self.port), str(self._session_port)]
        return [*engine.command(self.home, prepared), *options, *main]

    def __enter__(self) -> "HiveEngine":
        return self

    def __exit__(self, *_: object) -> None:
        self._replies.close()
        self._socket.close()
        self.close()

    def request(self, verb: str, argument: str = "") -> list[list[Any]]:
        """`sql` runs a statement. `compile` fetches nothing, and `again` repeats the fetch."""
        self._socket.sendall(verb.encode() + b" " + base64.b64encode(argument.encode()) + b"\n")
        kind, _, content = self._replies.readline().partition(b" ")
        text = base64.b64decode(content).decode()
        if not kind:
            raise RuntimeError(f"{self.name} ended:\n{self.log()[-4000:]}")
        if kind == b"error":
            raise EngineError(text)
        return [fields[1::2] for _, fields in json.loads(text)]

    def sql(self, query: str) -> list[Row]:
        """Structs come as dicts, and timestamps as naive datetimes."""
        return [tuple(map(python_value, row)) for row in self.request("sql", query)]

    def compact(self, table: str, kind: str = "major") -> None:
        """Has Hive's own compactor do the work, and its cleaner remove what that replaced."""
        self.sql(f"ALTER TABLE {table} COMPACT '{kind}'")
        self.finish_compaction()

    def finish_compaction(self) -> None:
        self.request("work", "Worker")
        for _ in range(CLEANER_ROUNDS):
            self.request("work", "Cleaner")
            states = {each["state"] for each in self.call("show_compact", rqst={})["compacts"]}
            if states == {"succeeded"}:
                return
            time.sleep(0.5)
        raise EngineError(f"the compactions are {states}:\n{self.log()[-4000:]}")

    def declare(self, name: str, table: Table) -> None:
        """Defines the table anew."""
        self.sql(f"DROP TABLE IF EXISTS {name}")
        keys = f"PARTITIONED BY ({column_list(table.keys)})" if table.keys else ""
        columns = column_list(table.columns)
        self.sql(f"CREATE EXTERNAL TABLE {name} ({columns}) {keys} {storage_clauses(table)}")
        for partition in table.all_partitions():
            pairs = zip(table.keys, partition.values, strict=True)
            values = ", ".join(f"`{key}` = {string_literal(value)}" for key, value in pairs)
            self.sql(
                f"ALTER TABLE {name} ADD PARTITION ({values})"
                f" LOCATION {string_literal(partition.folder)}"
            )
            if partition.columns:
                self._set_columns(name, list(partition.values), partition.columns)

    def _set_columns(self, name: str, values: list[str], columns: Columns) -> None:
        where = {"db_name": "default", "tbl_name": name}
        partition = self.call("get_partition", **where, part_vals=values)
        partition["sd"]["cols"] = [{"name": n, "type": type} for n, type in columns.items()]
        self.call("alter_partition", **where, new_part=partition)
