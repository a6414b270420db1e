"""A real Hive Metastore over Derby, and a client of it that shares nothing with recolumn's."""

import json
import re
import shutil
import tarfile
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tests.services import thrift
from tests.services.aws import ACCESS_KEY, REGION, SECRET_KEY
from tests.services.faults import Faults
from tests.services.hive_proxy import HiveProxy, exceptions_of
from tests.services.java import Java, built, run, write_site
from tests.services.listener import connect
from tests.services.process import LOOPBACK, ServerProcess, free_port

UPGRADES_TO_2_3 = ["1.2.0-to-2.0.0", "2.0.0-to-2.1.0", "2.1.0-to-2.2.0", "2.2.0-to-2.3.0"]
SCHEMA_SCRIPTS = {
    "2.3": ["hive-schema-1.2.0", *(f"upgrade-{step}" for step in UPGRADES_TO_2_3)],
    "3.1": ["hive-schema-3.1.0"],
    "4.0": ["hive-schema-4.0.0"],
}
HIVE = "org.apache.hadoop.hive"
# The defaults name classes of Hive's query engine, which a standalone metastore lacks.
STANDALONE = {
    "metastore.expression.proxy": f"{HIVE}.metastore.DefaultPartitionExpressionProxy",
    "metastore.task.threads.always": f"{HIVE}.metastore.events.EventCleanerTask",
    "metastore.task.threads.remote": f"{HIVE}.metastore.events.EventCleanerTask",
}
FORMATS = {
    "parquet": [
        f"{HIVE}.ql.io.parquet.{name}"
        for name in ("MapredParquetInputFormat", "MapredParquetOutputFormat")
    ]
    + [f"{HIVE}.ql.io.parquet.serde.ParquetHiveSerDe"],
    "orc": [f"{HIVE}.ql.io.orc.Orc{name}" for name in ("InputFormat", "OutputFormat", "Serde")],
    "text": [
        "org.apache.hadoop.mapred.TextInputFormat",
        f"{HIVE}.ql.io.HiveIgnoreKeyTextOutputFormat",
        f"{HIVE}.serde2.lazy.LazySimpleSerDe",
    ],
}

# Names with their Hive types.
Columns = Mapping[str, str]


class MetastoreError(Exception):
    def __init__(self, kind: str, message: str) -> None:
        super().__init__(f"{kind}: {message}")
        self.kind = kind


def s3a_settings(endpoint: str) -> dict[str, str]:
    """Hadoop's, for all three schemes."""
    s3a = "org.apache.hadoop.fs.s3a"
    return {f"fs.{scheme}.impl": f"{s3a}.S3AFileSystem" for scheme in ("s3", "s3a", "s3n")} | {
        "fs.s3a.endpoint": endpoint,
        "fs.s3a.endpoint.region": REGION,
        "fs.s3a.path.style.access": "true",
        "fs.s3a.aws.credentials.provider": f"{s3a}.SimpleAWSCredentialsProvider",
        "fs.s3a.access.key": ACCESS_KEY,
        "fs.s3a.secret.key": SECRET_KEY,
    }


def prepare(java: Java, version: str, folder: Path) -> None:
    """Makes the launcher, the description of the interface, and an empty database."""
    java.compile(folder, "OnLoopback", "DescribeMetastore")
    run([*java.command(folder), "DescribeMetastore", "interface.json"], folder, java.variables)
    [archive] = [path for path in java.files if path.suffix == ".gz"]
    with tarfile.open(archive) as tar:
        scripts = {
            Path(member.name).name.removesuffix(".derby.sql"): content.read()
            for member in tar
            if member.name.endswith(".derby.sql") and (content := tar.extractfile(member))
        }
    schema = b"\n".join(scripts[name] for name in SCHEMA_SCRIPTS[version])
    if version == "4.0":
        # Derby cannot compare a CLOB, as a conditional write does. MySQL and PostgreSQL can.
        schema = re.sub(rb'("TABLE_PARAMS" \(.*)CLOB', rb"\1VARCHAR(32672)", schema)
    (folder / "schema.sql").write_bytes(schema)
    options = ["-Dij.database=jdbc:derby:database;create=true", "-Dderby.system.durability=test"]
    command = [*java.command(), *options, "org.apache.derby.tools.ij", "schema.sql"]
    report = run(command, folder, java.variables)
    if errors := [line for line in report.splitlines() if line.startswith("ERROR")]:
        raise RuntimeError(f"The schema of Hive {version} did not load: {errors}")


