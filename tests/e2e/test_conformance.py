"""`check` against the recordings of real engines, and against engines that are running."""

import json
from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.orc
import pytest
from legacy_parquet import write_every_converted_type
from tables import write

from conformance import recordings
from conformance.__main__ import run_trials, start
from conformance.compare import compare, definition, predict
from conformance.drawn import drawn_trials
from conformance.engine import EngineError, Table
from conformance.matrix import DECLARED, STORED
from conformance.page import PAGE, current_page
from conformance.values import OUTCOMES


@pytest.fixture(scope="module")
def cases():
    return {part: compare(part) for part in recordings.PARTS}


def effects(recolumn, table, engine, *options):
    """The findings in which the engine does not read a column correctly, by column."""
    sql = table.folder.with_suffix(".sql")
    sql.write_text(definition(table))
    findings = recolumn.json("check", sql, "--engine", engine, *options, status=None)["findings"]
    return {f["column"]: f for f in findings if f["outcomes"].get(engine, "ok") != "ok"}


@pytest.mark.parametrize("engine", recordings.ENGINES)
@pytest.mark.parametrize("part", recordings.PARTS)
def test_a_scan_agrees_with_the_recordings(cases, part, engine):
    own = [case for case in cases[part] if case.engine == engine]
    assert [case for case in own if case.is_missed] == []
    disagreeing = [case for case in own if not case.agrees]
    assert len(disagreeing) <= 0.02 * len(own), disagreeing


def test_the_recordings_cover_every_pair_of_types(cases):
    assert len(STORED["parquet"].split()) >= 30 and len(DECLARED.split()) >= 20
    recorded = {(c.engine, *c.label.split()[:2], c.label.split()[-1]) for c in cases["matrix"]}
    assert recorded == {
        (engine, format, stored, declared)
        for engine in recordings.ENGINES
        for format, stored_types in STORED.items()
        for stored in stored_types.split()
        for declared in DECLARED.split()
    }


@pytest.mark.parametrize("part", ["matrix", "drawn"])
def test_footers_alone_never_hide_a_bad_read(part):
    assert [case for case in compare(part, scan=False) if case.is_missed] == []


def test_the_page_is_current(cases):
    assert PAGE.read_text() == current_page(cases), "run python -m conformance.page"


def test_a_scan_decides_what_statistics_cannot(recolumn, table):
    write(table / "fits.parquet", {"c": ["a", "abc", "z"]})
    write(table / "cut.parquet", {"c": ["a", "longer", "z"]})
    declared = Table(table, {"c": "varchar(3)"})
    guess = effects(recolumn, declared, "trino-434")["c"]
    assert (guess["outcomes"], guess["certain"]) == ({"trino-434": "wrong"}, False)
    assert len(guess["files"]) == 2
    exact = effects(recolumn, declared, "trino-434", "--scan")["c"]
    assert (exact["files"], exact["certain"]) == ([str(table / "cut.parquet")], True)


def test_statistics_decide_a_range(recolumn, table):
    write(table / "fits.parquet", {"c": pa.array([0, 2**31 - 1], pa.uint32())})
    write(table / "wraps.parquet", {"c": pa.array([0, 2**31], pa.uint32())})
    finding = effects(recolumn, Table(table, {"c": "bigint"}), "trino-434")["c"]
    assert (finding["files"], finding["certain"]) == ([str(table / "wraps.parquet")], True)


@pytest.mark.parametrize("format", ["parquet", "orc"])
def test_footers_clear_an_ordinary_table(table, format):
    values = {
        "boolean": pa.array([True]),
        "int": pa.array([1], pa.int32()),
        "double": pa.array([0.1]),
        "decimal(10,2)": pa.array([Decimal("1.25")], pa.decimal128(10, 2)),
        "string": pa.array(["żółć"]),
        "date": pa.array([date(2024, 3, 9)]),
        "timestamp": pa.array([datetime(2024, 3, 9, 12, 30, 45, 123456)]),
    }
    content = pa.table({f"c{i}": column for i, column in enumerate(values.values())})
    if format == "orc":
        pyarrow.orc.write_table(content, table / "a")
    else:
        write(table / "a", content)
    columns = dict(zip(content.column_names, values, strict=True))
    # Hive 3 reads no INT64 timestamp, and either Hive may shift old ones in ORC.
    outcomes = predict(Table(table, columns, format), ["spark", "trino", "athena"], scan=False)
    assert set(outcomes.values()) <= {"ok", "rounded"}


