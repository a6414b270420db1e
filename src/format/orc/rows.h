// Reading and writing all the columns of an ORC file together.
#pragma once

#include <memory>

#include "format/rows.h"
#include "storage/storage.h"

namespace recolumn::orc_format {

/// Fails unless the file has this schema.
Result<std::unique_ptr<RowSource>> ReadRows(FileReader& file, const Type& schema);

/// The leaves of `schema` have their stored forms. It holds no union.
Result<std::unique_ptr<RowSink>> WriteRows(FileWriter& out, const Type& schema);

}  // namespace recolumn::orc_format
