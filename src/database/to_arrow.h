// Gathering columns into the batches that a driver loads.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "database/connection.h"
#include "format/column.h"

namespace recolumn::database {

inline bool IsFlatArray(const Type& type) {
  return type.kind == TypeKind::kArray && !type.children.front().type.IsNested();
}

/// How values of a Hive type go to this database: as they are, or as text. Nested ones go as JSON,
/// but a flat array as PostgreSQL's own.
Type SentType(Address::Kind kind, const Type& declared);

/// For a leaf that SentType gives.
std::shared_ptr<arrow::DataType> ArrowTypeOf(const Type& type);

class BatchBuilder {
 public:
  /// Its columns have the types that SentType gives.
  static std::unique_ptr<BatchBuilder> Make(Address::Kind kind, const Type& sent);
  virtual ~BatchBuilder() = default;

  /// `type` is the column's own. Different columns may be added from different threads.
  virtual Status Add(size_t index, const Column& column, const Type& type) = 0;
  virtual Status AddNulls(size_t index, int64_t count) = 0;
  /// Calls `load` with all that was added, in batches of at most `rows`.
  virtual Status Take(int64_t rows,
                      const std::function<Status(const arrow::RecordBatch&)>& load) = 0;
};

}  // namespace recolumn::database
