#include "format/band.h"

#include <numeric>

namespace recolumn {

std::vector<size_t> Band::Columns() const {
  std::vector<size_t> columns(size());
  std::iota(columns.begin(), columns.end(), first);
  return columns;
}

Type Band::Within(const Type& schema) const {
  return Type::Struct({schema.children.begin() + first, schema.children.begin() + end});
}

std::vector<Band> BandsOf(const Type& schema, size_t most_leaves) {
  std::vector<Band> bands(1);
  size_t leaves = 0;
  for (const Field& column : schema.children) {
    const size_t own = CountLeaves(column.type);
    if (leaves > 0 && leaves + own > most_leaves) {
      bands.push_back({bands.back().end, bands.back().end});
      leaves = 0;
    }
    leaves += own;
    ++bands.back().end;
  }
  return bands;
}

}  // namespace recolumn
