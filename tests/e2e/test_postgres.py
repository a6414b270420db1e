"""`ingest` and `export` against a real PostgreSQL."""

import random
import threading
from datetime import date
from decimal import Decimal

import psycopg
import pyarrow as pa
import pytest
from catalog_tables import NOW, every_catalog
from checking import check, declare
from remote_tables import on_each_s3
from tables import contents, read, rows_of, write, write_orc
from text_tables import declare_text, save

from tests.services.postgres import PASSWORD

TYPES = {
    "boolean": ("true", "false"),
    "smallint": ("-32768", "32767"),
    "integer": ("-2147483648", "0"),
    "bigint": ("-9223372036854775808", "9223372036854775807"),
    "real": ("0.1", "NaN"),
    "double precision": ("0.30000000000000004", "-Infinity"),
    "numeric(38,10)": ("1234567890123456789012345678.0123456789", "-0.0000000001"),
    "numeric(9,2)": ("10000.00", "-0.05"),
    "numeric": ("7", "1.125"),
    "money": ("12.34", "-1000"),
    "text": ("", "żółć '' \\ \n"),
    "varchar(5)": ("ab ", "é"),
    "char(4)": ("ab", "abcd"),
    "bytea": ("\\x00ff", ""),
    "date": ("9999-12-31", "1969-12-31"),
    "timestamp": ("9999-12-31 23:59:59.999999", "1969-12-31 23:59:59.000001"),
    "timestamptz": ("2024-03-09 12:00:00.5+05:30", "2024-10-27 01:30:00+00"),
    "time": ("23:59:59.999999", "00:00"),
    "interval": ("1 year 2 days 03:04:05.678", "-1 month"),
    "uuid": ("0f8fad5b-d9cb-469f-a165-70867728950e", "00000000-0000-0000-0000-000000000000"),
    "json": ('{"b":  1, "a": [1.50]}', "null"),
    "jsonb": ('{"b": 1, "a": [1.50]}', '"x"'),
    "inet": ("10.0.0.1/8", "::1"),
    "integer[]": ("{1,NULL,3}", "{}"),
    "text[]": ('{"a,b",NULL,""}', "{x}"),
    "numeric[]": ("{1.5,100000}", "{NULL}"),
    "date[]": ("{2024-03-09}", "{}"),
    "bytea[]": ('{"\\\\x00ff",NULL}', '{""}'),
    "double precision[]": ("{1e300,NaN,-Infinity}", "{0.1}"),
    "timestamptz[]": ('{"2024-03-09 12:00:00.5+01"}', "{NULL}"),
}


def ingest(recolumn, postgres, out, *options, **more):
    return recolumn.json("ingest", postgres.uri, "--out", out, *NOW, *options, **more)


def export(recolumn, postgres, *words, **more):
    return recolumn.json("export", *words, "--to", postgres.uri, "--yes", **more)


def types_of(postgres, table):
    return postgres.sql(
        "SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute"
        f" WHERE attrelid = '{table}'::regclass AND attnum > 0 ORDER BY attnum"
    )


def test_every_common_type_goes_out_and_back_while_another_connection_writes(
    recolumn, postgres, tmp_path
):
    columns = ", ".join(f'"C {i}" {type}' for i, type in enumerate(TYPES))
    postgres.sql(
        f"CREATE TABLE every (id bigint PRIMARY KEY, {columns});"
        " CREATE TABLE tally AS SELECT 30000::bigint n"
    )
    for i, values in enumerate([*zip(*TYPES.values(), strict=True), [None] * len(TYPES)]):
        literals = ", ".join("NULL" if value is None else f"'{value}'" for value in values)
        postgres.sql(
            f"INSERT INTO every SELECT g * 3 + {i}, {literals} FROM generate_series(0, 9999) g"
        )
    stop, written = threading.Event(), []

    def keep_writing():
        with psycopg.connect(postgres.uri) as other:
            while not stop.is_set():
                # One row at each end, so that readers at different moments would disagree.
                ids = (-1 - len(written), 10**6 + len(written))
                other.execute("INSERT INTO every (id) VALUES (%s), (%s)", ids)
                other.execute("UPDATE tally SET n = n + 2")
                other.commit()
                written.append(ids)

    writer = threading.Thread(target=keep_writing)
    writer.start()
    try:
        report = ingest(
            recolumn, postgres, tmp_path, "--table=every", "--table=tally", "--readers=6"
        )
    finally:
        stop.set()
        writer.join()
    [(count,)] = rows_of(tmp_path / "tally")
    assert 30_000 <= count == report["tables"][0]["rows"] < 30_000 + 2 * len(written)
    assert len(report["tables"][0]["splits"]) == 6
    assert all(
        f["severity"] == "note" for f in check(recolumn, tmp_path / "every", "--scan", status=0)
    )

    export(recolumn, postgres, tmp_path / "every", "--table", "back", "--batch-size", "7001")
    assert types_of(postgres, "back") == types_of(postgres, "every")
    low, high = postgres.sql("SELECT min(id), max(id) FROM back")[0]
    assert -low == high - 10**6 + 1 or count == 30_000
    # json has no equality, and a bare numeric comes back with more zeros.
    cells = ", ".join(
        f'"C {i}"' + ("" if t in ("numeric", "numeric[]") else "::text")
        for i, t in enumerate(TYPES)
    )
    select = f"SELECT id, {cells} FROM %s WHERE id BETWEEN {low} AND {high} ORDER BY id"
    assert postgres.sql(select % "back") == postgres.sql(select % "every")


