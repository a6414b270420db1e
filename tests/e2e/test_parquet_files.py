"""What was not asked for does not change, as pyarrow, DuckDB and Polars see it."""

import json
import os
import random
from datetime import UTC, datetime
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from tables import chunks, contents, read, rows_of, write

ROWS = 3000


def sample():
    draw = random.Random(1)
    numbers = [None if draw.random() < 0.1 else draw.randrange(-500, 500) for _ in range(ROWS)]
    return pa.table(
        {
            "id": range(ROWS),
            "text": [None if n is None else str(n) for n in numbers],
            "tags": [None if n is None else [n] * (n % 3) for n in numbers],
            "note": [f"note {n}" for n in numbers],
        }
    )


def duck(query):
    return duckdb.connect(config={"autoinstall_known_extensions": False}).sql(query).fetchall()


def column_meta(path, column, group=0):
    return pq.read_metadata(path).row_group(group).column(column)


@pytest.mark.parametrize("codec", ["none", "snappy", "gzip", "brotli", "zstd", "lz4"])
@pytest.mark.parametrize("version", ["1.0", "2.0"])
@pytest.mark.parametrize("dictionary", [True, False])
def test_codecs_and_page_versions(recolumn, table, codec, version, dictionary):
    path = write(
        table / "a",
        sample(),
        compression=codec,
        data_page_version=version,
        use_dictionary=dictionary,
        data_page_size=512,
        write_batch_size=100,
        row_group_size=1000,
        write_page_index=True,
        write_page_checksum=True,
    )
    before, stored_codec = chunks(path), column_meta(path, 1).compression
    changes = ["ALTER COLUMN text TYPE decimal(10,0)", "ALTER COLUMN tags.element TYPE smallint"]
    report = recolumn.alter(table, *changes)

    assert report["chunks"]["dictionary" if dictionary else "pages"] == 6
    assert (report["files_changed"], report["rows"]) == (1, ROWS)
    after = read(path)
    assert after.equals(sample().cast(after.schema))
    assert after.schema.field("text").type == pa.decimal128(10, 0)
    assert after.schema.field("tags").type.value_type == pa.int16()
    assert all(chunks(path)[name] == before[name] for name in ("id", "note"))
    meta, values = column_meta(path, 1), after["text"][:1000].drop_null().to_pylist()
    assert (meta.compression, meta.has_column_index, meta.has_offset_index) == (
        stored_codec,
        True,
        True,
    )
    statistics = meta.statistics
    assert (statistics.min, statistics.max) == (min(values), max(values))
    assert statistics.null_count == 1000 - len(values)
    # As text, -99 sorts above 499, so old statistics would hide these rows.
    expected = sum(1 for text in sample()["text"].to_pylist() if text and int(text) < -450)
    assert duck(f"SELECT count(*) FROM read_parquet('{path}') WHERE text < -450") == [(expected,)]
    assert pq.read_table(path, filters=[("text", "<", Decimal(-450))]).num_rows == expected


@pytest.mark.parametrize(
    ("column", "encoding", "target"),
    [
        ("id", "DELTA_BINARY_PACKED", pa.string()),
        ("id", "BYTE_STREAM_SPLIT", pa.float64()),
        ("text", "DELTA_BYTE_ARRAY", pa.int32()),
        ("text", "DELTA_LENGTH_BYTE_ARRAY", pa.int32()),
    ],
)
def test_other_encodings(recolumn, table, column, encoding, target):
    path = write(table / "a", sample(), use_dictionary=False, column_encoding={column: encoding})
    name = {pa.string(): "string", pa.float64(): "double", pa.int32(): "int"}[target]
    assert recolumn.alter(table, f"ALTER COLUMN {column} TYPE {name}")["chunks"]["general"] == 1
    assert read(path)[column].equals(sample()[column].cast(target))


def test_a_narrower_integer_changes_only_its_annotation(recolumn, table):
    path = write(table / "a", {"n": pa.array([1, None, -300], pa.int32())})
    before = chunks(path)
    report = recolumn.alter(table, "ALTER COLUMN n TYPE smallint")
    assert (report["chunks"]["annotated"], report["bytes_encoded"]) == (1, 0)
    assert chunks(path) == before
    assert read(path)["n"].equals(pa.chunked_array([[1, None, -300]], pa.int16()))


def test_bloom_filters_are_kept_or_rebuilt(recolumn, table):
    path = table / "a"
    rows = "SELECT (i % 50 * 2)::VARCHAR AS k, i % 50 * 2 AS n FROM range(5000) t(i)"
    duckdb.sql(f"COPY ({rows}) TO '{path}' (FORMAT parquet)")
    recolumn.alter(table, "ALTER COLUMN k TYPE int")
    for column in ("k", "n"):
        probe = f"SELECT bloom_filter_excludes FROM parquet_bloom_probe('{path}', '{column}', {{}})"
        assert not any(duck(probe.format(value))[0][0] for value in range(0, 100, 2))
        assert sum(duck(probe.format(value))[0][0] for value in range(1, 100, 2)) > 40


