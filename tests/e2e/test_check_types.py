"""What `check` says of stored and declared types."""

from datetime import date, datetime
from decimal import Decimal
from functools import partial

import pyarrow as pa
import pyarrow.orc
import pytest
from checking import ENGINES, check, codes, declare, names, only, spark_schema
from legacy_parquet import Node, group, write_every_converted_type, write_legacy
from tables import write


def decimals(precision, scale, *values):
    return pa.array([Decimal(value) for value in values], pa.decimal128(precision, scale))


def test_a_table_that_matches_its_files_is_clean(recolumn, table):
    columns = {
        "id": [1, 2],
        "name": ["a", None],
        "price": decimals(10, 2, "1.50", "2.25"),
        "day": [date(2024, 1, 1), date(2024, 1, 2)],
        "items": [[{"n": 1}], []],
    }
    write(table / "p=1" / "a.parquet", columns)
    (table / "_SUCCESS").touch()
    types = "id bigint, name string, price decimal(10,2), day date, items array<struct<n:bigint>>"
    sql = declare(table, types, "PARTITIONED BY (p int)")
    for name in (table, sql, table / "p=1" / "a.parquet"):
        report = recolumn.json("check", name)
        assert (report["files"], report["rows"], report["findings"]) == (1, 2, [])
    text = recolumn.run("check", sql).stdout
    assert "no findings" in text
    assert "athena (derived from Trino and Athena's documentation)" in text


def test_a_mismatch_names_file_column_types_outcomes_and_both_cures(recolumn, table):
    write(table / "a.parquet", {"k": [1]})
    sql = declare(table, "k string")
    [finding] = check(recolumn, sql)
    assert (finding["code"], finding["severity"], finding["column"]) == ("S103", "error", "k")
    assert finding["details"] == {"declared": "string", "stored": "bigint"}
    assert names(finding, table) == ["a.parquet"]
    assert finding["outcomes"] == dict.fromkeys(ENGINES, "error")
    assert finding["writers"] == [f"parquet-cpp-arrow version {pa.__version__}"]
    convert, redeclare = finding["cures"]
    assert convert["command"] == f"recolumn repair {sql} --column k"
    assert f"1 file ({(table / 'a.parquet').stat().st_size} B)" in convert["cost"]
    assert redeclare == {
        "command": f"recolumn alter {sql} 'ALTER COLUMN k TYPE bigint' --catalog-only",
        "cost": "changes only the catalog",
    }
    text = recolumn.run("check", sql, status=1).stdout
    assert 'error[S103]: column "k" is bigint in 1 file, but declared as string' in text
    assert convert["command"] in text
    assert "recolumn explain S103" in text


def test_findings_are_grouped_by_cause_and_list_only_the_drifted_files(recolumn, table):
    for name, values in {"a": [1], "b": ["1"], "c": ["2"], "d": [True]}.items():
        write(table / name, {"k": values})
    findings = check(recolumn, declare(table, "k bigint"))
    assert {f["details"]["stored"]: names(f, table) for f in findings} == {
        "string": ["b", "c"],
        "boolean": ["d"],
    }


def test_a_difference_that_the_chosen_engines_read_is_a_note(recolumn, table):
    write(table / "a.parquet", {"k": pa.array([1], pa.int32())})
    sql = declare(table, "k bigint")
    [note] = check(recolumn, sql, "--engine", "spark-4.1,trino-434", status=0)
    assert (note["code"], note["severity"], note["outcomes"]) == ("S103", "note", {})
    [error] = check(recolumn, sql, "--engine", "spark-3.5", "--engine", "trino-434")
    assert error["outcomes"] == {"spark-3.5": "error"}


