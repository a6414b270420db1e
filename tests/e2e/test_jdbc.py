"""ingest and export through JDBC, against real PostgreSQL and MySQL."""

import uuid
from contextlib import closing
from datetime import date, datetime, timezone
from decimal import Decimal
from types import SimpleNamespace

import pyarrow as pa
import pytest
from tables import contents, read, rows_of, write

from tests.services.java import artifacts
from tests.services.mysql import MySql
from tests.services.postgres import PASSWORD, USER
from tests.services.spark_clusters import options_for, spark_variables

UTC = timezone.utc


@pytest.fixture(scope="session")
def mysql_server():
    with closing(MySql()) as server:
        yield server


@pytest.fixture
def mysql(mysql_server):
    name = f"test{uuid.uuid4().hex[:12]}"
    mysql_server.sql(f"CREATE DATABASE {name}")
    return SimpleNamespace(
        url=mysql_server.url(name),
        sql=lambda text: mysql_server.sql(f"SET time_zone = '+00:00', sql_mode = ''; {text}", name),
        tables="SHOW TABLES",
        numbers="SET cte_max_recursion_depth = 99999; INSERT INTO t WITH RECURSIVE n(i) AS"
        " (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000) SELECT i FROM n",
    )


@pytest.fixture
def postgresql(postgres, postgres_server):
    place = f"127.0.0.1:{postgres_server.port}/{postgres.name}"
    return SimpleNamespace(
        url=f"jdbc:postgresql://{place}?user={USER}&password={PASSWORD}",
        sql=postgres.sql,
        tables="SELECT tablename::text FROM pg_tables WHERE schemaname = 'public' ORDER BY 1",
        numbers="INSERT INTO t SELECT generate_series(1, 10000)",
    )


@pytest.fixture(params=["postgresql", pytest.param("mysql", marks=pytest.mark.slow)])
def database(request):
    return request.getfixturevalue(request.param)


def out_and_back(notebook, database, out):
    """The Hive types, and the first row of the files. Both tables then show the same."""
    notebook("ingest", database.url, table="t", out=out, yes=True)
    notebook("export", out / "t", to=database.url, table="back", yes=True)
    notebook("ingest", database.url, table="back", out=out, yes=True)
    assert repr(sorted(rows_of(out / "back"))) == repr(sorted(rows_of(out / "t")))
    assert database.sql(database.tables) == [("back",), ("t",)]
    return [column["type"] for column in notebook("crawl", out / "t")["columns"]], min(
        rows_of(out / "t")
    )


def make(database, cases):
    columns = ", ".join(f"c{number} {case[0]}" for number, case in enumerate(cases))
    database.sql(f"CREATE TABLE t (id int PRIMARY KEY, {columns})")
    database.sql(f"INSERT INTO t VALUES (1, {', '.join(case[1] for case in cases)})")
    database.sql("INSERT INTO t (id) VALUES (2)")


COMMON = [
    ("smallint", "-32768", "smallint", -32768),
    ("bigint", "-9223372036854775808", "bigint", -(2**63)),
    ("double precision", "1e23", "double", 1e23),
    ("double precision", "0.30000000000000004", "double", 0.1 + 0.2),
    (
        "decimal(38,10)",
        "-1234567890123456789012345678.0123456789",
        "decimal(38,10)",
        Decimal("-1234567890123456789012345678.0123456789"),
    ),
    ("varchar(9)", "' it''s 😀 '", "string", " it's 😀 "),
    ("text", "''", "string", ""),
    ("date", "'9999-12-31'", "date", date.max),
    ("date", "'1582-10-10'", "date", date(1582, 10, 10)),
    ("time", "'23:59:59'", "string", "23:59:59"),
]
# Clocks in the session's zone skip this time.
SKIPPED = datetime(2024, 3, 10, 2, 30, 0, 123456, UTC)


def test_postgresql_out_and_back(notebook, postgresql, tmp_path):
    cases = [
        *COMMON,
        ("boolean", "true", "boolean", True),
        ("real", "16777216", "float", 16777216.0),
        ("double precision", "'-Infinity'", "double", float("-inf")),
        ("numeric", "1.125", "decimal(38,3)", Decimal("1.125")),
        ("bytea", "'\\x00ff'", "binary", b"\0\xff"),
        ("timestamp", "'2024-03-10 02:30:00.123456'", "timestamp", SKIPPED),
        ("timestamptz", "'0001-01-01 05:00+02'", "timestamp", datetime(1, 1, 1, 3, tzinfo=UTC)),
        ("jsonb", """'{"a": 1}'""", "string", '{"a": 1}'),
    ]
    make(postgresql, cases)
    types, row = out_and_back(notebook, postgresql, tmp_path)
    assert (types[1:], list(row[1:])) == ([case[2] for case in cases], [case[3] for case in cases])
    same = ", ".join(
        f"c{number}::text" for number, case in enumerate(cases) if case[0] != "timestamptz"
    )
    assert postgresql.sql(f"SELECT {same} FROM back ORDER BY id") == postgresql.sql(
        f"SELECT {same} FROM t ORDER BY id"
    )


