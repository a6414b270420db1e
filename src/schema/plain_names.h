// Column names that every engine takes, from names that people gave.
#pragma once

#include <string>
#include <vector>

#include "schema/type.h"

namespace recolumn {

/// Columns of strings, with distinct names in lower case. Those beyond the header are "col7" and so
/// on.
Type ColumnsNamedBy(const std::vector<std::string>& header, size_t fields = 0);

}  // namespace recolumn
