"""What every catalog does alike: the SQL file, Glue and the Hive Metastore."""

from decimal import Decimal

import pyarrow as pa
import pytest
from catalog_tables import (
    COLUMNS,
    NOW,
    ROWS,
    Entry,
    SqlFile,
    every_catalog,
    spark_copy,
    spark_field,
    spark_fields,
    under,
)
from checking import check, codes
from tables import contents, read, write

RETYPE = "CHANGE COLUMN price cost decimal(5,2)"
RETYPED = (("id", "bigint"), ("qty", "int"), ("cost", "decimal(5,2)"))
RETYPED_ROWS = {"id": [1, 2], "qty": [5, 6], "cost": [Decimal("1.50"), Decimal("2.25")]}
SPARK_FIELDS = (
    spark_field("Id", "long", origin="erp"),
    spark_field("qty", "integer"),
    spark_field("price", "string"),
    spark_field("day", "integer"),
)


def alter(recolumn, table, *arguments, **options):
    return recolumn.json("alter", table, *arguments, *NOW, **options)


def unfenced(table):
    """Folders that lie apart cannot be swapped in one step, and a .sql file has no fence."""
    return ["--no-fence"] if str(table).endswith(".sql") else []


def rollback(recolumn, table, **options):
    return recolumn.run("rollback", table, "--yes", **options)


@every_catalog
@pytest.mark.parametrize(
    ("changes", "columns"),
    [
        ([RETYPE], dict(RETYPED)),
        (["DROP COLUMN qty"], {"id": "bigint", "price": "string"}),
        (["ALTER COLUMN price FIRST"], {"price": "string", "id": "bigint", "qty": "int"}),
        (["ADD COLUMNS (tags array<struct<a:int>>)"], COLUMNS | {"tags": "array<struct<a:int>>"}),
        (
            ["RENAME COLUMN id TO x", "RENAME COLUMN qty TO id", "RENAME COLUMN x TO qty"],
            {"qty": "bigint", "id": "int", "price": "string"},
        ),
    ],
    ids=["retype", "drop", "move", "add", "swap"],
)
def test_a_change_reaches_every_partition_and_rolls_back(recolumn, catalog, changes, columns):
    table = catalog.make(parameters={"owner.team": "sales"}, serde={"x": "y"})
    before, files = catalog.whole(), contents(catalog.folder)

    alter(recolumn, table, *changes)
    assert catalog.declared() == [tuple(columns.items())]
    assert catalog.table().parameters["owner.team"] == "sales"
    assert all(f["severity"] == "note" for f in check(recolumn, table, status=0))

    rollback(recolumn, table)
    assert (catalog.whole(), contents(catalog.folder)) == (before, files)


@every_catalog
@pytest.mark.parametrize("part_length", [None, 60])
def test_sparks_copy_follows_and_keeps_what_only_it_knows(recolumn, catalog, part_length):
    rows = {"Id": ROWS["id"], "qty": ROWS["qty"], "price": ROWS["price"]}
    table = catalog.make(rows=rows, parameters=spark_copy(*SPARK_FIELDS, part_length=part_length))
    before = catalog.whole()

    alter(recolumn, table, "CHANGE COLUMN price NetCost decimal(5,2)")
    expected = [*SPARK_FIELDS[:2], spark_field("NetCost", "decimal(5,2)"), SPARK_FIELDS[3]]
    assert spark_fields(catalog.table().parameters) == expected
    assert list(catalog.rows()[0]) == ["Id", "qty", "NetCost"]

    rollback(recolumn, table)
    assert catalog.whole() == before


@every_catalog
def test_columns_that_spark_keeps_to_itself_change_in_its_copy(recolumn, catalog):
    parameters = spark_copy(*SPARK_FIELDS) | {
        "spark.sql.sources.provider": "parquet",
        "spark.sql.partitionProvider": "catalog",
        "spark.sql.sources.schema.numPartCols": "1",
        "spark.sql.sources.schema.partCol.0": "day",
    }
    stand_in = {"col": "array<string>"}
    serde = {"path": f"file:{catalog.folder}"}
    table = catalog.make(columns=stand_in, parameters=parameters, serde=serde)

    alter(recolumn, table, RETYPE)
    assert catalog.declared() == [tuple(stand_in.items())]
    assert spark_fields(catalog.table().parameters)[2] == spark_field("cost", "decimal(5,2)")
    assert catalog.table().parameters["spark.sql.sources.provider"] == "parquet"
    assert catalog.rows() == [RETYPED_ROWS] * 2


