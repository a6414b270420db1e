// What may be done to a table of Hive's transactions.
#pragma once

#include "api/change.h"

namespace recolumn {

/// Marks the recipe of a change in place, and refuses what no lock could make safe, or what the
/// metastore shows to be under way. Other tables pass.
Status AdmitTransactions(const ChangeOptions& options, const OpenedTable& table,
                         const Survey& survey, ChangeDraft& draft);

}  // namespace recolumn
