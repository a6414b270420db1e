// From a mapping in Hive's types to the rewrite of a file.
#pragma once

#include <span>
#include <vector>

#include "journal/recipe.h"
#include "model/file_task.h"
#include "plan/replay.h"

namespace recolumn {

/// The columns that the recipe's options may name.
std::vector<FieldPath> NameableColumns(const Recipe& recipe);

/// Chooses stored forms and options, and leaves out conversions that change nothing. Refuses one
/// that has no meaning. Columns that the `replayed` runs retyped get those runs' options too.
Result<Rewrite> SettleRewrite(const Recipe& recipe, std::span<const PastRun* const> replayed,
                              const FileShape& file, FieldMapping mapping);

}  // namespace recolumn
