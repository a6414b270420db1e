"""`alter` and `repair` on text files."""

import csv
import io
import json
import random

import pytest
from tables import contents
from text_tables import declare_text, load, save


@pytest.mark.parametrize("name", ["000000_0", "a.gz", "a.bz2", "a.zst"])
def test_fields_move_and_go_and_the_others_keep_their_bytes(recolumn, table, name):
    path = save(table / name, "007, a ,1.50\r\n\\N,,x\r\n1\r\n")
    sql, before = declare_text(table, "a int; b string; c string"), contents(table)
    recolumn.alter(sql, "ALTER COLUMN c FIRST", "DROP COLUMN b")
    assert load(path) == "1.50,007\r\nx,\\N\r\n\\N,1\r\n"
    recolumn.run("rollback", sql, "--yes")
    assert contents(table) == before


def test_a_rename_touches_only_files_that_hold_the_name(recolumn, table):
    bare = save(table / "bare" / "a", "1,2\n")
    report = recolumn.alter(declare_text(bare.parent, "a int; b int"), "RENAME COLUMN a TO z")
    assert (report["plan"]["files_to_write"], report["catalog_changed"]) == (0, True)
    named = save(table / "named" / "a.csv", "\ufeffA,b\n1,2\n")
    recolumn.alter(declare_text(named.parent, "a int; b int", header=True), "RENAME COLUMN a TO z")
    assert load(named) == "\ufeffz,b\n1,2\n"


def test_a_retype_checks_every_value(recolumn, table):
    path = save(table / "a", "1,x\n" * 100_000 + "1.5,y\n")
    sql = declare_text(table, "a string; b string")
    [refusal] = recolumn.alter(sql, "ALTER COLUMN a TYPE int", status=1)["refusals"]
    assert (refusal["row"], refusal["value"]) == (100_001, "1.5")
    assert recolumn.alter(sql, "ALTER COLUMN a TYPE decimal(2,1)")["files_changed"] == 0
    recolumn.alter(sql, "ALTER COLUMN a TYPE int", "--round", "half-up")
    assert load(path).endswith("1,x\n2,y\n")


@pytest.mark.parametrize(
    ("old", "text", "new", "options", "expected"),
    [
        ("string", "09.03.2024", "date", ["--date-format", "dd.MM.yyyy"], "2024-03-09"),
        ("string", "N/A", "int", ["--null-if", "N/A"], "\\N"),
        ("int", "", "string", [], "\\N"),
        ("boolean", "TRUE", "int", [], "1"),
        ("date", "2024-03-09", "timestamp", [], "2024-03-09 00:00:00"),
        ("bigint", "86400", "timestamp", ["--epoch-unit", "seconds"], "1970-01-02 00:00:00"),
    ],
)
def test_values_are_spelled_as_the_new_type_needs(
    recolumn, table, old, text, new, options, expected
):
    path = save(table / "a", f"k,{text}\n")
    recolumn.alter(
        declare_text(table, f"k string; v {old}"), f"ALTER COLUMN v TYPE {new}", *options
    )
    assert load(path) == f"k,{expected}\n"


def test_an_added_column_is_null(recolumn, table):
    path = save(table / "a", "1,2\n")
    sql = declare_text(table, "a int; b int")
    assert recolumn.alter(sql, "ADD COLUMN z int")["files_changed"] == 0
    recolumn.alter(sql, "ADD COLUMN m int AFTER a")
    assert load(path) == "1,\\N,2\n"
    # A field that no column declared must not come to light.
    sql = declare_text(table, "a int")
    recolumn.alter(sql, "ADD COLUMN z int")
    assert load(path) == "1,\\N,\\N,2\n"


def test_nested_fields_of_hives_own_text(recolumn, table):
    path = save(table / "000000_0", "1\x01a\x031\x02b\x032\x01k\x037\n")
    columns = "id int; items array<struct<s:string,n:int>>; m map<string,int>"
    sql = declare_text(table, columns, serde={})
    recolumn.alter(sql, "DROP COLUMN items.element.s", "ADD COLUMN items.element.f int FIRST")
    assert load(path) == "1\x01\\N\x031\x02\\N\x032\x01k\x037\n"


