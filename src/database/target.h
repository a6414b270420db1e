// Filling one table of a database, within its connection's transaction.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "database/connection.h"
#include "model/rejections.h"
#include "schema/name_index.h"
#include "schema/type.h"

namespace recolumn::database {

enum class ExportMode { kCreate, kAppend, kReplace };

struct TargetColumn {
  std::string name;
  Type declared;       // In Hive's terms.
  std::string native;  // The type that it had in PostgreSQL, if that is known.
};

class Target {
 public:
  virtual ~Target() = default;

  /// Writes nothing. Refuses to create a table that exists, and to append to one that lacks a
  /// column. Appending to a missing table creates it.
  static Result<std::unique_ptr<Target>> Open(Connection& connection, const TableName& name,
                                              std::vector<TargetColumn> columns, ExportMode mode);

  [[nodiscard]] virtual bool exists() const = 0;
  /// The columns of the batches, under the target's own names.
  [[nodiscard]] virtual Type sent() const = 0;

  virtual Status Begin() = 0;
  virtual Status Add(const arrow::RecordBatch& batch) = 0;
  /// Gives the values that the table would change. If there are any, it must not be committed.
  virtual Result<Rejections> Finish() = 0;
};

/// The refusal to create a table that exists.
std::unexpected<Error> TableExists(const Address& address, const TableName& table);

/// For appending: the place of each of `columns` among the table's `own`, by its very spelling or
/// else in another letter case. Refuses if one has no place, or two have the same.
Result<std::vector<size_t>> MatchColumns(const Address& address, const TableName& table,
                                         const NameIndex& own,
                                         std::span<const TargetColumn> columns);

}  // namespace recolumn::database
