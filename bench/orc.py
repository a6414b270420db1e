"""`alter` on TPC-H's lineitem as ORC, beside pyarrow and Spark."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyarrow import orc

from bench import lineitem
from bench.timing import interleave, markdown_table
from bench.trial import Trial, copy_files
from conformance.spark import Spark

COLUMN, NEW_NAME = "l_orderkey", "renamed"


def write(rows: pa.Table, path: Path) -> None:
    # The threshold of Hive and Spark. pyarrow's own would write no dictionaries.
    orc.write_table(rows, path, compression="snappy", dictionary_key_size_threshold=0.8)


def make(work: Path) -> Path:
    table, draft = work / "lineitem", work / "draft"
    if not table.exists():
        draft.mkdir(exist_ok=True)
        for source in lineitem.make(work.parent / "alter").iterdir():
            write(pq.read_table(source), draft / source.with_suffix(".orc").name)
        draft.rename(table)
    return table


def totals(folder: Path) -> Any:
    count = total = 0
    for path in folder.glob("*.orc"):
        file = orc.ORCFile(path)
        [keys] = file.read(file.schema.names[:1]).columns
        count, total = count + len(keys), total + pc.sum(keys.cast(pa.int64())).as_py()
    return count, total


def with_pyarrow(renames: bool, table: Path, out: Path) -> None:
    def rewrite(path: Path) -> None:
        rows = orc.ORCFile(path).read()
        if renames:
            rows = rows.rename_columns({COLUMN: NEW_NAME})
        else:
            rows = rows.set_column(0, COLUMN, rows[COLUMN].cast(pa.int64()))
        write(rows, out / path.name)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(rewrite, table.iterdir()))


def with_spark(spark: Spark, renames: bool, table: Path, out: Path) -> None:
    edit = f"withColumn('{COLUMN}', rows['{COLUMN}'].cast('bigint'))"
    if renames:
        edit = f"withColumnRenamed('{COLUMN}', '{NEW_NAME}')"
    code = (
        f"rows = spark.read.orc(table); rows.{edit}.write.orc(out, 'append', compression='snappy')"
    )
    spark.run(code, table=str(table), out=str(out))


def run(work: Path, repeats: int) -> str:
    table = make(work)
    trial, rows = Trial(table, totals, totals(table)), []
    with Spark("4.1", frugal=False) as spark:
        for title, words in (
            (f"{COLUMN}, string to bigint", f"ALTER COLUMN {COLUMN} TYPE bigint"),
            (f"rename {COLUMN}", f"RENAME COLUMN {COLUMN} TO {NEW_NAME}"),
        ):
            renames = words.startswith("RENAME")
            ours, cp, *others = everyone = [
                trial.ours("alter", table, words),
                trial.peer("cp", copy_files),
                trial.peer("pyarrow", partial(with_pyarrow, renames)),
                trial.peer("Spark", partial(with_spark, spark, renames)),
            ]
            interleave(everyone, repeats)
            fastest = min(other.median for other in others)
            ratios = f"{fastest / ours.median:.1f}", f"{ours.median / cp.median:.2f}"
            rows.append([title, *(each.seconds_text for each in everyone), *ratios, ours.peak_text])
    names = [each.name for each in everyone]
    heading = ["Change", *names, "Fastest peer / recolumn", "recolumn / cp", "Peak"]
    return trial.introduction() + markdown_table(heading, rows)
