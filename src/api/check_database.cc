#include "api/check_database.h"

#include <fmt/format.h>

#include <algorithm>

#include "api/open_table.h"
#include "base/text.h"
#include "schema/table_parameters.h"

namespace recolumn {
namespace {

Result<CheckReport> CheckPlainTable(const Context& context, const CheckRequest& request) {
  RC_ASSIGN(const OpenedTable table, OpenTable(context.storage, request.table));
  if (const std::string manager = ManagedBy(*table.definition); !manager.empty()) {
    return Fail(ErrorKind::kRefused, fmt::format("its files belong to {}", manager));
  }
  if (table.definition->format == FileFormat::kOther) {
    return Fail(ErrorKind::kRefused, table.definition->unsupported.empty()
                                         ? "it is not Parquet, ORC or text"
                                         : table.definition->unsupported);
  }
  return Check(context, request, table);
}

// Wrong values weigh most, since nobody notices them, and failing queries next.
auto BadnessOf(const CheckedTable& table) {
  bool misleads = false;
  int64_t errors = 0, warnings = 0;
  size_t files = 0;
  for (const Finding& finding : table.report.findings) {
    warnings += int{finding.severity == Severity::kWarning};
    if (finding.severity != Severity::kError) continue;
    ++errors;
    files += finding.files.size();
    misleads |= std::ranges::any_of(finding.effects, [](const auto& entry) {
      return entry.second.outcome == Outcome::kWrong || entry.second.outcome == Outcome::kNull;
    });
  }
  return std::tuple(misleads, errors, files, warnings, table.report.findings.size(),
                    table.note.empty());
}

}  // namespace

Result<std::optional<std::vector<CheckedTable>>> CheckDatabase(const Context& context,
                                                               const CheckRequest& request) {
  RC_ASSIGN(const auto addresses, ListDatabase(request.table));
  if (!addresses) return std::nullopt;

  if (!request.schema_file.empty() || !request.baseline_file.empty() ||
      !request.selection.where.empty() || !request.selection.columns.empty()) {
    return Fail(ErrorKind::kUsage, "--schema, --baseline, --where and --column are for one table",
                "name a table of the database, or leave them out");
  }
  std::vector<CheckedTable> tables;
  CheckRequest each = request;
  for (const std::string& address : *addresses) {
    RC_TRY(context.progress.CheckCancelled());
    each.table = address;
    auto report = CheckPlainTable(context, each);
    if (report) {
      tables.push_back({address, *std::move(report)});
      continue;
    }
    const Error& error = report.error();
    if (error.kind == ErrorKind::kCancelled) return std::unexpected(error);
    const bool is_denied = LowerCase(error.what).contains("denied");
    const bool is_elsewhere = !error.where.empty() && error.where != address;
    tables.push_back({.address = address,
                      .note = is_elsewhere ? error.where + ": " + error.what : error.what,
                      .failed = error.kind == ErrorKind::kStorage && !is_denied});
  }
  std::ranges::sort(tables, {}, &CheckedTable::address);
  std::ranges::stable_sort(tables, std::greater(), BadnessOf);
  return tables;
}

}  // namespace recolumn
