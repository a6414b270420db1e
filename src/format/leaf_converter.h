// Taking a leaf's column through its cast.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cast/cast.h"
#include "format/column.h"
#include "format/rejection_log.h"

namespace recolumn {

/// Where a stretch of a leaf stands.
struct LeafPlace {
  std::span<const int64_t> rows;  // Their numbers.
  const Counts& counts;
  const Column* keyed_map = nullptr;  // The map whose keys these are, if they are.
};

class LeafConverter {
 public:
  LeafConverter(std::string column, Type from, Type to, std::unique_ptr<Cast> cast)
      : column_(std::move(column)),
        from_(std::move(from)),
        to_(std::move(to)),
        cast_(std::move(cast)) {}

  /// `out` may view `in`. A refused value is NULL in it.
  Status Convert(const Column& in, const LeafPlace& place, Column& out, RejectionLog& log);

 private:
  Status Walk(const Column& in, const LeafPlace& place, Column& out, RejectionLog& log);
  void AddCollisions(const Column& in, const Column& map, const ValueBatch& converted);

  std::string column_;
  Type from_;
  Type to_;
  std::unique_ptr<Cast> cast_;
  std::vector<Rejection> rejections_;
};

}  // namespace recolumn
