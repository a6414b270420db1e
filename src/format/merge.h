// Merging and splitting Parquet and ORC files.
#pragma once

#include "format/task.h"
#include "model/merge_task.h"

namespace recolumn {

Result<MergeTraits> ReadMergeTraits(FileFormat format, FileReader& file);

/// The result is kChanged, with a verified and durable output, or kSuperseded.
Result<TaskResult> RunMergeTask(const MergeTask& task, const TaskResources& resources);

}  // namespace recolumn
