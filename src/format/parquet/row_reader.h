// Reading all the columns of a Parquet file together.
#pragma once

#include <memory>

#include "base/worker_pool.h"
#include "format/rows.h"
#include "storage/storage.h"

namespace recolumn::parquet_format {

/// OpenColumnar of row_flow.h. Fails unless the file has this schema.
Result<std::unique_ptr<RowSource>> ReadRows(FileReader& file, const Type& schema,
                                            const std::vector<size_t>& wanted, WorkerPool& pool);

}  // namespace recolumn::parquet_format
