#include "format/output.h"

namespace recolumn {

Result<FileVersion> FinishOutput(const std::string& path, const TaskResources& resources,
                                 FileWriter& out,
                                 const std::function<Status(FileReader&)>& verify) {
  RC_TRY(out.Flush());
  RC_ASSIGN(const auto written, resources.storage.Open(path));
  // A thread with nothing else to do waits for the disk meanwhile.
  const auto verify_or_sync = [&](size_t step) -> Status {
    if (step == 1) return out.Finish();
    RC_TRY(verify(*written));
    if (resources.before_waiting) resources.before_waiting();
    return {};
  };
  RC_TRY(resources.pool.ForEach(2, verify_or_sync));
  // Network file systems settle a file's time only when it is closed.
  RC_ASSIGN(const auto finished, resources.storage.Open(path));
  return finished->entry().version;
}

Result<TaskResult> LeaveAsItIs(const FileTask& task, const TaskResources& resources,
                               FileReader& source, int64_t rows) {
  const int64_t size = task.source.version.size;
  resources.progress.Advance(size);
  if (!task.copy_if_same || task.output.empty()) return TaskResult();
  RC_ASSIGN(const auto out, resources.storage.Create(task.output, task.source.path));
  RC_TRY(out->AppendRange(source, 0, size));
  TaskResult result{.kind = TaskResult::Kind::kChanged, .work = {rows, size}};
  RC_ASSIGN(result.output, FinishOutput(task.output, resources, *out, [&](FileReader& written) {
              return AsVerification(
                  Expect(written.entry().version.size == size, "its size is wrong"), source);
            }));
  return result;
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
