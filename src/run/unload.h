// Sending the rows of a table's files to a database.
#pragma once

#include <cstdint>

#include "database/target.h"
#include "model/survey.h"
#include "plan/planner.h"
#include "run/context.h"

namespace recolumn {

struct Unload {
  TableDefinition table;
  Survey survey;
  FilePlans plans;  // They convert each file to the table's columns.
  int64_t batch_rows = 0;
};

struct Unloaded {
  int64_t rows = 0;
  Rejections rejections;  // If any value is refused, the target must not be committed.
};

/// The target has the table's columns, and then its keys.
Result<Unloaded> SendRows(const Context& context, const Unload& unload,
                          database::Address::Kind kind, database::Target& target, bool writes);

}  // namespace recolumn
