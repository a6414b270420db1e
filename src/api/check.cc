#include "api/check.h"

#include <algorithm>

#include "api/late_files.h"
#include "base/path.h"
#include "check/baseline.h"
#include "check/check.h"
#include "schema/ddl.h"
#include "storage/whole_file.h"
#include "table/registered_folders.h"

namespace recolumn {
namespace {

/// Empty if no file is named.
template <typename T>
Result<std::optional<T>> ParseFile(Storage& storage, const std::string& name,
                                   Result<T> (*parse)(std::string_view)) {
  if (name.empty()) return std::nullopt;
  RC_ASSIGN(const std::string path, storage.Resolve(name));
  RC_ASSIGN(const std::string text, ReadWholeFile(storage, path));
  return parse(text).transform_error([&](Error error) {
    error.where = error.where.empty() ? name : name + ", " + error.where;
    return error;
  });
}

/// The proposed definition, put in the table's place, or else the table's own.
Result<std::optional<TableDefinition>> DefinitionToCheck(Storage& storage, const OpenedTable& table,
                                                         const std::string& schema_file) {
  RC_ASSIGN(auto proposed, ParseFile(storage, schema_file, ParseProposedDefinition));
  if (!proposed) return table.definition;
  proposed->location = table.location;
  proposed->partitions.clear();
  if (table.definition &&
      table.definition->partition_keys.size() == proposed->partition_keys.size()) {
    proposed->partitions = table.definition->partitions;
    proposed->lists_partitions = table.definition->lists_partitions;
    proposed->other_locations = table.definition->other_locations;
  }
  return proposed;
}

std::vector<FileEntry> TakeUnregistered(Survey& survey, const TableDefinition& table) {
  const RegisteredFolders registered(table);
  std::vector<FileEntry> taken;
  const auto take = [&](const auto& file) {
    if (registered.Holds(file.entry.path)) return false;
    taken.push_back(file.entry);
    return true;
  };
  std::erase_if(survey.files, take);
  std::erase_if(survey.unreadable, take);
  std::ranges::sort(taken, {}, &FileEntry::path);
  return taken;
}

CheckReport ReportOf(const CheckRequest& request, const Survey& survey,
                     std::vector<Finding> findings, const std::optional<Baseline>& baseline) {
  CheckReport report{.location = survey.location,
                     .files = std::ssize(survey.files) + std::ssize(survey.unreadable),
                     .findings = std::move(findings)};
  report.rows = survey.CountRows();
  report.ignored = std::erase_if(report.findings, [&](const Finding& finding) {
    return std::ranges::contains(request.ignored, finding.code);
  });
  if (baseline) {
    for (Finding& finding : report.findings) baseline->Mark(finding, survey.location);
  }
  return report;
}

}  // namespace

Result<CheckReport> Check(const Context& context, const CheckRequest& request) {
  RC_ASSIGN(const OpenedTable table, OpenTable(context.storage, request.table));
  return Check(context, request, table);
}

Result<CheckReport> Check(const Context& context, const CheckRequest& request,
                          const OpenedTable& table) {
  Storage& storage = context.storage;
  RC_ASSIGN(const auto declared, DefinitionToCheck(storage, table, request.schema_file));
  RC_ASSIGN(const auto baseline, ParseFile(storage, request.baseline_file, Baseline::Parse));

  // A catalog's missing folder is a finding. A missing folder that the user named is a wrong call.
  RC_ASSIGN(const std::optional<PathInfo> root, storage.Stat(table.location));
  SelectedTable selected{declared.value_or(TableDefinition()), {.location = table.location}};
  // An object store has no folder for a table with no files, and partitions may all lie elsewhere.
  const bool is_missing = !root && storage.ObjectsAt(table.location) == nullptr &&
                          selected.definition.other_locations.empty();
  if (root || !table.definition || !selected.definition.other_locations.empty()) {
    RC_ASSIGN(selected, SurveySelection(context, table.location, declared, request.selection));
  }
  auto& [definition, survey] = selected;
  if (declared && definition.format == FileFormat::kOther && !survey.unreadable.empty()) {
    return FailAt(ErrorKind::kBadInput, request.table,
                  definition.unsupported.empty()
                      ? "check reads only Parquet, ORC and text tables"
                      : "this table cannot be read: " + definition.unsupported,
                  "if its files are Parquet or ORC, say so with STORED AS in its definition");
  }

  CheckSubject subject{.table = request.table,
                       .definition = definition,
                       .survey = survey,
                       .engines = request.engines,
                       .scan = request.scan,
                       .selection = request.selection,
                       .location_exists = !is_missing,
                       .unregistered = TakeUnregistered(survey, definition)};
  if (table.catalog && request.schema_file.empty()) {
    RC_ASSIGN(subject.misspelled, table.catalog->MisspelledColumns());
    subject.is_in_glue = SchemeOf(table.catalog->address()) == "glue";
  }
  if (request.schema_file.empty()) subject.late = LateShapes(storage, table, survey);
  if (table.definition) subject.source = DefinitionSource::kCatalog;
  if (!request.schema_file.empty()) subject.source = DefinitionSource::kProposed;
  RC_ASSIGN(auto findings, CheckSurvey(storage, context.pool, context.progress, subject));
  return ReportOf(request, survey, std::move(findings), baseline);
}

}  // namespace recolumn
