#include "api/ingest.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "base/text.h"
#include "database/jdbc/reading.h"
#include "run/jdbc_transfer.h"

namespace recolumn {
namespace {

// A reader holds a batch or two, and a row group that is being encoded.
constexpr int64_t kMemoryPerReader = int64_t{128} << 20;

int MostReaders(const Context& context) {
  return static_cast<int>(
      std::clamp<int64_t>(context.memory * 3 / 4 / kMemoryPerReader, 1, context.pool.threads()));
}

void AddTo(RunReport& all, const RunReport& table) {
  if (all.run.empty()) all.run = table.run;
  all.staged_only = table.staged_only;
  all.files_changed += table.files_changed;
  all.files_removed += table.files_removed;
  all.work += table.work;
  all.kept_bytes += table.kept_bytes;
  all.folder = table.folder;
  if (!table.catalog.empty()) all.catalog += (all.catalog.empty() ? "" : ", ") + table.catalog;
  all.notes.append_range(table.notes);
}
}  // namespace

Result<PlannedIngest> PlannedIngest::Make(const Context& context, IngestRequest request) {
  if (request.tables.empty() == Trim(request.query).empty())
    return Fail(ErrorKind::kUsage, "ingest takes either --table or --query",
                "see `recolumn ingest --help`");
  PlannedIngest ingest;
  RC_ASSIGN(const auto address, database::Address::Parse(request.uri, request.driver));
  int readers = MostReaders(context);
  if (address.kind == database::Address::Kind::kJdbc) {
    // More connections than this gain little, and crowd a database.
    constexpr int kMostConnections = 16;
    RC_ASSIGN(ingest.jdbc_, OpenJdbc(context, address));
    RC_ASSIGN(readers, context.cluster->Slots(context.progress));
    readers = std::min(readers, kMostConnections);
  } else {
    RC_ASSIGN(ingest.snapshot_, database::Snapshot::Take(address));
  }
  if (request.readers > 0) readers = request.readers;
  const database::Describer describe = [&](const database::SourceRequest& source) {
    return ingest.jdbc_ ? database::jdbc::Describe(*ingest.jdbc_, source)
                        : ingest.snapshot_->Describe(source);
  };
  std::set<std::string> locations;
  for (const std::string& name :
       request.tables.empty() ? std::vector<std::string>(1) : request.tables) {
    RC_ASSIGN(ingest.tables_.emplace_back(),
              IngestTable::Plan(context, request, address, describe, name, readers));
    const std::string& location = ingest.tables_.back()->load().table.location;
    if (!locations.insert(location).second)
      return FailAt(ErrorKind::kUsage, location, "two tables would go to this folder",
                    "load them to different places");
  }
  ingest.request_ = std::move(request);
  return ingest;
}

Status PlannedIngest::Read(const Context& context, std::vector<std::vector<LoadedSplit>>& loaded) {
  if (jdbc_) {
    std::vector<JdbcLoad> loads;
    loads.reserve(tables_.size());
    for (const auto& table : tables_) loads.push_back({table->load(), table->place()});
    RC_ASSIGN(loaded, LoadThroughJdbc(context, *jdbc_, loads, request_.fetch_rows));
    return {};
  }
  std::vector<std::pair<size_t, size_t>> splits;
  int64_t rows = 0;
  for (const auto& table : tables_) {
    const database::Source& source = table->load().source;
    for (size_t split = 0; split < source.splits.size(); ++split)
      splits.emplace_back(loaded.size(), split);
    loaded.emplace_back(source.splits.size());
    rows += source.rows;
  }
  // The largest first, so that no reader is left alone with one at the end.
  std::ranges::stable_sort(splits, std::greater(), [&](const auto& split) {
    return tables_[split.first]->load().source.rows / std::ssize(loaded[split.first]);
  });
  MemoryBudget unused(0);
  const int64_t readers = snapshot_->IsShared() ? MostReaders(context) : 1;
  const TaskResources resources{.storage = context.storage,
                                .pool = context.pool,
                                .progress = context.progress,
                                .memory = unused,
                                .band_memory = context.memory / 2 / readers};
  context.progress.Begin("Loading", Progress::Unit::kRows, rows);
  const auto load = [&](size_t i) {
    const auto [index, split] = splits[i];
    IngestTable& table = *tables_[index];
    return snapshot_->Read(table.load().source, split, request_.fetch_rows,
                           [&](database::Cursor& cursor) -> Status {
                             RC_ASSIGN(loaded[index][split],
                                       LoadSplit(table.load(), cursor, table.place(), resources));
                             return {};
                           });
  };
  Status read = context.pool.ForEach(splits.size(), load, readers);
  context.progress.End();
  return read;
}

Result<IngestReport> PlannedIngest::Stage(const Context& context, bool writes) {
  for (const auto& table : tables_) RC_TRY(writes ? table->Begin(context) : Status());
  std::vector<std::vector<LoadedSplit>> loaded;
  RC_TRY(Read(context, loaded));
  // An open snapshot keeps the server from tidying up.
  snapshot_.reset();
  IngestReport report;
  for (const auto& [table, splits] : std::views::zip(tables_, loaded)) {
    RunReport& own = report.tables.emplace_back();
    for (const LoadedSplit& split : splits) own.work.rows += split.rows;
    for (const LoadedSplit& split : splits) report.all.rejections.Merge(split.rejections);
    report.split_rows.push_back(
        std::ranges::to<std::vector>(splits | std::views::transform(&LoadedSplit::rows)));
    if (own.work.rows == table->load().source.rows) continue;
    return FailAt(ErrorKind::kStorage, table->title(),
                  fmt::format("the database counted {}, and gave {}",
                              Counted(table->load().source.rows, "row"), WithCommas(own.work.rows)),
                  jdbc_ ? "JDBC has no snapshot: pause the writers, or pick rows that no longer "
                          "change with --query"
                        : "run again; a query has to give the same rows each time");
  }
  for (const auto& [table, splits] : std::views::zip(tables_, loaded)) {
    if (writes && report.all.rejections.refused.empty()) RC_TRY(table->Record(context, splits));
  }
  return report;
}

Result<IngestReport> PlannedIngest::Run(const Context& context, bool writes) {
  Result<IngestReport> report = Stage(context, writes);
  const auto give_up = [&](Error cause) {
    for (const auto& table : tables_) cause = table->GiveUp(context, std::move(cause));
    return cause;
  };
  if (!report) return std::unexpected(give_up(std::move(report).error()));
  if (!report->all.rejections.refused.empty()) {
    const Error left = give_up({ErrorKind::kRefused, "some values cannot be converted exactly"});
    return left.kind == ErrorKind::kUnfinished ? std::unexpected(left) : report;
  }
  for (size_t i = 0; i < tables_.size(); ++i) {
    auto published = writes ? tables_[i]->Publish(context) : report->tables[i];
    if (!published && i == 0) return std::unexpected(give_up(std::move(published).error()));
    if (!published) {
      Error error = std::move(published).error();
      error.kind = ErrorKind::kUnfinished;
      error.state = fmt::format(
          "the tables before {} are loaded, and those after it are staged; `recolumn history` "
          "shows each",
          tables_[i]->load().table.name);
      return std::unexpected(std::move(error));
    }
    AddTo(report->all, report->tables[i] = *std::move(published));
  }
  return report;
}

}  // namespace recolumn
