#include "format/merge.h"

#include <algorithm>

#include "format/orc/merge.h"
#include "format/parquet/merge.h"

namespace recolumn {

Result<MergeTraits> ReadMergeTraits(FileFormat format, FileReader& file) {
  return format == FileFormat::kOrc ? orc_format::TraitsOf(file) : parquet_format::TraitsOf(file);
}

Result<TaskResult> RunMergeTask(const MergeTask& task, const TaskResources& resources) {
  auto result = (task.format == FileFormat::kOrc ? orc_format::Merge : parquet_format::Merge)(
      task, resources);
  if (result) return result;
  const Error& error = result.error();
  const bool is_superseded =
      (error.kind == ErrorKind::kConflict || error.kind == ErrorKind::kNotFound) &&
      std::ranges::contains(task.sources, error.where, &FileEntry::path);
  if (!is_superseded) return result;
  RC_TRY(resources.storage.Remove(task.output));
  return TaskResult{.kind = TaskResult::Kind::kSuperseded};
}

}  // namespace recolumn
