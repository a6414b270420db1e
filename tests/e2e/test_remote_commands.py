"""Every command, on each catalog and each store."""

import re

from remote_tables import (
    CHANGE,
    FILES,
    NEW,
    NOW,
    OLD,
    UNIQUE_NAME,
    assert_at_rest,
    assert_changed,
    assert_unchanged,
    everywhere,
    file_of,
    on_each_catalog,
    on_each_s3,
    on_glue,
    places,
)

from tests.services.aws import MINIO_KMS_KEY, SECRET_KEY


@everywhere
def test_alter_history_rollback_and_vacuum(recolumn, place):
    table = place().create()
    before = table.snapshot()
    assert recolumn.json("check", table)["findings"] == []

    report = recolumn.json("alter", table, CHANGE, *NOW)
    assert (report["files_changed"], report["rows"]) == (2, 3)
    assert "cost" in report["definition"]
    assert_changed(table, before)
    assert "day=1/000000_0" in table.files()
    assert f"day=2/{UNIQUE_NAME}" not in table.files()
    assert recolumn.json("check", table, "--scan")["findings"] == []
    [run] = recolumn.json("history", table)["runs"]
    assert (run["run"], run["state"]) == (report["run"], "done")

    recolumn.run("rollback", table, *NOW)
    assert_unchanged(table, before)

    recolumn.run("alter", table, CHANGE, *NOW)
    assert recolumn.json("vacuum", table, "--yes")["files_deleted"] == 2
    assert not [key for key in table.work_keys() if table.store.get(key).startswith(b"PAR1")]
    recolumn.run("rollback", table, *NOW, status=1)
    assert_changed(table, before)


@everywhere
def test_crawl_and_inspect(recolumn, place):
    table = place()
    for name, ids in FILES.items():
        table.put(name, file_of(ids))
    assert "price" in recolumn.run("inspect", f"{table.location}/day=1/000000_0").stdout
    recolumn.run("crawl", table.location, "--into", table, "--yes")
    made = table.snapshot()
    assert made.holds(OLD)
    # Hadoop knows S3 only as s3a.
    root = table.location if table.on_glue else table.location.replace("s3:", "s3a:")
    assert made.locations() == [root + part for part in ("", "/day=1", "/day=2")]


@everywhere
def test_a_repair_that_keeps_its_file_names_raises_no_fence(recolumn, place, faults):
    table = place().create({"day=1/a": [1], "day=2/b": [2]}, NEW)
    table.put("day=2/c", file_of([3], NEW | {"cost": "string"}))
    before = table.snapshot()
    recolumn.run("check", table, status=1)
    report = recolumn.json("repair", table, *NOW)
    assert (report["files_changed"], report["plan"]["fence"]) == (1, None)
    assert [call for call in faults.writes() if call.service in ("glue", "hive")] == []
    assert_changed(table, before)
    assert table.files() | {"day=2/c": before.files["day=2/c"]} == before.files

    faults.clear()
    assert recolumn.json("repair", table, *NOW)["run"] is None
    assert [call for call in faults.writes() if table.folder + "/" in call.target] == []


@everywhere
def test_between_any_two_writes_the_table_is_old_new_or_fenced(recolumn, place, faults):
    table = place().create()
    seen = []

    def look(_):
        now = table.snapshot()
        states = {"fenced": now.is_fenced(), "old": now.holds(OLD), "new": now.holds(NEW)}
        state = next((name for name, holds in states.items() if holds), repr(now))
        if seen[-1:] != [state]:
            seen.append(state)

    faults.after(look, when=lambda call: call.writes and "_recolumn" not in call.target)
    recolumn.run("alter", table, CHANGE, *NOW, "--threads", 1)
    recolumn.run("rollback", table, *NOW, "--threads", 1)
    assert seen == ["old", "fenced", "new", "fenced", "old"]


@everywhere
def test_a_dry_run_and_a_refusal_change_nothing(recolumn, place, faults):
    table = place().create()
    table.put("day=1/wide", file_of([300]))
    before = table.snapshot()
    assert recolumn.json("alter", table, CHANGE, "--dry-run")["files_changed"] == 3
    assert faults.writes() == []
    report = recolumn.json("alter", table, "ALTER COLUMN id TYPE tinyint", *NOW, status=1)
    assert [(r["file"], r["value"]) for r in report["refusals"]] == [
        (f"{table.location}/day=1/wide", "300")
    ]
    assert_unchanged(table, before)
    assert table.work_keys() == []


@places("glue-aws", "glue-minio", slow=["3.1-hdfs"])
def test_a_location_with_no_catalog_cannot_be_fenced(recolumn, place):
    table = place().create()
    before = table.snapshot()
    assert "--no-fence" in recolumn.run("alter", table.location, CHANGE, *NOW, status=1).stderr
    assert_unchanged(table, before)
    recolumn.run("alter", table.location, CHANGE, *NOW, "--no-fence")
    columns = recolumn.json("crawl", table.location)["columns"]
    assert {column["name"]: column["type"] for column in columns} == NEW
    recolumn.run("rollback", table.location, *NOW, "--no-fence")
    assert_unchanged(table, before)


@on_each_catalog
def test_a_partition_outside_the_table_changes_where_it_is(recolumn, place):
    table = place().create()
    key = f"{table.home}elsewhere/2024 03+01/f"
    table.store.put(key, file_of([4]))
    location = table.store.uri(key.removesuffix("/f"))
    table.add_partition(3, location)
    before = table.snapshot()
    assert recolumn.json("alter", table, CHANGE, *NOW)["files_changed"] == 3
    assert_changed(table, before)
    with_outsider = table.snapshot()
    with_outsider.files["outsider"] = table.store.get(key)
    assert with_outsider.holds(NEW, [1, 2, 3, 4])
    recolumn.run("rollback", table, *NOW)
    assert_unchanged(table, before)
    assert table.store.get(key) == file_of([4])


