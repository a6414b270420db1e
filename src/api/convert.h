// Giving a table's files, and its definition, another format.
#pragma once

#include <string>

#include "api/change.h"

namespace recolumn {

struct ConvertRequest {
  ChangeOptions options;
  std::string format;
  bool drops_undeclared = false;
  TextHints hints;
  CopyRequest copy;
};

Result<PlannedChange> PlanConvert(const Context& context, const ConvertRequest& request);

}  // namespace recolumn