@every_catalog
def test_bucket_and_sort_lists_follow(recolumn, catalog):
    table = catalog.make(buckets=["id"], sorted_by=["qty", "price"])
    before = catalog.whole()

    alter(recolumn, table, "RENAME COLUMN id TO ref", "RENAME COLUMN qty TO amount", RETYPE)
    for entry in (catalog.table(), *catalog.partitions().values()):
        assert (entry.buckets, entry.sorted_by) == (["ref"], ["amount"])

    rollback(recolumn, table)
    assert catalog.whole() == before
    assert "bucket" in recolumn.run("alter", table, "ALTER id TYPE string", *NOW, status=1).stderr


@every_catalog
def test_stale_statistics_go(recolumn, catalog):
    statistics = {"COLUMN_STATS_ACCURATE": "{}", "spark.sql.statistics.colStats.price.max": "9"}
    table = catalog.make(parameters=statistics)
    catalog.add_day("3", parameters=statistics | {"loaded.by": "etl"})

    alter(recolumn, table, RETYPE)
    for entry in (catalog.table(), *catalog.partitions().values()):
        assert not statistics.keys() & entry.parameters.keys()
    assert (
        isinstance(catalog, SqlFile) or catalog.partitions()["3"].parameters["loaded.by"] == "etl"
    )


@every_catalog
def test_partitions_stay_where_they_are(recolumn, catalog, tmp_path):
    table = catalog.make(days=["1"])
    places = {"2": catalog.folder / "2024/01/02", "3": tmp_path / "cold storage" / "50%25"}
    for day, place in places.items():
        catalog.add_day(day, location=place)
    assert check(recolumn, table, status=0) == []
    assert recolumn.json("check", table, "--where", "day = 3")["files"] == 1

    assert alter(recolumn, table, RETYPE, *unfenced(table))["files_changed"] == 3
    assert {day: catalog.partitions()[day].location for day in places} == places
    assert catalog.rows() == [RETYPED_ROWS] * 3

    rollback(recolumn, table)
    assert catalog.rows() == [pa.table(ROWS).to_pydict()] * 3


@every_catalog
def test_projection_covers_the_folders_that_fit_its_template(recolumn, catalog, tmp_path):
    logs = tmp_path / "logs"
    projection = {
        "projection.enabled": "true",
        "projection.dt.type": "date",
        "projection.dt.format": "yyyy/MM",
        "storage.location.template": f"file:{logs}/${{dt}}/orders",
    }
    catalog.create(Entry(catalog.folder, keys={"dt": "string"}, parameters=projection))
    for folder in ("2024/01/orders", "2024/02/orders", "2024/02/refunds", "old/01/orders"):
        write(logs / folder / "000000_0", ROWS)
    before = contents(logs)
    assert recolumn.json("check", catalog.address(), "--where", "dt = '2024/02'")["files"] == 1

    alter(recolumn, catalog.address(), RETYPE, *unfenced(catalog.address()))
    changed = [name for name, data in contents(logs).items() if data != before[name]]
    assert changed == ["2024/01/orders/000000_0", "2024/02/orders/000000_0"]

    alter(recolumn, catalog.address(), "DROP qty", "--out", tmp_path / "new", "--switch")
    template = catalog.table().parameters["storage.location.template"]
    assert template == f"file://{tmp_path}/new/outside{logs}/${{dt}}/orders"
    assert recolumn.json("check", catalog.address())["files"] == 2


