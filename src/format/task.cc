#include "format/task.h"

#include "format/convert.h"
#include "format/orc/rewrite.h"
#include "format/parquet/rewrite.h"
#include "format/text/rewrite.h"

namespace recolumn {
namespace {

// Null if the file is no longer the one that was planned for.
Result<std::unique_ptr<FileReader>> OpenSource(const FileTask& task, Storage& storage) {
  auto source = storage.Open(task.source.path);
  if (!source && source.error().kind == ErrorKind::kNotFound) return nullptr;
  if (source && (*source)->entry().version != task.source.version) return nullptr;
  return source;
}

Result<TaskResult> RunByFormat(const FileTask& task, FileReader& source,
                               const TaskResources& resources) {
  const Rewrite& rewrite = *task.rewrite;
  if (rewrite.from != rewrite.to) return RunConversion(task, source, resources);
  if (rewrite.from == FileFormat::kText) return text_format::RunTask(task, source, resources);
  return (rewrite.from == FileFormat::kOrc ? orc_format::RunTask : parquet_format::RunTask)(
      task, source, resources);
}

}  // namespace

Result<TaskResult> RunFileTask(const FileTask& task, const TaskResources& resources) {
  RC_ASSIGN(const auto source, OpenSource(task, resources.storage));
  if (!source) return TaskResult{.kind = TaskResult::Kind::kSuperseded};
  auto result = At(task.source.path, RunByFormat(task, *source, resources));
  // A remote file cannot be held open against its writer.
  if (!result && result.error().kind == ErrorKind::kConflict &&
      result.error().where == task.source.path) {
    result = TaskResult{.kind = TaskResult::Kind::kSuperseded};
  }
  if (!task.output.empty() && (!result || result->kind != TaskResult::Kind::kChanged)) {
    const Status removed = resources.storage.Remove(task.output);
    if (result) RC_TRY(removed);
  }
  return result;
}

Result<Work> EstimateFileTask(const FileTask& task, Storage& storage) {
  const Rewrite& rewrite = *task.rewrite;
  if (rewrite.from != rewrite.to || rewrite.text)
    return Work{.bytes_encoded = task.source.version.size};
  RC_ASSIGN(const auto source, OpenSource(task, storage));
  if (!source) return Work();
  return At(task.source.path,
            (rewrite.from == FileFormat::kOrc ? orc_format::Estimate : parquet_format::Estimate)(
                task, *source));
}

}  // namespace recolumn