def test_skewed_keys_are_split_evenly(recolumn, postgres, tmp_path):
    postgres.sql(
        "CREATE TABLE t AS SELECT generate_series(1, 10000)::bigint k"
        " UNION ALL VALUES (1e12::bigint), (NULL)"
    )
    [table] = ingest(recolumn, postgres, tmp_path, "--table=t", "--split-by=k", "--readers=8")[
        "tables"
    ]
    assert len(table["splits"]) == 8 and max(table["splits"]) - min(table["splits"]) < 5
    assert set(rows_of(tmp_path / "t")) == {(k,) for k in [*range(1, 10_001), 10**12, None]}


def test_a_table_with_no_key_is_split_by_its_pages(recolumn, postgres, tmp_path):
    postgres.sql("CREATE TABLE t AS SELECT generate_series(1, 200000) k")
    [table] = ingest(recolumn, postgres, tmp_path, "--table=t", "--threads=3", "--fetch-size=999")[
        "tables"
    ]
    assert len(table["splits"]) == 3 and min(table["splits"]) > 60_000
    assert rows_of(tmp_path / "t") == [(k,) for k in range(1, 200_001)]


def test_a_bare_numeric_gets_one_type_and_keeps_it(recolumn, postgres, tmp_path):
    postgres.sql("CREATE TABLE t (n numeric); INSERT INTO t VALUES (7), (1.125)")
    ingest(recolumn, postgres, tmp_path, "--table=t")
    postgres.sql("DELETE FROM t; INSERT INTO t VALUES (0.5)")
    ingest(recolumn, postgres, tmp_path, "--table=t", "--append")
    assert {read(path).schema.types[0] for path in (tmp_path / "t").iterdir()} == {
        pa.decimal128(38, 3)
    }
    before = contents(tmp_path / "t")
    for value in ("0.0001", "NaN"):
        postgres.sql(f"UPDATE t SET n = '{value}'")
        [refusal] = ingest(recolumn, postgres, tmp_path, "--table=t", "--append", status=1)[
            "refusals"
        ]
        assert refusal["value"].lower() == value.lower()
    assert contents(tmp_path / "t") == before
    ingest(recolumn, postgres, tmp_path / "new", "--table=t", status=1)
    assert not (tmp_path / "new" / "t").exists()


@pytest.mark.parametrize(
    "value",
    [
        "'infinity'::date",
        "'-infinity'::date",
        "'infinity'::timestamp",
        "'-infinity'::timestamptz",
        "'{{1},{2}}'::int[]",
        "1e40",
    ],
)
def test_what_no_column_can_hold_is_refused(recolumn, postgres, tmp_path, value):
    error = ingest(recolumn, postgres, tmp_path / "t", "--query", f"SELECT {value} AS v", status=1)[
        "error"
    ]
    assert "--query" in error["next"]
    assert not (tmp_path / "t").exists()


def test_an_existing_location_is_never_overwritten_unasked(recolumn, postgres, table):
    write(table / "a", {"v": [0]})
    before, query = contents(table), ("--query", "SELECT 1::bigint AS v -- one\n;")
    assert "--overwrite" in ingest(recolumn, postgres, table, *query, status=1)["error"]["next"]
    for option, rows in (("--append", [(0,), (1,)]), ("--overwrite", [(1,)])):
        ingest(recolumn, postgres, table, *query, option, "--dry-run")
        assert contents(table) == before
        ingest(recolumn, postgres, table, *query, option)
        assert rows_of(table) == rows
        recolumn.run("rollback", table, "--yes")
        assert contents(table) == before


