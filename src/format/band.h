// The libraries keep buffers for every column that they read or write. So a wide table is encoded
// a band of columns at a time, and the bands are then put side by side.
#pragma once

#include <cstdint>
#include <vector>

#include "schema/type.h"

namespace recolumn {

/// Neighbouring top-level columns.
struct Band {
  size_t first = 0;
  size_t end = 0;

  size_t size() const { return end - first; }
  /// The same columns as indexes.
  std::vector<size_t> Columns() const;
  Type Within(const Type& schema) const;
};

/// What those buffers come to.
inline constexpr int64_t kMemoryPerLeaf = int64_t{400} << 10;

/// How wide a band may be under a command's budget. Half is left for footers and for the data.
inline size_t MostLeavesWithin(int64_t memory) { return memory / 2 / kMemoryPerLeaf; }

/// At least one. A band has more than `most_leaves` only if it is a single column.
std::vector<Band> BandsOf(const Type& schema, size_t most_leaves);

}  // namespace recolumn
