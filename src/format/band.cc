#include "format/band.h"

#include <algorithm>
#include <numeric>

namespace recolumn {
namespace {

int64_t GrowthUpTo(int64_t megabytes, const Type& schema, int64_t bytes) {
  // The buffers hold the values unpacked.
  constexpr int64_t kUnpacked = 8;
  return std::min(megabytes << 20, bytes / std::max<int64_t>(CountLeaves(schema), 1) * kUnpacked);
}

}  // namespace

std::vector<size_t> Band::Columns() const {
  std::vector<size_t> columns(size());
  std::iota(columns.begin(), columns.end(), first);
  return columns;
}

Type Band::Within(const Type& schema) const {
  return Type::Struct({schema.children.begin() + first, schema.children.begin() + end});
}

int64_t GrowthInReader(FileFormat format, const Type& schema, int64_t bytes) {
  if (format == FileFormat::kText) return 0;
  // A page and a dictionary in two forms, or a block for each stream.
  return GrowthUpTo(format == FileFormat::kParquet ? 3 : 1, schema, bytes);
}

int64_t GrowthInWriter(FileFormat format, const Type& schema, int64_t bytes) {
  // A dictionary, and in ORC a codec and a block for each stream.
  return GrowthUpTo(format == FileFormat::kParquet ? 1 : 2, schema, bytes);
}

int64_t LeafCost::Of(const Type& type) const {
  if (!type.IsNested()) return each + (type.IsText() ? more_for_text : 0);
  int64_t cost = 0;
  for (const Field& child : type.children) cost += Of(child.type);
  return cost;
}

std::vector<Band> BandsOf(const Type& schema, LeafCost cost, int64_t memory) {
  std::vector<Band> bands(1);
  int64_t taken = 0;
  for (const Field& column : schema.children) {
    const int64_t own = cost.Of(column.type);
    if (taken > 0 && taken + own > memory) {
      bands.push_back({bands.back().end, bands.back().end});
      taken = 0;
    }
    taken += own;
    ++bands.back().end;
  }
  return bands;
}

}  // namespace recolumn
