"""`alter` and `repair` on ORC files, judged by pyarrow."""

import random
from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
import pytest
from checking import check, codes, declare, only, run_cure
from pyarrow import orc
from tables import contents, read_orc, rows_of, write_orc

PAIR = {"c1": pa.array([1], pa.int32()), "c2": pa.array([2], pa.int32())}


def declare_orc(folder, columns, **options):
    return declare(folder, columns, stored_as="ORC", **options)


@pytest.mark.parametrize("codec", ["uncompressed", "zlib", "snappy", "lz4", "zstd"])
def test_every_kind_of_change_in_every_codec(recolumn, table, codec):
    count = 30_000
    ids = [None if i % 11 == 0 else i for i in range(count)]
    columns = {
        "id": [i and str(i) for i in ids],
        "kind": [f"kind {i % 5}" for i in range(count)],
        "gone": [i / 4 for i in range(count)],
        "n": ids,
    }
    columns["id"][0] = None
    options = {"compression": codec, "stripe_size": 65536, "bloom_filter_columns": [1, 4]}
    path = write_orc(table / "a.orc", columns, dictionary_key_size_threshold=0.5, **options)
    before, stripes = contents(table), orc.ORCFile(path).nstripes
    changes = ["CHANGE COLUMN id key bigint AFTER kind", "DROP COLUMN gone", "ADD COLUMN d date"]
    recolumn.alter(table, *changes)
    assert read_orc(path).to_pydict() == {
        "kind": columns["kind"],
        "key": ids,
        "n": ids,
        "d": [None] * count,
    }
    assert orc.ORCFile(path).compression == codec.upper()
    assert orc.ORCFile(path).nstripes == stripes > 1
    recolumn.run("rollback", table, "--yes")
    assert contents(table) == before


def test_a_rename_rewrites_only_the_tail(recolumn, table):
    path = write_orc(table / "a.orc", {"a": list(range(5000)), "b": ["x"] * 5000})
    old, length = path.read_bytes(), orc.ORCFile(path).content_length
    assert recolumn.alter(table, "RENAME COLUMN a TO z")["bytes_encoded"] == 0
    assert path.read_bytes()[:length] == old[:length]
    assert read_orc(path).column_names == ["z", "b"]


def test_statistics_are_fresh(recolumn, table):
    path = write_orc(table / "a.orc", {"a": ["9", "10", None, "-3"]})
    recolumn.alter(table, "ALTER COLUMN a TYPE int")
    [group] = recolumn.json("inspect", path)["row_groups"]
    [chunk] = group["columns"]
    assert (chunk["min"], chunk["max"], chunk["nulls"]) == ("-3", "10", 1)


def test_nested_fields(recolumn, table):
    items = [[{"n": "1", "x": 1.5}, None, {"n": None, "x": 2.5}], None, []]
    counts = pa.array([[("1", 2)], [], None], pa.map_(pa.string(), pa.int64()))
    path = write_orc(table / "a.orc", {"items": items, "counts": counts})
    recolumn.alter(
        table,
        "ALTER COLUMN items.element.n TYPE int",
        "DROP COLUMN items.element.x",
        "ADD COLUMN items.element.more array<string>",
        "ALTER COLUMN counts.key TYPE smallint",
    )
    assert read_orc(path).to_pydict() == {
        "items": [[{"n": 1, "more": None}, None, {"n": None, "more": None}], None, []],
        "counts": [[(1, 2)], [], None],
    }


def test_a_union_is_kept_and_its_members_can_be_retyped(recolumn, table):
    tags = pa.array([0, 1, 0], pa.int8())
    union = pa.UnionArray.from_sparse(tags, [pa.array([1, 0, 3]), pa.array(["", "20", ""])])
    path = write_orc(table / "a.orc", {"id": ["1", "2", "3"], "u": union})
    recolumn.alter(table, "ALTER COLUMN id TYPE int")
    assert read_orc(path).to_pydict() == {"id": [1, 2, 3], "u": [1, "20", 3]}
    recolumn.alter(table, "ALTER COLUMN u.`1` TYPE int", "DROP COLUMN id")
    assert read_orc(path).to_pydict() == {"u": [1, 20, 3]}


def test_a_refused_value_changes_nothing(recolumn, table):
    write_orc(table / "a.orc", {"a": ["1", "x", "3"]})
    before = contents(table)
    [refusal] = recolumn.alter(table, "ALTER COLUMN a TYPE int", status=1)["refusals"]
    assert (refusal["row"], refusal["value"]) == (2, "x")
    assert contents(table) == before
    recolumn.alter(table, "ALTER COLUMN a TYPE int", "--on-invalid", "null")
    assert rows_of(table) == [(1,), (None,), (3,)]