@every_catalog
def test_rollback_keeps_what_others_have_changed_since(recolumn, catalog):
    table = catalog.make(parameters={"owner.team": "sales", **spark_copy(*SPARK_FIELDS)})
    alter(recolumn, table, RETYPE, "DROP COLUMN qty")
    *fields, key = spark_fields(catalog.table().parameters)
    catalog.add_column("note", "string")
    catalog.set_parameters({"owner.team": "finance"})
    if not isinstance(catalog, SqlFile):
        catalog.set_parameters(spark_copy(*fields, spark_field("note", "string"), key))

    rollback(recolumn, table)
    now = catalog.table()
    assert list(now.columns.items()) == [*COLUMNS.items(), ("note", "string")]
    assert now.parameters["owner.team"] == "finance"
    names = [field["name"] for field in spark_fields(now.parameters)]
    assert [name for name in names if name != "note"] == ["Id", "qty", "price", "day"]
    assert ("note" in names) != isinstance(catalog, SqlFile)


@every_catalog
def test_rollback_refuses_if_its_own_fields_have_changed(recolumn, catalog):
    table = catalog.make()
    alter(recolumn, table, "DROP COLUMN price")
    catalog.add_column("price", "date")
    before, files = catalog.whole(), contents(catalog.folder)

    assert "price" in rollback(recolumn, table, status=1).stderr
    assert (catalog.whole(), contents(catalog.folder)) == (before, files)


@every_catalog
def test_a_comment_past_the_limit_is_refused_in_the_plan(recolumn, catalog):
    table = catalog.make()
    before, files = catalog.whole(), contents(catalog.folder)
    refused = recolumn.run("alter", table, f"{RETYPE} COMMENT '{'x' * 256}'", *NOW, status=1)
    assert "255" in refused.stderr
    assert (catalog.whole(), contents(catalog.folder)) == (before, files)


@every_catalog
def test_switch_moves_every_path_and_rolls_back(recolumn, catalog, tmp_path):
    table = catalog.make(days=["1"], serde={"path": f"file:{tmp_path}/orders"})
    catalog.add_day("2", location=catalog.folder / "2024/01/02")
    catalog.add_day("3", location=tmp_path / "cold" / "3")
    before, files, out = catalog.whole(), contents(catalog.folder), tmp_path / "orders2"

    alter(recolumn, table, RETYPE, "--out", out, "--switch")
    assert (catalog.table().location, catalog.table().serde["path"]) == (out, f"file://{out}")
    places = [entry.location for entry in catalog.partitions().values()]
    assert places[:2] == [out / "day=1", out / "2024/01/02"]
    assert places[2].is_relative_to(out)
    assert (catalog.declared(), catalog.rows()) == ([RETYPED], [RETYPED_ROWS] * 3)
    assert contents(catalog.folder) == files
    assert check(recolumn, table, status=0) == []

    rollback(recolumn, table)
    assert catalog.whole() == before


@every_catalog
def test_as_registers_a_copy_and_rollback_removes_it(recolumn, catalog, tmp_path):
    table = catalog.make(days=["1"], parameters={"owner.team": "sales"}, buckets=["id"])
    catalog.add_day("2", location=tmp_path / "cold" / "2", buckets=["id"])
    before, copy = catalog.whole(), catalog.address("copy")

    alter(recolumn, table, RETYPE, "--out", tmp_path / "orders2", "--as", copy)
    assert (catalog.declared("copy"), catalog.rows("copy")) == ([RETYPED], [RETYPED_ROWS] * 2)
    made = catalog.table("copy")
    assert (made.parameters["owner.team"], made.buckets) == ("sales", ["id"])
    assert catalog.whole() == before
    again = ("--out", tmp_path / "orders3", "--as", copy)
    assert "exists" in recolumn.run("alter", table, RETYPE, *again, *NOW, status=1).stderr

    rollback(recolumn, copy)
    assert not catalog.exists("copy")
    assert (catalog.whole(), len(catalog.rows())) == (before, 2)


@every_catalog
@pytest.mark.parametrize("source", ["folder", "sql"])
def test_as_registers_a_copy_of_a_table_from_elsewhere(recolumn, catalog, tmp_path, source):
    declared = SqlFile(tmp_path)
    table = declared.make()
    options = ("--out", tmp_path / "orders2", "--as", catalog.address("copy"))
    alter(recolumn, table if source == "sql" else declared.folder, RETYPE, *options)
    assert (catalog.declared("copy"), catalog.rows("copy")) == ([RETYPED], [RETYPED_ROWS] * 2)
    assert check(recolumn, catalog.address("copy"), status=0) == []


