"""repair, --quarantine, and alter where the catalog and the files disagree."""

from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pytest
from tables import chunks, contents, read, write


def declare(table, columns, more=""):
    sql = table.parent / "t.sql"
    sql.write_text(f"CREATE EXTERNAL TABLE t ({columns}) {more} STORED AS PARQUET LOCATION 't'")
    return sql


def repair(recolumn, table, *options, **expected):
    return recolumn.json("repair", table, *options, "--yes", **expected)


def test_only_drifted_chunks_of_drifted_files_and_no_column_is_dropped(recolumn, table):
    good = write(table / "good", {"ID": [1], "v": ["a"]})
    bad = write(table / "bad", {"id": [2.0, None], "v": ["b", "c"], "hidden": [1, 2]})
    untouched, stored = good.stat(), chunks(bad)
    sql = declare(table, "id bigint, v varchar(5), absent int")
    assert repair(recolumn, sql)["files_changed"] == 1
    assert read(bad).to_pydict() == {"id": [2, None], "v": ["b", "c"], "hidden": [1, 2]}
    assert read(bad)["id"].type == pa.int64()
    assert all(chunks(bad)[name] == stored[name] for name in ("v", "hidden"))
    assert (good.stat().st_ino, good.stat().st_mtime) == (untouched.st_ino, untouched.st_mtime)
    assert repair(recolumn, sql)["run"] is None


def test_with_no_catalog_large_integers_are_never_widened_to_double(recolumn, table):
    write(table / "a", {"id": [9007199254740993], "at": pa.array([1], pa.time64("us"))})
    write(table / "b", {"id": [2.0, None]})
    assert repair(recolumn, table)["files_changed"] == 1
    assert read(table / "b")["id"].equals(pa.chunked_array([[2, None]]))


def test_columns_of_nulls_take_any_type(recolumn, table):
    columns = {"c": pa.nulls(2), "l": [[None], []], "s": pa.array([None, None], pa.int32())}
    path = write(table / "a", columns)
    repair(recolumn, declare(table, "c double, l array<string>, s struct<x:date>"))
    assert read(path).to_pydict() == {"c": [None] * 2, "l": [[None], []], "s": [None] * 2}
    assert str(read(path).schema.types[2]) == "struct<x: date32[day]>"


def test_unsigned_integers_are_stored_signed(recolumn, table):
    columns = {"n": pa.array([3 * 10**9], pa.uint32()), "m": pa.array([2**64 - 1], pa.uint64())}
    path = write(table / "a", columns)
    repair(recolumn, table)
    assert read(path).schema.types == [pa.int64(), pa.decimal128(20, 0)]
    assert read(path).to_pylist() == [{"n": 3 * 10**9, "m": Decimal(2**64 - 1)}]


@pytest.mark.parametrize("has_catalog", [True, False])
def test_a_late_file_in_the_recorded_old_schema_gets_the_change(recolumn, table, has_catalog):
    write(table / "first", {"a": [1], "day": ["02/01/2024"]})
    name = declare(table, "a bigint, day string") if has_catalog else table
    changes = ["RENAME COLUMN a TO b", "ADD COLUMN a bigint", "ALTER COLUMN day TYPE date"]
    recolumn.alter(name, *changes, "--date-format", "dd/MM/yyyy")
    day = read(table / "first")["day"]
    write(table / "old", {"a": [2], "day": ["02/01/2024"]})
    write(table / "new", {"b": [3], "day": day, "a": [30]})
    write(table / "partial", {"a": [40]})
    assert repair(recolumn, name)["files_changed"] == 1
    assert read(table / "old").select(["b", "day"]).equals(pa.table({"b": [2], "day": day}))
    assert read(table / "partial").to_pydict() == {"a": [40]}


def test_a_column_that_was_declared_again_is_not_dropped_from_late_files(recolumn, table):
    write(table / "first", {"note": ["x"], "id": [1]})
    sql = declare(table, "note string, id bigint")
    recolumn.alter(sql, "DROP COLUMN note")
    late = write(table / "late", {"note": ["y"], "id": [2]})
    recolumn.run("crawl", sql, "--into", sql, "--yes")
    assert repair(recolumn, sql)["run"] is None
    assert read(late)["note"].to_pylist() == ["y"]


