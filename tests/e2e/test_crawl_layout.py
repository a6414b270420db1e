"""How `crawl` finds partitions, what it skips, and what it prints."""

import json

import pytest
from crawling import crawl, found, types, write_orc
from tables import write


def fill(table, *folders):
    for folder in folders:
        write(table / folder / "a.parquet", {"c": [1]})


def partitions(report):
    root = report["location"] + "/"
    return {p["location"].removeprefix(root): p["values"] for p in report["partitions"]}


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["2020", "-1"], "int"),
        (["1", "3000000000"], "bigint"),
        (["2024-01-01", "2024-02-29"], "date"),
        (["01", "12"], "string"),
        (["+1"], "string"),
        (["-0"], "string"),
        (["1.50"], "string"),
        (["9223372036854775808"], "string"),
        (["2024-1-1"], "string"),
        (["2023-02-29"], "string"),
        (["2024-01-01", "1"], "string"),
    ],
)
def test_a_key_is_typed_only_if_its_spelling_survives(recolumn, table, values, expected):
    fill(table, *(f"k={value}" for value in values))
    report = crawl(recolumn, table)
    assert types(report, "partition_keys") == {"k": expected}
    assert partitions(report) == {f"k={value}": [value] for value in values}


def test_the_default_partition_is_null(recolumn, table):
    fill(table, "y=2020/m=a", "y=__HIVE_DEFAULT_PARTITION__/m=b")
    report = crawl(recolumn, table)
    assert types(report, "partition_keys") == {"y": "int", "m": "string"}
    assert list(partitions(report).values()) == [["2020", "a"], [None, "b"]]


def test_values_are_decoded_once_by_hives_rules(recolumn, table):
    values = {"p=a%2Fb": "a/b", "p=50%25": "50%", "p=a b": "a b", "p=a+b": "a+b", "p=%2541": "%41"}
    fill(table, *values)
    assert partitions(crawl(recolumn, table)) == {key: [value] for key, value in values.items()}

    fill(table, "p=a%20b")
    [finding] = crawl(recolumn, table, status=None)["findings"]
    assert finding["code"] == "L304"
    assert finding["files"] == [f"{table}/p=a b/a.parquet", f"{table}/p=a%20b/a.parquet"]


def test_a_key_that_files_hold_too_is_declared_once(recolumn, table):
    write(table / "day=1" / "a.parquet", {"DAY": [1], "c": [2]})
    report = crawl(recolumn, table)
    assert (types(report), types(report, "partition_keys")) == ({"c": "bigint"}, {"day": "int"})


def test_markers_are_skipped_and_other_strays_reported(recolumn, table):
    fill(table, "p=1")
    write(table / "_temporary" / "b.parquet", {"other": [1]})
    write(table.parent / "t_raw" / "b.parquet", {"other": [1]})
    for marker in ("_SUCCESS", "p=1_$folder$", "p=1/.a.parquet.crc"):
        (table / marker).touch()
    report = crawl(recolumn, table)
    assert (types(report), report["findings"]) == ({"c": "bigint"}, [])

    whole = (table / "p=1" / "a.parquet").read_bytes()
    strays = {"x.parquet": b"", "readme.txt": b"These are the orders.", "cut": whole[:-9]}
    for name, content in strays.items():
        (table / "p=1" / name).write_bytes(content)
    report = crawl(recolumn, table, status=1)
    assert types(report) == {"c": "bigint"}
    assert {code for code, _ in found(report)} == {"L301"}
    named = {path for finding in report["findings"] for path in finding["files"]}
    assert named == {f"{table}/p=1/{name}" for name in strays}
    assert crawl(recolumn, table, "--ignore", "l301")["findings"] == []


def test_one_root_is_one_table(recolumn, table):
    write(table / "a", {"c": [1]})
    write(table / "HIVE_UNION_SUBDIR_1" / "b", {"d": [1]})
    write_orc(table / "odd", {"e": [1]})
    (table / "link").symlink_to(table / "a")
    report = crawl(recolumn, table, status=1)
    assert sorted(types(report)) == ["c", "d"] and report["partition_keys"] == []
    assert [code for code, _ in found(report)] == ["L303", "L307", "L309"]


