"""`crawl` and `check` on text files."""

import pytest
from checking import check, codes, only, run_cure
from tables import contents, rows_of
from text_tables import declare_text, load, places, save

CLEAN = "id,zip,price,day,name\n1,01234,1.50,2024-03-09,Ann\n2,98765,20.25,2024-03-10,Bo\n"
TYPES = {"id": "bigint", "zip": "string", "price": "decimal", "day": "date", "name": "string"}
NO_SPARK = ("--engine", "trino,hive")


def types(report):
    return {column["name"]: column["type"].partition("(")[0] for column in report["columns"]}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", CLEAN),
        ("a.csv.gz", CLEAN),
        ("a.csv.bz2", CLEAN),
        ("a.csv.zst", CLEAN),
        ("mark.csv", "\ufeff" + CLEAN),
        ("windows.csv", CLEAN.replace("\n", "\r\n")),
        ("semicolons.csv", CLEAN.replace(",", ";")),
        ("tabs.txt", CLEAN.replace(",", "\t")),
        ("unended.csv", CLEAN.strip()),
        ("empty-rows.csv", CLEAN.replace("Ann\n", "Ann\n\n") + "\n"),
        ("ended.csv", CLEAN.replace("\n", ",\n")),
        ("title.csv", "Sales in March\n\n" + CLEAN),
        ("padded-title.csv", "Sales in March,,,,\n" + CLEAN),
        ("capitals.csv", CLEAN.replace("id,zip", "ID, Zip")),
        ("quoted.csv", CLEAN.replace("Ann", '"Ann, Jr."')),
        ("dates.csv", CLEAN.replace("2024-03-09", "2024/03/09")),
    ],
)
def test_files_as_people_save_them(recolumn, table, name, text):
    save(table / name, text)
    report = recolumn.json("crawl", table)
    assert (types(report), report["rows"]) == (TYPES, 2)


def test_a_line_of_only_separators_is_named(recolumn, table):
    save(table / "a.csv", CLEAN + ",,,,\n")
    report = recolumn.json("crawl", table)
    assert (types(report), places(only(report["findings"], "T408"))) == (TYPES, [("a.csv", 4)])


def test_the_last_row_counts(recolumn, table):
    rows = "".join(f"{i},{i},{i}\n" for i in range(50_000))
    save(table / "a.csv", f"a,b,c\n{rows}1,007,0.5\n")
    assert types(recolumn.json("crawl", table)) == {"a": "bigint", "b": "string", "c": "decimal"}


def test_json_lines(recolumn, table):
    save(
        table / "a.json", '{"id": 1, "tags": ["a"], "at": {"x": 1}}\n{"ID": 2, "at": {"y": true}}\n'
    )
    report = recolumn.json("crawl", table)
    assert [(c["name"], c["type"]) for c in report["columns"]] == [
        ("id", "bigint"),
        ("tags", "array<string>"),
        ("at", "struct<x:bigint,y:boolean>"),
    ]
    assert "JsonSerDe" in report["text"]


def test_the_definition_that_crawl_writes_passes_check(recolumn, table):
    save(table / "day=1" / "a.csv", "id;note\n1;x\n;y\n")
    sql = table.with_suffix(".sql")
    recolumn.run("crawl", table, "--into", sql, "--yes")
    assert check(recolumn, sql, "--scan", *NO_SPARK, status=0) == []
    assert only(check(recolumn, sql), "T406")["outcomes"]["spark-4.1"] == "wrong"


def test_quoted_fields_are_declared_as_text(recolumn, table):
    save(table / "a.csv", 'id,name\n1,"a, b"\n')
    report = recolumn.json("crawl", table)
    assert "OpenCSVSerde" in report["text"] and "bigint" not in report["text"]
    assert only(report["findings"], "T409")["details"] == {"values": "id bigint"}


def test_ambiguous_dates_stay_text_and_say_why(recolumn, table):
    save(table / "a.csv", "id,day\n1,03/04/2024\n")
    report = recolumn.json("crawl", table)
    assert types(report)["day"] == "string"
    assert "--date-format" in only(report["findings"], "T410")["advice"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN + "Total,,21.75,,\n", "total"),
        (CLEAN.replace(",", ", "), "space"),
        (CLEAN.replace(",", ";").replace(".", ","), "--decimal-mark"),
    ],
)
def test_doubts_are_named(recolumn, table, text, cause):
    save(table / "a.csv", text)
    doubts = [f for f in recolumn.json("crawl", table)["findings"] if f["code"] == "T410"]
    assert any(cause in f"{doubt['message']} {doubt['advice']}" for doubt in doubts)


def test_an_empty_key_is_left_out_and_named(recolumn, table):
    save(table / "a.json", '{"": 0, "a": 2}\n')
    shown = recolumn.run("crawl", table, status=1)
    assert "(\n  `a` bigint\n)" in shown.stdout
    assert "is empty" in shown.stderr


def test_what_is_not_json_in_a_json_file_is_named(recolumn, table):
    save(table / "a.jsonl", '# exported, today\n{"a": 1, "b": 2}\n')
    assert "line 1" in recolumn.run("crawl", table, status=2).stderr


def test_words_alone_leave_the_header_in_doubt(recolumn, table):
    save(table / "a.csv", "red,apple\ngreen,pear\n")
    assert "--header-lines 0" in only(recolumn.json("crawl", table)["findings"], "T410")["advice"]
    report = recolumn.json("crawl", table, "--header-lines", "0")
    assert (list(types(report)), report["rows"]) == (["col0", "col1"], 2)


