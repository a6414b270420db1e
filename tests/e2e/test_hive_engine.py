"""Real Hive writes the tables, recolumn changes them, and Hive reads them."""

from contextlib import closing
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import pytest
from catalog_tables import NOW
from checking import check
from tables import contents

from conformance.engine import EngineError
from conformance.hive import HiveEngine
from tests.services.faults import Fault
from tests.services.hive import Hive

pytestmark = pytest.mark.slow

STORAGE = {
    "text": "STORED AS TEXTFILE",
    "orc": "STORED AS ORC",
    "acid": "STORED AS ORC TBLPROPERTIES ('transactional'='true')",
    "insert-only": (
        "STORED AS TEXTFILE"
        " TBLPROPERTIES ('transactional'='true', 'transactional_properties'='insert_only')"
    ),
}
# Each with its columns afterwards, and the row that they should show.
CHANGES = {
    "move": ("CHANGE COLUMN c1 c1 int AFTER c2", "c2, c1", (2, 1)),
    "retype": ("CHANGE COLUMN c1 c1 varchar(10)", "c1, c2", ("1", 2)),
    "rename": ("CHANGE COLUMN c1 c1_1 int", "c1_1, c2", (1, 2)),
}


@pytest.fixture(scope="module", params=["hive-3.1", "hive-4"])
def engine(request):
    with HiveEngine(request.param) as running:
        yield running


class Warehouse:
    def __init__(self, engine, hive):
        self.engine, self.hive, self.sql = engine, hive, engine.sql
        self.address = hive.table_uri("t")
        self.sql(f"USE {hive.database}")

    def create(self, kind, columns="c1 int, c2 int", rows="(1, 2)", name="t", clauses=""):
        external = "EXTERNAL" if kind in ("text", "orc") else ""
        self.sql(f"CREATE {external} TABLE {name} ({columns}) {clauses} {STORAGE[kind]}")
        self.sql(f"INSERT INTO {name} VALUES {rows}")

    def rows(self, what="*", where="true"):
        return sorted(self.sql(f"SELECT {what} FROM t WHERE {where}"))

    def files(self):
        """Without Hadoop's checksums and Hive's staging folders."""
        return {n: data for n, data in contents(self.folder()).items() if "/." not in f"/{n}"}

    def folder(self):
        return Path(self.hive.table("t")["sd"]["location"].removeprefix("file:"))

    def locks(self):
        return self.hive.call("show_locks", rqst={"dbname": self.hive.database}).get("locks", [])

    def begin_write(self):
        call = self.hive.call
        [id] = call("open_txns", rqst={"num_txns": 1, "user": "u", "hostname": "h"})["txn_ids"]
        where = {"dbName": self.hive.database, "tableName": "t", "txnIds": [id]}
        [write] = call("allocate_table_write_ids", rqst=where)["txnToWriteIds"]
        return id, write["writeId"]


@pytest.fixture
def house(engine, faults):
    with closing(Hive(engine, faults)) as hive:
        yield Warehouse(engine, hive)


def alter(recolumn, house, *words, **options):
    return recolumn.json("alter", house.address, *words, *NOW, **options)


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("kind", ["text", "orc", "acid"])
def test_the_nine_cases(recolumn, house, kind, change):
    words, columns, expected = CHANGES[change]
    house.create(kind, name="plain")
    try:
        house.sql(f"ALTER TABLE plain {words}")
        [row] = house.sql(f"SELECT {columns} FROM plain")
        alone = "ok" if row == expected else "null" if None in row else "wrong"
    except EngineError:
        alone = "refused"

    house.create(kind)
    plan = alter(recolumn, house, words)["plan"]
    assert plan["catalog_alone"][house.engine.name]["outcome"] == alone
    assert house.rows() == house.rows(columns) == [expected]
    assert check(recolumn, house.address, "--scan", "--engine", house.engine.name, status=0) == []
    recolumn.run("rollback", house.address, *NOW)
    assert house.rows("c1, c2") == [(1, 2)]


def test_updates_and_deletes_still_match_and_hive_compacts_them(recolumn, house):
    rows = ", ".join(f"({i}, '{i}.5', 'gone', {i % 2})" for i in range(8))
    clauses = "PARTITIONED BY (p int) CLUSTERED BY (id) INTO 2 BUCKETS"
    house.create("acid", "id int, price string, junk string", rows, clauses=clauses)
    house.sql("INSERT INTO t VALUES (8, '1', 'gone', 0)")
    house.sql("DELETE FROM t WHERE id = 8")
    house.engine.compact("t PARTITION (p=0)")
    house.sql("UPDATE t SET price = '9.25' WHERE id IN (1, 2)")
    house.sql("DELETE FROM t WHERE id IN (3, 4)")
    names = list(house.files())
    assert {name.split("/")[1].split("_")[0] for name in names} >= {"delta", "delete"}

    alter(recolumn, house, "CHANGE COLUMN price cost decimal(5,2) FIRST", "DROP COLUMN junk")
    costs = {0: "0.5", 1: "9.25", 2: "9.25", 5: "5.5", 6: "6.5", 7: "7.5"}
    expected = sorted((Decimal(cost), id, id % 2) for id, cost in costs.items())
    assert (house.rows(), house.locks()) == (expected, [])
    assert house.files().keys() == set(names)
    assert house.rows("id", "cost > 9") == [(1,), (2,)]

    house.sql("INSERT INTO t VALUES (0.75, 0, 0)")
    assert house.rows("min(cost), max(cost)") == [(Decimal("0.5"), Decimal("9.25"))]
    house.sql("DELETE FROM t WHERE id = 0")
    for p, kind in ((0, "minor"), (0, "major"), (1, "major")):
        if kind == "major" or house.engine.name == "hive-3.1":
            house.engine.compact(f"t PARTITION (p={p})", kind)
        assert house.rows() == expected[1:]
    assert {name.split("/")[1][:5] for name in house.files()} == {"base_"}
    assert "cannot roll back" in recolumn.run("rollback", house.address, *NOW, status=1).stderr


