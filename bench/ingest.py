"""`ingest` of TPC-H's lineitem from PostgreSQL, beside Spark's JDBC, ConnectorX and COPY."""

import os
import shutil
import subprocess
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import connectorx
import duckdb
import pyarrow.parquet as pq

from bench import convert
from bench.timing import (
    PROGRAM,
    Contender,
    Sample,
    interleave,
    markdown_table,
    time_call,
    time_program,
)
from conformance.spark import Spark
from tests.services.java import artifacts
from tests.services.postgres import PASSWORD, USER, Database, Postgres

FILES = 4  # Of the eight, which makes scale factor 1.
PARTS = 2 * (os.cpu_count() or 1)
SETTINGS = {"shared_buffers": "2GB", "max_wal_size": "8GB", "maintenance_work_mem": "1GB"}
TOTALS = "count(*), sum(l_extendedprice), sum(length(l_comment)), max(l_shipdate)"


def fill(database: Database, csv: Path) -> None:
    columns = ", ".join(f"{name} {type}" for name, type in convert.COLUMNS.items())
    database.sql(f"CREATE TABLE lineitem ({columns.replace('string', 'text')})")
    with database.connection.cursor() as cursor:
        for path in sorted(csv.iterdir())[:FILES]:
            with cursor.copy("COPY lineitem FROM STDIN (FORMAT csv, HEADER)") as copy:
                copy.write(path.read_bytes())
    database.sql("ALTER TABLE lineitem ADD PRIMARY KEY (l_orderkey, l_linenumber)")
    database.sql("VACUUM ANALYZE lineitem")


def with_spark(spark: Spark, url: str, last_key: int, out: Path) -> None:
    options = {
        "url": url,
        "driver": "org.postgresql.Driver",
        "user": USER,
        "password": PASSWORD,
        "dbtable": "lineitem",
        "partitionColumn": "l_orderkey",
        "lowerBound": 0,
        "upperBound": last_key,
        "numPartitions": PARTS,
        "fetchsize": 10_000,
    }
    code = "spark.read.format('jdbc').options(**options).load().write.parquet(out, 'append')"
    spark.run(code, options=options, out=str(out))


def with_connectorx(uri: str, out: Path) -> None:
    rows = connectorx.read_sql(
        uri,
        "SELECT * FROM lineitem",
        partition_on="l_orderkey",
        partition_num=PARTS,
        return_type="arrow",
    )
    pq.write_table(rows, out / "all.parquet")


def with_copy(psql: Path, uri: str) -> None:
    statement = "COPY lineitem TO STDOUT (FORMAT binary)"
    subprocess.run(
        [psql, uri, "-qc", statement],
        stdout=subprocess.DEVNULL,
        check=True,
    )


def contenders(
    database: Database, spark: Spark, url: str, out: Path, expected: Any
) -> list[Contender]:
    def clear(_: Sample) -> None:
        if duckdb.sql(f"SELECT {TOTALS} FROM '{out}/**/*.parquet'").fetchall() != expected:
            raise RuntimeError("the files hold other values than the database")
        shutil.rmtree(out)
        out.mkdir()

    def peer(name: str, load: Callable[[Path], None]) -> Contender:
        def write() -> None:
            load(out)
            os.sync()

        return Contender(name, partial(time_call, write), clear)

    [(last_key,)] = database.sql("SELECT max(l_orderkey) FROM lineitem")
    words = ["ingest", database.uri, "--table", "lineitem", "--out", out, "--yes"]
    return [
        Contender("recolumn", partial(time_program, PROGRAM, *words), clear),
        peer("Spark JDBC", partial(with_spark, spark, url, last_key)),
        peer("ConnectorX", partial(with_connectorx, database.uri)),
        Contender("COPY", partial(time_call, partial(with_copy, database.psql, database.uri))),
    ]


def run(work: Path, repeats: int) -> str:
    out = work / "out"
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir()
    jars = {"spark.driver.extraClassPath": os.pathsep.join(map(str, artifacts("postgresql-jdbc")))}
    with (
        closing(Postgres(SETTINGS)) as server,
        closing(Database(server)) as database,
        Spark("4.1", frugal=False, settings=jars) as spark,
    ):
        (work.parent / "convert").mkdir(exist_ok=True)
        fill(database, convert.make(work.parent / "convert"))
        url = f"jdbc:postgresql://{database.uri.partition('@')[2]}"
        expected = database.sql(f"SELECT {TOTALS} FROM lineitem")
        ours, *peers = everyone = contenders(database, spark, url, out, expected)
        # Spark's first turn pays for its compiler.
        peers[0].after(peers[0].run())
        interleave(everyone, repeats)
    heading = [
        *(each.name for each in everyone),
        *(f"{peer.name} / recolumn" for peer in peers),
        "Peak",
    ]
    row = [
        *(each.seconds_text for each in everyone),
        *(f"{peer.median / ours.median:.2f}" for peer in peers),
        ours.peak_text,
    ]
    return (
        f"{expected[0][0]:,} rows, in the buffers of a PostgreSQL on the same cores. Seconds until"
        " the output is synced: the median, and the range. recolumn is timed as a whole process,"
        f" with its count and its verification. Spark and ConnectorX are warm, and read {PARTS}"
        " ranges of the key. COPY is one `psql` that discards the rows.\n\n"
    ) + markdown_table(heading, [row])