def test_json_keys(recolumn, table):
    path = save(table / "a.json", '{"A": "1", "b": {"x": 1, "y": 2},  "c": 1.50}\n{"c": null}\n')
    sql = declare_text(table, "a string; b struct<x:int,y:int>; c double", "json")
    assert recolumn.alter(sql, "ALTER COLUMN c FIRST")["plan"]["files_to_write"] == 0
    recolumn.alter(sql, "CHANGE COLUMN a z int", "DROP COLUMN b.x")
    assert load(path) == '{"z": 1, "b": {"y": 2},  "c": 1.50}\n{"c": null}\n'


def test_a_separator_within_quotes_is_not_cut(recolumn, table):
    save(table / "a", '1,x,2\n1,x,2\n3,"p,q",4\n')
    sql = declare_text(table, "a int; b string; c int")
    [refusal] = recolumn.alter(sql, "DROP COLUMN b", status=1)["refusals"]
    assert refusal["row"] == 3 and "OpenCSVSerde" in refusal["reason"]


def test_a_folder_needs_no_definition(recolumn, table):
    path = save(table / "a.csv", 'Report\n\nid;name\n1;"a;b"\n')
    recolumn.alter(table, "CHANGE COLUMN name label string FIRST", "ADD COLUMN n int")
    assert load(path) == 'Report\n\nlabel;id;n\n"a;b";1;\n'


def test_catalog_only_reads_the_values(recolumn, table):
    path = save(table / "a", "1\n2\n")
    sql = declare_text(table, "a string")
    recolumn.alter(sql, "ALTER COLUMN a TYPE int", "--catalog-only")
    save(path, "1\nx\n")
    sql = declare_text(table, "a string")
    report = recolumn.alter(sql, "ALTER COLUMN a TYPE int", "--catalog-only", status=1)
    assert "NULL" in report["error"]["message"]


def test_rollback_refuses_a_later_file_in_the_new_order(recolumn, table):
    save(table / "a", "1,2\n")
    sql = declare_text(table, "a int; b int")
    recolumn.alter(sql, "ALTER COLUMN b FIRST")
    save(table / "later", "4,3\n")
    assert "later" in recolumn.run("rollback", sql, "--yes", status=1).stderr


def drawn_rows(seed, letters):
    draw = random.Random(seed)
    count = draw.choice([3, 40_000])
    return [
        ["".join(draw.choices(letters, k=draw.randrange(1, 9))) for _ in "abc"]
        for _ in range(count)
    ]


@pytest.mark.parametrize("seed", range(4))
def test_drawn_csv_as_python_reads_it(recolumn, table, seed):
    rows, text = drawn_rows(seed, 'ab é,"\n'), io.StringIO()
    csv.writer(text).writerows(rows)
    path = save(table / "a.csv", text.getvalue())
    sql = declare_text(table, "a string; b string; c string", "csv")
    recolumn.alter(sql, "ALTER COLUMN c FIRST", "DROP COLUMN a")
    assert list(csv.reader(io.StringIO(load(path), newline=""))) == [[c, b] for _, b, c in rows]


@pytest.mark.parametrize("seed", range(4))
def test_drawn_json_as_python_reads_it(recolumn, table, seed):
    rows = drawn_rows(seed, 'a{}[]é,:"\\\n')
    lines = (json.dumps(dict(zip("abc", row, strict=True)), ensure_ascii=seed % 2) for row in rows)
    path = save(table / "a.json", "\n".join(lines))
    sql = declare_text(table, "a string; b string; c string", "json")
    recolumn.alter(sql, "RENAME COLUMN c TO z", "DROP COLUMN a")
    assert list(map(json.loads, load(path).split("\n"))) == [{"b": b, "z": c} for _, b, c in rows]
