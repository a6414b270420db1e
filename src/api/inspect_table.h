// `inspect` of a whole table: the sizes of its partitions.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "table/context.h"

namespace recolumn {

struct PartitionSize {
  std::string name;  // Its folder, from the table's where it lies within.
  int64_t files = 0;
  int64_t bytes = 0;
  std::optional<int64_t> rows;
};

struct TableSizes {
  std::string location;
  std::vector<PartitionSize> partitions;
};

/// Empty if `name` is one file.
Result<std::optional<TableSizes>> InspectTable(const Context& context, const std::string& name);

}  // namespace recolumn
