"""What Glue and the Hive Metastore add to a definition: partitions of their own, and a database."""

import base64
import json
from decimal import Decimal
from itertools import groupby

import pyarrow as pa
import pyarrow.orc
import pytest
from catalog_tables import COLUMNS, NOW, ROWS, Entry, every_metastore, under
from checking import check, codes, names, only, run_cure
from remote_tables import raises_fence
from tables import contents, read, write

from tests.services.faults import Fault

RETYPE = "CHANGE COLUMN price cost decimal(5,2)"
RETYPED = (("id", "bigint"), ("qty", "int"), ("cost", "decimal(5,2)"))
PARTITION_WRITE = "BatchUpdatePartition|alter_partitions.*"


def prices(scale):
    return {"price": pa.array([Decimal("1.25")], pa.decimal128(11, scale))}


def make_with_stale_days(catalog, rows, days=("2",)):
    table = catalog.make(["1"], prices(6), columns={"price": "decimal(11,6)"})
    for day in days:
        catalog.add_day(day, rows, columns={"price": "decimal(11,2)"})
    return table


@every_metastore
@pytest.mark.parametrize("file_scale", [2, 6])
def test_repair_cures_a_partition_of_another_type(recolumn, catalog, faults, file_scale):
    table = make_with_stale_days(catalog, prices(file_scale))
    before = catalog.whole()
    finding = only(check(recolumn, table), "N212")
    assert (finding["column"], names(finding, catalog.folder)) == ("price", ["day=2/000000_0"])
    assert finding["outcomes"] == {"trino-434": "wrong", "athena": "wrong"}

    run_cure(finding["cures"][0])
    assert catalog.declared() == [(("price", "decimal(11,6)"),)]
    assert check(recolumn, table, status=0) == []
    faults.clear()
    recolumn.run("repair", table, *NOW)
    assert faults.writes() == []

    recolumn.run("rollback", table, "--yes")
    assert catalog.whole() == before


@every_metastore
def test_alter_cures_it_too(recolumn, catalog):
    table = make_with_stale_days(catalog, prices(2))
    recolumn.run("alter", table, "ALTER COLUMN price TYPE decimal(11,6)", *NOW)
    assert check(recolumn, table, status=0) == []


@every_metastore
def test_a_narrowed_repair_leaves_the_other_partitions_columns(recolumn, catalog):
    table = make_with_stale_days(catalog, prices(2), days=["2", "3"])
    recolumn.run("repair", table, "--where", "day = 2", *NOW)
    types = [entry.columns["price"] for entry in catalog.partitions().values()]
    assert types == ["decimal(11,6)", "decimal(11,6)", "decimal(11,2)"]


@every_metastore
def test_a_change_keeps_a_partitions_other_differences(recolumn, catalog):
    table = catalog.make(["1"])
    catalog.add_day(
        "2", ROWS | {"id": pa.array([1, 2], pa.int32())}, columns=COLUMNS | {"id": "int"}
    )
    catalog.add_day("3", {"id": [1]}, columns={"id": "bigint"})
    before = catalog.whole()

    recolumn.run("alter", table, RETYPE, "ADD COLUMN tax int", *NOW)
    new = dict(RETYPED) | {"tax": "int"}
    found = [list(entry.columns.items()) for entry in catalog.partitions().values()]
    assert found == [list(each.items()) for each in (new, new | {"id": "int"}, new)]

    recolumn.run("rollback", table, "--yes")
    assert catalog.whole() == before


@every_metastore
def test_a_partition_that_comes_during_a_run_or_after_it_follows(recolumn, catalog, faults):
    table = catalog.make()

    def add(_):
        (catalog.folder / "day=3").mkdir()
        catalog.add_partition(["3"], Entry(catalog.folder / "day=3"))

    faults.before(
        add, operation=PARTITION_WRITE, when=lambda _: "cost" in catalog.table().columns, nth=1
    )
    recolumn.run("alter", table, RETYPE, *NOW)
    assert (len(catalog.partitions()), catalog.declared()) == (3, [RETYPED])

    catalog.add_partition(["4"], Entry(catalog.folder / "day=4", dict(RETYPED)))
    recolumn.run("rollback", table, "--yes")
    assert catalog.declared() == [tuple(COLUMNS.items())]