def test_quarantine(recolumn, table):
    write(table / "fine", {"n": ["1"]})
    write(table / "values", {"n": ["2", "N/A", "4"]})
    write(table / "shape", {"n": [[1], [2]]})
    (table / "readme.txt").write_text("about this table")
    sql, before = declare(table, "n int"), contents(table)
    repair(recolumn, sql, status=2)
    for option in ("--dry-run", "--yes"):
        aside = recolumn.json("repair", sql, "--quarantine", option)["quarantined"]
        rows = {Path(file["file"]).name: file["rows"] for file in aside}
        assert rows == {"readme.txt": None, "shape": 2, "values": 3}
    assert list(contents(table)) == ["fine"]
    assert "N/A" not in next(table.parent.glob("_recolumn/t/*/journal")).read_text()

    recolumn.run("rollback", sql, "--yes")
    assert contents(table) == before
    aside = repair(recolumn, sql, "--quarantine")["quarantined"]
    recolumn.run("vacuum", sql, "--yes")
    assert all(Path(f["kept"]).read_bytes() == before[Path(f["file"]).name] for f in aside)


def test_selection(recolumn, table):
    for day in (1, 2):
        write(table / f"day={day}" / "a", {"a": ["1"], "b": ["2"]})
    sql = declare(table, "a int, b int", "PARTITIONED BY (day int)")
    repair(recolumn, sql, "--where", "day > 1", "--column", "b")
    found = [read(path).to_pylist()[0] for path in sorted(table.glob("*/a"))]
    assert found == [{"a": "1", "b": "2"}, {"a": "1", "b": 2}]


def test_hidden_data_never_comes_back_by_accident(recolumn, table):
    path = write(table / "a", {"id": [1], "old": ["secret"]})
    sql = declare(table, "id bigint")
    for change in ("ADD COLUMN old string", "RENAME COLUMN id TO old"):
        advice = recolumn.alter(sql, change, status=1)["error"]["next"]
        assert "--into" in advice
        assert "DROP COLUMN old" in advice
    recolumn.alter(sql, "DROP COLUMN old", "ADD COLUMN old string", "--catalog-only", status=1)
    recolumn.alter(sql, "DROP COLUMN old", "ADD COLUMN old string")
    assert read(path).column_names == ["id"]


@pytest.mark.parametrize(
    ("change", "engine", "status"),
    [
        ("DROP COLUMN note", "spark,trino-434", 0),
        ("ALTER COLUMN n TYPE bigint", "spark-4.1,trino-434", 0),
        ("ALTER COLUMN n TYPE bigint", "spark-3.5", 1),
        ("ALTER COLUMN n TYPE smallint", "spark-4.1", 0),
        ("ALTER COLUMN n TYPE tinyint", "spark-4.1", 1),
        ("ALTER COLUMN note TYPE int", "trino-434", 1),
        ("RENAME COLUMN n TO m", "spark-4.1", 1),
    ],
)
def test_catalog_only(recolumn, table, change, engine, status):
    write(table / "a", {"n": pa.array([1, 300], pa.int32()), "note": ["x", "y"]})
    sql, files = declare(table, "n int, note string"), contents(table)
    definition = sql.read_text()
    recolumn.alter(sql, change, "--catalog-only", "--engine", engine, status=status)
    assert contents(table) == files
    assert (sql.read_text() == definition) == (status == 1)
    recolumn.run("rollback", sql, "--yes")
    assert sql.read_text() == definition


@pytest.mark.parametrize("has_catalog", [True, False])
def test_check_finds_a_file_that_missed_a_rename_and_a_retype(recolumn, table, has_catalog):
    write(table / "first", {"id": [1], "price": ["1"]})
    name = declare(table, "id bigint, price string") if has_catalog else table
    recolumn.alter(name, "CHANGE COLUMN price cost bigint")
    late = write(table / "late", {"id": [2], "price": ["2"]})
    findings = recolumn.json("check", name, status=1)["findings"]
    [finding] = [each for each in findings if each["severity"] != "note"]
    assert (finding["code"], finding["column"], finding["files"]) == ("N214", "cost", [str(late)])
    repair(recolumn, name)
    assert read(late).to_pydict() == {"id": [2], "cost": [2]}
    assert recolumn.json("check", name)["findings"] == []


def test_nanoseconds_become_microseconds_only_when_exact(recolumn, table):
    write(table / "exact", {"t": pa.array([1000, 2000], pa.timestamp("ns"))})
    finer = write(table / "finer", {"t": pa.array([1, 1000, 1001], pa.timestamp("ns"))})
    before = contents(table)
    report = repair(recolumn, table, status=1)
    assert [(each["file"], each["row"]) for each in report["refusals"]] == [
        (str(finer), 1),
        (str(finer), 3),
    ]
    assert "2 values" in report["error"]["message"]
    assert contents(table) == before
    finer.unlink()
    repair(recolumn, table)
    assert read(table / "exact")["t"].equals(pa.chunked_array([[1, 2]], pa.timestamp("us")))
