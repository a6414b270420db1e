// The libraries keep buffers for every column that they read or write. So a wide table is encoded
// a band of columns at a time, and the bands are then put side by side.
#pragma once

#include <cstdint>
#include <vector>

#include "model/file_description.h"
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

/// What those buffers come to for a leaf with a few values.
inline constexpr int64_t kMemoryPerLeaf = int64_t{400} << 10;

/// What they grow by, at most, while a file of so many bytes is read or written in this format.
int64_t GrowthInReader(FileFormat format, const Type& schema, int64_t bytes);
int64_t GrowthInWriter(FileFormat format, const Type& schema, int64_t bytes);

/// The share of a command's budget for bands. The rest is for footers and for the data.
inline int64_t BandMemoryWithin(int64_t memory) { return memory * 5 / 16; }

struct LeafCost {
  int64_t each = kMemoryPerLeaf;
  int64_t more_for_text = 0;

  int64_t Of(const Type& type) const;
};

/// At least one. A band costs more than `memory` only if it is a single column.
std::vector<Band> BandsOf(const Type& schema, LeafCost cost, int64_t memory);

}  // namespace recolumn
