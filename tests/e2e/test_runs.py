"""The work folder, the lock, history, rollback and vacuum."""

import fcntl
import json
import os
import shutil
import subprocess
from pathlib import Path

import pyarrow as pa
import pytest
from conftest import PROGRAM
from tables import contents, read, write

RETYPE = "ALTER COLUMN n TYPE int"
UNIQUE = "part-00000-0f8fad5b-d9cb-469f-a165-70867728950e_00003.c000.parquet"


@pytest.fixture
def table(table):
    for day in (1, 2):
        write(table / f"day={day}" / "a.parquet", {"n": [str(day)], "note": ["secret"]})
    return table


def numbers(folder):
    return [read(path)["n"][0].as_py() for path in sorted(folder.rglob("*.parquet"))]


def states(recolumn, table, *options):
    return [run["state"] for run in recolumn.json("history", table, *options)["runs"]]


def test_runs_roll_back_one_after_another_to_the_same_bytes(recolumn, table):
    first = contents(table)
    recolumn.alter(table, RETYPE)
    second = contents(table)
    recolumn.alter(table, "DROP COLUMN note")
    assert states(recolumn, table) == ["done", "done"]
    for expected in (second, first):
        assert recolumn.json("rollback", table, "--yes")["files_changed"] == 2
        assert contents(table) == expected
    assert recolumn.json("rollback", table, "--yes")["run"] is None
    assert states(recolumn, table) == ["rolled_back", "rolled_back"]


def test_the_work_folder_is_private_and_its_journal_holds_no_values(recolumn, table):
    recolumn.alter(table, RETYPE, "DROP COLUMN note")
    work = table.parent / "_recolumn" / "t"
    assert work.stat().st_mode & 0o777 == 0o700
    assert sorted(path.name for path in work.glob("*/*")) == ["journal", "old-1", "old-2"]
    assert "secret" not in next(work.glob("*/journal")).read_text()


def test_a_refusal_and_a_dry_run_write_nothing(recolumn, table):
    before = contents(table.parent)
    report = recolumn.json("alter", table, RETYPE, "--dry-run")
    assert (report["run"], report["files_changed"], report["rows"]) == (None, 2, 2)
    for option in ("--dry-run", "--yes"):
        report = recolumn.json("alter", table, "ALTER COLUMN note TYPE int", option, status=1)
        assert [(r["row"], r["value"]) for r in report["refusals"]] == [(1, "secret")] * 2
    assert "--yes" in recolumn.run("alter", table, RETYPE, status=2).stderr
    assert contents(table.parent) == before
    assert not (table.parent / "_recolumn").exists()


def test_a_change_that_is_there_already_is_nothing_to_do(recolumn, table):
    for change in ("ALTER COLUMN n TYPE string", "ALTER COLUMN n TYPE varchar(3)"):
        assert recolumn.alter(table, change)["run"] is None
    assert not (table.parent / "_recolumn").exists()


def test_a_shell_that_stands_in_the_table_sees_the_new_files(table):
    script = f'"{PROGRAM}" alter . "{RETYPE}" --yes >&2 && cat day=1/a.parquet'
    seen = subprocess.check_output(["sh", "-c", script], cwd=table)
    assert seen == (table / "day=1" / "a.parquet").read_bytes()
    assert numbers(table) == [1, 2]


@pytest.mark.parametrize("part", ["day=1", "day=1/a.parquet"])
def test_a_part_of_a_table_keeps_nothing_inside_it(recolumn, table, part):
    recolumn.alter(table / part, RETYPE)
    assert numbers(table) == [1, "2"]
    assert list(contents(table)) == ["day=1/a.parquet", "day=2/a.parquet"]
    assert recolumn.json("rollback", table / "day=2", "--yes")["run"] is None
    recolumn.run("rollback", table, "--yes")
    assert numbers(table) == ["1", "2"]


def test_a_table_with_a_longer_name_is_never_touched(recolumn, table):
    other = shutil.copytree(table, table.parent / "t_raw")
    before = contents(other)
    recolumn.alter(table, RETYPE)
    assert recolumn.json("rollback", other, "--yes")["run"] is None
    recolumn.run("vacuum", table, "--yes")
    assert contents(other) == before


def test_markers_stay_and_checksums_and_summaries_are_not_left_stale(recolumn, table):
    markers = ["_SUCCESS", "_temporary/0/x", "day=1_$folder$"]
    for name in [*markers, "day=1/.a.parquet.crc", "_metadata", "_common_metadata"]:
        (table / name).parent.mkdir(parents=True, exist_ok=True)
        (table / name).write_text(name)
    (table / "day=3").mkdir(mode=0o750)
    before = contents(table)
    recolumn.alter(table, RETYPE)
    assert set(contents(table)) == {*markers, "day=1/a.parquet", "day=2/a.parquet"}
    assert (table / "day=3").stat().st_mode & 0o777 == 0o750
    recolumn.run("rollback", table, "--yes")
    assert contents(table) == before


