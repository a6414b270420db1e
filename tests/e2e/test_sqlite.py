"""`ingest` and `export` with SQLite, and with its driver named like any other."""

import sqlite3
from contextlib import closing
from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
import pytest
from conftest import CHECKOUT
from tables import read, rows_of, write

DRIVER = CHECKOUT / "build" / "lib" / "libadbc_driver_sqlite.so"


@pytest.fixture
def database(tmp_path):
    with closing(sqlite3.connect(tmp_path / "a #1.db", autocommit=True)) as connection:
        yield connection


@pytest.fixture
def uri(tmp_path):
    return f"sqlite:///{tmp_path}/a #1.db"


def test_types_come_from_all_the_values(recolumn, database, uri, tmp_path):
    database.execute(
        "CREATE TABLE t (late, mixed, big, flag BOOLEAN, five TINYINT(1),"
        " d DATE, p DECIMAL(5,2), b BLOB, empty INTEGER)"
    )
    database.executemany(
        "INSERT INTO t (mixed, big) VALUES (?, ?)", [(1, 0.30000000000000004)] * 5000
    )
    database.execute(
        "INSERT INTO t VALUES ('x', 0.5, 9007199254740993, 1, 5, '9999-12-31', 1.1, x'00', NULL)"
    )
    recolumn.run("ingest", uri, "--table=t", "--out", tmp_path, "--fetch-size=100", "--yes")
    first, *_, last = rows_of(tmp_path / "t")
    assert (first[1], float(first[2])) == (1.0, 0.30000000000000004)
    assert last == (
        "x",
        0.5,
        "9007199254740993",
        True,
        5,
        date(9999, 12, 31),
        Decimal("1.10"),
        b"\0",
        None,
    )


def test_a_zero_date_is_refused_by_name(recolumn, database, uri, tmp_path):
    database.executescript("CREATE TABLE t (d DATE); INSERT INTO t VALUES ('0000-00-00')")
    [refusal] = recolumn.json("ingest", uri, "--table=t", "--out", tmp_path, "--yes", status=1)[
        "refusals"
    ]
    assert (refusal["column"], refusal["value"]) == ("d", "0000-00-00")


def test_out_and_back(recolumn, uri, table, tmp_path):
    columns = {
        "n": [1, None],
        "wide": pa.array([Decimal("1234567890123456789.10"), None], pa.decimal128(21, 2)),
        "price": pa.array([Decimal("0.10"), Decimal(7)], pa.decimal128(9, 2)),
        "s": ["007", ""],
        "ok": [True, False],
        "d": [date(2024, 3, 9), None],
        "t": pa.array([datetime(2024, 3, 9, 1, 2, 3, 4), None], pa.timestamp("us", "UTC")),
    }
    write(table / "a", columns)
    recolumn.run("export", table, "--to", uri, "--dry-run")
    assert not list(tmp_path.glob("*.db"))
    recolumn.run("export", table, "--to", uri, "--batch-size=1", "--yes")
    recolumn.run("ingest", uri, "--table=t", "--out", tmp_path / "back", "--yes")
    [file] = (tmp_path / "back" / "t").iterdir()
    assert read(file) == pa.table(columns)


@pytest.mark.parametrize(
    ("value", "type"),
    [
        ("007", "INTEGER"),
        (2**53 + 1, "REAL"),
        (float("nan"), "REAL"),
        (Decimal("1234567890123456789.1"), "NUMERIC"),
    ],
)
def test_what_sqlite_would_change_is_refused(recolumn, database, uri, table, value, type):
    database.execute(f"CREATE TABLE t (v {type})")
    write(table / "a", {"v": [None, value]})
    recolumn.run("export", table, "--to", uri, "--mode=append", "--yes", status=1)
    assert database.execute("SELECT * FROM t").fetchall() == []


def test_append_takes_what_keeps_its_value(recolumn, database, uri, table):
    database.execute("CREATE TABLE t (extra, V NUMERIC, w TEXT)")
    write(table / "a", {"w": [5], "v": [Decimal("1.50")]})
    recolumn.run("export", table, "--to", uri, "--mode=append", "--yes")
    assert database.execute("SELECT * FROM t").fetchall() == [(None, 1.5, "5")]


def test_another_driver(recolumn, table, tmp_path):
    write(table / "a", {"n": [1, 2], "s": ["a", None]})
    uri, options = f"file:{tmp_path}/other.db", ("--driver", DRIVER, "--yes")
    assert "--driver" in recolumn.run("export", table, "--to", uri, status=2).stderr
    recolumn.run("export", table, "--to", uri, *options)
    recolumn.run("export", table, "--to", uri, *options, status=1)
    recolumn.run("export", table, "--to", uri, "--mode=append", *options)
    recolumn.run("ingest", uri, "--table=t", "--out", tmp_path / "back", *options)
    assert rows_of(tmp_path / "back" / "t") == rows_of(table) * 2
