"""What the drivers of all engines share."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tools.environments import prefix_of

PACKAGE = Path(__file__).resolve().parent

# Short sessions over small files spend most of their time in the optimising compiler otherwise.
FRUGAL_JVM = ("-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=256m", "-XX:+UseSerialGC")

Row = tuple[Any, ...]
# Names with their Hive types.
Columns = Mapping[str, str]


class EngineError(Exception):
    """A statement failed. The text is the engine's own, with its causes on further lines."""


@dataclass(frozen=True)
class Partition:
    values: Sequence[str]
    folder: Path
    columns: Columns | None = None  # If they are not the table's.


@dataclass(frozen=True)
class Table:
    folder: Path
    columns: Columns
    format: str = "parquet"  # Or orc, or text, csv or json for the three kinds of SerDe.
    keys: Columns = field(default_factory=dict)
    partitions: Sequence[Partition] = ()
    serde: Mapping[str, str] = field(default_factory=dict)
    properties: Mapping[str, str] = field(default_factory=dict)
    provider: bool = False  # Spark's own kind of table, `USING parquet`.

    def all_partitions(self) -> Sequence[Partition]:
        """Those that were given, or else the `key=value` folders."""
        if self.partitions or not self.keys:
            return self.partitions
        found = sorted(self.folder.glob("/".join(f"{key}=*" for key in self.keys)))
        return [
            Partition([part.partition("=")[2] for part in path.parts[-len(self.keys) :]], path)
            for path in found
        ]


def install(engine: str) -> Path:
    """The folder of the engine's environment, which is created on first use."""
    return prefix_of(PACKAGE / "environments" / f"{engine}.yml")


def process_variables(prefix: Path) -> dict[str, str]:
    """Keeps an engine on its own Java, in UTC and on this machine."""
    foreign = ("SPARK_", "PYSPARK_", "HADOOP_", "PYTHON")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
    return inherited | {
        "PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "JAVA_HOME": str(prefix / "lib" / "jvm"),
        "TZ": "UTC",
        "LC_ALL": "C.UTF-8",
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "localhost",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
