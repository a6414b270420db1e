// Merging a table's small files, and splitting its huge ones.
#pragma once

#include <cstdint>
#include <string>

#include "api/change.h"

namespace recolumn {

struct CompactRequest {
  ChangeOptions options;
  int64_t target_size = kDefaultTargetSize;
  std::string where;
};

Result<PlannedChange> PlanCompact(const Context& context, const CompactRequest& request);

/// For a run that was cut off before it had staged all its files: plans and stages them afresh.
Status RestageCompaction(const Context& context, RunFolder& run);

}  // namespace recolumn