@pytest.mark.parametrize("seed", range(4))
def test_drawn_values_come_back_from_text(recolumn, table, seed):
    draw = random.Random(seed)
    makers = {
        "bigint": lambda: draw.randrange(-(2**63), 2**63) >> draw.randrange(64),
        "double": lambda: draw.uniform(-1, 1) * 10 ** draw.randrange(-20, 20),
        "boolean": lambda: draw.random() < 0.5,
        "decimal(30,4)": lambda: Decimal(draw.randrange(-(10**25), 10**25)).scaleb(-4),
        "date": lambda: date.fromordinal(draw.randrange(700_000, 750_000)),
        "timestamp": lambda: datetime(
            draw.randrange(1971, 2200), 3, 9, 1, 2, 3, draw.randrange(10**6)
        ),
    }
    count, nulls = draw.choice([1, 999, 10_001, 25_000]), draw.choice([0, 0.3])
    columns = {
        f"c{i}": [make(), *(None if draw.random() < nulls else make() for _ in range(count))]
        for i, make in enumerate(makers.values())
    }
    path = write_orc(table / "a.orc", columns, compression=draw.choice(["zlib", "zstd"]))
    recolumn.alter(table, *(f"ALTER COLUMN {name} TYPE string" for name in columns))
    assert set(read_orc(path).schema.types) == {pa.string()}
    recolumn.alter(table, *(f"ALTER COLUMN c{i} TYPE {type}" for i, type in enumerate(makers)))
    assert read_orc(path).to_pydict() == columns


def test_placeholders_take_the_declared_names(recolumn, table):
    path = write_orc(table / "000000_0", {"_col0": ["1"], "_col1": [2], "_col2": [3]})
    sql = declare_orc(table, "a string, b bigint, c bigint")
    assert recolumn.alter(sql, "ADD COLUMN d int")["files_changed"] == 0
    recolumn.alter(sql, "CHANGE COLUMN a z int AFTER c", "DROP COLUMN b")
    assert read_orc(path).to_pydict() == {"c": [3], "z": [1]}
    assert codes(check(recolumn, sql, "--engine", "spark,trino,hive", status=0)) == ["N201"]


def test_a_column_added_in_the_middle_is_written_for_readers_by_position(recolumn, table):
    path = write_orc(table / "a.orc", PAIR)
    sql = declare_orc(table, "c1 int, c2 int")
    recolumn.alter(sql, "ADD COLUMN m string AFTER c1")
    assert list(read_orc(path).to_pydict().items()) == [("c1", [1]), ("m", [None]), ("c2", [2])]


def test_a_catalog_only_rename_has_to_be_finished_first(recolumn, table):
    path = write_orc(table / "a.orc", PAIR)
    sql = declare_orc(table, "c1_1 int, c2 int")
    error = recolumn.alter(sql, "ALTER COLUMN c2 FIRST", status=1)["error"]
    assert "RENAME COLUMN c1 TO c1_1" in error["next"]
    run_cure(only(check(recolumn, sql), "N203")["cures"][0])
    assert read_orc(path).to_pydict() == {"c1_1": [1], "c2": [2]}


def test_repair_converts_types_and_orders_columns(recolumn, table):
    good = write_orc(table / "good.orc", {"a": [1], "b": ["x"]})
    write_orc(table / "swapped.orc", {"b": ["y"], "a": ["2"]})
    write_orc(table / "lacking.orc", {"b": ["z"]})
    sql, untouched = declare_orc(table, "a bigint, b string"), good.read_bytes()
    assert "N204" in codes(check(recolumn, sql))
    assert recolumn.json("repair", sql, "--yes")["files_changed"] == 2
    assert rows_of(table) == [(1, "x"), (None, "z"), (2, "y")]
    assert good.read_bytes() == untouched
    assert check(recolumn, sql, status=0) == []


def test_hive_gets_names_in_lower_case(recolumn, table):
    path = write_orc(table / "a.orc", {"ID": [1], "b": [2]})
    sql = declare_orc(table, "id bigint, b bigint")
    [finding] = check(recolumn, sql, "--engine", "hive-3.1")
    run_cure(finding["cures"][0])
    recolumn.alter(sql, "RENAME COLUMN b TO NewName")
    assert read_orc(path).column_names == ["id", "newname"]


def test_rollback_refuses_a_later_file_that_names_no_columns(recolumn, table):
    write_orc(table / "000000_0", {"_col0": [1], "_col1": [2]})
    sql = declare_orc(table, "a bigint, b bigint")
    recolumn.alter(sql, "ALTER COLUMN b FIRST")
    write_orc(table / "000001_0", {"_col0": [4], "_col1": [3]})
    assert "000001_0" in recolumn.run("rollback", sql, "--yes", status=1).stderr


def test_bucket_files_keep_their_names(recolumn, table):
    for bucket in range(2):
        write_orc(table / f"00000{bucket}_0", {"id": [bucket], "n": ["5"]})
    sql = declare_orc(table, "id bigint, n string", clauses="CLUSTERED BY (id) INTO 2 BUCKETS")
    recolumn.alter(sql, "ALTER COLUMN n TYPE int")
    assert list(contents(table)) == ["000000_0", "000001_0"]
    assert (
        "bucket" in recolumn.alter(sql, "ALTER COLUMN id TYPE string", status=1)["error"]["message"]
    )


def test_transactional_files_need_their_metastore(recolumn, table):
    write_orc(table / "delta_0000001_0000001_0000" / "000000_0", PAIR)
    before = contents(table)
    sql = declare_orc(table, "c1 int, c2 int", properties="'transactional'='true'")
    for name in (table, sql):
        assert "hive://" in recolumn.alter(name, "DROP COLUMN c1", status=1)["error"]["next"]
    assert contents(table) == before
