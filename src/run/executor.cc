#include "run/executor.h"

#include <fmt/format.h>

#include <random>
#include <ranges>
#include <span>

#include "base/path.h"
#include "cluster/jobs.h"
#include "database/jdbc/rows.h"
#include "run/load.h"
#include "run/spread.h"
#include "run/unload.h"
#include "storage/all_storage.h"
#include "table/footers.h"

namespace recolumn {
namespace {

using cluster::Channel;
using cluster::JobKind;

std::string NewAttempt() {
  std::random_device random;
  return fmt::format(".{:08x}{:08x}", random(), random());
}

Result<Survey> ReadSurvey(const Context& context, const Channel& /*channel*/, SurveyJob job) {
  RC_TRY(ReadFooters(context, {.serdes = job.serdes, .columns = job.columns}, job.survey));
  return std::move(job.survey);
}

Result<Work> Estimate(const Context& context, const Channel& /*channel*/,
                      const std::vector<FileTask>& tasks) {
  return EstimateFileTasks(context, tasks);
}

Result<Attempt<Result<TaskResult>>> ChangeFiles(const Context& context, const Channel& /*channel*/,
                                                std::vector<FileTask> tasks) {
  Attempt<Result<TaskResult>> made{NewAttempt(), std::vector<Result<TaskResult>>(tasks.size())};
  for (FileTask& task : tasks) {
    if (!task.output.empty()) task.output += made.attempt;
  }
  const auto finished = [&](size_t i, Result<TaskResult> result) -> Status {
    // The driver would stop at this one too.
    if (!result && QuarantineReason(result).empty()) RC_TRY(result);
    made.outcomes[i] = std::move(result);
    return {};
  };
  RC_TRY(RunFileTasks(context, "", tasks, {.finished = finished}));
  return made;
}

Result<Attempt<std::vector<TaskResult>>> MergeFiles(const Context& context,
                                                    const Channel& /*channel*/,
                                                    std::vector<Merge> merges) {
  Attempt<std::vector<TaskResult>> made{NewAttempt(),
                                        std::vector<std::vector<TaskResult>>(merges.size())};
  for (MergeTask& task : merges | std::views::join) task.output += made.attempt;
  RC_TRY(RunMerges(context, merges, [&](size_t i, std::span<const TaskResult> results) {
    made.outcomes[i].assign_range(results);
    return Status();
  }));
  return made;
}

Result<Attempt<LoadedSplit>> LoadRows(const Context& context, const Channel& channel,
                                      const LoadJob& job) {
  const RunFolder run{.path = job.run_path};
  LoadPlace place{.run = job.run_path.empty() ? nullptr : &run, .attempt = NewAttempt()};
  MemoryBudget unused(0);
  const auto cursor = database::jdbc::RowsFrom(channel, job.load.source);
  RC_ASSIGN(LoadedSplit split,
            LoadSplit(job.load, *cursor, place,
                      {context.storage, context.pool, context.progress, unused}));
  return Attempt<LoadedSplit>{place.attempt, {std::move(split)}};
}

Result<Unloaded> UnloadRows(const Context& context, const Channel& channel, const UnloadJob& job) {
  const auto target = database::jdbc::RowsTo(job.sends ? &channel : nullptr, job.unload.limits);
  return SendRows(context, job.unload, database::Address::Kind::kJdbc, *target, /*writes=*/true);
}

template <typename Answer, typename Job>
Result<std::string> CarryOut(Result<Answer> (*work)(const Context&, const Channel&, Job),
                             const Context& context, const Channel& channel,
                             cluster::WireReader& reader) {
  RC_ASSIGN(auto job, cluster::FromWire<std::decay_t<Job>>(reader));
  return cluster::ToWire(work(context, channel, std::move(job)));
}

Result<std::string> AnswerTo(std::string_view job, const Channel& channel, int cores) {
  cluster::WireReader reader(job);
  if (const auto version = reader.Next<std::string>(); version != Version())
    return Fail(ErrorKind::kUsage,
                fmt::format("an executor has recolumn {}, and the driver {}", Version(), version),
                "install the same on all of them");
  RC_ASSIGN(const auto head, cluster::FromWire<cluster::JobHead>(reader));
  const auto storage = MakeAllStorage();
  if (!head.place.empty() && SchemeOf(head.place).empty() &&
      !storage->CanWrite(head.place).value_or(false))
    return cluster::UnseenByExecutors(head.place);
  WorkerPool pool(ThreadsFor(cores, head.memory));
  Progress unwatched;
  const Context context{*storage, pool, unwatched, head.memory};
  switch (head.kind) {
    case JobKind::kSurvey:
      return CarryOut(ReadSurvey, context, channel, reader);
    case JobKind::kEstimate:
      return CarryOut(Estimate, context, channel, reader);
    case JobKind::kFiles:
      return CarryOut(ChangeFiles, context, channel, reader);
    case JobKind::kMerges:
      return CarryOut(MergeFiles, context, channel, reader);
    case JobKind::kLoad:
      return CarryOut(LoadRows, context, channel, reader);
    default:
      return CarryOut(UnloadRows, context, channel, reader);
  }
}

}  // namespace

Status ServeJob(const Channel& channel, int cores) {
  RC_ASSIGN(const std::string job, channel.Receive());
  const Result<std::string> answer = AnswerTo(job, channel, cores);
  // An empty message ends the rows, if there were any.
  RC_TRY(channel.Send(""));
  return channel.Send(answer ? *answer : cluster::ToWire(false, answer.error()));
}

}  // namespace recolumn