@every_metastore
def test_a_partition_too_late_for_a_switch_stays_with_its_files(
    recolumn, catalog, faults, tmp_path
):
    table = catalog.make()
    rule = faults.before(
        lambda _: catalog.add_day("3"),
        operation=PARTITION_WRITE,
        when=lambda _: "cost" in catalog.table().columns,
        nth=1,
    )
    recolumn.run("alter", table, RETYPE, "--out", tmp_path / "new", "--switch", *NOW, status=None)
    assert rule.fired
    assert [len(rows["id"]) for rows in catalog.rows()] == [2, 2, 2]


@every_metastore
def test_a_lost_reply_leads_to_no_second_write(recolumn, catalog, faults):
    table = catalog.make()
    swap = ("RENAME COLUMN id TO x", "RENAME COLUMN qty TO id", "RENAME COLUMN x TO qty")
    before = catalog.whole()
    recolumn.run("alter", table, *swap, *NOW)
    writes = len(faults.writes())
    # Those before the fence change nothing, and only prove that writing is permitted.
    fence = 1 + [raises_fence(call) for call in faults.writes()].index(True)
    recolumn.run("rollback", table, "--yes")
    assert catalog.whole() == before

    faults.clear()
    faults.inject(
        Fault.LOST_REPLY, operation=f"UpdateTable|alter_table.*|{PARTITION_WRITE}", since=fence
    )
    recolumn.run("alter", table, *swap, *NOW)
    assert catalog.declared() == [(("qty", "bigint"), ("id", "int"), ("price", "string"))]
    # If a connection closes with no reply, curl itself sends the same bytes again at once.
    sent = (c.request.body if c.service == "glue" else c.request.raw for c in faults.writes())
    assert len(list(groupby(sent))) == writes


@every_metastore
@pytest.mark.parametrize("way_on", ["resume", "rollback"])
def test_a_fence_stands_until_the_run_ends(recolumn, catalog, faults, way_on):
    own = {"presto_offline": "", "spark.sql.sources.provider": "hive"}
    table = catalog.make(parameters=own)
    before = catalog.whole()
    faults.inject(Fault.REFUSAL, operation=PARTITION_WRITE, since=2)
    recolumn.run("alter", table, RETYPE, *NOW, status=3)
    assert any(map(raises_fence, faults.calls))
    assert "recolumn resume" in catalog.table().parameters["presto_offline"]
    faults.clear()

    finding = only(check(recolumn, table), "L316")
    assert finding["outcomes"]["trino-434"] == finding["outcomes"]["spark-4.1"] == "error"

    recolumn.run(way_on, table, "--yes")
    assert own.items() <= catalog.table().parameters.items()
    assert catalog.whole() == before if way_on == "rollback" else catalog.declared() == [RETYPED]
    assert check(recolumn, table, status=0) == []


@every_metastore
def test_check_finds_empty_locations_and_unregistered_folders(recolumn, catalog):
    table = catalog.make(["1"])
    catalog.add_partition(["2"], Entry(catalog.folder / "day=2"))
    write(catalog.folder / "day=3/a", ROWS)
    findings = check(recolumn, table)
    assert codes(findings) == ["L312", "L315"]
    finding = only(findings, "L315")
    assert names(finding, catalog.folder) == ["day=3/a"]
    assert set(finding["outcomes"].values()) == {"wrong"}

    run_cure(finding["cures"][0])
    assert list(catalog.partitions()) == ["1", "2", "3"]


@every_metastore
def test_a_partition_of_another_format_fails_only_spark(recolumn, catalog):
    table = catalog.make(["1"])
    (catalog.folder / "day=2").mkdir()
    pyarrow.orc.write_table(pa.table(ROWS), catalog.folder / "day=2/a")
    catalog.add_partition(["2"], Entry(catalog.folder / "day=2", format="orc"))
    [finding] = check(recolumn, table)
    assert finding["code"] == "L314"
    assert finding["outcomes"] == dict.fromkeys(["spark-3.3", "spark-3.5", "spark-4.1"], "error")


