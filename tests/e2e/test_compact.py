"""`compact`, and the sizes that `check` and `inspect` report."""

import random
import subprocess
import sys
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from catalog_tables import NOW, every_catalog
from checking import check, declare, only, run_cure
from conftest import PROGRAM
from pyarrow import orc
from remote_tables import everywhere
from tables import chunks, contents, read, rows_of, write, write_orc

from conformance.engine import Table

both = pytest.mark.parametrize("writer", [write, write_orc])


def compact(recolumn, table, *options, **more):
    return recolumn.json("compact", table, *NOW, *options, **more)


def data_files(folder):
    return sorted(path for path in folder.rglob("[!._]*") if path.is_file())


def groups_of(path):
    is_orc = path.read_bytes()[:3] == b"ORC"
    return orc.ORCFile(path).nstripes if is_orc else pq.read_metadata(path).num_row_groups


def peak_memory(*words):
    """In bytes. Through a small parent, as a child's figure starts at its parent's."""
    script = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        " print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, PROGRAM, *words])
    return int(printed.split()[-1]) * 1024


def noise(seed, count):
    draw = random.Random(seed)
    return {
        "id": list(range(seed * count, (seed + 1) * count)),
        "x": [draw.random() for _ in range(count)],
    }


@both
def test_a_thousand_tiny_files_half_with_an_extra_column(recolumn, table, writer):
    for i in range(1000):
        extra = {"tags": [["a", None]] * 10} if i % 2 else {}
        writer(table / f"f{i:04}", {"id": list(range(10 * i, 10 * i + 10)), **extra})
    before = contents(table)
    assert compact(recolumn, table, "--dry-run")["files_changed"] == 1
    run_cure(only(check(recolumn, table, status=0), "L319")["cures"][0])
    [merged] = data_files(table)
    assert groups_of(merged) == 1
    assert rows_of(table) == [(i, ["a", None] if i // 10 % 2 else None) for i in range(10_000)]
    assert compact(recolumn, table)["run"] is None
    recolumn.run("rollback", table, "--yes")
    assert contents(table) == before


def test_large_groups_are_copied_and_good_files_left_alone(recolumn, table):
    good = write(table / "good", noise(9, 60_000))
    small = [write(table / f"s{i}", noise(i, 15_000), write_page_index=True) for i in range(3)]
    kept, pieces = good.read_bytes(), [chunks(path)["x"][0] for path in small]
    report = compact(recolumn, table, "--target-size", "1MB")
    assert (report["bytes_encoded"], report["files_removed"], good.read_bytes()) == (0, 3, kept)
    [merged] = set(data_files(table)) - {good}
    assert chunks(merged)["x"] == pieces
    assert pq.read_metadata(merged).row_group(2).column(1).has_offset_index
    assert read(merged)["id"].to_pylist() == list(range(45_000))


@pytest.mark.parametrize(
    ("writer", "options"),
    [
        (write, {}),
        (write, {"row_group_size": 10_000}),
        (write_orc, {}),
        (write_orc, {"stripe_size": 100_000}),
    ],
)
def test_a_huge_file_is_split_in_order(recolumn, table, writer, options):
    columns = noise(0, 200_000) | {"l": [[i] * (i % 3) for i in range(200_000)]}
    size = writer(table / "huge", columns, **options).stat().st_size
    before = rows_of(table)
    compact(recolumn, table, "--target-size", size // 4)
    sizes = [path.stat().st_size for path in data_files(table)]
    assert 3 <= len(sizes) <= 6 and max(sizes) < size / 2
    assert rows_of(table) == before


def test_stored_forms_keep_their_meaning(recolumn, table):
    moment = datetime(2024, 3, 9, 1, 2, 3)
    kinds = {
        "int96": ({"t": [moment]}, {"use_deprecated_int96_timestamps": True}),
        "paris": ({"t": pa.array([moment], pa.timestamp("ms", "Europe/Paris"))}, {}),
        "tokyo": ({"t": pa.array([moment], pa.timestamp("ms", "Asia/Tokyo"))}, {}),
        "julian": (pa.table({"t": [moment]}, metadata={"org.apache.spark.version": "2.4.0"}), {}),
        "plain": ({"t": [moment]}, {"compression": "zstd"}),
    }

    def forms():
        metas = map(pq.read_metadata, data_files(table))
        return {
            (
                str(m.schema.to_arrow_schema()),
                m.row_group(0).column(0).compression,
                m.schema.column(0).physical_type,
            )
            for m in metas
        }

    for name, (columns, options) in kinds.items():
        for copy in "ab":
            write(table / f"{name}-{copy}", columns, **options)
    before = forms()
    assert compact(recolumn, table)["files_changed"] == len(kinds)
    assert forms() == before


def test_buckets_are_neither_mixed_nor_split(recolumn, table):
    for name in ("000000_0", "000000_0_copy_1", "000001_0", "000001_0_copy_1"):
        write(table / name, {"id": [int(name[:6])]})
    huge = write(table / "000002_0", noise(1, 50_000))
    sql = declare(table, "id bigint", "CLUSTERED BY (id) INTO 3 BUCKETS")
    for name in (table, sql):
        compact(recolumn, name, "--target-size", "64KB")
        merged = {
            path.name[:8]: read(path)["id"].to_pylist()
            for path in data_files(table)
            if path != huge
        }
        assert (merged, huge.exists()) == ({"000000_0": [0, 0], "000001_0": [1, 1]}, True)
        recolumn.run("rollback", name, "--yes")
    compact(recolumn, declare(table, "id bigint"))
    assert len(data_files(table)) == 1


def test_where_picks_partitions(recolumn, table):
    for name in ("d=1/a", "d=1/b", "d=2/a", "d=2/b"):
        write(table / name, {"id": [1]})
    compact(recolumn, table, "--where", "d = 2")
    assert [len(data_files(table / day)) for day in ("d=1", "d=2")] == [2, 1]


def test_transactional_and_text_tables_are_refused(recolumn, table):
    write_orc(table / "acid" / "delta_0000001_0000001_0000" / "000000_0", {"id": [1]})
    assert "COMPACT" in compact(recolumn, table / "acid", status=1)["error"]["next"]
    (table / "text").mkdir()
    (table / "text" / "a.csv").write_text("id\n1\n")
    assert "convert" in compact(recolumn, table / "text", status=1)["error"]["next"]


def test_a_file_that_changes_before_publishing_keeps_its_new_rows(recolumn, table):
    for name in ("d=1/a", "d=1/b", "d=2/a", "d=2/b"):
        write(table / name, {"id": [1]})
    compact(recolumn, table, "--stage-only")
    (table / "d=1/a").unlink()
    write(table / "d=1/a", {"id": [7]})
    write(table / "d=2/late", {"id": [8]})
    [note] = recolumn.json("resume", table, "--yes")["notes"]
    assert "d=1/a" in note
    assert rows_of(table) == [(7,), (1,), (8,), (1,), (1,)]


def test_rollback_does_not_bring_back_rows_that_were_deleted(recolumn, table):
    for name in "ab":
        write(table / name, {"id": [1]})
    compact(recolumn, table)
    data_files(table)[0].unlink()
    assert "went" in recolumn.run("rollback", table, "--yes", status=1).stderr


@every_catalog
def test_under_a_catalog(recolumn, catalog):
    address = catalog.make()
    write(catalog.folder / "day=1" / "000001_0", read(catalog.folder / "day=1" / "000000_0"))
    before = catalog.whole(), rows_of(catalog.folder)
    report = compact(recolumn, address)
    assert (report["plan"]["fence"] is None) == str(address).endswith(".sql")
    assert (catalog.whole(), rows_of(catalog.folder), len(data_files(catalog.folder))) == (
        *before,
        2,
    )


@everywhere
def test_remote_tables_need_a_fence(recolumn, place):
    table = place().create({"day=1/a": [1, 2], "day=1/b": [3], "day=2/a": [4]})
    before = table.files()
    assert "fenced" in compact(recolumn, table.location, status=1)["error"]["message"]
    compact(recolumn, table)
    [merged] = [data for name, data in table.files().items() if name.startswith("day=1")]
    assert pq.read_table(pa.BufferReader(merged))["id"].to_pylist() == [1, 2, 3]
    recolumn.run("rollback", table, *NOW)
    assert table.files() == before


@pytest.mark.parametrize("format", ["parquet", "orc"])
@pytest.mark.parametrize("target", ["256MB", "300KB"])
def test_engines_filter_what_spark_wrote(recolumn, spark, trino, table, format, target):
    code = """
        frame = spark.range(0, 60000, 1, 12).selectExpr(*columns)
        frame.write.mode("overwrite").options(**options).format(format).save(path)
    """
    columns = ["id", "cast(id AS string) AS s", "timestamp_seconds(id) AS t", "array(id) AS l"]
    options = {
        "parquet.bloom.filter.enabled#s": "true",
        "parquet.bloom.filter.expected.ndv#s": "5000",
        "orc.bloom.filter.columns": "s",
    }
    spark.run(code, columns=columns, options=options, format=format, path=str(table))
    assert compact(recolumn, table, "--target-size", target)["files_removed"] > 4
    for engine in (spark, trino):
        engine.declare(
            "merged",
            Table(
                table,
                {"id": "bigint", "s": "string", "t": "timestamp", "l": "array<bigint>"},
                format,
            ),
        )
        assert engine.sql("SELECT id, t, l FROM merged WHERE s = '43210'") == [
            (43210, datetime(1970, 1, 1, 12, 0, 10), [43210])
        ]
        for where, count in [
            ("id >= 59000", 1000),
            ("t < TIMESTAMP '1970-01-01 02:00:00'", 7200),
            ("true", 60000),
        ]:
            assert engine.sql(f"SELECT count(s) FROM merged WHERE {where}") == [(count,)]


def test_skew_is_reported_and_drawn(recolumn, table):
    for day in range(5):
        write(table / f"day={day}" / "a", noise(day, 20_000 if day == 3 else 100))
    assert "day=3" in only(check(recolumn, table, status=0), "L321")["details"]["largest"]
    bars = [line.count("█") for line in recolumn.run("inspect", table).stdout.splitlines()[-5:]]
    assert bars == [0, 0, 0, 40, 0]
    sizes = recolumn.json("inspect", table)["partitions"]
    assert [each["rows"] for each in sizes] == [100, 100, 100, 20_000, 100]


def test_a_huge_file_is_reported(recolumn, table):
    data = write(table / "a", {"id": [1]}).read_bytes()
    footer = 8 + int.from_bytes(data[-8:-4], "little")
    with (table / "a").open("r+b") as file:
        file.seek(2**30)  # A hole takes no room.
        file.write(data[-footer:])
    assert "compact" in only(check(recolumn, table, status=0), "L320")["cures"][0]["command"]


@pytest.mark.parametrize(
    "other", [{"org.apache.spark.legacyDateTime": ""}, {"writer.time.zone": "Asia/Tokyo"}]
)
def test_calendars_and_writers_zones_stay_apart_and_keep_their_keys(recolumn, table, other):
    plain = {"org.apache.spark.version": "3.5.0", "writer.time.zone": "UTC"}
    kinds, old = [plain, plain | other], datetime(1000, 1, 1)
    for kind, keys in enumerate(kinds):
        rows = pa.table({"kind": [kind], "day": [old.date()], "at": [old]}, metadata=keys)
        for copy in "ab":
            write(table / f"{copy}{kind}", rows, use_deprecated_int96_timestamps=True)
    recolumn.alter(table, "ALTER COLUMN kind TYPE int")
    compact(recolumn, table)
    assert len(data_files(table)) == 2
    for path in data_files(table):
        first, second = (tuple(row.values()) for row in read(path).to_pylist())
        assert first == second == (first[0], old.date(), old)
        keys = {
            key.decode(): text.decode() for key, text in pq.read_metadata(path).metadata.items()
        }
        assert {key: keys[key] for key in kinds[1] if key in keys} == kinds[first[0]]


def test_many_tiny_files_are_merged_within_the_memory(table):
    draw = random.Random(1)
    for i in range(1000):
        extra = {"n": list(range(10))} if i % 2 else {}
        write(table / f"f{i:04}", {"blob": [draw.randbytes(20_000) for _ in range(10)], **extra})
    size = sum(path.stat().st_size for path in data_files(table))
    peak = peak_memory("compact", table, "--memory", "64MiB", "--threads", "2", "--yes")
    [merged] = data_files(table)
    assert pq.read_metadata(merged).num_rows == 10_000
    assert groups_of(merged) < 100
    assert peak < size * 0.75
