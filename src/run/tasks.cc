#include "run/tasks.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <semaphore>
#include <set>

#include "base/path.h"
#include "base/text.h"
#include "format/band.h"
#include "format/convert.h"
#include "format/task.h"
#include "run/spread.h"
#include "run/turn.h"
#include "storage/platform.h"

namespace recolumn {
namespace {

// What one task needs for its pages, its footers and the parts of an upload.
constexpr int64_t kMemoryPerTask = int64_t{32} << 20;

// `order` has the largest file first, and that needs the most of those with its schema.
size_t MostAtOnce(std::span<const FileTask> tasks, std::span<const size_t> order, int64_t memory) {
  int64_t each = 1;
  std::set<const Rewrite*> seen;
  for (const size_t i : order) {
    const Rewrite* rewrite = tasks[i].rewrite.get();
    if (rewrite->from != rewrite->to && seen.insert(rewrite).second)
      each = std::max(each, MemoryOfConversion(tasks[i]));
  }
  return memory * 7 / 8 / each;
}

// The rest is for the threads' pages and footers, and for the listing.
MemoryBudget ChunkMemory(const Context& context) { return MemoryBudget(context.memory / 4); }

// Tasks that shared the cores would all end together, and then leave the cores idle while they all
// waited for the disk. With a core each, one waits while the next works.
bool KeepsCoreBusy(const FileTask& task) {
  // Small and remote files wait more than they work.
  constexpr int64_t kLargeFile = int64_t{8} << 20;
  return task.source.version.size >= kLargeFile && SchemeOf(task.source.path).empty() &&
         SchemeOf(task.output).empty();
}

std::string CsvField(std::string_view text) {
  if (text.find_first_of(",\"\r\n") == std::string_view::npos) return std::string(text);
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace

Status RunFileTasks(const Context& context, const char* phase, std::span<const FileTask> tasks,
                    const TaskObserver& observer) {
  if (context.cluster != nullptr) return SpreadFileTasks(context, phase, tasks, observer);
  // The largest first, so that no thread is left alone with one at the end.
  std::vector<size_t> order(tasks.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](size_t i) { return tasks[i].source.version.size; });
  int64_t bytes = 0;
  for (const FileTask& task : tasks) bytes += task.source.version.size;

  // A pool that has grown for waiting on a service is too wide for this.
  const int most = std::max<int64_t>(1, context.memory * 3 / 4 / kMemoryPerTask);
  std::optional<WorkerPool> narrow;
  WorkerPool& pool = context.pool.threads() > most ? narrow.emplace(most) : context.pool;
  MemoryBudget memory = ChunkMemory(context);
  std::counting_semaphore<> cores(platform::UsableCores());
  const size_t at_once =
      std::clamp<size_t>(MostAtOnce(tasks, order, context.memory), 1, pool.threads());
  context.progress.Begin(phase, Progress::Unit::kBytes, bytes);
  const auto run = [&](size_t turn) -> Status {
    RC_TRY(context.progress.CheckCancelled());
    FileTask task = tasks[order[turn]];
    if (!observer.writes()) task.output.clear();
    const int left = std::min<size_t>(tasks.size() - turn, at_once);
    Turn core(cores, KeepsCoreBusy(task));
    const TaskResources resources{.storage = context.storage,
                                  .pool = pool,
                                  .progress = context.progress,
                                  .memory = memory,
                                  .threads = (pool.threads() + left - 1) / left,
                                  .before_waiting = [&] { core.End(); },
                                  .band_memory = BandMemoryWithin(context.memory)};
    const Result<TaskResult> result = RunFileTask(task, resources);
    core.End();
    return observer.finished(order[turn], result);
  };
  const Status ran = pool.ForEach(tasks.size(), run, at_once);
  context.progress.End();
  return ran;
}

Result<Work> EstimateFileTasks(const Context& context, std::span<const FileTask> tasks) {
  // Fewer footers are read before a job of Spark's has started.
  constexpr size_t kWorthSpreading = 1000;
  if (context.cluster != nullptr && tasks.size() >= kWorthSpreading)
    return SpreadEstimates(context, tasks);
  Work total;
  std::mutex mutex;
  const auto estimate = [&](size_t i) -> Status {
    RC_TRY(context.progress.CheckCancelled());
    const Result<Work> work = EstimateFileTask(tasks[i], context.storage);
    if (!work && work.error().kind == ErrorKind::kStorage) RC_TRY(work);
    const std::scoped_lock lock(mutex);
    total += work.value_or(Work{.bytes_copied = tasks[i].source.version.size});
    return {};
  };
  RC_TRY(context.pool.ForEach(tasks.size(), estimate));
  return total;
}

Status WriteRejects(const Context& context, std::vector<FileTask> tasks, const std::string& path) {
  constexpr size_t kBufferBytes = 1 << 20;
  std::ranges::sort(tasks, {}, [](const FileTask& task) { return task.source.path; });
  RC_ASSIGN(const auto out, context.storage.Create(path, ""));
  std::string lines = "file,row,column,value,reason,outcome\n";
  const auto write = [&](const RejectedValue& rejected) {
    lines += fmt::format("{},{},{},{},{},{}\n", CsvField(rejected.file), rejected.row,
                         CsvField(rejected.column), CsvField(rejected.value),
                         CsvField(rejected.reason), rejected.becomes_null ? "null" : "refused");
    return lines.size() < kBufferBytes ? Status() : out->Append(std::exchange(lines, {}));
  };
  MemoryBudget memory = ChunkMemory(context);
  for (FileTask& task : tasks) {
    task.output.clear();
    RC_TRY(RunFileTask(task, {context.storage, context.pool, context.progress, memory, 1, write}));
  }
  RC_TRY(out->Append(lines));
  return out->Finish();
}

std::string QuarantineReason(const Result<TaskResult>& result) {
  if (!result) {
    const ErrorKind kind = result.error().kind;
    return kind == ErrorKind::kBadInput || kind == ErrorKind::kRefused ? result.error().what : "";
  }
  if (result->kind != TaskResult::Kind::kRefused) return "";
  const auto& cause = result->rejections.refused.begin()->first;
  return fmt::format("{} cannot be converted, such as in {}: {}",
                     Counted(result->rejections.CountRefused(), "value"), cause.column,
                     cause.reason);
}

}  // namespace recolumn
