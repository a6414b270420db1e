#include "api/export.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <set>

#include "api/open_table.h"
#include "api/runs.h"
#include "base/path.h"
#include "base/text.h"
#include "database/origin.h"
#include "format/describe.h"
#include "plan/planner.h"
#include "plan/rewrite.h"
#include "run/jdbc_transfer.h"
#include "schema/table_parameters.h"
#include "table/folder_values.h"
#include "table/registered_folders.h"
#include "table/selection.h"

namespace recolumn {
namespace {

using database::Connection;
using Kind = database::Address::Kind;

constexpr int64_t kUsualBatchRows = 100'000;
// A JDBC driver holds a batch as objects, or as one statement.
constexpr int64_t kUsualJdbcBatchRows = 10'000;
constexpr int64_t kMemoryPerTable = int64_t{128} << 20;

Status CheckReadable(const OpenedTable& table, const Survey& survey) {
  std::string manager = table.definition && survey.managed_by.empty() ? ManagedBy(*table.definition)
                                                                      : survey.managed_by;
  if (HoldsTransactions(survey)) manager = "Hive's transactions";
  if (!manager.empty())
    return FailAt(
        ErrorKind::kRefused, survey.location,
        fmt::format("the files belong to {}, whose own metadata says which rows count", manager),
        "have that system copy the rows to a plain table");
  for (const auto* paths : {&survey.archived, &survey.links}) {
    if (!paths->empty())
      return FailAt(ErrorKind::kRefused, paths->front(),
                    "this is archived, or a symbolic link, so its rows would be missing",
                    "see `recolumn check`");
  }
  for (const UnreadableFile& file : survey.unreadable) {
    if (file.entry.version.size > 0)
      return At(file.entry.path, Status(std::unexpected(file.error)));
  }
  return {};
}

Result<std::vector<database::TargetColumn>> ColumnsOf(Storage& storage, const Unload& unload,
                                                      Kind kind) {
  Type all = unload.table.columns;
  all.children.append_range(unload.table.partition_keys);
  std::map<std::string, database::Origin> origins;
  if (!unload.files.empty() && unload.files.front().rewrite->from == FileFormat::kParquet) {
    RC_ASSIGN(const auto file, storage.Open(unload.files.front().source.path));
    RC_ASSIGN(const FileLayout layout, InspectFile(*file));
    for (const auto& [key, value] : layout.metadata) {
      if (key == database::kOriginKey) origins = database::ReadOrigins(value, all);
    }
  }
  std::vector<database::TargetColumn> columns;
  for (const Field& column : all.children) {
    const database::Origin& origin = origins.try_emplace(column.name, column.name).first->second;
    columns.push_back({origin.name, column.type, kind == Kind::kPostgres ? origin.native : ""});
  }
  return columns;
}

Result<ExportedTable> PlanTable(const Context& context, const ExportRequest& request, size_t index,
                                Kind kind) {
  // A run that is halfway shows a mixture.
  RC_ASSIGN(const TableRuns opened, OpenRuns(context, {request.tables[index]}, Access::kRead));
  RC_TRY(RefuseUnfinished(opened.runs, opened.call));
  const OpenedTable& table = opened.table;
  RC_ASSIGN(SelectedTable selected, SurveySelection(context, table.location, table.definition, {}));
  auto& [definition, survey] = selected;
  const RegisteredFolders registered(definition);
  const auto is_unread = [&](const auto& file) { return !registered.Holds(file.entry.path); };
  std::erase_if(survey.files, is_unread);
  std::erase_if(survey.unreadable, is_unread);
  RC_TRY(CheckReadable(table, survey));
  survey.unreadable.clear();
  if (definition.columns.children.empty())
    return FailAt(ErrorKind::kBadInput, table.location, "there is no data file here");

  const Recipe recipe{
      .kind = Recipe::Kind::kConvert,
      .columns_before = definition.columns,
      .columns_after = definition.columns,
      .edits = {{.kind = Edit::Kind::kFormat, .text = FormatName(FileFormat::kOther)}},
      .aligns = table.catalog != nullptr,
      .drops_undeclared = true,
      .settings = request.settings};
  const int64_t usual_batch = kind == Kind::kJdbc ? kUsualJdbcBatchRows : kUsualBatchRows;
  ExportedTable exported{.name = {.name = definition.name},
                         .nameable = NameableColumns(recipe),
                         .unload = {std::move(definition),
                                    survey.location,
                                    {},
                                    request.batch_rows > 0 ? request.batch_rows : usual_batch}};
  if (!request.names.empty()) {
    RC_ASSIGN(exported.name, database::TableName::Parse(request.names[index]));
  }
  Planner planner(recipe, PastRunsOf(opened.runs, table));
  RC_ASSIGN(const FilePlans plans, planner.Plan(survey));
  for (const FilePlan& file : plans.files)
    exported.unload.files.push_back({file.source, file.shape->rewrite});
  RC_ASSIGN(exported.columns, ColumnsOf(context.storage, exported.unload, kind));
  return exported;
}
}  // namespace

Result<PlannedExport> PlannedExport::Make(const Context& context, const ExportRequest& request) {
  if (!request.names.empty() && request.names.size() != request.tables.size())
    return Fail(ErrorKind::kUsage, "--table has to be given once for each table, or not at all");
  PlannedExport planned;
  planned.mode_ = request.mode;
  RC_ASSIGN(planned.address_, database::Address::Parse(request.uri, request.driver));
  std::unique_ptr<Connection> connection;
  if (planned.address_.kind == Kind::kJdbc) {
    RC_ASSIGN(planned.jdbc_, OpenJdbc(context, planned.address_));
  } else {
    RC_ASSIGN(connection, Connection::Open(planned.address_, Connection::Access::kTry));
  }
  std::set<std::pair<std::string, std::string>> names;
  std::vector<FieldPath> columns;
  for (size_t i = 0; i < request.tables.size(); ++i) {
    RC_ASSIGN(ExportedTable table, PlanTable(context, request, i, planned.address_.kind));
    if (!names.emplace(LowerCase(table.name.schema), LowerCase(table.name.name)).second)
      return Fail(ErrorKind::kUsage, "two tables would go to " + table.name.name,
                  "name each with --table");
    RC_ASSIGN(table.exists, planned.LookAtTarget(connection.get(), table));
    columns.append_range(table.nameable);
    planned.tables_.push_back(std::move(table));
  }
  RC_TRY(CheckCastSettings(request.settings, columns));
  return planned;
}

Result<bool> PlannedExport::LookAtTarget(Connection* connection, ExportedTable& table) {
  if (jdbc_) {
    RC_ASSIGN(table.writing,
              database::jdbc::Writing::Plan(*jdbc_, table.name, table.columns, mode_));
    return table.writing->exists();
  }
  RC_ASSIGN(const auto target,
            database::Target::Open(*connection, table.name, table.columns, mode_));
  return target->exists();
}

Result<RunReport> PlannedExport::Run(const Context& context, bool commits) {
  std::vector<JdbcUnload> through_jdbc;
  for (ExportedTable& table : tables_) {
    if (table.writing) through_jdbc.push_back({table.unload, *table.writing});
  }
  RC_ASSIGN(const std::vector<Unloaded> sent,
            jdbc_ ? UnloadThroughJdbc(context, *jdbc_, through_jdbc, commits)
                  : SendByDriver(context, commits));
  RunReport report;
  for (size_t i = 0; i < tables_.size(); ++i) {
    report.work.rows += tables_[i].rows = sent[i].rows;
    report.rejections.Merge(sent[i].rejections);
  }
  return report;
}

Result<std::vector<Unloaded>> PlannedExport::SendByDriver(const Context& context, bool commits) {
  const bool is_postgres = address_.kind == Kind::kPostgres;
  // SQLite has one writer, and of other databases nothing is known.
  const int64_t most = is_postgres ? std::clamp<int64_t>(context.memory * 3 / 4 / kMemoryPerTable,
                                                         1, context.pool.threads())
                                   : 1;
  std::vector<std::unique_ptr<Connection>> connections(std::min<size_t>(most, tables_.size()));
  // Not every database can take a new table back.
  const bool writes = commits || address_.kind != Kind::kOther;
  std::vector<Unloaded> sent(tables_.size());
  std::atomic<size_t> next = 0;
  const auto send = [&](size_t lane) -> Status {
    RC_ASSIGN(connections[lane], Connection::Open(address_, commits ? Connection::Access::kWrite
                                                                    : Connection::Access::kTry));
    // Two of our own transactions would otherwise wait for each other for ever.
    if (is_postgres && connections.size() > 1)
      RC_TRY(connections[lane]->Execute("SET LOCAL lock_timeout = '60s'"));
    for (size_t i = next++; i < tables_.size(); i = next++) {
      const ExportedTable& table = tables_[i];
      RC_ASSIGN(const auto target,
                database::Target::Open(*connections[lane], table.name, table.columns, mode_));
      RC_ASSIGN(sent[i], SendRows(context, table.unload, address_.kind, *target, writes));
      if (!sent[i].rejections.refused.empty()) break;
    }
    return {};
  };
  int64_t bytes = 0;
  for (const ExportedTable& table : tables_) {
    for (const FileTask& file : table.unload.files) bytes += file.source.version.size;
  }
  context.progress.Begin("Exporting", Progress::Unit::kBytes, bytes);
  const Status all_sent = context.pool.ForEach(connections.size(), send);
  context.progress.End();
  RC_TRY(all_sent);
  for (const Unloaded& table : sent) commits &= table.rejections.refused.empty();
  for (size_t lane = 0; commits && lane < connections.size(); ++lane) {
    Status committed = connections[lane]->Commit();
    if (!committed && (lane > 0 || committed.error().kind != ErrorKind::kRefused))
      committed.error().state =
          "each table is either whole or as it was; count their rows to see which";
    RC_TRY(committed);
  }
  return sent;
}

}  // namespace recolumn