@every_catalog
def test_partitions_are_registered_and_appended_to(recolumn, postgres, catalog):
    postgres.sql(
        "CREATE TABLE orders (id int, day text);"
        " INSERT INTO orders VALUES (1, 'a/b'), (2, NULL), (3, 'a/b')"
    )
    options = ("--table=orders", "--into", str(catalog.address()).replace("orders", "{table}"))
    ingest(recolumn, postgres, catalog.home, *options, "--partition-by=day")
    postgres.sql("DELETE FROM orders; INSERT INTO orders VALUES (4, 'c')")
    ingest(recolumn, postgres, catalog.home, *options, "--append")
    assert sorted(path.name for path in catalog.folder.iterdir()) == [
        "day=__HIVE_DEFAULT_PARTITION__",
        "day=a%2Fb",
        "day=c",
    ]
    assert (catalog.table().keys, len(catalog.partitions())) == ({"day": "string"}, 3)
    assert check(recolumn, catalog.address(), "--engine=spark,trino,athena,hive", status=0) == []
    export(recolumn, postgres, catalog.address(), "--mode=replace")
    assert postgres.sql("SELECT * FROM orders ORDER BY id") == [
        (1, "a/b"),
        (2, None),
        (3, "a/b"),
        (4, "c"),
    ]
    for _ in range(2):
        recolumn.run("rollback", catalog.folder, *NOW)
    assert not catalog.exists("orders")


def test_an_empty_partition_value_is_not_made_null_unasked(recolumn, postgres, table):
    options = ("--query", "SELECT 1 AS id, '' AS p", "--partition-by=p")
    assert "--null-if" in ingest(recolumn, postgres, table, *options, status=1)["error"]["next"]
    assert ingest(recolumn, postgres, table, *options, "--null-if=p=")["nulled"] == {"p": 1}


def test_append_converts_to_the_declared_types_and_format(recolumn, postgres, table):
    sql = declare(table, "a decimal(5,1), gone int, d date", stored_as="ORC")
    options = ("--into", sql, "--append")
    ingest(recolumn, postgres, table, "--query", "SELECT '2024-03-09' AS \"D\", 7 AS a", *options)
    assert rows_of(table) == [(Decimal(7), None, date(2024, 3, 9))]
    assert (
        "no column z"
        in ingest(recolumn, postgres, table, "--query", "SELECT 1 z", *options, status=1)["error"][
            "message"
        ]
    )


@on_each_s3
def test_into_an_object_store(recolumn, postgres, place):
    table = place()
    ingest(
        recolumn,
        postgres,
        table.location,
        "--query",
        "SELECT 1 id, 5 AS day",
        "--partition-by=day",
        "--into",
        table,
    )
    [name] = table.files()
    assert name.startswith("day=5/")
    export(recolumn, postgres, table, "--table=back")
    assert postgres.sql("SELECT * FROM back") == [(1, 5)]


def test_names_stay_text(recolumn, postgres, tmp_path):
    postgres.sql(
        """CREATE SCHEMA "S.1"; CREATE TABLE "S.1"."a''""; --" AS SELECT 1 AS "x""; --" """
    )
    name = '''"S.1"."a''""; --"'''
    [table] = ingest(recolumn, postgres, tmp_path, "--table", name)["tables"]
    export(recolumn, postgres, table["location"], "--table", name, "--mode=append")
    assert postgres.sql(f"SELECT * FROM {name}") == [(1,), (1,)]


@pytest.mark.parametrize(
    ("uri", "shown"),
    [
        ("postgresql://app:123/a=b@127.0.0.1/db", "postgresql://app:***@127.0.0.1/db"),
        ("postgresql://app:a/key=b@127.0.0.1/db", "postgresql://app:***"),
        ("jdbc:mysql://app:123;a=b@127.0.0.1/db", "jdbc:mysql://app:***@127.0.0.1/db"),
        ("jdbc:mysql://127.0.0.1:1/db?password=ab@cd&ssl=1", "jdbc:mysql://127.0.0.1:***&ssl=1"),
    ],
)
def test_a_password_that_looks_like_a_port_or_an_option_is_starred_whole(recolumn, uri, shown):
    assert shown in recolumn.run(uri, status=2).stderr


