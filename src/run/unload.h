// Sending the rows of a table's files to a database.
#pragma once

#include <cstdint>

#include "database/jdbc/rows.h"
#include "model/file_task.h"
#include "table/context.h"

namespace recolumn {

struct Unload {
  TableDefinition table;
  std::string location;
  std::vector<FileTask> files;  // They convert each file to the table's columns.
  int64_t batch_rows = 0;
  /// Through JDBC, what each column is converted to and held against.
  std::vector<database::jdbc::Limits> limits;
};

/// What an executor is sent.
struct UnloadJob {
  Unload unload;
  bool sends = false;  // Otherwise the values are only tried.
};

struct Unloaded {
  int64_t rows = 0;
  Rejections rejections;  // If any value is refused, the target must not be committed.
};

/// The target has the table's columns, and then its keys.
Result<Unloaded> SendRows(const Context& context, const Unload& unload,
                          database::Address::Kind kind, database::Target& target, bool writes);

}  // namespace recolumn