def test_integers_are_never_widened_to_double(recolumn, table):
    write(table / "a", {"id": [9007199254740993]})
    write(table / "b", {"id": [2.0, None]})
    write(table / "c", {"id": [2.0**53]})
    for name in (table, declare(table, "id bigint")):
        findings = check(recolumn, name)
        assert names(only(findings, "S103"), table) == ["b", "c"]
        assert [cure["command"].split()[1] for cure in only(findings, "S103")["cures"]] == [
            "repair"
        ]
        assert names(only(findings, "S108"), table) == ["c"]


def test_overflow_is_found_from_statistics(recolumn, table):
    write(table / "a", {"v": decimals(2, 1, "1.0")})
    write(table / "b", {"v": decimals(6, 2, "1000.00")})
    write(table / "c", {"v": decimals(6, 2, "9.99")})
    overflow = only(check(recolumn, declare(table, "v decimal(3,2)")), "S104")
    assert names(overflow, table) == ["b"]
    assert overflow["details"]["found"].startswith("1000.00 is out of range for decimal(3,2)")
    assert "TYPE decimal(6,2)" in overflow["cures"][0]["command"]


def test_a_scan_counts_the_values_that_no_repair_can_keep(recolumn, table):
    write(table / "a", {"n": ["1", "N/A", "?"]})
    write(table / "b", {"n": ["2"]})
    sql = declare(table, "n int")
    assert codes(check(recolumn, sql)) == ["S103"]
    findings = check(recolumn, sql, "--scan")
    assert names(only(findings, "S103"), table) == ["b"]
    found = only(findings, "S104")["details"]["found"]
    assert "N/A" in found
    assert "2 values in all" in found


def test_trino_reads_no_uint64_as_a_decimal_and_only_small_ones_as_bigint(recolumn, table):
    write(table / "big", {"m": pa.array([2**64 - 1], pa.uint64())})
    write(table / "small", {"m": pa.array([7], pa.uint64())})
    for name, outcomes in [
        (table, {"big": "error", "small": "error"}),
        (declare(table, "m bigint"), {"big": "wrong"}),
    ]:
        errors = [f for f in check(recolumn, name, "--engine", "trino-434") if f["outcomes"]]
        assert {n: f["outcomes"]["trino-434"] for f in errors for n in names(f, table)} == outcomes


def test_unsigned_integers_flag_trino_only_past_the_signed_range(recolumn, table):
    write(table / "big", {"n": pa.array([3_000_000_000], pa.uint32())})
    write(table / "small", {"n": pa.array([7], pa.uint32())})
    [finding] = check(recolumn, table)
    assert (finding["code"], names(finding, table)) == ("S105", ["big"])
    assert finding["outcomes"] == {"trino-434": "wrong", "athena": "wrong"}
    assert finding["certain"]


def test_without_statistics_the_worst_case_is_given_and_a_scan_decides(recolumn, table):
    write(table / "a", {"n": pa.array([7], pa.uint32())}, write_statistics=False)
    [finding] = check(recolumn, table)
    assert (finding["certain"], finding["outcomes"]["trino-434"]) == (False, "wrong")
    assert "--scan" in recolumn.run("check", table, status=1).stdout
    assert check(recolumn, table, "--scan", status=0) == []


def test_a_cut_string_is_wrong(recolumn, table):
    write(table / "long", {"s": ["abcdef"]})
    write(table / "short", {"s": ["abc"]})
    finding = only(check(recolumn, declare(table, "s varchar(3)"), "--scan"), "S104")
    assert (names(finding, table), finding["outcomes"]["trino-434"]) == (["long"], "wrong")


def test_rounded_timestamps_are_a_note(recolumn, table):
    write(table / "fine", {"t": [datetime(2024, 1, 1, microsecond=123456)]})
    write(table / "whole", {"t": [datetime(2024, 1, 1)]})
    [note] = check(recolumn, table, "--scan", "--engine", "trino-434", status=0)
    assert (note["code"], note["severity"], names(note, table)) == ("S106", "note", ["fine"])
    assert note["outcomes"] == {"trino-434": "rounded"}


