#include "format/output.h"

namespace recolumn {

Result<TaskResult> FinishOutput(const FileTask& task, const TaskResources& resources,
                                FileWriter& out, TaskResult result) {
  if (resources.before_waiting) resources.before_waiting();
  RC_TRY(out.Finish());
  // Network file systems settle a file's time only when it is closed.
  RC_ASSIGN(const auto finished, resources.storage.Open(task.output));
  result.output = finished->entry().version;
  return result;
}

Result<TaskResult> LeaveAsItIs(const FileTask& task, const TaskResources& resources,
                               FileReader& source, int64_t rows) {
  const int64_t size = task.source.version.size;
  resources.progress.Advance(size);
  if (!task.copy_if_same || task.output.empty()) return TaskResult();
  RC_ASSIGN(const auto out, resources.storage.Create(task.output, task.source.path));
  RC_TRY(out->AppendRange(source, 0, size));
  return FinishOutput(task, resources, *out,
                      {.kind = TaskResult::Kind::kChanged, .work = {rows, size}});
}

Status Expect(bool holds, const char* otherwise) {
  if (holds) return {};
  return Fail(ErrorKind::kInternal, otherwise);
}

Status AsVerification(Status outcome, const FileReader& source) {
  if (outcome) return outcome;
  const ErrorKind kind = outcome.error().kind;
  if (kind == ErrorKind::kStorage || kind == ErrorKind::kConflict || kind == ErrorKind::kCancelled)
    return outcome;
  return FailAt(ErrorKind::kInternal, source.entry().path,
                "the new file failed its verification: " + outcome.error().what,
                "run again; if it fails again, report it with the output of `recolumn inspect`");
}

std::unexpected<Error> ChangedSincePlanned() {
  return Fail(ErrorKind::kBadInput, "the file changed while it was being read", "run again");
}

}  // namespace recolumn
