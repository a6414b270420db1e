"""The Python package."""

import ast
import builtins
import inspect
import json
import os
import pickle
import re
import signal
import sys
import threading
from decimal import Decimal
from pathlib import Path

import polars as pl
import pyarrow as pa
import pytest
from tables import contents, rows_of, write

import recolumn as rc
from recolumn import _options

RETYPE = "ALTER COLUMN price TYPE decimal(12,2)"


@pytest.fixture
def prices(table):
    write(table / "a.parquet", {"id": [1, 2], "price": ["1.5", "2"]})
    return table


def test_every_command_has_a_function_with_its_options(recolumn):
    classes = {
        node.name: node
        for node in ast.parse(inspect.getsource(_options)).body
        if isinstance(node, ast.ClassDef)
    }

    def keys(name):
        own = {node.target.id for node in classes[name].body if isinstance(node, ast.AnnAssign)}
        return own.union(*(keys(base.id) for base in classes[name].bases if base.id in classes))

    commands = re.findall(
        r"^  (\w+)  ", recolumn.run("--help").stdout.split("Examples")[0], re.MULTILINE
    )
    assert len(commands) > 10
    for name in set(commands) - {"completion"}:
        parameters = inspect.signature(getattr(rc, name)).parameters
        keywords = keys(re.search(r"\.(\w+)\]", parameters["options"].annotation)[1])
        keywords |= {each.name for each in parameters.values() if each.kind == each.KEYWORD_ONLY}
        offered = set(
            re.findall(r"^ {10}(--[\w-]+)", recolumn.run(name, "--help").stdout, re.MULTILINE)
        )
        assert set(map(_options.option_name, keywords - {"progress", "strict"})) == offered - {
            "--json"
        }, name


def test_a_change_and_its_undoing(recolumn, prices):
    before = contents(prices)
    tried = rc.alter(prices, RETYPE, dry_run=True)
    assert tried.data == recolumn.json("alter", prices, RETYPE, "--dry-run")
    shown = recolumn.run("alter", prices, RETYPE, "--dry-run").stdout.rstrip()
    free_space = re.compile(r"[\d.]+ \w+ free")  # Other programs change it meanwhile.
    assert free_space.sub("", repr(tried)) == free_space.sub("", shown)
    done = rc.alter(prices, RETYPE, "RENAME COLUMN id TO key", yes=True, memory="1GB", threads=2)
    assert (done.files_changed, done.rows, rows_of(prices)[0]) == (1, 2, (1, Decimal("1.50")))
    assert [run["run"] for run in rc.history(prices).runs] == [done.run]
    rc.rollback(prices, yes=True)
    assert contents(prices) == before
    assert recolumn.run("--version").stdout == f"recolumn {rc.__version__}\n"


def test_reports_print_as_the_command_does(recolumn, table):
    write(table / "a.parquet", {"<b>": [1]})
    for command, subject in [
        ("inspect", table),
        ("inspect", table / "a.parquet"),
        ("check", table),
        ("explain", "S103"),
    ]:
        report = getattr(rc, command)(subject)
        assert repr(report) == recolumn.run(command, subject, status=None).stdout.rstrip()
        assert report.data == recolumn.json(command, subject, status=None)
    shown = rc.crawl(table)._repr_html_()
    assert "&lt;b&gt;" in shown
    assert "<b>" not in shown