@on_each_catalog
def test_hadoops_schemes_stay_as_they_are_spelled(recolumn, place):
    for scheme in ("s3a", "s3n"):
        table = place()
        table.location = table.location.replace("s3:", f"{scheme}:")
        before = table.create().snapshot()
        recolumn.run("alter", table, CHANGE, *NOW)
        assert_changed(table, before)


@on_each_s3
def test_objects_keep_their_attributes(recolumn, place):
    table = place()
    kept = {
        "Metadata": {"origin": "etl"},
        "ContentType": "application/x-parquet",
        "StorageClass": "REDUCED_REDUNDANCY",
        "ServerSideEncryption": "aws:kms",
    }
    table.create(**kept, SSEKMSKeyId=MINIO_KMS_KEY, Tagging="team=a%20b")
    before, s3, bucket = table.snapshot(), table.store.s3, table.store.bucket

    def assert_attributes():
        for key in table.store.keys(table.home):
            head = s3.head_object(Bucket=bucket, Key=key)
            assert head.get("SSEKMSKeyId", "").endswith(MINIO_KMS_KEY), key
            if key.startswith(table.folder):
                assert {name: head.get(name) for name in kept} == kept
                tags = s3.get_object_tagging(Bucket=bucket, Key=key)["TagSet"]
                assert tags == [{"Key": "team", "Value": "a b"}]

    recolumn.run("alter", table, CHANGE, *NOW)
    assert_changed(table, before)
    assert_attributes()
    recolumn.run("rollback", table, *NOW)
    assert_unchanged(table, before)
    assert_attributes()


@places(slow=["3.1-hdfs"])
def test_hdfs_files_keep_owner_mode_and_replication(recolumn, place):
    table = place().create(permission="640", replication=2)
    hdfs = table.store
    for key in hdfs.keys(table.folder):
        hdfs.call("PUT", "SETOWNER", key, owner="etl", group="analysts")
    for command in (["alter", table, CHANGE], ["rollback", table]):
        recolumn.run(*command, *NOW)
        found = [hdfs.status(key) for key in hdfs.keys(table.folder)]
        assert [(s["owner"], s["group"], s["permission"], s["replication"]) for s in found] == [
            ("etl", "analysts", "640", 2)
        ] * 2
        assert hdfs.status(f"{table.home}_recolumn/data")["permission"] == "700"


@on_each_s3
def test_vacuum_reports_old_versions_and_purges_only_the_originals(recolumn, place):
    table = place()
    s3, bucket = table.store.s3, table.store.bucket
    s3.put_bucket_versioning(Bucket=bucket, VersioningConfiguration={"Status": "Enabled"})
    table.put("day=1/000000_0", b"the user's own earlier version")
    before = table.create().snapshot()

    def stored():
        versions = s3.list_object_versions(Bucket=bucket)["Versions"]
        named = ({"Key": each["Key"], "VersionId": each["VersionId"]} for each in versions)
        return {s3.get_object(Bucket=bucket, **each)["Body"].read() for each in named}

    recolumn.run("alter", table, CHANGE, *NOW)
    assert "--purge-versions" in recolumn.run("vacuum", table, "--yes").stdout
    recolumn.run("vacuum", table, "--purge-versions", "--dry-run")
    assert stored() >= set(before.files.values())
    assert recolumn.json("vacuum", table, "--purge-versions", "--yes")["versions_purged"] >= 2
    assert not stored() & set(before.files.values())
    assert b"the user's own earlier version" in stored()
    assert recolumn.json("vacuum", table, "--yes")["old_versions"] == 0
    assert_changed(table, before)


@on_glue
def test_vacuum_purges_no_version_where_the_table_has_no_partition(recolumn, place):
    table = place()
    s3, bucket = table.store.s3, table.store.bucket
    s3.put_bucket_versioning(Bucket=bucket, VersioningConfiguration={"Status": "Enabled"})
    folder = f"{table.create().home}elsewhere"
    table.store.put(f"{folder}/a", file_of([9]))
    table.add_partition(9, table.store.uri(folder))
    recolumn.run("alter", table, CHANGE, *NOW)
    where = {"DatabaseName": table.catalog.database, "TableName": table.name}
    table.catalog.glue.delete_partition(**where, PartitionValues=["9"])
    shown = recolumn.run("vacuum", table, "--purge-versions", "--yes").stdout
    assert "no location of the table" in shown
    assert len(s3.list_object_versions(Bucket=bucket, Prefix=folder)["Versions"]) == 2


@on_glue
def test_giving_up_a_staged_run_stays_within_the_table(recolumn, place):
    table = place().create()
    folder = f"{table.home}elsewhere"
    table.store.put(f"{folder}/a", file_of([9]))
    table.add_partition(9, table.store.uri(folder))
    recolumn.run("alter", table, CHANGE, "--stage-only", *NOW)
    error = recolumn.json("rollback", table.location, *NOW, status=1)["error"]
    assert error["where"] == table.store.uri(folder)
    recolumn.run("rollback", table, *NOW)
    assert_at_rest(table)


@on_glue
def test_no_secret_and_no_cell_is_written_down(recolumn, place):
    table = place().create({"day=1/a": [987654321]})
    result = recolumn.run("alter", table, CHANGE, *NOW)
    records = [table.store.get(key) for key in table.work_keys()]
    text = b"".join(each for each in records if not each.startswith(b"PAR1")).decode()
    assert "cost" in text
    assert not re.search(f"{SECRET_KEY}|987654321", text + result.stdout + result.stderr)
    assert_at_rest(table)
