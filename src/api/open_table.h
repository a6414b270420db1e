// From the user's name for a table to its location and definition.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "catalog/catalog.h"
#include "table/survey.h"

namespace recolumn {

struct OpenedTable {
  std::string name;                           // As the user gave it.
  std::string location;                       // Resolved. It may not exist.
  std::shared_ptr<Catalog> catalog;           // Null for a bare location.
  std::optional<TableDefinition> definition;  // Set with a catalog.
};

Result<OpenedTable> OpenTable(Storage& storage, const std::string& name);

/// Lists all of the table. Text with no definition is guessed at, with the hints.
Result<SurveyFilter> WholeTableFilter(const OpenedTable& table, const TextHints& hints);

}  // namespace recolumn
