#include "api/ingest_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "api/copy_target.h"
#include "base/clock.h"
#include "base/path.h"
#include "base/text.h"
#include "database/origin.h"
#include "plan/compaction.h"
#include "plan/rewrite.h"
#include "plan/stored_form.h"
#include "run/execute.h"
#include "run/stage.h"
#include "schema/plain_names.h"
#include "schema/table_parameters.h"
#include "schema/type_text.h"
#include "storage/folders.h"
#include "table/folder_values.h"
#include "table/infer.h"
#include "table/listing.h"
#include "table/selection.h"

namespace recolumn {
namespace {

using Mode = IngestRequest::Mode;

constexpr std::string_view kPlaceholder = "{table}";

Result<std::string> IntoFor(const IngestRequest& request, const std::string& folder) {
  std::string into = request.into;
  if (const size_t mark = into.find(kPlaceholder); mark != std::string::npos)
    return into.replace(mark, kPlaceholder.size(), folder);
  if (into.empty() || request.tables.size() < 2) return into;
  return Fail(ErrorKind::kUsage, "--into names one table, and there are several",
              "put {table} in place of its name, as in glue://sales/{table}");
}

bool CanBeKey(const Type& type) {
  return type.IsText() || type.kind == TypeKind::kInteger || type.kind == TypeKind::kDate ||
         type.kind == TypeKind::kBoolean || type.kind == TypeKind::kDecimal;
}

Status CheckAppendable(const TableDefinition& table, const Survey& survey) {
  const char* why = nullptr;
  if (table.format == FileFormat::kText) why = "is text";
  if (table.bucket_count > 0) why = "has buckets";
  if (IsTransactional(table.parameters) || HoldsTransactions(survey)) why = "is transactional";
  if (why == nullptr) return {};
  return FailAt(ErrorKind::kRefused, table.location,
                fmt::format("this table {}, and ingest writes plain Parquet or ORC", why),
                "load into a new table, and have an engine copy the rows");
}
}  // namespace

Result<std::unique_ptr<IngestTable>> IngestTable::Plan(const Context& context,
                                                       const IngestRequest& request,
                                                       const database::Address& address,
                                                       const database::Describer& describe,
                                                       const std::string& name, int readers) {
  std::unique_ptr<IngestTable> table(new IngestTable(request));
  table->title_ = fmt::format("{} of {}", name.empty() ? "a query" : name, address.shown);
  RC_TRY(table->Place(context, name));
  RC_TRY(table->LookAtTarget(context));
  database::SourceRequest source{name,
                                 request.query,
                                 request.split_by,
                                 request.partition_by,
                                 readers,
                                 request.readers > 0 || !request.split_by.empty()};
  if (table->is_declared_) {
    const std::vector<Field>& keys = table->load_.table.partition_keys;
    if (!request.partition_by.empty() &&
        !std::ranges::equal(request.partition_by, keys, EqualsIgnoringCase, {}, &Field::name)) {
      return FailAt(ErrorKind::kRefused, table->load_.table.location,
                    "these are not the table's partition keys", "leave out --partition-by");
    }
    source.order_by.assign_range(keys | std::views::transform(&Field::name));
  }
  RC_ASSIGN(table->load_.source, describe(source));
  RC_TRY(At(table->load_.table.location, table->Define(address)));
  RC_TRY(table->PlanEdit(context));
  return table;
}

Status IngestTable::Place(const Context& context, const std::string& name) {
  TableDefinition& table = load_.table;
  RC_ASSIGN(table.location, ResolveLocation(context.storage, request_.options.call.table));
  if (!name.empty()) {
    RC_ASSIGN(const auto parsed, database::TableName::Parse(name));
    table.location = JoinPath(table.location, ColumnsNamedBy({parsed.name}).children.front().name);
  }
  // Engines skip such a folder, and the work folder is one.
  if (NameOf(table.location) == "_recolumn")
    return FailAt(ErrorKind::kUsage, table.location, "this is the name of the work folder",
                  "load it with --query, under another name");
  table.name = TableNameFor(table.location);
  RC_ASSIGN(into_, IntoFor(request_, table.name));
  RC_ASSIGN(workspace_, WorkspaceFor(context.storage, TableRootOf(table.location),
                                     request_.options.call.work_dir));
  RC_ASSIGN(const auto runs, workspace_->Runs());
  return RefuseUnfinished(runs, UndoCall());
}

Status IngestTable::LookAtTarget(const Context& context) {
  const std::string location = load_.table.location;
  std::optional<TableDefinition> declared;
  if (!into_.empty() && request_.mode != Mode::kNew) {
    auto opened = OpenTable(context.storage, into_);
    if (!opened && opened.error().kind != ErrorKind::kNotFound) RC_TRY(opened);
    if (opened) std::tie(catalog_, declared) = std::tie(opened->catalog, opened->definition);
  }
  if (declared && declared->location != location) {
    return FailAt(ErrorKind::kRefused, into_,
                  fmt::format("this table lies at {}, and the rows would go to {}",
                              declared->location, location),
                  "correct --out");
  }
  if (declared && request_.mode == Mode::kOverwrite) RC_TRY(catalog_->Facts());
  RC_ASSIGN(SurveyFilter filter, FilterFor({}, location, declared.value_or(TableDefinition())));
  filter.may_be_missing = true;
  RC_ASSIGN(const Survey survey, SurveyTable(context, location, filter));
  RC_TRY(CheckChangeable(survey, declared));
  const bool is_empty = survey.files.empty() && survey.unreadable.empty();
  if (!is_empty && request_.mode == Mode::kNew)
    return FailAt(ErrorKind::kRefused, location, "this place is not empty",
                  "pass --append or --overwrite, or choose another");
  if (!declared && request_.mode == Mode::kAppend && !is_empty) {
    if (survey.files.empty())
      return At(location, Status(std::unexpected(survey.unreadable.front().error)));
    declared = InferTable(survey).definition;
  }
  RC_TRY(CheckAppendable(declared.value_or(load_.table), survey));
  is_declared_ = declared.has_value();
  if (declared) load_.table = *std::move(declared);
  if (request_.mode == Mode::kOverwrite) {
    replaced_.append_range(survey.files | std::views::transform(&DataFile::entry));
    replaced_.append_range(survey.unreadable | std::views::transform(&UnreadableFile::entry));
  }
  RC_ASSIGN(std::vector<Engine> engines, ParseEngines(request_.options.engines));
  // Hive 3 may read whatever its metastore holds.
  if (request_.options.engines.empty() && SchemeOf(into_) == "hive")
    engines.push_back(Engine::kHive31);
  load_.recipe.timestamps = UsualTimestampForm(survey, {}, engines);
  return {};
}

Status IngestTable::Define(const database::Address& address) {
  TableDefinition& table = load_.table;
  const database::Source& source = load_.source;
  Type& columns = load_.source_columns = ColumnsNamedBy(std::ranges::to<std::vector>(
      source.columns | std::views::transform(&database::SourceColumn::name)));
  for (size_t i = 0; i < source.columns.size(); ++i)
    columns.children[i].type = source.columns[i].type;
  if (!is_declared_) {
    table.columns = columns;
    for (const std::string& name : request_.partition_by) {
      RC_ASSIGN(const database::SourceColumn* own, database::FindColumn(source, name));
      const Field& key =
          table.partition_keys.emplace_back(columns.children[own - source.columns.data()]);
      if (std::erase(table.columns.children, key) == 0)
        return Fail(ErrorKind::kUsage, fmt::format("the partition key {} is named twice", name));
    }
  }
  if (table.columns.children.empty())
    return Fail(ErrorKind::kRefused, "the table would have no column but its partition keys");
  Type all = table.columns;
  all.children.append_range(table.partition_keys);
  for (const Field& key : table.partition_keys) {
    if (!CanBeKey(key.type))
      return Fail(ErrorKind::kRefused,
                  fmt::format("the partition key {} is {}, which engines spell in different ways",
                              key.name, TypeText(key.type)),
                  "derive a date or a text from it with --query");
  }
  for (const Field& column : columns.children) {
    if (!FindChild(all, column.name))
      return Fail(ErrorKind::kRefused, fmt::format("the table has no column {}", column.name),
                  "add it with `recolumn alter`, or leave it out with --query");
  }
  load_.recipe = {.kind = Recipe::Kind::kConvert,
                  .columns_before = all,
                  .columns_after = all,
                  .edits = {{.kind = Edit::Kind::kFormat, .text = FormatName(table.format)}},
                  .aligns = true,
                  .lowers_names = true,
                  .settings = request_.options.settings,
                  .timestamps = load_.recipe.timestamps};
  load_.metadata = {{database::kOriginKey, database::OriginText(address, source, columns)}};
  load_.target_size = request_.target_size;
  return CheckCastSettings(load_.recipe.settings, NameableColumns(load_.recipe));
}

Status IngestTable::PlanEdit(const Context& context) {
  if (catalog_) {
    RC_ASSIGN(edit_, NoEdit(*catalog_));
  } else {
    RC_ASSIGN(edit_, PlanCopyEdit(context.storage, {.as = into_}, {}, load_.table, {},
                                  load_.table.location));
  }
  return {};
}

Status IngestTable::Begin(const Context& context) {
  const TableDefinition& table = load_.table;
  RC_TRY(workspace_->CheckWritable());
  RC_ASSIGN(const auto existing, context.storage.Stat(table.location));
  RC_TRY(MakeFolders(context.storage, table.location));
  RC_TRY(workspace_->Acquire());
  RC_ASSIGN(const auto earlier, workspace_->Runs());
  RC_TRY(RefuseUnfinished(earlier, UndoCall()));
  if (existing && request_.mode == Mode::kNew) {
    // Another load may have ended since the plan was made.
    RC_ASSIGN(const Listing listing, ListTable(context.storage, context.pool, context.progress,
                                               table.location, {.may_be_missing = true}));
    if (!listing.visible.empty())
      return FailAt(ErrorKind::kRefused, table.location, "this place is no longer empty");
  }
  Journal journal{.started_ns = NowNanoseconds(),
                  .summary = {title_},
                  .target = std::string(RelativeTo(table.location, workspace_->root())),
                  .other_locations = table.other_locations,
                  .made_target = !existing,
                  .needs_swap = !replaced_.empty(),
                  .no_fence = request_.options.no_fence,
                  .recipe = {.kind = Recipe::Kind::kIngest,
                             .columns_before = table.columns,
                             .columns_after = table.columns,
                             .partition_keys = table.partition_keys}};
  RC_ASSIGN(run_, workspace_->Begin(std::move(journal), earlier));
  place_.run = &*run_;
  return workspace_->Announce(*run_);
}

Status IngestTable::Record(const Context& context, std::span<const LoadedSplit> splits) {
  Journal& journal = run_->journal;
  std::vector<JournalEntry> entries;
  std::map<std::string, Partition> partitions;
  for (const LoadedSplit& split : splits) {
    for (const auto& [number, partition, result] : split.files) {
      const std::string name = CompactedFileName(
          load_.table.format, std::nullopt, fmt::format("{} {}", journal.id, journal.started_ns),
          std::ssize(entries));
      entries.push_back(EntryOfNewFile(*run_, number, JoinPath(partition.location, name), result));
      if (!partition.values.empty()) partitions.emplace(partition.location, partition);
    }
    for (const auto& [column, count] : split.rejections.nulled)
      entries.back().nulled[column] += count;
  }
  for (const FileEntry& file : replaced_)
    entries.push_back(
        {.number = ++place_.last_number, .before = {run_->InJournal(file.path), file.version}});
  Stager stager(*run_, /*quarantines=*/false);
  RC_TRY(context.pool.ForEach(entries.size(), [&](size_t i) {
    entries[i].batch = 1;
    return stager.Keep(context.storage, std::move(entries[i]));
  }));
  if (!catalog_) load_.table.partitions.append_range(partitions | std::views::values);
  RC_TRY(PlanEdit(context));
  if (edit_) journal.catalog = ForJournal(*edit_, run_->root);
  journal.is_staged = true;
  return run_->Save(context.storage);
}

Result<RunReport> IngestTable::Publish(const Context& context) {
  const ChangeOptions& options = request_.options;
  const FilePlans none;
  Planner planner(run_->journal.recipe, {});
  RunFolder run = *std::exchange(run_, std::nullopt);
  return Execute(
             context, *workspace_, run, planner,
             {&none, "", options.stage_only, {options.fence_wait, UndoCall().Command("resume")}})
      .transform_error([&](Error error) { return WithWaysOn(std::move(error), UndoCall()); });
}

Error IngestTable::GiveUp(const Context& context, Error cause) {
  if (!run_) return cause;
  const bool was_unfinished = cause.kind == ErrorKind::kUnfinished;
  RunFolder run = *std::exchange(run_, std::nullopt);
  cause = recolumn::GiveUp(context, *workspace_, run, std::move(cause));
  return was_unfinished ? cause : WithWaysOn(std::move(cause), UndoCall());
}

}  // namespace recolumn
