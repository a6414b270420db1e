// Reading a text file as its writer meant it, and noting where a SerDe would read it otherwise.
#pragma once

#include <functional>
#include <memory>

#include "format/rows.h"
#include "model/text_shape.h"
#include "storage/storage.h"

namespace recolumn::text_format {

struct FaultWatch {
  std::function<Status(const LineFault&)> listener;
  /// Otherwise it hears only of what the rows leave out: blank lines, and values with no place.
  bool is_thorough = false;
};

/// `schema` is the shape's, and has to outlive the result. Its leaves come as TypeAsRead says.
Result<std::unique_ptr<RowSource>> ReadRows(FileReader& file, const TextShape& shape,
                                            const Type& schema, FaultWatch watch);

}  // namespace recolumn::text_format
