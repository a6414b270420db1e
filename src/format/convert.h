// A file task from one format to another. See format/task.h.
#pragma once

#include "format/rows.h"
#include "format/task.h"

namespace recolumn {

Result<TaskResult> RunConversion(const FileTask& task, FileReader& source,
                                 const TaskResources& resources);

/// About what the task needs if it takes all its columns as one band.
int64_t MemoryOfConversion(const FileTask& task);

/// Gives the rows to `sink`, which may be null, up to the first refused value. Does not close it.
Result<TaskResult> ConvertRows(const FileTask& task, FileReader& source,
                               const TaskResources& resources, RowSink* sink);

}  // namespace recolumn
