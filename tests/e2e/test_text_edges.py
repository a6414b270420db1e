"""Edits of text whose result could read as other rows or values than were meant."""

import pytest
from tables import contents
from text_tables import declare_text, load, save


@pytest.mark.parametrize("kind", ["text", "csv"])
def test_a_last_row_that_becomes_empty_stays_a_row(recolumn, table, kind):
    path = save(table / "a", "1,x\n2,")
    recolumn.alter(declare_text(table, "a string; b string", kind), "DROP COLUMN a")
    assert load(path) == "x\n\n"


def test_a_value_that_moves_to_the_start_keeps_its_byte_order_mark(recolumn, table):
    path = save(table / "a", "1,\ufeffx\n2,\ufeffy\n")
    recolumn.alter(declare_text(table, "a int; b string"), "DROP COLUMN a")
    assert path.read_text("utf-8-sig") == "\ufeffx\n\ufeffy\n"


def test_an_escape_that_ended_its_line_swallows_no_separator(recolumn, table):
    path = save(table / "a", "1,x\\\n2,y\\\\\n3,\\\n4,\\,\n")
    serde = {"field.delim": ",", "escape.delim": "\\"}
    recolumn.alter(declare_text(table, "a int; b string", serde=serde), "ALTER COLUMN b FIRST")
    assert load(path) == "x\\\\,1\ny\\\\,2\n\\\\,3\n\\,,4\n"


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("text", "01\x03a\n1\x03a\n01\x03a\x021\x03b\n"),
        ("json", '{"m":{"01":"a"}}\n{"m":{"1":"a"}}\n{"m":{"01":"a","1":"b"}}\n'),
    ],
)
def test_keys_of_one_map_may_not_become_equal(recolumn, table, kind, text):
    save(table / "a", text)
    sql = declare_text(table, "m map<string,string>", kind)
    [refusal] = recolumn.alter(sql, "ALTER COLUMN m.key TYPE int", status=1)["refusals"]
    assert (refusal["row"], refusal["value"]) == (3, "1")
    assert "another key" in refusal["reason"]


@pytest.mark.parametrize(
    ("declared", "value", "arguments"),
    [
        ("struct<x:int,y:int>", "5\x02\\N", ["DROP COLUMN s.x"]),
        ("array<struct<x:int,y:string>>", "5\x03", ["DROP COLUMN s.element.x"]),
        ("array<string>", "N/A", ["ALTER COLUMN s.element TYPE int", "--null-if", "N/A"]),
    ],
)
def test_a_nested_value_may_not_turn_null_or_empty(recolumn, table, declared, value, arguments):
    save(table / "a", f"1,{value}\n")
    sql, before = declare_text(table, f"a int; s {declared}"), contents(table)
    [refusal] = recolumn.alter(sql, *arguments, status=1)["refusals"]
    assert "cannot tell from none" in refusal["reason"]
    assert contents(table) == before


def test_a_refused_element_is_reported_once(recolumn, table):
    save(table / "a", "1,N/A\n")
    sql = declare_text(table, "a int; s array<string>")
    [refusal] = recolumn.alter(sql, "ALTER COLUMN s.element TYPE int", status=1)["refusals"]
    assert refusal["column"] == "s.element"


def test_a_struct_of_nulls_stays_a_struct(recolumn, table):
    path = save(table / "a", "1,5\n2,\\N\n")
    recolumn.alter(declare_text(table, "a int; s struct<x:int,y:int,z:int>"), "DROP COLUMN s.x")
    assert load(path) == "1,\\N\x02\\N\n2,\\N\n"