class Metastore(ServerProcess):
    """Version 2.3, 3.1 or 4.0, with Hive's defaults but for `settings`.

    A metastore looks at the locations that it is given. It finds S3's at `s3_endpoint`.
    """

    def __init__(
        self, version: str, s3_endpoint: str, settings: Mapping[str, str] | None = None
    ) -> None:
        java = Java(f"hive-{version}", "hadoop")
        prepared = built(f"hive-{version}", lambda folder: prepare(java, version, folder))
        super().__init__(f"hive-{version}")
        self.version, self.port = version, free_port()
        self.interface: thrift.Interface = json.loads((prepared / "interface.json").read_text())
        shutil.copytree(prepared / "database", self.home / "database")
        write_site(self.home / "core-site.xml", s3a_settings(s3_endpoint))
        own = {
            "javax.jdo.option.ConnectionURL": "jdbc:derby:database",
            "hive.metastore.warehouse.dir": (self.home / "warehouse").as_uri(),
            "hive.metastore.server.min.threads": 2,
            "hive.hmshandler.retry.interval": "1ms",
        }
        all_settings = {**STANDALONE, **own, **self._settings(), **(settings or {})}
        write_site(self.home / "hive-site.xml", all_settings)
        command = self._command(java, prepared)
        self.start(command, java.variables, lambda: self.call("get_all_databases"))

    def _settings(self) -> dict[str, str]:
        return {}

    def _command(self, java: Java, prepared: Path) -> list[str]:
        main = ["OnLoopback", f"{HIVE}.metastore.HiveMetaStore", "-p", str(self.port)]
        return [*java.command(self.home, prepared), "-Dderby.system.durability=test", *main]

    def call(self, method: str, /, **arguments: Any) -> Any:
        """Any method of hive_metastore.thrift, with structs as dicts, on a new connection."""
        request = thrift.Message(method, thrift.CALL, 0, arguments)
        with connect(self.port) as connection, connection.makefile("rb") as stream:
            connection.sendall(thrift.encode(self.interface, request))
            reply = thrift.Reader(self.interface, stream).message()
        if reply.kind == thrift.EXCEPTION:
            raise MetastoreError("TApplicationException", reply.fields["message"])
        for field, kind in exceptions_of(self.interface, method).items():
            if field in reply.fields:
                raise MetastoreError(kind, reply.fields[field].get("message", ""))
        return reply.fields.get("success")


def field_schemas(columns: Columns) -> list[dict[str, str]]:
    return [{"name": name, "type": type} for name, type in columns.items()]


def storage(location: str | Path, columns: Columns, format: str = "parquet") -> dict[str, Any]:
    input_format, output_format, serde = FORMATS[format]
    return {
        "cols": field_schemas(columns),
        "location": f"file:{location}" if isinstance(location, Path) else location,
        "inputFormat": input_format,
        "outputFormat": output_format,
        "numBuckets": -1,
        "serdeInfo": {"serializationLib": serde, "parameters": {}},
        "bucketCols": [],
        "sortCols": [],
        "parameters": {},
    }


class Hive:
    """A new database, and a proxy of its own for the client under test. Its methods go round it."""

    def __init__(self, server: Metastore, faults: Faults | None = None) -> None:
        self.server, self.call, self.version = server, server.call, server.version
        self.faults = faults or Faults()
        self.proxy = HiveProxy(server.port, server.interface, self.faults)
        self.database = f"test{uuid.uuid4().hex[:12]}"
        self.call("create_database", database={"name": self.database, "parameters": {}})

    def close(self) -> None:
        self.proxy.close()

    def table_uri(self, name: str) -> str:
        return f"hive://{LOOPBACK}:{self.proxy.port}/{self.database}/{name}"

    def create_table(
        self,
        name: str,
        location: str | Path,
        columns: Columns,
        keys: Columns | None = None,
        format: str = "parquet",
        parameters: Mapping[str, str] | None = None,
        **fields: Any,
    ) -> None:
        """An external table. `fields` are further ones of Thrift's Table."""
        table = {
            "dbName": self.database,
            "tableName": name,
            "owner": "tester",
            "tableType": "EXTERNAL_TABLE",
            "sd": storage(location, columns, format),
            "partitionKeys": field_schemas(keys or {}),
            "parameters": {"EXTERNAL": "TRUE", **(parameters or {})},
        }
        self.call("create_table", tbl=table | fields)

    def add_partition(
        self,
        name: str,
        values: Sequence[str],
        location: str | Path,
        columns: Columns | None = None,
        **fields: Any,
    ) -> None:
        """With the table's columns, unless others are given."""
        sd = self.table(name)["sd"] | {"location": storage(location, {})["location"]}
        sd |= {"cols": field_schemas(columns)} if columns else {}
        where = {"dbName": self.database, "tableName": name, "values": values}
        self.call("add_partition", new_part=where | {"sd": sd, "parameters": {}} | fields)

    def table(self, name: str) -> Any:
        return self.call("get_table_req", req={"dbName": self.database, "tblName": name})["table"]

    def partitions(self, name: str) -> list[Any]:
        found = self.call("get_partitions", db_name=self.database, tbl_name=name, max_parts=-1)
        return sorted(found, key=lambda partition: partition["values"])

    def alter_table(self, table: Mapping[str, Any]) -> None:
        self.call("alter_table", dbname=self.database, tbl_name=table["tableName"], new_tbl=table)
