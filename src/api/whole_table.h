// The steps that `alter` and `convert` share: both cover a whole table, in place or in a copy.
#pragma once

#include <span>

#include "api/change.h"
#include "table/infer.h"

namespace recolumn {

/// Refuses a table that cannot be changed, and a request for a copy that makes no sense.
Result<Survey> SurveyToChange(const Context& context, const OpenedTable& table,
                              const CopyRequest& copy, const TextHints& hints);

/// Fills in the draft's copy and its edit of a catalog, for the edits of its recipe.
Status PlanCatalogAndCopy(const Context& context, const TableRuns& opened,
                          const InferredTable& inferred, ChangeDraft& draft);

/// Whether one of the engines reads ORC by position.
bool AlignsOrc(std::span<const Engine> engines);

}  // namespace recolumn