def test_field_ids_sort_order_metadata_and_permissions_stay(recolumn, table):
    fields = [
        pa.field(name, pa.int64(), metadata={"PARQUET:field_id": str(number)})
        for number, name in enumerate(["gone", "key", "second"], 7)
    ]
    schema = pa.schema(fields, metadata={"owner": "sales"})
    path = write(
        table / "a",
        pa.table([[1, 2], [9, 10], [1, 2]], schema=schema),
        sorting_columns=[pq.SortingColumn(1), pq.SortingColumn(2)],
        compression={"gone": "none", "key": "zstd", "second": "gzip"},
    )
    path.chmod(0o640)
    writer = pq.read_metadata(path).created_by

    recolumn.alter(table, "DROP COLUMN gone", "CHANGE COLUMN key id int")
    meta = pq.read_metadata(path)
    assert [field.metadata[b"PARQUET:field_id"] for field in read(path).schema] == [b"8", b"9"]
    assert meta.row_group(0).sorting_columns == (pq.SortingColumn(0), pq.SortingColumn(1))
    assert [column_meta(path, i).compression for i in (0, 1)] == ["ZSTD", "GZIP"]
    assert (meta.created_by, meta.metadata[b"owner"]) == (writer, b"sales")
    assert os.stat(path).st_mode & 0o777 == 0o640

    recolumn.alter(table, "ALTER COLUMN id TYPE string")
    assert pq.read_metadata(path).row_group(0).sorting_columns == ()


def test_a_drop_removes_the_bytes(recolumn, table):
    frame = pd.DataFrame({"id": [1], "secret": ["hunter2"]})
    path = write(table / "a", pa.table(frame), compression="none", write_page_index=True)
    recolumn.alter(table, "DROP COLUMN secret")
    assert b"hunter2" not in path.read_bytes()
    assert b"secret" not in path.read_bytes()


def test_embedded_schemas_follow(recolumn, table):
    frame = pd.DataFrame(
        {
            "n": pd.array([1, None], "Int64"),
            "kind": pd.Categorical(["a", "b"]),
            "at": pd.to_datetime(["2024-01-01", "2024-06-01"]).tz_localize("Europe/Paris"),
        },
        index=pd.Index([10, 20], name="key"),
    )
    path = table / "a"
    frame.to_parquet(path)
    changes = ["ALTER COLUMN n TYPE string", "RENAME COLUMN key TO id", "RENAME COLUMN at TO seen"]
    recolumn.alter(table, *changes)
    after = pd.read_parquet(path)
    assert (after.index.name, list(after.index)) == ("id", [10, 20])
    assert after["n"].dropna().tolist() == ["1"]
    assert after["kind"].dtype == "category"
    assert after["seen"].tolist() == frame["at"].tolist()
    assert str(after["seen"].dt.tz) == "Europe/Paris"
    assert pl.read_parquet(path)["n"].to_list() == ["1", None]


def test_an_avro_schema_follows(recolumn, table):
    fields = [{"name": "a", "type": ["null", "long"]}, {"name": "b", "type": ["null", "string"]}]
    avro = json.dumps({"type": "record", "name": "r", "fields": fields})
    data = pa.table({"a": [1], "b": ["2"]}, metadata={"parquet.avro.schema": avro})
    path = write(table / "a", data)
    recolumn.alter(table, "RENAME COLUMN a TO c", "ALTER COLUMN b TYPE int")
    after = json.loads(pq.read_metadata(path).metadata[b"parquet.avro.schema"])["fields"]
    assert [(f["name"], f["type"]) for f in after] == [
        ("c", ["null", "long"]),
        ("b", ["null", "int"]),
    ]


def test_int96_extremes_stay_and_new_timestamps_take_their_form(recolumn, table):
    extremes = [datetime(9999, 12, 31), datetime(1000, 1, 1)]
    columns = {"at": pa.array(extremes, pa.timestamp("us")), "text": ["2024-01-02 03:04:05", None]}
    path = write(table / "a", columns, use_deprecated_int96_timestamps=True, store_schema=False)
    recolumn.alter(table, "ALTER COLUMN text TYPE timestamp")
    assert column_meta(path, 1).physical_type == "INT96"
    assert read(path).to_pydict() == {"at": extremes, "text": [datetime(2024, 1, 2, 3, 4, 5), None]}


@pytest.mark.parametrize(
    ("stored", "as_integer", "target", "physical"),
    [
        ("decimal(5,1)", True, "decimal(9,2)", "INT32"),
        ("decimal(5,1)", True, "decimal(18,2)", "INT64"),
        ("decimal(5,1)", True, "decimal(19,2)", "FIXED_LEN_BYTE_ARRAY"),
        ("decimal(5,1)", False, "decimal(9,2)", "FIXED_LEN_BYTE_ARRAY"),
    ],
)
def test_stored_forms_of_decimals(recolumn, table, stored, as_integer, target, physical):
    values = pa.array([Decimal("-1234.5")], pa.decimal128(5, 1))
    path = write(table / "a", {"d": values}, store_decimal_as_integer=as_integer)
    recolumn.alter(table, f"ALTER COLUMN d TYPE {target}")
    assert column_meta(path, 0).physical_type == physical
    assert read(path)["d"].to_pylist() == [Decimal("-1234.5")]