@every_metastore
def test_a_partition_of_another_format_is_no_stranger(recolumn, catalog):
    table = catalog.make(["1"])
    (catalog.folder / "day=2").mkdir()
    pyarrow.orc.write_table(pa.table(ROWS), catalog.folder / "day=2/a")
    catalog.add_partition(["2"], Entry(catalog.folder / "day=2", format="orc"))
    before = contents(catalog.folder), catalog.whole()
    assert recolumn.json("repair", table, "--quarantine", *NOW)["run"] is None
    assert (contents(catalog.folder), catalog.whole()) == before
    assert recolumn.json("alter", table, RETYPE, *NOW)["files_changed"] == 2
    assert (
        pyarrow.orc.read_table(catalog.folder / "day=2/a").to_pydict()
        == read(catalog.folder / "day=1/000000_0").to_pydict()
    )


@every_metastore
@pytest.mark.parametrize("overlap", ["same", "above", "below", "partition"])
def test_files_that_another_table_covers_are_refused(recolumn, catalog, tmp_path, overlap):
    table = catalog.make()
    catalog.create(Entry(tmp_path / "orders_raw"), "beside")
    catalog.create(Entry(tmp_path, keys={"day": "int"}), "lists_nothing_of_ours")
    recolumn.run("alter", table, RETYPE, "--dry-run")

    places = {"same": catalog.folder, "above": tmp_path, "below": catalog.folder / "day=2"}
    if overlap == "partition":
        catalog.create(Entry(tmp_path / "latest", keys={"day": "int"}), "other")
        catalog.add_partition(["2"], Entry(places["below"]), "other")
    else:
        catalog.create(Entry(places[overlap]), "other")
    files = contents(catalog.folder)
    assert ".other covers" in recolumn.run("alter", table, RETYPE, *NOW, status=1).stderr
    assert contents(catalog.folder) == files


@every_metastore
def test_the_plan_names_the_views_that_mention_the_table(recolumn, catalog):
    table = catalog.make()
    encoded = base64.b64encode(json.dumps({"originalSql": "SELECT * FROM\norders"}).encode())
    catalog.create_view("by_hive", "SELECT id FROM `Orders` o")
    catalog.create_view("by_trino", f"/* Presto View: {encoded.decode()} */")
    catalog.create_view("unrelated", "SELECT id FROM orders_raw")
    views = recolumn.json("alter", table, RETYPE, "--dry-run")["plan"]["views"]
    assert sorted(views) == ["by_hive", "by_trino"]


@every_metastore
def test_a_database_is_checked_worst_table_first(recolumn, catalog, faults, tmp_path):
    catalog.make()
    for name, columns in {"fails": {"price": "date"}, "lies": {"price": "bigint"}}.items():
        write(tmp_path / name / "a", prices(2) if name == "lies" else {"price": ["x"]})
        catalog.create(Entry(tmp_path / name, columns), name)
    write(tmp_path / "lies/a", prices(2), store_decimal_as_integer=True)
    catalog.create_view("a_view", "SELECT 1")
    catalog.create(Entry(tmp_path / "lake", parameters={"table_type": "ICEBERG"}), "lake")
    catalog.create(Entry(tmp_path / "secret"), "secret")
    faults.inject(Fault.DENIAL, operation="GetTable|get_table_req", target="/secret$")
    database = catalog.address("")

    report = recolumn.json("check", database, status=1)
    tables = {each["table"].removeprefix(database): each for each in report["tables"]}
    assert list(tables) == ["lies", "fails", "orders", "a_view", "lake", "secret"]
    assert [name for name in tables if "note" in tables[name]] == ["a_view", "lake", "secret"]
    assert {f["table"].removeprefix(database) for f in report["findings"]} == {"lies", "fails"}
    text = recolumn.run("check", database, status=1).stdout
    assert text.index("/lies") < text.index("/fails") < text.index("Iceberg")


@under("glue", "3.1")
def test_wrong_addresses_say_what_is_missing(recolumn, catalog):
    write(catalog.folder / "a", ROWS)
    database = catalog.address("").rstrip("/")
    nowhere = database + "_not"
    assert "no such table" in recolumn.run("check", catalog.address(), status=2).stderr
    assert "no database" in recolumn.run("check", nowhere, status=2).stderr
    crawl = ("crawl", catalog.folder, "--yes", "--into")
    assert "no database" in recolumn.run(*crawl, f"{nowhere}/t", status=2).stderr
    assert "underscores" in recolumn.run(*crawl, f"{database}/a-b", status=2).stderr
    assert "names a database" in recolumn.run("repair", database, "--yes", status=2).stderr
    assert "DATABASE/TABLE" in recolumn.run("check", f"{database}/a/b", status=2).stderr