def test_errors_carry_refusals_and_findings(prices, tmp_path):
    write(prices / "b.parquet", {"id": [3], "price": ["N/A"]})
    with pytest.raises(rc.RefusedError, match="1 value cannot be converted") as caught:
        rc.alter(prices, RETYPE, yes=True)
    (refusal,) = pickle.loads(pickle.dumps(caught.value)).refusals
    assert (refusal.row, refusal.value, caught.value.state) == (1, "N/A", "nothing was changed")
    assert rc.alter(prices, RETYPE, null_if={"price": ["N/A", ""]}, yes=True).nulled == {"price": 1}

    write(prices / "c.parquet", {"id": ["x"]})
    assert not rc.check(prices).ok
    for call in (
        lambda: rc.check(prices, strict=True),
        lambda: rc.crawl(prices, into=tmp_path / "t.sql", yes=True),
    ):
        with pytest.raises(rc.RefusedError) as caught:
            call()
        assert caught.value.findings[0].column == "id"
    with pytest.raises(rc.NotFoundError):
        rc.check(tmp_path / "nothing")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({}, "yes=True"),
        ({"yes": "no"}, "true or false"),
        ({"dryrun": True}, "did you mean --dry-run"),
        ({"yes": True, "out": ""}, "--out is empty"),
        ({"yes": True, "out": []}, "needs a value"),
        ({"yes": True, "out": "a\0b"}, "null character"),
        ({"yes": True, "memory": 5}, "at least 64MiB"),
    ],
)
def test_wrong_calls_change_nothing(prices, options, said):
    before = contents(prices)
    with pytest.raises(rc.UsageError, match=said):
        rc.alter(prices, RETYPE, **options)
    assert contents(prices) == before


def test_it_shows_the_plan_and_asks(prices, monkeypatch, capsys):
    answers = iter(["", "y"])
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr(builtins, "input", lambda _: next(answers))
    with pytest.raises(rc.CancelledError):
        rc.alter(prices, RETYPE)
    assert "decimal(12,2)" in capsys.readouterr().out
    assert rc.alter(prices, RETYPE).files_changed == 1


def test_a_path_that_is_no_utf8_or_looks_like_an_option(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "t" / "a.parquet", {"price": ["1"]})
    odd = Path("t").rename(os.fsdecode(b"--yes\xff"))
    assert rc.alter(odd, RETYPE, yes=True).rows == 1