def test_other_encodings_and_separators_are_named(recolumn, table):
    save(table / "a.csv", CLEAN.encode("utf-16"))
    assert "UTF-16" in recolumn.run("crawl", table, status=2).stderr
    save(table / "a.csv", CLEAN)
    save(table / "b.csv", CLEAN)
    save(table / "c.csv", CLEAN.replace(",", ";"))
    finding = only(recolumn.json("crawl", table, status=1)["findings"], "L301")
    assert "';'" in finding["details"]["found"]


def test_repair_aligns_fields_by_the_headers(recolumn, table):
    save(table / "a.csv", "id,name\n1,x\n")
    save(table / "b.csv", "id,name\n2,y\n")
    odd = save(table / "c.csv.gz", "Title\nName,City,ID\nz,Rome,3\n")
    report = recolumn.json("crawl", table, status=1)
    assert types(report) == {"id": "bigint", "name": "string", "city": "string"}
    run_cure(only(report["findings"], "T407")["cures"][0])
    assert load(odd) == "ID,Name,City\n3,z,Rome\n"
    assert load(table / "a.csv") == "id,name\n1,x\n"
    recolumn.run("crawl", table)


def test_a_scan_names_files_and_lines(recolumn, table):
    save(table / "a.csv", "1,x\nn/a,y\n3,z,extra\n4,w\n\n5,v\n")
    save(table / "b.csv.gz", '1,x\n2,x\n3,"p,q"\n1.5e1,x\n')
    sql = declare_text(table, "id int; name string")
    assert check(recolumn, sql, status=0) == []
    findings = check(recolumn, sql, "--scan")
    lines = {
        code: sorted(p for f in findings if f["code"] == code and f["outcomes"] for p in places(f))
        for code in codes(findings)
    }
    assert lines == {
        "T401": [("a.csv", 2), ("b.csv.gz", 4)],
        "T402": [("a.csv", 3)],
        "T403": [("b.csv.gz", 3)],
        "T408": [("a.csv", 5)],
    }


def test_json_that_is_not_one_object_to_a_line_is_repaired(recolumn, table):
    path = save(table / "a.json", '[\n {"id": 1,\n  "s": "a"},\n {"id": "2"}\n]\n')
    sql = declare_text(table, "id int; s string", "json")
    run_cure(only(check(recolumn, sql, "--scan"), "T405")["cures"][0])
    assert load(path) == '{"id": 1,  "s": "a"}\n{"id": 2}\n'
    assert "T405" not in codes(check(recolumn, sql, "--scan", status=0))


def test_a_renamed_key_is_noticed(recolumn, table):
    path = save(table / "a.json", '{"id": 1, "old": 5}\n')
    sql = declare_text(table, "id int; new int", "json")
    run_cure(only(check(recolumn, sql), "N203")["cures"][0])
    assert load(path) == '{"id": 1, "new": 5}\n'


def test_a_header_shows_that_a_column_gets_its_neighbours_values(recolumn, table):
    save(table / "a.csv", "c1,c2\n1,2\n")
    finding = only(check(recolumn, declare_text(table, "c2 int", header=True), *NO_SPARK), "N204")
    assert (finding["column"], finding["outcomes"]["trino-434"]) == ("c2", "wrong")
    assert '"c1"' in finding["details"]["found"]


def test_no_table_reads_a_line_break_in_a_field_but_convert_does(recolumn, table):
    save(table / "a.csv", '1,"a\nb"\n2,"c,d"\n')
    assert "OpenCSVSerde" in recolumn.json("crawl", table)["text"]
    finding = only(check(recolumn, table, "--scan"), "T404")
    assert (places(finding), set(finding["outcomes"].values())) == ([("a.csv", 1)], {"wrong"})
    assert "recolumn convert" in str([finding["advice"], finding["cures"]])
    recolumn.run("convert", table, "--to", "parquet", "--yes")
    assert rows_of(table) == [(1, "a\nb"), (2, "c,d")]


def test_an_empty_field_in_a_quoted_int_column_is_named_by_line(recolumn, table):
    save(table / "a.csv", '"1","a"\n"","b"\n"","c"\n')
    sql = declare_text(table, "id int; s string", "csv")
    finding = only(check(recolumn, sql, "--scan"), "T401")
    assert (finding["column"], finding["outcomes"]) == ("id", {"athena": "error"})
    assert places(finding) == [("a.csv", 2), ("a.csv", 3)]
    run_cure(finding["cures"][0])
    assert rows_of(table) == [(1, "a"), (None, "b"), (None, "c")]


@pytest.mark.parametrize(
    ("text", "framing", "line"),
    [
        ('{"id": 1}\n{\n"id": 2\n}\n', "spans lines", 2),
        ('[{"id": 1}, {"id": 2}]\n', "within an array", 1),
        ('{"id": 1}{"id": 2}\n', "another follows", 1),
    ],
)
def test_each_framing_of_json_is_named_and_converted(recolumn, table, text, framing, line):
    save(table / "a.json", text)
    sql = declare_text(table, "id int", "json")
    finding = only(check(recolumn, sql, "--scan"), "T405")
    assert framing in finding["message"]
    assert places(finding)[0] == ("a.json", line)
    recolumn.run("convert", sql, "--to", "parquet", "--yes")
    assert rows_of(table) == [(1,), (2,)]


def test_json_that_is_cut_off_is_named_by_offset_and_not_converted(recolumn, table):
    save(table / "a.json", '{"id": 1}\n{"id": 2')
    sql, before = declare_text(table, "id int", "json"), contents(table)
    said = "offset 10 is cut off"
    assert said in only(check(recolumn, sql, "--scan"), "L301")["details"]["found"]
    assert said in recolumn.run("convert", sql, "--to", "parquet", "--yes", status=2).stderr
    assert contents(table) == before
