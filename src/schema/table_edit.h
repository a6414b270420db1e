// What edits do to a definition: to its columns, and to everything that repeats their names.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "schema/mapping.h"
#include "schema/table_parameters.h"

namespace recolumn {

/// ApplyEditsToTable, with types as a catalog declares them, and casts only where those change.
Result<FieldMapping> MapDeclaredColumns(const Type& columns, std::span<const Edit> edits);

class TableEdit {
 public:
  /// Refuses columns that a catalog cannot hold. `table` must outlive the result.
  static Result<TableEdit> Plan(const TableDefinition& table, std::span<const Edit> edits);

  /// The column's new name, spelled as given if it keeps it. Empty if the column is gone.
  std::optional<std::string> NewNameOf(const std::string& column) const;

  /// The new names of those sort columns that the files are still sorted by.
  std::vector<std::string> StillSorted(std::span<const std::string> columns) const;

  /// Whether the column is still there, with values that compare and print as before.
  bool KeepsValuesOf(const std::string& column) const;

  /// With Spark's copies up to date, and without the statistics that no longer hold.
  Parameters NewParameters() const;

 private:
  TableEdit(const TableDefinition& table, FieldMapping mapping)
      : table_(&table), mapping_(std::move(mapping)) {}

  const FieldMapping* MappingOf(const std::string& column) const;
  std::vector<std::string> NewNamesOf(std::span<const std::string> columns) const;
  void UpdateSparkSchema(Parameters& parameters) const;

  const TableDefinition* table_;
  FieldMapping mapping_;
  std::optional<FileFormat> format_;
  std::vector<std::string> joined_;  // Columns that took in another's values.
};

}  // namespace recolumn
