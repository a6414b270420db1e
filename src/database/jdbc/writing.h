// Filling a table through Spark. Each of its tasks commits by itself, and may run twice, so the
// rows wait in a table of their own until they have been counted.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "database/jdbc/rows.h"
#include "database/jdbc/session.h"

namespace recolumn::database::jdbc {

class Writing {
 public:
  /// As Target::Open. It also refuses a column whose type may change values unseen.
  static Result<Writing> Plan(Session& session, const TableName& name,
                              std::span<const TargetColumn> columns, ExportMode mode);

  [[nodiscard]] bool exists() const { return exists_; }
  /// For each column. Values have to be converted to its type.
  [[nodiscard]] const std::vector<Limits>& limits() const { return limits_; }

  /// Makes the waiting table, and gives it as the request "write" takes it.
  Result<Json> Begin();
  /// Fails unless so many rows are waiting.
  Status Count(int64_t rows);
  /// Moves them into the table.
  Status Commit();
  /// Drops what Begin and Commit have left.
  Status Tidy();

 private:
  explicit Writing(Session& session) : session_(&session) {}

  Status Adopt(const Column& own, Limits& limits) const;
  [[nodiscard]] std::string Insertion(const TableName& into) const;
  [[nodiscard]] std::string Creation(const TableName& table, bool is_waiting) const;

  Session* session_;
  TableName name_;
  bool exists_ = false;
  bool appends_ = false;
  std::vector<Limits> limits_;
  std::vector<TableName> scratch_;  // The waiting table, and then the new one.
};

}  // namespace recolumn::database::jdbc
