"""`check` with what lies outside the table's folder: partitions, and baselines."""

import pyarrow as pa
import pyarrow.parquet as pq
from checking import check, declare, only


def write(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table({"x": ["a"]}), path)


def test_a_partition_at_a_shorter_path_than_the_table(recolumn, tmp_path):
    folder, outside = tmp_path / "a_long_name_for_a_table", tmp_path / "o"
    write(folder / "day=1" / "a")
    write(outside / "a")
    sql = declare(folder, "x int", "PARTITIONED BY (day int)")
    sql.write_text(f"{sql.read_text()}; ALTER TABLE t ADD PARTITION (day=2) LOCATION '{outside}';")
    assert len(only(check(recolumn, sql), "S103")["files"]) == 2

    report = tmp_path / "report.json"
    report.write_text(recolumn.run("check", sql, "--json", status=1).stdout)
    write(outside / "b")
    finding = only(check(recolumn, sql, "--baseline", report), "S103")
    assert finding["details"]["new"] == f"1 file since the baseline, first {outside / 'b'}"


def test_a_baseline_that_nests_without_end(recolumn, tmp_path):
    write(tmp_path / "t" / "a")
    finding = '"message": "", "severity": "", "outcomes": {}, "files": [], "code": "S103"'
    column = "[" * 500_000 + "]" * 500_000
    report = tmp_path / "report.json"
    report.write_text(f'{{"findings": [{{{finding}, "column": {column}}}]}}')
    result = recolumn.run("check", tmp_path / "t", "--baseline", report, status=2)
    assert "no report of check" in result.stderr
