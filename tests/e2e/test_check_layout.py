"""What `check` says of files and folders."""

import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet as pq
import pytest
from checking import ENGINES, SPARKS, check, codes, declare, names, only
from tables import write

ROW = {"id": [1]}


def fill(table, *paths):
    for path in paths:
        write(table / path, ROW)


def test_markers_are_skipped_and_broken_files_are_found(recolumn, table):
    fill(table, "good.parquet", "_temporary/0/a.parquet")
    for marker in ("_SUCCESS", "p=1_$folder$", ".good.parquet.crc"):
        (table / marker).touch()
    assert check(recolumn, table, status=0) == []
    (table / "x.parquet").touch()
    (table / "readme.txt").write_text("These are the orders.")
    (table / "cut.parquet").write_bytes((table / "good.parquet").read_bytes()[:-9])
    broken, empty = check(recolumn, table)
    assert (broken["code"], names(broken, table)) == ("L301", ["cut.parquet", "readme.txt"])
    assert broken["outcomes"] == dict.fromkeys(ENGINES, "error")
    assert (empty["code"], names(empty, table), empty["outcomes"]) == ("L301", ["x.parquet"], {})


def test_a_scan_reports_damaged_pages(recolumn, table):
    path = write(table / "a", {"n": [str(n) for n in range(100)]})
    content = bytearray(path.read_bytes())
    start = pq.read_metadata(path).row_group(0).column(0).data_page_offset
    content[start : start + 20] = b"\xff" * 20
    path.write_bytes(content)
    assert codes(check(recolumn, declare(table, "n int"), "--scan")) == ["L301", "S103"]


def test_an_encrypted_file_is_not_offered_for_quarantine(recolumn, table):
    fill(table, "a")
    (table / "b").write_bytes(b"PARE" + bytes(40) + (20).to_bytes(4, "little") + b"PARE")
    [finding] = check(recolumn, table)
    assert (finding["code"], finding["cures"]) == ("L302", [])


def test_files_of_another_format(recolumn, table):
    fill(table, "a")
    pyarrow.orc.write_table(pa.table(ROW), table / "b")
    for stored_as, odd in {"PARQUET": ["b"], "ORC": ["a"]}.items():
        [finding] = check(recolumn, declare(table, "id bigint", stored_as=stored_as))
        assert (finding["code"], names(finding, table)) == ("L303", odd)


def test_an_avro_table_is_not_called_clean_or_broken(recolumn, table):
    (table / "a.csv").write_text("1\n")
    sql = declare(table, "id bigint", stored_as="AVRO")
    assert "Parquet, ORC and text" in recolumn.run("check", sql, status=2).stderr


def test_two_folders_with_one_value(recolumn, table):
    fill(table, *(f"p={v}/a" for v in ("a%2Fb", "50%25", "a b", "a%20b", "a+b")))
    [finding] = check(recolumn, table)
    assert (finding["code"], names(finding, table)) == ("L304", ["p=a b/a", "p=a%20b/a"])


def test_twin_folders_go_by_the_type_of_the_key(recolumn, table):
    fill(table, "m=1/a", "m=01/a", "m=__HIVE_DEFAULT_PARTITION__/a")
    assert check(recolumn, declare(table, "id bigint", "PARTITIONED BY (m string)"), status=0) == []
    assert codes(check(recolumn, declare(table, "id bigint", "PARTITIONED BY (m int)"))) == ["L304"]


@pytest.mark.parametrize("stray", ["a", "y=1/a", "m=1/y=1/a", "y=1/month=1/a"])
def test_folders_that_do_not_fit_the_keys(recolumn, table, stray):
    fill(table, "Y=1/m=1/a", stray)
    [finding] = check(recolumn, declare(table, "id bigint", "PARTITIONED BY (y int, m int)"))
    assert (finding["code"], names(finding, table)) == ("L305", [stray])
    assert finding["outcomes"] == dict.fromkeys(ENGINES, "wrong")


def test_folders_that_name_no_keys_are_a_warning(recolumn, table):
    fill(table, "2023/05/a")
    sql = declare(table, "id bigint", "PARTITIONED BY (y int, m int)")
    [finding] = check(recolumn, sql, status=0)
    assert (finding["code"], finding["severity"]) == ("L305", "warning")


