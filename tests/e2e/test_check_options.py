"""Narrowing a check, and the options for CI."""

import json
import os
import shutil
import time
from pathlib import Path

import pytest
from checking import check, codes, declare, names, only
from tables import write

NULL = "__HIVE_DEFAULT_PARTITION__"


@pytest.fixture
def drifted(table):
    """Every file is at fault, so a finding's files show what was selected."""
    for month, region in [("2", "eu"), ("9", "us"), ("10", "eu"), (NULL, "a%2Fb")]:
        write(table / f"m={month}" / f"r={region}" / "a", {"k": [1], "v": [1]})
    return declare(table, "k string, v string", "PARTITIONED BY (m int, r string)")


def months(finding):
    return {Path(path).parts[-3].removeprefix("m=") for path in finding["files"]}


@pytest.mark.parametrize(
    ("predicate", "expected"),
    [
        ("m = 9", {"9"}),
        ("m >= 9", {"9", "10"}),
        ("m > '2' and r=eu", {"10"}),
        ("m != 9", {"2", "10"}),
        ("M IS NULL", {NULL}),
        ("r = 'a/b' OR m IN (2, 3)", {NULL, "2"}),
        ("NOT (m BETWEEN 3 AND 9)", {"2", "10"}),
    ],
)
def test_where(recolumn, table, drifted, predicate, expected):
    assert months(check(recolumn, drifted, "--where", predicate)[0]) == expected
    assert recolumn.json("check", table, "--where", predicate)["files"] == len(expected)


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("--where", "mm = 1", 'did you mean "m"?'),
        ("--where", "m = 'x'", "is int"),
        ("--where", "m =", "expected a value"),
        ("--where", "", "needs a predicate"),
        ("--where", "(" * 5000, "too deeply"),
        ("--since", "yesterday", "24h"),
        ("--column", "vv", 'did you mean "v"?'),
        ("--ignore", "S999", "no finding"),
        ("--engine", "presto", "choose from"),
        ("--baseline", __file__, "no report"),
        ("--schema", "absent.sql", "absent.sql"),
    ],
    ids=lambda text: text[-20:],
)
def test_a_wrong_option_is_explained(recolumn, drifted, option, value, message):
    assert message in recolumn.run("check", drifted, option, value, status=2).stderr


def test_a_selection_that_matches_nothing_says_so(recolumn, table, drifted):
    for name in (table, drifted):
        assert "Checked 0 files" in recolumn.run("check", name, "--where", "m = 5").stdout


def test_since_and_modification_times(recolumn, table, drifted):
    os.utime(table / "m=2/r=eu/a", (1e9, 1e9))
    two_days_ago = time.time() - 48 * 3600
    os.utime(table / "m=9/r=us/a", (two_days_ago, two_days_ago))
    everything = check(recolumn, drifted)[0]
    assert everything["first_modified"] == "2001-09-09T01:46:40Z"
    assert everything["last_modified"] > everything["first_modified"]
    assert months(check(recolumn, drifted, "--since", "24h")[0]) == {"10", NULL}
    assert months(check(recolumn, drifted, "--since", "7d")[0]) == {"9", "10", NULL}
    assert len(check(recolumn, drifted, "--since", "2001-09-09")[0]["files"]) == 4


def test_column(recolumn, table):
    write(table / "a", {"order id": [1], "s": [{"x": 1, "y": 1}], "k": [1]})
    sql = declare(table, "`order id` string, s struct<x:string,y:string>, k string")
    for option, expected in {
        "order id": ["`order id`"],
        "S": ["s.x", "s.y"],
        "k,s.y": ["k", "s.y"],
    }.items():
        assert [f["column"] for f in check(recolumn, sql, "--column", option)] == expected


def test_ignore(recolumn, drifted):
    report = recolumn.json("check", drifted, "--ignore", "s103,L301")
    assert (report["findings"], report["ignored"]) == ([], 2)


def test_a_proposed_definition_as_ddl_or_glue_json(recolumn, table, tmp_path):
    write(table / "a", {"k": [1]})
    sql = declare(table, "k bigint")
    ddl = tmp_path / "next.sql"
    ddl.write_text("CREATE TABLE t (k string) STORED AS PARQUET LOCATION 's3://shop/t'")
    glue = tmp_path / "next.json"
    printed = recolumn.run("crawl", table, "--print", "glue").stdout
    glue.write_text(printed.replace("bigint", "string"))
    for name, proposal in [(sql, ddl), (table, ddl), (sql, glue)]:
        [finding] = check(recolumn, name, "--schema", proposal)
        assert (finding["code"], names(finding, table)) == ("S103", ["a"])
    assert check(recolumn, table, "--schema", sql, status=0) == []


def test_a_baseline_fails_only_on_what_is_new(recolumn, table, drifted, tmp_path):
    report = tmp_path / "report.json"
    report.write_text(recolumn.run("check", drifted, "--json", status=1).stdout)
    assert all(f["known"] for f in check(recolumn, drifted, "--baseline", report, status=0))
    text = recolumn.run("check", drifted, "--baseline", report).stdout
    assert "no new findings, 2 known" in text
    assert "S103" not in text

    moved = tmp_path / "moved"
    shutil.copytree(table, moved / "t")
    check(recolumn, shutil.copy(drifted, moved), "--baseline", report, status=0)

    write(table / "m=11/r=eu/a", {"k": [1], "v": ["1"]})
    [new] = [f for f in check(recolumn, drifted, "--baseline", report) if not f["known"]]
    assert new["column"] == "k"
    assert new["details"]["new"] == "1 file since the baseline, first m=11/r=eu/a"


def test_a_worse_outcome_in_a_known_file_is_new(recolumn, table, tmp_path):
    write(table / "a", {"k": [1]})
    sql = declare(table, "k string")
    report = tmp_path / "report.json"
    report.write_text(json.dumps(recolumn.json("check", sql, "--engine", "spark-3.3", status=1)))
    findings = check(recolumn, sql, "--baseline", report)
    assert codes(findings) == ["S103"]
    assert not only(findings, "S103")["known"]
