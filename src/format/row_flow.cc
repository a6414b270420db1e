#include "format/row_flow.h"

#include <array>

#include "format/orc/rows.h"
#include "format/parquet/row_reader.h"

namespace recolumn {

Status Pump(RowSource& source, size_t columns, WorkerPool& pool, const BatchConsumer& consume,
            const std::function<Status(const RowBatch&)>& conclude) {
  std::array<RowBatch, 2> batches;
  RC_ASSIGN(bool has_more, source.Next(batches[0]));
  for (size_t turn = 0; has_more; turn = 1 - turn) {
    const auto step = [&](size_t i) -> Status {
      if (i > 0) return consume(batches[turn], i - 1);
      RC_ASSIGN(has_more, source.Next(batches[1 - turn]));
      return {};
    };
    RC_TRY(pool.ForEach(columns + 1, step));
    RC_TRY(conclude(batches[turn]));
  }
  return {};
}

Result<std::unique_ptr<RowSource>> OpenColumnar(FileFormat format, FileReader& file,
                                                const Type& schema,
                                                const std::vector<size_t>& wanted,
                                                WorkerPool& pool) {
  return format == FileFormat::kOrc ? orc_format::ReadRows(file, schema, wanted)
                                    : parquet_format::ReadRows(file, schema, wanted, pool);
}

}  // namespace recolumn
