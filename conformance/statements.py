"""The parts of Hive's DDL, which Spark and recolumn read too."""

from collections.abc import Mapping

from conformance.engine import Columns, Table

SERDES = {
    "parquet": "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe",
    "orc": "org.apache.hadoop.hive.ql.io.orc.OrcSerde",
    "text": "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
    "csv": "org.apache.hadoop.hive.serde2.OpenCSVSerde",
    "json": "org.apache.hive.hcatalog.data.JsonSerDe",
}


def string_literal(text: object) -> str:
    return "'" + str(text).replace("\\", "\\\\").replace("'", "\\'") + "'"


def column_list(columns: Columns) -> str:
    return ", ".join(f"`{name.replace('`', '``')}` {type}" for name, type in columns.items())


def _properties(word: str, pairs: Mapping[str, str]) -> str:
    items = (f"{string_literal(key)} = {string_literal(value)}" for key, value in pairs.items())
    return f"{word} ({', '.join(items)})" if pairs else ""


def storage_clauses(table: Table) -> str:
    """All that follows the partition keys."""
    is_text = table.format not in ("parquet", "orc")
    clauses = [
        f"ROW FORMAT SERDE '{SERDES[table.format]}'" if is_text or table.serde else "",
        _properties("WITH SERDEPROPERTIES", table.serde),
        f"STORED AS {'textfile' if is_text else table.format}",
        f"LOCATION {string_literal(table.folder)}",
        _properties("TBLPROPERTIES", table.properties),
    ]
    return " ".join(filter(None, clauses))
