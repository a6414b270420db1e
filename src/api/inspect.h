// `inspect`: one file's structure.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/file_layout.h"
#include "table/context.h"

namespace recolumn {

struct InspectedColumn {
  FieldPath path;
  Type stored;
  std::optional<Type> hive_type;  // Empty if there is no safe mapping.
};

struct Inspection {
  FileEntry file;
  FileLayout layout;
  std::vector<InspectedColumn> columns;  // The top-level ones.
  std::vector<InspectedColumn> leaves;   // In the order of each group's chunks.
};

Result<Inspection> Inspect(const Context& context, const std::string& path);

/// A bound of a leaf as people write it.
std::string BoundText(const Type& leaf, const Scalar& bound);

}  // namespace recolumn
