// Table definitions as SQL.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/result.h"
#include "schema/table_definition.h"

namespace recolumn {

/// One CREATE TABLE statement as Hive, Spark or Athena prints it, perhaps followed by ALTER TABLE
/// ... ADD PARTITION. Locations stay as written and may be empty. Errors are kBadInput, and their
/// place is "line 3, column 7".
Result<TableDefinition> ParseTableDdl(std::string_view text);

/// DDL, or Glue's Table or TableInput as JSON, whichever `text` is.
Result<TableDefinition> ParseProposedDefinition(std::string_view text);

/// An external table that Hive, Spark and Athena all accept: its name, columns,
/// partition keys and location, and then any partitions that they would not find by themselves.
std::string TableDdl(const TableDefinition& table);

/// An ALTER TABLE statement that registers the partitions at their locations.
std::string AddPartitionsDdl(const TableDefinition& table, std::span<const Partition> partitions);

/// As in a column list: "`price` decimal(10,2) COMMENT 'net'".
std::string ColumnDdl(const Field& column);

/// With no timestamp precision, and reserved words in backticks.
std::string TypeDdl(const Type& type);

/// A name in backticks only if some engine needs them.
std::string NameDdl(const std::string& name);

/// STORED AS, and for text the SerDe before it.
std::string StorageDdl(const Serde& serde);

}  // namespace recolumn