def test_one_instant_in_three_units_is_no_drift(recolumn, table):
    instant = [datetime(2024, 1, 1)]
    for unit in ("ms", "us"):
        write(table / unit, {"t": pa.array(instant, pa.timestamp(unit, "UTC"))})
    write(table / "int96", {"t": instant}, use_deprecated_int96_timestamps=True)
    assert check(recolumn, table, "--scan", status=0) == []
    write(table / "ns", {"t": pa.array(instant, pa.timestamp("ns", "UTC"))})
    [finding] = check(recolumn, table, "--scan")
    assert (finding["code"], names(finding, table)) == ("S105", ["ns"])


def test_the_null_type_has_no_say(recolumn, table):
    write(table / "p=1" / "a", {"c": [1.5], "l": [["x"]], "v": pa.nulls(1)})
    write(table / "p=2" / "b", {"c": pa.nulls(1), "l": [[None]], "v": pa.nulls(1)})
    findings = check(recolumn, table, status=None)
    assert only(findings, "S107")["column"] == "v"
    declared = {f["column"]: f["details"]["inferred"] for f in findings if f["code"] == "S103"}
    assert declared == {"c": "double", "l.element": "string", "v": "string"}


@pytest.mark.parametrize(
    "values",
    [
        pa.array([1], pa.time64("us")),
        pa.array([b"0123456789abcdef"], pa.uuid()),
        pa.array([Decimal("1.25")], pa.decimal256(50, 2)),
        pa.array([1.5], pa.float32()).cast(pa.float16()),
    ],
    ids=lambda values: str(values.type),
)
def test_a_type_with_no_mapping_is_named(recolumn, table, values):
    write(table / "a", {"c": values})
    finding = only(check(recolumn, table, status=None), "S102")
    assert "ALTER COLUMN c TYPE" in finding["cures"][0]["command"]


def test_old_dates_are_reported_with_their_calendar(recolumn, table):
    copy = spark_schema(d="date")
    spark = {"org.apache.spark.version": "3.5.0", "org.apache.spark.sql.parquet.row.metadata": copy}
    legacy = spark | {"org.apache.spark.legacyDateTime": ""}
    for name, year, keys in [("new", 2024, legacy), ("old", 1000, legacy), ("plain", 1000, spark)]:
        write(table / name, pa.table({"d": [date(year, 1, 1)]}).replace_schema_metadata(keys))
    [finding] = check(recolumn, table, "--engine", "spark-4.1", status=0)
    assert (finding["code"], finding["severity"]) == ("S109", "warning")
    assert names(finding, table) == ["old"]
    assert only(check(recolumn, table), "S109")["outcomes"]["trino-434"] == "wrong"


def test_writer_zones_that_differ_are_reported(recolumn, table):
    for name, zone in {"a": "UTC", "b": "Asia/Tokyo"}.items():
        data = pa.table({"t": [datetime(2024, 1, 1)]})
        data = data.replace_schema_metadata({"writer.time.zone": zone})
        write(table / name, data, use_deprecated_int96_timestamps=True)
    finding = only(check(recolumn, table, status=None), "S110")
    assert finding["details"]["zones"] == "Asia/Tokyo in 1 file; UTC in 1 file"


def test_list_encodings_are_no_drift(recolumn, table):
    values = {"l": pa.array([[1]], pa.list_(pa.int32()))}
    write(table / "a", values)
    write(table / "b", values, use_compliant_nested_type=False)
    repeated = partial(Node, physical="INT32", value=1, repetition="repeated")
    bag = group("bag", Node("array_element", "INT32", 1), repetition="repeated")
    write_legacy(table / "bare", [repeated("l")])
    write_legacy(table / "two levels", [group("l", repeated("array"), converted="LIST")])
    write_legacy(table / "bag", [group("l", bag, converted="LIST")])
    assert check(recolumn, declare(table, "l array<int>"), status=0) == []


