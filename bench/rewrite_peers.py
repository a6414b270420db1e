"""Other tools rewriting a table with one column changed.

Each runs in a process that is warm already, on every core, and keeps the table's codec.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from conformance.spark import Spark


@dataclass(frozen=True)
class Change:
    """A retype if it has a decimal, a rename if it has a new name, and else a drop."""

    title: str
    column: str
    decimal: tuple[int, int] | None = None
    new_name: str = ""
    field: str = ""  # Of a struct, to retype.

    @property
    def path(self) -> str:
        return f"{self.column}.{self.field}" if self.field else self.column

    @property
    def sql_type(self) -> str:
        assert self.decimal
        return f"decimal({self.decimal[0]},{self.decimal[1]})"

    @property
    def words(self) -> str:
        if self.decimal:
            return f"ALTER COLUMN {self.path} TYPE {self.sql_type}"
        if self.new_name:
            return f"RENAME COLUMN {self.column} TO {self.new_name}"
        return f"DROP COLUMN {self.column}"


def codec_of(table: Path) -> str:
    return str(pq.read_metadata(next(table.iterdir())).row_group(0).column(0).compression.lower())


def with_polars(change: Change, table: Path, out: Path) -> None:
    sinks, codec = [], codec_of(table)
    for path in sorted(table.iterdir()):
        rows = pl.scan_parquet(path)
        if change.decimal and change.field:
            field = pl.field(change.field).cast(pl.Decimal(*change.decimal))
            rows = rows.with_columns(pl.col(change.column).struct.with_fields(field))
        elif change.decimal:
            rows = rows.cast({change.column: pl.Decimal(*change.decimal)})
        elif change.new_name:
            rows = rows.rename({change.column: change.new_name})
        else:
            rows = rows.drop(change.column)
        # The level that the table was written with, which is faster than Polars' own.
        level = 1 if codec == "zstd" else None
        sinks.append(
            rows.sink_parquet(
                out / path.name, compression=codec, compression_level=level, lazy=True
            )
        )
    pl.collect_all(sinks)


def with_duckdb(change: Change, table: Path, out: Path) -> None:
    if change.decimal:
        value = f"{change.path}::{change.sql_type}"
        if change.field:
            value = f"struct_update({change.column}, {change.field} := {value})"
        edit = f"REPLACE ({value} AS {change.column})"
    elif change.new_name:
        edit = f"RENAME ({change.column} AS {change.new_name})"
    else:
        edit = f"EXCLUDE ({change.column})"
    codec = codec_of(table).replace("zstd", "zstd, COMPRESSION_LEVEL 1")
    settings = {"autoinstall_known_extensions": False, "preserve_insertion_order": False}
    with duckdb.connect(config=settings) as session:
        session.execute("SET enable_progress_bar = false")
        session.execute(
            f"COPY (SELECT * {edit} FROM read_parquet($files)) TO $out"
            f" (FORMAT parquet, COMPRESSION {codec}, PER_THREAD_OUTPUT)",
            {"files": f"{table}/*", "out": str(out)},
        )


def with_pyarrow(change: Change, table: Path, out: Path) -> None:
    def rewrite(path: Path) -> None:
        # Columns of few distinct strings stay dictionaries from reading to writing.
        few = ("l_returnflag", "l_linestatus", "l_shipinstruct", "l_shipmode")
        names = [
            name
            for name in pq.read_schema(path).names
            if change.decimal or change.new_name or name != change.column
        ]
        file = pq.ParquetFile(
            path, read_dictionary=[name for name in names if name.startswith(few)]
        )
        rows = file.read(names, use_threads=False)
        if change.decimal:
            column, target = rows[change.column], pa.decimal128(*change.decimal)
            if change.field:
                target = pa.struct(
                    f.with_type(target) if f.name == change.field else f for f in column.type
                )
            rows = rows.set_column(names.index(change.column), change.column, column.cast(target))
        elif change.new_name:
            rows = rows.rename_columns({change.column: change.new_name})
        pq.write_table(
            rows,
            out / path.name,
            compression=codec,
            store_decimal_as_integer=True,
            store_schema=False,
        )

    codec = codec_of(table)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(rewrite, table.iterdir()))


def with_spark(spark: Spark, change: Change, table: Path, out: Path) -> None:
    """For a retype or a rename of a whole column, with Snappy."""
    if change.decimal:
        edit = "withColumn(column, rows[column].cast(target))"
    else:
        edit = "withColumnRenamed(column, target)"
    spark.run(
        f"rows = spark.read.parquet(table); rows.{edit}.write.mode('append').parquet(out)",
        table=str(table),
        out=str(out),
        column=change.column,
        target=change.sql_type if change.decimal else change.new_name,
    )


def with_parquet_rewriter(spark: Spark, change: Change, table: Path, out: Path) -> None:
    """parquet-java's own tool, as Spark ships it. It copies pages, and cannot retype."""
    code = """
        import os
        from concurrent.futures import ThreadPoolExecutor

        def rewrite(name):
            apache = spark._jvm.org.apache
            hadoop, tool = apache.hadoop, apache.parquet.hadoop.rewrite
            settings = hadoop.conf.Configuration(False)
            # Hadoop would otherwise compute checksum files.
            settings.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem")
            settings.set("fs.file.impl.disable.cache", "true")
            settings.set("io.file.buffer.size", str(1 << 20))
            paths = (hadoop.fs.Path(f"{folder}/{name}") for folder in (table, out))
            options = tool.RewriteOptions.Builder(settings, *paths)
            options.renameColumns({column: new_name}) if new_name else options.prune([column])
            rewriter = tool.ParquetRewriter(options.build())
            rewriter.processBlocks()
            rewriter.close()

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(rewrite, os.listdir(table)))
    """
    spark.run(code, table=str(table), out=str(out), column=change.column, new_name=change.new_name)
