"""`convert`, judged by pyarrow and by the catalogs themselves."""

from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
import pytest
from catalog_tables import NOW, Entry, every_catalog, every_metastore
from checking import check, declare, only, run_cure
from tables import contents, read, read_orc, rows_of, write, write_orc
from text_tables import declare_text, save

from tests.services.hive import FORMATS

both = pytest.mark.parametrize("target", ["parquet", "orc"])


def convert(recolumn, table, target, *options, **more):
    return recolumn.json("convert", table, "--to", target, *NOW, *options, **more)


@both
def test_text_becomes_typed_and_comes_back(recolumn, table, target):
    text = (
        "id,price,x,day,at,ok,s\n1,1.5,0.1,2024-03-09,2024-03-09 01:02:03.25,true,é\n\n,,,,,,\\N\n"
    )
    save(table / "a.csv.gz", text)
    columns = "id int; price decimal(5,2); x double; day date; at timestamp; ok boolean; s string"
    sql = declare_text(table, columns, header=True)
    before = contents(table), sql.read_text()
    assert convert(recolumn, sql, target)["notes"] == ["1 empty line gave no row"]
    assert list(contents(table)) == [f"a.{target}"]
    first, nulls = rows_of(table)
    assert first[:4] + first[5:] == (1, Decimal("1.50"), 0.1, date(2024, 3, 9), True, "é")
    assert first[4].replace(tzinfo=None) == datetime(2024, 3, 9, 1, 2, 3, 250_000)
    assert nulls == (None,) * 7
    assert "skip.header" not in sql.read_text()
    assert {f["severity"] for f in check(recolumn, sql, "--scan", status=0)} <= {"note"}
    recolumn.run("rollback", sql, "--yes")
    assert (contents(table), sql.read_text()) == before


@both
def test_nested_text_and_json(recolumn, table, target):
    columns = "l array<struct<s:string,n:int>>; m map<string,int>"
    save(table / "hive" / "000000_0", "a\x031\x02\\N\x01k\x037\n\\N\x01\n")
    save(table / "json" / "a.json", '{"l": [{"S": "a", "n": 1}, null], "m": {"k": 7}}\n{"m": {}}\n')
    for name, kind in (("hive", "text"), ("json", "json")):
        convert(recolumn, declare_text(table / name, columns, kind, serde={}), target)
        assert rows_of(table / name) == [([{"s": "a", "n": 1}, None], [("k", 7)]), (None, [])]


def test_parquet_to_orc_and_back(recolumn, table):
    count = 70_000
    columns = {
        "n": pa.array(range(count), pa.uint32()),
        "d": pa.array([Decimal(i).scaleb(-2) for i in range(count)], pa.decimal128(24, 2)),
        "l": [
            None if i % 7 == 0 else [{"x": i, "y": None if i % 2 else "y"}] * (i % 3)
            for i in range(count)
        ],
        "b": [bytes([i % 256]) for i in range(count)],
        "old": [date(1500, 1, 1)] * count,
    }
    write(table / "a.snappy.parquet", columns, row_group_size=30_000)
    expected = pa.table(columns).to_pydict()
    convert(recolumn, table, "orc")
    assert read_orc(table / "a.orc").to_pydict() == expected
    convert(recolumn, table, "parquet")
    assert read(table / "a.parquet").to_pydict() == expected


def test_nanoseconds_survive(recolumn, table):
    times = pa.array([1_700_000_000_123_456_789], pa.timestamp("ns"))
    write_orc(table / "a.orc", {"t": times})
    convert(recolumn, table, "parquet")
    convert(recolumn, table, "orc")
    assert read_orc(table / "a.orc")["t"].combine_chunks() == times


def test_nothing_is_lost_in_silence(recolumn, table):
    save(table / "a.csv", "1,x\nn/a,y\n3,z,more\n")
    sql, before = declare_text(table, "id int; s string"), contents(table)
    refusals = convert(recolumn, sql, "parquet", status=1)["refusals"]
    assert sorted(each["row"] for each in refusals) == [2, 3]
    assert contents(table) == before
    convert(recolumn, sql, "parquet", "--null-if", "n/a", "--drop-undeclared")
    assert rows_of(table) == [(1, "x"), (None, "y"), (3, "z")]


def test_a_folder_of_exports_becomes_a_table(recolumn, table, tmp_path):
    save(table / "y=1" / "a.csv", 'Orders\nID;Zip;Note\n1;01234;"two\nlines"\n')
    save(table / "y=2" / "a.csv", "Orders\nNote;ID;Zip\nx;2;99999\n")
    out, sql = tmp_path / "out", tmp_path / "out.sql"
    convert(recolumn, table, "parquet", "--out", out, "--as", sql)
    assert rows_of(out) == [(1, "01234", "two\nlines"), (2, "99999", "x")]
    assert check(recolumn, sql, status=0) == []