def test_a_unique_name_changes_only_where_an_old_session_would_be_misled(recolumn, tmp_path):
    path = write(tmp_path / "u" / UNIQUE, {"a": [1], "b": [2]})
    recolumn.alter(path.parent, "CHANGE COLUMN a a bigint AFTER b")
    assert path.exists()
    assert recolumn.alter(path, "RENAME COLUMN a TO c")["files_renamed"] == 1
    [renamed] = path.parent.iterdir()
    assert renamed != path
    assert renamed.name.endswith("_00003.c000.parquet")
    recolumn.run("rollback", path, "--yes")
    assert list(path.parent.iterdir()) == [path]


def test_names_that_are_not_utf8_or_hold_escapes(recolumn, table):
    odd = os.fsencode(table) + b"/day=caf\xe9\x1b[31m"
    os.rename(table / "day=1", odd)
    before = contents(table)
    assert (
        "\x1b" not in recolumn.run("alter", table, "ALTER note TYPE int", "--yes", status=1).stderr
    )
    recolumn.alter(table, RETYPE)
    recolumn.run("rollback", table, "--yes")
    assert contents(table) == before


@pytest.mark.parametrize(
    "marker", ["_delta_log/0.json", ".hoodie/x", "metadata/v1.metadata.json", "_spark_metadata/0"]
)
def test_tables_with_metadata_of_their_own_are_refused(recolumn, table, marker):
    (table / marker).parent.mkdir()
    (table / marker).write_text("{}")
    recolumn.alter(table, RETYPE, status=1)
    assert numbers(table) == ["1", "2"]


def test_links_and_unreadable_files_stop_a_run_by_name(recolumn, table):
    (table / "day=3").symlink_to(table / "day=1")
    assert recolumn.alter(table, RETYPE, status=1)["error"]["where"] == str(table / "day=3")
    (table / "day=3").unlink()
    (table / "cut").write_bytes((table / "day=1" / "a.parquet").read_bytes()[:-9])
    assert recolumn.alter(table, RETYPE, status=2)["error"]["where"] == str(table / "cut")
    assert numbers(table) == ["1", "2"]


def test_one_run_at_a_time_whatever_the_work_folder(recolumn, table):
    held = os.open(table, os.O_RDONLY)
    fcntl.flock(held, fcntl.LOCK_EX)
    for name in (table, table / "day=1"):
        error = recolumn.alter(name, RETYPE, "--work-dir", table.parent / "w", status=2)["error"]
        assert "another recolumn" in error["message"]
    os.close(held)
    recolumn.alter(table, RETYPE)


def test_another_work_folder(recolumn, table):
    before = contents(table)
    recolumn.alter(table, RETYPE, "--work-dir", table / "inside", status=2)
    work = ["--work-dir", table.parent / "w"]
    report = recolumn.alter(table, RETYPE, *work)
    assert not (table.parent / "_recolumn").exists()
    assert states(recolumn, table, *work) == ["done"]
    subprocess.run(["sh", "-c", f"{PROGRAM.parent}/{report['undo']} --yes"], check=True)
    assert contents(table) == before


def test_a_table_moves_with_its_definition_and_its_history(recolumn, table, tmp_path_factory):
    sql = table.parent / "t.sql"
    recolumn.run("crawl", table, "--into", sql, "--yes")
    sql.write_text(sql.read_text().replace(f"file://{table}", "t").replace(str(table), "t"))
    definition = sql.read_text()
    recolumn.alter(sql, RETYPE)
    copy = shutil.copytree(table.parent, tmp_path_factory.mktemp("copy") / "all")
    recolumn.run("rollback", copy / "t.sql", "--yes")
    assert (numbers(copy / "t"), (copy / "t.sql").read_text()) == (["1", "2"], definition)
    assert numbers(table) == [1, 2]
    assert sql.read_text() != definition


@pytest.mark.parametrize("event", ["changed", "deleted", "later"])
def test_rollback_refuses_and_prints_the_alter_that_goes_back(recolumn, table, event):
    recolumn.alter(table, RETYPE)
    path = table / ("day=3" if event == "later" else "day=1") / "a.parquet"
    if event == "deleted":
        path.unlink()
    else:
        write(path, {"n": pa.array([7], pa.int32()), "note": ["new"]})
    before = contents(table)
    error = recolumn.json("rollback", table, "--yes", status=1)["error"]
    assert error["where"] == str(path)
    assert contents(table) == before
    back = error["next"].partition("instead: ")[2]
    subprocess.run(["sh", "-c", f"{PROGRAM.parent}/{back} --yes"], check=True)
    assert all(isinstance(number, str) for number in numbers(table))