def test_hive_goes_on_writing_and_trusts_no_old_statistics(recolumn, house):
    house.create("acid", rows="(9, 2), (10, 2)")
    alter(recolumn, house, CHANGES["retype"][0], "ALTER COLUMN c2 TYPE decimal(5,1)")
    house.sql("INSERT INTO t VALUES ('11', 2.5)")
    assert house.rows("max(c1), max(c2), count(c1)") == [("9", Decimal("2.5"), 3)]


def test_an_insert_only_table(recolumn, house):
    house.create("insert-only")
    house.sql("INSERT INTO t VALUES (3, 4)")
    alter(recolumn, house, CHANGES["move"][0])
    assert house.rows() == [(2, 1), (4, 3)]
    assert house.hive.faults.named("lock")


def test_open_and_aborted_writes_and_compactions_are_refused(recolumn, house):
    house.create("acid")
    house.sql("INSERT INTO t VALUES (3, 4)")
    before = house.files()

    def refusal():
        return alter(recolumn, house, "DROP COLUMN c1", status=1)["error"]["message"]

    transaction, write = house.begin_write()
    assert "transaction is open" in refusal()
    house.hive.call("abort_txn", rqst={"txnid": transaction})
    aborted = house.folder() / f"delta_{write:07}_{write:07}_0000"
    aborted.mkdir()
    assert "aborted" in refusal()
    aborted.rmdir()
    house.sql("ALTER TABLE t COMPACT 'major'")
    assert "compaction" in refusal()
    assert house.files() == before
    house.engine.finish_compaction()
    alter(recolumn, house, "DROP COLUMN c1")
    assert house.rows() == [(2,), (4,)]


def test_a_readers_lock_is_respected(recolumn, house):
    house.create("acid")
    before = house.files()
    component = {"type": 1, "level": 2, "dbname": house.hive.database, "tablename": "t"}
    request = {"component": [component | {"operationType": 1}], "user": "u", "hostname": "h"}
    lock = house.hive.call("lock", rqst=request)["lockid"]
    error = alter(recolumn, house, "DROP COLUMN c1", "--lock-wait", "0.5", status=1)["error"]
    assert "--lock-wait" in error["next"]
    assert (house.files(), len(house.locks())) == (before, 1)
    house.hive.call("unlock", rqst={"lockid": lock})


def test_publishing_stops_when_the_heartbeat_is_lost(recolumn, house, faults):
    house.create("acid")
    before = house.files()
    faults.inject(Fault.REFUSAL, operation="heartbeat")
    assert "lock" in alter(recolumn, house, CHANGES["move"][0], status=3)["error"]["message"]
    assert house.files() == before
    with pytest.raises(EngineError):
        house.rows()
    faults.clear()
    recolumn.run("resume", house.address, *NOW)
    assert (house.rows(), house.locks()) == ([(2, 1)], [])


def test_a_compaction_that_begins_during_the_run_stops_it(recolumn, house, faults):
    house.create("acid")
    house.sql("INSERT INTO t VALUES (3, 4)")
    before, request = house.files(), {"dbname": house.hive.database, "tablename": "t", "type": 2}
    faults.before(
        lambda _: house.hive.call("compact", rqst=request), operation="alter_table.*", nth=1
    )
    assert "compaction" in alter(recolumn, house, "DROP COLUMN c1", status=1)["error"]["message"]
    assert (house.files(), house.rows()) == (before, [(1, 2), (3, 4)])
    house.engine.finish_compaction()


@pytest.mark.parametrize("kind", ["text", "orc"])
def test_the_fence_stops_hive(recolumn, house, faults, kind):
    house.create(kind)
    seen = []

    def query(_):
        try:
            seen.append(house.rows("c1, c2"))
        except EngineError:
            seen.append("stopped")

    faults.after(query, operation="alter_table.*")
    plan = alter(recolumn, house, CHANGES["move"][0])["plan"]
    assert any("hive" in reader.lower() for reader in plan["fence"]["stops"])
    assert "stopped" in seen and all(each in ("stopped", [(1, 2)]) for each in seen)


@pytest.mark.parametrize(
    ("kind", "target"), [("text", "orc"), ("text", "parquet"), ("orc", "parquet")]
)
def test_hive_reads_what_convert_writes(recolumn, house, kind, target):
    columns = "id int, d decimal(9,2), day date, ts timestamp, c char(4), f float, b binary"
    row = "(1, 1.25, '2024-03-09', '2024-03-09 01:02:03.456', 'ab', 0.1, 'xy', 7)"
    clauses = "PARTITIONED BY (p int) CLUSTERED BY (id) INTO 2 BUCKETS"
    house.create(kind, columns, row, clauses=clauses)
    before = house.rows()
    assert before[0][1:4] == (
        Decimal("1.25"),
        date(2024, 3, 9),
        datetime(2024, 3, 9, 1, 2, 3, 456000),
    )
    recolumn.run("convert", house.address, "--to", target, *NOW)
    assert house.rows() == before
    assert target in house.hive.partitions("t")[0]["sd"]["inputFormat"].lower()
    recolumn.run("rollback", house.address, *NOW)
    assert house.rows() == before
