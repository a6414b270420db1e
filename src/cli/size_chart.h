// The sizes of a table's partitions, as bars or as JSON.
#pragma once

#include "api/inspect_table.h"
#include "cli/console.h"

namespace recolumn::cli {

void PrintSizes(const TableSizes& sizes, Console& console);

}  // namespace recolumn::cli
