#include "api/crawl.h"

#include <fmt/format.h>

#include <algorithm>

#include "api/open_table.h"
#include "base/path.h"
#include "base/text.h"
#include "check/check.h"
#include "schema/field_lookup.h"
#include "table/infer.h"
#include "table/survey.h"
#include "table/undeclarable.h"

namespace recolumn {
namespace {

Status SetName(TableDefinition& table, const std::string& name) {
  if (name.empty()) return {};
  const size_t dot = name.find('.');
  table.name = LowerCase(name.substr(dot + 1));
  table.database = dot == std::string::npos ? "" : LowerCase(name.substr(0, dot));
  const auto is_valid = [](const std::string& part) { return TableNameFor(part) == part; };
  if (is_valid(table.name) && (dot == std::string::npos || is_valid(table.database))) return {};
  return Fail(ErrorKind::kUsage, fmt::format("engines take no table named \"{}\"", name),
              "use letters, digits and underscores, as in sales.orders_2024");
}

Result<CrawlReport> ReportOf(const Context& context, const CrawlRequest& request,
                             const Survey& survey, InferredTable inferred) {
  CrawlReport report{.definition = std::move(inferred.definition),
                     .partitions = std::move(inferred.partitions),
                     .managed_by = survey.managed_by,
                     .files = std::ssize(survey.files) + std::ssize(survey.unreadable)};
  RC_TRY(SetName(report.definition, request.name));
  report.rows = survey.CountRows();
  report.declarable = WithoutUndeclarable(report.definition);
  for (const TextRemark& remark :
       survey.text_guess ? std::span(survey.text_guess->remarks) : std::span<const TextRemark>()) {
    // Under the type that is meant, engines would lose these values.
    if (Type* type = TypeAt(report.declarable.columns, remark.column))
      *type = Type::Of(TypeKind::kString);
  }
  for (const DataFile& file : survey.files) {
    report.is_one_file |= file.entry.path == survey.location;
    if (file.shape->transactional) report.managed_by = "Hive's transactions";
  }
  RC_ASSIGN(report.findings, CrawlFindings(context.storage, context.pool, context.progress,
                                           request.location, report.definition, survey));
  report.findings.append_range(FindUndeclarable(report.definition));
  std::erase_if(report.findings, [&](const Finding& finding) {
    return std::ranges::contains(request.ignored, finding.code);
  });
  std::ranges::stable_sort(report.findings, std::greater(), &Finding::severity);
  return report;
}

Status RequireColumns(const Survey& survey, const TableDefinition& table) {
  if (!table.columns.children.empty()) return {};
  if (!survey.files.empty()) {
    return FailAt(ErrorKind::kBadInput, survey.location,
                  "the files hold no column that is not a partition key");
  }
  if (!survey.unreadable.empty()) {
    const UnreadableFile& first = survey.unreadable.front();
    const char* lead = survey.unreadable.size() > 1 ? "no file can be read; the first: " : "";
    return FailAt(ErrorKind::kBadInput,
                  first.error.where.empty() ? first.entry.path : first.error.where,
                  lead + first.error.what, first.error.next);
  }
  return FailAt(ErrorKind::kBadInput, survey.location, "there is no data file here",
                survey.links.empty() ? "names that start with \"_\" or \".\" are hidden"
                                     : "symbolic links below a table are not followed");
}

Status RequireFittingFolders(const CrawlRequest& request, const Survey& survey,
                             const InferredTable& inferred) {
  if (!request.layout || !inferred.partitions.empty() || survey.files.empty()) return {};
  return FailAt(ErrorKind::kUsage, survey.files.front().entry.path,
                "no folder fits the partition keys that were named",
                "name a key for each level of folders between the table and its files");
}

}  // namespace

Result<CrawlReport> Crawl(const Context& context, const CrawlRequest& request) {
  RC_ASSIGN(const OpenedTable table, OpenTable(context.storage, request.location));
  RC_ASSIGN(const SurveyFilter filter, WholeTableFilter(table, request.hints));
  RC_ASSIGN(const Survey survey, SurveyTable(context, table.location, filter));
  InferredTable inferred = table.definition && !request.layout
                               ? InferTableLike(survey, *table.definition)
                               : InferTable(survey, request.layout);
  RC_TRY(RequireColumns(survey, inferred.definition));
  RC_TRY(RequireFittingFolders(request, survey, inferred));
  return ReportOf(context, request, survey, std::move(inferred));
}

Result<CrawlReport> CrawlDeclared(const Context& context, const CrawlRequest& request,
                                  const TableDefinition& declared) {
  RC_ASSIGN(const SurveyFilter filter, FilterFor({}, declared.location, declared));
  RC_ASSIGN(const Survey survey, SurveyTable(context, declared.location, filter));
  InferredTable inferred = InferTableLike(survey, declared, request.layout);
  RC_TRY(RequireFittingFolders(request, survey, inferred));
  return ReportOf(context, request, survey, std::move(inferred));
}

}  // namespace recolumn
