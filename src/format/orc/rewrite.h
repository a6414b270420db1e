// A file task on an ORC file. See format/task.h.
#pragma once

#include "format/task.h"

namespace recolumn::orc_format {

Result<TaskResult> RunTask(const FileTask& task, FileReader& source,
                           const TaskResources& resources);

Result<Work> Estimate(const FileTask& task, FileReader& source);

}  // namespace recolumn::orc_format
