#include "run/jdbc_transfer.h"

#include <ranges>

#include "cluster/jobs.h"
#include "database/jdbc/reading.h"
#include "run/spread.h"

namespace recolumn {
namespace {

using cluster::Bundle;
using cluster::JobKind;
using database::jdbc::Session;

constexpr int64_t kUsualFetchRows = 10'000;

Result<LoadedSplit> AdoptSplit(Storage& storage, LoadPlace& place, std::string_view answer) {
  RC_ASSIGN(auto made, cluster::AnswerOf<Attempt<LoadedSplit>>(answer));
  for (LoadedFile& file : made.outcomes.at(0).files) {
    const FileEntry attempt{place.run->Staged(file.number) + made.attempt, file.result.output};
    file.number = ++place.last_number;
    RC_ASSIGN(file.result.output, cluster::Adopt(storage, attempt, place.run->Staged(file.number)));
  }
  return std::move(made.outcomes.front());
}

cluster::Workload WorkloadOf(const Context& context, const Unload& unload) {
  // Each of Spark's tasks is one transaction.
  cluster::Workload work{{JobKind::kUnload, context.memory}, {}, kBytesPerSparkTask / 8};
  for (const FileTask& file : unload.files) work.weights.push_back(WeightOf(file.source));
  return work;
}

UnloadJob JobFor(const JdbcUnload& table, bool sends, const Bundle& bundle) {
  const Unload& whole = table.unload;
  return {{whole.table, whole.location, cluster::Picked(whole.files, bundle), whole.batch_rows,
           table.writing.limits()},
          sends};
}

Result<Unloaded> Try(const Context& context, const JdbcUnload& table) {
  Unloaded tried;
  const auto take = [&](const Bundle& /*bundle*/, const Unloaded& part) {
    tried.rows += part.rows;
    tried.rejections.Merge(part.rejections);
    return Status();
  };
  RC_TRY(cluster::Spread<Unloaded>(*context.cluster, context.progress,
                                   WorkloadOf(context, table.unload),
                                   std::bind_front(JobFor, table, /*sends=*/false), take));
  return tried;
}

Status Send(const Context& context, Session& session, std::span<const JdbcUnload> tables,
            std::span<const Unloaded> tried, int64_t weight) {
  RC_ASSIGN(const int slots, context.cluster->Slots(context.progress));
  Json request = {{"do", "write"}, {"batch", tables.front().unload.batch_rows}};
  std::vector<std::string> jobs;
  for (const JdbcUnload& table : tables) {
    RC_ASSIGN(Json waiting, table.writing.Begin());
    const cluster::Workload work = WorkloadOf(context, table.unload);
    waiting["first"] = jobs.size();
    for (const Bundle& bundle :
         cluster::Balance(work.weights, slots, work.usual_weight) | std::views::join)
      jobs.push_back(cluster::JobOf(work.head, JobFor(table, /*sends=*/true, bundle)));
    waiting["end"] = jobs.size();
    request["tables"].push_back(std::move(waiting));
  }
  RC_TRY(session.Ask(request, jobs, weight));
  for (const auto& [table, expected] : std::views::zip(tables, tried))
    RC_TRY(table.writing.Count(expected.rows));
  RC_TRY(context.progress.CheckCancelled());
  for (const JdbcUnload& table : tables) {
    Status committed = table.writing.Commit();
    if (!committed && committed.error().state.empty() && &table != tables.data())
      committed.error().state =
          "the tables before this one are written, and the others are as they were";
    RC_TRY(committed);
  }
  return {};
}

}  // namespace

Result<std::unique_ptr<Session>> OpenJdbc(const Context& context,
                                          const database::Address& address) {
  if (context.cluster == nullptr)
    return FailAt(ErrorKind::kUsage, address.shown, "JDBC runs on Spark",
                  "give the context a cluster");
  return Session::Open(*context.cluster, context.progress, address);
}

Result<std::vector<std::vector<LoadedSplit>>> LoadThroughJdbc(const Context& context,
                                                              Session& session,
                                                              std::span<const JdbcLoad> tables,
                                                              int64_t fetch_rows) {
  Json request = {{"do", "read"}, {"fetch", fetch_rows > 0 ? fetch_rows : kUsualFetchRows}};
  std::vector<std::string> jobs;
  int64_t rows = 0;
  for (const auto& [load, place] : tables) {
    const std::string run_path = place.run != nullptr ? place.run->path : "";
    jobs.push_back(
        cluster::JobOf({JobKind::kLoad, context.memory, run_path}, LoadJob{load, run_path}));
    request["tables"].push_back(database::jdbc::ReadingOf(session, load.source));
    rows += load.source.rows;
  }
  context.progress.Begin("Loading", Progress::Unit::kRows, rows);
  const auto reply = session.Ask(request, jobs, rows);
  context.progress.End();
  RC_TRY(reply);
  std::vector<std::vector<LoadedSplit>> loaded;
  for (size_t next = 0; const auto& [load, place] : tables) {
    for (LoadedSplit& split : loaded.emplace_back(load.source.splits.size())) {
      RC_ASSIGN(split, AdoptSplit(context.storage, place, reply->answers.at(next++)));
    }
  }
  return loaded;
}

Result<std::vector<Unloaded>> UnloadThroughJdbc(const Context& context, Session& session,
                                                std::span<const JdbcUnload> tables, bool commits) {
  int64_t weight = 0;
  for (const JdbcUnload& table : tables) {
    for (const FileTask& file : table.unload.files) weight += WeightOf(file.source);
  }
  std::vector<Unloaded> tried;
  context.progress.Begin("Trying values", Progress::Unit::kBytes, weight);
  for (const JdbcUnload& table : tables) {
    RC_ASSIGN(tried.emplace_back(), Try(context, table));
    commits &= tried.back().rejections.refused.empty();
  }
  context.progress.Begin("Exporting", Progress::Unit::kBytes, weight);
  Status sent = commits ? Send(context, session, tables, tried, weight) : Status();
  context.progress.End();
  for (const JdbcUnload& table : tables) {
    Status tidied = table.writing.Tidy();
    if (tidied) continue;
    if (!sent) sent.error().next = tidied.error().next;
    tidied.error().state = "all tables are written";
    if (sent) sent = std::move(tidied);
  }
  RC_TRY(sent);
  return tried;
}

}  // namespace recolumn
