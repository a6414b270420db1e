// Reading and writing all the columns of an ORC file together.
#pragma once

#include <cstdint>
#include <memory>

#include "format/band.h"
#include "format/rows.h"
#include "storage/storage.h"

namespace recolumn::orc_format {

/// OpenColumnar of row_flow.h. Fails unless the file has this schema.
Result<std::unique_ptr<RowSource>> ReadRows(FileReader& file, const Type& schema,
                                            const std::vector<size_t>& wanted);

/// The library keeps an index for each value of text until its stripe ends, even for equal ones.
inline constexpr int64_t kMemoryPerTextValue = 12;
/// So a stripe should end at this many.
inline constexpr int64_t kMostTextValues = 8'000'000;

/// The leaves of `schema` have their stored forms. It holds no union.
Result<std::unique_ptr<RowSink>> WriteRows(FileWriter& out, const Type& schema);

/// The same for one band of the schema, with all its rows in one stripe.
Result<std::unique_ptr<RowSink>> WriteBand(FileWriter& out, const Type& schema, Band band);

}  // namespace recolumn::orc_format