def test_rollback_leaves_a_later_file_in_the_old_schema(recolumn, table):
    recolumn.alter(table, "RENAME COLUMN note TO remark")
    write(table / "day=3" / "a.parquet", {"n": ["3"], "remark": ["new"]})
    recolumn.run("rollback", table, "--yes", status=1)
    write(table / "day=3" / "a.parquet", {"n": ["3"], "note": ["old"]})
    recolumn.run("rollback", table, "--yes")
    assert numbers(table) == ["1", "2", "3"]


def test_vacuum_deletes_only_what_is_still_as_listed(recolumn, table):
    summary = recolumn.run("alter", table, "DROP COLUMN note", "--yes").stdout
    [run] = (table.parent / "_recolumn" / "t").iterdir()
    assert f"with the dropped data, in {run}" in summary
    (run / "mine").write_text("not listed")
    (run / "old-1").write_text("changed")
    after = contents(table)
    assert recolumn.json("vacuum", table, "--dry-run")["files_deleted"] == 1
    assert (run / "old-2").exists()
    recolumn.run("vacuum", table, "--yes")
    assert set(contents(run)) == {"journal", "mine", "old-1"}
    assert "vacuum" in recolumn.json("rollback", table, "--yes", status=1)["error"]["message"]
    assert contents(table) == after


@pytest.mark.parametrize(
    ("old", "new"),
    [('"version":2', '"version":99'), ('"day=1/a.parquet"', '"../victim"'), ('"state"', '"sta')],
)
def test_a_journal_that_cannot_be_trusted_changes_nothing(recolumn, table, old, new):
    recolumn.alter(table, RETYPE)
    journal = next(table.parent.glob("_recolumn/t/*/journal"))
    journal.write_text(journal.read_text().replace(old, new))
    before = contents(table.parent)
    assert recolumn.json("rollback", table, "--yes", status=2)["error"]["where"] == str(journal)
    assert contents(table.parent) == before


@pytest.mark.parametrize("undone_at", ["t", "copy"])
def test_out_leaves_the_source_and_its_undo_removes_only_what_it_made(recolumn, table, undone_at):
    write(table / "day=3" / "a.parquet", {"n": pa.array([3], pa.int32())})
    before, out = contents(table), table.parent / "copy"
    assert recolumn.alter(table, RETYPE, "--out", out)["files_changed"] == 3
    assert (numbers(out), contents(table)) == ([1, 2, 3], before)
    recolumn.alter(table, RETYPE, "--out", out, status=1)
    (out / "day=1" / "a.parquet").write_text("changed")
    recolumn.run("rollback", table.parent / undone_at, "--yes")
    assert (contents(out), contents(table)) == ({"day=1/a.parquet": b"changed"}, before)


def test_a_copy_that_is_the_only_one_is_not_rolled_back(recolumn, table):
    out = table.parent / "copy"
    recolumn.alter(table, "ALTER COLUMN note TYPE int", "--out", out, status=1)
    assert [path.name for path in table.parent.iterdir()] == ["t"]
    recolumn.alter(table, RETYPE, "--out", out)
    shutil.rmtree(table)
    recolumn.run("rollback", out, "--yes", status=1)
    assert numbers(out) == [1, 2]


def test_out_for_one_file(recolumn, table):
    out = table.parent / "copies" / "new.parquet"
    recolumn.alter(table / "day=1" / "a.parquet", RETYPE, "--out", out)
    assert (read(out)["n"].to_pylist(), numbers(table)) == ([1], ["1", "2"])


def test_rejects_are_never_written_into_the_table(recolumn, table):
    before = contents(table)
    recolumn.alter(table, RETYPE, "--rejects", table / "day=1" / "a.parquet", status=2)
    assert contents(table) == before


def test_a_journal_of_version_1_is_resumed_and_rolled_back(recolumn, tmp_path):
    table = tmp_path / "old" / "t"
    path = write(table / "a.parquet", {"n": ["1"]})
    before = contents(table)
    run = recolumn.alter(table, "ALTER COLUMN n TYPE int", "--stage-only")["run"]
    journal = table.parent / "_recolumn" / "t" / run / "journal"
    [entry] = journal.read_text().splitlines()[1:]
    header = json.loads(Path(__file__).with_name("journal_version_1.json").read_text())
    journal.write_text(f"{json.dumps(header | {'id': run})}\n{entry}\n")
    recolumn.run("resume", table, "--yes")
    assert read(path).to_pydict() == {"n": [1]}
    recolumn.run("rollback", table, "--yes")
    assert contents(table) == before
