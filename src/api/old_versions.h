// What a versioned bucket still holds of a run's originals.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "journal/run_folder.h"
#include "storage/object_store.h"

namespace recolumn {

/// The old versions of the files that the runs replaced, and of their kept and staged copies. The
/// runs have their files loaded, and share one work folder's store. Only the table's `locations`
/// are searched, and each other place that a journal names is added to `passed_over`.
Result<std::vector<OldVersion>> OldVersionsOf(ObjectStore& objects,
                                              std::span<const RunFolder* const> runs,
                                              std::span<const std::string> locations,
                                              std::set<std::string>& passed_over);

}  // namespace recolumn
