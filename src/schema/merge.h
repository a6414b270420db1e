// One schema for files that differ.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "schema/type.h"

namespace recolumn {

struct MergeInput {
  const Type* schema;
  std::span<const int> null_leaves;  // Leaves that hold only NULLs, which have no say.
};

/// A field for which no one type holds every input's values.
struct MergeConflict {
  struct Side {
    Type type;
    std::vector<size_t> inputs;
  };
  FieldPath path;
  std::vector<Side> sides;
};

struct MergedSchema {
  /// Hive types, but for leaves with no safe mapping, which keep a stored type, and leaves that no
  /// input gives a type, which are void. A field in conflict has its most promising side's type.
  /// Names match in any letter case; two that one input holds side by side stay two.
  Type schema;
  std::vector<MergeConflict> conflicts;
};

/// Columns come in the order in which they are first seen. A leaf that holds only NULLs everywhere
/// keeps the type that the inputs give it. Inputs with placeholder names go by position, and if
/// another has real names, their columns beyond those are left out.
MergedSchema MergeSchemas(std::span<const MergeInput> inputs);

/// The narrowest leaf type that holds every value of two leaves, if there is one.
std::optional<Type> CommonLeafType(const Type& a, const Type& b);

/// Whether this is an ORC schema whose columns are all named like "_col0", as old Hive wrote them.
bool HasPlaceholderNames(const Type& schema);

/// Such a schema with the names that `columns` has in the same places. Any other stays as it is.
Type NamePlaceholders(Type schema, const Type& columns);

}  // namespace recolumn
