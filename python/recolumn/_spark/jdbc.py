"""A database through JDBC. All its SQL comes from src/database/jdbc."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from . import executor
from .failure import LONGEST_MESSAGE, RequestError

Request = dict[str, Any]
# The classes of SQLSTATE for data and for constraints.
REFUSALS = ("22", "23")


@contextmanager
def database_errors() -> Iterator[None]:
    from py4j.protocol import Py4JJavaError

    try:
        yield
    except Py4JJavaError as error:
        cause = error.java_exception
        if "getSQLState" not in dir(cause):
            raise
        state, message = cause.getSQLState() or "", " ".join(str(cause.getMessage()).split())
        kind = "refused" if state.startswith(REFUSALS) else "storage"
        raise RequestError(kind, f"{message[:LONGEST_MESSAGE]} (SQLSTATE {state})") from None


class Jdbc:
    def __init__(self, spark: Any, program: str, request: Request) -> None:
        # It has settings of its own, and the caller's stay as they are.
        self._spark = spark.newSession()
        self._program, self._url, self._session = program, request["url"], request["session"]
        self._properties = request["properties"] | {"driver": request["driver"]}
        self._java = java = spark.sparkContext._jvm.java
        loader = java.lang.Thread.currentThread().getContextClassLoader()
        if not loader.getResource(request["driver"].replace(".", "/") + ".class"):
            message = f"Spark does not have the JDBC driver {request['driver']}"
            raise RequestError(
                "usage", message, f"pass {request['jar']} with --jars, or to the session"
            )
        properties = java.util.Properties()
        for key, value in request["properties"].items():
            properties.setProperty(key, value)
        with database_errors():
            self._connection = (
                loader.loadClass(request["driver"]).newInstance().connect(self._url, properties)
            )
            if self._connection is None:
                raise RequestError("usage", "the driver does not understand this URL")
            self._statement = self._connection.createStatement()
            if self._session:
                self._statement.execute(self._session)

    def close(self) -> None:
        with suppress(Exception):
            self._connection.close()

    def cancel(self) -> None:
        with suppress(Exception):
            self._statement.cancel()

    def query(self, request: Request) -> Request:
        """A small result, as text."""
        with database_errors():
            result = self._statement.executeQuery(request["sql"])
            about = result.getMetaData()
            numbers = range(1, about.getColumnCount() + 1)
            columns = [self._describe(about, number) for number in numbers]
            rows = [
                [result.getString(number) for number in numbers] for _ in iter(result.next, False)
            ]
            result.close()
        return {"columns": columns, "rows": rows}

    def _describe(self, about: Any, number: int) -> Request:
        kind = "OTHER"
        # Drivers have kinds of their own too.
        with suppress(Exception):
            kind = self._java.sql.JDBCType.valueOf(about.getColumnType(number)).getName()
        return {
            "name": about.getColumnLabel(number),
            "kind": kind,
            "type": about.getColumnTypeName(number),
            "precision": about.getPrecision(number),
            "scale": about.getScale(number),
        }

    def key(self, request: Request) -> Request:
        with database_errors():
            about, schema = self._connection.getMetaData(), request["schema"]
            catalog = self._connection.getCatalog()
            if not about.supportsSchemasInTableDefinitions():
                catalog = schema or catalog
            found = about.getPrimaryKeys(
                catalog, schema or self._connection.getSchema(), request["table"]
            )
            parts = [
                (found.getInt("KEY_SEQ"), found.getString("COLUMN_NAME"))
                for _ in iter(found.next, False)
            ]
            found.close()
        return {"key": min(parts, default=(0, ""))[1]}

    def execute(self, request: Request) -> Request:
        with database_errors():
            self._connection.setAutoCommit(False)
            try:
                for statement in request["statements"]:
                    self._statement.execute(statement)
                self._connection.commit()
            except Exception:
                self._connection.rollback()
                raise
            finally:
                self._connection.setAutoCommit(True)
        return {}

    def reading(self, request: Request, jobs: list[bytes]) -> Any:
        """An RDD of answers, with a partition for each split of each table."""
        from pyspark import RDD
        from pyspark.serializers import NoOpSerializer

        context, answers = self._spark.sparkContext, []
        self._spark.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", request["fetch"])
        self._spark.conf.set("spark.sql.execution.arrow.useLargeVarTypes", "false")
        options = self._properties | {"fetchsize": str(request["fetch"])}
        if self._session:
            options["sessionInitStatement"] = self._session
        for table, job in zip(request["tables"], jobs, strict=True):
            predicates = [predicate or "1 = 1" for predicate in table["predicates"]]
            own = options | {"customSchema": table["schema"]}
            rows = self._spark.read.jdbc(
                self._url, table["from"], predicates=predicates, properties=own
            )
            rows = rows.select(rows.columns[: table["columns"]])
            if table["order_by"]:
                rows = rows.sortWithinPartitions([f"c{number}" for number in table["order_by"]])
            # PySpark's own ways to Arrow need pyarrow on every executor.
            batches = RDD(rows._jdf.toArrowBatchRdd().toJavaRDD(), context, NoOpSerializer())
            answers.append(batches.mapPartitions(partial(executor.load_rows, self._program, job)))
        return context.union(answers)

    def writings(self, request: Request, jobs: list[bytes]) -> list[Callable[[], Any]]:
        """One for each table."""
        options = self._properties | {"batchsize": str(request["batch"])}
        return [
            partial(self._write, table, jobs[table["first"] : table["end"]], options)
            for table in request["tables"]
        ]

    def _write(self, table: Request, jobs: list[bytes], options: Request) -> None:
        if not jobs:
            return
        tasks = self._spark.sparkContext.parallelize(jobs, len(jobs))
        lines = tasks.mapPartitions(partial(executor.unload_rows, self._program))
        types = {f"c{number}": kind for number, kind in enumerate(table["types"], 1)}
        rows = self._spark.read.json(
            lines, ", ".join(f"{name} string" for name in types), mode="FAILFAST"
        )
        casts = [
            f"unbase64({name}) {name}" if kind == "binary" else f"CAST({name} AS {kind}) {name}"
            for name, kind in types.items()
        ]
        rows.selectExpr(casts).write.jdbc(self._url, table["table"], "append", options)
