#include "api/crawl_into.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "api/runs.h"
#include "base/path.h"
#include "base/text.h"
#include "schema/catalog_limits.h"
#include "schema/merge.h"
#include "schema/table_parameters.h"
#include "table/infer.h"

namespace recolumn {
namespace {

Result<OpenedTable> OpenTarget(Storage& storage, const std::string& name) {
  OpenedTable table{.name = name};
  RC_ASSIGN(table.catalog, OpenCatalog(storage, name));
  if (!table.catalog) {
    return FailAt(ErrorKind::kUsage, name, "this is no catalog's table",
                  "name a .sql file, glue://DATABASE/TABLE or hive://HOST:PORT/DATABASE/TABLE");
  }
  auto definition = table.catalog->Read();
  if (!definition && definition.error().kind == ErrorKind::kNotFound) return table;
  RC_ASSIGN(table.definition, std::move(definition));
  table.location = table.definition->location;
  return table;
}

Status RefuseIfManaged(const std::string& manager) {
  if (manager.empty()) return {};
  return Fail(ErrorKind::kRefused,
              fmt::format("the files belong to {}, whose own metadata says which count", manager),
              "define and change the table through that system");
}

bool HasOnlyPlaceholders(const TableDefinition& table) {
  return table.format == FileFormat::kOrc && HasPlaceholderNames(table.columns);
}

Status PlanCreation(const Context& context, CrawlRequest request, CrawlPlan& plan) {
  const std::string& address = plan.table.catalog->address();
  const bool is_metastore = plan.table.catalog->lists_partitions();
  if (is_metastore && !request.name.empty()) {
    return Fail(ErrorKind::kUsage, "the table's address gives its name", "leave out --name");
  }
  if (request.name.empty()) request.name = TableNameFor(address);
  RC_ASSIGN(plan.report, Crawl(context, request));
  TableDefinition& definition = plan.report.declarable;
  if (is_metastore && plan.report.is_one_file) {
    return FailAt(ErrorKind::kRefused, definition.location,
                  "engines take only a folder as a table's location", "crawl the file's folder");
  }
  if (is_metastore) definition.partitions = plan.report.partitions;
  plan.table.location = definition.location;
  plan.partitions = definition.partitions;
  RC_TRY(RefuseIfManaged(plan.report.managed_by));
  if (IsWithin(address, definition.location)) {
    return FailAt(ErrorKind::kRefused, address,
                  "this lies inside the table, where engines would take it for a data file",
                  "put it beside the table's folder");
  }
  if (HasOnlyPlaceholders(definition)) {
    return Fail(ErrorKind::kRefused, "no file names its columns: they are _col0, _col1 and so on",
                "save what crawl prints without --into, and put the real names in it");
  }
  if (HasErrors(plan.report.findings)) return {};
  return plan.table.catalog->CanCreate(definition);
}

Status RequireSameTable(const Context& context, const CrawlRequest& request,
                        const TableDefinition& declared) {
  RC_ASSIGN(const OpenedTable source, OpenTable(context.storage, request.location));
  if (source.location != declared.location) {
    return Fail(ErrorKind::kRefused,
                fmt::format("the table lies at {}, not at {}", declared.location, source.location),
                "crawl the table's own location, or name a new table");
  }
  if (!request.name.empty()) {
    return Fail(ErrorKind::kUsage, "the table exists, and keeps its name", "leave out --name");
  }
  if (!request.layout || std::ranges::equal(request.layout->Keys(), declared.partition_keys,
                                            EqualsIgnoringCase, {}, &Field::name)) {
    return {};
  }
  return Fail(ErrorKind::kRefused, "these are not the partition keys of the table",
              "name its own keys, in their order, or name a new table");
}

void CollectPaths(const Type& type, FieldPath& path, std::set<std::string>& paths) {
  for (const Field& child : type.children) {
    path.push_back(child.name);
    paths.insert(LowerCase(PathText(path)));
    CollectPaths(child.type, path, paths);
    path.pop_back();
  }
}

void WeighFindings(CrawlPlan& plan) {
  std::set<std::string> declared;
  FieldPath root;
  CollectPaths(plan.table.definition->columns, root, declared);
  std::vector<Finding>& findings = plan.report.findings;
  std::erase_if(findings, [&](const Finding& finding) {
    return declared.contains(LowerCase(finding.column)) ||
           finding.code == FindingCode::kPlaceholderNames;
  });
  for (Finding& finding : findings) {
    const bool is_about_partitions = finding.code == FindingCode::kTwinFolders ||
                                     finding.code == FindingCode::kBadPartitionValue;
    const bool is_about_additions =
        is_about_partitions ? !plan.partitions.empty() : !finding.column.empty();
    if (!is_about_additions) finding.severity = std::min(finding.severity, Severity::kWarning);
  }
  std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
}

Status PlanAdditions(const Context& context, CrawlRequest request, CrawlPlan& plan) {
  const TableDefinition& declared = *plan.table.definition;
  RC_TRY(RequireSameTable(context, request, declared));
  RC_TRY(RefuseIfManaged(IsTransactional(declared.parameters) ? "Hive's transactions"
                                                              : ManagedBy(declared)));
  // A column that only the files hold is cured in the files.
  request.location = declared.location;
  RC_ASSIGN(plan.report, CrawlDeclared(context, request, declared));
  RC_TRY(RefuseIfManaged(plan.report.managed_by));
  const TableDefinition& found = plan.report.declarable;
  const bool is_mixed =
      std::ranges::contains(declared.partitions, found.format, &Partition::format);
  if (found.format != declared.format && !is_mixed && plan.report.files > 0) {
    return Fail(ErrorKind::kRefused,
                fmt::format("the table is not declared as {}", FormatName(found.format)),
                "make STORED AS say what the files are");
  }
  if (!HasOnlyPlaceholders(found)) plan.fields = FindNewFields(declared, found.columns);
  RC_ASSIGN(plan.partitions, plan.table.catalog->MissingPartitions(plan.report.partitions));
  WeighFindings(plan);
  if (plan.fields.edits.empty() || HasErrors(plan.report.findings)) return {};
  RC_ASSIGN(plan.edit, plan.table.catalog->Plan(plan.fields.edits));
  return plan.table.catalog->CanApply(*plan.edit);
}

}  // namespace

Result<CrawlPlan> PlanCrawlInto(const Context& context, const CrawlRequest& request,
                                const std::string& table) {
  CrawlPlan plan;
  RC_ASSIGN(plan.table, OpenTarget(context.storage, table));
  RC_TRY(plan.Creates() ? PlanCreation(context, request, plan)
                        : PlanAdditions(context, request, plan));
  return plan;
}

Status ApplyCrawlInto(const Context& context, const CrawlPlan& plan) {
  Catalog& catalog = *plan.table.catalog;
  // A table that does not exist yet is known only by its location.
  RC_ASSIGN(
      const auto lock,
      LockForCatalogWrite(context, plan.Creates() ? OpenedTable{plan.table.location} : plan.table));
  if (plan.Creates()) return catalog.Create(plan.report.declarable);
  RC_ASSIGN(const TableDefinition current, catalog.Read());
  const TableDefinition& planned = *plan.table.definition;
  if (current.location != planned.location || current.columns != planned.columns ||
      current.partition_keys != planned.partition_keys) {
    return FailAt(ErrorKind::kRefused, catalog.address(),
                  "the definition has changed since the plan was made", "run crawl again");
  }
  if (plan.edit) RC_TRY(catalog.Apply(*plan.edit));
  Status added = catalog.AddPartitions(plan.partitions);
  if (!added && plan.edit) {
    added.error().state = "the columns were added, and the partitions were not";
    added.error().next = "run crawl again";
  }
  return added;
}

}  // namespace recolumn
