"""Real Spark and Trino read the ORC and the text that recolumn writes."""

from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal

import pytest
from text_tables import declare_text, save, text_table

from conformance.compare import definition
from conformance.engine import Table
from conformance.spark import Spark

ROWS = 30_000


@pytest.mark.parametrize("codec", ["zlib", "snappy", "lzo", "lz4", "zstd"])
def test_scans_and_filters_on_changed_orc(recolumn, spark, trino, table, codec):
    columns = [
        "cast(id AS string) AS k",
        "cast(id / 1000 AS decimal(10,3)) AS price",
        "id % 7 AS kind",
        "cast(date_add(DATE'2000-01-01', cast(id / 10 AS int)) AS string) AS day",
        "cast(timestamp_millis(id * 1001) AS string) AS moment",
        "array(named_struct('n', cast(id AS int), 'x', 1)) AS items",
        "id",
    ]
    options = {"compression": codec, "orc.bloom.filter.columns": "k,kind,day,price"}
    code = """
        frame = spark.range(0, rows, 1, 2).selectExpr(*columns)
        frame.write.mode("overwrite").options(**options).orc(path)
    """
    spark.run(code, rows=ROWS, columns=columns, options=options, path=str(table))
    new = {
        "kind": "string",
        "k": "bigint",
        "price": "decimal(20,4)",
        "day": "date",
        "moment": "timestamp",
        "items": "array<struct<n:string>>",
        "id": "bigint",
    }
    recolumn.alter(
        table,
        *(f"ALTER COLUMN {name} TYPE {new[name]}" for name in ("k", "price", "day", "moment")),
        "CHANGE COLUMN kind kind string FIRST",
        "ALTER COLUMN items.element.n TYPE string",
        "DROP COLUMN items.element.x",
    )
    spark.sql("SET spark.sql.orc.filterPushdown = true")
    # Trino has no LZO.
    for engine in (spark,) if codec == "lzo" else (spark, trino):
        engine.declare("changed", Table(table, new, "orc"))
        [row] = engine.sql("SELECT kind, price, day, moment FROM changed WHERE k = 12345")
        moment = datetime(1970, 1, 1, 3, 25, 57, 345_000)
        assert row == ("4", Decimal("12.345"), date(2003, 5, 19), moment)
        for where, count in [
            ("k < 1000", 1000),
            ("k IN (9, 29999, 30000)", 2),
            ("price = 20.001", 1),
            ("price BETWEEN 1 AND 2", 1001),
            ("kind = '6'", ROWS // 7),
            ("day = DATE '2003-05-19'", 10),
            ("moment > TIMESTAMP '1970-01-01 08:20:20'", 9),
            ("id >= 29990", 10),
            ("element_at(items, 1).n = '77'", 1),
        ]:
            assert engine.sql(f"SELECT count(id) FROM changed WHERE {where}") == [(count,)], where


@pytest.fixture(scope="module")
def hive_spark():
    with Spark("4.1", hive=True) as session:
        yield session


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "name", "text"),
    [
        ("text", "a.gz", "1.0,x,a b\n"),
        ("text", "a.bz2", "1.0,x,a b\n"),
        ("csv", "a.csv", '"1.0","x,y","a b"\n'),
        ("json", "a.json", '{"n": "1.0", "gone": "x", "s": "a b"}\n'),
    ],
)
def test_changed_text(recolumn, hive_spark, trino, table, kind, name, text):
    save(table / name, text)
    sql = declare_text(table, "n string; gone string; s string", kind)
    changes = ["DROP COLUMN gone", "CHANGE COLUMN s label string FIRST"]
    type, value = ("string", "1.0") if kind == "csv" else ("int", 1)
    recolumn.alter(sql, *changes, f"ALTER COLUMN n TYPE {type}")
    # Spark has no JsonSerDe of its own.
    for engine in (trino,) if kind == "json" else (hive_spark, trino):
        engine.declare("changed", text_table(table, f"label string; n {type}", kind))
        assert engine.sql("SELECT * FROM changed") == [("a b", value)]


@pytest.mark.parametrize("target", ["parquet", "orc"])
def test_converted_text(recolumn, spark, trino, table, target):
    lines = (f"{i},{i}.25,2024-03-09 01:02:03.5,a{i % 9}\x02b\n" for i in range(ROWS))
    save(table / "a.csv", "".join(lines))
    declared = text_table(table, "id int; price decimal(9,2); ts timestamp; tags array<string>")
    table.with_suffix(".sql").write_text(definition(declared))
    recolumn.run("convert", table.with_suffix(".sql"), "--to", target, "--yes")
    for engine in (spark, trino):
        engine.declare("converted", replace(declared, format=target, serde={}))
        assert engine.sql("SELECT * FROM converted WHERE id = 20000") == [
            (20000, Decimal("20000.25"), datetime(2024, 3, 9, 1, 2, 3, 500_000), ["a2", "b"])
        ]
        assert engine.sql("SELECT count(*) FROM converted WHERE price < 10") == [(10,)]
