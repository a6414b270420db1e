// Putting a file's fields where readers that go by position look for them.
#pragma once

#include <optional>
#include <string>

#include "base/result.h"
#include "journal/recipe.h"
#include "model/file_description.h"
#include "schema/mapping.h"

namespace recolumn {

/// A field that only the file has, in the place of a column that only the table has: both names.
/// Readers by position show the one as the other, and readers by name do not.
std::optional<std::pair<std::string, std::string>> FindStandIn(const Recipe& recipe,
                                                               const Type& stored,
                                                               const FieldMapping& mapping);

/// Gives the mapping's columns the order of the declared ones, with NULLs for those that are
/// missing before the last. Fields that are not declared go to the end. In text, structs count too.
void AlignByPosition(const Type& declared, const FileShape& file, FieldMapping& mapping);

/// Hive finds an ORC field only under a name in lower case. Without `all`, stored names stay.
void LowerNames(const Type& stored, bool all, FieldMapping& mapping);

/// Whether some field that the table keeps gets another place.
bool ShiftsColumns(const Recipe& recipe);

}  // namespace recolumn
