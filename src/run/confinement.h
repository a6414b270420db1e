// Keeping a run that is read from its journal within its table.
#pragma once

#include <span>
#include <string>

#include "journal/run_folder.h"

namespace recolumn {

/// Refuses a run whose files now lie behind a symbolic link, or outside both its root and the
/// `other_locations` that the table has today.
Status CheckConfined(Storage& storage, const RunFolder& run,
                     std::span<const std::string> other_locations);

}  // namespace recolumn
