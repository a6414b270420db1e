"""Nothing outside a table's locations and its work folder is written or deleted."""

import json
import shlex
import shutil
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


def edit_head(journal, **members):
    head, *entries = journal.read_text().splitlines()
    journal.write_text("\n".join([json.dumps(json.loads(head) | members), *entries, ""]))


def link(table, root, run):
    folder = table.parent / "_recolumn" / table.name
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{run.name}.link").write_text(json.dumps({"root": str(root), "run": str(run)}))


def offered(error):
    return shlex.split(error["next"].split("`")[1])[1:]


@pytest.mark.parametrize(("first", "then"), [([], "rollback"), (["--stage-only"], "resume")])
def test_a_copy_that_only_the_tables_work_folder_knows(recolumn, table, outside, first, then):
    # All that the run left beside its copy moves to where a forger could have written it.
    copy, work = table.parent / "far" / "copy", table.parent / "_recolumn" / "t" / "w"
    recolumn.alter(table, RETYPE, "--out", copy, "--work-dir", work, *first)
    shutil.rmtree(copy.parent / "_recolumn", ignore_errors=True)
    link(table, copy, next(work.glob("copy-*/0*")))
    before = contents(copy.parent)
    error = recolumn.json(then, table, "--yes", status=1)["error"]
    assert (error["where"], contents(copy.parent)) == (str(copy), before)
    assert offered(error) == [then, str(copy), "--work-dir", str(work)]
    recolumn.run(*offered(error), "--yes")
    assert len(list(copy.rglob("*.parquet"))) == (2 if first else 0)


@pytest.mark.parametrize("work_dir", [False, True])
def test_a_real_copy_is_reached_from_its_source(recolumn, table, outside, work_dir):
    copy = table.parent / "far" / "copy"
    work = ["--work-dir", table.parent / "w"] if work_dir else []
    recolumn.alter(table, RETYPE, "--out", copy, "--stage-only", *work)
    recolumn.run("resume", table, "--yes", *work)
    assert rows_of(copy) == [("1",), ("1",)]
    recolumn.run("rollback", copy if work_dir else table, "--yes", *work)
    assert not copy.exists()


def test_a_forged_copy(recolumn, table, outside):
    recolumn.alter(table, RETYPE, "--out", table.parent / "copy")
    (table.parent / "copy" / "p=1").rename(outside / "p=1")
    run = next(table.parent.glob("_recolumn/copy/0*"))
    hideout = table.parent / "_recolumn" / "t" / "hideout"
    hideout.mkdir()
    link(table, outside, run.rename(hideout / run.name))
    before = contents(outside)
    assert recolumn.json("rollback", table, "--yes")["run"] is None
    assert contents(outside) == before


def test_a_link_to_a_run_of_another_table(recolumn, table, outside):
    recolumn.alter(outside, RETYPE)
    run = next(table.parent.glob("_recolumn/outside/0*"))
    link(table, table, run)
    recolumn.run("vacuum", table, "--yes")
    assert (run / "old-1").exists()

    recolumn.alter(outside, "RENAME COLUMN n TO m", "--stage-only")
    link(table, outside, next(table.parent.glob("_recolumn/outside/0002*")))
    before = contents(outside)
    assert recolumn.json("resume", table, "--yes", status=1)["error"]["where"] == str(outside)
    assert contents(outside) == before


def test_a_journal_that_claims_another_partition(recolumn, table, outside):
    recolumn.alter(table, RETYPE, "--stage-only", "--no-fence")
    edit_head(next(table.parent.glob("_recolumn/t/*/journal")), other_locations=[str(outside)])
    before = contents(outside)
    assert recolumn.json("resume", table, "--yes", status=1)["error"]["where"] == str(outside)
    assert contents(outside) == before


def test_a_partition_that_climbs_out_of_a_copy(recolumn, table, outside):
    recolumn.alter(table, RETYPE, "--out", table.parent / "copy", "--stage-only")
    climbing = f"/../..{outside}"
    edit_head(next(table.parent.glob("_recolumn/copy/*/journal")), other_locations=[climbing])
    before = contents(table.parent)
    assert recolumn.json("resume", table, "--yes", status=1)["error"]["where"] == climbing
    assert contents(table.parent) == before


def test_a_journal_that_claims_another_catalog(recolumn, table, outside):
    write(outside / "b.parquet", {"n": [3]})
    recolumn.run("crawl", outside, "--into", table.parent / "o.sql", "--yes")
    recolumn.run("compact", table, "--stage-only", "--no-fence", "--yes")
    catalog = {"address": "../o.sql", "before": "", "after": ""}
    edit_head(next(table.parent.glob("_recolumn/t/*/journal")), is_staged=False, catalog=catalog)
    before = contents(outside)
    assert recolumn.json("resume", table, "--yes", status=1)["error"]["where"] == str(outside)
    assert contents(outside) == before


@pytest.mark.parametrize(("first", "then"), [([], "rollback"), (["--stage-only"], "resume")])
def test_a_journal_that_edits_another_tables_definition(recolumn, table, outside, first, then):
    own, other = table.parent / "t.sql", table.parent / "o.sql"
    recolumn.run("crawl", table, "--into", own, "--yes")
    recolumn.alter(own, RETYPE, *first)
    other.write_text(own.read_text().replace(f"{table}'", f"{outside}'"))
    journal = next(table.parent.glob("_recolumn/t/*/journal"))
    journal.write_text(journal.read_text().replace("../t.sql", "../o.sql"))
    before = other.read_text()
    error = recolumn.json(then, table, "--yes", status=1)["error"]
    assert (error["where"], other.read_text()) == (str(outside), before)
    assert "o.sql" in error["message"]


def test_a_stand_in_that_is_a_link(recolumn, table, outside):
    recolumn.alter(table, RETYPE, "--stage-only")
    run = next(table.parent.glob("_recolumn/t/0*"))
    (run / "swap").symlink_to(outside)
    (run / "swap-drain").write_text(json.dumps({"folder": "", "identity": 0, "folders": []}))
    before = contents(outside)
    assert "symbolic link" in recolumn.json("resume", table, "--yes", status=3)["error"]["message"]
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
