"""From an Arrow schema to what boto3's Glue client takes."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from recolumn._errors import error_of
from recolumn._options import Path
from recolumn._results import Report


class ArrowSchema(Protocol):
    def __arrow_c_schema__(self) -> object: ...


def glue_table_input(
    name: str,
    schema: ArrowSchema,
    location: Path,
    *,
    partition_keys: str | Sequence[str] | Mapping[str, str] = (),
    format: str = "parquet",
) -> dict[str, Any]:
    """The `TableInput` of `create_table`, for an external table of "parquet" or "orc".

    `partition_keys` are columns of the schema, or names with their Hive types.
    """
    from recolumn import _core

    if not hasattr(schema, "__arrow_c_schema__"):
        raise TypeError(f"{type(schema).__name__} is no Arrow schema; a table has one as .schema")
    if not isinstance(partition_keys, Mapping):
        names = [partition_keys] if isinstance(partition_keys, str) else partition_keys
        partition_keys = dict.fromkeys(names, "")
    keys = list(partition_keys.items())
    capsule = schema.__arrow_c_schema__()
    status, output, text = _core.glue_table(capsule, name, os.fspath(location), format, keys)
    data: dict[str, Any] = json.loads(text)
    if status != 0:
        raise error_of(Report(data, output))
    return data


def glue_columns(schema: ArrowSchema) -> list[dict[str, str]]:
    """`[{"Name": ..., "Type": ...}]`. A field that has no safe Hive type raises RefusedError."""
    return list(glue_table_input("t", schema, "")["StorageDescriptor"]["Columns"])
