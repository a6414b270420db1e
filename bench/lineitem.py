"""TPC-H's lineitem as several Snappy files, with decimals in INT64 and l_orderkey as a string."""

import shutil
import subprocess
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