def test_a_nested_field_is_named_by_its_path(recolumn, table):
    write(table / "a", {"items": [[{"price": "1"}]], "s": [{"x": 1}]})
    findings = check(recolumn, declare(table, "items array<struct<price:int>>, s bigint"))
    by_column = {finding["column"]: finding for finding in findings}
    assert sorted(by_column) == ["items.element.price", "s"]
    assert by_column["s"]["cures"] == []
    assert "has no meaning" in by_column["s"]["advice"]


def test_orc_overflow_reads_as_null_in_spark(recolumn, table):
    pyarrow.orc.write_table(pa.table({"n": [2**40]}), table / "big")
    pyarrow.orc.write_table(pa.table({"n": [1]}), table / "small")
    sql = declare(table, "n int", stored_as="ORC")
    findings = check(recolumn, sql, "--engine", "spark-4.1")
    overflow = only(findings, "S104")
    assert (names(overflow, table), overflow["outcomes"]) == (["big"], {"spark-4.1": "null"})
    assert only(findings, "S103")["severity"] == "note"
    cure, _ = overflow["cures"]
    assert cure["command"].endswith("TYPE bigint' --catalog-only --engine spark-4.1")


def test_what_no_footer_rules_out_in_a_healthy_table_is_only_a_warning(recolumn, table):
    columns = {"t": [datetime(2024, 1, 1)], "s": ["abc"]}
    write(table / "a", columns, use_deprecated_int96_timestamps=True)
    sql = declare(table, "t timestamp, s varchar(3)")
    doubts = [f for f in check(recolumn, sql, status=0) if f["severity"] == "warning"]
    assert [(f["code"], f["certain"]) for f in doubts] == [("S104", False), ("S109", False)]
    assert doubts[1]["outcomes"]["spark-3.5"] == "error"
    assert check(recolumn, sql, "--scan", status=0) == []

    columns = {"t": [datetime(1000, 1, 1)], "s": ["abcd"]}
    write(table / "b", columns, use_deprecated_int96_timestamps=True)
    [too_long] = [f for f in check(recolumn, sql) if f["severity"] == "error"]
    assert (too_long["code"], names(too_long, table)) == ("S104", ["b"])
    old = only(check(recolumn, sql, "--scan"), "S109")
    assert (old["severity"], names(old, table)) == ("error", ["b"])


def test_sparse_columns_change_no_finding(recolumn, table):
    """More patterns of all-NULL columns than a survey tells apart."""
    for pattern in range(128):
        sparse = {f"c{i}": pa.array([pattern >> i & 1 or None], pa.uint32()) for i in range(7)}
        write(table / f"a{pattern}", sparse | {"k": pa.nulls(1, pa.string())})
    write(table / "b", {"k": [1.5]})
    findings = check(recolumn, table, "--column", "k,c0")
    drift = only(findings, "S103")
    assert (drift["details"]["inferred"], len(drift["files"])) == ("double", 128)
    assert names(only(findings, "N201"), table) == ["b"]


def test_athena_1_on_every_legacy_converted_type(recolumn, table):
    write_every_converted_type(table / "a")
    findings = check(recolumn, table, "--scan", "--engine", "athena-1")
    seen = {f["column"]: (f["outcomes"], f["reasons"]) for f in findings}
    for column, outcome, reason in [
        ("int32_time_millis", "wrong", "a date"),
        ("int64_time_micros", "wrong", "1000 times too large"),
        ("int64_timestamp_micros", "wrong", "1000 times too large"),
        ("fixed_plain", "error", "fixed-length"),
        ("fixed_interval", "error", "fixed-length"),
    ]:
        outcomes, reasons = seen.pop(column)
        assert outcomes == {"athena-1": outcome}
        assert reason in reasons["athena-1"]
    assert sorted(seen) == ["int32_uint_32", "int64_uint_64"]
    assert all("athena-1" not in f["outcomes"] for f in check(recolumn, table))