@pytest.fixture
def keyboard():
    """A process that was started in the background ignores Ctrl-C."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_progress_other_threads_and_ctrl_c(aws, faults, prices, keyboard):
    """The proxy runs in this process, so no request ends unless the call lets go of the GIL."""
    for number in range(30):
        aws.put(f"t/{number}.parquet", (prices / "a.parquet").read_bytes())
    before, seen = aws.files(), []

    def interrupt(progress):
        seen.append(progress)
        if progress.phase == "Converting":
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    faults.latency = 0.03
    with pytest.raises(KeyboardInterrupt):
        rc.alter(aws.uri("t"), RETYPE, yes=True, no_fence=True, progress=interrupt)
    assert seen[-1].unit == "bytes"
    assert seen[-1].done < seen[-1].total
    assert aws.files("t/") == before
    assert rc.history(aws.uri("t")).runs == []


def test_new_settings_take_effect_in_the_same_process(minio, prices, monkeypatch):
    minio.put("t/a.parquet", (prices / "a.parquet").read_bytes())
    assert rc.check(minio.uri("t")).ok
    with monkeypatch.context() as patch, pytest.raises(rc.StorageError):
        patch.setenv("AWS_SECRET_ACCESS_KEY", "another")
        rc.check(minio.uri("t"))
    assert rc.check(minio.uri("t")).ok


MAPPED = {
    "tinyint": [pa.int8()],
    "smallint": [pa.uint8()],
    "bigint": [pa.int64(), pa.uint32()],
    "decimal(20,0)": [pa.uint64()],
    "float": [pa.float32()],
    "double": [pa.float64()],
    "boolean": [pa.bool_()],
    "decimal(9,2)": [
        pa.decimal32(9, 2),
        pa.decimal64(9, 2),
        pa.decimal128(9, 2),
        pa.decimal256(9, 2),
    ],
    "string": [
        pa.string(),
        pa.large_string(),
        pa.string_view(),
        pa.dictionary(pa.int8(), pa.string()),
        pa.json_(),
        pa.null(),
    ],
    "binary": [pa.binary(), pa.large_binary(), pa.binary_view(), pa.binary(4)],
    "date": [pa.date32(), pa.date64()],
    "timestamp": [pa.timestamp("s"), pa.timestamp("ms", "Europe/Paris"), pa.timestamp("ns", "UTC")],
    "array<int>": [pa.list_(pa.int32()), pa.large_list(pa.int32()), pa.list_(pa.int32(), 2)],
    "map<string,array<struct<a:int,b:double>>>": [
        pa.map_(pa.string(), pa.list_(pa.struct({"a": pa.int32(), "b": pa.float64()})))
    ],
}


def test_glue_columns_are_those_of_crawl(table):
    pairs = [(hive, kind) for hive, kinds in MAPPED.items() for kind in kinds]
    schema = pa.schema([(f"c{number}", kind) for number, (_, kind) in enumerate(pairs)])
    assert rc.glue_columns(schema) == [
        {"Name": f"c{number}", "Type": hive} for number, (hive, _) in enumerate(pairs)
    ]
    schema = schema.append(pa.field("Mixed Case", pa.struct({"Inner": pa.int8()})))
    write(table / "a.parquet", pa.Table.from_batches([], schema))
    crawled = rc.crawl(table, print="glue")
    assert rc.glue_table_input("t", schema, table) == json.loads(crawled.text)


def test_other_sources_of_schemas():
    frame = pl.DataFrame({"name": ["a"], "tags": [[1]]})
    assert [column["Type"] for column in rc.glue_columns(frame.schema)] == [
        "string",
        "array<bigint>",
    ]
    schema = pa.schema(
        {"runs": pa.run_end_encoded(pa.int32(), pa.int8()), "view": pa.list_view(pa.int8())}
    )
    assert [column["Type"] for column in rc.glue_columns(schema)] == ["tinyint", "array<tinyint>"]
    with pytest.raises(TypeError, match="no Arrow schema"):
        rc.glue_columns({"a": "int"})


@pytest.mark.parametrize(
    "kind",
    [
        pa.time64("us"),
        pa.duration("s"),
        pa.month_day_nano_interval(),
        pa.float16(),
        pa.decimal256(39, 0),
        pa.uuid(),
        pa.dense_union([pa.field("a", pa.int8())]),
        pa.struct([]),
        pa.struct({"a:b": pa.int8()}),
        pa.struct({"a": pa.int8(), "A": pa.int8()}),
    ],
    ids=str,
)
def test_what_has_no_hive_type_is_refused_by_name(kind):
    with pytest.raises(rc.RefusedError, match="odd"):
        rc.glue_columns(pa.schema({"id": pa.int8(), "odd": pa.list_(kind)}))


def test_glue_takes_the_table_input(aws):
    schema = pa.schema({"id": pa.int64(), "day": pa.date32()})
    given = rc.glue_table_input(
        "Orders", schema, aws.uri("orders"), partition_keys="day", format="orc"
    )
    aws.glue.create_table(DatabaseName=aws.database, TableInput=given)
    assert given["PartitionKeys"] == [{"Name": "day", "Type": "date"}]
    assert given["StorageDescriptor"]["Columns"] == [{"Name": "id", "Type": "bigint"}]
    assert given["StorageDescriptor"]["SerdeInfo"]["SerializationLibrary"].endswith("OrcSerde")
    assert rc.check(aws.table_uri("orders")).ok
    keys = rc.glue_table_input("t", schema, "", partition_keys={"n": "DECIMAL(10, 2)"})[
        "PartitionKeys"
    ]
    assert keys == [{"Name": "n", "Type": "decimal(10,2)"}]
    with pytest.raises(rc.UsageError, match="tpc_h"):
        rc.glue_table_input("tpc-h", schema, "")
    with pytest.raises(rc.UsageError, match="no column month"):
        rc.glue_table_input("t", schema, "", partition_keys=["month"])
