// Changing a table's columns, in its files and its catalog.
#pragma once

#include <string>
#include <vector>

#include "api/change.h"

namespace recolumn {

struct AlterRequest {
  ChangeOptions options;
  std::vector<std::string> changes;
  bool catalog_only = false;
  CopyRequest copy;
  TextHints hints;
};

Result<PlannedChange> PlanAlter(const Context& context, const AlterRequest& request);

}  // namespace recolumn
