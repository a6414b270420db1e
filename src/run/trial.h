// Finding out what a run would do, without writing.
#pragma once

#include <string>

#include "plan/planner.h"
#include "run/report.h"
#include "table/context.h"

namespace recolumn {

/// From footers alone. With `copies_all`, files that stay the same count too.
Result<Work> EstimateWork(const Context& context, const FilePlans& plans, bool copies_all);

/// Tries every value that the run would convert. `rejects` may be empty.
Result<RunReport> TryRun(const Context& context, const Recipe& recipe, const FilePlans& plans,
                         bool copies_all, const std::string& rejects);

}  // namespace recolumn