def test_passwords_appear_nowhere(recolumn, postgres, tmp_path, monkeypatch):
    postgres.sql("CREATE TABLE t AS SELECT 1 a")
    bare = postgres.uri.replace(f":{PASSWORD}", "")
    uris = [
        postgres.uri,
        f"{bare}?password={PASSWORD}",
        postgres.uri + "x",
        postgres.uri.replace(PASSWORD, PASSWORD + "%zz"),
    ]
    seen = [
        recolumn.run(
            "ingest",
            uri,
            "--table=t",
            "--out",
            tmp_path / str(i),
            "--yes",
            "--json",
            status=0 if i < 2 else 2,
        )
        for i, uri in enumerate(uris)
    ]
    seen.append(recolumn.run("ingest", postgres.uri, postgres.uri, status=2))
    seen.append(
        recolumn.run("export", tmp_path / "0" / "t", "--to", postgres.uri, "--yes", status=1)
    )
    assert not any(PASSWORD in each.stdout + each.stderr for each in seen)
    assert not any(PASSWORD.encode() in data for data in contents(tmp_path).values())
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    recolumn.run("ingest", bare, "--table=t", "--out", tmp_path / "env", "--yes")


def test_several_formats_go_at_once(recolumn, postgres, tmp_path):
    write(
        tmp_path / "a" / "d=2024-03-09" / "f",
        {"n": pa.array([255], pa.uint8()), "s": [{"k": [Decimal("1.50")]}]},
    )
    write(tmp_path / "a" / "d=2024-03-10" / "f", {"n": pa.array([1], pa.uint8())})
    write_orc(tmp_path / "b" / "f", {"n": [2]})
    save(tmp_path / "c" / "f.csv", "id,zip\n3,007\n")
    assert (
        export(recolumn, postgres, *(tmp_path / name for name in "abc"), "--dry-run")["rows"] == 4
    )
    export(recolumn, postgres, *(tmp_path / name for name in "abc"))
    assert postgres.sql("SELECT n, s::text, d FROM a ORDER BY d") == [
        (255, '{"k":[1.50]}', date(2024, 3, 9)),
        (1, None, date(2024, 3, 10)),
    ]
    assert (postgres.sql("TABLE b"), postgres.sql("TABLE c")) == ([(2,)], [(3, "007")])


@pytest.mark.parametrize(
    ("declared", "text", "target"),
    [
        ("decimal(5,3)", "1.125", "numeric(5,2)"),
        ("string", "abc", "varchar(2)"),
        ("double", "0.1", "real"),
        ("bigint", "9007199254740993", "double precision"),
        ("bigint", "2147483648", "integer"),
        ("timestamp", "2024-03-09 01:02:03.5", "timestamp(0)"),
        ("timestamp", "2024-03-09 01:02:03.000000001", "timestamp"),
        ("int", "-1", "integer CHECK (v > 0)"),
    ],
)
def test_a_value_that_the_target_would_change_leaves_it_as_it_was(
    recolumn, postgres, table, declared, text, target
):
    postgres.sql(f"CREATE TABLE t (v {target})")
    save(table / "a", "\\N\n" * 10 + text + "\n")
    export(
        recolumn,
        postgres,
        declare_text(table, f"v {declared}"),
        "--mode=append",
        "--batch-size=2",
        status=1,
    )
    assert postgres.sql("TABLE t") == []


def test_a_failed_replace_keeps_the_old_table(recolumn, postgres, table):
    postgres.sql("CREATE TABLE t AS SELECT 1 old")
    write(table / "a", {"s": ["fine", "nul\0"]})
    export(recolumn, postgres, table, "--mode=replace", status=1)
    assert postgres.sql("SELECT old FROM t") == [(1,)]


@pytest.mark.parametrize("seed", range(3))
def test_drawn_decimals_keep_every_digit(recolumn, postgres, table, tmp_path, seed):
    draw, columns = random.Random(seed), {}
    for i in range(12):
        digits = draw.randint(1, 38)
        scale = draw.randint(0, digits)
        numbers = [
            draw.randrange(-(10**digits) + 1, 10**digits) // 10 ** draw.randrange(digits)
            for _ in range(300)
        ]
        numbers += [10**power for power in range(digits)] + [0] * (38 - digits)
        columns[f"c{i}"] = pa.array(
            [Decimal(f"{n}e-{scale}") for n in numbers], pa.decimal128(digits, scale)
        )
    write(table / "a", columns)
    export(recolumn, postgres, table)
    assert postgres.sql("TABLE t") == rows_of(table)
    ingest(recolumn, postgres, tmp_path / "back", "--table=t")
    assert rows_of(tmp_path / "back" / "t") == rows_of(table)