@pytest.mark.parametrize(("engine", "physical"), [("spark", "INT64"), ("hive-3.1", "INT96")])
def test_the_first_timestamp_suits_the_readers(recolumn, table, engine, physical):
    path = write(table / "a", {"at": ["2024-01-01"]})
    recolumn.alter(table, "ALTER COLUMN at TYPE timestamp", "--engine", engine)
    assert column_meta(path, 0).physical_type == physical


def test_empty_files_and_empty_row_groups(recolumn, table):
    schema = pa.schema([("n", pa.string()), ("m", pa.int64())])
    pq.ParquetWriter(table / "no-groups", schema).close()
    with pq.ParquetWriter(table / "gaps", schema) as writer:
        for values in ([], ["1"], []):
            writer.write_table(pa.table([values, [1] * len(values)], schema=schema))
    (table / "no-bytes").touch()
    report = recolumn.alter(table, "ALTER COLUMN n TYPE int", "ADD COLUMN x date")
    assert report["files_changed"] == 2
    assert read(table / "gaps").to_pydict() == {"n": [1], "m": [1], "x": [None]}
    assert read(table / "no-groups").schema.types == [pa.int32(), pa.int64(), pa.date32()]
    assert "no-bytes" in report["plan"]["notes"][0]


def test_a_damaged_page_stops_the_run(recolumn, table):
    path = write(table / "a", sample(), write_page_checksum=True, use_dictionary=False)
    data = bytearray(path.read_bytes())
    data[column_meta(path, 1).data_page_offset + 200] ^= 0xFF
    path.write_bytes(data)
    error = recolumn.alter(table, "ALTER COLUMN text TYPE int", status=2)["error"]
    assert (error["where"], error["state"]) == (str(path), "nothing was changed")
    assert contents(table.parent) == {"t/a": data}


def test_damage_anywhere_never_crashes_or_changes_a_refused_file(recolumn, table):
    sound = write(table / "a", sample().slice(0, 50), write_page_index=True).read_bytes()
    draw = random.Random(2)
    for _ in range(60):
        data = bytearray(sound)
        data[draw.randrange(len(data))] = draw.randrange(256)
        (table / "a").write_bytes(data)
        result = recolumn.run("alter", table, "ALTER COLUMN text TYPE int", "--yes", status=None)
        assert result.returncode in (0, 1, 2), result.stderr
        assert result.returncode == 0 or (table / "a").read_bytes() == data


def test_inspect(recolumn, table):
    path = write(table / "a", {"n": pa.array([3, None, 2**32 - 1], pa.uint32())})
    text = recolumn.run("inspect", path).stdout
    assert all(word in text for word in ("bigint", "SNAPPY", "RLE_DICTIONARY", "4294967295"))
    assert recolumn.json("inspect", path)["rows"] == 3


@pytest.mark.parametrize(
    "commands",
    [
        [("alter", "CHANGE COLUMN at moment timestamp AFTER id")],
        [("repair",)],
        [("compact",)],
        [("convert", "--to", "orc"), ("convert", "--to", "parquet")],
    ],
    ids=lambda commands: commands[0][0],
)
def test_int96_extremes_are_the_same_after_any_command(recolumn, table, commands):
    extremes = [datetime(9999, 12, 31), datetime(1000, 1, 1)]
    columns = {"at": extremes, "id": pa.array([1, 2], pa.uint32())}
    for name in "ab":
        write(table / name, columns, use_deprecated_int96_timestamps=True, store_schema=False)
    for command, *words in commands:
        assert recolumn.json(command, table, *words, "--yes")["files_changed"] > 0
    cells = [cell for row in rows_of(table) for cell in row]
    assert [cell for cell in cells if isinstance(cell, datetime)] == extremes * 2


def test_the_unit_of_a_timestamp_is_part_of_its_stored_type(recolumn, table):
    instant = datetime(2024, 1, 1, 2, 3, 4, 5000, tzinfo=UTC)
    for name, unit in {"ms": "ms", "us": "us", "int96": "us"}.items():
        columns = {"t": pa.array([instant], pa.timestamp(unit, "UTC"))}
        write(table / name, columns, use_deprecated_int96_timestamps=name == "int96")
    assert recolumn.json("compact", table, "--yes")["run"] is None
    micros = (table / "us").read_bytes()
    assert recolumn.alter(table, "ALTER COLUMN t TYPE timestamp(6)")["files_changed"] == 2
    assert (table / "us").read_bytes() == micros
    assert {read(path)["t"].type for path in table.iterdir()} == {pa.timestamp("us", "UTC")}
    assert rows_of(table) == [(instant,)] * 3