@pytest.mark.parametrize(
    ("folder", "keys"),
    [
        ("2023/05/01", "year,month,day"),
        ("2023/05/01", "{year}/{month}/{day}"),
        ("logs/y2023/m=05/01", "logs/y${year}/m={month}/{day}"),
        ("year=2023/05/01", "year, month, day"),
    ],
)
def test_keys_can_be_named(recolumn, table, folder, keys):
    fill(table, folder)
    report = crawl(recolumn, table, "--partition-keys", keys)
    assert types(report, "partition_keys") == {"year": "int", "month": "string", "day": "string"}
    assert (partitions(report), report["findings"]) == ({folder: ["2023", "05", "01"]}, [])
    values = "`year` = '2023', `month` = '05', `day` = '01'"
    assert f"PARTITION ({values}) LOCATION '{table / folder}';" in report["text"]


def test_unnamed_folders_point_to_the_option(recolumn, table):
    fill(table, "2023/05/01")
    assert "--partition-keys" in recolumn.run("crawl", table).stderr


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--partition-keys", "x,y,z"], "no folder fits"),
        (["--partition-keys", "a,A"], "named twice"),
        (["--partition-keys", "{a}{b}"], "exactly one {key}"),
        (["--print", "yaml"], "ddl, glue or spark"),
        (["--name", "my-table"], "letters, digits and underscores"),
        (["--name", "a.b.c"], "letters, digits and underscores"),
        (["--into", "folder"], ".sql"),
    ],
)
def test_a_wrong_call_says_why(recolumn, table, options, words):
    fill(table, "2023")
    result = recolumn.run("crawl", table, *options, status=2)
    assert result.stdout == "" and words in result.stderr


def test_a_location_without_data(recolumn, table):
    assert crawl(recolumn, table / "nothing", status=2)["error"]["kind"] == "not_found"
    assert "no data file" in crawl(recolumn, table, status=2)["error"]["message"]
    (table / "a.avro").write_bytes(b"Obj\x01\x04\x14avro.codec\x08null\x00")
    assert crawl(recolumn, table, status=2)["error"]["where"] == str(table / "a.avro")


def test_the_three_forms(recolumn, tmp_path):
    table = tmp_path / "Sales-2024"
    write(table / "day=2024-01-01" / "a.parquet", {"id": [1], "s": [{"end": [0.5]}]})

    assert recolumn.run("crawl", ".", cwd=table).stdout == (
        "CREATE EXTERNAL TABLE `sales_2024` (\n"
        "  `id` bigint,\n"
        "  `s` struct<`end`:array<double>>\n"
        ")\n"
        "PARTITIONED BY (\n"
        "  `day` date\n"
        ")\n"
        "STORED AS PARQUET\n"
        f"LOCATION '{table}';\n"
    )

    glue = json.loads(recolumn.run("crawl", table, "--print", "glue", "--name", "db.Sales").stdout)
    storage = glue["StorageDescriptor"]
    assert (glue["Name"], glue["TableType"]) == ("sales", "EXTERNAL_TABLE")
    assert glue["PartitionKeys"] == [{"Name": "day", "Type": "date"}]
    assert storage["Columns"] == [
        {"Name": "id", "Type": "bigint"},
        {"Name": "s", "Type": "struct<end:array<double>>"},
    ]
    assert storage["Location"] == str(table)
    assert storage["SerdeInfo"]["SerializationLibrary"] == (
        "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe"
    )

    spark = json.loads(recolumn.run("crawl", table, "--print", "spark").stdout)
    assert [field["name"] for field in spark["fields"]] == ["id", "s", "day"]
    assert spark["fields"][0] == {"name": "id", "type": "long", "nullable": True, "metadata": {}}
