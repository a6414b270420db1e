#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <ranges>
#include <utility>

#include "api/crawl_into.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/approval.h"
#include "cli/command.h"
#include "cli/findings.h"
#include "cli/text_hints.h"
#include "schema/ddl.h"
#include "schema/glue_table.h"
#include "schema/spark_schema.h"
#include "schema/type_text.h"

namespace recolumn::cli {
namespace {

using Json = nlohmann::ordered_json;

enum class Form { kDdl, kGlue, kSpark };

constexpr size_t kMostPartitionsShown = 5;

Result<Form> FormOf(const Arguments& arguments) {
  const std::string name = LowerCase(arguments.One("--print"));
  if (!arguments.Has("--print") || name == "ddl") return Form::kDdl;
  if (name == "glue") return Form::kGlue;
  if (name == "spark") return Form::kSpark;
  return Fail(ErrorKind::kUsage, fmt::format("--print takes ddl, glue or spark, not \"{}\"", name));
}

Result<CrawlRequest> RequestOf(const Arguments& arguments) {
  CrawlRequest request{.location = arguments.One("LOCATION"), .name = arguments.One("--name")};
  RC_ASSIGN(request.hints, ParseTextHints(arguments));
  if (arguments.Has("--partition-keys")) {
    RC_ASSIGN(request.layout, ParsePathTemplate(arguments.One("--partition-keys")));
  }
  RC_ASSIGN(request.ignored, ParseIgnored(arguments));
  return request;
}

// Empty if DDL can declare none of the columns.
std::string DefinitionText(const CrawlReport& report, Form form) {
  if (form == Form::kSpark) {
    Type schema = report.definition.columns;
    schema.children.append_range(report.definition.partition_keys);
    return SparkSchemaText(schema);
  }
  if (report.declarable.columns.children.empty()) return "";
  return form == Form::kGlue ? GlueTableInput(report.declarable) : TableDdl(report.declarable);
}

Json FieldsJson(std::span<const Field> fields) {
  Json list = Json::array();
  for (const Field& field : fields) {
    list.push_back({{"name", field.name}, {"type", TypeText(field.type)}});
  }
  return list;
}

Json PartitionsJson(std::span<const Partition> partitions) {
  Json list = Json::array();
  for (const Partition& partition : partitions) {
    Json values = Json::array();
    for (const auto& value : partition.values) values.push_back(value ? Json(*value) : Json());
    list.push_back({{"values", std::move(values)}, {"location", partition.location}});
  }
  return list;
}

Json DialectJson(const TableDefinition& table) {
  if (table.format != FileFormat::kText) return nullptr;
  const TextDialect& dialect = table.dialect;
  const auto character = [&](char c) {
    return c == 0 || dialect.IsJson() ? Json() : Json(std::string(1, c));
  };
  return {{"kind", kDialectNames[std::to_underlying(dialect.kind)]},
          {"separator", character(dialect.separator())},
          {"quote", character(dialect.quote)},
          {"header_lines", dialect.header_lines}};
}

Json ReportJson(const CrawlReport& report, Form form) {
  const TableDefinition& table = report.definition;
  return {{"format", FormatName(table.format)},
          {"location", table.location},
          {"files", report.files},
          {"rows", report.rows ? Json(*report.rows) : Json()},
          {"dialect", DialectJson(table)},
          {"columns", FieldsJson(table.columns.children)},
          {"partition_keys", FieldsJson(table.partition_keys)},
          {"partitions", PartitionsJson(report.partitions)},
          {"findings", FindingsJson(report.findings)},
          {"text", DefinitionText(report, form)}};
}

Json PlanJson(const CrawlPlan& plan, bool written) {
  std::vector<Field> added;
  if (plan.Creates()) added = plan.report.declarable.columns.children;
  for (const Edit& edit : plan.fields.edits) added.push_back({PathText(edit.path), edit.type});
  return {{"table", plan.table.catalog->address()},
          {"creates", plan.Creates()},
          {"new_columns", FieldsJson(added)},
          {"new_partitions", PartitionsJson(plan.partitions)},
          {"written", written}};
}

void PrintTotals(const CrawlReport& report, Console& console) {
  PrintFindings(console, report.findings, report.definition.location);
  std::string totals =
      "Read " +
      Counted(report.files, report.definition.format == FileFormat::kText ? "file" : "footer");
  if (report.rows) totals += " with " + Counted(*report.rows, "row");
  if (!report.partitions.empty()) {
    totals += " in " + Counted(std::ssize(report.partitions), "partition");
  }
  console.Line(totals);
}

void PrintNextSteps(const CrawlRequest& request, const CrawlReport& report, Form form,
                    Console& console) {
  const TableDefinition& table = report.definition;
  if (report.is_one_file && form != Form::kSpark) {
    console.Detail("note", "Hive and Athena take only a folder as a table's location");
  }
  if (!table.partitions.empty() && form != Form::kDdl) {
    console.Detail("note", "engines will not find these partitions by name; --json lists them");
  } else if (table.partitions.size() < report.partitions.size() && form != Form::kSpark) {
    console.Detail("note", "a metastore finds the partitions with MSCK REPAIR TABLE");
  }
  console.Detail("next", fmt::format("recolumn check {} says how each engine reads the files",
                                     ShellWord(request.location)));
}

ExitStatus StatusOf(const CrawlReport& report) {
  return HasErrors(report.findings) ? ExitStatus::kFindings : ExitStatus::kDone;
}

void PrintPlan(const CrawlPlan& plan, Console& console) {
  const auto& edits = plan.fields.edits;
  if (plan.Creates()) {
    console.Line("Create " + plan.table.name, Tone::kStrong);
    TableDefinition shown = plan.report.declarable;
    shown.partitions.clear();
    console.Block(TableDdl(shown));
  } else if (plan.Writes()) {
    console.Line(fmt::format("Add {} and {} to {}", Counted(std::ssize(edits), "column"),
                             Counted(std::ssize(plan.partitions), "partition"), plan.table.name),
                 Tone::kStrong);
  } else {
    console.Line("Nothing to add to " + plan.table.name, Tone::kGood);
  }
  for (const Edit& edit : edits) {
    console.Detail("add", fmt::format("{} {}", PathText(edit.path), TypeText(edit.type)));
  }
  for (const Partition& partition : std::views::take(plan.partitions, kMostPartitionsShown)) {
    console.Detail("add", fmt::format("the partition at {}",
                                      RelativeTo(partition.location, plan.table.location)));
  }
  if (plan.partitions.size() > kMostPartitionsShown) {
    console.Detail("add", WithCommas(plan.partitions.size() - kMostPartitionsShown) + " more");
  }
  for (const auto& [path, declared, found] : plan.fields.differences) {
    console.Detail("keep", fmt::format("{} {}, though the files suggest {}", PathText(path),
                                       TypeText(declared), TypeText(found)));
  }
}

// Returns whether the catalog was written.
Result<bool> CarryOut(const Arguments& arguments, const Context& context, const CrawlPlan& plan,
                      Console& console) {
  PrintTotals(plan.report, console);
  if (HasErrors(plan.report.findings)) {
    console.Heading("refused", Tone::kError, "the definition would rest on the errors above");
    console.Detail("state", "nothing was changed");
    console.Detail("next", "cure them, or accept them with --ignore CODE");
    return false;
  }
  PrintPlan(plan, console);
  if (!plan.Writes()) return false;
  RC_ASSIGN(const bool approved, Approve(arguments, console));
  if (!approved) {
    console.Line("This was a dry run: nothing was changed.");
    return false;
  }
  RC_TRY(ApplyCrawlInto(context, plan));
  console.Line(fmt::format("{} {}", plan.Creates() ? "Created" : "Updated", plan.table.name),
               Tone::kGood);
  console.Detail("next", fmt::format("recolumn check {} says how each engine reads it",
                                     ShellWord(plan.table.name)));
  return true;
}

Result<ExitStatus> RunInto(const Arguments& arguments, const Context& context,
                           const CrawlRequest& request, Form form, Console& console) {
  RC_ASSIGN(const CrawlPlan plan, PlanCrawlInto(context, request, arguments.One("--into")));
  if (console.text() && arguments.Has("--print")) {
    console.Block(DefinitionText(plan.report, form));
    console.UseStandardError();
  }
  RC_ASSIGN(const bool written, CarryOut(arguments, context, plan, console));
  if (console.json()) {
    Json object = ReportJson(plan.report, form);
    object["into"] = PlanJson(plan, written);
    console.Json(object);
  }
  return StatusOf(plan.report);
}

Result<ExitStatus> Run(const Arguments& arguments, const Context& context, Console& console) {
  RC_ASSIGN(const Form form, FormOf(arguments));
  RC_ASSIGN(const CrawlRequest request, RequestOf(arguments));
  if (arguments.Has("--into")) return RunInto(arguments, context, request, form, console);
  RC_ASSIGN(const CrawlReport report, Crawl(context, request));
  if (console.json()) console.Json(ReportJson(report, form));
  if (!console.text()) return StatusOf(report);
  console.Block(DefinitionText(report, form));
  console.UseStandardError();
  PrintTotals(report, console);
  PrintNextSteps(request, report, form, console);
  return StatusOf(report);
}

}  // namespace

Command CrawlCommand() {
  using enum Option::Kind;
  std::vector<Option> options = {
      {"LOCATION", kOne, "", "A folder or a file, or a .sql file that stands for its LOCATION"},
      {"--print", kOne, "FORM",
       "ddl (the default), glue for a TableInput, or spark for a schema as JSON"},
      {"--into", kOne, "TABLE",
       "Create this table (a .sql file, glue:// or hive://), or add new columns and partitions"},
      {"--partition-keys", kOne, "KEYS",
       "For folders that do not name their keys: year,month,day or logs/y{year}/{month}"},
      {"--name", kOne, "NAME", "The table's name, perhaps with its database: sales.orders"},
      IgnoreOption()};
  options.append_range(TextHintOptions());
  options.append_range(ApprovalOptions());
  return {.name = "crawl",
          .summary = "Work out a table's definition from all its files",
          .options = std::move(options),
          .examples = {"recolumn crawl ./orders", "recolumn crawl ./orders --into orders.sql",
                       "recolumn crawl s3://shop/orders --into glue://sales/orders",
                       "recolumn crawl ./orders --print glue --name sales.orders",
                       "recolumn crawl ./logs --partition-keys year,month,day"},
          .run = Run};
}

}  // namespace recolumn::cli
