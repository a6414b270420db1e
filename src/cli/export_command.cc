// `export`.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "api/export.h"
#include "base/text.h"
#include "cli/approval.h"
#include "cli/change_options.h"
#include "cli/database_options.h"
#include "cli/run_output.h"

namespace recolumn::cli {
namespace {

using enum Option::Kind;

Result<ExportRequest> RequestOf(const Arguments& arguments) {
  constexpr std::array<std::string_view, 3> kModes = {"create", "append", "replace"};
  ExportRequest request{arguments.Many("TABLE"), arguments.Many("--table"), arguments.One("--to"),
                        arguments.One("--driver")};
  if (request.uri.empty())
    return Fail(ErrorKind::kUsage, "--to is required", "see `recolumn export --help`");
  const auto* mode = arguments.Has("--mode")
                         ? std::ranges::find(kModes, LowerCase(arguments.One("--mode")))
                         : kModes.begin();
  if (mode == kModes.end())
    return Fail(ErrorKind::kUsage, "--mode takes create, append or replace");
  request.mode = static_cast<database::ExportMode>(mode - kModes.begin());
  RC_ASSIGN(request.batch_rows, ParseCount(arguments, "--batch-size", kMostBatchRows));
  RC_ASSIGN(ChangeOptions options, ParseChangeOptions(arguments));
  request.settings = std::move(options.settings);
  return request;
}

void PrintPlan(const PlannedExport& planned, database::ExportMode mode, Console& console) {
  console.Heading("plan", Tone::kStrong, planned.database());
  for (const ExportedTable& table : planned.tables()) {
    const bool replaces = table.exists && mode == database::ExportMode::kReplace;
    console.Detail(
        replaces       ? "replace"
        : table.exists ? "append"
                       : "create",
        fmt::format("{}, from {} of {}", table.name.name,
                    Counted(std::ssize(table.unload.files), "file"), table.unload.location));
    if (replaces)
      console.Detail(
          "",
          "the old table is dropped, with its indexes and grants, and no rollback brings it back");
  }
}

Result<ExitStatus> Run(const Arguments& arguments, const Context& context, Console& console) {
  const auto request = RequestOf(arguments);
  auto planned = request.and_then(
      [&](const ExportRequest& given) { return PlannedExport::Make(context, given); });
  if (!planned) return Conclude(planned.error(), console);
  PrintPlan(*planned, request->mode, console);
  const bool is_dry_run = arguments.Has("--dry-run");
  const auto report = Approve(arguments, console).and_then([&](bool approved) {
    return planned->Run(context, approved);
  });
  if (!report || !report->rejections.refused.empty())
    return Conclude(report, {}, is_dry_run, Json::object(), console);

  const std::string totals = fmt::format("{} in {}", Counted(report->work.rows, "row"),
                                         Counted(std::ssize(planned->tables()), "table"));
  console.Heading(
      is_dry_run ? "dry run" : "done", Tone::kGood,
      is_dry_run ? "would write " + totals + "; nothing was written" : "committed " + totals);
  for (const auto& [column, count] : report->rejections.nulled)
    console.Detail("nulled", fmt::format("{} of {}", Counted(count, "value"), column));
  Json json = ReportJson(*report);
  json["dry_run"] = is_dry_run;
  for (const ExportedTable& table : planned->tables())
    json["tables"].push_back({{"table", table.name.name}, {"rows", table.rows}});
  if (console.json()) console.Json(json);
  return ExitStatus::kDone;
}
}  // namespace

Command ExportCommand() {
  Option tables = TableOption();
  tables.kind = kMany;
  const std::vector<Option> own = {
      tables,
      {"--to", kOne, "DB_URI", "postgresql://USER@HOST/DATABASE, sqlite:///FILE or a jdbc: URL"},
      {"--table", kMany, "NAME", "Each table's name in the database; by default its own"},
      {"--mode", kOne, "MODE", "create (the default), append or replace"},
      {"--batch-size", kOne, "ROWS",
       "How many rows to send at a time; by default 100,000, or 10,000 through JDBC"},
      DriverOption()};
  return {.name = "export",
          .summary = "Write tables into a SQL database",
          .options = Joined({own, ApprovalOptions(), ConversionOptions()}),
          .examples =
              {"recolumn export glue://sales/orders ./items --to postgresql://app@db/shop",
               "recolumn export orders.sql --to sqlite:///shop.db --table latest --mode replace"},
          .run = Run,
          .database_option = "--to"};
}

}  // namespace recolumn::cli
