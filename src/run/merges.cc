// RunMerges of tasks.h.
#include <algorithm>
#include <span>

#include "format/band.h"
#include "format/merge.h"
#include "plan/compaction.h"
#include "run/spread.h"
#include "storage/platform.h"

namespace recolumn {

int64_t GroupSizeWithin(int64_t memory) {
  // A group that is being encoded is in memory about three times over.
  return std::min(CompactionRules().group_size, memory / 8);
}

Status RunMerges(const Context& context, std::span<const Merge> merges,
                 const MergeObserver& finished) {
  if (context.cluster != nullptr) return SpreadMerges(context, merges, finished);
  int64_t bytes = 0;
  int64_t files = 0;
  for (const Merge& merge : merges) {
    files += std::ssize(merge.front().sources);
    for (const FileEntry& source : merge.front().sources) bytes += source.version.size;
  }
  // The plan and the journal take their share first.
  constexpr int64_t kMemoryPerFile = 2048;
  const int64_t room = std::min(context.memory * 3 / 4, context.memory - files * kMemoryPerFile);
  const int64_t at_once =
      std::clamp<int64_t>(room / (3 * GroupSizeWithin(context.memory)), 1,
                          std::clamp<int64_t>(std::ssize(merges), 1, context.pool.threads()));
  MemoryBudget unused(0);
  const TaskResources resources{.storage = context.storage,
                                .pool = context.pool,
                                .progress = context.progress,
                                .memory = unused,
                                .band_memory = BandMemoryWithin(context.memory) / at_once};
  context.progress.Begin("Merging", Progress::Unit::kBytes, bytes);
  const auto run = [&](size_t i) -> Status {
    std::vector<TaskResult> results;
    for (const MergeTask& task : merges[i]) {
      RC_ASSIGN(results.emplace_back(), RunMergeTask(task, resources));
      if (results.back().kind != TaskResult::Kind::kChanged) return finished(i, {});
    }
    return finished(i, results);
  };
  Status ran = context.pool.ForEach(merges.size(), run, at_once);
  // Publishing needs memory for each of the many files.
  platform::ReturnFreedMemory();
  context.progress.End();
  return ran;
}

}  // namespace recolumn
