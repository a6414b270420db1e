// Writing a new Parquet file.
#pragma once

#include <memory>

#include "format/band.h"
#include "format/rows.h"
#include "schema/serde.h"
#include "storage/storage.h"

namespace recolumn::parquet_format {

/// The leaves of `schema` have their stored forms. It holds no union and no empty struct.
Result<std::unique_ptr<RowSink>> WriteRows(FileWriter& out, const Type& schema,
                                           const Parameters& metadata);

/// The same for one band of the schema, with all its rows in one row group.
Result<std::unique_ptr<RowSink>> WriteBand(FileWriter& out, const Type& schema, Band band);

}  // namespace recolumn::parquet_format