@every_catalog
def test_crawl_creates_a_table_and_then_adds_what_is_new(recolumn, catalog):
    crawl = ("crawl", catalog.folder, "--into", catalog.address(), "--yes")
    write(catalog.folder / "day=1/a", ROWS)
    recolumn.run(*crawl)
    assert (catalog.table().columns, catalog.table().keys) == (COLUMNS, {"day": "int"})

    write(catalog.folder / "day=__HIVE_DEFAULT_PARTITION__/a", ROWS | {"Note": ["a", "b"]})
    recolumn.run(*crawl)
    assert list(catalog.partitions()) == ["1", "__HIVE_DEFAULT_PARTITION__"]
    [columns] = catalog.declared()
    assert [name.lower() for name, _ in columns] == [*COLUMNS, "note"]
    assert "error" not in [f["severity"] for f in check(recolumn, catalog.address(), status=0)]
    assert recolumn.json(*crawl)["into"]["written"] is False


@every_catalog
def test_repair_brings_sparks_copy_up_to_date(recolumn, catalog):
    table = catalog.make(parameters=spark_copy(spark_field("id", "long"), SPARK_FIELDS[3]))
    assert set(codes(check(recolumn, table, status=None))) == {"N207"}
    recolumn.run("repair", table, *NOW)
    assert [each["name"] for each in spark_fields(catalog.table().parameters)] == [*COLUMNS, "day"]


@every_catalog
def test_the_summary_shows_the_new_definition_and_no_other_parameter(recolumn, catalog, tmp_path):
    table = catalog.make(parameters={"password": "hunter2"}, serde={"token": "hunter2"})
    done = recolumn.run("alter", table, RETYPE, *NOW)
    assert "`cost` decimal(5,2)" in done.stdout
    assert "hunter2" not in done.stdout + done.stderr
    if not isinstance(catalog, SqlFile):
        assert not any(b"hunter2" in data for data in contents(tmp_path / "_recolumn").values())


@under("sql")
def test_a_switch_of_a_sql_file_keeps_its_text_and_rolls_back_past_edits(recolumn, catalog):
    write(catalog.folder / "a", ROWS)
    text = "-- location 'x'\nCREATE TABLE t (id bigint, qty int, price string) STORED AS PARQUET\n"
    catalog.address().write_text(text + "LOCATION 'orders' -- here\n")

    alter(recolumn, catalog.address(), "DROP qty", "--out", catalog.home / "v2", "--switch")
    assert catalog.whole() == text.replace(" qty int,", "") + "LOCATION 'v2' -- here\n"

    catalog.address().write_text(catalog.whole() + "-- reviewed\n")
    rollback(recolumn, catalog.address())
    assert catalog.whole() == text + "LOCATION 'orders' -- here\n-- reviewed\n"


@every_catalog
def test_files_that_two_partitions_share_are_converted_once(recolumn, catalog):
    table = catalog.make(days=["1"])
    catalog.add_day("2", location=catalog.folder / "day=1")
    before = contents(catalog.folder)
    assert alter(recolumn, table, RETYPE)["files_changed"] == len(before) == 1
    assert [read(catalog.folder / name).to_pydict() for name in before] == [RETYPED_ROWS]
    rollback(recolumn, table)
    assert contents(catalog.folder) == before


@every_catalog
def test_a_type_past_the_limit_is_refused_in_the_plan(recolumn, catalog):
    table = catalog.make(
        rows=ROWS | {"s": [{"a": 1}] * 2}, columns=COLUMNS | {"s": "struct<a:bigint>"}
    )
    before, files = catalog.whole(), contents(catalog.folder)
    additions = [f"ADD COLUMN s.{'f' * 200}{i} int" for i in range(700)]
    refused = recolumn.run("alter", table, RETYPE, *additions, *NOW, status=1)
    assert "at most" in refused.stderr
    assert (catalog.whole(), contents(catalog.folder)) == (before, files)
