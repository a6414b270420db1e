#include "table/undeclarable.h"

#include <fmt/format.h>

#include "base/text.h"
#include "schema/catalog_limits.h"
#include "schema/change.h"

namespace recolumn {
namespace {

// Empty if there is nothing wrong with it.
std::string_view FaultOfName(const std::string& name) {
  if (name.empty()) return "is empty";
  if (Printable(name) != name) return "holds a character that cannot be printed";
  // Hive and Spark put a variable's value in its place, even between backticks.
  if (name.contains("${")) return "holds \"${\"";
  return CheckDeclarable({name}) ? "" : "is longer than a catalog allows";
}

void FindOddShapes(const Type& type, FieldPath& path, std::vector<Finding>& findings) {
  const auto report = [&](Severity severity, std::string_view fault, std::string advice) {
    findings.push_back({.code = FindingCode::kUnmappedType,
                        .severity = severity,
                        .column = PathText(path),
                        .message = fmt::format("column \"{}\" is {}", Join(path, "."), fault),
                        .advice = std::move(advice)});
  };
  if (type.kind == TypeKind::kStruct && type.children.empty()) {
    report(Severity::kWarning, "a struct with no field, which DDL leaves out",
           "write the files again with a field in it, or without it");
  } else if (type.kind == TypeKind::kUnion) {
    report(Severity::kWarning, "a union, which only Hive's DDL takes",
           "for Spark and Athena, leave it out of the definition");
  } else if (type.kind == TypeKind::kMap && type.children.front().type.IsNested()) {
    report(Severity::kWarning, "a map with nested keys, which only Spark's DDL takes",
           "for Hive and Athena, leave it out of the definition");
  }
  for (const Field& child : type.children) {
    path.push_back(child.name);
    FindOddShapes(child.type, path, findings);
    path.pop_back();
  }
}

}  // namespace

std::vector<Finding> FindUndeclarable(const TableDefinition& table) {
  std::vector<Finding> findings;
  for (const Field& column : table.columns.children) {
    FieldPath path = {column.name};
    FindOddShapes(column.type, path, findings);
    const std::string_view fault = FaultOfName(column.name);
    if (fault.empty()) continue;
    const bool can_rename = !column.name.empty();
    findings.push_back({.code = FindingCode::kUnparsableName,
                        .column = PathText(path),
                        .message = fmt::format("the name of column \"{}\" {}, so DDL leaves it out",
                                               column.name, fault),
                        .advice = can_rename ? "give it another name with alter and RENAME COLUMN"
                                             : "write the files again with another name for it"});
  }
  return findings;
}

TableDefinition WithoutUndeclarable(TableDefinition table) {
  std::erase_if(table.columns.children,
                [](const Field& column) { return !FaultOfName(column.name).empty(); });
  RemoveUnfitFields(table.columns);
  if (table.format == FileFormat::kText && table.dialect.kind == TextDialect::Kind::kCsv) {
    // Trino refuses any other type under OpenCSVSerde, and Hive and Spark ignore it.
    for (Field& column : table.columns.children) column.type = Type::Of(TypeKind::kString);
  }
  return table;
}

}  // namespace recolumn