@pytest.mark.slow
def test_mysql_out_and_back(notebook, mysql, tmp_path):
    cases = [
        *COMMON,
        ("tinyint(1)", "5", "tinyint", 5),
        ("tinyint unsigned", "255", "smallint", 255),
        ("int unsigned", "4294967295", "bigint", 2**32 - 1),
        ("bigint unsigned", "18446744073709551615", "decimal(20,0)", 2**64 - 1),
        ("float", "16777215", "float", 16777215.0),
        ("year", "2024", "smallint", 2024),
        ("varbinary(4)", "x'00ff'", "binary", b"\0\xff"),
        ("datetime(6)", "'2024-03-10 02:30:00.123456'", "timestamp", SKIPPED),
        ("timestamp(6)", "'2024-03-10 02:30:00.123456'", "timestamp", SKIPPED),
        ("enum('a', 'b')", "'b'", "string", "b"),
        ("json", """'{"a": 1}'""", "string", '{"a": 1}'),
        ("decimal(65,30)", "-1.125", "decimal(38,3)", Decimal("-1.125")),
        ("bit(9)", "257", "decimal(20,0)", 257),
    ]
    make(mysql, cases)
    types, row = out_and_back(notebook, mysql, tmp_path)
    assert (types[1:], list(row[1:])) == ([case[2] for case in cases], [case[3] for case in cases])
    same = ", ".join(f"c{number}" for number in range(len(cases) - 2))
    assert mysql.sql(f"SELECT {same} FROM back ORDER BY id") == mysql.sql(
        f"SELECT {same} FROM t ORDER BY id"
    )


@pytest.mark.slow
def test_a_zero_date_is_refused_by_name(notebook, mysql, tmp_path):
    mysql.sql("CREATE TABLE t (born date); INSERT INTO t VALUES ('2024-01-01'), ('0000-00-00')")
    refused = notebook(
        "ingest", mysql.url, table="t", out=tmp_path / "out", yes=True, fails="RefusedError"
    )
    assert [(each["column"], each["value"]) for each in refused["refusals"]] == [
        ("born", "0000-00-00")
    ]
    assert contents(tmp_path / "out") == {}
    notebook("ingest", mysql.url, table="t", out=tmp_path / "out", null_if="0000-00-00", yes=True)
    assert rows_of(tmp_path / "out" / "t") == [(date(2024, 1, 1),), (None,)]


def test_skewed_keys_split_evenly_and_tables_load_at_once(notebook, database, tmp_path):
    database.sql("CREATE TABLE t (k bigint)")
    database.sql(database.numbers)
    database.sql("INSERT INTO t VALUES (1000000000000), (NULL)")
    database.sql("CREATE TABLE empty_one (k int)")
    report = notebook(
        "ingest",
        database.url,
        table=["t", "empty_one"],
        out=tmp_path,
        split_by="k",
        readers=8,
        yes=True,
    )
    assert [set(table["splits"]) for table in report["tables"]] == [{1250, 1251}, {0}]
    assert set(rows_of(tmp_path / "t")) == {(k,) for k in [*range(1, 10001), 10**12, None]}
    assert read(next((tmp_path / "empty_one").iterdir())).column_names == ["k"]


def test_partitions_there_and_back(notebook, database, tmp_path):
    database.sql("CREATE TABLE t (id int PRIMARY KEY, region varchar(20))")
    database.sql("INSERT INTO t VALUES (1, 'b'), (2, 'it''s'), (3, 'b'), (4, NULL), (5, 'it''s')")
    query = "SELECT * FROM t -- all\n;"
    notebook(
        "ingest",
        database.url,
        query=query,
        out=tmp_path / "t",
        partition_by="region",
        readers=3,
        into=tmp_path / "t.sql",
        yes=True,
    )
    assert sorted(rows_of(tmp_path / "t" / "region=it%27s")) == [(2,), (5,)]
    assert len(contents(tmp_path / "t")) == 3
    before = database.sql("SELECT * FROM t ORDER BY id")
    database.sql("DELETE FROM t WHERE id > 1")
    assert (
        "exists"
        in notebook("export", tmp_path / "t.sql", to=database.url, yes=True, fails="RefusedError")[
            "text"
        ]
    )
    notebook("export", tmp_path / "t.sql", to=database.url, mode="replace", batch_size=2, yes=True)
    assert database.sql("SELECT * FROM t ORDER BY id") == before
    assert database.sql(database.tables) == [("t",)]


