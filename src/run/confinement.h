// Keeping a run that is read from its journal within its table.
#pragma once

#include <span>
#include <string>

#include "catalog/catalog.h"
#include "journal/run_folder.h"

namespace recolumn {

/// Refuses a local folder that is a symbolic link, or lies behind one.
Status RefuseLink(Storage& storage, const std::string& folder);

/// Refuses a run whose files now lie behind a symbolic link, or outside both its root and the
/// `other_locations` that the table has today.
Status CheckConfined(Storage& storage, const RunFolder& run,
                     std::span<const std::string> other_locations);

/// The same for the places where a resumed run looks for more files to change. `named` is the
/// catalog that the user gave, or null.
Status CheckReach(Storage& storage, const RunFolder& run, const Catalog* named,
                  std::span<const std::string> other_locations);

/// Refuses a run that would change the definition of a table which lies elsewhere, unless that
/// catalog is the `named` one.
Status CheckOwnCatalog(Storage& storage, const RunFolder& run, const Catalog* named,
                       const std::string& named_root);

}  // namespace recolumn
