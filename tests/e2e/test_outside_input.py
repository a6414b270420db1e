"""Odd addresses, names and settings for databases, catalogs, stores and Spark."""

import json
import os
import socket
import sqlite3
import sys
from contextlib import closing

import pyarrow as pa
import pytest
from tables import contents, write

import recolumn as rc


def test_two_columns_are_not_appended_to_one(recolumn, table, tmp_path):
    origins = {
        "a": {"name": "a", "type": "bigint", "postgresql": "bigint"},
        "a_2": {"name": "A", "type": "bigint", "postgresql": "bigint"},
    }
    metadata = {"recolumn.origin": json.dumps(origins)}
    write(table / "a.parquet", pa.table({"a": [1], "a_2": [2]}, metadata=metadata))
    with closing(sqlite3.connect(tmp_path / "a.db", autocommit=True)) as database:
        database.execute("CREATE TABLE t (a INTEGER)")
        uri = f"sqlite:///{tmp_path}/a.db"
        refused = recolumn.run("export", table, "--to", uri, "--mode=append", "--yes", status=1)
        assert "only one column for a and A" in refused.stdout + refused.stderr
        assert database.execute("SELECT * FROM t").fetchall() == []


def test_very_long_names_and_uris_are_refused(recolumn, tmp_path):
    long = "x" * 100_000
    (tmp_path / "a.db").touch()
    ingest = ["ingest", "--out", tmp_path / "out", "--dry-run"]
    for arguments, words in [
        ([f"sqlite:///{tmp_path}/a.db", "--table", long], "too long for a table's name"),
        ([f"nodb://user:{long}@host/db", "--table=t"], "at most 16,384 characters"),
        (["nodb://", f"nodb://user:{long}@host/db", "--table=t"], "too long to show"),
    ]:
        assert words in recolumn.run(*ingest, *arguments, status=2).stderr


def test_only_the_password_of_a_stray_uri_is_starred(recolumn):
    said = recolumn.run("ingest", "--out=o", "nodb://", "nodb://u:sesame@host/db", status=2).stderr
    assert "nodb://u:***@host/db" in said


@pytest.fixture
def deaf_server(monkeypatch, tmp_path):
    """A port of our own that refuses connections, and is HDFS's gateway too."""
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{deaf.getsockname()[1]}"
        monkeypatch.setenv("RECOLUMN_WEBHDFS", f"http://user:sesame@{place}")
        monkeypatch.setenv("HADOOP_CONF_DIR", str(tmp_path))
        yield place


@pytest.mark.parametrize(
    "address",
    ["hive://u:open/sesame@{0}/db/t", "hive://{0}/sesame@{0}", "hdfs://u:open/sesame@{0}/t"],
)
def test_a_password_with_a_slash_is_not_shown(recolumn, deaf_server, address):
    error = recolumn.json("check", address.format(deaf_server), status=2)["error"]
    assert error["kind"] == "usage"
    assert "sesame" not in json.dumps(error)


def test_a_gateways_password_is_not_shown(recolumn, deaf_server):
    said = recolumn.run("check", "hdfs://cluster/t", status=2).stderr
    assert deaf_server in said
    assert "sesame" not in said


@pytest.mark.parametrize("safe_path", ["", "1"])
def test_pyspark_is_found_first_on_the_python_path(recolumn, table, tmp_path, safe_path):
    write(table / "a.parquet", {"a": [1]})
    (tmp_path / "pyspark.py").write_text("raise RuntimeError('this very pyspark')")
    settings = {
        "PYTHONPATH": tmp_path,
        "PYTHONSAFEPATH": safe_path,
        "RECOLUMN_PYTHON": sys.executable,
        "SPARK_HOME": "",
    }
    failed = recolumn.run("check", table, "--spark=local", status=2, env=os.environ | settings)
    assert "this very pyspark" in failed.stderr


@pytest.mark.parametrize("empty", [[], {}, ()])
def test_an_empty_collection_approves_nothing(table, empty):
    write(table / "a.parquet", {"a": [1], "b": [2]})
    before = contents(table)
    with pytest.raises(rc.UsageError, match="--yes needs a value"):
        rc.alter(table, "DROP COLUMN b", yes=empty)
    assert contents(table) == before
