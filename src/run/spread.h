// Sending the work on files to a cluster's executors. See run/executor.h for their side.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "model/merge_task.h"
#include "run/tasks.h"

namespace recolumn {

/// What an executor made. The path of each output ends in `attempt`.
template <typename Outcome>
struct Attempt {
  std::string attempt;
  std::vector<Outcome> outcomes;
};

/// As RunFileTasks.
Status SpreadFileTasks(const Context& context, const char* phase, std::span<const FileTask> tasks,
                       const TaskObserver& observer);

/// As RunMerges.
Status SpreadMerges(const Context& context, std::span<const Merge> merges,
                    const MergeObserver& finished);

/// As EstimateFileTasks.
Result<Work> SpreadEstimates(const Context& context, std::span<const FileTask> tasks);

/// The weight of a file of this size, and of one of Spark's tasks.
int64_t WeightOf(const FileEntry& file);
inline constexpr int64_t kBytesPerSparkTask = int64_t{1} << 30;

}  // namespace recolumn
