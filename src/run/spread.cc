#include "run/spread.h"

#include <algorithm>
#include <ranges>

#include "base/path.h"
#include "cluster/jobs.h"
#include "table/footers.h"

namespace recolumn {
namespace {

using cluster::Bundle;
using cluster::JobKind;

Status Settle(Storage& storage, const FileTask& task, const std::string& attempt,
              TaskResult& result) {
  if (result.kind == TaskResult::Kind::kSuperseded)
    return cluster::ConfirmChanged(storage, task.source);
  if (result.kind != TaskResult::Kind::kChanged || task.output.empty()) return {};
  RC_ASSIGN(result.output,
            cluster::Adopt(storage, {task.output + attempt, result.output}, task.output));
  return {};
}

template <typename Outcome, typename Make, typename Finish>
Status SpreadWriting(const Context& context, const char* phase, const cluster::Workload& work,
                     Make make, Finish finish) {
  const auto take = [&](const Bundle& bundle, Attempt<Outcome> made) {
    return context.pool.ForEach(bundle.size(), [&](size_t i) {
      return finish(bundle[i], made.attempt, std::move(made.outcomes.at(i)));
    });
  };
  context.progress.Begin(phase, Progress::Unit::kBytes,
                         std::ranges::fold_left(work.weights, int64_t{0}, std::plus()));
  Status ran =
      cluster::Spread<Attempt<Outcome>>(*context.cluster, context.progress, work, make, take);
  context.progress.End();
  return ran;
}

}  // namespace

int64_t WeightOf(const FileEntry& file) {
  // Opening and syncing a file costs about as much as converting this.
  constexpr int64_t kLeast = int64_t{256} << 10;
  return std::max(file.version.size, kLeast);
}

Status SpreadFileTasks(const Context& context, const char* phase, std::span<const FileTask> tasks,
                       const TaskObserver& observer) {
  if (tasks.empty()) return {};
  cluster::Workload work{
      {JobKind::kFiles, context.memory, std::string(ParentOf(tasks.front().output))},
      {},
      kBytesPerSparkTask};
  for (const FileTask& task : tasks) work.weights.push_back(WeightOf(task.source));
  std::vector<bool> writes(tasks.size());
  const auto sent = [&](size_t i) {
    FileTask task = tasks[i];
    if (!writes[i]) task.output.clear();
    return task;
  };
  const auto make = [&](const Bundle& bundle) {
    for (const size_t i : bundle) writes[i] = observer.writes();
    return std::ranges::to<std::vector>(bundle | std::views::transform(sent));
  };
  const auto finish = [&](size_t i, const std::string& attempt,
                          Result<TaskResult> result) -> Status {
    if (result) RC_TRY(Settle(context.storage, sent(i), attempt, *result));
    return observer.finished(i, std::move(result));
  };
  return SpreadWriting<Result<TaskResult>>(context, phase, work, make, finish);
}

Status SpreadMerges(const Context& context, std::span<const Merge> merges,
                    const MergeObserver& finished) {
  if (merges.empty()) return {};
  cluster::Workload work{
      {JobKind::kMerges, context.memory, std::string(ParentOf(merges.front().front().output))},
      {},
      kBytesPerSparkTask};
  for (const Merge& merge : merges)
    work.weights.push_back(std::ranges::fold_left(
        merge.front().sources | std::views::transform(WeightOf), int64_t{0}, std::plus()));
  const auto make = [&](const Bundle& bundle) { return cluster::Picked(merges, bundle); };
  const auto finish = [&](size_t i, const std::string& attempt,
                          std::vector<TaskResult> results) -> Status {
    for (const auto& [task, result] : std::views::zip(merges[i], results))
      RC_TRY(Settle(context.storage, {.output = task.output}, attempt, result));
    return finished(i, results);
  };
  return SpreadWriting<std::vector<TaskResult>>(context, "Merging", work, make, finish);
}

Result<Work> SpreadEstimates(const Context& context, std::span<const FileTask> tasks) {
  const cluster::Workload work{{JobKind::kEstimate, context.memory},
                               std::vector<int64_t>(tasks.size(), 1),
                               kFootersPerSparkTask};
  Work total;
  const auto make = [&](const Bundle& bundle) { return cluster::Picked(tasks, bundle); };
  const auto take = [&](const Bundle& /*bundle*/, const Work& part) {
    total += part;
    return Status();
  };
  RC_TRY(cluster::Spread<Work>(*context.cluster, context.progress, work, make, take));
  return total;
}

}  // namespace recolumn
