"""Small, sound inputs for the fuzzer to start from."""

import io
import json
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import orc

CHECKOUT = Path(__file__).resolve().parents[2]

COLUMNS = {
    "number": pa.array([1, None, -7, 1]),
    "text": pa.array(["1.5", None, "x", "1.5"]),
    "real": pa.array([0.5, None, float("nan"), 2.0]),
    "flag": pa.array([True, None, False, True]),
    "price": pa.array([Decimal("1.25"), None, 3, 4], pa.decimal128(20, 2)),
    "day": pa.array([date(2024, 3, 9), None, date.min, date.max]),
    "at": pa.array([datetime(2024, 3, 9, 1), None, datetime(1960, 1, 1), None]),
    "list": pa.array([[{"a": 1}, None], None, [], [{"a": None}]]),
    "map": pa.array([[("k", 1)], None, [], [("1", None)]], pa.map_(pa.string(), pa.int32())),
}
TABLES = [pa.table({name: column, "other": [1, 2, 3, 4]}) for name, column in COLUMNS.items()]


def written(write: Callable[..., None], table: pa.Table, **options: object) -> bytes:
    out = io.BytesIO()
    write(table, out, **options)
    return out.getvalue()


def parquet_files() -> Iterator[bytes]:
    for table in TABLES:
        yield written(pq.write_table, table, row_group_size=2, use_deprecated_int96_timestamps=True)
        for dictionary, version in ((True, "1.0"), (False, "1.0"), (False, "2.0")):
            options = {"use_dictionary": dictionary, "data_page_version": version}
            yield written(
                pq.write_table,
                table,
                compression="none",
                store_schema=False,
                write_page_index=True,
                **options,
            )
    encodings = {"text": "DELTA_BYTE_ARRAY", "other": "DELTA_BINARY_PACKED"}
    yield written(pq.write_table, TABLES[1], use_dictionary=False, column_encoding=encodings)


def orc_files() -> Iterator[bytes]:
    for table in TABLES:
        yield written(orc.write_table, table, bloom_filter_columns=[1])
        yield written(orc.write_table, table, file_version="0.11", dictionary_key_size_threshold=1)
    for codec in ("zlib", "snappy", "zstd", "lz4"):
        yield written(orc.write_table, TABLES[1], compression=codec)


def footers() -> Iterator[bytes]:
    for file in parquet_files():
        yield file[-8 - int.from_bytes(file[-8:-4], "little") : -8]


def statements() -> Iterator[bytes]:
    fields = [{"name": "a", "type": "integer", "nullable": True, "metadata": {}}]
    spark = json.dumps({"type": "struct", "fields": fields})
    glue = {"Name": "t", "StorageDescriptor": {"Columns": [{"Name": "a", "Type": "array<int>"}]}}
    definitions = [
        "CREATE EXTERNAL TABLE IF NOT EXISTS db.`t` (a int NOT NULL COMMENT 'x\\'y', -- note\n"
        " s struct<l:array<string>, m:map<char(2),decimal(9, 2)>>, PRIMARY KEY (a) DISABLE)"
        " PARTITIONED BY (p date) CLUSTERED BY (a) SORTED BY (a DESC) INTO 4 BUCKETS STORED AS ORC"
        " LOCATION 't'; ALTER TABLE t ADD PARTITION (p='2024-01-01') LOCATION 'x';",
        "CREATE TABLE t (a int, s string) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\001'"
        " /* note */ TBLPROPERTIES ('skip.header.line.count'='1')",
        "CREATE TABLE t (a int, s uniontype<int,string>) ROW FORMAT SERDE"
        " 'org.apache.hadoop.hive.serde2.OpenCSVSerde' WITH SERDEPROPERTIES ('quoteChar'='\"')",
        f"CREATE TABLE t (a int) USING orc TBLPROPERTIES ('spark.sql.sources.schema'='{spark}')",
        json.dumps(glue),
    ]
    changes = [
        "ALTER TABLE t CHANGE COLUMN a b bigint COMMENT 'c' FIRST; DROP COLUMN IF EXISTS s.l",
        "ADD COLUMNS (x timestamp(6) AFTER a, y map<int,varchar(3)>); RENAME COLUMN a TO `a``b`",
        "ALTER COLUMN s.l.element TYPE decimal(10)",
        "REPLACE COLUMNS (a string, z float)",
    ]
    return (f"{ddl}\0{change}".encode() for ddl in definitions for change in changes)


def texts() -> Iterator[bytes]:
    yield b'\xef\xbb\xbfTitle\r\n\r\nid;price;day\r\n1;"1,5";03/04/2024\r\n;;\r\n2;"a""b\nc";\r\n'
    yield b"id,at,flag\n1,2024-03-09 12:00:00.5+01:00,true\n007,9 Mar 2024,N/A\n"
    yield b"1\x01a\x02b\x03c\x01\\N\n2\x01\x011e3\n"
    yield b'{"a": 1, "s": {"l": [1.5, null], "t": "\\u00e9"}}\n{"a": 2, "b": true}\n'
    yield b'[{"a": 1},\n {"a": "x"}]{"a":\n2}'


def journals() -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "t").mkdir()
        for number in range(2):
            pq.write_table(TABLES[7], folder / "t" / str(number))
        for words in (
            ["crawl", "t", "--into", "t.sql"],
            ["alter", "t.sql", "ALTER COLUMN list.element.a TYPE string", "ADD COLUMN x int FIRST"],
            ["alter", "t.sql", "RENAME COLUMN other TO o", "DROP COLUMN x", "--out", "copy"],
            ["compact", "t.sql"],
            ["convert", "t.sql", "--to", "orc"],
        ):
            program = CHECKOUT / "build" / "bin" / "recolumn"
            subprocess.run([program, *words, "--yes"], cwd=folder, check=True, capture_output=True)
        yield from map(Path.read_bytes, folder.rglob("journal"))


SEEDS: dict[str, Callable[[], Iterator[bytes]]] = {
    "parquet": parquet_files,
    "orc": orc_files,
    "text": texts,
    "sql": statements,
    "journal": journals,
    "thrift": footers,
}
