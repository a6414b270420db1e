// A table's definition from an Arrow schema, as `crawl` would give it for files of that schema.
#pragma once

#include <string>
#include <vector>

#include "base/result.h"

struct ArrowSchema;

namespace recolumn {

struct ArrowTableRequest {
  std::string name = "t";
  std::string location;
  std::string format = "parquet";
  /// Each with its Hive type. Without one, it is a column of the schema.
  std::vector<std::pair<std::string, std::string>> partition_keys;
};

/// Glue's TableInput, as JSON. Takes over `schema`. Refuses, by its path, a field that no catalog
/// can declare or no engine reads.
Result<std::string> GlueTableOfArrow(ArrowSchema* schema, const ArrowTableRequest& request);

}  // namespace recolumn
