// The changes of a table's columns that Hive itself refuses to make.
#pragma once

#include <string_view>

#include "schema/mapping.h"
#include "schema/table_definition.h"

namespace recolumn {

/// Whether the metastore lets a column's place take the one type in the other's stead.
bool MetastoreAllows(const Type& from, const Type& to);

/// Why ALTER TABLE fails in Hive 3.1 and 4 under default settings, or empty. `mapping` is of the
/// table's columns.
std::string_view HiveRefusal(const TableDefinition& table, const FieldMapping& mapping);

}  // namespace recolumn
