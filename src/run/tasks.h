// Running tasks on this machine's threads, or on the context's cluster.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "model/file_task.h"
#include "model/merge_task.h"
#include "table/context.h"

namespace recolumn {

struct TaskObserver {
  /// Asked just before a task starts. Once it is false, values are tried and nothing is written.
  std::function<bool()> writes = [] { return true; };
  /// Called from any thread, with the task's index. Its failure stops the others.
  std::function<Status(size_t, Result<TaskResult>)> finished;
};

/// `phase` is a string literal for the progress display.
Status RunFileTasks(const Context& context, const char* phase, std::span<const FileTask> tasks,
                    const TaskObserver& observer);

/// What the tasks would copy and encode, from footers alone. A file that cannot be understood
/// counts as copied: its own task will report it.
Result<Work> EstimateFileTasks(const Context& context, std::span<const FileTask> tasks);

/// Tasks with the same sources, which count only together.
using Merge = std::vector<MergeTask>;
/// Called from any thread, with the merge's index. There are no results if a source has changed.
using MergeObserver = std::function<Status(size_t, std::span<const TaskResult>)>;

Status RunMerges(const Context& context, std::span<const Merge> merges,
                 const MergeObserver& finished);

/// The largest row group or stripe that a merge should encode.
int64_t GroupSizeWithin(int64_t memory);

/// Writes every value that the tasks reject or null to a CSV file, by file and then by column.
Status WriteRejects(const Context& context, std::vector<FileTask> tasks, const std::string& path);

/// Why a task's file cannot be converted, without any cell value. Empty if it can, or if the
/// failure is not the file's.
std::string QuarantineReason(const Result<TaskResult>& result);

}  // namespace recolumn
