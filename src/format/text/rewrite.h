// A file task on a text file. See format/task.h.
#pragma once

#include "format/task.h"

namespace recolumn::text_format {

Result<TaskResult> RunTask(const FileTask& task, FileReader& source,
                           const TaskResources& resources);

}  // namespace recolumn::text_format
