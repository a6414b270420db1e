// Reading the rows of a file of either columnar format, with its columns side by side.
#pragma once

#include <functional>
#include <memory>

#include "base/worker_pool.h"
#include "format/rows.h"
#include "schema/serde.h"
#include "storage/storage.h"

namespace recolumn {

using BatchConsumer = std::function<Status(const RowBatch&, size_t column)>;

/// Reads the next batch while the columns of the last are consumed.
Status Pump(RowSource& source, size_t columns, WorkerPool& pool, const BatchConsumer& consume,
            const std::function<Status(const RowBatch&)>& conclude);

/// Reads the `wanted` columns, given in rising order, and leaves the others of a batch empty. Where
/// batches end does not depend on them.
Result<std::unique_ptr<RowSource>> OpenColumnar(FileFormat format, FileReader& file,
                                                const Type& schema,
                                                const std::vector<size_t>& wanted,
                                                WorkerPool& pool);

}  // namespace recolumn
