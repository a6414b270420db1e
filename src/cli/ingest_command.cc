// `ingest`.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <ranges>
#include <span>

#include "api/ingest.h"
#include "base/text.h"
#include "cli/approval.h"
#include "cli/change_options.h"
#include "cli/database_options.h"
#include "cli/run_output.h"
#include "schema/type_text.h"

namespace recolumn::cli {
namespace {

using enum Option::Kind;

Result<IngestRequest> RequestOf(const Arguments& arguments) {
  constexpr int64_t kMostReaders = 256;
  IngestRequest request{.uri = arguments.One("DB_URI"),
                        .driver = arguments.One("--driver"),
                        .tables = arguments.Many("--table"),
                        .query = arguments.One("--query"),
                        .into = arguments.One("--into"),
                        .split_by = arguments.One("--split-by")};
  RC_ASSIGN(request.options, ParseChangeOptions(arguments));
  request.options.call.table = arguments.One("--out");
  if (arguments.One("--out").empty())
    return Fail(ErrorKind::kUsage, "--out is required", "see `recolumn ingest --help`");
  if (arguments.Has("--append") && arguments.Has("--overwrite"))
    return Fail(ErrorKind::kUsage, "--append and --overwrite exclude each other");
  if (arguments.Has("--append")) request.mode = IngestRequest::Mode::kAppend;
  if (arguments.Has("--overwrite")) request.mode = IngestRequest::Mode::kOverwrite;
  for (const std::string& list : arguments.Many("--partition-by")) {
    for (const auto key : std::views::split(list, ','))
      request.partition_by.emplace_back(Trim(std::string_view(key)));
  }
  RC_ASSIGN(request.readers, ParseCount(arguments, "--readers", kMostReaders));
  RC_ASSIGN(request.fetch_rows, ParseCount(arguments, "--fetch-size", kMostBatchRows));
  RC_ASSIGN(request.target_size, ParseTargetSize(arguments));
  return request;
}

std::string FieldsText(std::span<const Field> fields) {
  std::vector<std::string> texts;
  for (const Field& field : fields)
    texts.push_back(NameText(field.name) + ' ' + TypeText(field.type));
  return Join(texts, ", ");
}

void PrintPlan(const IngestTable& table, bool has_snapshot, Console& console) {
  const auto& [source, source_columns, definition, recipe, metadata, target_size] = table.load();
  console.Heading("plan", Tone::kStrong, definition.location);
  console.Detail("load", fmt::format("{}, {}", table.title(), Counted(source.rows, "row")));
  if (source.splits.size() > 1)
    console.Detail("split", fmt::format("into {} by {}, {}", source.splits.size(), source.split_key,
                                        has_snapshot ? "in one snapshot"
                                                     : "each part read at a moment of its own"));
  console.Detail("columns", FieldsText(definition.columns.children));
  if (!definition.partition_keys.empty())
    console.Detail("keys", FieldsText(definition.partition_keys));
  if (table.replaced_files() > 0)
    console.Detail("replace",
                   Counted(table.replaced_files(), "file") + ", whose originals are kept");
  if (!table.into().empty()) console.Detail("catalog", table.into());
}

Json TablesJson(const PlannedIngest& ingest, const IngestReport& report) {
  Json tables = Json::array();
  for (const auto& [table, own, splits] :
       std::views::zip(ingest.tables(), report.tables, report.split_rows)) {
    const TableDefinition& definition = table->load().table;
    tables.push_back({{"table", definition.name},
                      {"location", definition.location},
                      {"run", own.run.empty() ? Json() : Json(own.run)},
                      {"rows", table->load().source.rows},
                      {"files", own.files_changed},
                      {"splits", splits}});
  }
  return tables;
}

Result<ExitStatus> Run(const Arguments& arguments, const Context& context, Console& console) {
  auto ingest = RequestOf(arguments).and_then(
      [&](IngestRequest request) { return PlannedIngest::Make(context, std::move(request)); });
  if (!ingest) return Conclude(ingest.error(), console);
  for (const auto& table : ingest->tables()) PrintPlan(*table, ingest->has_snapshot(), console);
  auto report = Approve(arguments, console).and_then([&](bool approved) {
    return approved ? ingest->Apply(context) : ingest->Try(context);
  });
  if (!report) return Conclude(report.error(), console);
  // Each table has a run of its own, and the summary names the first.
  for (const auto& [table, own] :
       std::views::zip(ingest->tables(), report->tables) | std::views::drop(1)) {
    if (own.run.empty()) continue;
    report->all.notes.push_back(fmt::format("{} is undone by itself: {}", table->load().table.name,
                                            table->UndoCall().Command("rollback")));
  }
  return Conclude(report->all, ingest->tables().front()->UndoCall(), arguments.Has("--dry-run"),
                  {{"tables", TablesJson(*ingest, *report)}}, console);
}
}  // namespace

Command IngestCommand() {
  const std::vector<Option> own = {
      {"DB_URI", kOne, "",
       "postgresql://USER@HOST/DATABASE, sqlite:///FILE or a jdbc: URL. A password may also be in "
       "PGPASSWORD or ~/.pgpass, or for JDBC in RECOLUMN_JDBC_PASSWORD"},
      {"--table", kMany, "NAME", "A table to load into LOCATION/NAME. Several load at once"},
      {"--query", kOne, "SQL", "A query to load into LOCATION itself"},
      {"--out", kOne, "LOCATION", "A folder, local or on S3 or HDFS"},
      {"--into", kOne, "TABLE",
       "Register the result as this table. {table} stands for each one's name"},
      {.name = "--append", .help = "Add to what is there, in the table's own types"},
      {.name = "--overwrite", .help = "Replace what is there"},
      {"--partition-by", kMany, "COLUMN", "A partition key of the new table"},
      {"--split-by", kOne, "COLUMN",
       "Split the reading at this column's quantiles; by default the primary key's"},
      {"--readers", kOne, "N",
       "Into how many parts to split a table; by default as many as threads and memory allow"},
      {"--fetch-size", kOne, "ROWS",
       "About how many rows to fetch at a time; by default 2 MiB of them, or 10,000 through JDBC"},
      TargetSizeOption(),
      DriverOption(),
      EngineOption()};
  return {
      .name = "ingest",
      .summary = "Load tables of a SQL database into Parquet",
      .options = Joined({own, ApprovalOptions(), ConversionOptions(), PublishingOptions()}),
      .examples =
          {"recolumn ingest postgresql://app@db/shop --table orders --table items --out "
           "s3://lake/shop --into 'glue://shop/{table}'",
           R"x(recolumn ingest sqlite:///shop.db --query "SELECT * FROM orders" --out ./orders --partition-by day --append)x"},
      .run = Run,
      .database_option = "DB_URI"};
}

}  // namespace recolumn::cli
