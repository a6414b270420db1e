"""Nothing outside a table's locations and its work folder is written or deleted."""

import json
import sqlite3

import pytest
from tables import contents, rows_of, write

RETYPE = "ALTER COLUMN n TYPE string"


@pytest.fixture
def outside(tmp_path, table):
    for name in "ab":
        write(table / "p=1" / f"{name}.parquet", {"n": [1]})
    return write(tmp_path / "outside" / "a.parquet", {"n": [2]}).parent


@pytest.mark.parametrize(
    ("first", "then"),
    [
        (["alter", RETYPE], "rollback"),
        (["alter", RETYPE, "--stage-only"], "resume"),
        (["compact"], "rollback"),
        (["compact", "--stage-only"], "resume"),
    ],
)
def test_a_folder_that_has_become_a_link(recolumn, table, outside, first, then):
    recolumn.run(first[0], table, *first[1:], "--yes")
    moved = (table / "p=1").rename(outside / "moved")
    (table / "p=1").symlink_to(moved)
    before = contents(outside)
    assert "symbolic link" in recolumn.json(then, table, "--yes", status=1)["error"]["message"]
    assert contents(outside) == before
    (table / "p=1").unlink()
    moved.rename(table / "p=1")
    recolumn.run(then, table, "--yes")


def test_a_work_folder_that_is_a_link(recolumn, table, outside):
    (table.parent / "_recolumn").symlink_to(outside)
    assert "--work-dir" in recolumn.alter(table, RETYPE, status=2)["error"]["next"]
    assert list(contents(outside)) == ["a.parquet"]


def test_an_original_that_has_become_a_link(recolumn, table, outside):
    recolumn.alter(table, RETYPE)
    kept = next(table.parent.glob("_recolumn/t/*/old-1"))
    kept.symlink_to(kept.rename(outside / "moved"))
    before = contents(outside)
    recolumn.run("vacuum", table, "--yes")
    assert contents(outside) == before


def test_a_journal_that_claims_another_place(recolumn, table, outside):
    recolumn.alter(table, RETYPE)
    journal = next(table.parent.glob("_recolumn/t/*/journal"))
    head, *entries = journal.read_text().splitlines()
    head = json.dumps(json.loads(head) | {"other_locations": [str(outside)]})
    journal.write_text(
        "\n".join([head, *entries, ""]).replace('"p=1/a.parquet"', f'"{outside}/a.parquet"')
    )
    (table / "p=1" / "a.parquet").replace(outside / "a.parquet")
    before = contents(outside)
    assert recolumn.json("rollback", table, "--yes", status=1)["error"]["where"] == str(outside)
    assert contents(outside) == before


def test_names_and_partition_values_from_a_database(recolumn, tmp_path):
    with sqlite3.connect(tmp_path / "a.db") as database:
        database.execute('CREATE TABLE "../up" (n int, "../key" text)')
        database.execute("""INSERT INTO "../up" VALUES (1, '../../../x'), (2, '..'), (3, '/x')""")
    out = tmp_path / "a" / "b" / "out"
    words = ["--table", '"../up"', "--partition-by", "../key", "--out", out, "--yes"]
    (loaded,) = recolumn.json("ingest", f"sqlite:///{tmp_path}/a.db", *words)["tables"]
    assert all(name.startswith("a/b/out/") for name in contents(tmp_path) if name != "a.db")
    assert sorted(rows_of(out / loaded["table"])) == [(1,), (2,), (3,)]


def test_a_projection_that_climbs_out_of_its_template(recolumn, table, outside):
    (table.parent / "t.sql").write_text(
        "CREATE TABLE t (n bigint) PARTITIONED BY (p string) STORED AS PARQUET LOCATION 't'"
        " TBLPROPERTIES ('projection.enabled'='true', 'projection.p.type'='enum',"
        f" 'projection.p.values'='p=1,../outside', 'storage.location.template'='{table}/${{p}}')"
    )
    before = contents(outside)
    recolumn.alter(table.parent / "t.sql", RETYPE)
    assert (contents(outside), rows_of(table)) == (before, [("1",), ("1",)])


def test_no_library_is_loaded_from_the_current_folder(recolumn, table):
    for name in ("libstdc++.so.6", "libfmt.so.12", "libz.so.1"):
        (table / name).write_text("not a library")
    assert recolumn.run("--version", cwd=table).stdout.startswith("recolumn")
