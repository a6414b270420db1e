"""TPC-H's lineitem as several Snappy files, with decimals in INT64 and l_orderkey as a string."""

import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

SCALE_FACTOR = 2
FILES = 8


def make(work: Path) -> Path:
    """A table that is there already is used again."""
    table = work / "lineitem"
    if table.exists():
        return table
    raw, draft = work / "raw", work / "draft"
    draft.mkdir(parents=True, exist_ok=True)
    options = f"parquet -s {SCALE_FACTOR} --tables lineitem --parts {FILES}"
    subprocess.run(["tpchgen-cli", *options.split(), "--output-dir", raw], check=True)
    for number, source in enumerate(sorted(raw.rglob("*.parquet"))):
        rows = pq.read_table(source)
        schema = pa.schema([(field.name, stored_type(field)) for field in rows.schema])
        path = draft / f"part-{number}.parquet"
        pq.write_table(rows.cast(schema), path, store_decimal_as_integer=True)
    shutil.rmtree(raw)
    return draft.rename(table)


def stored_type(field: pa.Field) -> pa.DataType:
    if field.name == "l_orderkey" or pa.types.is_string_view(field.type):
        return pa.string()
    return pa.decimal128(12, 2) if pa.types.is_decimal(field.type) else field.type


def derive(
    work: Path, name: str, shape: Callable[[pa.Table], pa.Table], codec: str = "snappy"
) -> Path:
    """Another table of as many files, each made from one of lineitem's."""
    table, draft = work / name, work / "draft"
    if not table.exists():
        sources = sorted(make(work).iterdir())
        draft.mkdir(exist_ok=True)
        for source in sources:
            rows = shape(pq.read_table(source))
            pq.write_table(
                rows, draft / source.name, compression=codec, store_decimal_as_integer=True
            )
        draft.rename(table)
    return table


def with_200_columns(rows: pa.Table) -> pa.Table:
    """Stretches of the rows, side by side."""
    count = len(rows) // 13
    stretches = (rows.slice(n * count, count) for n in range(13))
    columns = [
        (f"{name}_{n}" if n else name, stretch[name])
        for n, stretch in enumerate(stretches)
        for name in rows.column_names
    ]
    return pa.table(dict(columns[:200]))


def with_a_struct(rows: pa.Table) -> pa.Table:
    names = ["l_quantity", "l_extendedprice", "l_discount", "l_tax"]
    return rows.drop_columns(names).append_column("amounts", rows.select(names).to_struct_array())
