// RunMerges of tasks.h.
#include <algorithm>
#include <semaphore>
#include <span>

#include "format/band.h"
#include "format/merge.h"
#include "plan/compaction.h"
#include "run/spread.h"
#include "run/turn.h"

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
  MemoryBudget unused(0);
  const TaskResources resources{.storage = context.storage,
                                .pool = context.pool,
                                .progress = context.progress,
                                .memory = unused,
                                // Two merges run at a time.
                                .most_leaves = MostLeavesWithin(context.memory / 2)};
  // The plan and the journal take their share first.
  constexpr int64_t kMemoryPerFile = 2048;
  const int64_t room = std::min(context.memory * 3 / 4, context.memory - files * kMemoryPerFile);
  std::counting_semaphore<> turns(
      std::max<int64_t>(1, room / (3 * GroupSizeWithin(context.memory))));
  context.progress.Begin("Merging", Progress::Unit::kBytes, bytes);
  Status ran = context.pool.ForEach(merges.size(), [&](size_t i) -> Status {
    const Turn turn(turns, /*is_needed=*/true);
    std::vector<TaskResult> results;
    for (const MergeTask& task : merges[i]) {
      RC_ASSIGN(results.emplace_back(), RunMergeTask(task, resources));
      if (results.back().kind != TaskResult::Kind::kChanged) return finished(i, {});
    }
    return finished(i, results);
  });
  // Publishing needs memory for each of the many files.
  ReleaseMergeBuffers();
  context.progress.End();
  return ran;
}

}  // namespace recolumn