def test_options_settle_what_a_guess_leaves_in_doubt(recolumn, table):
    save(table / "a.csv", "day;price;n\n03/04/2024;1.220,25;n/a\n05/04/2024;7,5;1\n")
    notes = convert(recolumn, table, "orc", "--dry-run")["plan"]["notes"]
    assert sum("stays text" in note for note in notes) == 3
    convert(recolumn, table, "orc", "--date-format=dd/MM/yyyy", "--decimal-mark=,", "--null-if=n/a")
    assert rows_of(table) == [
        (date(2024, 4, 3), Decimal("1220.25"), None),
        (date(2024, 4, 5), Decimal("7.5"), 1),
    ]


def test_names_do_not_collide_and_buckets_keep_their_numbers(recolumn, table):
    for number, name in enumerate(["000001_0", "a.csv", "a.csv.gz"]):
        save(table / name, f"{number}\n")
    write(table / "a.parquet", {"id": pa.array([3], pa.int32())})
    convert(recolumn, declare_text(table, "id int"), "parquet")
    assert list(contents(table)) == [
        f"{n}.parquet" for n in ("000001_0", "a", "a_copy_1", "a_copy_2")
    ]
    assert sorted(rows_of(table)) == [(0,), (1,), (2,), (3,)]


def test_one_file(recolumn, table, tmp_path):
    path = save(table / "a.csv", "id\n1\n")
    convert(recolumn, path, "orc", "--out", tmp_path / "out")
    assert list(contents(tmp_path / "out")) == ["a.orc"]
    convert(recolumn, path, "parquet")
    assert list(contents(table)) == ["a.parquet"]
    recolumn.run("rollback", path, "--yes")
    assert contents(table) == {"a.csv": b"id\n1\n"}


def test_a_stray_format_is_cured(recolumn, table):
    write(table / "a", {"id": [1]})
    write_orc(table / "b", {"id": [2]})
    sql = declare(table, "id bigint")
    run_cure(only(check(recolumn, sql), "L303")["cures"][0])
    assert [read(path)["id"].to_pylist() for path in sorted(table.iterdir())] == [[1], [2]]


def test_rollback_refuses_a_later_file_in_the_new_format(recolumn, table):
    save(table / "a", "1\n")
    sql = declare_text(table, "id bigint")
    convert(recolumn, sql, "parquet")
    write(table / "later", {"id": [2]})
    assert "later" in recolumn.run("rollback", sql, "--yes", status=1).stderr


@every_catalog
def test_the_catalog_follows(recolumn, catalog):
    address = catalog.make()
    before = catalog.whole(), contents(catalog.folder)
    convert(recolumn, address, "orc")
    assert "parquet" not in str(catalog.whole()).lower()
    assert rows_of(catalog.folder) == [(1, 5, "1.50"), (2, 6, "2.25")] * 2
    assert check(recolumn, address, status=0) == []
    recolumn.run("rollback", address, *NOW)
    assert contents(catalog.folder) == before[1]
    assert "OrcSerde" not in str(catalog.whole())


@every_metastore
def test_each_partition_is_read_by_its_own_serde(recolumn, catalog):
    address = catalog.make(days=["1"])
    save(catalog.folder / "day=2" / "000000_0", "3|7|3.75\n")
    write_orc(
        catalog.folder / "day=3" / "000000_0",
        {"_col0": [4], "_col1": pa.array([8], pa.int32()), "_col2": ["4.00"]},
    )
    catalog.add_partition(
        ["2"], Entry(catalog.folder / "day=2", format="text", serde={"field.delim": "|"})
    )
    catalog.add_partition(["3"], Entry(catalog.folder / "day=3", format="orc"))

    recolumn.json("alter", address, "CHANGE COLUMN price cost decimal(4,2) FIRST", *NOW)
    assert (catalog.folder / "day=2" / "000000_0").read_text() == "3.75|3|7\n"
    cures = {f["cures"][0]["command"] for f in check(recolumn, address) if f["code"] == "L314"}
    assert cures == {f"recolumn convert {address} --to parquet"}
    convert(recolumn, address, "parquet")
    assert [row[0] for row in rows_of(catalog.folder)] == [
        Decimal(n) for n in ("1.5", "2.25", "3.75", "4")
    ]
    assert str(catalog.whole()).count(FORMATS["parquet"][2]) == 4
    assert "field.delim" not in str(catalog.whole())
    assert check(recolumn, address, status=0) == []
