// A merge task on ORC files. See format/merge.h.
#pragma once

#include "format/task.h"
#include "model/merge_task.h"

namespace recolumn::orc_format {

Result<MergeTraits> TraitsOf(FileReader& file);
Result<TaskResult> Merge(const MergeTask& task, const TaskResources& resources);

}  // namespace recolumn::orc_format
