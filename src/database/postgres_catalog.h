// What PostgreSQL's catalog says of a table.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "database/connection.h"

namespace recolumn::database {

struct PostgresTable {
  TableName name;          // With its schema.
  bool has_pages = false;  // It is no view, and has neither partitions nor heirs.
  int64_t pages = 0;
  std::string key;                 // The first column of its primary key, if it has one.
  std::vector<SqlColumn> columns;  // A domain has its base type.
};

/// Under this very spelling, or else in lower case, as SQL takes a name without quotes.
Result<std::optional<PostgresTable>> FindPostgresTable(Connection& connection,
                                                       const TableName& name);

}  // namespace recolumn::database
