// The quick look that a survey takes at a text file: its first lines, against its table.
#pragma once

#include "format/shape_cache.h"
#include "storage/storage.h"

namespace recolumn::text_format {

/// The shape's schema has the file's fields in their order. They have the names and types of the
/// `columns` that the header, or else their position, pairs them with. Rows are not counted.
Result<FileDescription> Describe(FileReader& file, const TextDialect& dialect, const Type& columns,
                                 ShapeCache& shapes);

}  // namespace recolumn::text_format