@pytest.mark.parametrize(
    ("values", "declared"),
    [
        (pa.array(["1"]), "decimal(10,0)"),
        (pa.array([Decimal("1.000")], pa.decimal128(10, 3)), "decimal(10,4)"),
    ],
)
def test_spark_fails_as_predicted(spark, table, values, declared):
    write(table / "a.parquet", {"c": values})
    retyped = Table(table, {"c": declared})
    assert predict(retyped, [spark.name])[spark.name, "a.parquet"] == "error"
    spark.declare("facts", retyped)
    with pytest.raises(EngineError, match="PARQUET_COLUMN_DATA_TYPE_MISMATCH"):
        spark.sql("SELECT c FROM facts")


@pytest.mark.parametrize(
    ("names", "row", "column", "words"),
    [("abc", (1, 2, None), "c", "NULL"), ("b", (2,), "a", "hidden")],
)
def test_spark_shows_added_columns_as_null_and_hides_dropped_ones(
    recolumn, spark, table, names, row, column, words
):
    write(table / "a.parquet", {"a": [1], "b": [2]})
    changed = Table(table, dict.fromkeys(names, "bigint"))
    table.with_suffix(".sql").write_text(definition(changed))
    [note] = recolumn.json("check", table.with_suffix(".sql"), "--engine", spark.name)["findings"]
    assert (note["severity"], note["column"], note["outcomes"]) == ("note", column, {})
    assert words in note["message"]
    spark.declare("facts", changed)
    assert spark.sql("SELECT * FROM facts") == [row]


@pytest.mark.parametrize(
    ("format", "mode", "in_trino"),
    [("parquet", "CORRECTED", "ok"), ("parquet", "LEGACY", "wrong"), ("orc", "LEGACY", "wrong")],
)
@pytest.mark.parametrize(
    "meant", [date(1500, 1, 1), datetime(1500, 1, 1, 12)], ids=["date", "timestamp"]
)
def test_old_dates_that_spark_wrote(spark, trino, table, format, mode, in_trino, meant):
    """The recordings' files are all pyarrow's, which knows only one calendar."""
    declared = "timestamp" if isinstance(meant, datetime) else "date"
    code = """
        keys = [f"spark.sql.parquet.{kind}RebaseModeInWrite" for kind in ("datetime", "int96")]
        for key in keys:
            spark.conf.set(key, mode)
        spark.sql(query).write.mode("overwrite").format(format).save(folder)
        for key in keys:
            spark.conf.unset(key)
    """
    query = f"SELECT {declared} '{meant}' AS c"
    spark.run(code, query=query, mode=mode, format=format, folder=str(table))
    [file] = table.glob("part-*")
    written = Table(table, {"c": declared}, format)
    predicted = predict(written)
    for engine, expected in ((spark, "ok"), (trino, in_trino)):
        engine.declare("old_dates", written)
        observed = "ok" if engine.sql("SELECT c FROM old_dates") == [(meant,)] else "wrong"
        assert observed == predicted[engine.name, file.name] == expected


def test_athena_1_on_every_converted_type(recolumn, table):
    write_every_converted_type(table / "a.parquet")
    crawled = recolumn.json("crawl", table, status=None)["columns"]
    declared = Table(table, {column["name"]: column["type"] for column in crawled})
    old, new = (effects(recolumn, declared, engine, "--scan") for engine in ("athena-1", "athena"))
    assert {column: finding["outcomes"]["athena-1"] for column, finding in old.items()} == {
        "int32_time_millis": "wrong",
        "int64_time_micros": "wrong",
        "int64_timestamp_micros": "wrong",
        "fixed_plain": "error",
        "fixed_interval": "error",
        # As in Trino.
        "int32_uint_32": "wrong",
        "int64_uint_64": "error",
    }
    assert "a date" in json.dumps(old["int32_time_millis"])
    assert "1000 times" in json.dumps(old["int64_time_micros"])
    assert "1000 times" in json.dumps(old["int64_timestamp_micros"])
    assert not {"int64_timestamp_micros", "fixed_plain"} & new.keys()


@pytest.mark.parametrize(
    ("access", "expected"), [({}, "ok"), ({"parquet.column.index.access": "true"}, "wrong")]
)
def test_athena_reads_parquet_by_position_if_told_to(table, access, expected):
    write(table / "a.parquet", {"a": [1], "b": [2]})
    reordered = Table(table, {"b": "bigint", "a": "bigint"}, serde=access)
    assert predict(reordered, ["athena"])["athena", "a.parquet"] == expected


@pytest.mark.slow
@pytest.mark.parametrize("engine", recordings.ENGINES)
def test_the_engines_still_do_what_was_recorded(engine, tmp_path):
    with start(engine, True, tmp_path) as (_, reader):
        rows = run_trials(reader, drawn_trials()[::10], tmp_path, grid=False)
    recorded = recordings.load(engine, "drawn")
    observed = {label: [seen and seen.outcome for seen in row] for label, row in rows.items()}
    assert observed == {label: recorded[label] for label in rows}
    assert len({outcome for [outcome] in observed.values()} & set(OUTCOMES)) > 1
