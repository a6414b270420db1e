#include "run/trial.h"

#include <algorithm>
#include <mutex>

#include "run/tasks.h"

namespace recolumn {

Result<Work> EstimateWork(const Context& context, const FilePlans& plans, bool copies_all) {
  Work copied;
  int64_t rows = 0;
  std::vector<FileTask> tasks;
  tasks.reserve(plans.files.size());
  for (const FilePlan& file : plans.files) {
    if (file.shape == nullptr) continue;
    if (file.shape->changes) {
      tasks.push_back({file.source, file.shape->rewrite});
      rows += file.rows.value_or(0);
    } else if (copies_all) {
      copied += {file.rows.value_or(0), file.source.version.size};
    }
  }
  RC_ASSIGN(Work total, EstimateFileTasks(context, tasks));
  total.rows = rows;
  return total += copied;
}

Result<RunReport> TryRun(const Context& context, const Recipe& recipe, const FilePlans& plans,
                         bool copies_all, const std::string& rejects) {
  RunReport report;
  const auto count_copy = [&](const FilePlan& file) {
    if (!copies_all) return;
    ++report.files_changed;
    report.work += {file.rows.value_or(0), file.source.version.size};
  };
  std::vector<FileTask> tasks;
  std::vector<const FilePlan*> tried;
  for (const FilePlan& file : plans.files) {
    if (file.shape == nullptr) {
      report.quarantined.push_back({file.source.path, "", file.rows, file.quarantine_reason});
    } else if (file.shape->changes) {
      tasks.push_back({file.source, file.shape->rewrite});
      tried.push_back(&file);
    } else {
      count_copy(file);
    }
  }
  std::vector<FileTask> rejecting;
  std::mutex mutex;
  const auto finished = [&](size_t i, const Result<TaskResult>& result) -> Status {
    const std::scoped_lock lock(mutex);
    if (result && result->rejections.CountRefused() + result->rejections.CountNulled() > 0) {
      rejecting.push_back(tasks[i]);
    }
    if (std::string reason = QuarantineReason(result); recipe.quarantines && !reason.empty()) {
      report.quarantined.push_back({tasks[i].source.path, "", tried[i]->rows, std::move(reason)});
      return {};
    }
    RC_TRY(result);
    report.rejections.Merge(result->rejections);
    if (result->kind == TaskResult::Kind::kSame) count_copy(*tried[i]);
    if (result->kind != TaskResult::Kind::kChanged) return {};
    ++report.files_changed;
    report.work += result->work;
    return {};
  };
  RC_TRY(RunFileTasks(context, "Trying values", tasks, {.finished = finished}));
  if (!rejects.empty()) RC_TRY(WriteRejects(context, std::move(rejecting), rejects));
  if (!report.rejections.refused.empty()) return RunReport{.rejections = report.rejections};
  std::ranges::sort(report.quarantined, {}, &QuarantinedFile::path);
  return report;
}

}  // namespace recolumn
