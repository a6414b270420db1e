// Whether a change can leave the files as they are.
#pragma once

#include "journal/recipe.h"
#include "model/survey.h"
#include "table/context.h"

namespace recolumn {

/// Refuses if under the recipe's new columns one of its engines would misread a file, or a field
/// would lose its values or get another's. Reads values where footers cannot tell. Faults in
/// columns that the change does not reach are let through.
Status CheckCatalogOnly(const Context& context, const Recipe& recipe, const TableDefinition& table,
                        const Survey& survey);

/// What some engines would make of the change if only the catalog got it.
struct CatalogAlone {
  std::vector<Engine> engines;
  std::string outcome;  // The name of an Outcome, or "refused".
  bool certain = true;
  std::string reason;
};

/// Reads values only in a small table.
Result<std::vector<CatalogAlone>> PredictCatalogAlone(const Context& context,
                                                      std::span<const Engine> engines,
                                                      const Recipe& recipe,
                                                      const TableDefinition& table,
                                                      const Survey& survey);

}  // namespace recolumn
