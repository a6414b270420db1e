// Telling `check` which files missed a recorded rename.
#pragma once

#include "api/open_table.h"
#include "check/check.h"
#include "table/context.h"

namespace recolumn {

/// Empty if the table's journals cannot be read, as they are private to whoever made the runs.
std::map<const FileShape*, MissedRun> LateShapes(Storage& storage, const OpenedTable& table,
                                                 const Survey& survey);

}  // namespace recolumn
