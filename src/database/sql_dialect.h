// What differs between PostgreSQL and SQLite in filling a table.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "database/target.h"

namespace recolumn::database {

struct ExistingTable {
  TableName name;
  std::vector<SqlColumn> columns;
};

/// Rows that may change on their way in wait in a temporary table, which is `s` in these.
struct SqlDialect {
  Result<std::optional<ExistingTable>> (*find)(Connection& connection, const TableName& name);
  /// The type that takes what is sent as it is, and the one for a new table.
  std::string (*sent_type)(const Type& declared);
  std::string (*new_type)(const TargetColumn& column);
  /// Whether what is sent can go straight into this type.
  bool (*takes)(const TargetColumn& column, const std::string& type);
  /// The value of `s` as the target takes it.
  std::string (*converted)(const std::string& name, const std::string& type);
  /// A query for the number, and the text, of each value of the column that would change.
  Result<std::string> (*changes)(Connection& connection, const std::string& waiting,
                                 const TargetColumn& column, const std::string& type);
};

const SqlDialect& PostgresDialect();
const SqlDialect& SqliteDialect();

}  // namespace recolumn::database
