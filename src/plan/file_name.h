// New names for files, so that a reader with an old listing fails instead of misreading.
#pragma once

#include <string>
#include <string_view>

#include "schema/serde.h"

namespace recolumn {

/// If `name` holds the id of one write (a UUID, or a Trino, Athena or Glue run id), the same name
/// with another id. Otherwise `name`: its writer may overwrite it, and a new name would then double
/// those rows. The length, the bucket number and the order among files of one write stay.
std::string FreshFileName(std::string_view name, std::string_view run_id);

/// `name` with the format's extension in place of those of its old format and codec.
std::string ConvertedFileName(std::string_view name, FileFormat format);

}  // namespace recolumn
