// Which files a run covers.
#pragma once

#include <string>

#include "journal/recipe.h"
#include "table/survey.h"

namespace recolumn {

/// `repair` leaves out what its options do not select, folders that are not registered, and
/// partitions in a format that recolumn does not read.
Result<SurveyFilter> ScopeOf(const Recipe& recipe, const std::string& location,
                             const TableDefinition& table);

}  // namespace recolumn
