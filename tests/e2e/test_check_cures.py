"""Every command that a finding prints makes that finding go away."""

from datetime import datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.orc
import pytest
from checking import check, declare, run_cure
from tables import read, write

STALE_COPY = """'spark.sql.sources.schema'='{"type":"struct","fields":[{"name":"a","type":"long",\
"nullable":true,"metadata":{}}]}'"""
INSTANT = datetime(2024, 1, 1)

# The finding, how many cures it offers, the declared columns if any, and each file's columns.
CASES = {
    "bigint as string": ("S103", 2, "k string", [{"k": [1]}]),
    "some files drifted": ("S103", 1, "k bigint", [{"k": [1]}, {"k": [2.0]}]),
    "narrower files": ("S103", 1, None, [{"k": [1]}, {"k": pa.array([1], pa.int32())}]),
    "nested": ("S103", 2, "s array<struct<x:int>>", [{"s": [[{"x": "1"}]]}]),
    "null type": ("S103", 1, "k double, j int", [{"k": pa.nulls(1)}]),
    "hostile name": ("S103", 2, "`a'; $(touch x) \"b` string", [{"a'; $(touch x) \"b": [1]}]),
    "overflow": ("S104", 2, "v decimal(3,2)", [{"v": [Decimal("1.0")]}, {"v": [Decimal("1000")]}]),
    "fraction": ("S104", 2, "v int", [{"v": [1.5]}]),
    "not a number": ("S104", 2, "v int", [{"v": ["N/A"]}]),
    "long text": ("S104", 2, "v varchar(2)", [{"v": ["abc"]}]),
    "uint32": ("S105", 1, None, [{"n": pa.array([3_000_000_000], pa.uint32())}]),
    "uint64": ("S105", 1, None, [{"n": pa.array([2**64 - 1], pa.uint64())}]),
    "nanoseconds": ("S105", 1, None, [{"t": pa.array([INSTANT], pa.timestamp("ns"))}]),
    "odd nanoseconds": ("S105", 1, "t timestamp", [{"t": pa.array([1], pa.timestamp("ns"))}]),
    "time": ("S102", 1, None, [{"t": pa.array([1], pa.time64("us"))}]),
    "uuid": ("S102", 1, None, [{"u": pa.array([b"0123456789abcdef"], pa.uuid())}]),
    "wide decimal": ("S102", 1, None, [{"d": pa.array([1], pa.decimal256(50, 2))}]),
    "void": ("S107", 1, None, [{"v": pa.nulls(1)}]),
    "extra": ("N202", 2, "a bigint", [{"a": [1], "b": [2]}]),
    "extra field": ("N202", 2, "s struct<a:bigint>", [{"s": [{"a": 1, "b": 2}]}]),
    "rename": ("N203", 1, "id bigint, name string", [{"id": [1], "col1": ["x"]}]),
    "rename in old files": ("N203", 1, "b bigint", [{"a": [1]}, {"b": [2]}]),
    "rename, no catalog": ("N203", 1, None, [{"a": [1]}, {"b": [2]}]),
    "twins": ("N205", 1, None, [{"val": [1], "VAL": [2]}]),
    "declared twin": ("N205", 1, "val bigint", [{"val": [1], "VAL": [2]}]),
    "field name": ("N206", 1, None, [{"s": [{"a/b": 1, "a_b": 2}]}]),
}


def cures_of(recolumn, name, code, *options):
    findings = check(recolumn, name, "--scan", *options, status=None)
    return [finding["cures"] for finding in findings if finding["code"] == code]


def assert_cured(recolumn, name, code, count, index, *options):
    cures = cures_of(recolumn, name, code, *options)[0]
    assert len(cures) == count
    run_cure(cures[index], name.parent)
    assert cures_of(recolumn, name, code, *options) == []


@pytest.fixture
def table(tmp_path):
    folder = tmp_path / "it's $HOME" / "t"
    folder.mkdir(parents=True)
    return folder


@pytest.mark.parametrize(
    ("case", "index"), [(name, i) for name, case in CASES.items() for i in range(case[1])]
)
def test_each_cure_works(recolumn, table, case, index):
    code, count, columns, files = CASES[case]
    for number, file in enumerate(files):
        write(table / f"{number}.parquet", file)
    assert_cured(recolumn, declare(table, columns) if columns else table, code, count, index)
    assert not (table.parent / "x").exists()


def test_quarantine(recolumn, table):
    write(table / "a", {"k": [1]})
    (table / "b").write_text("not a table")
    assert_cured(recolumn, table, "L301", 1, 0)


def test_a_stale_spark_schema(recolumn, table):
    write(table / "a", {"a": [1], "b": [1]})
    sql = declare(table, "a bigint, b bigint", properties=STALE_COPY)
    assert_cured(recolumn, sql, "N207", 1, 0)


@pytest.mark.parametrize("index", [0, 1])
def test_an_orc_table_has_both_cures(recolumn, table, index):
    pyarrow.orc.write_table(pa.table({"n": [2**40]}), table / "a")
    assert_cured(recolumn, declare(table, "n int", stored_as="ORC"), "S104", 2, index)


def test_a_proposed_definition_is_reached_with_alter(recolumn, table):
    write(table / "a", {"k": [1]})
    proposal = declare(table, "k string").rename(table.parent / "next.sql")
    assert_cured(recolumn, declare(table, "k bigint"), "S103", 1, 0, "--schema", proposal)


def test_the_cure_of_a_narrowed_check_is_as_narrow(recolumn, table):
    for day in ("2024-01-01", "2024-01-02"):
        write(table / f"day={day}" / "a", {"k": [1]})
    sql = declare(table, "k string", "PARTITIONED BY (day date)")
    assert_cured(recolumn, sql, "S103", 2, 0, "--where", "day = '2024-01-02'", "--since", "1h")
    assert [read(path)["k"].to_pylist() for path in sorted(table.glob("*/a"))] == [[1], ["1"]]