def test_an_append_that_would_change_a_value_or_fails_leaves_the_target(notebook, database, table):
    kind = "datetime(3)" if "mysql" in database.url else "timestamp(3)"
    database.sql(
        "CREATE TABLE t (id int PRIMARY KEY, price decimal(5,1), name varchar(3),"
        f" at {kind}, doc json)"
    )
    good = {
        "id": [1],
        "price": [Decimal("1.50")],
        "name": ["abc"],
        "at": [datetime(2024, 1, 1, 0, 0, 0, 120000)],
    }

    def append(fails=None, **other):
        write(table / "a.parquet", good | other)
        return notebook("export", table, to=database.url, mode="append", yes=True, fails=fails)

    assert append()["rows"] == 1
    before = database.sql("SELECT * FROM t")
    assert [str(cell) for cell in before[0][:3]] == ["1", "1.5", "abc"]
    assert append("RefusedError", id=[2], price=[Decimal("1.55")])["refusals"][0]["value"] == "1.55"
    assert append("RefusedError", id=[2], name=["abc "])["refusals"][0]["column"] == "name"
    assert (
        "3 digits"
        in append("RefusedError", id=[2], at=[datetime(2024, 1, 1, 0, 0, 0, 123400)])["text"]
    )
    assert "unseen" in append("RefusedError", id=[2], doc=["{}"])["text"]
    assert "SQLSTATE 23" in append("RefusedError")["text"]
    assert (database.sql("SELECT * FROM t"), database.sql(database.tables)) == (before, [("t",)])


def test_odd_names_and_nested_values_stay_text(notebook, database, table):
    name = 'a"`; DROP TABLE x --'
    write(table / "a.parquet", {name: pa.array([{"k": [1, None]}]), "line": ["a\nb\\"]})
    notebook("export", table, to=database.url, table="it's", yes=True)
    notebook("ingest", database.url, table="it's", out=table.parent / "out", yes=True)
    assert rows_of(table.parent / "out" / "it_s") == [('{"k":[1,null]}', "a\nb\\")]


def test_failures_name_their_cause_and_no_password(notebook, postgresql, tmp_path):
    def text(url, fails, **options):
        said = notebook("ingest", url, out=tmp_path / "out", yes=True, fails=fails, **options)
        assert PASSWORD not in str(said)
        return said["text"]

    assert "no table gone" in text(postgresql.url, "NotFoundError", table="gone")
    assert "password authentication failed" in text(postgresql.url + "x", "StorageError", table="t")
    late = "SELECT 1 / (i - 2) AS n FROM generate_series(1, 3) i"
    assert "division by zero" in text(postgresql.url, "StorageError", query=late)
    assert "ojdbc11.jar" in text(
        f"jdbc:oracle:thin:app/{PASSWORD}@127.0.0.1:1/x", "UsageError", table="t"
    )
    assert "mssql-jdbc.jar" in text(
        f"jdbc:sqlserver://127.0.0.1:1;password={PASSWORD}", "UsageError", table="t"
    )
    assert "jdbc:snowflake:" in text("jdbc:other://127.0.0.1", "UsageError", table="t")
    assert contents(tmp_path) == {}


@pytest.mark.slow
@pytest.mark.parametrize("version", ["3.3", "3.5"])
def test_the_command_takes_jars_and_a_password_from_the_environment(
    recolumn, postgresql, tmp_path, version
):
    postgresql.sql("CREATE TABLE t AS SELECT 7 AS id, 1.50 AS price")
    url = postgresql.url.partition("&")[0]
    variables = spark_variables(version) | {"RECOLUMN_JDBC_PASSWORD": PASSWORD}
    words = [*options_for("local[2]"), "--jars", artifacts("postgresql-jdbc")[0], "--yes"]
    recolumn.run("ingest", url, "--table", "t", "--out", tmp_path, *words, env=variables)
    recolumn.run("export", tmp_path / "t", "--to", url, "--table", "back", *words, env=variables)
    assert postgresql.sql("SELECT * FROM back") == [(7, Decimal("1.50"))]
    assert not any(PASSWORD.encode() in data for data in contents(tmp_path).values())
