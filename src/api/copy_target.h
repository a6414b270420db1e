// Where --out writes, and what --as and --switch make of it.
#pragma once

#include <optional>
#include <string>

#include "api/runs.h"

namespace recolumn {

struct CopyRequest {
  std::string out;  // Empty for a change in place.
  std::string as;   // A table to register the copy as.
  bool switches = false;
};

struct CopyTarget {
  std::string location;
  bool is_folder = true;
  Workspace workspace;
};

/// Refuses a place that is not empty, or that overlaps the source.
Result<CopyTarget> PlaceCopy(Storage& storage, const CopyRequest& request, const TableRuns& source,
                             std::optional<FileFormat> new_format);

/// Empty if the copy is not to be registered. `definition` is the source's, declared or inferred.
Result<std::optional<CatalogEdit>> PlanCopyEdit(Storage& storage, const CopyRequest& request,
                                                const OpenedTable& source,
                                                const TableDefinition& definition,
                                                std::span<const Edit> edits,
                                                const std::string& location);

}  // namespace recolumn
