"""What a new user does first, from end to end, judged by real engines."""

import shlex
from contextlib import closing
from decimal import Decimal

import pyarrow as pa
import pytest
from tables import contents, write

from conformance.engine import EngineError
from conformance.hive import HiveEngine
from tests.services.hive import Hive

pytestmark = pytest.mark.slow


@pytest.fixture
def user(recolumn):
    """Types a command, and approves it. `pytest -s` shows the whole conversation."""

    def type_in(*words, status=0):
        asks = words[0] not in ("check", "history", "explain")
        done = recolumn.run(*words, *(["--yes"] if asks else []), status=None)
        print("$ recolumn", shlex.join(map(str, words)), done.stdout + done.stderr, sep="\n")
        assert done.returncode == status
        return done.stdout

    return type_in


def look_after(user, table, read, stored):
    """The catalog has just called `price` a decimal, and the files hold text."""
    report = user("check", table, status=1)
    *_, cure = (line for line in report.splitlines() if "recolumn repair" in line)
    user(*shlex.split(cure, comments=True)[2:])
    user("check", table)
    rows = read("id, price")
    assert rows == [(n, Decimal(n) / 2) for n in range(1, 5)]
    repaired = stored()
    user("alter", table, "RENAME COLUMN price TO cost")
    assert read("id, cost") == rows
    user("rollback", table)
    assert (read("id, price"), stored()) == (rows, repaired)
    user("compact", table)
    user("vacuum", table)
    user("history", table)
    assert read("id, price") == rows
    assert len(stored()) < len(repaired)


def break_in_glue(aws):
    kept = ("Name", "TableType", "Parameters", "PartitionKeys", "StorageDescriptor")
    table = {key: value for key, value in aws.table("orders").items() if key in kept}
    table["StorageDescriptor"]["Columns"][1]["Type"] = "decimal(9,2)"
    aws.glue.update_table(DatabaseName=aws.database, TableInput=table)


def look_after_in_glue(user, aws, trino):
    def read(columns):
        rows = trino.sql(f"SELECT {columns} FROM glue.{aws.database}.orders ORDER BY id")
        return [(id, Decimal(price)) for id, price in rows]

    assert len(read("id, price")) == 4
    break_in_glue(aws)
    with pytest.raises(EngineError, match="mismatch between the table and partition"):
        read("id, price")
    assert "repair" in user("explain", "mismatch between the table and partition schemas")
    look_after(user, aws.table_uri("orders"), read, lambda: aws.files("orders/"))


def test_a_messy_table_under_glue(user, aws, remote_trino, tmp_path):
    for n in range(1, 5):
        columns = {"id": pa.array([n], pa.int32() if n == 1 else pa.int64()), "price": [str(n / 2)]}
        file = write(tmp_path / "file", columns | ({"note": ["late"]} if n == 4 else {}))
        aws.put(f"orders/day={n % 2}/part-{n}.parquet", file.read_bytes())
    aws.put("orders/_SUCCESS", b"")
    user("crawl", aws.uri("orders"), "--into", aws.table_uri("orders"))
    look_after_in_glue(user, aws, remote_trino)


def test_a_table_from_postgresql(user, aws, remote_trino, postgres):
    postgres.sql("CREATE TABLE orders (id bigint, price text, day int)")
    words = ["--table", "orders", "--out", aws.uri(""), "--into", aws.table_uri("orders")]
    for first, more in ((1, ["--partition-by", "day"]), (3, ["--append"])):
        postgres.sql("TRUNCATE orders")
        postgres.sql(
            "INSERT INTO orders SELECT n, (n / 2.0)::float8, n % 2"
            f" FROM generate_series({first}, {first + 1}) n"
        )
        user("ingest", postgres.uri, *words, *more)
    look_after_in_glue(user, aws, remote_trino)


def test_orc_under_hive(user, table, faults):
    with HiveEngine("hive-4") as engine, closing(Hive(engine, faults)) as hive:
        engine.sql(f"USE {hive.database}")
        engine.sql(
            f"CREATE EXTERNAL TABLE t (id bigint, price string) STORED AS ORC LOCATION '{table}'"
        )
        for n in range(1, 5):
            engine.sql(f"INSERT INTO t VALUES ({n}, '{n / 2}')")
        engine.sql("DROP TABLE t")
        engine.sql(
            "CREATE EXTERNAL TABLE t (id bigint, price decimal(9,2))"
            f" STORED AS ORC LOCATION '{table}'"
        )

        def read(columns):
            return sorted(
                (id, Decimal(price)) for id, price in engine.sql(f"SELECT {columns} FROM t")
            )

        look_after(user, hive.table_uri("t"), read, lambda: contents(table))
