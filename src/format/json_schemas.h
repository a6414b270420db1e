// The copies of a schema that describe top-level columns in JSON: pandas' and GeoParquet's.
#pragma once

#include <optional>
#include <string>

#include "schema/mapping.h"

namespace recolumn {

struct ColumnsChange {
  const Type& stored;
  const FieldMapping& mapping;
};

/// Each gives the new text, or nothing if the copy has to go.
std::optional<std::string> UpdatePandasSchema(const std::string& json, const ColumnsChange& change);
std::optional<std::string> UpdateGeoSchema(const std::string& json, const ColumnsChange& change);

}  // namespace recolumn
