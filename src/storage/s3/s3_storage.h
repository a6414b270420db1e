#pragma once

#include "storage/storage.h"

namespace recolumn {

/// Paths are "s3://bucket/key".
std::unique_ptr<Storage> MakeS3Storage();

}  // namespace recolumn
