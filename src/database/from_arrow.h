// From Arrow's arrays to columns.
#pragma once

#include <cstdint>
#include <span>

#include "database/connection.h"
#include "format/column.h"

namespace recolumn::database {

/// Refuses a type that no table can hold.
Result<Type> TypeOfArrow(const arrow::DataType& type);

/// These entries of the array, which has that type. The column may view it. Refuses a date or a
/// timestamp outside the years 1 to 9999, which is how drivers hand over infinity.
Status FromArrow(const arrow::Array& array, const Type& type, std::span<const int64_t> entries,
                 Column& out);

}  // namespace recolumn::database