@pytest.mark.parametrize(
    ("type", "good", "bad"),
    [("date", "2024-01-01", "latest"), ("int", "-1", "1.0"), ("tinyint", "127", "128")],
)
def test_a_partition_value_of_another_type(recolumn, table, type, good, bad):
    fill(table, f"k={good}/a", f"k={bad}/a")
    [finding] = check(recolumn, declare(table, "id bigint", f"PARTITIONED BY (k {type})"))
    assert (finding["code"], finding["column"]) == ("L306", "k")
    assert names(finding, table) == [f"k={bad}/a"]


def test_subfolders_name_the_engines_that_miss_them(recolumn, table):
    fill(table, "a", "HIVE_UNION_SUBDIR_1/b")
    [finding] = check(recolumn, table)
    assert (finding["code"], names(finding, table)) == ("L307", ["HIVE_UNION_SUBDIR_1/b"])
    assert finding["outcomes"] == dict.fromkeys((*SPARKS, "trino-434"), "wrong")


def test_bucket_files(recolumn, table):
    fill(table, "000000_0", "000003_0_copy_1")
    sql = declare(table, "id bigint", "CLUSTERED BY (id) INTO 4 BUCKETS")
    assert check(recolumn, sql, status=0) == []
    fill(table, "000009_0")
    [finding] = check(recolumn, sql)
    assert (finding["code"], names(finding, table)) == ("L308", ["000009_0"])
    assert finding["outcomes"] == {"trino-434": "error", "athena": "error"}


def test_a_link_is_named_and_no_refused_cure_is_offered(recolumn, table, tmp_path):
    fill(table, "a")
    (table / "b").symlink_to(write(tmp_path / "elsewhere", ROW))
    findings = check(recolumn, declare(table, "id string"))
    assert names(only(findings, "L309"), table) == ["b"]
    assert only(findings, "S103")["cures"] == []


@pytest.mark.parametrize(
    ("marker", "system"),
    [
        ("_delta_log/0.json", "Delta Lake"),
        (".hoodie/hoodie.properties", "Hudi"),
        ("metadata/v1.metadata.json", "Iceberg"),
    ],
)
def test_tables_of_other_systems(recolumn, table, marker, system):
    fill(table, "a")
    (table / marker).parent.mkdir()
    (table / marker).write_text("{}")
    [finding] = check(recolumn, table)
    assert finding["code"] == "L310"
    assert system in finding["message"]


def test_an_empty_and_a_missing_location(recolumn, table):
    sql = declare(table, "id bigint")
    for name in (table, sql):
        assert codes(check(recolumn, name, status=0)) == ["L311"]
    table.rmdir()
    [finding] = check(recolumn, sql)
    assert (finding["code"], finding["details"]["location"]) == ("L311", str(table))
    recolumn.run("check", table, status=2)


def test_a_neighbour_with_a_longer_name_is_left_out(recolumn, table):
    fill(table, "a")
    write(table.with_name("t_raw") / "a", {"id": ["x"]})
    assert check(recolumn, declare(table, "id bigint"), status=0) == []


def test_registered_partitions_against_the_folders(recolumn, table):
    fill(table, "2024/01/01/a", "2024/01/02/a")
    (table / "2024/01/03").mkdir()
    sql = declare(table, "id bigint", "PARTITIONED BY (day string)")

    def register(day, folder):
        with sql.open("a") as text:
            text.write(f";\nALTER TABLE t ADD PARTITION (day='{day}') LOCATION '{table / folder}'")

    register("2024-01-01", "2024/01/01")
    [unregistered] = check(recolumn, sql)
    assert (unregistered["code"], names(unregistered, table)) == ("L305", ["2024/01/02/a"])
    register("2024-01-02", "2024/01/02")
    assert check(recolumn, sql, status=0) == []

    register("2024-01-03", "2024/01/03")
    register("2024-01-04", "2024/01/04")
    register("latest", "2024/01/02")
    missing, empty, shared = check(recolumn, sql)
    assert (missing["code"], missing["outcomes"]) == ("L312", {"trino-434": "error"})
    assert missing["details"]["first"] == f"day=2024-01-04 at {table}/2024/01/04"
    assert (empty["code"], empty["severity"]) == ("L312", "warning")
    assert (shared["code"], names(shared, table)) == ("L313", ["2024/01/02/a"])
    for day in ("2024-01-01", "2024-01-02", "latest"):
        assert recolumn.json("check", sql, "--where", f"day = '{day}'")["files"] == 1
