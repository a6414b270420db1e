"""A real Spark, as one long-lived local session in a process of its own."""

import json
import os
import pickle
import signal
import subprocess
import tempfile
import textwrap
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from conformance.engine import (
    FRUGAL_JVM,
    PACKAGE,
    Columns,
    EngineError,
    Row,
    Table,
    install,
    process_variables,
)
from conformance.statements import column_list, storage_clauses, string_literal


class Spark:
    """Use it in a `with` statement. Settings that affect reading are Spark's defaults.

    `hive` adds an embedded metastore, for STORED AS tables. A benchmark wants `frugal=False`,
    which leaves the JVM its optimising compiler and gives Spark every core.
    """

    def __init__(
        self,
        version: str = "4.1",
        *,
        hive: bool = False,
        frugal: bool = True,
        settings: Mapping[str, str] | None = None,
    ) -> None:
        self.name = f"spark-{version}"
        self.hive = hive
        self.prefix = install(self.name)
        self._work = tempfile.TemporaryDirectory(prefix="recolumn-spark-")
        self._log = Path(self._work.name) / "log"
        all_settings = {
            "spark.master": "local[1]" if frugal else "local[*]",
            "spark.driver.memory": "2g" if frugal else "4g",
            "spark.driver.extraJavaOptions": " ".join(FRUGAL_JVM if frugal else ()),
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.local.dir": self._work.name,
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.sql.catalogImplementation": "hive" if hive else "in-memory",
            **({"spark.sql.shuffle.partitions": "1"} if frugal else {}),
            **(settings or {}),
        }
        python = self.prefix / "bin" / "python"
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [python, "-I", PACKAGE / "spark_session.py", json.dumps(all_settings)],
                cwd=self._work.name,
                env=process_variables(self.prefix) | {"PYSPARK_PYTHON": str(python)},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                start_new_session=True,
            )

    def __enter__(self) -> "Spark":
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.communicate()
        self._work.cleanup()

    def run(self, code: str, **variables: Any) -> Any:
        """Runs PySpark code that sees `spark` and the variables. Returns its `result`, if any."""
        assert self._process.stdin and self._process.stdout
        try:
            pickle.dump((textwrap.dedent(code), variables), self._process.stdin, protocol=4)
            self._process.stdin.flush()
            error, result = pickle.load(self._process.stdout)
        except (EOFError, BrokenPipeError):
            raise RuntimeError(f"{self.name} ended:\n{self._log.read_text()[-4000:]}") from None
        if error is not None:
            raise EngineError(error)
        return result

    def sql(self, query: str) -> list[Row]:
        """Structs come as dicts, and timestamps as naive datetimes in UTC."""
        code = "result = [tuple(row) for row in spark.sql(query).collect()]"
        return list(self.run(code, query=query))

    def declare(self, name: str, table: Table) -> None:
        """Defines the table anew: a Hive table needs a session with a metastore."""
        self.sql(f"DROP TABLE IF EXISTS {name}")
        keys = f"PARTITIONED BY ({column_list(table.keys)})" if table.keys else ""
        head = f"CREATE TABLE {name} ({column_list(table.columns)})"
        if self.hive and not table.provider:
            self.sql(f"{head} {keys} {storage_clauses(table)}")
        else:
            self.sql(f"{head} USING {table.format} {keys} LOCATION {string_literal(table.folder)}")
        for partition in table.all_partitions():
            pairs = zip(table.keys, partition.values, strict=True)
            values = ", ".join(f"`{key}` = {string_literal(value)}" for key, value in pairs)
            if partition.columns:
                self._set_columns(name, partition.columns)
            self.sql(
                f"ALTER TABLE {name} ADD PARTITION ({values})"
                f" LOCATION {string_literal(partition.folder)}"
            )
            if partition.columns:
                self._set_columns(name, table.columns)

    def _set_columns(self, name: str, columns: Columns) -> None:
        """Spark's SQL cannot retype a column. A partition keeps the columns it was added under."""
        code = """
            schema = spark._jvm.org.apache.spark.sql.types.StructType.fromDDL(columns)
            catalog = spark._jsparkSession.sharedState().externalCatalog()
            catalog.alterTableDataSchema("default", name, schema)
            spark.catalog.refreshTable(name)
        """
        self.run(code, name=name, columns=column_list(columns))
