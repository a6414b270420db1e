#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>

#include "api/check_database.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/findings.h"
#include "cli/selection.h"

namespace recolumn::cli {
namespace {

using Json = nlohmann::ordered_json;

Result<CheckRequest> RequestOf(const Arguments& arguments) {
  CheckRequest request{.table = arguments.One("TABLE"),
                       .scan = arguments.Has("--scan"),
                       .schema_file = arguments.One("--schema"),
                       .baseline_file = arguments.One("--baseline")};
  for (const std::string option : {"--schema", "--baseline"}) {
    if (arguments.Has(option) && arguments.One(option).empty()) {
      return Fail(ErrorKind::kUsage, option + " needs the name of a file");
    }
  }
  RC_ASSIGN(request.engines, ParseEngines(arguments.Many("--engine")));
  RC_ASSIGN(request.selection, ParseSelection(arguments));
  RC_ASSIGN(request.ignored, ParseIgnored(arguments));
  return request;
}

/// Says where the rules of an engine come from, if that is not the engine itself.
std::string_view BasisOf(Engine engine) {
  if (engine == Engine::kAthena) return "derived from Trino and Athena's documentation";
  return engine == Engine::kAthena1 ? "derived from reports of 2020" : "";
}

Json SummaryJson(const std::string& table, const CheckReport& report) {
  return {{"table", table},
          {"location", report.location},
          {"files", report.files},
          {"rows", report.rows ? Json(*report.rows) : Json()},
          {"ignored", report.ignored}};
}

Json WithRequest(Json object, const CheckRequest& request) {
  object["scanned"] = request.scan;
  object["derived"] = Json::object();
  for (const Engine engine : request.engines) {
    object["engines"].push_back(EngineName(engine));
    if (!BasisOf(engine).empty()) object["derived"][EngineName(engine)] = BasisOf(engine);
  }
  return object;
}

Json ReportJson(const CheckRequest& request, const CheckReport& report) {
  Json object = WithRequest(SummaryJson(request.table, report), request);
  object["findings"] = FindingsJson(report.findings);
  return object;
}

Json DatabaseJson(const CheckRequest& request, std::span<const CheckedTable> tables) {
  Json summaries = Json::array();
  Json findings = Json::array();
  for (const CheckedTable& table : tables) {
    summaries.push_back(table.note.empty() ? SummaryJson(table.address, table.report)
                                           : Json{{"table", table.address}, {"note", table.note}});
    for (Json& finding : FindingsJson(table.report.findings)) {
      finding["table"] = table.address;
      findings.push_back(std::move(finding));
    }
  }
  Json object = WithRequest({{"database", request.table}}, request);
  object["tables"] = std::move(summaries);
  object["findings"] = std::move(findings);
  return object;
}

std::string Totals(const CheckReport& report) {
  std::vector<std::string> parts;
  for (const Severity severity : {Severity::kError, Severity::kWarning, Severity::kNote}) {
    const int64_t count = std::ranges::count_if(report.findings, [&](const Finding& finding) {
      return finding.severity == severity && !finding.known;
    });
    if (count > 0) parts.push_back(Counted(count, SeverityName(severity)));
  }
  const int64_t known = std::ranges::count(report.findings, true, &Finding::known);
  if (parts.empty()) parts.emplace_back(known > 0 ? "no new findings" : "no findings");
  if (known > 0) parts.push_back(WithCommas(known) + " known from the baseline");
  if (report.ignored > 0) parts.push_back(WithCommas(report.ignored) + " ignored");
  return Join(parts, ", ");
}

void PrintEngines(Console& console, const CheckRequest& request) {
  std::vector<std::string> engines;
  for (const Engine engine : request.engines) {
    engines.emplace_back(EngineName(engine));
    if (!BasisOf(engine).empty()) engines.back() += fmt::format(" ({})", BasisOf(engine));
  }
  console.Line("Engines: " + Join(engines, ", "));
}

// Each finding's own cure is narrowed to its column, and one run for each would rewrite files
// twice.
void PrintCommonCure(Console& console, const CheckRequest& request, const CheckReport& report) {
  const int64_t count = std::ranges::count_if(report.findings, [](const Finding& finding) {
    return finding.severity == Severity::kError && !finding.known && !finding.cures.empty() &&
           finding.cures.front().command.starts_with("recolumn repair ") &&
           !finding.cures.front().command.contains(" --quarantine");
  });
  if (count < 2 || request.selection != Selection()) return;
  console.Detail("next", fmt::format("recolumn repair {}  # takes on {} at once",
                                     ShellWord(request.table), Counted(count, "error")));
}

void PrintReport(Console& console, const CheckRequest& request, const CheckReport& report) {
  PrintFindings(console, report.findings, report.location);
  console.Line(
      fmt::format("Checked {}{}{}: {}", Counted(report.files, "file"),
                  request.selection.NarrowsFiles() ? " that the selection matches" : "",
                  report.rows ? " with " + Counted(*report.rows, "row") : "", Totals(report)),
      HasErrors(report.findings) ? Tone::kError : Tone::kGood);
  PrintCommonCure(console, request, report);
  if (!report.rows && !request.scan)
    console.Detail("note", "of text, only the first lines were read; --scan reads them all");
  PrintEngines(console, request);
}

void PrintDatabase(Console& console, const CheckRequest& request,
                   std::span<const CheckedTable> tables) {
  for (const CheckedTable& table : tables) {
    if (table.report.findings.empty()) continue;
    console.Heading("table", Tone::kStrong, table.address);
    PrintFindings(console, table.report.findings, table.report.location);
  }
  console.Line(fmt::format("Checked {}, the worst first:", Counted(std::ssize(tables), "table")));
  for (const CheckedTable& table : tables) {
    const std::string result =
        table.note.empty() ? Totals(table.report) : "passed over: " + table.note;
    console.Line(fmt::format("  {}  {}", table.address, result),
                 HasErrors(table.report.findings) || table.failed ? Tone::kError : Tone::kPlain);
  }
  PrintEngines(console, request);
}

ExitStatus ReportDatabase(Console& console, const CheckRequest& request,
                          std::span<const CheckedTable> tables) {
  if (console.json()) console.Json(DatabaseJson(request, tables));
  if (console.text()) PrintDatabase(console, request, tables);
  const auto has_errors = [](const CheckedTable& table) {
    return HasErrors(table.report.findings);
  };
  if (std::ranges::any_of(tables, has_errors)) return ExitStatus::kFindings;
  return std::ranges::any_of(tables, &CheckedTable::failed) ? ExitStatus::kFailed
                                                            : ExitStatus::kDone;
}

Result<ExitStatus> Run(const Arguments& arguments, const Context& context, Console& console) {
  RC_ASSIGN(const CheckRequest request, RequestOf(arguments));
  RC_ASSIGN(const auto database, CheckDatabase(context, request));
  if (database) return ReportDatabase(console, request, *database);
  RC_ASSIGN(const CheckReport report, Check(context, request));
  if (console.json()) console.Json(ReportJson(request, report));
  if (console.text()) PrintReport(console, request, report);
  return HasErrors(report.findings) ? ExitStatus::kFindings : ExitStatus::kDone;
}

}  // namespace

Command CheckCommand() {
  using enum Option::Kind;
  std::vector<Option> options = {
      {"TABLE", kOne, "",
       "A folder, a file, a .sql file, a glue:// or hive:// table, or a whole database there"},
      {"--engine", kMany, "ENGINE",
       "Who reads the table: spark-3.3, spark-3.5, spark-4.1, trino-434, athena, athena-1, "
       "hive-3.1 or hive-4 (default: all but athena-1 and Hive)"},
      {"--scan", kFlag, "", "Read the values of columns that the footers leave in doubt"},
      {"--schema", kOne, "FILE", "Check this proposed definition, as DDL or Glue JSON"},
      {"--baseline", kOne, "REPORT", "Fail only on findings that this earlier --json output lacks"},
      IgnoreOption()};
  options.append_range(SelectionOptions());
  return {.name = "check",
          .summary = "Compare a table with its files, and say what each engine does",
          .options = std::move(options),
          .examples = {"recolumn check orders.sql", "recolumn check glue://sales",
                       "recolumn check ./orders --engine spark-3.5 --scan",
                       "recolumn check orders.sql --where \"day >= '2024-03-01'\" --since 24h",
                       "recolumn check orders.sql --schema proposed.sql --baseline report.json"},
          .run = Run};
}

}  // namespace recolumn::cli
