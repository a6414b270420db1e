// What `convert` makes of each field.
#pragma once

#include "base/result.h"
#include "journal/recipe.h"
#include "schema/mapping.h"

namespace recolumn {

/// Gives every leaf of the mapping a type to be converted to, and leaves out what the recipe says.
/// Refuses a field that the new format, or Hive, has no type for.
Status CastEveryLeaf(const Recipe& recipe, FieldMapping& mapping);

}  // namespace recolumn
