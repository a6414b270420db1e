// A file task from one format to another. See format/task.h.
#pragma once

#include "format/task.h"

namespace recolumn {

Result<TaskResult> RunConversion(const FileTask& task, FileReader& source,
                                 const TaskResources& resources);

}  // namespace recolumn
